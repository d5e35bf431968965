"""How large a table may be."""

from .errors import DataError

FILE_BYTES, UNPACKED_BYTES = 200 * 2**20, 2**30
ROWS, COLUMNS, ARMS, CATEGORIES = 5_000_000, 500, 20, 50
# Users who are known only from the arms' sizes cost less than rows do.
USERS = 20_000_000
# A cell takes 8 bytes beside its text, so rows and columns cannot both be at their limits.
CELLS = 100_000_000
# The header must be among this many lines.
OPENING_LINES = 100
STATED = (
    f"Up to 200 MB a file, 1 GB unpacked, {ROWS:,} rows, {COLUMNS} columns, {CELLS:,} cells and "
    f"{ARMS} arms."
)


def check(
    name: str,
    *,
    packed: int = 0,
    unpacked: int = 0,
    rows: int = 0,
    columns: int = 0,
    cells: int = 0,
) -> None:
    for amount, limit, words in (
        (packed, FILE_BYTES, "200 MB"),
        (unpacked, UNPACKED_BYTES, "1 GB unpacked"),
        (rows, ROWS, f"{ROWS:,} rows"),
        (columns, COLUMNS, f"{COLUMNS} columns"),
        (cells, CELLS, f"{CELLS:,} cells, which is rows times columns"),
    ):
        if amount > limit:
            raise DataError(
                f"{name} is past the limit of {words}. Export less, or use the warehouse query, "
                "which takes any size."
            )
