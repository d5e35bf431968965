"""A whole test, from its numbers to its verdicts. Read `summaries.py` first.

It runs the checks, gets each comparison from `evidence.py`, and leaves the outcomes to
`decision.py`. `rows.py` and `running_totals.py` bring other kinds of data to it.
"""
