"""Proof or question: a contested reading is asked about if one of its rivals gives another leader."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from percorrect.catalog.catalog import Catalog
from percorrect.catalog.mix import catalog_of
from percorrect.catalog.terms import Selection
from percorrect.core.arrays import patched
from percorrect.core.errors import InputError
from percorrect.core.notices import Code, Level, Notice
from percorrect.document.value import Document
from percorrect.economics.field import Field
from percorrect.interpret.readings import Option, Reading, Standing, Topic

# A reading with more rivals than this is asked about without trying them all.
_MOST_TRIED = 6


def resolved(catalog: Catalog, document: Document, field: Field) -> list[Reading]:
    """The catalog's readings, with none left contested.

    Leaders are compared at every wrong-answer cost, so that no question comes or goes with the slider. While another
    question is open, the leaders are only a guess, so every contested reading is asked in the same round.
    """
    unsure = any(reading.standing is Standing.OPEN for reading in catalog.readings) or not len(field.ranked)
    readings = [_resolved(catalog, document, field, own, unsure=unsure) for own in catalog.readings]
    if not unsure and any(reading.standing is Standing.OPEN for reading in readings):
        readings = [_resolved(catalog, document, field, own, unsure=True) for own in catalog.readings]
    return readings


def _resolved(catalog: Catalog, document: Document, field: Field, reading: Reading, *, unsure: bool) -> Reading:
    if reading.standing is not Standing.CONTESTED:
        return reading
    tried = [(rival, _field(catalog, document, rival)) for rival in reading.rivals[:_MOST_TRIED]]
    possible = [(rival, other) for rival, other in tried if other and (len(other.ranked) or not len(field.ranked))]
    for rival, other in possible:
        # One model's requests can have been long, and another's short.
        others = [other, *_one_leader_at_a_time(field, other)] if reading.topic is Topic.REQUESTS else [other]
        if leader := next(filter(None, (_other_leader(field, own) for own in others)), ""):
            return _asked(reading, rival, Code.RIVAL_LEADS, leader)
    if (unsure and possible) or len(reading.rivals) > _MOST_TRIED:
        return _asked(reading, possible[0][0] if possible else reading.rivals[-1], Code.RIVAL, "")
    return replace(reading, standing=Standing.SETTLED)


def _field(catalog: Catalog, document: Document, rival: Option) -> Field | None:
    changed = rival.change(document)
    known = catalog.rivals.get(rival, catalog)
    if known is catalog or (known and known.document.workload.mix != changed.workload.mix):
        try:
            # A rival that was read before needs only the new weights.
            reweighed = known.document.with_workload(mix=changed.workload.mix)
            catalog.rivals[rival] = catalog_of(changed if known is catalog else reweighed, known)
        except InputError:
            catalog.rivals[rival] = None
    if (other := catalog.rivals[rival]) is None:
        return None
    selection = Selection(other, changed)
    return Field(selection.candidates, priced=selection.priced)


def _one_leader_at_a_time(field: Field, other: Field) -> Iterator[Field]:
    """The field with each of its leaders in turn at the higher cost that it has in `other`, of the same candidates."""
    own, dearer = field.candidates, other.candidates.cost
    for row in field.hull[dearer[field.hull] > own.cost[field.hull]]:
        yield Field(replace(own, cost=patched(own.cost, np.array([row]), dearer[row])))


def _other_leader(field: Field, other: Field) -> str:
    """The name of a model that leads in `other` where it does not in `field`, or ""."""
    own, theirs = _leaders(field), _leaders(other)
    return (
        ""
        if own == theirs
        else next((new for old, new in zip(own, theirs, strict=False) if old != new), "".join(theirs[-1:]))
    )


def _leaders(field: Field) -> list[str]:
    """Who wins as wrong answers get dearer. The unit of the costs does not change that."""
    if not len(field.ranked):
        return []
    cheapest = field.hull[(field.cost / field.rate)[field.hull].argmin()]
    return [field.candidates.names[row] for row in field.hull if field.rate[row] >= field.rate[cheapest]]


def _asked(reading: Reading, rival: Option, code: Code, leader: str) -> Reading:
    question = Notice(Level.QUESTION, code, topic=reading.topic, rival=rival, leader=leader).about(reading.source)
    rivals = (rival, *(other for other in reading.rivals if other is not rival))
    return replace(reading, standing=Standing.OPEN, notice=question, rivals=rivals)
