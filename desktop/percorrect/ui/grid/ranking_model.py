"""The Ranking sheet: the report's columns, in the order that the user asked for."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSettings

from percorrect.catalog.analysis import Analysis, moved
from percorrect.core.figures import shorten, unmistakable
from percorrect.core.reasons import Why, has_reason
from percorrect.core.roles import Role
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.document.cells import Cells
from percorrect.document.value import Change
from percorrect.edits import cells as edits
from percorrect.edits.cells import Block
from percorrect.interpret.values.cells import read_figure
from percorrect.report import columns
from percorrect.report.choice import recommended
from percorrect.report.column import Kind, Output
from percorrect.report.report import Report
from percorrect.ui.controls import theme
from percorrect.ui.controls.scale import winner_colours
from percorrect.ui.grid.model import Amounts, Heading, Look, SheetModel, edit_note, positions
from percorrect.ui.state.store import Store
from percorrect.ui.state.values import values_of

_BAR_ROWS = 20
_MOST_FOLLOWED = 20


class RankingModel(SheetModel):
    """Sorting is a permutation of candidate indexes. A last, blank row takes a new model."""

    reorders = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.outputs: list[Output] = []
        self.order: Ints = np.empty(0, np.intp)
        self._sort: tuple[str, bool] | None = None
        self._values: dict[str, NDArray[Any]] = {}
        self._colours = winner_colours(self.report)
        self._layout: tuple[object, list[Output]] = (None, [])
        self._alphabet: tuple[object, Floats] = (None, np.empty(0))
        self._ranked_by = columns.ALL_IN
        self._chosen: int | None = None
        self._left_out: list[Output] = []
        # While a large table is being read again: the rows added since, by id, and each source's latest cells.
        self._added: list[int] = []
        self._latest: dict[int, Cells] = {}
        saved = json.loads(str(QSettings().value("columns", "{}")))
        self._wanted: dict[str, bool] = saved.get("wanted", {})
        self._sequence: list[str] = saved.get("sequence", [])

    def follow(self) -> None:
        report = self.store.report
        outputs = [output for output in self.wanted_outputs() if output not in self._left_out]
        ranked_by = columns.ALL_IN if report.priced else columns.COST_INDEX
        sort_key, descending = (
            self._sort if self._sort and self._sort[0] in [o.key for o in outputs] else (ranked_by.key, False)
        )
        headings = [
            Heading(
                title := output.heading(report),
                f"{title}\n{output.explanation}",
                right=output.kind is not Kind.TEXT,
                sorted=(output.key == sort_key) * (-1 if descending else 1),
            )
            for output in outputs
        ]
        boards = edits.board_for_new_rows(report.analysis) is not None
        document = self.store.document
        added = edits.rows_being_added(document, report.analysis)

        def swap() -> None:
            self.report, self.outputs, self._values, self._added = report, outputs, {}, added
            latest = ((own, edits.latest_cells(document, own)) for own in report.sources)
            self._latest = {own.index: cells for own, cells in latest if cells is not own.grid.cells}
            self._colours, self._ranked_by = {} if report.questions else winner_colours(report), ranked_by
            self._chosen = recommended(report)
            self.name_column = outputs.index(columns.NAME)
            by_rank = sort_key == ranked_by.key and not descending
            self.order = report.rows if by_rank else self._sorted(columns.BY_KEY[sort_key], descending)

        self._swap(len(report.rows) + len(added) + boards, headings, swap)

    def spare_outputs(self) -> list[Output]:
        """The columns that may give way, the least needed first. None that the user asked for does."""
        needed = (columns.RANK, self._ranked_by, columns.BY_KEY[self._sort[0]] if self._sort else None)
        spare = [o for o in self.outputs if not (o.source or o in needed or o.key in self._wanted)]
        document, counted = self.report.document, self.report.assumptions.volume
        before = document.with_workload(volume=None) if counted else document.with_terms(baseline=None)
        plain = Report(before, self.report.analysis)
        spare = [output for output in reversed(spare) if output.applies(plain)]
        # The formula bar also says where an estimate's price came from.
        return sorted(spare, key=lambda output: output is not columns.ESTIMATED_FROM)

    def leave_out(self, outputs: list[Output]) -> None:
        """Do without these columns, for want of room."""
        if outputs != self._left_out:
            self._left_out = outputs
            self.follow()

    def wanted_outputs(self) -> list[Output]:
        """The columns to show if there is room."""
        report = self.store.report
        given = report.assumptions
        state = (report.field, given.baseline, given.volume, given.switching_cost)
        if self._layout[0] != state:
            shown = [
                o
                for o in columns.COLUMNS
                if (self._wanted.get(o.key, o.first_view(report)) or o is columns.NAME) and o.applies(report)
            ]
            moved = iter(
                sorted((o for o in shown if o.key in self._sequence), key=lambda o: self._sequence.index(o.key))
            )
            self._layout = (state, [next(moved) if output.key in self._sequence else output for output in shown])
        return self._layout[1]

    def arrange(self, wanted: dict[str, bool] | None = None, sequence: list[str] | None = None) -> None:
        """Show or hide columns, or put them in a sequence; with neither, go back to the first view."""
        self._wanted = {} if wanted is None and sequence is None else self._wanted | (wanted or {})
        self._sequence = self._sequence if wanted else sequence or []
        self._layout, self._left_out = (None, []), []
        QSettings().setValue("columns", json.dumps({"wanted": self._wanted, "sequence": self._sequence}))

    def sort_by(self, column: int) -> None:
        """Sort by a column, or the other way round if the rows are already in its order."""
        output = self.outputs[column]
        descending = self.headings[column].sorted > 0 or (
            not self.headings[column].sorted and output is columns.SUCCESS_RATE
        )
        self._sort = (
            None
            if output is columns.RANK or (output is self._ranked_by and not descending)
            else (output.key, descending)
        )

    def _column(self, output: Output) -> NDArray[Any]:
        if output is columns.CHANCE_BEST and not self.report.field.has_drawn:
            return np.full(len(self.report.candidates), np.nan)
        if output.key not in self._values:
            self._values[output.key] = values_of(output, self.report)
        return self._values[output.key]

    def _sorted(self, output: Output, descending: bool) -> Ints:
        """Unknown values, and then unranked rows, stay last whichever way it goes."""
        values = self._column(output)
        if values.dtype == object:
            values = self._alphabetical(output, values)
        ranked = self.report.ranking.order
        keys = values[ranked] * (-1 if descending else 1)
        return np.concatenate([ranked[np.argsort(keys, kind="stable")], self.report.field.unranked])

    def _alphabetical(self, output: Output, values: NDArray[Any]) -> Floats:
        """Each text's place in the alphabet, which the slider does not change."""
        if self._alphabet[0] != (self.report.field, output):
            texts = Column.of(map(str, values.tolist())).apply("utf8_lower")
            self._alphabet = ((self.report.field, output), texts.measure("rank").astype(float))
        return self._alphabet[1]

    def looks(self, column: int, rows: range) -> Sequence[Look]:
        report, output, order = self.report, self.outputs[column], self.order[rows.start : rows.stop]
        cells = zip(
            order.tolist(), self._column(output)[order].tolist(), report.field.is_ranked[order].tolist(), strict=True
        )
        leader, ranks_by, is_name = report.ranking.leader, output is self._ranked_by, output is columns.NAME
        fill = "" if output.source else "computed"
        longest = report.ranking.score[report.ranking.order[:_BAR_ROWS][-1]] if ranks_by and leader is not None else 0
        edited = any(
            own.columns.roles.columns.get(output.source) in own.grid.cells.edits
            for own in report.sources
            if output.source
        )
        is_guess, is_money = bool(report.questions), output.kind is Kind.MONEY
        is_retyped = bool(self._latest and output.source)
        looks = []
        for row, value, ranked in cells:
            text = output.text(report, row, value) if ranked or output.source else ""
            worded = output.kind is not Kind.TEXT and text[:1].islower() and output.kind is not Kind.YES_NO
            if is_money and text and not worded and report.is_estimated[row]:
                text = f"≈{text}"
            if output is columns.TOKEN_PRICE and has_reason(report.field.reasons[[row]], Why.NO_PRICE)[0]:
                text, ranked = "type in/out", False
            if is_retyped and (typed := self._just_typed(row, output)) is not None:
                looks.append(Look(typed, "muted", mark="edited"))
                continue
            looks.append(
                Look(
                    f"{text}  (today)" if is_name and row == report.ranking.baseline else text,
                    "faint" if is_guess else "muted" if worded or not ranked or output is columns.RANK else "text",
                    "winner" if row == self._chosen else fill,
                    ranks_by,
                    min(1, value / longest) if longest and ranked and not is_guess else 0,
                    (self._colours.get(row) or theme.colours["dot" if ranked else "grid"]) if is_name else None,
                    "edited" if edited and self._original(row, output) is not None else "",
                )
            )
        for row in rows[len(looks) :]:
            is_blank = row >= len(self.order) + len(self._added)
            text = "Add a model…" * is_name if is_blank else self._in_added_row(row, output)
            looks.append(Look(text, "faint" if is_blank else "muted", fill))
        return looks

    def _just_typed(self, candidate: int, output: Output) -> str | None:
        """An input's new text, while the ranking is still being worked out from it."""
        source, row = self.report.analysis.cell_row(candidate) or (-1, 0)
        if source not in self._latest or not output.source:
            return None
        read, now = self.report.sources[source].columns, self._latest[source]
        if (column := read.roles.columns.get(output.source)) is None:
            return None
        if not any(start <= row < stop for start, stop in now.rows):
            return "(deleted)" if output is columns.NAME else ""
        typed, before = (cells.edits.get(column, {}).get(row) for cells in (now, read.grid.cells))
        return None if typed == before else now.text(row, column)

    def _in_added_row(self, row: int, output: Output) -> str:
        board, added = edits.board_for_new_rows(self.report.analysis), self._added[row - len(self.order) :]
        column = board.columns.roles.columns.get(output.source) if board and output.source else None
        return self._latest[board.index].text(added[0], column) if board and added and column is not None else ""

    def reason(self, row: int) -> str:
        """Why the row at a position is not ranked, or ""."""
        reason = self.report.reason(self.order[row]) if row < len(self.order) else ""
        return reason and f"Not ranked: {shorten(reason, 200)}"

    def copier(self, rows: Ints, chosen: Sequence[int]) -> Callable[[], list[Column]]:
        report, outputs = self.report, [self.outputs[column] for column in chosen]
        order = self.order[rows[rows < len(self.order)]]
        return lambda: [output.written(report, order).column() for output in outputs]

    def _source_cell(self, candidate: int, output: Output) -> tuple[Cells, int, int | None] | None:
        """The table, row id and column id behind an input."""
        origin = self.report.analysis.cell_row(candidate)
        if not (origin and output.source):
            return None
        columns = self.report.sources[origin[0]].columns
        return columns.grid.cells, origin[1], columns.roles.columns.get(output.source)

    def _original(self, candidate: int, output: Output) -> str | None:
        """What an edited input was."""
        cells, row, column = self._source_cell(candidate, output) or (None, 0, None)
        return cells.original(row, column) if cells and column is not None and cells.edited(row, column) else None

    def edit_text(self, row: int, column: int) -> str | None:
        output = self.outputs[column]
        if row >= len(self.order):
            return self._in_added_row(row, output) if output.source else None
        candidate = int(self.order[row])
        if self._latest and (typed := self._just_typed(candidate, output)) is not None:
            return typed
        value = self._column(output)[candidate]
        if output in (columns.VENDOR, columns.TOKEN_PRICE):
            return value or ""
        if not (found := self._source_cell(candidate, output)):
            return None
        cells, row_id, source = found
        cell = "" if source is None else cells.text(row_id, source)
        if output.source is Role.RATE and "%" not in cell and value == value:
            return f"{value * 100:.6g}%"
        if output.source is Role.COST and value == value and read_figure(cell).value != value:
            # The source counts in other units, or a discount has been taken off.
            return unmistakable(value)
        return cell

    def tooltip(self, row: int, column: int) -> str:
        if row >= len(self.order):
            return "Type a name, a success rate and a cost to add a model."
        candidate, output = int(self.order[row]), self.outputs[column]
        original = self._original(candidate, output)
        edit = "" if original is None else f"\n{edit_note(original)}"
        return output.tooltip(self.report, candidate) + edit

    def explanation(self, row: int, column: int) -> str:
        output = self.outputs[column]
        if row >= len(self.order) or not self.report.field.is_ranked[candidate := int(self.order[row])]:
            return self.reason(row)
        if output is columns.CHANCE_BEST and not self.report.field.has_drawn:
            return ""
        return " ".join(output.working(self.report, candidate).splitlines()) if output.working else ""

    def adder(self, rows: Ints, column: int) -> Callable[[], Amounts]:
        output, order = self.outputs[column], self.order[rows[rows < len(self.order)]]
        values = self._column(output)[order if output.source else order[self.report.field.is_ranked[order]]]
        sign = {Kind.MONEY: self.report.currency, Kind.PERCENT: "%"}.get(output.kind, "")
        if values.dtype == object:
            return lambda: Amounts(int(values.astype(bool).sum()), np.empty(0), set())
        known = values[np.isfinite(values)]
        return lambda: Amounts(len(known), known[:0] if output.kind is Kind.YES_NO else known, {sign})

    def filled(self, column: int) -> Mask:
        values = self._column(self.outputs[column])[self.order]
        known = np.ones(len(values), bool) if values.dtype == object else ~np.isnan(values)
        return np.append(known, np.zeros(self.rowCount() - len(known), bool))

    def writer(self) -> Callable[[Block], Change]:
        analysis, roles, order = self.report.analysis, [output.source for output in self.outputs], self.order
        added = self._added
        return lambda block: lambda document: edits.write_ranking(document, analysis, order, roles, block, added)

    def anchor(self, parts: Sequence[range]) -> Callable[[], list[Ints] | None]:
        rows = np.concatenate([np.arange(part.start, part.stop) for part in parts])
        before, size = self.report.analysis, len(self.order)
        candidates = np.append(self.order, -1)[np.minimum(rows, size)]
        board = edits.board_for_new_rows(before)
        # The blank row has the id that the model typed into it will get.
        ids = [*self._added, self._latest.get(board.index, board.grid.cells).size[0] if board else -1]

        def find() -> list[Ints] | None:
            now = self.report.analysis
            places: Ints = positions(self.order, len(now.field.rate))[_followed(before, now, candidates)]
            beyond = np.flatnonzero(rows >= size)
            places[beyond] = self.rowCount() - 1
            for at in beyond[-_MOST_FOLLOWED:].tolist():
                places[at] = self._place_of(ids[min(rows[at] - size, len(ids) - 1)])
            return None if np.array_equal(places, rows) else np.split(places, np.cumsum([*map(len, parts[:-1])]))

        return find

    def _place_of(self, row_id: int) -> int:
        """The position of a row of the board for new rows, or else of the blank row."""
        if row_id in self._added:
            return len(self.order) + self._added.index(row_id)
        analysis, board = self.report.analysis, edits.board_for_new_rows(self.report.analysis)
        entry = analysis.catalog.roster.in_row(board.index, row_id) if board else None
        row = None if entry is None else analysis.row_of(entry)
        return self.rowCount() - 1 if row is None else int(np.flatnonzero(self.order == row)[0])

    def finder(self, text: str) -> Callable[[], Ints]:
        names, order, width, column = self.report.candidates.names, self.order, len(self.outputs), self.name_column
        wanted = text.casefold()
        return lambda: np.flatnonzero([wanted in name.casefold() for name in names[order].tolist()]) * width + column


def _followed(before: Analysis, now: Analysis, rows: Ints) -> Ints:
    """Most changes leave a candidate in its row, which is quicker to check than to look its name up."""
    old, new = before.field.candidates.names, now.field.candidates.names
    if old is new or (len(old) == len(new) > 0 and (old[rows] == new[rows]).all()):
        return rows
    return moved(before, now, rows)
