"""Placing labels so that none overlaps another."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from percorrect.core.table import Floats, Mask
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import fit_name

_GAP, _KEY, _WIDEST = 8, 7, 215
# How far above or below its point a label may stand.
_RISES = np.array([0, -11, 11, -22, 22, -36, 36, -52, 52, -70, 70, -92, 92])
# How far to a side, in halves of its width; the shares of the widest that it may be cut to, and what each cut costs.
_SHIFTS, _WIDTHS, _CUT_COST = np.array([-1, 1, 0, -0.5, 0.5]), (1, 0.7, 0.5), 2.5
# The weight of a mark that no label may cover, and the room that it is left.
POINT, _POINT_REACH = 1.0, 5


@dataclass(frozen=True)
class Label:
    """Text for the point at `anchor`, keyed in its colour. Placing it gives it an `area`."""

    text: str
    anchor: QPointF
    font: QFont
    colour: QColor
    area: QRectF | None = None


def place(labels: Sequence[Label], bounds: QRectF, marks: Floats, weights: Floats) -> list[Label]:
    """Labels in order of importance, each near its point where it hides no other and little of `marks`, or left out."""
    placed: list[Label] = []
    taken = np.array([[label.anchor.x(), label.anchor.y(), 6, 6] for label in labels]).reshape(-1, 4)
    reach = np.where(weights >= POINT, _POINT_REACH, 3)[:, None]
    for label in labels:
        metrics, widest = QFontMetrics(label.font), min(_WIDEST, bounds.width() * 0.62)
        near = np.abs(marks[:, 1] - label.anchor.y()) < _RISES.max() + 2 * metrics.height()
        near = np.flatnonzero(near & (np.abs(marks[:, 0] - label.anchor.x()) < widest + 4 * _GAP))
        spots, heaviness, options = marks[near], weights[near], []
        # A shortened name beside its point reads better than a whole one far from it.
        for cut, text in enumerate(dict.fromkeys(fit_name(label.text, metrics, int(widest * own)) for own in _WIDTHS)):
            half = np.array([metrics.horizontalAdvance(text) + _KEY + 3, metrics.height()]) / 2
            across, down, cost = _places(label.anchor, half, bounds)
            hiding = _overlaps(across, down, spots, half + reach[near])
            cost += hiding(heaviness) + cut * _CUT_COST
            # Only the most important label is worth a hidden point, and only if it fits nowhere else.
            cost[hiding(heaviness >= POINT) > 0] += 1e6 if label is labels[0] else np.inf
            cost[_overlaps(across, down, taken[:, :2], half + taken[:, 2:])(np.ones(len(taken))) > 0] = np.inf
            row, column = divmod(int(cost.argmin()), len(across))
            options.append((cost.min(), text, np.array([across[column], down[row]]), half))
            if cost.min() < (cut + 1) * _CUT_COST:
                break
        lowest, text, centre, half = min(options, key=lambda option: option[0])
        if np.isfinite(lowest):
            placed.append(replace(label, text=text, area=QRectF(*(centre - half), *(2 * half))))
            taken = np.vstack([taken, [*centre, *half]])
    return placed


def _places(anchor: QPointF, half: Floats, bounds: QRectF) -> tuple[Floats, Floats, Floats]:
    """The grid of centres that a label of this half size could have, and what the distance of each costs."""
    x, y = anchor.x(), anchor.y()
    across = np.clip(x + _SHIFTS * (half[0] + _GAP), bounds.left() + half[0], bounds.right() - half[0])
    down = np.clip(y + _RISES, bounds.top() + half[1], bounds.bottom() - half[1])
    aside, rise = np.abs(across - x), np.abs(down - y)[:, None]
    distance = np.hypot(np.maximum(aside - half[0], 0), np.maximum(rise - half[1], 0))
    return across, down, np.maximum(distance - _GAP - 4, 0) / 25 + rise / 200


def _overlaps(across: Floats, down: Floats, others: Floats, reach: Floats) -> Callable[[Floats | Mask], Floats]:
    """What adds up, for each centre of a grid, the weights of the other things that are within their reach of it."""
    level = np.abs(down[:, None] - others[:, 1]) < reach[:, 1]
    in_line = (np.abs(across - others[:, :1]) < reach[:, :1]).astype(float)
    return lambda weights: (level * weights) @ in_line


def paint(painter: QPainter, labels: Sequence[Label]) -> None:
    """Draw placed labels, with a line to the point from any that stand away from it."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    areas = [(label, label.area) for label in labels if label.area]
    veil = QColor(theme.colours["base"])
    veil.setAlpha(190)
    painter.setPen(theme.colours["faint"])
    for label, area in areas:
        x, y = label.anchor.x(), label.anchor.y()
        nearest = QPointF(min(max(x, area.left()), area.right()), min(max(y, area.top()), area.bottom()))
        if (length := math.hypot(nearest.x() - x, nearest.y() - y)) > 2 * _GAP:
            painter.drawLine(label.anchor + (nearest - label.anchor) * (6 / length), nearest)
    painter.setPen(theme.colours["text"])
    for label, area in areas:
        painter.fillRect(area, veil)
        painter.fillRect(QRectF(area.left() + 1, area.top() + 2, 3, area.height() - 4), label.colour)
        painter.setFont(label.font)
        painter.drawText(area.adjusted(_KEY, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, label.text)
