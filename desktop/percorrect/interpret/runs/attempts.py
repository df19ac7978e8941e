"""A run table's rows as attempts: whose each is, whether it passed, and what it cost."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache, partial

import numpy as np

from percorrect.core import progress
from percorrect.core.figures import count, percent, plain
from percorrect.core.roles import Role
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.document.value import Document, Logs
from percorrect.interpret import prices
from percorrect.interpret.columns import money, tokens
from percorrect.interpret.columns.view import View
from percorrect.interpret.notices import Choice, Level
from percorrect.interpret.runs import tries
from percorrect.interpret.values import headers, labels, outcomes
from percorrect.interpret.values.dates import Days, read_days
from percorrect.interpret.values.labels import Parts


@dataclass(frozen=True)
class Rows:
    """Arrays with an entry for each attempt. Those that a log does not give are NaN, and take no memory."""

    candidate: Ints
    task: Ints
    category: Ints
    # A sample is one repeat, or one whole chain of retries; `try_number` counts from 0 within it.
    sample: Ints
    try_number: Ints
    passed: Mask
    cost: Floats
    # 1 where the answer was empty or cut off.
    wasted: Floats
    latency: Floats
    input_tokens: Floats
    cached_tokens: Floats


@dataclass(frozen=True)
class Entrant:
    """What a log says of one candidate as a whole."""

    parts: Parts
    currencies: frozenset[str]
    day: np.datetime64
    # Its tasks have ids, so it can be compared task by task.
    paired: bool
    waits_for_price: bool


@dataclass(frozen=True)
class Attempts:
    """Rows, and the labels that their codes stand for."""

    rows: Rows
    entrants: list[Entrant]
    tasks: Column
    categories: list[str]


def read_attempts(view: View, logs: Logs) -> Attempts:
    """The attempts in the rows to rank."""
    _leave_out_unusable(view)
    _tell_guesses(view)
    size = len(view.rows)
    model, models = (
        labels.read_labels(view.kept(Role.NAME))
        if Role.NAME in view
        else (np.zeros(size, np.int32), [view.source.name])
    )
    candidate, parts = _candidates(view, model, models)
    category, categories = (
        labels.read_labels(view.kept(Role.CATEGORY)) if Role.CATEGORY in view else (np.zeros(size, np.int32), [""])
    )
    errored = _says(
        view, Role.ERROR, lambda cell: bool(cell) and cell.casefold() not in headers.vocabulary("outcomes", "no_error")
    )
    passed = _passed(view, logs, errored)
    counts = cache(partial(tokens.read_tokens, view, model, models))
    cost, waiting, currencies = _costs(view, logs, passed, errored, candidate, model, models, counts)
    progress.report("Matching attempts to their tasks")
    task, tasks = _tasks(view, candidate, category, categories)
    sample, try_number = tries.read_samples(view, candidate, task, passed)
    unknown = np.broadcast_to(np.nan, size)
    cached = view.has_tokens and Role.CACHED_TOKENS in view
    rows = Rows(
        candidate,
        task,
        category,
        sample,
        try_number,
        passed,
        cost,
        wasted=_wasted(view, passed) if Role.STOP in view else unknown,
        latency=_latency(view) if Role.LATENCY in view else unknown,
        input_tokens=counts()[: tokens.VISIBLE].sum(axis=0) if cached else unknown,
        cached_tokens=counts()[tokens.CACHED].copy() if cached else unknown,
    )
    waits = np.bincount(candidate[waiting], minlength=len(parts)) > 0
    entrants = [
        Entrant(own, signs, day, paired=Role.TASK in view, waits_for_price=bool(wait))
        for own, signs, day, wait in zip(parts, currencies, _days(view, candidate, len(parts)), waits, strict=True)
    ]
    return Attempts(rows, entrants, tasks, categories)


def _leave_out_unusable(view: View) -> None:
    usable = view[Role.NAME].filled.copy() if Role.NAME in view else np.ones(len(view.ids), bool)
    if nameless := int((~usable[view.rows]).sum()):
        view.tell(Level.CAUTION, f"{count(nameless, 'attempt')} without a model name left out.", view="data")
    if Role.TASK in view:
        # A log's own header and summary lines.
        stray = usable & ~view[Role.TASK].filled & ~view[Role.OUTCOME].filled
        usable &= ~stray
        if lines := int(stray[view.rows].sum()):
            view.tell(Level.CAUTION, f"{count(lines, 'row')} with neither a task nor an outcome left out.", view="data")
    if flaws := view.flaws():
        usable[list(flaws)] = False
        text = f"{count(len(flaws), 'attempt')} left out, first row {min(flaws) + 1}: {flaws[min(flaws)]}."
        view.tell(Level.CAUTION, text, view="data")
    view.rows = view.rows[usable[view.rows]]


def _tell_guesses(view: View) -> None:
    for role, what in ((Role.NAME, "Names are"), (Role.AGENT, "Agents are"), (Role.EFFORT, "Variants are")):
        if role in view.roles.guessed:
            view.tell_guess(role, what)
    if view.roles.others.get(Role.OUTCOME):
        view.tell_guess(Role.OUTCOME, "Passes are")
    if Role.COST in view.roles.guessed or view.roles.others.get(Role.COST):
        view.tell_guess(Role.COST, "The cost is")
    if Role.TASK not in view and Role.ATTEMPT not in view:
        view.tell(
            Level.NOTE, "No column is a task id, so each row is a task of its own.", option="--column task=HEADER"
        )


def _candidates(view: View, model: Ints, models: list[str]) -> tuple[Ints, list[Parts]]:
    candidate, parts = model, [(name, "", "") for name in models]
    for place, role in ((1, Role.AGENT), (2, Role.EFFORT)):
        if role in view:
            codes, names = labels.read_labels(view.kept(role))
            pairs, candidate = np.unique(candidate.astype(np.int64) * len(names) + codes, return_inverse=True)
            split = [(parts[pair // len(names)], names[pair % len(names)]) for pair in pairs.tolist()]
            parts = [(own[0], label, "") if place == 1 else (own[0], own[1], label) for own, label in split]
    return candidate, parts


def _says(view: View, role: Role, test: Callable[[str], bool]) -> Mask:
    if role not in view:
        return np.zeros(len(view.rows), bool)
    codes, distinct = view.kept(role).coded
    return np.array([test(cell) for cell in distinct.texts()], bool)[codes]


def _passed(view: View, logs: Logs, errored: Mask) -> Mask:
    everyone = outcomes.read_scores(view[Role.OUTCOME])
    view.flag(Role.OUTCOME, ~np.isfinite(everyone) & view[Role.OUTCOME].filled, "is neither a pass nor a failure")
    scores = np.where(np.isfinite(everyone), everyone, np.nan)[view.rows]
    best = float(np.nanmax(scores, initial=0))
    perfect = view.sheet.rate_out_of or headers.out_of(view.header(Role.OUTCOME))
    if not perfect and best > 1:
        text = f"{view.quoted(Role.OUTCOME)} goes up to {plain(best)}. What is a perfect score?"
        choices = tuple(view.choice(plain(top), rate_out_of=top) for top in sorted({1.0, best, max(best, 100.0)}))
        view.tell(Level.QUESTION, text, choices, option="--rate-out-of N")
    scores /= perfect or max(best, 1)
    passed: Mask = scores >= logs.pass_mark - 1e-6
    if partial_credit := int(((scores > 0) & (scores < 1 - 1e-6)).sum()):
        marks = (mark for mark in (1.0, 0.9, 0.75, 0.5) if mark != logs.pass_mark)
        choices = tuple(Choice(f"Pass at {percent(m, 0)}", partial(Document.with_logs, pass_mark=m)) for m in marks)
        text = f"{count(partial_credit, 'attempt')} got partial credit. A pass takes {percent(logs.pass_mark, 0)}."
        view.tell(Level.ASSUMPTION, text, choices, option="--pass-mark PERCENT")
    if unscored := int((np.isnan(scores) & ~errored).sum()):
        text = f"{count(unscored, 'attempt')} without a readable outcome: billed, and not counted as passed."
        view.tell(Level.CAUTION, text, view="data")
    if errors := int(errored.sum()):
        view.tell(Level.NOTE, f"{count(errors, 'attempt')} errored: still billed, and the recorded outcome stands.")
    return passed


def _costs(
    view: View,
    logs: Logs,
    passed: Mask,
    errored: Mask,
    candidate: Ints,
    model: Ints,
    models: list[str],
    counts: Callable[[], Floats],
) -> tuple[Floats, Mask, list[frozenset[str]]]:
    amounts, _, codes, signs = money.read_amounts(view)
    batch = headers.tasks_in(view.sheet.cost_unit or headers.cost_unit(view.header(Role.COST))) or 1
    cost, codes = amounts[view.rows] / batch, codes[view.rows]
    # A call that failed before it used a token really costs nothing. Any other zero was just not metered.
    zero = np.flatnonzero(cost == 0)
    if len(zero):
        metered = np.bincount(candidate[cost > 0], minlength=candidate.max() + 1) > 0
        given, output = (tokens.token_count(view, role)[zero] for role in (Role.INPUT_TOKENS, Role.OUTPUT_TOKENS))
        used = np.fmax(given, output)
        unused = ~passed[zero] & np.where(np.isnan(used), errored[zero], used == 0)
        cost[zero[~(unused & metered[candidate[zero]])]] = np.nan
        if free := int((cost == 0).sum()):
            view.tell(Level.CAUTION, f"{count(free, 'failed attempt')} logged at no cost, and taken as such.")
    pairs = np.flatnonzero(np.bincount((candidate.astype(np.int64) * len(signs) + codes)[cost > 0]))
    currencies: list[frozenset[str]] = [frozenset()] * (int(candidate.max(initial=-1)) + 1)
    for own, sign in zip(*np.divmod(pairs, len(signs)), strict=True):
        currencies[own] |= {signs[sign]} - {""}
    waiting = np.zeros(len(cost), bool)
    if view.has_tokens and (logs.prices or logs.reprice or np.isnan(cost).any()):
        dollars = np.array([own <= {"USD"} for own in currencies], bool)[candidate]
        priced, waiting = prices.price_rows(view, logs, cost, counts, model, models, dollars)
        listed = np.array([name not in logs.prices for name in models], bool)[model] & (priced != cost) & (priced > 0)
        for own in np.unique(candidate[listed]):
            currencies[own] |= {"USD"}
        cost = priced
    elif Role.COST not in view and not view.has_tokens:
        money.ask_for_cost(view)
    return cost, waiting, currencies


def _tasks(view: View, candidate: Ints, category: Ints, categories: list[str]) -> tuple[Ints, Column]:
    """Codes and names of the tasks. A row without a task id starts a task, unless it is numbered as a retry."""
    named = view.kept(Role.TASK)
    task, names = named.coded
    of_task = np.zeros(len(names), category.dtype)
    labelled = category != (categories.index("") if "" in categories else -1)
    of_task[task[labelled]] = category[labelled]
    if Role.TASK in view and (of_task[task] != category)[labelled].any():
        # Task 1 of one category is not task 1 of another.
        separator = Column.of(["/"]).array[0]
        task, names = named.apply(
            "binary_join_element_wise", Column.of(categories).take(category).array, separator
        ).coded
    blank = np.flatnonzero(~named.filled)
    if len(blank):
        blank = blank[np.argsort(candidate[blank], kind="stable")]
        number = tries.numbers(view, Role.ATTEMPT)[blank]
        fresh = np.r_[True, (np.diff(number) <= 0) | (np.diff(candidate[blank]) != 0)]
        task = task.copy()
        task[blank] = len(names) + np.cumsum(fresh) - 1
        names = Column.concat([names, Column.repeat("", int(fresh.sum()))])
    return task, names


def _wasted(view: View, passed: Mask) -> Floats:
    cut_off = _says(
        view, Role.STOP, lambda cell: bool(re.search(headers.vocabulary("outcomes", "cut_off"), cell, re.I))
    )
    return (cut_off & ~passed).astype(float)


def _latency(view: View) -> Floats:
    cells = view.numbers(Role.LATENCY)
    unit = 0.001 if re.search(r"\b(?:ms|milliseconds)\b", headers.words(view.header(Role.LATENCY))) else 1.0
    seconds: Floats = cells.value * (np.nan_to_num(cells.part("seconds"), nan=unit) if cells.has("seconds") else unit)
    return seconds[view.rows]


def _days(view: View, candidate: Ints, size: int) -> Days:
    """The day of each candidate's last dated attempt."""
    if Role.DATE not in view:
        return np.full(size, np.datetime64("NaT", "D"))
    dates = view.kept(Role.DATE)
    last = np.full(size, len(dates))
    last[candidate[dates.filled]] = np.flatnonzero(dates.filled)
    return read_days(Column.of([dates[row] if row < len(dates) else "" for row in last]))


def join(logs: Sequence[Attempts]) -> Attempts:
    """Several tables' attempts as one log, matched by the names of models, tasks and categories."""
    if len(logs) == 1:
        return logs[0]
    everyone = [entrant for log in logs for entrant in log.entrants]
    candidate, _ = labels.encode([tuple(part.casefold() for part in entrant.parts) for entrant in everyone])
    merged: dict[int, Entrant] = {}
    for code, entrant in zip(candidate.tolist(), everyone, strict=True):
        other = merged.get(code, entrant)
        merged[code] = Entrant(
            other.parts,
            other.currencies | entrant.currencies,
            np.fmax(other.day, entrant.day),
            other.paired and entrant.paired,
            other.waits_for_price or entrant.waits_for_price,
        )
    category, categories = labels.encode([name for log in logs for name in log.categories])
    named = Column.concat([log.tasks for log in logs])
    task, tasks = named.coded
    task = np.where(named.filled, task, len(tasks) + np.arange(len(named)))
    recoded = {
        "candidate": (candidate, [len(log.entrants) for log in logs]),
        "category": (category, [len(log.categories) for log in logs]),
        "task": (task, [len(log.tasks) for log in logs]),
    }
    samples = [int(log.rows.sample.max(initial=-1)) + 1 for log in logs]
    recoded["sample"] = (np.arange(sum(samples)), samples)
    arrays = {}
    for name in (item.name for item in fields(Rows)):
        parts = [getattr(log.rows, name) for log in logs]
        if name in recoded:
            codes, sizes = recoded[name]
            parts = [codes[start + part] for start, part in zip(np.cumsum([0, *sizes]), parts, strict=False)]
        arrays[name] = np.concatenate(parts)
    return Attempts(Rows(**arrays), list(merged.values()), tasks, categories)
