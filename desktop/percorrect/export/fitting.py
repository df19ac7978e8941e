"""Tables and sentences within a terminal's width. No figure or name is ever cut short."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, repeat

import numpy as np

from percorrect.core.table import Ints
from percorrect.report import columns
from percorrect.report.column import Output, Written

NARROWEST = 40
_GAP = "  "
_NOT_ASCII = re.compile("[^\x00-\x7f]")
_LEAST_TEXT, _WIDEST_ALIGNED = 10, 60
# Before any column is left out, a text wraps to this share of the width.
_TEXT_SHARE = 0.4
_ALWAYS_KEPT = (columns.RANK, columns.NAME, columns.SUCCESS_RATE)
# These go last, and in this order: what the user's own volume gave, and the mark of a cost that is only an estimate.
_LAST_TO_GO = ("monthly_cost", "monthly_saving", "estimated_from")


@dataclass(frozen=True, eq=False)
class Column:
    """A heading and its cells. Text goes on the left and may wrap; figures go on the right."""

    heading: str
    cells: Written
    is_text: bool

    @cached_property
    def longest(self) -> int:
        """The width of its widest cell."""
        return max(_widths_of(self.cells.texts), default=0)

    @property
    def unwrapped(self) -> int:
        """Its width with nothing wrapped."""
        return max(self.longest, width_of(self.heading))

    def narrowed(self, text_width: int) -> int:
        """Its width once the heading is wrapped, and the cells too if they are text."""
        words = map(width_of, self.heading.split())
        return max([min(self.longest, text_width) if self.is_text else self.longest, *words])

    def padded(self, lines: Written, width: int) -> list[str]:
        """Some of its lines, each filled out to a width."""
        pad = str.ljust if self.is_text else str.rjust
        if "".join(lines.texts).isascii():
            padded = list(map(pad, lines.texts, repeat(width)))
        else:
            padded = [pad(text, width + len(text) - width_of(text)) for text in lines.texts]
        return Written(padded, lines.places).cells()


def width_of(text: str) -> int:
    """How many of a terminal's cells the text takes."""
    if text.isascii():
        return len(text)
    return len(text) + sum(map(_cells_beyond_one, _NOT_ASCII.findall(text)))


@cache
def _cells_beyond_one(letter: str) -> int:
    return -1 if unicodedata.combining(letter) else int(unicodedata.east_asian_width(letter) in "WF")


def _widths_of(texts: Sequence[str]) -> Iterator[int]:
    return map(len if "".join(texts).isascii() else width_of, texts)


def unfitted(parts: Sequence[Column]) -> list[str]:
    """A table's lines for a file or a pipe, with nothing wrapped."""
    widths = [min(part.unwrapped, _WIDEST_ALIGNED) if part.is_text else part.unwrapped for part in parts]
    headings = [Written.of([part.heading]) for part in parts]
    return _lines(parts, headings, widths) + _lines(parts, [part.cells for part in parts], widths)


def ranking(shown: Mapping[Output, Column], width: int) -> list[str]:
    """The ranking's lines, without the columns that there is no room for."""
    kept = dict(shown)
    needs = {output: column.narrowed(int(width * _TEXT_SHARE)) for output, column in kept.items()}
    ranked_cost = columns.ALL_IN if columns.ALL_IN in shown else columns.COST_INDEX
    spare = [output for output in reversed(kept) if output not in (*_ALWAYS_KEPT, ranked_cost)]
    spare.sort(key=lambda output: _LAST_TO_GO.index(output.key) if output.key in _LAST_TO_GO else -1)
    left_out: list[str] = []
    for output in spare:
        if _total([needs[own] for own in kept]) > width:
            left_out.insert(0, kept.pop(output).heading)
    note = ["", f"No room for: {'; '.join(left_out)}. Widen the terminal, or use --format csv."] if left_out else []
    return within(table(list(kept.values()), width) + note, width)


def table(parts: Sequence[Column], width: int) -> list[str]:
    """Every column, with headings and then texts wrapped as far as the width demands."""
    widths = _widths(parts, width)
    headings = [wrapped(part.heading, own) for part, own in zip(parts, widths, strict=True)]
    height = max(map(len, headings))
    tops = [Written.of([""] * (height - len(heading)) + heading) for heading in headings]
    return _lines(parts, tops, widths) + _lines(parts, _bodies(parts, widths), widths)


def _lines(parts: Sequence[Column], lines: Sequence[Written], widths: Sequence[int]) -> list[str]:
    padded = map(Column.padded, parts, lines, widths)
    return list(map(str.rstrip, map(_GAP.join, zip(*padded, strict=True))))


def _bodies(parts: Sequence[Column], widths: Sequence[int]) -> list[Written]:
    """Each column's lines. A row is as tall as its tallest cell."""
    if all(part.longest <= width for part, width in zip(parts, widths, strict=True)):
        return [part.cells for part in parts]
    broken = list(map(_broken, parts, widths))
    heights = np.max([counts for _, counts in broken], axis=0)
    # For each line of the table, its row and which of that row's lines it is.
    rows = np.repeat(np.arange(len(heights)), heights)
    steps = np.arange(len(rows)) - (np.cumsum(heights) - heights)[rows]
    return [
        Written([*firsts.texts, ""], np.where(steps < counts[rows], firsts.places[rows] + steps, len(firsts.texts)))
        for firsts, counts in broken
    ]


def _broken(part: Column, width: int) -> tuple[Written, Ints]:
    """Each cell's first line, which the others follow in the list of texts, and how many lines it has."""
    if part.longest <= width:
        return part.cells, np.ones(len(part.cells.places), int)
    lines = [wrapped(text, width) for text in part.cells.texts]
    counts = np.array(list(map(len, lines)))
    firsts = np.cumsum(counts) - counts
    return Written(list(chain.from_iterable(lines)), firsts[part.cells.places]), counts[part.cells.places]


def _widths(parts: Sequence[Column], width: int) -> list[int]:
    widths = [part.unwrapped for part in parts]
    if _total(widths) <= width:
        return widths
    widths = [part.narrowed(width) for part in parts]
    least = [part.narrowed(_LEAST_TEXT) for part in parts]
    while _total(widths) > width and (loose := [place for place, own in enumerate(widths) if own > least[place]]):
        widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def within(lines: list[str], width: int) -> list[str]:
    """Some lines, each wrapped."""
    if max(_widths_of(lines), default=0) <= width:
        return lines
    return [own for line in lines for own in wrapped(line, width)]


def wrapped(text: str, width: int) -> list[str]:
    """Lines no wider than `width`, broken between words if possible. An indented text hangs by two more spaces."""
    if width_of(text) <= width:
        return [text]
    indent = text[: min(len(text) - len(text.lstrip()), width // 4)]
    hanging = indent and indent + "  "
    lines, used = [indent], width_of(indent)
    for number, word in enumerate(text.split()):
        size = width_of(word)
        if not number:
            lines[-1], used = indent + word, used + size
        elif used + 1 + size <= width:
            lines[-1], used = f"{lines[-1]} {word}", used + 1 + size
        else:
            lines.append(hanging + word)
            used = width_of(hanging) + size
        while used > width:
            line = lines[-1]
            end = _break_in_word(line, width)
            lines[-1:] = [line[:end], hanging + line[end:]]
            used += width_of(hanging) - width_of(line[:end])
    return lines


def _break_in_word(line: str, width: int) -> int:
    """After the last hyphen or slash in the line's second half, or else where the room ends."""
    end = 1
    while width_of(line[: end + 1]) <= width:
        end += 1
    return max(line.rfind(mark, end // 2, end) for mark in "-/_") + 1 or end
