"""The Plan page. `inputs.py` has its settings, `step.py` its scene, `registration.py` its file,
and `saved.py` the value that it hands to Analyse.
"""
