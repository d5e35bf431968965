"""Use what was known before the test to take noise out of it. Read `textbook.py` first.

`comparing.py` is the same method for any covariates. `gains.py` says what they are worth, and each
other file is one variant: ratios, strata, predictions, triggers and caps.
"""
