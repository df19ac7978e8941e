"""What it takes to declare an output column."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial
from typing import Any

from numpy.typing import NDArray

from percorrect.core import figures, progress
from percorrect.core.roles import Role
from percorrect.core.table import Ints
from percorrect.report.report import Report

Words = Callable[[Report, int], str]


class Kind(Enum):
    """How a column's values are written."""

    TEXT = auto()
    COUNT = auto()
    NUMBER = auto()
    # With all its digits.
    EXACT = auto()
    MONEY = auto()
    PERCENT = auto()
    MULTIPLE = auto()
    SECONDS = auto()
    # Stored as 1, 0 or NaN.
    YES_NO = auto()
    # A list of shares, or None.
    PERCENTS = auto()


def always(_: Report) -> bool:
    """True of any report."""
    return True


def never(_: Report) -> bool:
    """True of no report."""
    return False


@dataclass(frozen=True, eq=False)
class Output:
    """One column, as the grid, its tooltips, the command line and the workbook all know it."""

    key: str
    # May use {confidence}, {per}, {rate} and {cost}.
    title: str
    kind: Kind
    explanation: str
    # One value for each candidate. NaN or None is unknown.
    values: Callable[[Report], NDArray[Any]]
    # For Excel. {key} is the same row's cell in another column, or one of the shorthands in `workbook/layout.py`;
    # capitalised words are named cells. An error shows as unknown. A column without one is exported as a snapshot.
    formula: str = ""
    # Whether the data can fill it, and whether it is then in the first view.
    applies: Callable[[Report], bool] = always
    first_view: Callable[[Report], bool] = never
    # The sum with the row's own numbers, and words that a ranked row shows in place of its figure.
    working: Words | None = None
    instead: Words | None = None
    # The role of the source cell that it shows, if it is an input.
    source: Role | None = None
    # A formula for a row that the column's own does not fit, or "".
    row_formula: Words | None = None
    # Whether the formula also holds for a model that has a cost and a rate but is set aside.
    set_aside_too: bool = False
    # Whether a snapshot goes stale with the assumptions, and not only with the candidates.
    assumes: bool = False

    def heading(self, report: Report) -> str:
        """The title for this report."""
        confidence = figures.plain(round(report.assumptions.confidence * 100, 6))
        per = "task" if report.ranking.basis == "task" else "correct"
        return self.title.format(
            confidence=f"{confidence}%", per=per, cost=report.cost_title, rate=report.score_name or "Correct"
        )

    def text(self, report: Report, row: int, value: Any) -> str:
        """A cell as people see it."""
        if self.instead and report.field.is_ranked[row] and (words := self.instead(report, row)):
            return words
        return "" if is_unknown(value) else write(self.kind, value, report.currency)

    def texts(self, report: Report, rows: Ints, values: NDArray[Any]) -> list[str]:
        """`text` for many rows, with each distinct figure written once."""
        progress.report(f"Writing “{self.heading(report)}”")
        cells = list(zip(rows.tolist(), values[rows].tolist(), strict=True))
        if values.dtype == object or self.instead:
            return [self.text(report, row, value) for row, value in cells]
        written = cache(partial(write, self.kind, currency=report.currency))
        return [written(value) if math.isfinite(value) else "" for _, value in cells]

    def tooltip(self, report: Report, row: int) -> str:
        """What a cell means, with its row's own numbers."""
        ranked = report.field.is_ranked[row]
        working = self.working(report, row) if self.working and ranked else ""
        reason = "" if ranked else f"Not ranked: {report.reason(row)}."
        return "\n".join(filter(None, [report.name(row), reason or working, self.explanation]))


def is_unknown(value: object) -> bool:
    """Whether a column has no value here."""
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def write(kind: Kind, value: Any, currency: str) -> str:
    """A known value for people."""
    match kind:
        case Kind.MONEY:
            return figures.money(value, currency)
        case Kind.PERCENT:
            return figures.percent(value)
        case Kind.COUNT:
            return f"{value:,.0f}"
        case Kind.NUMBER:
            return f"{value:,.2f}"
        case Kind.EXACT:
            return figures.plain(value)
        case Kind.MULTIPLE:
            return f"{value:,.2f}×"
        case Kind.SECONDS:
            return f"{value:,.1f} s"
        case Kind.YES_NO:
            return "yes" if value else "no"
        case Kind.PERCENTS:
            return ", ".join(figures.percent(share, 0) for share in value)
    return str(value)
