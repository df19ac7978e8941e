"""Tables ruled with bars: Markdown, from one table to a whole README, and box-drawn terminal output."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from percorrect.core import limits
from percorrect.core.table import Table
from percorrect.formats import html, sections
from percorrect.formats.page import Page

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BAR = re.compile(r"(?<!\\)[|│┃║]")
_RULE = re.compile(r"(?=.*[-=─━═])(?:> )?[-=\s|:+\u2500-\u257f]+")
_HEADING = re.compile(r"#{1,6} +([^|]*)|<h[1-6]\b[^>]*>(.*)</h[1-6]>\s*")
_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n))(\w[^|\n]{0,100})\n(?:={3,}|-{3,}) *$", re.MULTILINE)
_FENCE = re.compile(r"[> ]*+(`{3,}+(?!.*`)|~{3,})")
_TABLE_START = re.compile(r"(?<!`)<table\b", re.I)
# The start of a list's item or of a footnote's text.
_ITEM = re.compile(r"^\s*+(?:[-*+]|\d+[.)]|\[\^\w+\]:) +")
_LINK_TARGET = re.compile(r"\[[^\]^]+\]: ")
_MARKUP = re.compile(r"[*`\[<\\&]|~~|(?<!\w)_")


class _Kind(Enum):
    """What a line is part of."""

    BARRED = auto()
    HTML_TABLE = auto()
    CODE = auto()
    TEXT = auto()


def read(text: str) -> list[Table]:
    """Every table, named by the heading above it."""
    limits.check(len(text), limits.MARKUP_BYTES, "characters of Markdown")
    page = Page(_plain)
    text = _UNDERLINED.sub(r"# \1", "\n".join(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text).splitlines()))
    lines = [line for line in text.split("\n") if not _RULE.fullmatch(line)]
    for kind, group in groupby(_classified(lines), key=itemgetter(0)):
        block = [line for _, line in group]
        if kind is _Kind.HTML_TABLE:
            html.add_to(page, "\n".join(block))
        elif kind is _Kind.BARRED and len(block) > 1:
            page.add_tables(sections.from_rows([_cells(line) for line in block], page.heading))
        elif kind is not _Kind.CODE:
            _add_text(page, block)
    return page.tables()


def _classified(lines: list[str]) -> Iterator[tuple[_Kind, str]]:
    """Each line with its kind. A table counts even inside a code block, where terminal output is pasted."""
    open_tables, fence, before = 0, "", _Kind.TEXT
    after_blank = True
    for line in lines:
        opened = len(_TABLE_START.findall(line)) if "<" in line else 0
        marker = found[1] if (found := _FENCE.match(line)) else ""
        is_indented = line.startswith(("    ", "\t")) and not _ITEM.match(line) and not line.lstrip().startswith("<")
        if opened or open_tables or (before is _Kind.HTML_TABLE and not line.strip()):
            open_tables = max(0, open_tables + opened - line.lower().count("</table"))
            kind = _Kind.HTML_TABLE
        elif marker:
            fence = "" if fence and marker.startswith(fence) else fence or marker
            kind = _Kind.CODE
        elif _BAR.search(line):
            kind = _Kind.BARRED
        elif fence or (is_indented and (after_blank or before is _Kind.CODE)):
            kind = _Kind.CODE
        else:
            kind = _Kind.TEXT
        yield kind, line
        before, after_blank = kind, not line.strip()


def _add_text(page: Page, lines: list[str]) -> None:
    """Add headings and paragraphs. Each item of a list is a paragraph."""
    paragraph: list[str] = []
    for line in [*lines, ""]:
        line = line.lstrip("> ")
        heading = _HEADING.fullmatch(line)
        if heading or not line.strip() or _ITEM.match(line):
            page.add_prose(" ".join(paragraph))
            paragraph = []
        if heading:
            page.add_heading(_plain((heading[1] or heading[2] or "").strip(" #")))
        elif not _LINK_TARGET.match(line):
            paragraph.append(_ITEM.sub("", line).strip())


def _cells(line: str) -> list[str]:
    """Split here rather than by markdown-it, which drops a row's surplus cells without a word."""
    cells = _BAR.split(line.strip().removeprefix("> "))
    return [_plain(cell.strip()) for cell in cells[not cells[0] : len(cells) - (not cells[-1])]]


def _plain(cell: str) -> str:
    if len(cell) > limits.LINE_CHARACTERS or not _MARKUP.search(cell):
        return cell
    return html.fragment_text(_inline().renderInline(re.sub(r"\[\^\w+\]", "", cell)))


@cache
def _inline() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")
