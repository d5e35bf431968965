"""Tables: the checkout_v2 file, teaching scenarios, users' files and the warehouse query."""

from . import checkout, game, learnable, scenarios
from .checkout import checkout_v2, checkout_v2_csv
from .errors import DataError
from .numerals import holds_numbers, numbers
from .pasted import read_paste
from .preparing import Prepared, prepare
from .query import DIALECTS, Query, write_query
from .questions import Interview, Question, Unanswered
from .reading import read_table, read_text
from .roles import Metric, Roles
from .suggesting import suggest, suggest_control
from .totals_by_look import LookColumns, read_looks

__all__ = [
    "DIALECTS",
    "DataError",
    "Interview",
    "LookColumns",
    "Metric",
    "Prepared",
    "Query",
    "Question",
    "Roles",
    "Unanswered",
    "checkout",
    "checkout_v2",
    "checkout_v2_csv",
    "game",
    "holds_numbers",
    "learnable",
    "numbers",
    "prepare",
    "read_looks",
    "read_paste",
    "read_table",
    "read_text",
    "scenarios",
    "suggest",
    "suggest_control",
    "write_query",
]
