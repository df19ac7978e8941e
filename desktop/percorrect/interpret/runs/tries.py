"""Telling retries from repeats.

Retries stop at the first pass, and together are one answer to their task. Repeats go on, and each is a sample of it.
"""

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import FILE, Ints, Mask
from percorrect.document.sources import Tries
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Standing, Topic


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
    if chosen == "retries" and Role.ATTEMPT not in columns:
        attempt, run = run, attempt
    order, place = _chains(group, run, attempt)
    if not place.any() and attempt.any() and run.any():
        # An id for each call is not a trial: the attempt numbers tell what belongs together.
        unsplit = _chains(group, np.zeros_like(run), attempt)
        order, place = unsplit if chosen == "retries" or not _goes_on(passed, *unsplit) else (order, place)
    goes_on = _goes_on(passed, order, place)
    files = [column for column, title in columns.grid.titles.items() if title == FILE]
    if goes_on and files and attempt.any() and not run.any():
        order, place = _chains(group, columns.grid.column(files[0]).take(columns.rows).coded[0], attempt)
        goes_on = _goes_on(passed, order, place)
    if chosen == "repeats" or (goes_on and not chosen):
        place = np.zeros(size, np.int32)
    starts = place == 0
    repeated = bool((np.diff(group[order][starts]) == 0).any())
    _tell(columns, findings, retried=bool(place.any()), repeated=repeated)
    sample, try_number = np.empty(size, np.int32), np.empty(size, np.int32)
    sample[order], try_number[order] = np.cumsum(starts) - 1, place
    return sample, try_number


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


def _goes_on(passed: Mask, order: Ints, place: Ints) -> bool:
    return bool((passed[order][:-1] & (place[1:] > 0)).any())


def _tell(columns: Columns, findings: Findings, *, retried: bool, repeated: bool) -> None:
    if retried or repeated:
        kinds: tuple[Tries, ...] = ("retries", "repeats")
        options = [columns.answers.setting(Answer.TRIES, kind, tries=kind) for kind in kinds]
        code = Code.REPEATS if not retried else Code.RETRIES_IN_TRIALS if repeated else Code.RETRIES
        findings.decide(
            Topic.TRIES, Standing.SETTLED, Notice(Level.ASSUMPTION, code), options[not retried], others=options
        )
