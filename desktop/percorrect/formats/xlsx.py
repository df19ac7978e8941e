"""The formats, merged cells and extent of an xlsx workbook's sheets."""

import posixpath
from collections import defaultdict
from functools import partial
from xml.etree import ElementTree

from percorrect.core import archive, currencies
from percorrect.formats import number_formats
from percorrect.formats.sheet_facts import Facts, check_extent
from percorrect.formats.xlsx_cells import SheetXml

WORKBOOK = "xl/workbook.xml"
_STYLES = "xl/styles.xml"
# A workbook spells these formats out only where they differ from the American ones.
_BUILT_IN = {"9": "0%", "10": "0%", **dict.fromkeys(["5", "6", "7", "8", "42", "44"], currencies.SYMBOLS["USD"])}


def sheets(book: archive.Archive) -> dict[str, Facts]:
    """The facts of each sheet. One that is too large is refused."""
    styles = _styles_by_sign(book)
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.attrib["Target"]))[1:] for link in links}
    found = {}
    for sheet in ElementTree.fromstring(book.read(WORKBOOK)).iterfind("{*}sheets/*"):
        name = sheet.attrib["name"]
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        xml = SheetXml(archive.unpacked(book, parts[link]))
        check_extent(name, *xml.extent())
        found[name] = Facts(partial(xml.signs, styles), xml.merges())
    return found


def _styles_by_sign(book: archive.Archive) -> dict[str, list[str]]:
    """For each sign, the values of a cell's `s` attribute that show it."""
    if _STYLES not in book.namelist():
        return {}
    styles = ElementTree.fromstring(book.read(_STYLES))
    codes = _BUILT_IN | {own.attrib["numFmtId"]: own.attrib["formatCode"] for own in styles.iterfind("{*}numFmts/*")}
    by_sign: dict[str, list[str]] = defaultdict(list)
    for place, style in enumerate(styles.iterfind("{*}cellXfs/*")):
        if sign := number_formats.sign_of(codes.get(style.get("numFmtId", ""), "")):
            # A cell without the attribute has the first style.
            by_sign[sign] += [str(place)] if place else ["0", ""]
    return by_sign
