"""Which rows and values: everything that happens to a table before `stats` sees it.

    simulated/   checkout_v2 and its generator, the labs' scenarios, and the game
    files/       from a file's bytes to a table of cells
    tables/      from a table and its columns' roles to one entry for each randomised unit
    warehouse/   the aggregate query, and its pasted rows

The files beside this one say what a cell means: a label, a number, an id or a date. Read `questions.py`
first: whatever a table leaves open is asked, and never guessed.
"""

from .errors import DataError
from .files.reading import read_table, read_text
from .numerals import holds_numbers, numbers
from .questions import Interview, Question, Unanswered
from .simulated import checkout, game, learnable, misread, scenarios
from .simulated.checkout import checkout_v2, checkout_v2_csv
from .tables.preparing import Prepared, prepare
from .tables.profile import Profile
from .tables.roles import Metric, Roles
from .tables.suggesting import suggest, suggest_control
from .tables.totals_by_look import LookColumns, Looks, read_looks
from .warehouse.pasted import read_paste
from .warehouse.query import DIALECTS, Query, write_query

__all__ = [
    "DIALECTS",
    "DataError",
    "Interview",
    "LookColumns",
    "Looks",
    "Metric",
    "Prepared",
    "Profile",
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
    "misread",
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
