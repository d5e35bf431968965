"""From a table and its columns' roles to one entry for each randomised unit.

Read `preparing.py` first: it calls the others in order. `profile.py` says what a column's values
are like, and `names.py` has the few words that break ties.
"""
