"""Analyse a table without moving its rows. Read `query.py` first, then `pasted.py`."""
