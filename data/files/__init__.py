"""From the bytes of a file to a table of cells. Read `reading.py` first.

It opens archives with `unpacking.py`, and gives each file to the reader for its format.
"""
