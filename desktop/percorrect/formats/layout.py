"""Finding the table in a grid of cells: below its title, among blank rows, above its totals."""

import re
import statistics
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

import numpy as np

from percorrect.core import context, currencies, layout_words, limits
from percorrect.core.arrays import rows_where
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Reason, Why
from percorrect.core.table import LEVEL, Column, Ints, Mask, Table, any_filled

_LOOK_AHEAD = 60
_MOST_LEVELS = 3
# More words than a name has.
_SENTENCE_WORDS = 8
# Longer tables come from programs, which write no sections or subtotals.
HAND_MADE_ROWS = 2_000
# Before a figure letter case counts, because a name can start with a code's letters.
_CURRENCY_BEFORE = "|".join([f"[A-Z]{{1,2}}[{currencies.MARKS}]", currencies.PATTERN, *currencies.SHARED_SIGNS])
_CURRENCY_AFTER = f"[A-Z]{{3}}|(?i:{currencies.PATTERN})"
_VALUE = re.compile(
    rf"""
    \W*+ (?:(?:{_CURRENCY_BEFORE})\W*+)?
    \d[\d\W]*?
    (?: [kKMeET][\d\W]*+Z?                      # thousands, an exponent, or a date's time
      | (?:{_CURRENCY_AFTER})(?:/\w+)?
      | m?s | (?:/|per[ ])\w+ | of[ ]\d+
    )?
    \W*? (?:\(.*\)\W*)?                         # a remark in brackets
    | (?i:{layout_words.pattern("non_numeric_values")})
    """,
    re.VERBOSE,
)
_UNIT = re.compile(
    rf"[(\[]?(?:[-–%]|{currencies.PATTERN}|{layout_words.pattern('units')})?(?: ?(?:/|per ).+)?[)\]]?", re.I
)
_SUMMARY = re.compile(
    rf"\W*(?:(?P<anywhere>{layout_words.pattern('subtotals')})|{layout_words.pattern('closing_summaries')})"
    rf"(?: {layout_words.pattern('after_summary')})?\W*+(?:.*\))?",
    re.I,
)
_BESIDE_SUMMARY = re.compile(rf"\W*|{layout_words.pattern('beside_summary')}", re.I)
_SUMMARY_OR_SETTING = re.compile(layout_words.pattern("summary_or_setting"), re.I)
_FOOTNOTE = re.compile(rf"[*†‡#]|{layout_words.pattern('footnotes')}", re.I)


def columns_of(rows: Sequence[Sequence[str]]) -> list[Column]:
    """Rows of any lengths as columns of one length."""
    limits.check_shape(len(rows), max(map(len, rows), default=0))
    return [Column.of(cells) for cells in zip_longest(*rows, fillvalue="")]


def widths_of(rows: Sequence[Sequence[str]]) -> Ints:
    """How many cells each row has."""
    return np.fromiter(map(len, rows), np.int32, len(rows))


def from_columns(
    columns: Sequence[Column], name: str = "", *, widths: Ints | None = None, typed: bool = False
) -> Table:
    """The one table in this grid. `widths` says how many cells each row was written with."""
    columns = [column.trimmed() for column in columns]
    if not columns:
        return Table((), ())
    limits.check_shape(len(columns[0]), len(columns))
    keep = any_filled(columns)
    used = rows_where(keep)
    if not len(used):
        return Table((), ())
    top = _rows(columns, used[:_LOOK_AHEAD])
    first, end = header_span(top)
    keep[used[:end]] = False
    for row in top[first:end]:
        keep[_rows_like(columns, row)] = False
    footnotes = _drop_footnotes(columns, keep)
    notes = _drop_summaries(columns, keep)
    rows = rows_where(keep)
    flaws = {} if widths is None or not len(rows) else _flaws(columns, rows, widths, used[first:end])
    headers = _join_levels(top[first:end]) or [""] * len(columns)
    titles = [" ".join(filter(None, row)) for row in top[:first]]
    kept = [(header, column.take(rows)) for header, column in zip(headers, columns, strict=True)]
    kept = [(header, column) for header, column in kept if header or column.filled.any()]
    return Table(
        headers=tuple(header for header, _ in kept),
        columns=tuple(column for _, column in kept),
        name=name or (titles[0] if titles else ""),
        notes=notes,
        flaws=flaws,
        typed=typed,
        context=context.joined(context.in_turn(titles[::-1], footnotes)),
        cut_off=widths is not None and len(rows) > 1 and bool(widths[rows[-1]] < widths[rows[-2]]),
    )


def is_value(cell: str) -> bool:
    """Whether a cell looks like a figure rather than a label."""
    return len(cell) < 80 and _VALUE.fullmatch(cell) is not None


def _rows(columns: Sequence[Column], rows: Ints) -> list[tuple[str, ...]]:
    return list(zip(*(column.take(rows).texts() for column in columns), strict=True))


def _flaws(columns: Sequence[Column], rows: Ints, widths: Ints, header: Ints) -> dict[int, Reason]:
    """Rows with too many cells, as when a comma in $2,059 is not quoted."""
    if len(header) and widths.max() <= widths[header].max():
        return {}
    usual = int(np.bincount(widths[rows]).argmax())
    width = int(widths[header].max()) if len(header) else usual
    # Empty cells at the end are harmless, unless they were pushed there: then the row alone has them.
    surplus = (widths[rows] == max(width, usual) + 1) & columns[width - 1].filled[rows]
    for column in columns[width:]:
        surplus |= column.filled[rows]
    suspects = np.flatnonzero(surplus)
    if 0 < len(suspects) < len(rows) <= HAND_MADE_ROWS:
        sound = _rows(columns[:width], rows[~surplus][:_LOOK_AHEAD])
        suspects = suspects[[not _is_in_line(row, sound) for row in _rows(columns[:width], rows[suspects])]]
    return dict.fromkeys(suspects.tolist(), Reason(Why.SURPLUS_CELLS, width=width))


def _is_in_line(row: Sequence[str], sound: Sequence[Sequence[str]]) -> bool:
    """Whether a row's extra cells came after its figures: a shift would have pushed a figure into the closing text."""
    kinds = [{is_value(cell) for cell in column if cell} for column in zip(*sound, strict=True)]
    closing = next((place + 1 for place in reversed(range(len(kinds))) if True in kinds[place]), len(kinds))
    agrees = all(not cell or {is_value(cell)} == own for cell, own in zip(row, kinds, strict=True))
    return agrees and closing < len(row) and bool(row[closing] and row[closing - 1])


def header_span(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """Where the header rows start and end. Without a header, both are where the data starts."""
    rows = rows[:_LOOK_AHEAD]
    if _is_numbered_header(rows):
        return 0, 1
    counts = _RowCounts(rows)
    if not any(counts.figures):
        widest = counts.filled.index(max(counts.filled))
        return widest, widest + 1
    data_start = _data_start(counts)
    candidates = _header_candidates(counts, data_start)
    if not candidates:
        below_titles = next((place for place in range(data_start) if counts.filled[place] > 1), data_start)
        return below_titles, below_titles
    most_varied = max(candidates, key=lambda place: len(set(rows[place]) - {""}))
    return _with_other_levels(rows, most_varied)


class _RowCounts:
    """How many cells and how many figures each row has, and how many a row of data usually has."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.filled = [sum(map(bool, row)) for row in rows]
        self.figures = [sum(map(is_value, row)) for row in rows]
        self.with_figures = [place for place, figures in enumerate(self.figures) if figures]

    @cached_property
    def usual_filled(self) -> int:
        return statistics.median_high(self.filled[place] for place in self.with_figures)

    @cached_property
    def wordy(self) -> list[int]:
        """The rows with several cells, but under half the usual number of figures."""
        usual = statistics.median_high(self.figures[place] for place in self.with_figures)
        return [place for place, filled in enumerate(self.filled) if filled > 1 and 2 * self.figures[place] < usual]


def _data_start(counts: _RowCounts) -> int:
    """The first row of figures that is as full as usual or follows a row of words. Earlier ones are metadata."""
    for place in counts.with_figures:
        is_full = counts.filled[place] >= counts.usual_filled
        follows_words = place - 1 in counts.wordy and counts.figures[place] > 1
        if place not in counts.wordy and (is_full or follows_words):
            return place
    return counts.with_figures[0]


def _header_candidates(counts: _RowCounts, data_start: int) -> list[int]:
    """The rows of words that are wide enough to head the data."""
    above = [place for place in counts.wordy if place < data_start and 2 * counts.filled[place] >= counts.usual_filled]
    if above:
        return above
    # A sparse table's usual row can be as short as a line of metadata, which then passes for the start of the data.
    for place in counts.wordy:
        if not counts.figures[place] and counts.filled[place] > max(counts.filled[:place], default=0):
            return [place]
    return []


def _with_other_levels(rows: Sequence[Sequence[str]], header: int) -> tuple[int, int]:
    """The span of a header row, with the names of groups above it and the subheadings or units below."""
    first, end = header, header + 1
    while end - first < _MOST_LEVELS and first > 0 and _is_group_row(rows[first - 1], rows[first]):
        first -= 1
    while end - first < _MOST_LEVELS and end < len(rows) and _is_lower_level(rows[end - 1], rows[end]):
        end += 1
    return first, end


def _is_numbered_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row heads columns with years or sizes (2025, 32K), and at least one of figures with a word."""
    figures = list(filter(is_value, rows[0]))
    if (
        len(rows) < 2
        or not all(rows[0])
        or not figures
        or not all(re.fullmatch(r"20\d\d|\d+[kKM]", f) for f in figures)
    ):
        return False
    return any(not is_value(top) and all(map(is_value, below)) for top, *below in zip(*rows, strict=True))


def _is_group_row(row: Sequence[str], below: Sequence[str]) -> bool:
    """Whether a row names groups of the columns below it: a title has one cell, at the left."""
    if any(map(is_value, row)):
        return False
    cells = [cell for cell, lower in zip(row, below, strict=True) if cell or lower]
    while cells and not cells[-1]:
        cells.pop()
    return "" in cells or 1 < len(set(cells)) < len(cells)


def _is_lower_level(above: Sequence[str], row: Sequence[str]) -> bool:
    """Whether a row gives the units of the columns above it, or divides their groups."""
    if any(map(is_value, row)):
        return False
    cells = [upper for upper, cell in zip(above, row, strict=True) if cell]
    units = all(_UNIT.fullmatch(cell) for cell in row)
    return units or (len(cells) > 1 and ("" in cells or len(set(cells)) < len(cells)))


def _join_levels(levels: Sequence[Sequence[str]]) -> list[str]:
    """One header for each column. A group's name runs on to the right until the next begins."""
    headers = []
    groups = [""] * len(levels)
    for cells in zip(*levels, strict=True):
        groups = [cell or (group if cells[-1] else "") for cell, group in zip(cells, groups, strict=True)]
        *names, last = groups
        if names and last and _UNIT.fullmatch(last):
            names[-1] += f" ({last.strip('()[]')})" if last not in "-–" else ""
            last = ""
        headers.append(" ".join(LEVEL.join(dict.fromkeys(filter(None, [*names, last]))).split()))
        groups[-1] = ""
    return headers


def _rows_like(columns: Sequence[Column], row: Sequence[str]) -> Ints:
    """Where a header row stands again."""
    rows = None
    for column, cell in zip(columns, row, strict=True):
        if cell and (rows is None or len(rows)):
            part = column if rows is None else column.take(rows)
            texts = part.pooled()
            is_same = texts.measure("binary_length") == len(cell.encode())
            is_same[is_same] = texts.take(np.flatnonzero(is_same)).test("starts_with", cell, ignore_case=True)
            same = np.flatnonzero(part.spread(is_same))
            rows = same if rows is None else rows[same]
    return np.empty(0, np.int64) if rows is None else rows


def _last_rows(columns: Sequence[Column], keep: Mask) -> Iterator[tuple[int, list[str]]]:
    """The place and the filled cells of each row that may be a summary or a footnote, from the bottom up."""
    places = rows_where(keep)
    backwards = (places if len(places) <= HAND_MADE_ROWS else places[-8:])[::-1]
    for place, row in zip(backwards.tolist(), _rows(columns, backwards), strict=True):
        yield place, list(filter(None, row))


def _drop_footnotes(columns: Sequence[Column], keep: Mask) -> list[str]:
    """Leave out the footnotes below the table, and return them. A few lone words may be a name, so their row stays."""
    footnotes = []
    for place, cells in _last_rows(columns, keep):
        line = ", ".join(cells)
        is_marked = bool(_FOOTNOTE.match(line))
        is_sentence = len(cells[0].split()) >= _SENTENCE_WORDS or (line.endswith(("。", ".")) and " " in cells[0])
        is_whole = len(cells) == 1 or _is_divided_sentence(cells)
        if is_whole and (is_marked or is_sentence) and len(columns) > 1:
            keep[place] = False
        elif _summary_label(cells):
            continue
        elif len(cells) > 1 or len(columns) == 1:
            break
        footnotes.append(line)
    return footnotes[::-1]


def _is_divided_sentence(cells: list[str]) -> bool:
    """Whether cells are phrases that carry on from each other, as where a footnote's commas are not quoted."""
    return all(" " in cell and not is_value(cell) for cell in cells) and all(cell[0].islower() for cell in cells[1:])


def _summary_label(cells: list[str]) -> re.Match[str] | None:
    """The label of a row that only sums up others."""
    found = next(filter(None, map(_SUMMARY.fullmatch, cells[:2])), None)
    return found if found and _only_sums_up(cells, found[0]) else None


def _drop_summaries(columns: Sequence[Column], keep: Mask) -> tuple[Notice, ...]:
    """Leave out totals and averages."""
    labels: dict[int, str] = {}
    closing = True
    for place, cells in _last_rows(columns, keep):
        found = _summary_label(cells)
        if found and (closing or found["anywhere"]):
            labels[place] = found[0]
        elif len(cells) > 1:
            closing = False
    if len(labels) == 1 and all(map(_SUMMARY_OR_SETTING.fullmatch, labels.values())):
        return ()
    keep[list(labels)] = False
    return tuple(Notice(Level.CAUTION, Code.SUMMARY_ROW, label=label) for label in dict.fromkeys(labels.values()))


def _only_sums_up(cells: list[str], label: str) -> bool:
    """Whether nothing else in a row says whose it is, or that it is a record with such a name."""
    return all(
        cell == label or _BESIDE_SUMMARY.fullmatch(cell) or (is_value(cell) and not cell.isalpha()) for cell in cells
    )
