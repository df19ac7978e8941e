"""What it takes to declare an output column."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from percorrect.core import figures, progress
from percorrect.core.roles import Role
from percorrect.core.table import Column, Floats, Ints, Mask, texts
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


# The kinds that have a set number of decimals, and what follows the figure.
_FIXED = {Kind.COUNT: (0, ""), Kind.NUMBER: (2, ""), Kind.MULTIPLE: (2, "×"), Kind.SECONDS: (1, " s")}
_PERCENT_DECIMALS = 1


class Written(NamedTuple):
    """A column of cells as a list of texts, and where in it each cell is. A long column repeats most of its texts."""

    texts: Sequence[str]
    places: Ints

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Written":
        """These cells."""
        return cls(cells, np.arange(len(cells)))

    def cells(self) -> list[str]:
        """Every cell's text."""
        found: list[str] = texts(self.texts)[self.places].tolist()
        return found

    def column(self) -> Column:
        """The same as a Column."""
        return Column.of(self.texts).take(self.places)

    def are_filled(self) -> Mask:
        """Which cells are not empty."""
        return texts(self.texts).astype(bool)[self.places]


def always(_: Report) -> bool:
    """True of any report."""
    return True


def never(_: Report) -> bool:
    """True of no report."""
    return False


def _each_its_own(report: Report) -> Ints:
    return np.arange(len(report.candidates))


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
    # A number for each candidate, shared only by those that have the same words. It spares asking for each.
    cases: Callable[[Report], NDArray[Any]] = _each_its_own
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

    def written(self, report: Report, rows: Ints) -> Written:
        """`text` for many rows."""
        progress.report(f"Writing “{self.heading(report)}”")
        values, words = self.values(report)[rows], self.words(report, rows)
        is_shown = are_known(values) & ~words.are_filled()
        shown, places = write_each(self.kind, values[is_shown], report.currency), words.places
        places[is_shown] = len(words.texts) + shown.places
        return Written([*words.texts, *shown.texts], places)

    def words(self, report: Report, rows: Ints) -> Written:
        """What these rows show in place of their figures, or ""."""
        places = np.zeros(len(rows), np.intp)
        if not self.instead:
            return Written([""], places)
        is_ranked = report.field.is_ranked[rows]
        examples, cases = _examples(self.cases(report)[rows[is_ranked]])
        places[is_ranked] = 1 + cases
        return Written(["", *(self.instead(report, row) for row in rows[is_ranked][examples].tolist())], places)

    def tooltip(self, report: Report, row: int) -> str:
        """What a cell means, with its row's own numbers."""
        ranked = report.field.is_ranked[row]
        working = self.working(report, row) if self.working and ranked else ""
        reason = "" if ranked else f"Not ranked: {report.reason(row)}."
        return "\n".join(filter(None, [report.name(row), reason or working, self.explanation]))


def is_unknown(value: object) -> bool:
    """Whether a column has no value here."""
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def are_known(values: NDArray[Any]) -> Mask:
    """The opposite, for a whole column."""
    # Only NaN differs from itself.
    found: Mask = (values != np.array(None)) & (values == values) if values.dtype == object else np.isfinite(values)
    return found


def write(kind: Kind, value: Any, currency: str) -> str:
    """A known value for people."""
    return _writer(kind, currency)(value)


def write_each(kind: Kind, values: NDArray[Any], currency: str) -> Written:
    """The same for many. Figures that round alike are written once."""
    writer = _writer(kind, currency)
    if values.dtype == object:
        return Written.of(list(map(writer, values.tolist())))
    # As bits, since 0 equals -0 and is written otherwise.
    examples, places = _examples(_rounded(kind, values.astype(float)).view(np.int64))
    return Written(list(map(writer, values[examples].tolist())), places)


@cache
def _writer(kind: Kind, currency: str) -> Callable[[Any], str]:
    if kind in _FIXED:
        decimals, suffix = _FIXED[kind]
        return f"{{:,.{decimals}f}}{suffix}".format
    match kind:
        case Kind.MONEY:
            return partial(figures.money, currency=currency)
        case Kind.PERCENT:
            return partial(figures.percent, decimals=_PERCENT_DECIMALS)
        case Kind.EXACT:
            return figures.plain
        case Kind.YES_NO:
            return lambda value: "yes" if value else "no"
        case Kind.PERCENTS:
            return lambda shares: ", ".join(figures.percent(share, 0) for share in shares)
    return str


def _rounded(kind: Kind, values: Floats) -> Floats:
    """Figures to the digits that are shown, or as they are wherever binary arithmetic could round them otherwise."""
    if kind is Kind.MONEY:
        scale: NDArray[Any] | float = 10.0 ** figures.decimals_of_each(values)
    elif kind is Kind.PERCENT:
        scale = 100 * 10.0**_PERCENT_DECIMALS
    elif kind in _FIXED:
        scale = 10.0 ** _FIXED[kind][0]
    else:
        return values
    scaled = np.where(abs(values) < 1e9 / scale, values, 0) * scale
    whole = np.rint(scaled)
    is_sure = (whole != 0) & (abs(scaled - whole) < 0.4999)
    return np.where(is_sure, whole / scale, values)


def _examples(keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where one of each distinct key is, and which of those every key is."""
    distinct, places = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.intp)
    examples[places] = np.arange(len(keys))
    return examples, places
