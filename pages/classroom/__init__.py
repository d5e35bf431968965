"""The class, in `slots.py`, and the course as a static site, in `site/`."""
