"""The Analyse page. Read `file_route.py` first: the other three routes are shorter forms of it.

A file is read in `reading.py`, which draws `three_questions.py` and `columns.py` in one box.
A route gathers the data, asks for the `settings` and `which_look` this is, and calls `stats`.
`answer.py` then shows the result, in the words of `readout.py` and `verdicts.py`.
"""
