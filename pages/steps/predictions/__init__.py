"""The steps of the predictions page."""
