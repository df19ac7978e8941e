"""The forms in which a log's cells are saved. Each reads as the cell itself did, and is its own saved form."""

import re
from collections.abc import Callable
from enum import Enum, auto

import numpy as np

from percorrect.core import prose
from percorrect.core.credentials import digest, masked, masked_column
from percorrect.core.table import Column
from percorrect.interpret.masking import error_kinds
from percorrect.interpret.values import outcomes
from percorrect.interpret.values.cells import read_figure
from percorrect.interpret.values.dates import read_days

NOT_SAVED = "(not saved)"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_TIME = r"(?:[T ,]+\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)? ?(?:[ap]m|Z|UTC|GMT|[-+]\d\d:?\d\d)?)?"
# A longer run of digits is an account or a card, not a figure.
_PLAIN = (
    r"(?i)^(?:|[-+]?[$€£¥]?(?:\d{1,15}(?:[.,]\d{0,20})?|\.\d{1,20})(?:e[-+]?\d{1,3})? ?(?:%|ms|s|[€$])?|true|false"
    rf"|(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|(?:\d\d? {_MONTH}|{_MONTH} \d\d?,?) \d{{4}})"
    rf"{_TIME})$"
)
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")
_SHORT_FIGURE = re.compile(r"(?!.*\d{16})[^()\[\]<>{}]{1,24}")


class Fate(Enum):
    """What is saved of a column."""

    WHOLE = auto()
    # All but credentials.
    LABELS = auto()
    # The same, with a prompt cut to its first words; and with a digest for a task id that is a sentence.
    SHORT_LABELS = auto()
    IDS = auto()
    # The figures, flags and dates, and none of the words among them. The first is for a column with a role.
    READ_FIGURES = auto()
    FIGURES = auto()
    # The kind of each error.
    KINDS = auto()
    # Only which cells are alike, for a column that may tell rows apart.
    CODES = auto()
    LEFT_OUT = auto()


def column(fate: Fate, cells: Column) -> Column:
    """Cells as they are saved."""
    if fate is Fate.WHOLE:
        return cells
    if fate is Fate.LABELS:
        return masked_column(cells)
    if fate in (Fate.SHORT_LABELS, Fate.IDS):
        return (prose.as_ids if fate is Fate.IDS else prose.as_labels)(masked_column(cells))
    if fate is Fate.KINDS:
        return error_kinds(cells)
    if fate is Fate.LEFT_OUT:
        return Column.repeat("", len(cells))

    def change() -> Column | None:
        if not len(worded := np.flatnonzero(~cells.test("match_substring_regex", _PLAIN))):
            return None
        codes, distinct = cells.take(worded).coded
        saved = Column.of(map(_WORDED[fate], distinct.texts()))
        return None if saved.array.equals(distinct.array) else cells.put(worded, saved.take(codes))

    return cells.memo(fate, change) or cells


def cell(fate: Fate, text: str) -> str:
    """One cell as it is saved."""
    return text if fate is Fate.WHOLE else column(fate, Column.of([text]))[0]


def holds_figures(cells: Column) -> bool:
    """Whether most of a column is figures, flags or dates."""

    def most() -> bool:
        saved = column(Fate.FIGURES, Column.of(cells.sample)).texts()
        return 2 * saved.count(NOT_SAVED) < len(saved) or not saved

    return cells.memo("holds figures", most)


def _figure(text: str) -> str:
    is_figure = _SHORT_FIGURE.fullmatch(text) and not read_figure(text).problem
    return text if is_figure or outcomes.is_verdict(text) else NOT_SAVED


def _read_figure(text: str) -> str:
    """A remark beside a figure stays only if it changes the figure."""
    if outcomes.is_verdict(text):
        return text
    if (figure := read_figure(text)).problem:
        day = read_days(Column.of([text]))[0] if len(text) < 60 else np.datetime64("NaT")
        return text if re.fullmatch(r"\d{16,19}", text) else NOT_SAVED if np.isnat(day) else str(day)
    bare = _REMARK.sub("", text).strip()
    return bare if repr(read_figure(bare)) == repr(figure) else masked(text)


def _code(text: str) -> str:
    return text if re.fullmatch(r"text #[0-9a-f]{12}", text) else f"text {digest(text.casefold())}"


_WORDED: dict[Fate, Callable[[str], str]] = {
    Fate.FIGURES: _figure,
    Fate.READ_FIGURES: _read_figure,
    Fate.CODES: _code,
}
