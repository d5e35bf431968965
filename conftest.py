"""The docs and the pages' Python import `abplayground`, as an installed copy is called."""

import sys
from types import SimpleNamespace

import data
import stats

sys.modules["abplayground"] = SimpleNamespace(stats=stats, data=data)
sys.modules["abplayground.stats"] = stats
