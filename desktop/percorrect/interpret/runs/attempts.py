"""A run table's rows as attempts: whose each is, whether it passed, and what it cost."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from percorrect.core import progress
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.interpret.columns import cost_column, money, tokens
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import read_figures
from percorrect.interpret.columns.prices import read_prices
from percorrect.interpret.facts import CACHED, VISIBLE, Attempts, Log, LogEntrant
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Standing, Topic
from percorrect.interpret.runs import tries
from percorrect.interpret.runs.passes import read_passes
from percorrect.interpret.values import headers, labels, units
from percorrect.interpret.values.dates import read_days


def read_log(columns: Columns, findings: Findings, name: str, pass_mark: float | None) -> tuple[Log | None, Columns]:
    """The attempts in the rows to rank, and the columns with only those rows. `name` stands for an unnamed model."""
    columns = replace(columns, rows=_usable_rows(columns, findings))
    if not (size := len(columns.rows)):
        return None, columns
    _settle_columns(columns, findings)
    model, models = _labels(columns, Role.NAME, name)
    entrant, parts = _entrants(columns, model, models)
    category, categories = _labels(columns, Role.CATEGORY, "")
    no_error = headers.vocabulary("outcomes", "no_error")
    errored = _says(columns, Role.ERROR, lambda cell: bool(cell) and cell.casefold() not in no_error)
    passed = read_passes(columns, findings, pass_mark, errored)
    cost, currency, currencies = _costs(columns, findings, passed, errored, entrant)
    progress.report("Matching attempts to their tasks")
    task, tasks = _tasks(columns, entrant, category, categories)
    sample, try_number = tries.read_samples(columns, findings, entrant, task, passed)
    counts = cache(partial(tokens.read_tokens, columns, findings, model, models))
    unknown = np.broadcast_to(np.nan, size)
    cached = columns.splits_tokens and Role.CACHED_TOKENS in columns
    attempts = Attempts(
        entrant,
        task,
        category,
        sample,
        try_number,
        passed,
        cost,
        wasted=_wasted(columns, passed) if Role.STOP in columns else unknown,
        latency=_latency(columns, findings) if Role.LATENCY in columns else unknown,
        input_tokens=counts()[:VISIBLE].sum(axis=0) if cached else unknown,
        cached_tokens=counts()[CACHED].copy() if cached else unknown,
    )
    vendors, days = (_last_given(columns, role, entrant, len(parts)) for role in (Role.VENDOR, Role.DATE))
    entrants = [
        LogEntrant(*own, vendor, day, paired=Role.TASK in columns)
        for own, vendor, day in zip(parts, vendors.texts(), read_days(days), strict=True)
    ]
    log = Log(
        attempts,
        entrants,
        tasks,
        categories,
        currency,
        currencies,
        tokens=counts if columns.splits_tokens else None,
        days=lambda rows: read_days(columns.kept(Role.DATE).take(rows)),
        prices=read_prices(columns, findings, needed=not money.cost_columns(columns)),
    )
    return log, columns


def _usable_rows(columns: Columns, findings: Findings) -> Ints:
    rows = columns.rows
    usable = columns[Role.NAME].filled.copy() if Role.NAME in columns else np.ones(len(columns.grid), bool)
    if nameless := int((~usable[rows]).sum()):
        findings.tell(Level.CAUTION, Code.NAMELESS_ATTEMPTS, attempts=nameless)
    if Role.TASK in columns:
        # A log's own header and summary lines.
        stray = usable & ~columns[Role.TASK].filled & ~columns[Role.OUTCOME].filled
        usable &= ~stray
        if lines := int(stray[rows].sum()):
            findings.tell(Level.CAUTION, Code.STRAY_ROWS, rows=lines)
    if flaws := columns.grid.flaws():
        usable[list(flaws)] = False
        findings.tell(
            Level.CAUTION, Code.FLAWED_ATTEMPTS, attempts=len(flaws), row=min(flaws) + 1, reason=flaws[min(flaws)]
        )
    return rows[usable[rows]]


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
        else (np.zeros(len(columns.rows), np.int32), [otherwise])
    )


def _entrants(
    columns: Columns, model: Ints, models: list[str]
) -> tuple[Ints, list[tuple[str, str | None, str | None]]]:
    """Each attempt's entrant, and each entrant's model, agent and effort."""
    entrant = model
    parts: list[tuple[str, str | None, str | None]] = [(name, None, None) for name in models]
    for role in (Role.AGENT, Role.EFFORT):
        if role in columns:
            codes, names = labels.read_labels(columns.kept(role))
            pairs, entrant = np.unique(entrant.astype(np.int64) * len(names) + codes, return_inverse=True)
            split = [(parts[pair // len(names)], names[pair % len(names)]) for pair in pairs.tolist()]
            parts = [(own[0], label, None) if role is Role.AGENT else (own[0], own[1], label) for own, label in split]
    return entrant, parts


def _says(columns: Columns, role: Role, test: Callable[[str], bool]) -> Mask:
    if role not in columns:
        return np.zeros(len(columns.rows), bool)
    codes, distinct = columns.kept(role).coded
    return np.array([test(cell) for cell in distinct.texts()], bool)[codes]


def _costs(
    columns: Columns, findings: Findings, passed: Mask, errored: Mask, entrant: Ints
) -> tuple[Floats, Ints, list[str]]:
    """Each attempt's logged cost, and its index into a list of currencies."""
    if (amounts := money.read_costs(columns, findings)) is None:
        return np.full(len(passed), np.nan), np.zeros(len(passed), np.int16), [""]
    batch = units.tasks_in(columns.sheet.cost_unit or units.cost_unit(columns.header(Role.COST))) or 1
    cost = amounts.value[columns.rows] / batch
    # A call that failed before it used a token really costs nothing. Any other zero was just not metered.
    if len(zero := np.flatnonzero(cost == 0)):
        metered = np.bincount(entrant[cost > 0], minlength=entrant.max() + 1) > 0
        given, output = (
            tokens.token_count(columns, findings, role)[zero] for role in (Role.INPUT_TOKENS, Role.OUTPUT_TOKENS)
        )
        used = np.fmax(given, output)
        unused = ~passed[zero] & np.where(np.isnan(used), errored[zero], used == 0)
        cost[zero[~(unused & metered[entrant[zero]])]] = np.nan
        if free := int((cost == 0).sum()):
            findings.tell(Level.CAUTION, Code.FREE_FAILURES, attempts=free)
    return cost, amounts.codes[columns.rows], amounts.currencies.tolist()


def _tasks(columns: Columns, entrant: Ints, category: Ints, categories: list[str]) -> tuple[Ints, Column]:
    """Codes and names of the tasks. A row without a task id starts a task, unless it is numbered as a retry."""
    named = columns.kept(Role.TASK)
    task, names = named.coded
    of_task = np.zeros(len(names), category.dtype)
    labelled = category != (categories.index("") if "" in categories else -1)
    of_task[task[labelled]] = category[labelled]
    if Role.TASK in columns and (of_task[task] != category)[labelled].any():
        # Task 1 of one category is not task 1 of another.
        separator = Column.of(["/"]).array[0]
        task, names = named.apply(
            "binary_join_element_wise", Column.of(categories).take(category).array, separator
        ).coded
    blank = np.flatnonzero(~named.filled)
    if len(blank):
        blank = blank[np.argsort(entrant[blank], kind="stable")]
        number = tries.numbers(columns, Role.ATTEMPT)[blank]
        fresh = np.r_[True, (np.diff(number) <= 0) | (np.diff(entrant[blank]) != 0)]
        task = task.copy()
        task[blank] = len(names) + np.cumsum(fresh) - 1
        names = Column.concat([names, Column.repeat("", int(fresh.sum()))])
    return task, names


def _wasted(columns: Columns, passed: Mask) -> Floats:
    cut_off = _says(
        columns, Role.STOP, lambda cell: bool(re.search(headers.vocabulary("outcomes", "cut_off"), cell, re.I))
    )
    return (cut_off & ~passed).astype(float)


def _latency(columns: Columns, findings: Findings) -> Floats:
    cells = read_figures(columns, findings, Role.LATENCY)
    unit = 0.001 if re.search(r"\b(?:ms|milliseconds)\b", headers.words(columns.header(Role.LATENCY))) else 1.0
    seconds: Floats = cells.value * (np.nan_to_num(cells.part("seconds"), nan=unit) if cells.has("seconds") else unit)
    return seconds[columns.rows]


def _last_given(columns: Columns, role: Role, entrant: Ints, size: int) -> Column:
    """For each entrant, the last of its cells that is not blank."""
    if role not in columns:
        return Column.repeat("", size)
    cells = columns.kept(role)
    last = np.full(size, len(cells))
    last[entrant[cells.filled]] = np.flatnonzero(cells.filled)
    return Column.of([cells[row] if row < len(cells) else "" for row in last])
