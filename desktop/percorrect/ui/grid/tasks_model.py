"""The Tasks sheet: a row for each task, and a column for each model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from percorrect.catalog.analysis import moved
from percorrect.core.errors import InputError
from percorrect.core.figures import count, shorten
from percorrect.core.table import Column, Ints, Mask
from percorrect.document.value import Change, Document
from percorrect.edits.cells import Block
from percorrect.report.report import Report
from percorrect.report.tasks import Show, Tasks, has_tasks
from percorrect.ui.grid.arrangement import containing, sorted_rows
from percorrect.ui.grid.model import Amounts, Heading, Look, SheetModel
from percorrect.ui.state.store import Store

_TASK, _CATEGORY, _SOLVERS = "Task", "Category", "Passed by"
# A column is one of those titles, or a model's row in the field.
Key = str | int


@dataclass(frozen=True, eq=False)
class Sort:
    """Every task, in the order of a column."""

    tasks: Tasks
    key: Key
    direction: int
    order: Ints


class TasksModel(SheetModel):
    """What it lists changes no ranking."""

    leads_on = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.tasks: Tasks | None = None
        # Which tasks are listed, and the one or two models that this is about.
        self.show, self.pair = Show.ALL, (0, 0)
        self.order: Ints = np.empty(0, np.intp)
        self.keys: list[Key] = []
        self._sort: Sort | None = None
        self._listed: object = None

    def follow(self) -> None:
        self.report = report = self.store.report
        tasks = self.tasks
        if not (tasks and tasks.analysis.field is report.field):
            tasks = Tasks(report.analysis) if has_tasks(report.analysis) else None
            self._carry_choices(tasks)
        if (listed := (tasks, self.show, self.pair, self._sort)) == self._listed:
            return
        self._listed = listed
        keys = self._keys(tasks) if tasks else []
        order = tasks.listed(self.show, *self.pair) if tasks else np.empty(0, np.intp)
        if self._sort:
            order = self._sort.order[np.isin(self._sort.order, order, kind="table")]

        def swap() -> None:
            self.tasks, self.keys, self.order = tasks, keys, order

        self._swap(len(order), list(map(self._heading, keys)), swap)

    def _carry_choices(self, tasks: Tasks | None) -> None:
        """The chosen models stay chosen after an edit. If one is gone, all tasks are shown again."""
        models, pair = tasks.models if tasks else [], [-1, -1]
        if tasks and self.tasks:
            pair = moved(self.tasks.analysis, tasks.analysis, np.array(self.pair)).tolist()
        if not set(pair) <= set(models):
            self.show, pair = Show.ALL, [*models[:2], *models[:1], 0, 0]
        self.pair, self._sort = (pair[0], pair[1]), None

    def _keys(self, tasks: Tasks) -> list[Key]:
        """The models that the list is about come first."""
        about = self.pair[: self.show.models]
        return [_TASK, *[_CATEGORY] * tasks.has_categories, _SOLVERS, *dict.fromkeys([*about, *tasks.models])]

    def _heading(self, key: Key) -> Heading:
        direction = self._sort.direction if self._sort and self._sort.key == key else 0
        if isinstance(key, str):
            about = "How many of the models that ran it passed at least once." if key == _SOLVERS else key
            return Heading(key, about, key == _SOLVERS, sorted=direction)
        name = self.report.name(key)
        return Heading(name, f"{name}\nIts passes, and what it paid for each run of the task.", sorted=direction)

    def sorter(self, column: int) -> Callable[[], Sort | None]:
        """A function, safe on any thread, that sorts by a column, then the other way round, then not at all."""
        tasks, key, direction = self.tasks, self.keys[column], {0: 1, 1: -1, -1: 0}[self.headings[column].sorted]
        return lambda: Sort(tasks, key, direction, _sorted(tasks, key, direction)) if tasks and direction else None

    def sort_as(self, sort: Sort | None) -> None:
        """Take a sort up, unless the attempts have changed since it was begun."""
        self._sort = sort if sort and sort.tasks is self.tasks else None

    def looks(self, column: int, rows: range) -> Sequence[Look]:
        assert self.tasks
        return _looks(self.report, self.tasks, self.keys[column], self.order[rows.start : rows.stop])

    def copier(self, rows: Ints, columns: Sequence[int]) -> Callable[[], list[Column]]:
        report, tasks, keys, order = self.report, self.tasks, [self.keys[own] for own in columns], self.order[rows]
        assert tasks
        return lambda: [Column.of(look.text for look in _looks(report, tasks, key, order)) for key in keys]

    def adder(self, rows: Ints, column: int) -> Callable[[], Amounts]:
        tasks, key, order, currency = self.tasks, self.keys[column], self.order[rows], self.report.currency

        def amounts() -> Amounts:
            if not (tasks and isinstance(key, int)):
                return Amounts(len(order), np.empty(0), set())
            results = tasks.results(key, order)
            return Amounts(int((results.samples > 0).sum()), results.cost[~np.isnan(results.cost)], {currency})

        return amounts

    def edit_text(self, row: int, column: int) -> str | None:
        return None

    def about(self, row: int, column: int) -> str:
        """A cell's task, with its model if it has one."""
        assert self.tasks
        task, key = shorten(self.tasks.names(self.order[[row]])[0]), self.keys[column]
        return f"{self.report.name(key)} on task {task}" if isinstance(key, int) else f"task {task}"

    def explanation(self, row: int, column: int) -> str:
        assert self.tasks
        if not isinstance(key := self.keys[column], int):
            return ""
        samples, passes, cost = (float(part[0]) for part in self.tasks.results(key, self.order[[row]]))
        money = self.report.money
        paid = "" if math.isnan(cost) else f"; {money(cost * samples)} ÷ {samples:,.0f} = {money(cost)} each"
        return f"Passed {passes:,.0f} of {count(samples, 'run')}{paid}, retries included." if samples else "Not run."

    def tooltip(self, row: int, column: int) -> str:
        lines = [self.about(row, column), self.explanation(row, column), "Double-click for its rows on the Data sheet."]
        return "\n".join(filter(None, lines))

    def filled(self, column: int) -> Mask:
        key = self.keys[column]
        if self.tasks and isinstance(key, int):
            return self.tasks.results(key, self.order).samples > 0
        return np.ones(len(self.order), bool)

    def writer(self) -> Callable[[Block], Change]:
        def refuse(_: Document) -> Document:
            raise InputError("This sheet is worked out from the attempts. Double-click a cell to change its rows.")

        return lambda _: refuse

    def finder(self, text: str) -> Callable[[], Ints]:
        tasks, order, width = self.tasks, self.order, len(self.keys)
        assert tasks
        labelled = [(place, key) for place, key in enumerate(self.keys) if key in (_TASK, _CATEGORY)]

        def cells(place: int, key: Key) -> Ints:
            found = containing(_labels(tasks, key, order), text)
            return np.flatnonzero(found) * width + place

        return lambda: np.sort(np.concatenate([cells(*own) for own in labelled]))


def _sorted(tasks: Tasks, key: Key, direction: int) -> Ints:
    """Among tasks that a model did equally well on, the dearest come first."""
    every = np.flatnonzero(tasks.runners)
    if isinstance(key, int):
        results = tasks.results(key, every)
        return every[np.lexsort((-results.cost, results.share * direction))]
    if key == _SOLVERS:
        return every[sorted_rows(tasks.solvers[every] / tasks.runners[every], None, direction)]
    labels = _labels(tasks, key, every)
    numbers = labels.floats()
    return every[sorted_rows(np.full(len(every), np.nan) if numbers is None else numbers, labels, direction)]


def _labels(tasks: Tasks, key: Key, order: Ints) -> Column:
    return tasks.names(order) if key == _TASK else tasks.categories(order)


def _looks(report: Report, tasks: Tasks, key: Key, order: Ints) -> list[Look]:
    if key == _SOLVERS:
        counts = zip(tasks.solvers[order].tolist(), tasks.runners[order].tolist(), strict=True)
        return [Look(f"{passed:,} of {ran:,}", "muted") for passed, ran in counts]
    if isinstance(key, str):
        return [Look(text, "text" if key == _TASK else "muted") for text in _labels(tasks, key, order).texts()]
    mark, looks = "≈" * bool(report.is_estimated[key]), []
    for samples, passes, cost in zip(*(part.tolist() for part in tasks.results(key, order)), strict=True):
        sign, fill = ("✓", "winner") if passes == samples else ("◐", "notice") if passes else ("✗", "error")
        parts = [
            sign,
            f"{passes:,.0f}/{samples:,.0f}" * (samples > 1),
            "" if math.isnan(cost) else mark + report.money(cost),
        ]
        looks.append(Look("  ".join(filter(None, parts)), "text", fill) if samples else Look("not run", "faint"))
    return looks
