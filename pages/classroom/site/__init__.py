"""The course as files that need no server. Read `export.py` first."""
