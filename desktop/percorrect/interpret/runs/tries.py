"""Telling retries from repeats.

Retries stop at the first pass, and together are one answer to their task. Repeats go on, and each is a sample of it.
"""

from typing import NamedTuple

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import FILE, Ints, Mask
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
        return np.zeros(len(columns.rows), np.int32)
    codes, distinct = columns.kept(role).coded
    values = (
        distinct.apply("replace_substring_regex", r"^\D*$", "0").apply("replace_substring_regex", r"^\D+", "").floats()
    )
    return codes if values is None or len(np.unique(values)) < len(values) else np.argsort(np.argsort(values))[codes]


def read_samples(columns: Columns, findings: Findings, candidate: Ints, task: Ints, passed: Mask) -> tuple[Ints, Ints]:
    """The sample that each attempt belongs to, and its place in it."""
    size, chosen = len(task), columns.sheet.tries
    group = candidate.astype(np.int64) * (int(task.max(initial=0)) + 1) + task
    attempt, run = numbers(columns, Role.ATTEMPT), numbers(columns, Role.RUN)
    standing = Standing.SETTLED
    if Role.ATTEMPT not in columns and run.any() and chosen != "repeats":
        # Runs that stop at the first pass are retries by another name.
        as_tries = _Stopping.of(passed, *_chains(group, attempt, run))
        if not chosen and as_tries.going_on < _STRAY and as_tries.late_passes:
            standing = Standing.OPEN if as_tries.late_passes >= _TELLING else Standing.CONTESTED
        if chosen or standing is Standing.OPEN:
            attempt, run = run, attempt
    order, place = _chains(group, run, attempt)
    if Role.DATE in columns and not attempt.any() and place.any() and columns.kept(Role.DATE).filled.all():
        order, place = _chains(group, run, _times(columns))
    if not place.any() and attempt.any() and run.any():
        # An id for each call is not a trial: the attempt numbers tell what belongs together.
        unsplit = _chains(group, np.zeros_like(run), attempt)
        order, place = unsplit if chosen == "retries" or _Stopping.of(passed, *unsplit).are_retries else (order, place)
    stopping = _Stopping.of(passed, order, place)
    files = [column for column, title in columns.grid.titles.items() if title == FILE]
    if not stopping.are_retries and files and attempt.any() and not run.any():
        order, place = _chains(group, columns.grid.column(files[0]).take(columns.rows).coded[0], attempt)
        stopping = _Stopping.of(passed, order, place)
    if not chosen and standing is Standing.SETTLED and _STRAY <= stopping.going_on < _SURELY_REPEATS:
        standing = Standing.CONTESTED
    if chosen == "repeats" or not (stopping.are_retries or chosen):
        place = np.zeros(size, np.int32)
    starts = place == 0
    repeated = bool((np.diff(group[order][starts]) == 0).any())
    _tell(columns, findings, standing, retried=bool(place.any()), repeated=repeated)
    sample, try_number = np.empty(size, np.int32), np.empty(size, np.int32)
    sample[order], try_number[order] = np.cumsum(starts) - 1, place
    return sample, try_number


def _times(columns: Columns) -> Ints:
    """The order of the rows in time."""
    codes, distinct = columns.kept(Role.DATE).coded
    numeric, days = distinct.floats(), read_days(distinct)
    clock = distinct.apply("replace_substring_regex", r"^.*?[T ,]+(\d\d?:)", r"\1")
    clock = clock.apply("replace_substring_regex", r"^(\d:)", r"0\1")
    clock = clock.apply("replace_substring_regex", r"(?i)^12(:.*[ap]m)$", r"00\1")
    clock = clock.apply("replace_substring_regex", r"(?i)^(.*?) ?([ap])m$", r"\2\1")
    order = np.argsort(numeric) if numeric is not None else np.lexsort((np.array(clock.texts()), days))
    return np.argsort(order)[codes]


def _chains(group: Ints, run: Ints, attempt: Ints) -> tuple[Ints, Ints]:
    """The rows in order of task, run and attempt, and each one's place among those of its task and run."""
    runs, attempts = int(run.max(initial=0)) + 1, int(attempt.max(initial=0)) + 1
    if (int(group.max(initial=0)) + 1) * runs * attempts < 2**62:
        order = np.argsort((group * runs + run) * attempts + attempt, kind="stable")
    else:
        order = np.lexsort((attempt, run, group))
    fresh = np.ones(len(order), bool)
    fresh[1:] = np.diff(group[order]) != 0
    if runs > 1:
        fresh[1:] |= np.diff(run[order]) != 0
    steps = np.arange(len(order), dtype=np.int32)
    return order, steps - np.maximum.accumulate(np.where(fresh, steps, 0))


class _Stopping(NamedTuple):
    """What a log did after a pass."""

    # Of the tasks with a pass, the share that was tried again.
    going_on: float
    # The tasks that ended with a pass after a failure.
    late_passes: int

    @classmethod
    def of(cls, passed: Mask, order: Ints, place: Ints) -> "_Stopping":
        if not place.any():
            return cls(0.0, 0)
        in_order, chain, is_followed = passed[order], np.cumsum(place == 0), np.r_[place[1:] > 0, False]

        def chains(rows: Mask) -> int:
            return int(np.count_nonzero(np.diff(chain[rows], prepend=0)))

        return cls(
            chains(in_order & is_followed) / max(chains(in_order), 1), chains(in_order & ~is_followed & (place > 0))
        )

    @property
    def are_retries(self) -> bool:
        return self.going_on < _MOSTLY_STOPS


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
