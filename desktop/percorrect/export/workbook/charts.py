"""The look that the charts share, and where their labels go."""

import math
from collections.abc import Sequence
from typing import Any

from percorrect.export.blocks import GREY, INK, NAVY, RULE
from percorrect.export.workbook import cells, styles
from percorrect.export.workbook.page import Page

FONT = {"name": "Calibri", "size": 9, "color": INK}
_Box = tuple[float, float, float, float]
_MARKER, _LINE = 7, 15
# Pixels past which a spreadsheet may break a label into two lines.
_ONE_LINE = 120


def new(page: Page, kind: str, subtype: str, title: str) -> Any:
    """An empty chart."""
    chart = page.book.add_chart({"type": kind, "subtype": subtype})
    chart.set_title({"name": title, "name_font": FONT | {"size": 12, "bold": True, "color": NAVY}})
    chart.set_chartarea({"border": {"color": RULE}})
    return chart


def marker(shape: str, size: int, colour: str) -> dict[str, Any]:
    """A solid marker."""
    return {"type": shape, "size": size, "fill": {"color": colour}, "border": {"color": colour}}


def axis(title: str, number_format: str, **more: Any) -> dict[str, Any]:
    """An axis of figures, with its labels at the edge wherever the other one crosses it."""
    return {
        "name": title,
        "name_font": FONT | {"bold": False, "color": GREY},
        "num_font": FONT,
        "num_format": number_format,
        "label_position": "low",
        "crossing": "min",
        "line": {"color": GREY},
        "major_gridlines": {"visible": True, "line": {"color": RULE, "width": 0.5}},
    } | more


def money_axis(
    title: str, amounts: Sequence[float], currency: str, *, logarithmic: bool = True, lead: float = 0
) -> dict[str, Any]:
    """Logarithmic unless an amount is zero or all are close. `lead` is room for labels, as a share of their span."""
    number_format = styles.round_money_format(currency)
    low, high = min(amounts), max(amounts)
    if not logarithmic or low <= 0 or high < 5 * low:
        step = 10.0 ** math.floor(math.log10(high or 1))
        return axis(title, number_format, min=0, max=step * math.floor(high / step + 1.05))
    low *= (low / high) ** lead
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    marks = [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]
    ends = {"min": max(mark for mark in marks if mark <= low), "max": min(mark for mark in marks if mark >= high)}
    between = {"visible": True, "line": {"color": "#F1F3F6", "width": 0.25}}
    if ends["max"] < 100 * ends["min"]:
        # Only every tenfold step is numbered, so a short axis starts on one.
        ends["min"] = 10.0 ** math.floor(math.log10(low))
    return axis(f"{title} (log scale)", number_format, log_base=10, minor_gridlines=between, **ends)


def rescaling(scale: dict[str, Any]) -> dict[str, Any]:
    """An axis without fixed ends, for figures that move with the inputs."""
    return {key: value for key, value in scale.items() if key not in ("min", "max")}


def along(scale: dict[str, Any], value: float) -> float:
    """How far along an axis a value is, from 0 to 1."""
    low, high, value = (math.log(v) if "log_base" in scale else v for v in (scale["min"], scale["max"], value))
    return float((value - low) / (high - low))


def place_labels(
    labels: Sequence[tuple[str, float, float]], points: Sequence[tuple[float, float]], width: float, height: float
) -> list[str]:
    """A side for each label, or "" where it has no room. Earlier labels come first; all is in the plot's pixels.

    Excel lets labels overlap. A label never covers another or a labelled point, and covers few of the `points`.
    """
    taken = [_around(x, y) for _, x, y in labels]
    others = [_around(x, y) for x, y in points]
    sides = []
    for text, x, y in labels:
        length, gap = cells.pixels(text, 9) + 4, _MARKER + 1
        tall = _LINE * (2 if length > _ONE_LINE else 1)
        boxes = {
            "left": (x - gap - length, y - tall / 2, x - gap, y + tall / 2),
            "above": (x - length / 2, y - gap - tall, x + length / 2, y - gap),
            "right": (x + gap, y - tall / 2, x + gap + length, y + tall / 2),
            "below": (x - length / 2, y + gap, x + length / 2, y + gap + tall),
        }
        covered = {
            side: sum(_overlap(box, other) for other in others)
            for side, box in boxes.items()
            if box[0] >= 0 and box[2] <= width and box[1] >= -_LINE and box[3] <= height + _LINE / 2
            if not any(_overlap(box, other) for other in taken)
        }
        sides.append(min(covered, key=covered.__getitem__, default=""))
        if sides[-1]:
            taken.append(boxes[sides[-1]])
    return sides


def _around(x: float, y: float) -> _Box:
    return x - _MARKER + 2, y - _MARKER + 2, x + _MARKER - 2, y + _MARKER - 2


def _overlap(one: _Box, other: _Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
