"""Which cells of a workbook show a percent or currency sign. The fast value reader does not tell."""

import io
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from xml.etree import ElementTree

from percorrect.core import archive, limits
from percorrect.core.errors import InputError
from percorrect.core.table import column_index

# Column, then row, to the sign shown.
Marks = dict[int, dict[int, str]]
# A true percent format, which shows 0.88 as 88%. A quoted "%" is only a suffix.
SCALED_PERCENT = "×100%"

_BUILT_IN = {"9": "0%", "10": "0.00%", **dict.fromkeys(["5", "6", "7", "8", "42", "44"], "$0")}
_SIGN = re.compile(r"\b[A-Z]{1,2}\$|[$€£¥₹₩¢%]|\b(?:USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr|zł)\b")
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Facts(NamedTuple):
    """What a sheet has besides its values. Finding the marks can be slow, so it waits to be asked for."""

    marks: Callable[[], Marks] = dict
    has_merged_cells: bool = True


def read(data: bytes) -> dict[str, Facts]:
    """The facts of each sheet. One whose cells span more than the limit is refused here, before it is built."""
    if not data.startswith(b"PK"):
        return _xls(data)
    with archive.opened(data, "workbook") as book:
        names = book.namelist()
        if "xl/workbook.xml" in names:
            return _xlsx(book)
        if "content.xml" in names:
            return _ods(book)
    raise InputError("It is a zip archive, not a workbook. Unpack it and open the files inside.")


def _sign(code: str) -> str:
    positive = code.split(";")[0]
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", positive):
        return SCALED_PERCENT
    found = _SIGN.search(re.sub(r"\[\$([^\]-]*)[^\]]*\]", r" \1 ", re.sub(r"[_*].|\\", "", positive)))
    return found[0] if found else ""


def _xlsx(book: archive.Archive) -> dict[str, Facts]:
    signs: dict[bytes, str] = {}
    if "xl/styles.xml" in book.namelist():
        styles = ElementTree.fromstring(book.read("xl/styles.xml"))
        codes = _BUILT_IN | {f.attrib["numFmtId"]: f.attrib["formatCode"] for f in styles.iterfind("{*}numFmts/*")}
        shown = (_sign(codes.get(style.get("numFmtId", ""), "")) for style in styles.iterfind("{*}cellXfs/*"))
        signs = {b"%d" % place: sign for place, sign in enumerate(shown) if sign}
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): posixpath.join("/xl", link.attrib["Target"])[1:] for link in links}
    sheets = {}
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        xml = book.read(parts[next(value for key, value in sheet.items() if key.endswith("}id"))])
        _check_extent(xml)
        sheets[sheet.attrib["name"]] = Facts(partial(_xlsx_marks, xml, signs), b"mergeCell" in xml)
    return sheets


def _xlsx_marks(xml: bytes, signs: dict[bytes, str]) -> Marks:
    marks: Marks = defaultdict(dict)
    pattern = rb'c r="([A-Z]++)(\d++)"(?: t="\w+")? s="(%b)"' % b"|".join(signs)
    for letters, row, style in map(re.Match.groups, re.finditer(pattern, xml)) if signs else ():
        marks[column_index(letters)][int(row) - 1] = signs[style]
    return marks


def _check_extent(xml: bytes) -> None:
    """One stray cell in a far corner makes a small file into a grid of billions."""
    last = re.compile(rb' r="[A-Z]*(\d+)"').search(xml, max(0, xml.rfind(b' r="', 0, xml.rfind(b"v>"))))
    far = re.findall(rb'c r="([A-Z][A-Z]++)\d+"[^>]*[^/]>', xml)
    limits.check_shape(int(last[1]) if last else 0, max(map(column_index, far), default=0) + 1, limits.SHEET_CELLS)


def _ods(book: archive.Archive) -> dict[str, Facts]:
    sheets = {}
    for sheet in ElementTree.fromstring(book.read("content.xml")).iter(f"{_TABLE}table"):
        marks: Marks = defaultdict(dict)
        row = width = 0
        for line in sheet.iter(f"{_TABLE}table-row"):
            down, column = int(line.get(f"{_TABLE}number-rows-repeated", 1)), 0
            for cell in line:
                across = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if kind := cell.get(f"{_OFFICE}value-type"):
                    width = max(width, column + across)
                    limits.check_shape(row + down, width, limits.SHEET_CELLS)
                    shown = _SIGN.search("".join(cell.itertext())) if kind in {"float", "currency"} else None
                    if sign := SCALED_PERCENT if kind == "percentage" else shown and shown[0]:
                        for place in range(column, column + across):
                            marks[place] |= dict.fromkeys(range(row, row + down), sign)
                column += across
            row += down
        sheets[sheet.get(f"{_TABLE}name", "")] = Facts(marks.copy)
    return sheets


def _xls(data: bytes) -> dict[str, Facts]:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
        signs = [_sign(book.format_map[style.format_key].format_str or "") for style in book.xf_list]
        return {
            sheet.name: Facts(
                {
                    column: {
                        row: sign for row in range(sheet.nrows) if (sign := signs[sheet.cell_xf_index(row, column)])
                    }
                    for column in range(sheet.ncols)
                }.copy
            )
            for sheet in book.sheets()
        }
    except Exception as error:  # xlrd has no one error type for a damaged file
        raise InputError("It is not a readable workbook: it is damaged, cut off or protected by a password.") from error
