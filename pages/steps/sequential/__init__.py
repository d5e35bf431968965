"""The steps of the sequential page."""
