"""A run table's rows as attempts: whose each is, whether it passed, and what it cost."""

import re
from dataclasses import replace

import numpy as np

from percorrect.core import progress
from percorrect.core.arrays import combined, rows_where, uniform
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.pieces import to_arrow, to_numpy
from percorrect.core.roles import Role
from percorrect.core.table import Column, Floats, Ints, Mask, scalar
from percorrect.interpret.columns import cost_column, money
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import read_figures
from percorrect.interpret.columns.prices import read_prices
from percorrect.interpret.facts import CACHED, VISIBLE, Attempts, Log, LogEntrant
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Standing, Topic
from percorrect.interpret.runs import outcome_column, spend, tries
from percorrect.interpret.runs.entrants import read_entrants
from percorrect.interpret.runs.passes import read_passes
from percorrect.interpret.values import headers, labels
from percorrect.interpret.values.dates import read_days


def read_log(columns: Columns, findings: Findings, name: str, pass_mark: float | None) -> tuple[Log | None, Columns]:
    """The attempts in the rows to rank, and the columns with only those rows. `name` stands for an unnamed model."""
    columns = replace(columns, rows=_usable_rows(columns, findings))
    columns = replace(columns, rows=_without_the_lost(columns, findings, name))
    if not len(columns.rows):
        return None, columns
    every_row = columns = outcome_column.with_own_scorer(columns)
    _settle_columns(columns, findings)
    model, models = _labels(columns, Role.NAME, name)
    whose, parts = read_entrants(columns, model, models)
    answered = spend.is_attempt(columns)
    kept = slice(None) if answered.all() else answered
    columns, entrant = replace(columns, rows=columns.rows[kept]), whose[kept]
    category, categories = _labels(columns, Role.CATEGORY, "")
    passed = read_passes(columns, findings, pass_mark, spend.errored(columns))
    failed = ~answered
    failed[kept] = ~passed
    lines = spend.read_lines(every_row, findings, whose, model, models, failed)
    progress.report("Matching attempts to their tasks")
    task, tasks = _tasks(columns, entrant, category, categories)
    sample, try_number = tries.read_samples(columns, findings, entrant, task, passed)
    unknown = uniform(np.nan, len(columns.rows))
    counts = lines.tokens()[:, kept] if lines.tokens and Role.CACHED_TOKENS in columns else None
    attempts = Attempts(
        entrant,
        task,
        category,
        sample,
        try_number,
        passed,
        lines.cost[kept],
        wasted=_wasted(columns, passed) if Role.STOP in columns else unknown,
        latency=_latency(columns, findings) if Role.LATENCY in columns else unknown,
        input_tokens=unknown if counts is None else counts[:VISIBLE].sum(axis=0),
        cached_tokens=unknown if counts is None else counts[CACHED].copy(),
    )
    vendors, days = (_last_given(columns, role, entrant, len(parts)) for role in (Role.VENDOR, Role.DATE))
    entrants = [
        LogEntrant(own.name, own.agent, own.effort, vendor, day, Role.TASK in columns, own.host, own.settings)
        for own, vendor, day in zip(parts, vendors.texts(), read_days(days), strict=True)
    ]
    prices = read_prices(every_row, findings, needed=not money.cost_columns(columns))
    return Log(attempts, entrants, tasks, categories, lines, prices), columns


def _without_the_lost(columns: Columns, findings: Findings, name: str) -> Ints:
    """The rows to rank, less those of entrants that have spend but not one answer."""
    if (answered := spend.is_attempt(columns)).all():
        return columns.rows
    if lost := int((~answered & spend.errored(columns)).sum()):
        findings.tell(Level.CAUTION, Code.LOST_ATTEMPTS, attempts=lost)
    entrant, parts = read_entrants(columns, *_labels(columns, Role.NAME, name))
    has_answers = np.bincount(entrant[answered], minlength=len(parts)) > 0
    if names := [labels.full_name(*own[:3]) for own, has in zip(parts, has_answers, strict=True) if not has]:
        findings.tell(Level.CAUTION, Code.ALL_ATTEMPTS_LOST, names=names)
    return columns.rows[has_answers[entrant]]


def _usable_rows(columns: Columns, findings: Findings) -> Ints:
    usable = columns.mask()
    if Role.NAME in columns and (nameless := int(np.count_nonzero(usable & ~columns[Role.NAME].filled))):
        usable &= columns[Role.NAME].filled
        findings.tell(Level.CAUTION, Code.NAMELESS_ATTEMPTS, attempts=nameless)
    if Role.TASK in columns and Role.TOOL not in columns:
        # A log's own header and summary lines.
        stray = usable & ~columns[Role.TASK].filled & ~columns[Role.OUTCOME].filled
        usable &= ~stray
        if lines := int(np.count_nonzero(stray)):
            findings.tell(Level.CAUTION, Code.STRAY_ROWS, rows=lines)
    if flaws := columns.grid.flaws():
        usable[list(flaws)] = False
        findings.tell(
            Level.CAUTION, Code.FLAWED_ATTEMPTS, attempts=len(flaws), row=min(flaws) + 1, reason=flaws[min(flaws)]
        )
    return rows_where(usable)


def _settle_columns(columns: Columns, findings: Findings) -> None:
    for role, code in (
        (Role.NAME, Code.NAMES_FROM),
        (Role.AGENT, Code.VARIANTS_FROM),
        (Role.EFFORT, Code.VARIANTS_FROM),
    ):
        if role in columns and (role is Role.NAME or role in columns.roles.guessed):
            column = columns.id(role)
            notice = (
                Notice(Level.ASSUMPTION, code, column=columns.title(role)) if role in columns.roles.guessed else None
            )
            others = columns.answers.columns(role, columns.roles.others.get(role, ()))
            others += [columns.answers.column(Role.IGNORE, column)] if notice else []
            topic = Topic.NAME if role is Role.NAME else Topic.VARIANT
            findings.decide(
                topic, Standing.SETTLED, notice, columns.answers.column(role, column), others=others, column=column
            )
    cost_column.settle(columns, findings)
    if Role.TASK not in columns and Role.ATTEMPT not in columns:
        findings.tell(Level.NOTE, Code.NO_TASK_IDS)


def _labels(columns: Columns, role: Role, otherwise: str) -> tuple[Ints, list[str]]:
    return (
        labels.read_labels(columns.kept(role))
        if role in columns
        else (np.zeros(len(columns.rows), np.int16), [otherwise])
    )


def _tasks(columns: Columns, entrant: Ints, category: Ints, categories: list[str]) -> tuple[Ints, Column]:
    """Codes and names of the tasks. A row without a task id starts a task, unless it is numbered as a retry."""
    named = columns.kept(Role.TASK)
    task, names = named.recall(_named_tasks, category, categories if Role.TASK in columns else [])
    blank = np.flatnonzero(~named.filled)
    if len(blank):
        blank = blank[np.argsort(entrant[blank], kind="stable")]
        number = tries.numbers(columns, Role.ATTEMPT)[blank]
        fresh = np.r_[True, (np.diff(number) <= 0) | (np.diff(entrant[blank]) != 0)]
        task = task.copy()
        task[blank] = len(names) + np.cumsum(fresh) - 1
        names = Column.concat([names, Column.repeat("", int(fresh.sum()))])
    return task, names


def _named_tasks(named: Column, category: Ints, categories: list[str]) -> tuple[Ints, Column]:
    """Task 1 of one category is not task 1 of another."""
    task, names = named.coded
    if not _recur_across(task, category, categories):
        return task, names
    pairs = to_arrow(combined(task, category)).dictionary_encode()
    task, category = np.divmod(to_numpy(pairs.dictionary.cast("int64"), np.int64), int(category.max()) + 1)
    places = Column.of(categories).take(category).array
    codes, names = names.take(task).apply("binary_join_element_wise", places, scalar("/")).coded
    return codes[to_numpy(pairs.indices, np.int32)], names


def _recur_across(task: Ints, category: Ints, categories: list[str]) -> bool:
    """Whether any task id stands in two categories."""
    if sum(map(bool, categories)) < 2:
        return False
    if "" in categories:
        labelled = category != categories.index("")
        task, category = task[labelled], category[labelled]
    of_task = np.zeros(int(task.max()) + 1, category.dtype)
    of_task[task] = category
    return bool((of_task[task] != category).any())


def _wasted(columns: Columns, passed: Mask) -> Floats:
    signs = headers.vocabulary("outcomes", "cut_off")
    cut_off = columns.says(Role.STOP, lambda cell: bool(re.search(signs, cell, re.I)))
    return (cut_off & ~passed).astype(float)


def _latency(columns: Columns, findings: Findings) -> Floats:
    cells = read_figures(columns, findings, Role.LATENCY)
    unit = 0.001 if re.search(r"\b(?:ms|milliseconds)\b", headers.words(columns.header(Role.LATENCY))) else 1.0
    seconds: Floats = cells.value * (np.nan_to_num(cells.part("seconds"), nan=unit) if cells.has("seconds") else unit)
    return columns.ranked(seconds)


def _last_given(columns: Columns, role: Role, entrant: Ints, size: int) -> Column:
    """For each entrant, the last of its cells that is not blank."""
    if role not in columns:
        return Column.repeat("", size)
    cells = columns.kept(role)
    last, rows = np.full(size, len(cells)), rows_where(cells.filled)
    last[entrant if len(rows) == len(cells) else entrant[rows]] = rows
    return Column.of([cells[row] if row < len(cells) else "" for row in last])
