"""The steps of the cuped page."""
