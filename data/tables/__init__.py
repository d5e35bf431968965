"""From a table and its columns' roles to one entry for each randomised unit.

Read `model.py` first: a test is units and their events. `units.py` then puts three questions to a
table, one in each of `exposure.py`, `entering.py` and `window.py`, and `values.py` gives each unit
its value. `preparing.py` is the way in. `profile.py` says what a column's values are like, and
`names.py` has the few words that break ties.
"""
