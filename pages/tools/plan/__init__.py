"""The Plan page. `inputs.py` has its settings, `step.py` its scene, and `registration.py` its file."""
