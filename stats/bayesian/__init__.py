"""What to believe about the effect, given a prior and the data. Read `textbook.py` first.

`normal.py` is for any estimate, and `beta.py` for two rates. `stopping.py` shows what happens to
someone who stops as soon as the posterior looks good.
"""
