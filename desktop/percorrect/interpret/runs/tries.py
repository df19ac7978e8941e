"""Telling retries from repeats.

Retries stop at the first pass, and together are one answer to their task. Repeats go on, and each is a sample of it.
"""

from functools import cached_property, partial

import numpy as np

from percorrect.core.arrays import Order, changes, combined, every_row, stable_order
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import FILE, Column, Ints, Mask
from percorrect.document.sources import Tries
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Standing, Topic
from percorrect.interpret.values.dates import read_days

# Shares of the passed tasks that were tried again. Below the first, those are stray lines among retries; up to the
# last, the other reading is possible too.
_STRAY, _MOSTLY_STOPS, _SURELY_REPEATS = 0.1, 0.2, 0.4
# This many runs that end on their first pass are no accident.
_TELLING = 3


def numbers(columns: Columns, role: Role) -> Ints:
    """The order of a column's values, in which "run-2" comes before "run-10"; all zero without the column."""
    if role not in columns:
        return np.zeros(len(columns.rows), np.int16)
    return columns.kept(role).recall(_numbers)


def _numbers(cells: Column) -> Ints:
    digits = cells.distinct.apply("replace_substring_regex", r"^\D*$", "0")
    values = digits.apply("replace_substring_regex", r"^\D+", "").floats()
    is_numbered = values is not None and changes(np.sort(values)).all()
    places = np.argsort(np.argsort(values)) if values is not None and is_numbered else np.arange(len(digits))
    return cells.by_distinct(places.astype(np.int16 if len(places) < 2**15 else np.int32))


def read_samples(columns: Columns, findings: Findings, candidate: Ints, task: Ints, passed: Mask) -> tuple[Ints, Ints]:
    """The sample that each attempt belongs to, and its place in it."""
    files = [columns.grid.column(column) for column, title in columns.grid.titles.items() if title == FILE]
    standing, retried, repeated, samples = columns.kept(Role.OUTCOME).recall(
        _read_samples,
        candidate,
        task,
        passed,
        numbers(columns, Role.ATTEMPT) if Role.ATTEMPT in columns else None,
        numbers(columns, Role.RUN),
        columns.kept(Role.DATE) if Role.DATE in columns else None,
        columns.ranked(files[0].coded[0]) if files else None,
        columns.sheet.tries,
    )
    _tell(columns, findings, standing, retried=retried, repeated=repeated)
    return samples


def _read_samples(
    _outcomes: Column,
    candidate: Ints,
    task: Ints,
    passed: Mask,
    numbered: Ints | None,
    run: Ints,
    times: Column | None,
    file: Ints | None,
    chosen: Tries | None,
) -> tuple[Standing, bool, bool, tuple[Ints, Ints]]:
    """How sure the reading is, whether there are retries, whether there are repeats, and the samples."""
    size, attempt = len(task), np.zeros(len(task), np.int16) if numbered is None else numbered
    chains = partial(_Chains, combined(candidate, task), passed)
    standing, found = Standing.SETTLED, None
    if numbered is None and run.any() and chosen != "repeats":
        # Runs that stop at the first pass are retries by another name.
        as_tries = chains(attempt, run)
        if not chosen and as_tries.going_on < _STRAY and as_tries.late_passes:
            standing = Standing.OPEN if as_tries.late_passes >= _TELLING else Standing.CONTESTED
        if chosen or standing is Standing.OPEN:
            attempt, run, found = run, attempt, as_tries
        else:
            found = chains(run, attempt, as_tries.order)
    found = found or chains(run, attempt)
    if times and not attempt.any() and found.are_long and times.filled.all():
        found = chains(run, _times(times))
    if not found.are_long and attempt.any() and run.any():
        # An id for each call is not a trial: the attempt numbers tell what belongs together.
        unsplit = chains(np.zeros_like(run), attempt)
        found = unsplit if chosen == "retries" or unsplit.are_retries else found
    if not found.are_retries and file is not None and attempt.any() and not run.any():
        found = chains(file, attempt)
    if not chosen and standing is Standing.SETTLED and _STRAY <= found.going_on < _SURELY_REPEATS:
        standing = Standing.CONTESTED
    retried = found.are_long and chosen != "repeats" and bool(chosen or found.are_retries)
    samples = int(np.count_nonzero(found.starts)) if retried else size
    numbering = found.numbered() if retried else (every_row(size), np.zeros(size, np.int16))
    return standing, retried, samples > found.tasks, numbering


def _times(cells: Column) -> Ints:
    """The order of the rows in time."""
    exact = cells.floats()
    if (times := cells.instants() if exact is None else exact) is not None:
        return every_row(len(times)) if (times[1:] >= times[:-1]).all() else np.unique(times, return_inverse=True)[1]
    codes, distinct = cells.coded
    clock = distinct.apply("replace_substring_regex", r"^.*?[T ,]+(\d\d?:)", r"\1")
    clock = clock.apply("replace_substring_regex", r"^(\d:)", r"0\1")
    clock = clock.apply("replace_substring_regex", r"(?i)^12(:.*[ap]m)$", r"00\1")
    clock = clock.apply("replace_substring_regex", r"(?i)^(.*?) ?([ap])m$", r"\2\1")
    return np.argsort(np.lexsort((np.array(clock.texts()), read_days(distinct))))[codes]


class _Chains:
    """The rows in order of task, run and attempt. Those of one task and run are a chain."""

    def __init__(self, task: Ints, passed: Mask, run: Ints, attempt: Ints, order: Order | None = None) -> None:
        self.order = stable_order(combined(task, run, attempt)) if order is None else order
        self._passed = passed
        # In that order, the first row of each chain.
        self.starts = changes(task[self.order])
        self.tasks = int(np.count_nonzero(self.starts))
        if run.any():
            self.starts |= changes(run[self.order])
        self.are_long = not self.starts.all()

    @cached_property
    def _ending_well(self) -> Mask:
        """In order, the rows that end a chain with a pass."""
        return self._in_order & np.roll(self.starts, -1)

    @cached_property
    def _in_order(self) -> Mask:
        return self._passed[self.order]

    @cached_property
    def going_on(self) -> float:
        """Of the chains with a pass, the share that was tried again."""
        if not self.are_long:
            return 0.0
        # 1 for a pass that is followed, and 2 for one that is not.
        kinds = self._in_order.view(np.uint8) + self._ending_well.view(np.uint8)
        each = np.bitwise_or.reduceat(kinds, np.flatnonzero(self.starts))
        return int(np.count_nonzero(each & 1)) / max(int(np.count_nonzero(each)), 1)

    @property
    def late_passes(self) -> int:
        """The chains that ended with a pass after another try."""
        return int(np.count_nonzero(self._ending_well & ~self.starts))

    @property
    def are_retries(self) -> bool:
        return self.going_on < _MOSTLY_STOPS

    def numbered(self) -> tuple[Ints, Ints]:
        """For each row as it came, the first row of its chain, and its place in that."""
        size, later = len(self.starts), np.flatnonzero(~self.starts)
        start = np.maximum.accumulate(np.where(self.starts[later - 1], later - 1, 0))
        chain, place, rows = np.arange(size, dtype=np.int32), np.zeros(size, np.int32), every_row(size)[self.order]
        chain[rows[later]], place[rows[later]] = rows[start], later - start
        return chain, place


def _tell(columns: Columns, findings: Findings, standing: Standing, *, retried: bool, repeated: bool) -> None:
    if retried or repeated:
        kinds: tuple[Tries, ...] = ("retries", "repeats") if retried else ("repeats", "retries")
        taken, other = (columns.answers.setting(Answer.TRIES, kind, tries=kind) for kind in kinds)
        notice = Notice(
            Level.ASSUMPTION,
            Code.RETRIES_IN_TRIALS if retried and repeated else Code.RETRIES if retried else Code.REPEATS,
        )
        if standing is Standing.OPEN:
            notice = Notice(Level.QUESTION, Code.RUNS_STOP_AT_PASS, column=columns.title(Role.RUN))
        findings.decide(Topic.TRIES, standing, notice, taken, rivals=[other])
