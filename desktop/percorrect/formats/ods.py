"""The formats, merged cells and extent of an OpenDocument workbook's sheets."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from xml.etree import ElementTree

from percorrect.core import archive
from percorrect.formats import number_formats
from percorrect.formats.sheet_facts import Facts, Merge, Signs, check_extent, gather_signs

CONTENT = "content.xml"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class _Block(NamedTuple):
    """A filled cell, and the places in which it is repeated."""

    cell: ElementTree.Element
    rows: range
    columns: range


def sheets(book: archive.Archive) -> dict[str, Facts]:
    """The facts of each sheet. One that is too large is refused."""
    found = {}
    with book.open(CONTENT) as content:
        tree = ElementTree.parse(content)
    for sheet in tree.iter(f"{_TABLE}table"):
        name, blocks = sheet.get(f"{_TABLE}name", ""), list(_blocks(sheet))
        height = max((block.rows.stop for block in blocks), default=0)
        width = max((block.columns.stop for block in blocks), default=0)
        check_extent(name, height, width, sum(len(block.rows) * len(block.columns) for block in blocks))
        merges = [
            Merge(column, range(block.rows.start, block.rows.start + down))
            for block in blocks
            if (down := _times(block.cell, "rows-spanned")) > 1
            for column in block.columns
        ]
        found[name] = Facts(partial(_signs, blocks), merges)
    return found


def _blocks(sheet: ElementTree.Element) -> Iterator[_Block]:
    rows = range(0)
    for line in sheet.iter(f"{_TABLE}table-row"):
        rows = range(rows.stop, rows.stop + _times(line, "rows-repeated"))
        columns = range(0)
        for cell in line:
            columns = range(columns.stop, columns.stop + _times(cell, "columns-repeated"))
            if cell.get(f"{_OFFICE}value-type"):
                yield _Block(cell, rows, columns)


def _times(element: ElementTree.Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _signs(blocks: list[_Block]) -> Signs:
    signed = ((block, sign) for block in blocks if (sign := _sign(block.cell)))
    return gather_signs((row, column, sign) for block, sign in signed for row in block.rows for column in block.columns)


def _sign(cell: ElementTree.Element) -> str:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "percentage":
        return number_formats.SCALED_PERCENT
    if kind not in {"float", "currency"}:
        return ""
    # Its own paragraphs only: a comment on the cell lies inside it too.
    shown = "".join(text for paragraph in cell.iterfind("{*}p") for text in paragraph.itertext())
    return number_formats.sign_in(shown) or cell.get(f"{_OFFICE}currency", "")
