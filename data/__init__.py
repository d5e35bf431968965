"""Tables: the checkout_v2 file, teaching scenarios, users' files and the warehouse query."""

from . import checkout, learnable, scenarios
from .checkout import checkout_v2, checkout_v2_csv
from .errors import DataError
from .numerals import numbers, holds_numbers
from .preparing import Prepared, prepare, arm_names
from .questions import Interview, Question, Unanswered
from .reading import read_table, read_text
from .roles import Metric, Roles
from .suggesting import suggest, suggest_control

__all__ = [
    "DataError",
    "Interview",
    "Metric",
    "Prepared",
    "Question",
    "Roles",
    "Unanswered",
    "arm_names",
    "checkout",
    "checkout_v2",
    "checkout_v2_csv",
    "holds_numbers",
    "learnable",
    "numbers",
    "prepare",
    "read_table",
    "read_text",
    "scenarios",
    "suggest",
    "suggest_control",
]
