"""Several tables in one grid, one below the other, as people lay out a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from percorrect.core import context, currencies
from percorrect.core.table import Column, Ints, Table
from percorrect.formats import layout

Row = tuple[str, ...]


@dataclass
class _Part:
    """A table's rows, by their places in the grid."""

    header: list[int]
    name: str
    body: list[int] = field(default_factory=list)
    # The lines between it and the next table, except those that stand right on that one's header.
    footnotes: list[str] = field(default_factory=list)


def from_rows(rows: Sequence[Sequence[str]], name: str = "", *, typed: bool = False) -> list[Table]:
    """The tables among these rows."""
    return from_columns(layout.columns_of(rows), name, widths=layout.widths_of(rows), typed=typed)


def from_columns(
    columns: Sequence[Column], name: str = "", *, widths: Ints | None = None, typed: bool = False
) -> list[Table]:
    """The tables in this grid. `widths` says how many cells each row was written with."""
    if not columns or len(columns[0]) > layout.HAND_MADE_ROWS:
        return [layout.from_columns(columns, name, widths=widths, typed=typed)]
    rows = list(zip(*(column.trimmed().texts() for column in columns), strict=True))
    parts = _parts(rows, widths)
    tables = []
    for part in parts:
        own = np.array(part.header + part.body, np.int64)
        title = part.name if len(parts) > 1 and part.name else name
        taken = [column.take(own) for column in columns]
        table = layout.from_columns(taken, title, widths=None if widths is None else widths[own], typed=typed)
        tables.append(replace(table, context=context.joined([part.name, table.context, *part.footnotes])))
    return tables


def _parts(rows: list[Row], widths: Ints | None) -> list[_Part]:
    used = [place for place, row in enumerate(rows) if any(row)]
    end = layout.header_span([rows[place] for place in used])[1] if used else 0
    blocks = [list(block) for _, block in groupby(used[end:], key=lambda place: _has_figures(rows[place]))]
    parts = [_Part(used[:end], "")]
    for block, below in zip(blocks, [*blocks[1:], []], strict=False):
        part = parts[-1]
        if _has_figures(rows[block[0]]) or not below:
            part.body += block
            continue
        titles = [place for place in block if sum(map(bool, rows[place])) == 1]
        title = "".join(rows[titles[-1]]) if titles else ""
        if part.body and _is_new_header(rows, block, [rows[place] for place in part.header]):
            part.footnotes = ["".join(rows[place]) for place in titles if not _adjoins(rows, place, block[-1])]
            parts.append(_Part(block, title))
            continue
        if title and part.body and _names_recur(rows, part.body, below):
            parts.append(part := _Part(part.header, title))
        elif title and not part.body:
            part.name = title
        # A row written as one cell heads a section. In a full row, a lone name may be a model without figures.
        part.body += [p for p in block if not (p in titles and widths is not None and widths[p] == 1)]
    if len(parts) > 1:
        for part in parts:
            part.body = [place for place in part.body if "".join(rows[place]) != part.name]
    return parts


def _adjoins(rows: list[Row], above: int, below: int) -> bool:
    """Whether no empty row lies between two rows."""
    return all(map(any, rows[above:below]))


def _has_figures(row: Row) -> bool:
    return any(map(layout.is_value, row))


def _words(row: Row) -> set[str]:
    return {cell.casefold() for cell in row if any(map(str.isalpha, cell)) and not layout.is_value(cell)}


def _is_new_header(rows: list[Row], block: list[int], header: list[Row]) -> bool:
    """Whether rows of words end in another header: one that shares a word with the last, or stands apart."""
    last, below = _words(rows[block[-1]]), rows[block[-1] + 1]
    # A header has a word above each cell, except perhaps the first. A row that merely lacks its figures has gaps.
    covers = all(word for word, cell in zip(rows[block[-1]][1:], below[1:], strict=True) if cell)
    worded = all(any(map(str.isalpha, cell)) or cell in f"#%{currencies.MARKS}" for cell in rows[block[-1]])
    if len(last) < 2 or not (covers and worded) or any(last == _words(row) for row in header):
        return False
    return (not any(rows[block[0] - 1]) and any(below)) or any(last & _words(row) for row in header)


def _names_recur(rows: list[Row], above: list[int], below: list[int]) -> bool:
    """Whether a section lists the same things again, and so measures them another way."""
    seen = {frozenset(_words(rows[place])) for place in above}
    return 2 * sum(frozenset(_words(rows[place])) in seen for place in below) >= len(below)
