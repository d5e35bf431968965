"""Simulated experiments, whose truth is known. Read `checkout.py` first.

`generator.py` wrote its file. `scenarios.py`, `learnable.py` and `game.py` serve the labs and the game.
"""
