"""Tables and sentences within a terminal's width. No figure or name is ever cut short."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from percorrect.report import columns
from percorrect.report.column import Kind, Output

NARROWEST = 40
_GAP = "  "
_LEAST_TEXT = 10
# Before any column is left out, a text wraps to this share of the width.
_TEXT_SHARE = 0.4
_ALWAYS_KEPT = (columns.RANK, columns.NAME, columns.SUCCESS_RATE)
# These go last, and in this order: what the user's own volume gave, and the mark of a cost that is only an estimate.
_LAST_TO_GO = ("monthly_cost", "monthly_saving", "estimated_from")


@dataclass(frozen=True, eq=False)
class Column:
    """A heading and its cells. Text goes on the left and may wrap; figures go on the right."""

    heading: str
    cells: Sequence[str]
    is_text: bool

    def narrowed(self, text_width: int) -> int:
        """Its width once the heading is wrapped, and the cells too if they are text."""
        longest = max(map(width_of, self.cells), default=0)
        words = map(width_of, self.heading.split())
        return max([min(longest, text_width) if self.is_text else longest, *words])


def width_of(text: str) -> int:
    """How many of a terminal's cells the text takes."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def ranking(shown: Sequence[Output], cells: Sequence[Sequence[str]], width: int) -> list[str]:
    """The ranking's lines, without the columns that there is no room for. `cells` has each column, heading first."""
    kept = {output: Column(own[0], own[1:], output.kind is Kind.TEXT) for output, own in zip(shown, cells, strict=True)}
    needs = {output: column.narrowed(int(width * _TEXT_SHARE)) for output, column in kept.items()}
    ranked_cost = columns.ALL_IN if columns.ALL_IN in shown else columns.COST_INDEX
    spare = [output for output in reversed(shown) if output not in (*_ALWAYS_KEPT, ranked_cost)]
    spare.sort(key=lambda output: _LAST_TO_GO.index(output.key) if output.key in _LAST_TO_GO else -1)
    left_out: list[str] = []
    for output in spare:
        if _total([needs[own] for own in kept]) > width:
            left_out.insert(0, kept.pop(output).heading)
    note = ["", f"No room for: {'; '.join(left_out)}. Widen the terminal, or use --format csv."] if left_out else []
    return table(list(kept.values()), width) + note


def table(parts: Sequence[Column], width: int) -> list[str]:
    """Every column, with headings and then texts wrapped as far as the width demands."""
    widths = _widths(parts, width)
    headings = [wrapped(part.heading, own) for part, own in zip(parts, widths, strict=True)]
    height = max(map(len, headings))
    rows = list(zip(*([""] * (height - len(heading)) + heading for heading in headings), strict=True))
    for row in zip(*(part.cells for part in parts), strict=True):
        rows += zip_longest(*map(wrapped, row, widths), fillvalue="")
    return [_GAP.join(map(_padded, row, parts, widths)).rstrip() for row in rows]


def _widths(parts: Sequence[Column], width: int) -> list[int]:
    widths = [max(map(width_of, (part.heading, *part.cells))) for part in parts]
    if _total(widths) <= width:
        return widths
    widths = [part.narrowed(width) for part in parts]
    least = [part.narrowed(_LEAST_TEXT) for part in parts]
    while _total(widths) > width and (loose := [place for place, own in enumerate(widths) if own > least[place]]):
        widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _padded(cell: str, column: Column, width: int) -> str:
    padding = " " * (width - width_of(cell))
    return cell + padding if column.is_text else padding + cell


def wrapped(text: str, width: int) -> list[str]:
    """Lines no wider than `width`, broken between words if possible. An indented text hangs by two more spaces."""
    if width_of(text) <= width:
        return [text]
    indent = text[: min(len(text) - len(text.lstrip()), width // 4)]
    hanging = indent and indent + "  "
    lines = [indent]
    for word in text.split():
        if not lines[-1].strip():
            lines[-1] += word
        elif width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(hanging + word)
        while width_of(line := lines[-1]) > width:
            end = _break_in_word(line, width)
            lines[-1:] = [line[:end], hanging + line[end:]]
    return lines


def _break_in_word(line: str, width: int) -> int:
    """After the last hyphen or slash in the line's second half, or else where the room ends."""
    end = 1
    while width_of(line[: end + 1]) <= width:
        end += 1
    return max(line.rfind(mark, end // 2, end) for mark in "-/_") + 1 or end
