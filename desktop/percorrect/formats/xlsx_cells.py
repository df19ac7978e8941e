"""Where the cells of an xlsx sheet lie, and which have a style.

The rows are queried with pugixml's XPath, because a Python call for each cell takes longer than reading the values.
They are parsed a batch at a time, because the tree of a whole sheet takes seven times the memory of its text.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from string import ascii_uppercase, digits
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np
from pugixml import pugi

from percorrect.core.table import Column, Ints, column_index
from percorrect.formats.sheet_facts import Merge, Signs

_BATCH_BYTES = 200_000
# In XPath, the letters of a cell's column.
_LETTERS = f"translate(@r, '{digits}', '')"


class SheetXml:
    """One sheet's XML. Damage raises the built-in errors that `archive.opened` reports."""

    def __init__(self, xml: bytes) -> None:
        self._xml = xml
        self._start, self._prefix = _first_row(xml)
        self._end = xml.rindex(b"</%bsheetData" % self._prefix) if self._start else 0

    def merges(self) -> list[Merge]:
        """Its merged cells."""
        without_rows = ElementTree.fromstring(self._xml[: self._start] + self._xml[self._end :])
        merges = []
        for merged in without_rows.iterfind("{*}mergeCells/*"):
            first, _, last = merged.attrib["ref"].partition(":")
            (top, column), (bottom, _) = _place(first), _place(last or first)
            merges.append(Merge(column, range(top, bottom + 1)))
        return merges

    def extent(self) -> tuple[int, int, int]:
        """The height and width that hold its filled cells, and their number. Any width up to Z counts as Z."""
        height, width, filled = 0, len(ascii_uppercase), 0
        for batch in self._batches():
            filled += _count(batch, "*/*[*]")
            furthest = _addresses(batch, "*[*/*][last()]/*[*][last()]")
            while furthest:
                rows, columns = zip(*map(_place, furthest), strict=True)
                height, width = max(height, max(rows) + 1), max(width, max(columns) + 1)
                furthest = _addresses(batch, f"*/*[{_is_outside(height, width)}][*][last()]")
        return height, width, filled

    def signs(self, styles: Mapping[str, Sequence[str]]) -> Signs:
        """Where each sign is shown, given the styles that show it."""
        parts: dict[int, dict[str, list[Ints]]] = defaultdict(lambda: defaultdict(list))
        for batch in self._batches() if styles else ():
            for sign, own in styles.items():
                cells = f"*[{_is_among('@s', own)}]"
                for column, rows in _whole_columns(batch, cells) or _scattered(batch, cells):
                    parts[column][sign].append(rows)
        return {column: {sign: np.concatenate(rows) for sign, rows in own.items()} for column, own in parts.items()}

    def _batches(self) -> Iterator[pugi.XMLDocument]:
        """The rows, with an address on every cell."""
        row_end = b"</%brow>" % self._prefix
        start, last_row = self._start, 0
        while start < self._end:
            cut = self._xml.find(row_end, start + _BATCH_BYTES, self._end)
            rows = self._xml[start : self._end if cut < 0 else cut + len(row_end)]
            start += len(rows)
            batch = pugi.XMLDocument()
            if not batch.load_buffer(rows, len(rows), pugi.PARSE_FRAGMENT | pugi.PARSE_EMBED_PCDATA):
                raise ValueError("The rows are not well-formed XML.")
            if batch.select_node("*[not(@r) or count(*/@r) < count(*)]"):
                _add_addresses(batch, last_row)
            last_row = _row_number(batch, "last()")
            yield batch


class _RowFound(Exception):
    """Stops the parser, which has no other way to stop."""


def _first_row(xml: bytes) -> tuple[int, bytes]:
    """Where the first row starts, or 0 if there is none, and its namespace prefix with the colon."""
    found, previous = (0, b""), ""
    parser = expat.ParserCreate()

    def look(name: str, _attributes: object) -> None:
        nonlocal found, previous
        prefix = name.removesuffix("row")
        if previous == f"{prefix}sheetData":
            found = parser.CurrentByteIndex, prefix.encode()
            raise _RowFound
        previous = name

    parser.StartElementHandler = look
    # Damage is found again by the parser that reads what lies round the rows.
    with suppress(_RowFound, expat.ExpatError):
        parser.Parse(xml, True)
    return found


def _add_addresses(batch: pugi.XMLDocument, row: int) -> None:
    """A row or cell without an address follows the one before. `row` is the last of the batch before."""
    for line in (found.node() for found in batch.select_nodes("*")):
        row = line.attribute("r").as_int(row + 1)
        if not line.attribute("r"):
            line.append_attribute("r").set_value(str(row))
        column = -1
        for cell in line.children():
            if address := cell.attribute("r").value():
                column = _place(address)[1]
            else:
                column += 1
                cell.append_attribute("r").set_value(f"{_column_letters()[column]}{row}")


def _whole_columns(batch: pugi.XMLDocument, cells: str) -> list[tuple[int, Ints]]:
    """The columns and rows of these cells, if they fill whole columns. They mostly do, and counting them is quick."""
    letters = [address.rstrip(digits) for address in _addresses(batch, f"*[1]/{cells}")]
    top, bottom = _row_number(batch, "1"), _row_number(batch, "last()")
    expected = len(letters) * (bottom - top + 1)
    in_columns = f"*/{cells}[{_is_among(_LETTERS, letters)}]"
    if letters and _count(batch, f"*/{cells}") == expected and _count(batch, in_columns) == expected:
        return [(column_index(own.encode()), np.arange(top - 1, bottom)) for own in letters]
    return []


def _scattered(batch: pugi.XMLDocument, cells: str) -> list[tuple[int, Ints]]:
    """The columns and rows of those of these cells that are filled."""
    addresses = Column.of(_addresses(batch, f"*/{cells}[*]"))
    rows = addresses.apply("ascii_ltrim", ascii_uppercase).measure("cast", "int64") - 1
    codes, columns = addresses.apply("ascii_rtrim", digits).coded
    return [(column_index(letters.encode()), rows[codes == code]) for code, letters in enumerate(columns.texts())]


def _row_number(batch: pugi.XMLDocument, position: str) -> int:
    return int(batch.select_node(f"*[{position}]").node().attribute("r").as_int())


def _count(batch: pugi.XMLDocument, cells: str) -> int:
    return int(pugi.XPathQuery(f"count({cells})").evaluate_number(batch))


def _addresses(batch: pugi.XMLDocument, cells: str) -> list[str]:
    attributes = map(pugi.XPathNode.attribute, batch.select_nodes(f"{cells}/@r"))
    return list(map(pugi.XMLAttribute.value, attributes))


def _place(address: str) -> tuple[int, int]:
    """The row and column of an address such as B7, counted from 0."""
    letters = address.rstrip(digits)
    if not (0 < len(letters) <= 3 and len(address) <= 10) or letters.strip(ascii_uppercase):
        raise ValueError("A cell's address is not letters and a number.")
    return int(address.removeprefix(letters)) - 1, column_index(letters.encode())


@cache
def _column_letters() -> list[str]:
    return ["".join(letters) for length in (1, 2, 3) for letters in product(ascii_uppercase, repeat=length)]


def _is_outside(height: int, width: int) -> str:
    """An XPath test that a cell lies beyond these bounds."""
    # Most cells have one letter, and are let off by the first test, which is the quickest.
    plainly_inside = f"substring(@r, 2) <= {height}"
    row_inside = f"translate(@r, '{ascii_uppercase}', '') <= {height}"
    column_inside = _is_among(_LETTERS, _column_letters()[:width])
    return f"not({plainly_inside} or ({row_inside} and {column_inside}))"


def _is_among(expression: str, values: Sequence[str]) -> str:
    """An XPath test that an expression has one of these values."""
    return f"contains('|{'|'.join(values)}|', concat('|', {expression}, '|'))"
