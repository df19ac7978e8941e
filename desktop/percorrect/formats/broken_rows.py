"""Rows that a browser's plain text spreads over several lines, down to one cell a line."""

import re

from percorrect.core import limits
from percorrect.formats import layout

_WIDEST = 40


def rejoin(text: str) -> list[list[str]] | None:
    """The rows, if at some width every line fits a row and every column holds either figures or words."""
    if len(text) > limits.MEGABYTE // 10:
        return None
    lines = [line.split("\t") for line in text.splitlines() if re.search(r"[\w\-–—]", line)]
    if len(lines) < 4:
        return None
    # A header cell left blank stands over a tick box or a medal, whose lines have just been dropped.
    while not lines[0][0].strip():
        del lines[0][0]
    widths = [len(lines[0])] if len(lines[0]) > 1 else range(2, _WIDEST)
    for width in widths:
        if (rows := _fill(lines, width)) and len(lines) > 1.5 * len(rows) and _is_regular(rows):
            return rows
    return None


def _fill(lines: list[list[str]], width: int) -> list[list[str]] | None:
    rows: list[list[str]] = []
    for line in lines:
        if not rows or len(rows[-1]) == width:
            rows.append([])
        rows[-1] += line
        if len(rows[-1]) > width:
            return None
    return rows if len(rows[-1]) == width else None


def _is_regular(rows: list[list[str]]) -> bool:
    columns = [[cell for cell in cells if re.search(r"\w", cell)] for cells in zip(*rows[1:], strict=True)]
    kinds = [set(map(layout.is_value, cells)) for cells in columns]
    sorted_out = all(len(kind) < 2 for kind in kinds) and kinds.count({True}) > 1 and {False} in kinds
    return len(rows) > 2 and sorted_out and not any(map(layout.is_value, rows[0]))
