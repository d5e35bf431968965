"""One colour for each meaning. The browser picks each light or dark shade."""

import re

PLAIN = "light-dark(#666b73, #a9afb9)"  # Grey: the data as they come.
ADJUSTED = "light-dark(#c63d24, #ff8a70)"  # Tomato: adjusted, by CUPED or another sound remedy.
PLANNED = "light-dark(#14787b, #4fc7c0)"  # Teal: a stopping rule that keeps its promise.
MISLEADING = "light-dark(#946600, #e9b93f)"  # Mustard: a false alarm, a miss, a bias, a trap.
BELIEF = "light-dark(#2b4c9b, #93b2f8)"  # Navy blue: priors and posteriors.
FAINT = "light-dark(#e0d8c4, #2c3952)"  # Grids and guides.
INK = "light-dark(#1c2a44, #f3ecdd)"  # The truth, and lines to measure against.


def light_shades(text: str) -> str:
    """For a picture that leaves the app, and so has no theme."""
    return re.sub(r"light-dark\((#\w+), #\w+\)", r"\1", text)
