"""Where each column lives, and its formula with the addresses filled in.

A column has one home, on Inputs or on a further sheet. There a candidate is always on the same row, in input order.
"""

import re
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from percorrect.export import hull, order, ranking_page
from percorrect.export.decision import heading
from percorrect.export.live import DASH, Live, literal
from percorrect.export.settings import CHANGED, EDITED
from percorrect.export.standing import DOUBTED, Standing
from percorrect.export.workbook import workings
from percorrect.export.workbook.cells import Series
from percorrect.loading.exported import PER_TASK
from percorrect.report import columns
from percorrect.report.column import Output
from percorrect.report.report import Report

# Ranking by formula compares every model with every other, on each edit.
MOST_LIVE = 2_000
# Past this many, the sheets of further columns would take most of a long export, and CSV has them all.
MOST_DETAILED = 10_000
INPUTS, WORKINGS = "Inputs", "Workings"
# Counted from 0: under a title, an introduction, a check, a gap and the header.
FIRST_ROW = 5
_LONGEST_FORMULA = 8_000
# Text in quotes is matched first so that it is passed over.
REFERENCE = re.compile(r'"[^"]*"|\{([a-z_][a-z_\d]*)\}')
# Stands for the row's number. `literal` lets no control character through.
_ROW = "\x00"
_FOR_UNRANKED_TOO = ("reason", "place", "estimated_from", "estimated", *hull.RANGES.values())


class Layout:
    """`sheets` gives each sheet's columns. A further sheet starts with copies of the name and the rank."""

    def __init__(self, report: Report, *, live: bool = True) -> None:
        """Unless it is `live`, no sheet has a formula."""
        self.report, self.standing = report, Standing(report)
        self.size = len(report.candidates)
        self.live = live and 0 < self.size <= MOST_LIVE
        self.has_live_frontier = self.live and self.size <= hull.MOST_LIVE
        self.inputs = workings.inputs(report)
        self.cost, self.reason, self.score = workings.cost_used(report), workings.reason(report), self.standing.score
        self.ranking_columns = ranking_page.outputs(report)
        self.sheets = self._sheets()
        self._homes = {
            output.key: (sheet, place)
            for sheet, outputs in reversed(self.sheets.items())
            for place, output in enumerate(outputs)
        }
        self._values: dict[Output, list[Any]] = {}
        # What a formula may use besides the columns' keys.
        self._shorthands = {
            **workings.shorthands(report),
            **hull.SHORTHANDS,
            "review": "+ReviewCost" if report.ranking.review_cost else "",
            "unknown": f'"{DASH}"',
            "ranked": '{reason}=""',
            "cost": f"{{{self.cost.key}}}",
            "score": f"{{{self.score.key}}}",
            # The part of the score that is paid for the model.
            "spend": f'({{cost}}/IF(Basis="{PER_TASK}",1,{{success_rate}}))' if report.priced else "{score}",
            "run_cost": "({cost}*IF(AND(ISNUMBER({tasks}),{tasks}>0),{tasks},NA()))",
        }

    def _sheets(self) -> dict[str, list[Output]]:
        report = self.report
        given = [*self.inputs.values(), *workings.facts(report)]
        per_correct = [columns.BY_KEY["cost_per_correct"]] if report.priced else []
        steps = [self.cost, *per_correct, self.score, order.RANK, self.reason]
        placed = given + (steps if self.live else self.ranking_columns)
        # Token prices are inputs here, each in a cell of its own.
        keys = {output.key for output in (*placed, columns.TOKEN_PRICE)}
        rest = [output for output in columns.available(report) if output.key not in keys]
        copies = [columns.NAME, columns.RANK]
        if not self.live:
            return {INPUTS: given, "Figures": copies + rest}
        rest += [*order.SORTING, workings.PLACE, *[DOUBTED] * DOUBTED.applies(report)]
        rest += [
            *(hull.STEPS if self.has_live_frontier else ()),
            hull.FRONTIER_RATE,
            *[hull.BAND_START] * report.priced,
        ]
        snapshots = [output for output in rest if not self._has_formula(output)]
        sheets = {INPUTS: placed, WORKINGS: copies + list(filter(self._has_formula, rest))}
        return sheets | ({"Snapshots": copies + snapshots} if snapshots else {})

    def _has_formula(self, output: Output) -> bool:
        return bool(output.formula) and (self.has_live_frontier or output.key not in hull.KEYS)

    def is_input(self, output: Output) -> bool:
        """Whether a column is typed in rather than worked out."""
        return any(output.key == own.key for own in self.inputs.values())

    def is_snapshot(self, output: Output) -> bool:
        """Whether a column stays as exported while others follow the inputs."""
        return self.live and not (self._has_formula(output) or self._homes[output.key][0] == INPUTS)

    def cell(self, key: str, row: int) -> str:
        """The address of a candidate's cell."""
        sheet, place = self._homes[key]
        return f"'{sheet}'!${xl_col_to_name(place)}${FIRST_ROW + row + 1}"

    def cells(self, key: str) -> str:
        """The address of a column's cells."""
        return f"{self.cell(key, 0)}:${xl_col_to_name(self._homes[key][1])}${FIRST_ROW + max(self.size, 1)}"

    def lookup(self, key: str) -> str:
        """The same for INDEX and MATCH, to which Gnumeric must give more than one cell."""
        return f"{self.cell(key, 0)}:${xl_col_to_name(self._homes[key][1])}${FIRST_ROW + max(self.size, 2)}"

    def expand(self, output: Output, formula: str, sheet: str, row: int) -> str:
        """A variant of a column's formula as it is written on a sheet, for one candidate."""
        return self._addressed(self._guarded(output, formula), sheet).replace(_ROW, str(FIRST_ROW + row + 1))

    def formula(self, content: Live) -> str:
        """A live figure's formula with addresses, or "" if it has none. A stale snapshot makes it a dash."""
        if not (self.live and content.formula):
            return ""
        homes = (self._homes[key] for key in REFERENCE.findall(content.formula) if key)
        snapshots = [own for sheet, place in homes if self.is_snapshot(own := self.sheets[sheet][place])]
        formula = REFERENCE.sub(lambda found: self.lookup(found[1]) if found[1] else found[0], content.formula)
        if snapshots:
            formula = f'IF({CHANGED if any(own.assumes for own in snapshots) else EDITED},"{DASH}",{formula})'
        return f'IFERROR({formula},"{DASH}")'

    def _addressed(self, formula: str, sheet: str) -> str:
        def address(found: re.Match[str]) -> str:
            if not (key := found[1]):
                return found[0]
            if key not in self._homes:
                return self._addressed(self._shorthands[key], sheet)
            home, place = self._homes[key]
            return ("" if home == sheet else f"'{home}'!") + f"${xl_col_to_name(place)}{_ROW}"

        return REFERENCE.sub(address, formula)

    def values(self, output: Output) -> list[Any]:
        """What each candidate's cell shows."""
        if output not in self._values:
            unknown = None if self.is_input(output) else DASH
            self._values[output] = ranking_page.shown(self.report, output, np.arange(self.size), unknown)
        return self._values[output]

    def series(self, output: Output) -> Series:
        """A column's heading and values, without formulas."""
        title = heading(self.report, output)
        formula = title.formula if self.live and not self.is_snapshot(output) else ""
        return Series(title.value, output.kind, self.values(output), heading_formula=formula)

    def formulas(self, output: Output, sheet: str) -> list[str]:
        """A column's formula for each candidate: the real one at its home, and elsewhere a reference to that."""
        at_home = self._homes[output.key][0] == sheet
        if not self.live or (at_home and not self._has_formula(output)):
            return []
        usual = self._addressed(self._guarded(output, output.formula) if at_home else f"{{{output.key}}}", sheet)
        usual = f"{{{usual}}}" if output.key in hull.ARRAYS else usual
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
        return f"IF({CHANGED},{{unknown}},{literal(value) if isinstance(value, str) else value})"

    def _guarded(self, output: Output, formula: str) -> str:
        if output.key in (self.cost.key, *_FOR_UNRANKED_TOO):
            return formula
        holds = "COUNT({cost},{success_rate})=2" if output.set_aside_too else "{ranked}"
        return f"IF({holds},IFERROR({formula},{{unknown}}),{{unknown}})"
