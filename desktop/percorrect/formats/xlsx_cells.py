"""Where the cells of an xlsx sheet lie, and which have a style.

The rows are queried with pugixml's XPath, because a Python call for each cell takes longer than reading the values.
They are parsed a batch at a time, because the tree of a whole sheet takes seven times the memory of its text.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from string import ascii_uppercase, digits
from xml.etree import ElementTree
from xml.parsers import expat

from pugixml import pugi

from percorrect.core.table import column_index
from percorrect.formats.sheet_facts import Merge

_BATCH_BYTES = 200_000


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
            filled += int(pugi.XPathQuery("count(*/*[*])").evaluate_number(batch))
            furthest = _addresses(batch, "*[*/*][last()]/*[*][last()]")
            while furthest:
                rows, columns = zip(*map(_place, furthest), strict=True)
                height, width = max(height, max(rows) + 1), max(width, max(columns) + 1)
                furthest = _addresses(batch, f"*/*[{_is_outside(height, width)}][*][last()]")
        return height, width, filled

    def styled(self, groups: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        """For each group of styles, the addresses of the filled cells that have one of them."""
        found: dict[str, list[str]] = {name: [] for name in groups}
        for batch in self._batches() if groups else ():
            for name, styles in groups.items():
                found[name] += _addresses(batch, f"*/*[{_is_among('@s', styles)}][*]")
        return found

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
            last_row = batch.select_node("*[last()]").node().attribute("r").as_int()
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
    column_inside = _is_among(f"translate(@r, '{digits}', '')", _column_letters()[:width])
    return f"not({plainly_inside} or ({row_inside} and {column_inside}))"


def _is_among(expression: str, values: Sequence[str]) -> str:
    """An XPath test that an expression has one of these values."""
    return f"contains('|{'|'.join(values)}|', concat('|', {expression}, '|'))"
