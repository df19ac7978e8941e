"""Where each column lives, and its formula with the addresses filled in.

A column has one home, on Inputs or on a further sheet. There a candidate is always on the same row, in input order.
"""

import math
import re
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from percorrect.export.workbook import cells, workings
from percorrect.export.workbook.cells import DASH, Series
from percorrect.export.workbook.settings import CHANGED
from percorrect.loading.exported import PER_TASK
from percorrect.report import column, columns
from percorrect.report.column import Kind, Output
from percorrect.report.report import Report

# Ranking by formula compares every model with every other, on each edit.
MOST_LIVE = 2_000
# Past this many, the sheets of further columns would take most of a long export, and CSV has them all.
MOST_DETAILED = 10_000
INPUTS = "Inputs"
# Counted from 0: under a title, an introduction, a check, a gap and the header.
FIRST_ROW = 5
_COLUMNS_A_PAGE = 11
_LONGEST_FORMULA = 8_000
# Text in quotes is matched first so that it is passed over.
_REFERENCE = re.compile(r'"[^"]*"|\{([a-z_][a-z_\d]*)\}')
# Stands for the row's number. `cells.literal` lets no control character through.
_ROW = "\x00"
_LIVE_TITLES = {"confidence": 'ROUND(100*Confidence,6)&"%"', "per": f'IF(Basis="{PER_TASK}","task","correct")'}


class Layout:
    """`sheets` gives each sheet's columns. A further sheet starts with copies of the name and the rank."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.size = len(report.candidates)
        self.live = 0 < self.size <= MOST_LIVE
        self.inputs = workings.inputs(report)
        self.cost, self.reason = workings.cost_used(report), workings.reason(report)
        self.score = columns.ALL_IN if report.priced else columns.COST_INDEX
        per_correct = [columns.BY_KEY["cost_per_correct"]] if report.priced else []
        steps = [self.cost, *per_correct, self.score, workings.RANK, self.reason, *workings.SORTING, workings.PLACE]
        self.sheets = {INPUTS: [*self.inputs.values(), *(steps if self.live else [])]}
        # Token prices are inputs here, each in a cell of its own.
        self.first_view = [output for output in columns.first_view(report) if output is not columns.TOKEN_PRICE]
        placed = {output.key for output in self.sheets[INPUTS] + ([] if self.live else self.first_view)}
        rest = [output for output in columns.available(report) if output.key not in {*placed, columns.TOKEN_PRICE.key}]
        if self.live:
            self._add_sheets("Workings", [output for output in rest if output.formula])
        self._add_sheets("Snapshots" if self.live else "Figures", [o for o in rest if not (self.live and o.formula)])
        self._homes = {
            output.key: (sheet, place)
            for sheet, outputs in reversed(self.sheets.items())
            for place, output in enumerate(outputs)
        }
        self._values: dict[Output, list[Any]] = {}
        # What a formula may use besides the columns' keys.
        self._shorthands = {
            **workings.shorthands(report),
            "review": "+ReviewCost" if report.ranking.review_cost else "",
            "unknown": f'"{DASH}"',
            "ranked": '{reason}=""',
            "cost": f"{{{self.cost.key}}}",
            "score": f"{{{self.score.key}}}",
            # The part of the score that is paid for the model.
            "spend": f'({{cost}}/IF(Basis="{PER_TASK}",1,{{success_rate}}))' if report.priced else "{score}",
            "run_cost": "({cost}*IF(N({tasks})>0,{tasks},NA()))",
        }

    def _add_sheets(self, name: str, outputs: list[Output]) -> None:
        """As many sheets as keep the columns readable in print."""
        pages = math.ceil(len(outputs) / _COLUMNS_A_PAGE)
        for page in range(pages):
            own = outputs[page * len(outputs) // pages : (page + 1) * len(outputs) // pages]
            self.sheets[f"{name} {page + 1}" if page else name] = [columns.NAME, columns.RANK, *own]

    def is_input(self, output: Output) -> bool:
        """Whether a column is typed in rather than worked out."""
        return any(output.key == own.key for own in self.inputs.values())

    def is_snapshot(self, output: Output) -> bool:
        """Whether a column stays as exported while others follow the inputs."""
        return self.live and not (output.formula or self._homes[output.key][0] == INPUTS)

    def cell(self, key: str, row: int) -> str:
        """The address of a candidate's cell."""
        sheet, place = self._homes[key]
        return f"'{sheet}'!${xl_col_to_name(place)}${FIRST_ROW + row + 1}"

    def cells(self, key: str) -> str:
        """The address of a column's cells."""
        return f"{self.cell(key, 0)}:${xl_col_to_name(self._homes[key][1])}${FIRST_ROW + max(self.size, 1)}"

    def column(self, key: str) -> str:
        """The address of the whole sheet column that a column is in."""
        sheet, place = self._homes[key]
        return f"'{sheet}'!${xl_col_to_name(place)}:${xl_col_to_name(place)}"

    def expand(self, output: Output, formula: str, sheet: str, row: int) -> str:
        """A variant of a column's formula as it is written on a sheet, for one candidate."""
        return self._addressed(self._guarded(output, formula), sheet).replace(_ROW, str(FIRST_ROW + row + 1))

    def fetched(self, formula: str) -> str:
        """A formula for another sheet's row, with @ standing for the number of the candidate's row."""

        def fetch(found: re.Match[str]) -> str:
            if not (key := found[1]):
                return found[0]
            return f"INDEX({self.column(key)},@)" if key in self._homes else self.fetched(self._shorthands[key])

        return _REFERENCE.sub(fetch, formula)

    def _addressed(self, formula: str, sheet: str) -> str:
        def address(found: re.Match[str]) -> str:
            if not (key := found[1]):
                return found[0]
            if key not in self._homes:
                return self._addressed(self._shorthands[key], sheet)
            home, place = self._homes[key]
            return ("" if home == sheet else f"'{home}'!") + f"${xl_col_to_name(place)}{_ROW}"

        return _REFERENCE.sub(address, formula)

    def values(self, output: Output) -> list[Any]:
        """What each candidate's cell shows."""
        if output not in self._values:
            report, typed = self.report, self.is_input(output)
            unknown = None if typed else DASH
            shown = [unknown if column.is_unknown(value) else value for value in output.values(report).tolist()]
            if output.kind in (Kind.YES_NO, Kind.PERCENTS):
                shown = [value if value is unknown else column.write(output.kind, value, "") for value in shown]
            for row in report.field.ranked.tolist() if output.instead else ():
                shown[row] = (output.instead and output.instead(report, row)) or shown[row]
            self._values[output] = shown
        return self._values[output]

    def series(self, output: Output) -> Series:
        """A column's heading and values, without formulas."""
        series = Series(output.heading(self.report), output.kind, self.values(output))
        if self.live and not self.is_snapshot(output) and re.search(r"\{(confidence|per)\}", output.title):
            parts = {name: f'"&{formula}&"' for name, formula in _LIVE_TITLES.items()}
            series.heading_formula = cells.literal(output.title).format(**parts).removesuffix('&""')
        return series

    def formulas(self, output: Output, sheet: str) -> list[str]:
        """A column's formula for each candidate: the real one at its home, and elsewhere a reference to that."""
        at_home = self._homes[output.key][0] == sheet
        if not self.live or (at_home and not output.formula):
            return []
        usual = self._addressed(self._guarded(output, output.formula) if at_home else f"{{{output.key}}}", sheet)
        formulas = [usual.replace(_ROW, str(FIRST_ROW + row + 1)) for row in range(self.size)]
        for row in range(self.size) if at_home and output.row_formula else ():
            if output.row_formula and (own := output.row_formula(self.report, row)):
                formulas[row] = self.expand(output, self._fitting(own, output, row), sheet, row)
        return formulas

    def _fitting(self, formula: str, output: Output, row: int) -> str:
        """A formula too long for Excel gives way to its result, for as long as that holds."""
        if len(formula) < _LONGEST_FORMULA:
            return formula
        value = self.values(output)[row]
        return f"IF({CHANGED},{{unknown}},{cells.literal(value) if isinstance(value, str) else value})"

    def _guarded(self, output: Output, formula: str) -> str:
        if output in (self.cost, self.reason, workings.PLACE, columns.ESTIMATED_FROM, columns.BY_KEY["estimated"]):
            return formula
        holds = "COUNT({cost},{success_rate})=2" if output.set_aside_too else "{ranked}"
        return f"IF({holds},IFERROR({formula},{{unknown}}),{{unknown}})"
