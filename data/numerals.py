"""Decide what a number is: decimal commas, currency signs, percentages, yes and no."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from . import cells
from .errors import DataError
from .questions import Answers, Interview

YES = ["true", "yes", "t", "y", "ja", "wahr", "oui", "vrai", "sí", "verdadero", "是"]
NO = ["false", "no", "f", "n", "nein", "falsch", "non", "faux", "falso", "否"]
CURRENCY = r"(?:us|r|c|a|ca|au|nz|hk)?[$€£¥₹₩₽₺₪]|usd|eur|gbp|chf|cny|rmb|jpy|inr|kr\.?|zł|元"
# A number with a decimal point. Its thousands may be grouped by commas, also in the Indian way.
WITH_POINT = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
WITH_COMMA = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?"
PERCENT_OR_SHARE = {"percent": "2.5 for 2.5%", "share": "0.025 for 2.5%"}
type Floats = NDArray[np.float64]


def numbers(column: pd.Series, answers: Answers = None) -> Floats:
    """A column as floats, with NaN for a blank. Anything else is an error that names its cell.

    Args:
        column: Cells as they were typed, or numbers.
        answers: Replies to the questions that `Unanswered` raises, by their key.

    Example:
        >>> import pandas as pd
        >>> from abplayground import data
        >>> data.numbers(pd.Series(["$1.50", "12%", "NULL"]))
        array([1.5 , 0.12,  nan])
    """
    values = (
        column.to_numpy(float, na_value=np.nan)
        if column.dtype.kind in "biuf"
        else _read(column, Interview.of(answers))
    )
    if np.isinf(values).any():
        raise DataError(
            f"{cells.locate(column, int(np.isinf(values).argmax()))}, which is not finite."
        )
    return values


def holds_numbers(column: pd.Series) -> bool:
    """Whether most of the filled cells are numbers, so that the rest are faults and not labels.

    Args:
        column: Cells as they were typed, or numbers.

    Example:
        >>> import pandas as pd
        >>> from abplayground import data
        >>> data.holds_numbers(pd.Series(["1", "2", "oops"]))
        True
    """
    if column.dtype.kind in "biuf":
        return True
    if _plain_numbers(some := cells.sample(column, 300)) is not None:
        return True
    spelled = Spellings(cells.text(some))
    if not spelled.words.str.contains(r"\d").any():  # F is false beside T, and a label beside M.
        return bool((spelled.valid | spelled.blank).all())
    return bool(spelled.valid[~spelled.blank].sum() * 2 >= (~spelled.blank).sum())


def typed_number(typed: str, *, whole: bool) -> float:
    """One number from a form. “20,75” and “20 000” are read as meant, and “1,500” only as a count."""
    spelled = Spellings(pd.Series([typed.strip().removesuffix("%")], dtype="str"))
    valid = {".": spelled.point[0], ",": spelled.comma[0]}
    readings = [float(spelled.values(mark)[0]) for mark in valid if valid[mark]]
    if not readings or not np.isfinite(readings).all() or typed.strip().isalpha():
        raise DataError(f"“{typed}” is not a number.")
    if whole:
        if max(readings, key=abs) % 1:
            raise DataError(f"“{typed}” is not a whole number.")
        return int(max(readings, key=abs))
    if "," in typed and len(set(readings)) > 1:
        raise DataError(
            f"“{typed}” could be {readings[0]:g} or {readings[1]:g}. Type one of those."
        )
    return readings[0]


def decimal_mark(table: pd.DataFrame) -> str | None:
    """The mark that the table's unmistakable numbers agree on, if they do."""
    marks = set()
    for column in (cells.sample(whole, 300) for _, whole in table.items()):
        if column.dtype != "str" or not column.str.contains(r"[.,]\d").any():
            continue
        if _plain_numbers(column) is not None and column.str.contains(r"\.\d\d?$|\.\d{4}").any():
            marks.add(".")
        else:
            spelled = Spellings(cells.text(column))
            marks |= spelled.marks() if (spelled.valid | spelled.blank).all() else set()
    return marks.pop() if len(marks) == 1 else None


class Spellings:
    """What each of some cells could mean."""

    def __init__(self, typed: pd.Series) -> None:
        self.words = cells.folded(typed)
        self.percent = self.words.str.contains("%", regex=False).to_numpy()
        bare = self.words.str.replace(rf"\s*(?:{CURRENCY})\s*|\s*%$|^'|^=\"|\"$", "", regex=True)
        bare = bare.str.replace("['’]", " ", regex=True).str.strip()
        self.blank = bare.isin(cells.MISSING).to_numpy()
        bare = bare.str.replace(r"^\((.*)\)$|^(.*\d)-$|^[−–](.*)$", r"-\1\2\3", regex=True)
        grouped = bare.str.fullmatch(r"[+-]?\d{1,3}(?: \d{3})+(?:[.,]\d*)?")
        bare = bare.mask(grouped, bare.str.replace(" ", ""))
        self.bare = bare.mask(bare.isin(YES), "1").mask(bare.isin(NO), "0")
        self.point = self.bare.str.fullmatch(WITH_POINT).to_numpy()
        self.comma = self.bare.str.fullmatch(WITH_COMMA).to_numpy()
        self.valid = self.point | self.comma

    def marks(self) -> set[str]:
        only = {".": self.point & ~self.comma, ",": self.comma & ~self.point}
        return {mark for mark, which in only.items() if which.any()}

    def values(self, mark: str) -> Floats:
        digits = (
            self.bare.where(self.valid)
            .str.replace("," if mark == "." else ".", "")
            .str.replace(",", ".")
        )
        return _cast(pa.array(digits)) / np.where(self.percent, 100, 1)


def _cast(digits: pa.Array) -> Floats:
    if isinstance(digits, pa.ChunkedArray) and digits.num_chunks > 1:
        with ThreadPoolExecutor(2) as cores:  # A large file's column comes in pieces.
            return np.concatenate(list(cores.map(_cast, digits.chunks)))
    return pc.cast(digits, pa.float64()).to_numpy(zero_copy_only=False)


def _plain_numbers(column: pd.Series) -> Floats | None:
    """Clean numbers, the usual case, need no more than this."""
    if column.dtype == "str":
        with suppress(pa.ArrowInvalid):
            text = pa.array(column)
            blank = pc.equal(text, "")
            return _cast(pc.if_else(blank, None, text) if pc.any(blank).as_py() else text)
    return None


def _read(column: pd.Series, interview: Interview) -> Floats:
    mark = column.attrs.get("decimal")
    # Between commas, a point can only be a decimal point, unless other cells say otherwise.
    point_is_sure = mark == "." or (mark is None and column.attrs.get("separator", ",") == ",")
    plain = _plain_numbers(column)
    if plain is not None and (point_is_sure or not column.str.contains(".", regex=False).any()):
        return plain

    codes, typed = pd.factorize(cells.text(column))
    spelled = Spellings(pd.Series(typed))

    def first(which: NDArray[np.bool_]) -> str:
        return cells.locate(column, int(which[codes].argmax()))

    if (wrong := ~spelled.valid & ~spelled.blank).any():
        raise DataError(f"{first(wrong)}, which is not a number. Mend or empty that cell.")
    if len(marks := spelled.marks()) > 1:
        rarer = min(spelled.point & ~spelled.comma, spelled.comma & ~spelled.point, key=np.sum)
        raise DataError(f"{first(rarer)}, but other cells use the other decimal mark.")
    signs = spelled.words.str.replace(rf"^.*?({CURRENCY}).*$|^.*$", r"\1", regex=True)
    if len(currencies := signs[signs != ""].unique()) > 1:
        raise DataError(
            f"{first((signs == currencies[1]).to_numpy())}, but other cells use another currency."
        )
    either = spelled.valid & spelled.bare.str.contains("," if point_is_sure else "[.,]").to_numpy()
    if not marks and not mark and either.any():
        question = f"{first(either)}. Which mark is the decimal one?"
        mark = interview.ask(
            "decimal", question, {".": "A point, as in 1,234.5", ",": "A comma, as in 1.234,5"}
        )
    values = spelled.values(marks.pop() if marks else mark or ".")
    is_bare = ~spelled.percent & (np.abs(values) > 0)
    if spelled.percent.any() and 0 < is_bare[codes].sum() < spelled.percent[codes].sum():
        question = f"{first(is_bare)}, but most cells have a percent sign. How is it written?"
        if interview.ask(f"percent:{column.name}", question, PERCENT_OR_SHARE) == "percent":
            values = np.where(is_bare, values / 100, values)
    return values[codes]
