"""Tables: the checkout_v2 file, teaching scenarios, users' files and the warehouse query."""

from . import checkout, learnable, scenarios
from .checkout import checkout_v2, checkout_v2_csv
from .errors import DataError

__all__ = ["DataError", "checkout", "checkout_v2", "checkout_v2_csv", "learnable", "scenarios"]
