"""Look at a test many times, and keep its false alarms at α. Read `textbook.py` first.

`boundaries.py` turns a spending function into a line, by the integration in `crossing.py`.
`monitor.py` holds a test against a line, and `looks.py` feeds it an analyst's looks.
`characteristics.py`, `planning.py` and `timetable.py` size a test, and `early_stop.py` follows it.
"""
