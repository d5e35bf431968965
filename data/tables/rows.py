"""The rows that take part in the test, with their arms, and why the others were left out."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import cells, limits
from ..errors import DataError
from ..questions import Interview
from .roles import Roles

TOTAL = r"(?:(?:grand |sub)?totals?|sum|overall|summe|gesamt)\b|all$|合计|总计"
ADDS_UP = "adding up the others"
EVERYONE = "everyone"
# Leaving out more than this share of the rows could change the answer, so it is asked first.
MANY = 0.05


class Rows:
    def __init__(self, table: pd.DataFrame, roles: Roles, interview: Interview) -> None:
        self.table, self.left_out = table, dict[str, int]()
        self.arms = cells.Labels(np.zeros(len(table), np.intp), [EVERYONE], [])
        if roles.keep:
            column, value = roles.keep
            self.drop(~cells.labels(table[column]).rows_of(value), f"where {column} is not {value}")
        self._drop_footer(roles.arm)
        if roles.arm:
            self._ask_about_sources(roles.arm, interview)
            self._drop_repeated_headers(roles.arm)
            self._read_arms(roles.arm, interview)

    def drop(self, rows: NDArray[np.bool_], reason: str) -> None:
        if rows.all():
            raise DataError(
                f"No row is left after leaving out those {reason}. Check the columns chosen."
            )
        if rows.any():
            self.left_out[reason] = self.left_out.get(reason, 0) + int(rows.sum())
            self.table = self.table[~rows]
            self.arms = replace(self.arms, codes=self.arms.codes[~rows])

    def _drop_footer(self, arm: str | None) -> None:
        """A spreadsheet may end with a total, or one for each arm."""
        end = self.table.tail(limits.ARMS + 1)
        marked = says_total(end.iloc[:, 0])
        count = len(end) - 1 - np.flatnonzero(~marked).max(initial=-1)
        names = list({end.columns[0], arm or end.columns[0]})
        if 0 < count < len(end) and not end.tail(count).duplicated(names).any():
            self.drop(np.arange(len(self.table)) >= len(self.table) - count, ADDS_UP)

    def _ask_about_sources(self, arm: str, interview: Interview) -> None:
        if (
            arm == cells.SOURCE
            or cells.SOURCE not in self.table
            or self.table[cells.SOURCE].nunique() < 2
        ):
            return
        options = {"stack": "Different rows: use them all", "copies": "Copies of the same rows"}
        if interview.ask("sources", "What do the files or sheets hold?", options) == "copies":
            raise DataError(f"Keep the rows of only one: filter on the column “{cells.SOURCE}”.")

    def _drop_repeated_headers(self, arm: str) -> None:
        table = self.table
        other = table.columns[-1] if arm == table.columns[0] else table.columns[0]
        if table[arm].dtype == table[other].dtype == "str":
            self.drop(
                ((table[arm] == arm) & (table[other] == other)).to_numpy(), "repeating the header"
            )

    def _read_arms(self, arm: str, interview: Interview) -> None:
        column = self.table[arm]
        # A glance spares labelling a column of ids that was picked by mistake.
        hopeless = cells.sample(column).nunique() > 10 * limits.ARMS
        if hopeless or len((arms := cells.labels(column)).names) > limits.ARMS:
            raise DataError(
                f"Column “{arm}” has over {limits.ARMS} different values, which is the limit for "
                "arms."
            )
        codes, names = arms.codes, list(arms.names)
        if (blank := codes < 0).mean() > MANY and not blank.all():
            options = {
                "out": "They were not in the test",
                "above": "The arm above, as in merged cells",
            }
            if (
                interview.ask(
                    "blank arms", f"{blank.sum():,} rows have no arm. What does that mean?", options
                )
                == "above"
            ):
                codes = codes[np.maximum.accumulate(np.where(blank, 0, np.arange(len(codes))))]
        for name in [name for name in names if name.lower() in cells.MISSING and len(names) > 2]:
            options = {"arm": "An arm", "out": "No arm: leave those rows out"}
            # People do call an arm None or NA. Nobody calls one NULL.
            usual = "arm" if name.lower() in ("none", "na") else None
            if (
                interview.ask(f"arm:{name}", f"What is “{name}” in the arm column?", options, usual)
                == "out"
            ):
                gone = names.index(name)
                codes = np.where(codes == gone, -1, codes - (codes > gone))
                names.remove(name)
        self.arms = cells.Labels(codes, names, arms.merged)
        self.drop(codes < 0, "with no arm")


def says_total(column: pd.Series) -> NDArray[np.bool_]:
    return cells.text(column).str.lower().str.match(TOTAL).to_numpy()
