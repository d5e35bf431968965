"""Run a test many times against a known truth. Read `reruns.py` first.

`paths.py` and `replays.py` follow tests over time, `reshuffling.py` is the A/A audit, and
`permutation.py` a p-value by the same means. `scores.py` scores the game, and `mistakes.py` has
wrong analyses to expose.
"""
