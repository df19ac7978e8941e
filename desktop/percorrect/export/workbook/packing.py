"""The file: XlsxWriter's styles, names, rules and charts, with the cells put into its empty sheets."""

import io
import re
from collections.abc import Iterator, Sequence
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter

from percorrect.export.workbook.sheet_data import SharedTexts, SheetData

_TEXTS = "xl/sharedStrings.xml"
_EXTENT = re.compile('(?<=<dimension ref=")[^"]*')
_CELLS = re.compile("<sheetData/>|<sheetData>.*</sheetData>")
# The usual level of 6 would double the time of a large export.
_COMPRESSION = 3


def pack(book: xlsxwriter.Workbook, sheets: Sequence[SheetData]) -> bytes:
    """Close a book that was opened on a BytesIO. There is one of `sheets` for each of its own, in order."""
    # XlsxWriter declares the list of texts only if it has one to put there.
    book.worksheets()[0].write_string(0, 0, " ")
    book.close()
    content, texts = io.BytesIO(), SharedTexts()
    data = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    with ZipFile(book.filename) as empty, ZipFile(content, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as packed:
        for name in sorted(empty.namelist(), key=lambda name: name == _TEXTS):
            with packed.open(name, "w") as part:
                if name in data:
                    part.writelines(map(str.encode, _filled(empty.read(name).decode(), data[name], texts)))
                elif name == _TEXTS:
                    part.writelines(map(str.encode, texts.xml()))
                else:
                    part.write(empty.read(name))
    return content.getvalue()


def _filled(empty: str, sheet: SheetData, texts: SharedTexts) -> Iterator[str]:
    before, after = _CELLS.split(empty)
    yield _EXTENT.sub(sheet.extent, before)
    yield from sheet.xml(texts)
    yield after
