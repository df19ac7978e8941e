"""Whose each row of a run table is. Model, agent, effort, host and settings each make a candidate of their own."""

from typing import NamedTuple

import numpy as np

from percorrect.core.addresses import host_of
from percorrect.core.roles import Role
from percorrect.core.table import Column, Ints
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.values import headers, labels

_MOST_TASKS = 0.9


class Parts(NamedTuple):
    """The fields are those of a `LogEntrant`."""

    name: str
    agent: str | None = None
    effort: str | None = None
    host: str = ""
    settings: str = ""


def read_entrants(columns: Columns, model: Ints, models: list[str]) -> tuple[Ints, list[Parts]]:
    """Each row's entrant, and what each entrant is."""
    entrant, parts = model, [Parts(name) for name in models]
    cells = {role.value: columns.kept(role) for role in (Role.AGENT, Role.EFFORT, Role.SETTINGS) if role in columns}
    if (hosts := _hosts(columns)) is not None:
        cells["host"] = hosts
    if (
        Role.SERVICE_TIER in columns
        and Role.TASK in columns
        and not {Role.TOOL, Role.SETTINGS} & columns.roles.columns.keys()
    ):
        cells["settings"] = _tiers_compared(columns, model)
    for field, column in cells.items():
        codes, names = labels.read_labels(column)
        if field == "host" and "" in names and Role.HOST not in columns:
            codes = _sole_hosts(entrant, codes, names.index(""))
        pairs, entrant = _pairs(entrant, codes, len(names))
        parts = [parts[pair // len(names)]._replace(**{field: names[pair % len(names)]}) for pair in pairs.tolist()]
    return entrant, parts


def _pairs(entrant: Ints, codes: Ints, kinds: int) -> tuple[Ints, Ints]:
    """The distinct pairs in order, and each row's index among them."""
    pair = entrant.astype(np.int64) * kinds + codes
    if pair.max() > len(pair):
        return np.unique(pair, return_inverse=True)
    is_used = np.bincount(pair) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[pair]


def _hosts(columns: Columns) -> Column | None:
    """The column that says who served each call, which may also have been taken to tell variants apart."""
    if Role.HOST in columns:
        cells = columns.kept(Role.HOST)
        return cells.respelled(Column.of(host_of(cell) or cell for cell in cells.distinct.texts()))
    for role in (Role.VENDOR, Role.EFFORT, Role.AGENT):
        if headers.is_column_of("host", columns.header(role)):
            return columns.kept(role)
    return None


def _tiers_compared(columns: Columns, model: Ints) -> Column:
    """Each row's service tier, for the models that ran their tasks again in another. Otherwise it is only a price."""
    (task, tasks), (tier, tiers) = columns.kept(Role.TASK).coded, columns.kept(Role.SERVICE_TIER).coded
    pairs, pair = _pairs(model, task, len(tasks))
    tiers_each = np.bincount(_pairs(pair, tier, len(tiers))[0] // len(tiers))
    owner = pairs // len(tasks)
    is_compared = np.bincount(owner, tiers_each > 1) >= _MOST_TASKS * np.bincount(owner)
    return Column.concat([tiers, Column.of([""])]).take(np.where(is_compared[model], tier, len(tiers)))


def _sole_hosts(entrant: Ints, codes: Ints, blank: int) -> Ints:
    """A host that only some of an entrant's rows name holds for the others too, unless those rows differ."""
    least, most = np.full(entrant.max() + 1, codes.max() + 1), np.full(entrant.max() + 1, -1)
    named = codes != blank
    np.minimum.at(least, entrant[named], codes[named])
    np.maximum.at(most, entrant[named], codes[named])
    return np.where((least == most)[entrant], most[entrant], codes)
