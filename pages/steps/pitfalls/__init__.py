"""The steps of the pitfalls page."""
