"""Tables ruled with bars: Markdown, from one table to a whole README, and box-drawn terminal output."""

import re
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from percorrect.core import limits
from percorrect.core.table import Table
from percorrect.formats import html, sections

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BAR = re.compile(r"(?<!\\)[|│┃║]")
_RULE = re.compile(r"(?=.*[-=─━═])(?:> )?[-=\s|:+\u2500-\u257f]+")
_HEADING = re.compile(r" {0,3}#{1,6} +([^|]*)")
_MARKUP = re.compile(r"[*`\[<\\&]|~~|(?<!\w)_")


def read(text: str) -> list[Table]:
    """Every table, named by the heading above it."""
    limits.check(len(text), limits.MARKUP_BYTES, "characters of Markdown")
    tables: list[Table] = []
    heading = ""
    lines = [line for line in re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text).splitlines() if not _RULE.fullmatch(line)]
    for barred, group in groupby(lines, key=lambda line: bool(_BAR.search(line))):
        block = list(group)
        if barred and len(block) > 1:
            tables += sections.from_rows([_cells(line) for line in block], heading)
        else:
            marked = []
            for line in block:
                if found := _HEADING.fullmatch(line):
                    heading = _plain(found[1].strip(" #"))
                marked.append(f"<h1>{heading}</h1>" if found else line)
            if "<table" in (markup := "\n".join(marked)).lower():
                tables += html.read(markup)
    return tables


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
