"""Opening a workbook that percorrect exported.

Everything is found through defined names, which follow their cells through a user's edits and another program's Save.
Only typed-in cells are read, so the formulas' stored results need not be current.
"""

import html
import io
import re
from enum import StrEnum
from itertools import count, takewhile
from typing import Any

from percorrect.catalog.catalog import build
from percorrect.core import archive, limits, progress
from percorrect.core.errors import InputError
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Reason, Why
from percorrect.core.roles import Role
from percorrect.core.table import Column, Table, column_index
from percorrect.document.cells import Cells
from percorrect.document.sources import File, Sheet, Source
from percorrect.document.terms import Terms
from percorrect.document.value import Citation, Cover, Document
from percorrect.document.workload import Tokens, Workload

FORMAT = 2
# What the column of reasons holds for a model that the buyer excluded.
EXCLUDED = "excluded by you"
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
    TITLE = "DecisionTitle"
    PREPARED_BY = "PreparedBy"
    SOURCES = "Sources"

    WRONG_COST = "WrongAnswerCost"
    REVIEW_COST = "ReviewCost"
    BASIS = "Basis"
    CONFIDENCE = "Confidence"
    VOLUME = "MonthlyVolume"
    SWITCHING_COST = "SwitchingCost"
    MIN_RATE = "MinimumRate"
    BASELINE = "Baseline"
    TOKENS_IN = "TokensIn"
    TOKENS_CACHED = "TokensCached"
    TOKENS_OUT = "TokensOut"

    MODELS = "Models"
    RATES = "Rates"
    TASKS = "TaskCounts"
    ERRORS = "StandardErrors"
    COSTS = "Costs"
    CURRENCIES = "Currencies"
    EXCHANGE = "ExchangeRates"
    INPUT_PRICES = "InputPrices"
    CACHED_PRICES = "CachedPrices"
    OUTPUT_PRICES = "OutputPrices"
    INPUT_TOKENS = "FreshInputTokens"
    CACHED_TOKENS = "CachedTokens"
    OUTPUT_TOKENS = "OutputTokens"
    ESTIMATES = "EstimatedFrom"
    FREE = "ReallyFree"
    ASIDE = "SetAside"
    NOTES = "ModelNotes"

    BUDGET = "Budget"
    READY = "PlanIsReady"
    TODAY = "TodaysModel"
    WORKLOADS = "Workloads"
    VENDORS = "Vendors"


def numbered(name: str, index: int | None) -> str:
    """In a plan, each workload has its own cell for a setting."""
    return name if index is None else f"{name}_{index + 1}"


_FOR_ESTIMATES = (
    (Name.INPUT_PRICES, "Input price per 1M tokens", Role.INPUT_PRICE),
    (Name.CACHED_PRICES, "Cached price per 1M tokens", Role.CACHED_PRICE),
    (Name.OUTPUT_PRICES, "Output price per 1M tokens", Role.OUTPUT_PRICE),
    (Name.INPUT_TOKENS, "Fresh input tokens per task", Role.INPUT_TOKENS),
    (Name.CACHED_TOKENS, "Cached tokens per task", Role.CACHED_TOKENS),
    (Name.OUTPUT_TOKENS, "Output tokens per task", Role.OUTPUT_TOKENS),
)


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
    read_back = (own for own in definitions if own.partition("_")[0] in set(Name) - {Name.BASELINE})
    if lost := [own for own in read_back if own not in book.ranges]:
        raise InputError(f"The cells named {lost[0]} have been deleted from this export. Export it again.")
    return _document(book, Source(name, (File.of(name, data),), (_sheet(book),), confirmed=True))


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

    def setting(self, name: str) -> Any:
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


def _cost(cell: object, estimated_from: object, price: object) -> str:
    """An estimate that no price in the workbook makes is still one."""
    return f"{'~' if estimated_from and _number(price) is None else ''}{_positive(cell)}" if _positive(cell) else ""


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
        ("Cost", Role.COST): list(map(_cost, *map(book.column, (Name.COSTS, Name.ESTIMATES, Name.INPUT_PRICES)))),
        ("Tasks", Role.TASKS): tasks,
        ("Standard error", Role.ERROR_BAR): list(map(_percent, book.column(Name.ERRORS))),
        ("Workload", Role.BENCHMARK): list(map(_text, book.column(Name.WORKLOADS))),
        ("Vendor", Role.VENDOR): list(map(_text, book.column(Name.VENDORS))),
    }
    for name, header, role in _FOR_ESTIMATES:
        found[header, role] = [_text(cell) if _number(cell) is not None else "" for cell in book.column(name)]
    currency, names = _text(book.setting(Name.CURRENCY)), found["Model", Role.NAME]
    own = zip(book.column(Name.CURRENCIES), names, strict=True)
    found["Currency", Role.CURRENCY] = [_text(cell) or currency if name else "" for cell, name in own]
    kept = {key: cells for place, (key, cells) in enumerate(found.items()) if place < 3 or any(cells)}
    reasons = enumerate(map(_text, book.column(Name.ASIDE)))
    table = Table(
        tuple(header for header, _ in kept),
        tuple(map(Column.of, kept.values())),
        notes=tuple(
            Notice(Level.CAUTION, Code.OWN_WORDS, text=text) for text in [_text(book.setting(Name.CAVEAT))] if text
        ),
        flaws={row: Reason(Why.OWN_WORDS, text=reason) for row, reason in reasons if reason not in ("", EXCLUDED)},
        typed=True,
    )
    roles = {place: role for place, (_, role) in enumerate(kept)}
    unit = _text(book.setting(Name.COST_UNIT)) or None
    return Sheet(Cells.of(table), roles, cost_unit=unit, decimal_mark=".", error_bar="se")


def _amount(book: _Book, name: str, below: float = float("inf")) -> float:
    """A setting that is a number. Like Excel, this takes a blank for zero."""
    cell = book.setting(name)
    amount = 0.0 if cell == "" else _number(cell)
    if amount is None or not 0 <= amount < below or (name.startswith(Name.CONFIDENCE) and not amount):
        raise InputError(f"The cell named {name} holds “{_text(cell)}”, which is not a possible value for it.")
    return amount


def _exchange(book: _Book, currency: str) -> dict[str, float | None]:
    """A currency that has no rate stays out of the ranking, as in the workbook."""
    rates: dict[str, float | None] = {}
    for code, cell in zip(map(_text, book.column(Name.CURRENCIES)), book.column(Name.EXCHANGE), strict=True):
        if code not in ("", currency) and rates.setdefault(code, rate := _number(cell) or None) != rate:
            raise InputError(f"Its rows give different exchange rates for {code}. Make them the same.")
    return rates


def _given(book: _Book, name: str) -> float | None:
    return None if book.setting(name) == "" else _amount(book, name)


def _workload(book: _Book, index: int | None) -> Workload:
    tokens = Tokens(*(_amount(book, name) for name in (Name.TOKENS_IN, Name.TOKENS_OUT, Name.TOKENS_CACHED)))
    name = "" if index is None else _text(book.setting(numbered(Name.WORKLOADS, index)))
    return Workload(
        name,
        wrong_cost=_given(book, numbered(Name.WRONG_COST, index)),
        review_cost=_amount(book, numbered(Name.REVIEW_COST, index)) or None,
        basis="task" if name or _text(book.setting(Name.BASIS)).casefold() == PER_TASK else "correct",
        confidence=_amount(book, numbered(Name.CONFIDENCE, index), below=1),
        volume=_amount(book, numbered(Name.VOLUME, index)) or None,
        min_rate=_amount(book, numbered(Name.MIN_RATE, index)) or None,
        tokens=tokens if any(tokens) else None,
        mix=((name, 1.0),) if name and numbered(Name.WORKLOADS, 1) in book.ranges else (),
    )


def _document(book: _Book, source: Source) -> Document:
    currency = _text(book.setting(Name.CURRENCY))
    planned = takewhile(lambda index: numbered(Name.WORKLOADS, index) in book.ranges, count())
    workloads = tuple(_workload(book, index) for index in planned) or (_workload(book, None),)
    today = _text(book.setting(Name.TODAY))
    terms = Terms(
        switching_cost=_amount(book, Name.SWITCHING_COST) or None,
        baseline=ModelName(today) if today else None,
        currency=currency or None,
        exchange=_exchange(book, currency),
    )
    title, author, cited = (_text(book.setting(name)) for name in (Name.TITLE, Name.PREPARED_BY, Name.SOURCES))
    cover = Cover(title, author, {source.name: Citation(cited)} if cited else {})
    return _with_model_terms(
        book, Document((source,), terms=terms, workloads=workloads, budget=_given(book, Name.BUDGET), cover=cover)
    )


def _with_model_terms(book: _Book, document: Document) -> Document:
    rows = list(zip(*map(book.column, (Name.COSTS, Name.FREE, Name.ASIDE)), strict=True))
    excluded = [row for row, (_, _, reason) in enumerate(rows) if reason == EXCLUDED]
    free = [row for row, (cost, mark, _) in enumerate(rows) if _text(mark).casefold() == YES and not _positive(cost)]
    baseline = []
    if Name.BASELINE in book.ranges and Name.MODELS in book.ranges:
        baseline.append(book.ranges[Name.BASELINE][2].start - book.ranges[Name.MODELS][2].start)
    notes = {row: _text(note) for row, note in enumerate(book.column(Name.NOTES)) if note != ""}
    if not (excluded or free or baseline or notes):
        return document
    roster = build(document).roster

    def models(ids: list[int]) -> list[ModelName]:
        return [roster.name(entry) for row in ids if (entry := roster.in_row(0, row)) is not None]

    document = document.with_model_terms(models(excluded), excluded=True).with_model_terms(models(free), free=True)
    for row, note in notes.items():
        document = document.with_model_terms(models([row]), note=note)
    return document.with_terms(baseline=next(iter(models(baseline)), document.terms.baseline))
