"""A workload's mix of benchmarks, as one catalog of weighted means."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from percorrect.catalog import extras
from percorrect.catalog.catalog import Blend, Catalog, build, plain_inputs
from percorrect.catalog.directory import Directory
from percorrect.catalog.join import match_measures
from percorrect.catalog.parts import Part, parts_of
from percorrect.catalog.roster import Block, Roster
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import COSTLESS, Reason, Why, give_reason, has_reason, no_reasons
from percorrect.core.table import Floats
from percorrect.document.value import Document
from percorrect.economics.candidates import Candidates
from percorrect.economics.uncertainty import sample_sizes
from percorrect.interpret.facts import Entrants
from percorrect.interpret.readings import Reading, Standing, Topic

_LABEL = "mix"
_alignments: WeakKeyDictionary[Blend, list[Candidates]] = WeakKeyDictionary()


def catalog_of(document: Document, previous: Catalog | None = None) -> Catalog:
    """The catalog for a document's workload, mixed or not."""
    plain, blend = (previous.plain, previous.blend) if previous else (None, None)
    if not (plain and plain_inputs(plain.document) == plain_inputs(document)):
        plain, blend = build(document.with_workload(mix=()), plain), None
    if not (mix := document.workload.mix):
        return plain
    names, weights = tuple(name for name, _ in mix), np.array([weight for _, weight in mix])
    is_reweighed = blend is not None and blend.names == names
    blend = blend if blend and is_reweighed else _blended(plain, names)
    weights = weights / weights.sum()
    used = [own for own, weight in zip(blend.catalogs, weights, strict=True) if own and weight]
    shares = [(float(weight), name) for name, weight in zip(names, weights, strict=True) if weight]
    notices = [Notice(Level.NOTE, Code.MIXED, shares=shares)]
    if absent := [name for name, own in zip(names, blend.catalogs, strict=True) if own is None]:
        notices.append(Notice(Level.CAUTION, Code.NO_SUCH_PART, names=absent))
    told = {(own.code, own.source): own for catalog in used for own in catalog.notices}
    return replace(
        plain,
        document=document,
        roster=blend.roster,
        candidates=_weighted(blend, weights),
        rates={code: rate for own in used for code, rate in own.rates.items()},
        quotes={name: quote for own in used for name, quote in own.quotes.items()},
        tokens=next((own.tokens for own in used if own.tokens), None),
        readings=blend.readings,
        notices=[*notices, *told.values()],
        rivals=previous.rivals if previous and is_reweighed else {},
        blend=blend,
    )


def _blended(plain: Catalog, names: tuple[str, ...]) -> Blend:
    known = parts_of(plain)
    parts = [known.get(name.casefold()) for name in names]
    catalogs = [part and _part_catalog(plain, part) for part in parts]
    firsts: list[tuple[Roster, int]] = []
    matches = []
    for catalog in catalogs:
        roster = catalog.roster if catalog else Roster([], plain.roster.identities)
        offered = list(map(roster.identity, range(len(roster))))
        # Each row is its own offer, so that of two that fit equally, neither is taken.
        found = match_measures(
            [own.identity(entry) for own, entry in firsts], offered, np.arange(len(offered), dtype=float)[:, None]
        )
        new = np.setdiff1d(np.arange(len(offered)), found)
        firsts += [(roster, entry) for entry in new.tolist()]
        matches.append(np.concatenate([found, new]))
    entries = np.array([np.pad(own, (0, len(firsts) - len(own)), constant_values=-1) for own in matches], np.intp)
    directory = Directory(_entrants(firsts), _LABEL, plain.roster.identities)
    roster = Roster([Block(directory)], plain.roster.identities)
    return Blend(plain, names, catalogs, entries, roster, _readings(parts, catalogs))


def _part_catalog(plain: Catalog, part: Part) -> Catalog:
    document = part.narrowed(plain.document)
    if plain.currency != "USD" or plain.rates:
        document = document.with_terms(currency=plain.currency)
    return build(document, plain, only=set(part.sources))


def _entrants(firsts: Sequence[tuple[Roster, int]]) -> Entrants:
    """Each model as the first part that has it writes it."""
    located = [(block.directory.entrants, index) for block, index in (own.locate(entry) for own, entry in firsts)]
    names = [entrants.name(index) for entrants, index in located]
    labels, taken = [], set()
    for place, (roster, entry) in enumerate(firsts):
        label = roster.labels[entry]
        labels.append(f"{label} [{place + 1}]" if label in taken else label)
        taken.add(label)
    return Entrants(
        names=[own.name for own in names],
        agents=[own.agent or "" for own in names] if any(own.agent for own in names) else None,
        efforts=[own.effort or "" for own in names] if any(own.effort for own in names) else None,
        labels=labels,
        vendors=[entrants.vendors[index] if entrants.vendors else "" for entrants, index in located],
        marks={place: own.marks[index] for place, (own, index) in enumerate(located) if index in own.marks},
    )


def _readings(parts: Sequence[Part | None], catalogs: Sequence[Catalog | None]) -> list[Reading]:
    """Each decision once, as the least settled of the parts has it, and none that the mix itself makes."""
    found: dict[tuple[Topic, int | None, object], Reading] = {}
    for part, catalog in zip(parts, catalogs, strict=True):
        for reading in catalog.readings if part and catalog else ():
            option = part.sources.get(reading.source) if part and reading.source is not None else None
            taken = reading.taken
            if option and taken and (taken.kind, taken.value) == (option.kind, option.value):
                continue
            key = (reading.topic, reading.source, reading.entry and reading.entry.about)
            if key not in found or list(Standing).index(reading.standing) > list(Standing).index(found[key].standing):
                found[key] = reading
            elif not found[key].is_question and _said(found[key]) != _said(reading):
                # What holds of one part only, such as its task count, must not be told of the whole.
                found[key] = replace(found[key], notice=None)
    # A mix adds costs up, so no cost index can stand in for their unit.
    return [replace(own, standing=Standing.OPEN) if own.is_question else own for own in found.values()]


def _said(reading: Reading) -> object:
    return reading.notice and (reading.notice.code, reading.notice.details)


def _aligned(blend: Blend) -> list[Candidates]:
    """Each part's candidates in the order of the blend's roster. No weight changes them."""
    if blend not in _alignments:
        # Entry -1 is a candidate of which nothing is known.
        unknown = Candidates.of([""], np.full(1, np.nan), np.full(1, np.nan))
        _alignments[blend] = [
            Candidates.concat([catalog.candidates if catalog else Candidates.concat([]), unknown]).take(entries)
            for catalog, entries in zip(blend.catalogs, blend.entries, strict=True)
        ]
    return _alignments[blend]


def _weighted(blend: Blend, weights: Floats) -> Candidates:
    size, reasons = len(blend.roster), no_reasons(len(blend.roster))
    parts, shares = [], weights[weights > 0, None]
    for name, part, weight in zip(blend.names, _aligned(blend), weights, strict=True):
        if weight:
            give_reason(reasons, np.isnan(part.rate) & ~has_reason(part.reasons), Reason(Why.NOT_IN_PART, part=name))
            faulty = has_reason(part.reasons) & ~has_reason(part.reasons, *COSTLESS) & ~has_reason(reasons)
            reasons[faulty] = part.reasons[faulty]
            parts.append(part)
    for part in parts:
        costless = np.isnan(part.cost) & ~has_reason(reasons)
        reasons[costless] = part.reasons[costless]

    def of(name: str) -> Floats:
        return np.array([getattr(part, name) for part in parts], float).reshape(len(parts), size)

    rate, cost = (shares * of("rate")).sum(axis=0), (shares * of("cost")).sum(axis=0)
    spent = shares * of("cost") / np.where(cost > 0, cost, np.nan)
    # Half a pass and half a failure more keep a perfect part from seeming certain.
    likely = (of("rate") * of("trials") + 0.5) / (of("trials") + 1)
    mean = (shares * likely).sum(axis=0)
    trials = mean * (1 - mean) / (shares**2 * likely * (1 - likely) / of("trials")).sum(axis=0)
    tasks, sizes = of("tasks").sum(axis=0), np.array(list(map(sample_sizes, parts)))
    # What the draws would miss by taking all the tasks as one even sample.
    uneven = np.nan_to_num((spent**2 / sizes).sum(axis=0) - 1 / np.where(np.isnan(tasks), trials, tasks))
    return Candidates.of(
        blend.roster.labels,
        rate,
        cost,
        tasks=tasks,
        trials=trials,
        reasons=reasons,
        cost_rounding=np.nansum(spent * of("cost_rounding"), axis=0),
        cost_error=np.sqrt(np.nansum(spent * of("cost_error"), axis=0) ** 2 + np.maximum(uneven, 0)),
        extras=_extras(parts),
    )


def _extras(parts: Sequence[Candidates]) -> dict[str, NDArray[Any]]:
    """A doubt about any part holds for the whole. A price is kept where every part is estimated from it alike."""
    found: dict[str, NDArray[Any]] = {}
    for key in (extras.ESTIMATED, *extras.MISSING_COSTS):
        if given := [np.nan_to_num(part.extras[key]) for part in parts if key in part.extras]:
            found[key] = np.max(given, axis=0)
    if all(extras.FROM_TOKENS in part.extras and extras.QUOTE in part.extras for part in parts):
        own_tokens = [part.extras[key] >= 0 for part in parts for key in extras.OWN_TOKENS if key in part.extras]
        alike = [(part.extras[extras.FROM_TOKENS] == 1) & ~(abs(part.cost - parts[0].cost) > 0) for part in parts]
        is_alike = np.all(alike, axis=0) & ~np.any(own_tokens, axis=0)
        found[extras.FROM_TOKENS] = is_alike.astype(float)
        found[extras.QUOTE] = np.where(is_alike, parts[0].extras[extras.QUOTE], np.array(None, object))
    return found
