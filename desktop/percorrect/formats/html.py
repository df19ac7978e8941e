"""HTML: a copied fragment or a whole page. Nothing is fetched."""

import re
from collections.abc import Iterator
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from percorrect.core import layout_words, limits
from percorrect.core.table import Table
from percorrect.formats import layout, sections
from percorrect.formats.page import Page

_UNSEEN = {"script", "style", "svg", "template", "del", "s", "strike", "select", "-comment"}
_BLOCKS = {"br", "div", "p", "li", "tr", "td", "th"}
_NOT_PROSE = {*_UNSEEN, "head", "pre", "textarea", "nav", "button", "noscript"}
_INLINE = {*_UNSEEN, "-text", *"a abbr b cite code em font i img mark q small span strong sub sup time u".split()}  # noqa: SIM905
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_TABLE_ROLES = {"table", "grid"}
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
    page = Page()
    add_to(page, text)
    return page.tables()


def add_to(page: Page, markup: str) -> None:
    """Add some markup's headings, prose and tables to a page."""
    header: list[list[str]] = []
    for part in _parts(markup):
        if isinstance(part, str):
            page.add_prose(part)
        elif part.tag in _HEADINGS:
            page.add_heading(_text(part))
        elif rows := _rows(part):
            captions = [_text(child) for child in part.iter() if child.tag == "caption"]
            name = captions[0] if captions else page.heading
            # A header that stays put while the rows scroll is a table of its own.
            if header and len(header[-1]) == len(rows[0]) and any(map(layout.is_value, rows[0])):
                rows = header + rows
                page.remove_last()
            header = rows if len(rows) < 3 and not any(map(layout.is_value, rows[-1])) else []
            page.add_tables(sections.from_rows(rows, name), [*captions, *_banners(part)])


def fragment_text(markup: str) -> str:
    """What a reader sees of one cell's markup."""
    body = LexborHTMLParser(f"<body>{markup}").body
    return _text(body) if body else ""


def _parts(markup: str) -> Iterator[LexborNode | str]:
    """The headings, the tables, and the text of each paragraph outside them, in the page's order."""
    words: list[str] = []
    root = LexborHTMLParser(markup).root
    # The nodes still to visit, each with whether it lies in prose. None stands for the end of a paragraph.
    waiting: list[tuple[LexborNode | None, bool]] = [(None, True), (root, True)]
    while waiting:
        node, in_prose = waiting.pop()
        if node is None or node.tag not in _INLINE:
            yield " ".join("".join(words).split())
            words.clear()
        if node is None:
            continue
        if node.is_text_node:
            words += [node.text_content or ""] if in_prose else []
            continue
        is_table = node.tag == "table" or (node.is_element_node and node.attrs.get("role") in _TABLE_ROLES)
        if is_table or node.tag in _HEADINGS:
            yield node
            # A table that lays out a page has more of the page inside it.
            if not any(inner.mem_id != node.mem_id for inner in node.css(_TABLES)):
                continue
        if node.tag not in _INLINE:
            waiting.append((None, in_prose))
        words += [" "] if node.tag in {"sup", "sub"} else []
        in_prose = in_prose and node.tag not in _NOT_PROSE
        waiting += [(child, in_prose) for child in reversed(list(node.iter(include_text=True)))]


def _banners(table: LexborNode) -> Iterator[str]:
    """The text of the rows that run right across the top or the foot of a table."""
    lines = [cells for _, cells in _lines(table) if cells]
    for from_edge in (lines, reversed(lines)):
        yield from (_text(cells[0]) for cells in takewhile(_is_banner, from_edge))


def _is_banner(cells: list[LexborNode]) -> bool:
    return len(cells) == 1 and _span(cells[0], "colspan") > 1


def _rows(table: LexborNode) -> list[list[str]]:
    """The grid, with a spanning cell's text in every place that it covers."""
    rows: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}
    area = 0
    for line, cells in _lines(table):
        if not cells or _is_hidden(line):
            continue
        if _is_banner(cells) and not hanging:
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
