"""Plan and Analyse, for a test of your own, with their reports."""
