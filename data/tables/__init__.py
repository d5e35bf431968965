"""From a table and its columns' roles to one entry for each unit. Read `preparing.py` first.

`suggesting.py` guesses the roles, and `totals_by_look.py` reads running totals.
"""
