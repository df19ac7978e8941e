"""What a sheet has besides its values. The fast value reader tells none of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.core.table import Ints

# For each column, the signs that its formats show, each with its rows.
Signs = dict[int, dict[str, Ints]]

# The value reader builds every cell up to the furthest. Past this area, one in a hundred must be filled.
_MOST_NEARLY_EMPTY = 2_000_000


class Merge(NamedTuple):
    """The rows that a merged cell covers in its first column, counted from 0."""

    column: int
    rows: range


class Facts(NamedTuple):
    """One sheet's formats and merged cells. Finding the signs can be slow, so it waits to be asked for."""

    signs: Callable[[], Signs] = dict
    merges: Sequence[Merge] = ()


def gather_signs(cells: Iterable[tuple[int, int, str]]) -> Signs:
    """The signs of cells, each given as its row, its column and its sign."""
    rows: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, column, sign in cells:
        rows[column][sign].append(row)
    return {column: {sign: np.array(own) for sign, own in signs.items()} for column, signs in rows.items()}


def check_extent(sheet: str, height: int, width: int, filled: int) -> None:
    """Refuse a sheet before it is built: one stray cell in a far corner makes a small file into a grid of billions."""
    area = height * width
    if area > max(_MOST_NEARLY_EMPTY, 100 * filled):
        raise InputError(
            f"Sheet “{sheet}” reaches row {height:,} but is nearly empty: the limit is {_MOST_NEARLY_EMPTY:,} cells "
            "for such a sheet. Delete the stray cells far below or beside the table."
        )
    limits.check(area, limits.SHEET_CELLS, "cells")
