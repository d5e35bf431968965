"""The steps of the bayesian page."""
