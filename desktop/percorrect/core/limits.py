"""How much input is accepted. `docs/reading.md` states these figures."""

from percorrect.core.errors import InputError

MEGABYTE = 1_000_000

FILE_BYTES = 2_000 * MEGABYTE
UNPACKED_BYTES = 2_000 * MEGABYTE
MARKUP_BYTES = 50 * MEGABYTE
FILES = 100_000
ROWS = 20_000_000
COLUMNS = 2_000
CELLS = 300_000_000
SHEET_CELLS = 30_000_000
YAML_VALUES = 5_000_000
LINE_CHARACTERS = 10_000
NESTING = 100
CANDIDATES = 1_000_000


def check(amount: int, limit: int, what: str) -> None:
    """Refuse input that has more of `what` than the limit."""
    if amount > limit:
        raise InputError(f"This is too large to read: the limit is {limit:,} {what}.")


def check_shape(rows: int, columns: int, cells: int = CELLS) -> None:
    """Refuse a table that is too long, too wide, or both."""
    check(rows, ROWS, "rows")
    check(columns, COLUMNS, "columns")
    check(rows * columns, cells, "cells")
