"""Run tables made into one, and what their entrants are called."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from percorrect.catalog.pricing import Quote
from percorrect.core import prose
from percorrect.core.reasons import Reason
from percorrect.core.run_table import SETTINGS_SEPARATOR
from percorrect.core.table import Column
from percorrect.interpret.facts import Attempts, Entrants, Log, LogEntrant
from percorrect.interpret.values import labels


@dataclass(frozen=True)
class Billed:
    """What pricing found of an entrant."""

    entrant: LogEntrant
    # Why none of its costs can be known, should that be so; or why they cannot be used at all.
    if_unknown: Reason | None = None
    unusable: Reason | None = None
    # Its price, where its tokens are the buyer's and not the log's.
    estimate: Quote | None = None


@dataclass(frozen=True, eq=False)
class Ledger:
    """Attempts, and the labels that their codes stand for."""

    attempts: Attempts
    entrants: list[Billed]
    tasks: Column
    categories: list[str]


def named(entrants: Sequence[LogEntrant]) -> Entrants:
    """The names of a log's entrants. An effort that they all share is no part of a name."""

    def part(values: list[str | None], *, shown: bool) -> list[str] | None:
        return [value or "" for value in values] if shown else None

    names, agents, efforts = ([getattr(own, key) for own in entrants] for key in ("name", "agent", "effort"))
    if len({own or "" for own in efforts}) == 1:
        efforts = [None] * len(efforts)
    efforts = [", ".join(filter(None, own)) for own in zip(efforts, _differences(entrants), strict=True)]
    told = part(agents, shown=any(agents)), part(efforts, shown=any(efforts))
    shown = list(map(labels.full_name, names, *(own or [""] * len(names) for own in told)))
    return Entrants(names, *told, shown, [own.vendor for own in entrants])


def _differences(entrants: Sequence[LogEntrant]) -> list[str]:
    """For each, the host and the settings that tell it from others of the same model, agent and effort."""
    keys = [(own.name, own.agent or "", own.effort or "") for own in entrants]
    entries = [[own.host, *own.settings.split(SETTINGS_SEPARATOR)] for own in entrants]
    shared: dict[tuple[str, str, str], set[str]] = {}
    for key, own in zip(keys, entries, strict=True):
        shared[key] = shared.get(key, set(own)) & set(own)
    return [
        ", ".join(entry for entry in own if entry and entry not in shared[key])
        for key, own in zip(keys, entries, strict=True)
    ]


def is_costless(log: Log) -> bool:
    """Whether no attempt has a cost, or the tokens to work one out."""
    return log.lines.tokens is None and bool(np.isnan(log.lines.cost).all())


def merged(logs: Sequence[Ledger]) -> Ledger:
    """Several tables' attempts as one log, matched by the names of models, tasks and categories."""
    if len(logs) == 1:
        return logs[0]
    everyone = [own for log in logs for own in log.entrants]
    described = [own.entrant for own in everyone]
    keys = [(own.name, own.agent or "", own.effort or "", own.host, own.settings) for own in described]
    entrant, _ = labels.encode([tuple(part.casefold() for part in key) for key in keys])
    entrants: dict[int, Billed] = {}
    for code, own in zip(entrant.tolist(), everyone, strict=True):
        entrants[code] = _both(entrants.get(code, own), own)
    category, categories = labels.encode([name for log in logs for name in log.categories])
    named = Column.concat([log.tasks for log in logs])
    # A log that was saved has digests for the prompts that a newer one still has in full.
    task, tasks = (prose.as_ids(named) if prose.has_digests(named) else named).coded
    task = np.where(named.filled, task, len(tasks) + np.arange(len(named)))
    recoded = {
        "entrant": (entrant, [len(log.entrants) for log in logs]),
        "category": (category, [len(log.categories) for log in logs]),
        "task": (task, [len(log.tasks) for log in logs]),
    }
    samples = [int(log.attempts.sample.max(initial=-1)) + 1 for log in logs]
    recoded["sample"] = (np.arange(sum(samples)), samples)
    arrays = {}
    for name in (item.name for item in fields(Attempts)):
        parts = [getattr(log.attempts, name) for log in logs]
        if name in recoded:
            codes, sizes = recoded[name]
            parts = [codes[start + part] for start, part in zip(np.cumsum([0, *sizes]), parts, strict=False)]
        arrays[name] = np.concatenate(parts)
    return Ledger(Attempts(**arrays), list(entrants.values()), tasks, categories)


def _both(first: Billed, second: Billed) -> Billed:
    one, other = first.entrant, second.entrant
    return Billed(
        replace(
            one, vendor=one.vendor or other.vendor, day=np.fmax(one.day, other.day), paired=one.paired and other.paired
        ),
        first.if_unknown or second.if_unknown,
        first.unusable or second.unusable,
        first.estimate or second.estimate,
    )
