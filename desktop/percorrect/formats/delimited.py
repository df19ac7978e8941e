"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from percorrect.core import limits, progress
from percorrect.core.errors import InputError
from percorrect.core.table import TEXT, Column, Ints, Table
from percorrect.formats import layout, sections

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[^\w\r\n]*[\r\n]+', re.I)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEAD_ROWS = 200
_PIECE = 8 * limits.MEGABYTE

csv.field_size_limit(limits.MARKUP_BYTES)


class _Lines:
    """The lines of a text, keeping track of how far they have been read."""

    def __init__(self, text: str, start: int = 0) -> None:
        self.position = start
        self._matches = _LINE.finditer(text, start)

    def __iter__(self) -> Iterator[str]:
        for match in self._matches:
            self.position = match.end()
            yield match[0]


def split(text: str, separator: str) -> list[list[str]]:
    """The cells of a short text, exactly as they stand."""
    return list(_reader(_Lines(text), separator))


def separates(head: str, separators: str = _SEPARATORS) -> bool:
    """Whether text that starts like this is delimited, rather than aligned with spaces."""
    if _DECLARED.match(head):
        return True
    separator = _separator(head, separators)
    lines = [line.strip() for line in head.splitlines() if line.strip()]
    spaced = sum(bool(re.search(rf"[^\s{separator}]  +[^\s{separator}]", line)) for line in lines)
    divided = sum(separator in line for line in lines)
    if separator == "," and all(" " in line for line in lines) and not re.search(r"\D,|,\D", head):
        return False  # decimal commas, between cells that spaces divide
    return divided > 0 if separator == "\t" else 2 * divided >= len(lines) and divided > spaced


def read(text: str) -> list[Table]:
    """The tables in delimited text."""
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _separator(text[:65536], _SEPARATORS)
    try:
        columns, widths = _grid(text, declared.end() if declared else 0, separator)
    except csv.Error as error:
        raise InputError(f"It is not readable as CSV: {error}.") from error
    tables = sections.from_columns(columns, widths=widths)
    return [replace(table, cut_off=False) for table in tables] if text[-1] in "\r\n" else tables


def _grid(text: str, start: int, separator: str) -> tuple[list[Column], Ints]:
    """The columns, and each row's count of cells. It goes piece by piece, so that it can be cancelled."""
    lines = _Lines(text, start)
    rows = list(islice(_reader(lines, separator), _HEAD_ROWS))
    _check_unbroken(rows)
    if separator == "\t" and lines.position == len(text):
        rows = _without_padding(rows)
    parts = [[[column] for column in layout.columns_of(rows)]]
    widths, position = [layout.widths_of(rows)], lines.position
    while position < len(text):
        progress.report(f"Reading row {sum(map(len, widths)):,}")
        piece = text[position : _piece_end(text, position)]
        if regular := _regular_columns(piece, separator, len(parts[0])):
            rows, position = [], position + len(piece)
            parts.append(regular)
            widths.append(np.full(sum(map(len, regular[0])), len(regular), np.int32))
        else:
            rows, position = _uneven_rows(text, position, position + len(piece), separator)
            parts.append([[column] for column in layout.columns_of(rows)])
            widths.append(layout.widths_of(rows))
        limits.check_shape(sum(map(len, widths)), len(parts[-1]))
    if rows and rows[-1] and re.search(r"[\r\n].", rows[-1][-1]) and text.count('"') % 2:
        raise InputError(f"Row {sum(map(len, widths)):,} opens a quotation mark that is never closed.")
    columns = [
        Column.concat(
            [
                chunk
                for part, sizes in zip(parts, widths, strict=True)
                for chunk in (part[place] if place < len(part) else [Column.repeat("", len(sizes))])
            ]
        )
        for place in range(max(map(len, parts)))
    ]
    return columns, np.concatenate(widths)


def _uneven_rows(text: str, start: int, end: int, separator: str) -> tuple[list[list[str]], int]:
    """The rows that begin before `end`, and where the last of them stops."""
    lines, rows = _Lines(text, start), []
    for row in _reader(lines, separator):
        rows.append(row)
        if lines.position >= end:
            break
    return rows, lines.position


def _piece_end(text: str, start: int) -> int:
    """A line end that is outside quotation marks, about a piece further on."""
    end = text.find("\n", start + _PIECE) + 1 or len(text)
    quoted = text.find('"', start, end) >= 0 and text.count('"', start, end) % 2
    while quoted and end < min(len(text), start + 2 * _PIECE):
        line, end = end, text.find("\n", end) + 1 or len(text)
        quoted = not text.count('"', line, end) % 2
    return end


def _without_padding(rows: list[list[str]]) -> list[list[str]]:
    """Rows typed with as many tabs as it took to line them up, if that explains their uneven lengths."""
    packed = [list(filter(None, row)) for row in rows]
    ends = {max(place for place, cell in enumerate(row) if cell) for row in rows if sum(map(bool, row)) > 1}
    uneven = len(ends) > 1 and len({len(row) for row in rows if len(row) > 1}) > 1
    return packed if uneven and len({len(row) for row in packed if len(row) > 1}) == 1 else rows


def _reader(lines: _Lines, separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")


def _separator(head: str, separators: str) -> str:
    """The separator that splits the most lines into the same number of cells."""

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in islice(_reader(_Lines(head), separator), 50) if len(row) > 1)
        return max(widths.values(), default=0), widths.total()

    return max(separators, key=evenness)


def _regular_columns(text: str, separator: str, width: int) -> list[list[Column]] | None:
    """Each column's chunks, read at Arrow's speed; None unless every row has `width` cells."""
    quoted = '"' in text
    if not (width and separator.isascii()) or (quoted and (f'{separator} "' in text or text.count('"') % 2)):
        return None
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(text.encode(errors="replace")),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return [list(map(Column, column.chunks)) for column in table.columns] if table.num_rows else None


def _check_unbroken(rows: list[list[str]]) -> None:
    """Refuse text whose rows have come apart."""
    widths = [len(row) for row in rows if any(row)]
    short = sum(2 * width <= widths[0] for width in widths)
    if len(widths) > 8 and 2 * short > len(widths) > 4 * widths.count(widths[0]):
        raise InputError(
            f"Its rows are broken across lines: the header has {widths[0]} cells and most lines have far fewer. "
            "Copy the table from the browser straight into the window, or save the page as HTML."
        )
