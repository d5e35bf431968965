"""The routes and stages of the Analyse page."""
