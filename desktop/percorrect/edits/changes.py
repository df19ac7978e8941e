"""What an update changed."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from percorrect.catalog import join
from percorrect.catalog.analysis import Analysis, analyse
from percorrect.core.model_id import ModelId
from percorrect.core.notices import Notice
from percorrect.core.table import Ints
from percorrect.document.sources import Source
from percorrect.document.value import Document
from percorrect.economics.assumptions import Assumptions
from percorrect.economics.ranking import Ranking

Figure = Literal["success_rate", "cost_per_task", "listed_cost"]


class Changed(NamedTuple):
    """A figure that differs. NaN is unknown."""

    name: str
    # A key of the ranking. "listed_cost" stands in while the cost per task is unknown.
    field: Figure
    old: float
    new: float


@dataclass(frozen=True)
class Changes:
    """Both sides are on the same terms, so only the tables differ."""

    added: list[str]
    removed: list[str]
    changed: list[Changed]
    previous_leader: str | None
    leader: str | None
    leader_moved: bool
    # Whether another would lead at some wrong-answer cost, and the buyer has given none.
    depends: bool
    # What could not be carried over.
    left_behind: list[Notice]


def between(
    sources: tuple[Source, ...],
    document: Document,
    after: Analysis,
    left_behind: list[Notice],
    known: Analysis | None = None,
) -> Changes:
    """From a document's earlier sources to those that it has now, of which `after` is the analysis."""
    before = analyse(replace(document, sources=sources), known)
    old, new, now = before.field.candidates, after.field.candidates, _matches(before, after)
    kept = np.flatnonzero(now >= 0)
    priced = before.field.priced and after.field.priced
    changed = []
    for is_rate in (True, False):
        was, has = (
            own.rate if is_rate else own.cost if priced else own.listed_cost * own.exchange for own in (old, new)
        )
        for row in kept[~np.isclose(was[kept], has[now[kept]], rtol=1e-9, atol=0, equal_nan=True)].tolist():
            key: Figure = "success_rate" if is_rate else "cost_per_task" if priced else "listed_cost"
            changed.append(Changed(new.names[now[row]], key, float(was[row]), float(has[now[row]])))
    work = document.workload
    assumed = Assumptions(work.wrong_cost or 0, work.basis, review_cost=work.review_cost or 0)
    first, second = (Ranking(own.field, assumed).leader for own in (before, after))
    return Changes(
        added=np.delete(new.names, now[kept]).tolist(),
        removed=old.names[now < 0].tolist(),
        changed=changed,
        previous_leader=None if first is None else old.names[first],
        leader=None if second is None else new.names[second],
        leader_moved=(None if first is None else now[first]) != second,
        depends=work.wrong_cost is None and len(after.field.bands(work.basis, assumed.review_cost)) > 1,
        left_behind=left_behind,
    )


def _matches(before: Analysis, after: Analysis) -> Ints:
    """Each earlier row's row now, or -1: by name, else by what tells it from its namesakes, else by identity."""
    old, new = before.field.candidates, after.field.candidates
    rows = {name.casefold(): row for row, name in enumerate(new.names.tolist())}
    found = np.array(
        [-1 if name.endswith("]") else rows.get(name.casefold(), -1) for name in old.names.tolist()], np.intp
    )
    for row in (row for row in np.flatnonzero(found < 0).tolist() if old.names[row].endswith("]")):
        meant = after.find(before.model(row)) or [rows.get(old.names[row].casefold(), -1)]
        found[row] = meant[0] if len(meant) == 1 and meant[0] not in found else -1

    def identities(analysis: Analysis, among: Ints) -> tuple[Ints, list[ModelId]]:
        roster, entries = analysis.catalog.roster, analysis.field.candidates.entries
        among = among[entries[among] < len(roster)]
        return among, [roster.identity(entry) for entry in entries[among].tolist()]

    lost: Ints
    fresh: Ints
    lost, fresh = np.flatnonzero(found < 0), np.setdiff1d(np.arange(len(new)), found)
    if len(lost) and len(fresh):
        (lost, wanted), (fresh, offered) = identities(before, lost), identities(after, fresh)
        matches = join.match_measures(wanted, offered, fresh[:, None].astype(float))
        found[lost[matches >= 0]] = fresh[matches[matches >= 0]]
    return found
