"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from percorrect.core import cores, limits, progress
from percorrect.core.errors import InputError
from percorrect.core.pieces import TEXT
from percorrect.core.table import Column, Ints, Table
from percorrect.formats import layout, sections
from percorrect.formats.text import Text, composed, count_marks, decoded

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[^\w\r\n]*[\r\n]+', re.I)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_QUOTED_CELL = re.compile(rf'(?<![^\n{_SEPARATORS}])"(?:[^"]|"")*+(?:"(?![^\n{_SEPARATORS}])|\Z)')
_HEAD_ROWS = 200
# A column with a larger share of distinct cells is not worth searching for repeats.
_MOST_SHARED = 0.9
_SHARED_TEXT = pa.dictionary(pa.int32(), pa.string())

csv.field_size_limit(limits.MARKUP_BYTES)


def split(text: str, separator: str) -> list[list[str]]:
    """The cells of a short text, exactly as they stand."""
    return list(_reader(_lines(text), separator))


def separates(head: str, separators: str = _SEPARATORS) -> bool:
    """Whether text that starts like this is delimited, rather than aligned with spaces."""
    if _DECLARED.match(head):
        return True
    separator = _separator(head, separators)
    unbroken = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), head)
    lines = [line.strip() for line in unbroken.splitlines() if line.strip()]
    spaced = sum(bool(re.search(rf"[^\s{separator}]  +[^\s{separator}]", line)) for line in lines)
    divided = sum(separator in line for line in lines)
    if separator == "," and all(" " in line for line in lines) and not re.search(r"\D,|,\D", head):
        return False  # decimal commas, between cells that spaces divide
    return divided > 0 if separator == "\t" else 2 * divided >= len(lines) and divided > spaced


def read(text: Text) -> list[Table]:
    """The tables in delimited text."""
    declared = _DECLARED.match(text.start)
    separator = declared[1] if declared else _separator(text.start[:65536], _SEPARATORS)
    grid = _Grid(separator)
    try:
        grid.read(text.pieces(quoted=True), len(declared[0].encode()) if declared else 0)
    except csv.Error as error:
        raise InputError(f"It is not readable as CSV: {error}.") from error
    tables = sections.from_columns(grid.columns(), widths=np.concatenate(grid.widths))
    return [replace(table, cut_off=False) for table in tables] if grid.ends_with_a_line else tables


class _Grid:
    """The cells so far. Arrow reads each piece whose rows are all alike, and Python the first rows and the others."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        self._parts: list[list[Column]] = []
        # Each row's count of cells.
        self.widths: list[Ints] = []
        self.ends_with_a_line = False

    def read(self, pieces: Iterator[bytes], start: int) -> None:
        rows, rest = self._rows(chain([next(pieces)[start:]], pieces), _HEAD_ROWS)
        _check_unbroken(rows)
        following = chain([rest] if rest else [], pieces)
        if not (second := next(following, b"")):
            self._add_rows(_without_padding(rows) if self._separator == "\t" else rows)
            return
        self._add_rows(rows)
        kinds = [_SHARED_TEXT] * len(self._parts[0])
        read = partial(_regular_columns, separator=self._separator, kinds=kinds)
        ahead = cores.ahead(chain([second], following), read)
        for piece, columns in ahead:
            progress.report(f"Reading row {self._size:,}")
            if columns:
                self._add(columns, np.broadcast_to(np.int16(len(columns)), len(columns[0])))
                self.ends_with_a_line = piece[-1] in b"\r\n"
                kinds[:] = [_SHARED_TEXT if len(own.pooled()) < _MOST_SHARED * len(own) else TEXT for own in columns]
            else:
                self._add_rows(self._rows(chain([piece], (own for own, _ in ahead)))[0])

    @property
    def _size(self) -> int:
        return sum(map(len, self.widths))

    def _rows(self, pieces: Iterator[bytes], least: int | None = None) -> tuple[list[list[str]], bytes]:
        """So many rows, or else those up to one that ends a piece; and the rest of the last piece that was begun."""
        piece, position, quotes, is_over = b"", 0, 0, False

        def lines() -> Iterator[str]:
            nonlocal piece, position, quotes, is_over
            for piece in pieces:
                quotes += count_marks(piece)
                for line in re.finditer(_LINE.pattern.encode(), piece):
                    position, self.ends_with_a_line = line.end(), line[0][-1] in b"\r\n"
                    yield decoded(line[0])
            is_over = True

        rows = []
        for row in _reader(lines(), self._separator):
            rows.append(row)
            if len(rows) == least or (least is None and position == len(piece)):
                break
        if is_over and rows and rows[-1] and re.search(r"[\r\n].", rows[-1][-1]) and quotes % 2:
            raise InputError(f"Row {self._size + len(rows):,} opens a quotation mark that is never closed.")
        return rows, piece[position:]

    def _add_rows(self, rows: list[list[str]]) -> None:
        self._add(layout.columns_of(rows), layout.widths_of(rows))

    def _add(self, columns: list[Column], widths: Ints) -> None:
        self._parts.append(columns)
        self.widths.append(widths)
        limits.check_shape(self._size, len(columns))

    def columns(self) -> list[Column]:
        parts = list(zip(self._parts, map(len, self.widths), strict=True))
        return [
            Column.concat([part[place] if place < len(part) else Column.repeat("", size) for part, size in parts])
            for place in range(max(map(len, self._parts)))
        ]


def _without_padding(rows: list[list[str]]) -> list[list[str]]:
    """Rows typed with as many tabs as it took to line them up, if that explains their uneven lengths."""
    packed = [list(filter(None, row)) for row in rows]
    ends = {max(place for place, cell in enumerate(row) if cell) for row in rows if sum(map(bool, row)) > 1}
    uneven = len(ends) > 1 and len({len(row) for row in rows if len(row) > 1}) > 1
    return packed if uneven and len({len(row) for row in packed if len(row) > 1}) == 1 else rows


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _reader(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")


def _separator(head: str, separators: str) -> str:
    """The separator that splits the most lines into the same number of cells."""

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in islice(_reader(_lines(head), separator), 50) if len(row) > 1)
        return max(widths.values(), default=0), widths.total()

    return max(separators, key=evenness)


def _regular_columns(piece: bytes, separator: str, kinds: list[pa.DataType]) -> list[Column] | None:
    """The columns, read at Arrow's speed; None unless every row has a cell for each of `kinds`."""
    quoted = b'"' in piece
    if not (kinds and separator.isascii()) or (quoted and count_marks(piece) % 2):
        return None
    names, is_ascii = [str(place) for place in range(len(kinds))], piece.isascii()
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(piece),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(piece) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=dict(zip(names, kinds, strict=True)), check_utf8=not is_ascii),
        )
    except pa.ArrowInvalid:
        return None
    columns = [Column.of_arrow(*column.chunks) for column in table.columns] if table.num_rows else []
    # After a stray quotation mark, a piece can end inside a cell, which Arrow would just close.
    if quoted and columns and columns[-1][-1].endswith(("\r", "\n")):
        return None
    # Arrow takes a quotation mark after a space for part of the cell.
    spaced = (own for column in columns if (own := column.pooled()).test("starts_with", " ").any())
    if quoted and any(own.test("match_substring_regex", '^ +"').any() for own in spaced):
        return None
    return columns if is_ascii else list(map(composed, columns))


def _check_unbroken(rows: list[list[str]]) -> None:
    """Refuse text whose rows have come apart."""
    widths = [len(row) for row in rows if any(row)]
    short = sum(2 * width <= widths[0] for width in widths)
    if len(widths) > 8 and 2 * short > len(widths) > 4 * widths.count(widths[0]):
        raise InputError(
            f"Its rows are broken across lines: the header has {widths[0]} cells and most lines have far fewer. "
            "Copy the table from the browser straight into the window, or save the page as HTML."
        )
