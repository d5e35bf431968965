"""The class: its steps, and each student's own test. Read `slots.py` first."""
