"""Opening a workbook that percorrect exported.

Everything is found through defined names, which follow their cells through a user's edits and another program's Save.
Only typed-in cells are read, so the formulas' stored results need not be current.
"""

import html
import io
import re
from enum import StrEnum
from typing import Any

from percorrect.catalog.selection import EXCLUDED
from percorrect.core import archive, limits, progress
from percorrect.core.errors import InputError
from percorrect.core.roles import Role
from percorrect.core.table import Column, Table, column_index
from percorrect.document.value import Cells, Choices, Document, File, Sheet, Source, row_key
from percorrect.economics.candidates import Assumptions

FORMAT = 1
# Before a setting's name, it names the value at the time of the export.
EXPORTED = "Exported"
PER_TASK, PER_CORRECT, YES = "per task", "per correct", "yes"
_WORKBOOK = "xl/workbook.xml"
_DEFINITION = re.compile(r'<definedName\b[^>]*?\bname="(\w+)"[^>]*>([^<]*)<')
_RANGE = re.compile(r"(?:'(.+)'|([^!]+))!\$([A-Z]{1,3})\$(\d+)(?::\$[A-Z]+\$(\d+))?")


class Name(StrEnum):
    """The defined names that the workbook is read back by."""

    FORMAT = "PercorrectFormat"
    COST_UNIT = "CostUnit"
    CURRENCY = "RankedCurrency"
    CAVEAT = "Caveat"

    WRONG_COST = "WrongAnswerCost"
    BASIS = "Basis"
    CONFIDENCE = "Confidence"
    VOLUME = "MonthlyVolume"
    SWITCHING_COST = "SwitchingCost"
    MIN_RATE = "MinimumRate"
    BASELINE = "Baseline"

    MODELS = "Models"
    RATES = "Rates"
    TASKS = "TaskCounts"
    ERRORS = "StandardErrors"
    COSTS = "Costs"
    CURRENCIES = "Currencies"
    FREE = "ReallyFree"
    ASIDE = "SetAside"


def read(data: bytes, name: str) -> Document | None:
    """The document behind an exported workbook; None for any other file."""
    # A zip lists its members' names at its end.
    if not data.startswith(b"PK") or data.rfind(_WORKBOOK.encode(), -limits.MEGABYTE) < 0:
        return None
    with archive.opened(data, "workbook") as packed:
        described = packed.read(_WORKBOOK).decode(errors="replace") if _WORKBOOK in packed.namelist() else ""
    if Name.FORMAT not in (definitions := dict(_DEFINITION.findall(described))):
        return None
    book = _Book(data, definitions)
    if (_number(book.setting(Name.FORMAT)) or 0) > FORMAT:
        raise InputError("It was exported by a newer percorrect. Upgrade to open it.")
    if lost := [own for own in Name if own in definitions and own not in book.ranges and own is not Name.BASELINE]:
        raise InputError(f"The cells named {lost[0]} have been deleted from this export. Export it again.")
    return _document(book, Source(name, (File.of(name, data),), (_sheet(book),)))


class _Book:
    def __init__(self, data: bytes, definitions: dict[str, str]) -> None:
        self._data = data
        self._sheets: dict[str, list[list[Any]]] = {}
        # Sheet, column and rows.
        self.ranges: dict[str, tuple[str, int, range]] = {}
        for name, target in definitions.items():
            if (found := _RANGE.fullmatch(html.unescape(target))) and "#REF" not in target:
                quoted, bare, letters, first, last = found.groups()
                rows = range(int(first) - 1, int(last or first))
                limits.check(len(rows), limits.CANDIDATES, "models")
                self.ranges[name] = (bare or quoted.replace("''", "'"), column_index(letters.encode()), rows)

    def cells(self, name: str) -> list[Any]:
        """A named column's cells, or none if there is no such name."""
        if name not in self.ranges:
            return []
        sheet, column, rows = self.ranges[name]
        grid = self._sheet(sheet)
        return [grid[row][column] if row < len(grid) and column < len(grid[row]) else "" for row in rows]

    def column(self, name: Name) -> list[Any]:
        """A cell for each model, blank if the workbook has no such column."""
        size = len(self.ranges[Name.MODELS][2]) if Name.MODELS in self.ranges else 0
        return (self.cells(name) + [""] * size)[:size]

    def setting(self, name: Name) -> Any:
        """A setting's cell, or its value at the export if the workbook does not show it."""
        return (self.cells(name) or self.cells(EXPORTED + name) or [""])[0]

    def _sheet(self, name: str) -> list[list[Any]]:
        import python_calamine as calamine

        if name not in self._sheets:
            progress.report(f"Reading sheet {name}")
            try:
                book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(self._data))
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            except calamine.CalamineError as error:
                raise InputError("It is not a whole workbook: the file is damaged or cut off.") from error
            self._sheets[name] = sheet.to_python(skip_empty_area=False)
        return self._sheets[name]


def _number(cell: object) -> float | None:
    """As in the workbook's formulas, text is never a number."""
    return float(cell) if isinstance(cell, int | float) and not isinstance(cell, bool) else None


def _text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _positive(cell: object) -> str:
    return _text(cell) if (_number(cell) or 0) > 0 else ""


def _percent(cell: object, tasks: str = "") -> str:
    if (share := _number(cell)) is None:
        return ""
    # A short rate would be taken as rounded, and moved to the nearest whole count of tasks.
    whole = not tasks or abs(share * float(tasks) - round(share * float(tasks))) < 1e-9
    return f"{share * 100:.15g}%" if whole else f"{share * 100:.13f}%"


def _sheet(book: _Book) -> Sheet:
    tasks = list(map(_positive, book.column(Name.TASKS)))
    found = {
        ("Model", Role.NAME): list(map(_text, book.column(Name.MODELS))),
        ("Success rate", Role.RATE): list(map(_percent, book.column(Name.RATES), tasks)),
        ("Cost", Role.COST): list(map(_positive, book.column(Name.COSTS))),
        ("Tasks", Role.TASKS): tasks,
        ("Standard error", Role.ERROR_BAR): list(map(_percent, book.column(Name.ERRORS))),
    }
    currency, names = _text(book.setting(Name.CURRENCY)), found["Model", Role.NAME]
    own = zip(book.column(Name.CURRENCIES), names, strict=True)
    found["Currency", Role.CURRENCY] = [_text(cell) or currency if name else "" for cell, name in own]
    kept = {key: cells for place, (key, cells) in enumerate(found.items()) if place < 3 or any(cells)}
    reasons = enumerate(map(_text, book.column(Name.ASIDE)))
    table = Table(
        tuple(header for header, _ in kept),
        tuple(map(Column.of, kept.values())),
        notes=tuple(filter(None, [_text(book.setting(Name.CAVEAT))])),
        flaws={row: reason for row, reason in reasons if reason not in ("", EXCLUDED)},
        typed=True,
    )
    roles = {place: role.value for place, (_, role) in enumerate(kept)}
    unit = _text(book.setting(Name.COST_UNIT)) or None
    return Sheet(Cells.of(table), roles, cost_unit=unit, decimal_mark=".", error_bar="se")


def _amount(book: _Book, name: Name, below: float = float("inf")) -> float:
    """A setting that is a number. Like Excel, this takes a blank for zero."""
    cell = book.setting(name)
    amount = 0.0 if cell == "" else _number(cell)
    if amount is None or not 0 <= amount < below or (name is Name.CONFIDENCE and not amount):
        raise InputError(f"The cell named {name} holds “{_text(cell)}”, which is not a possible value for it.")
    return amount


def _document(book: _Book, source: Source) -> Document:
    rows = list(zip(*map(book.column, (Name.COSTS, Name.FREE, Name.ASIDE)), strict=True))
    keys = [row_key(0, 0, row) for row in range(len(rows))]
    free = (_text(mark).casefold() == YES and not _positive(cost) for cost, mark, _ in rows)
    choices = Choices(
        excluded=frozenset(key for key, (_, _, reason) in zip(keys, rows, strict=True) if reason == EXCLUDED),
        free=frozenset(key for key, marked in zip(keys, free, strict=True) if marked),
        min_rate=_amount(book, Name.MIN_RATE) or None,
        currency=_text(book.setting(Name.CURRENCY)) or None,
    )
    baseline = None
    if Name.BASELINE in book.ranges and Name.MODELS in book.ranges:
        baseline = row_key(0, 0, book.ranges[Name.BASELINE][2].start - book.ranges[Name.MODELS][2].start)
    assumptions = Assumptions(
        wrong_cost=_amount(book, Name.WRONG_COST),
        basis="task" if _text(book.setting(Name.BASIS)).casefold() == PER_TASK else "correct",
        confidence=_amount(book, Name.CONFIDENCE, below=1),
        baseline=baseline,
        volume=_amount(book, Name.VOLUME) or None,
        switching_cost=_amount(book, Name.SWITCHING_COST) or None,
    )
    return Document((source,), choices=choices, assumptions=assumptions)
