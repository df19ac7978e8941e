"""A page as a run of headings, prose and tables, from which each table takes its context."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from percorrect.core import context
from percorrect.core.table import Table

_ADDRESS = re.compile(r"\(?\b(?:https?://|www\.)\S+")
# So that a long paragraph on one side leaves room for the other.
_LONGEST_PIECE = 2 * context.MOST_CHARACTERS // 3
_MOST_PIECES = 40


@dataclass
class _Entry:
    """The tables of one grid, and the paragraphs between it and its neighbours."""

    tables: Sequence[Table]
    captions: Sequence[str]
    heading: str
    above: list[str]
    below: list[str]


class Page:
    """Collects a page from top to bottom. `plain` turns a paragraph into text, and is called only for those used."""

    def __init__(self, plain: Callable[[str], str] = str) -> None:
        self.heading = ""
        self._plain = plain
        self._entries: list[_Entry] = []
        self._paragraphs: list[str] = []
        self._introduction: list[str] = []

    def add_heading(self, text: str) -> None:
        """Start a section."""
        self.heading = text
        self._start_stretch()

    def add_prose(self, paragraph: str) -> None:
        """Add a paragraph or a list's item."""
        if paragraph.strip():
            self._paragraphs.append(paragraph)

    def add_tables(self, tables: Sequence[Table], captions: Sequence[str] = ()) -> None:
        """Add the tables of one grid."""
        above = self._paragraphs
        self._start_stretch()
        self._entries.append(_Entry(tables, captions, self.heading, above, self._paragraphs))

    def remove_last(self) -> None:
        """Take back the last grid, leaving its captions and the prose round it for the next."""
        last = self._entries.pop()
        self._paragraphs = [*last.above, *last.captions, *last.below]

    def tables(self) -> list[Table]:
        """Every table, with its context."""
        return [
            replace(table, context=context.joined(chain(entry.captions, [table.context], self._round(entry))))
            for entry in self._entries
            for table in entry.tables
        ]

    def _start_stretch(self) -> None:
        # The introduction is how the page starts, up to its first table.
        if not self._entries and sum(map(len, self._introduction)) < context.MOST_CHARACTERS:
            self._introduction += self._paragraphs
        self._paragraphs = []

    def _round(self, entry: _Entry) -> Iterator[str]:
        """The heading, then paragraphs from above and below in turn, then the introduction."""
        yield entry.heading
        near = context.in_turn(reversed(entry.above[-_MOST_PIECES:]), entry.below[:_MOST_PIECES])
        for paragraph in chain(near, self._introduction[:_MOST_PIECES]):
            text = " ".join(_ADDRESS.sub("", self._plain(paragraph)).split())
            yield context.start_of(text, _LONGEST_PIECE)
