"""HTML: a copied fragment or a whole page. Nothing is fetched."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from percorrect.core import layout_words, limits
from percorrect.core.table import Table
from percorrect.formats import layout, sections

_UNSEEN = {"script", "style", "svg", "template", "del", "s", "strike", "select", "-comment"}
_BLOCKS = {"br", "div", "p", "li", "tr", "td", "th"}
_TABLES = "table, [role=table], [role=grid]"
_CELL_ROLES = {"cell", "gridcell", "columnheader", "rowheader"}
_HIDDEN_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden|vertical-align:\s*super")
_HIDDEN_CLASS = re.compile(r"\b(?:sr-only|visually-hidden|footnote\S*|tooltip-?text)(?!\S)")
_FOOTNOTE_LINK = re.compile(r"#(?:user-content-)?(?:fn|foot|note|cite)")
# Raised text that is no footnote mark: 10^-3 is not ten.
_EXPONENT = re.compile(rf"{layout_words.pattern('takes_exponent')}\^|\b10\^[-−]", re.I)
_LONGEST_TITLE = 80


def read(text: str) -> list[Table]:
    """Every table, named by its caption or the heading above it."""
    limits.check(len(text), limits.MARKUP_BYTES, "characters of HTML")
    if not re.search("<table", text, re.I) and re.search("<t[rd]", text, re.I):
        text = f"<table>{text}</table>"
    tables: list[Table] = []
    heading = ""
    header: list[list[str]] = []
    for node in LexborHTMLParser(text).css(f"h1, h2, h3, h4, h5, h6, {_TABLES}"):
        if re.fullmatch(r"h\d", node.tag or ""):
            heading = _text(node)
        elif rows := _rows(node):
            # A header that stays put while the rows scroll is a table of its own.
            if header and len(header[-1]) == len(rows[0]) and any(map(layout.is_value, rows[0])):
                rows = header + rows
                tables.pop()
            header = rows if len(rows) < 3 and not any(map(layout.is_value, rows[-1])) else []
            captions = [_text(child) for child in node.iter() if child.tag == "caption"]
            tables += sections.from_rows(rows, captions[0] if captions else heading)
    return tables


def fragment_text(markup: str) -> str:
    """What a reader sees of one cell's markup."""
    body = LexborHTMLParser(f"<body>{markup}").body
    return _text(body) if body else ""


def _rows(table: LexborNode) -> list[list[str]]:
    """The grid, with a spanning cell's text in every place that it covers."""
    rows: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}
    area = 0
    for line, cells in _lines(table):
        if not cells or _is_hidden(line):
            continue
        if len(cells) == 1 and _span(cells[0], "colspan") > 1 and not hanging:
            # A section's title, or else an unfolded detail, which is no row of the table.
            if rows and len(title := _text(cells[0])) < _LONGEST_TITLE and not layout.is_value(title):
                rows.append([title])
            continue
        row = {place: text for place, (text, _) in hanging.items()}
        hanging = {place: (text, left - 1) for place, (text, left) in hanging.items() if left > 1}
        place = 0
        for cell in cells:
            text, down = _text(cell), _span(cell, "rowspan") - 1
            for _ in range(_span(cell, "colspan")):
                while place in row:
                    place += 1
                row[place] = text
                if down:
                    hanging[place] = (text, down)
            limits.check(place + 1, limits.COLUMNS, "columns")
        rows.append([row.get(place, "") for place in range(max(row) + 1)])
        area += len(row)
        limits.check(area, limits.SHEET_CELLS, "cells")
    return rows


def _lines(table: LexborNode) -> Iterator[tuple[LexborNode, list[LexborNode]]]:
    """Each row with its cells, whether the tags say so or only the roles."""
    if table.tag == "table":
        for line in (line for section in table.iter() for line in section.iter() if line.tag == "tr"):
            yield line, [cell for cell in line.iter() if cell.tag in {"td", "th"}]
    else:
        for line in table.css("[role=row]"):
            yield line, [cell for cell in line.css("[role]") if cell.attrs.get("role") in _CELL_ROLES]


def _span(cell: LexborNode, attribute: str) -> int:
    value = (cell.attrs.get(attribute) or "").strip()
    return max(1, int(value[:5])) if value.isascii() and value.isdigit() else 1


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    return bool(
        "hidden" in attributes
        or _HIDDEN_STYLE.search(attributes.get("style") or "")
        or _HIDDEN_CLASS.search(attributes.get("class") or "")
        or _FOOTNOTE_LINK.search(attributes.get("href") or "")
    )


def _text(cell: LexborNode) -> str:
    """A cell's text without footnote marks, and without badges unless it has nothing else."""
    main: list[str] = []
    badges: list[str] = []

    def gather(node: LexborNode, into: list[str], depth: int) -> None:
        limits.check(depth, limits.NESTING, "levels of nesting")
        for child in node.iter(include_text=True):
            if child.is_text_node:
                into.append(child.text_content or "")
            elif child.tag == "sup":
                if _EXPONENT.search(f"{into[-1] if into else ''}^{child.text()}"):
                    into.append(f"^{child.text()}")
            elif child.tag == "sub" and into and into[-1][-1:].isdigit():
                into.append(f" ({child.text()})")
            elif child.tag not in _UNSEEN:
                gap = " " if child.tag in _BLOCKS else ""
                into.append(gap)
                if child.first_child and not _is_hidden(child):
                    gather(child, badges if "badge" in (child.attrs.get("class") or "") else into, depth + 1)
                    into.append(gap)

    gather(cell, main, 0)
    return " ".join("".join(main).split()) or " ".join("".join(badges).split())
