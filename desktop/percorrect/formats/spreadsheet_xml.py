"""SpreadsheetML 2003, in which Excel for Windows puts the copied cells' stored values on the clipboard."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from percorrect.core import limits

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
# The number of rows in an Excel sheet.
_MOST_PLACES = 2**20


class Cell(NamedTuple):
    """A filled cell. Its row and column count from 0."""

    row: int
    column: int
    # String, Number, DateTime, Boolean or Error.
    kind: str
    value: str
    # A format code, or one of Excel's names for a format, such as Percent.
    format: str


@dataclass(frozen=True)
class Copied:
    """The copied cells, and which of their rows and columns are hidden."""

    cells: list[Cell]
    hidden_rows: list[int]
    hidden_columns: list[int]


class _WithoutEntities(ElementTree.TreeBuilder):
    """Refuses a document type, which is the only place where an entity can be declared."""

    def doctype(self, name: str, pubid: str | None, system: str | None) -> None:
        raise ValueError("Excel writes no document type.")


def parse(xml: bytes) -> Copied | None:
    """The first sheet's cells, or None if this is not such XML."""
    if len(xml) > limits.MARKUP_BYTES:
        return None
    try:
        # The clipboard ends it with a NUL, and may have anything after that.
        book = ElementTree.fromstring(xml.partition(b"\0")[0], ElementTree.XMLParser(target=_WithoutEntities()))
        table = book.find(f"{_SS}Worksheet/{_SS}Table")
        return None if table is None else _copied(table, _formats(book))
    except (ElementTree.ParseError, LookupError, ValueError):
        return None


def _formats(book: Element) -> dict[str, str]:
    """Each style's number format. A style without one has its parent's, which always comes earlier."""
    formats: dict[str, str] = {}
    for style in book.iterfind(f"{_SS}Styles/{_SS}Style"):
        own = style.find(f"{_SS}NumberFormat")
        inherited = formats.get(style.get(f"{_SS}Parent", "Default"), "")
        formats[style.get(f"{_SS}ID", "")] = inherited if own is None else own.get(f"{_SS}Format", "")
    return formats


def _copied(table: Element, formats: dict[str, str]) -> Copied:
    columns = {place: column for places, column in _placed(table, "Column", "Span") for place in places}
    cells: list[Cell] = []
    hidden_rows: list[int] = []
    for rows, row in _placed(table, "Row", "Span"):
        if _is_hidden(row):
            hidden_rows += rows
        # The cells below one that is merged down are left out, and the next cell's index says so.
        for places, cell in _placed(row, "Cell", "MergeAcross"):
            if (data := cell.find(f"{_SS}Data")) is not None:
                owners = (cell, row, columns.get(places.start, table), table)
                style = next(filter(None, (owner.get(f"{_SS}StyleID") for owner in owners)), "Default")
                kind, value = data.get(f"{_SS}Type", ""), "".join(data.itertext())
                cells.append(Cell(rows.start, places.start, kind, value, formats.get(style, "")))
    return Copied(cells, hidden_rows, [place for place, column in columns.items() if _is_hidden(column)])


def _placed(parent: Element, tag: str, further: str) -> Iterator[tuple[range, Element]]:
    """Children with the places that they take up. `further` is the attribute that counts those after the first."""
    places = range(0)
    for child in parent.iterfind(f"{_SS}{tag}"):
        start = int(child.get(f"{_SS}Index", places.stop + 1)) - 1
        end = start + 1 + int(child.get(f"{_SS}{further}", 0))
        if not places.stop <= start < end <= _MOST_PLACES:
            raise ValueError("The cells overlap, or lie outside any sheet.")
        yield (places := range(start, end)), child


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_SS}Hidden") == "1"
