"""The wrong-answer axis that the slider and "Who wins when" share, and the colours of the winners."""

import math
from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor

from percorrect.report.report import Report

# The part of the track that runs evenly from zero to the first power of ten.
_ZERO = 0.07
_MOST_DECADES = 10


@dataclass(frozen=True)
class Scale:
    """Logarithmic between two powers of ten, with a true zero at the left. Positions run from 0 to 1."""

    low: int = -2
    high: int = 2

    @classmethod
    def fitted(cls, report: Report) -> "Scale":
        """With room either side of every switch point, and of the current amount."""
        switches = [band.start for band in report.ranking.bands[1:]]
        spend = [report.field.cost[band.winner] or 1.0 for band in report.ranking.bands]
        top = max([*switches, *spend, 1.0]) * 10
        high = math.ceil(math.log10(max(top, report.ranking.wrong_cost)))
        low = math.floor(math.log10(min([*switches, *spend] or [0.02])))
        return cls(max(min(low, high - 3), high - _MOST_DECADES), high)

    def position(self, amount: float) -> float:
        """Where an amount lies."""
        if amount <= 10.0**self.low:
            return _ZERO * amount / 10.0**self.low
        return min(1.0, _ZERO + (1 - _ZERO) * (math.log10(amount) - self.low) / (self.high - self.low))

    def exact(self, position: float) -> float:
        """The amount at a position."""
        if position <= _ZERO:
            return max(0.0, position) / _ZERO * 10.0**self.low
        return math.pow(10, self.low + (min(position, 1) - _ZERO) / (1 - _ZERO) * (self.high - self.low))

    def amount(self, position: float) -> float:
        """The round amount nearest a position, so that a drag lands on $1 and not $0.9973."""
        rounder, finer = (float(f"{self.exact(position):.{decimals}e}") for decimals in (0, 1))
        return 0.0 if position < 0.005 else rounder if abs(self.position(rounder) - position) < 0.003 else finer

    def ticks(self) -> list[float]:
        """Zero and the powers of ten."""
        return [0.0, *(10.0**power for power in range(self.low, self.high + 1))]


@cache
def _colour(code: str) -> QColor:
    return QColor(code)


def winner_colours(report: Report) -> dict[int, QColor]:
    """The colour of each candidate on the frontier."""
    return {row: _colour(code) for row, code in report.palette.colours(report.analysis).items()}


def tick_text(report: Report, amount: float) -> str:
    """An amount short enough for an axis."""
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if amount >= size:
            return report.round_money(amount / size).replace(".50", ".5") + suffix
    return report.round_money(amount)
