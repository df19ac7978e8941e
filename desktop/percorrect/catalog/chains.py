"""The buyer's chains as candidates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from percorrect.catalog import extras
from percorrect.catalog.catalog import Catalog
from percorrect.catalog.roster import ARROW, written
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code, Level
from percorrect.core.reasons import Reason, Why
from percorrect.core.table import texts
from percorrect.document.terms import ModelTerms
from percorrect.document.value import Chain
from percorrect.economics.candidates import Candidates
from percorrect.economics.chains import Check, by_miss_rate, is_held_out, replay
from percorrect.interpret.findings import Findings


def possible(catalog: Catalog, chains: Sequence[Chain], findings: Findings) -> dict[Chain, list[int]]:
    """The chains of which every step is one candidate with per-task results, each with those entries."""
    found = {}
    for chain in chains:
        steps = [[e for e in catalog.roster.find(step) if catalog.candidates.results[e] is not None] for step in chain]
        if all(len(entries) == 1 for entries in steps):
            found[chain] = [entries[0] for entries in steps]
        else:
            findings.tell(Level.CAUTION, Code.CHAIN_LEFT_OUT, name=written(ModelName("", steps=chain)))
    return found


def candidate(
    listed: Candidates,
    bought: Candidates,
    steps: list[int],
    terms: ModelTerms,
    check: Check,
    findings: Findings,
    *,
    was_found: bool,
) -> Candidates:
    """A chain of the `bought` candidates. A discount of its own is taken off the `listed` costs, in place of theirs.

    One that the search found is judged on the tasks that the search did not see.
    """
    results = bought.results[steps].tolist()
    if terms.discount is not None:
        plain = zip(listed.results[steps], strict=True)
        results = [replace(own, cost=np.nan_to_num(own.cost) * (1 - terms.discount)) for (own,) in plain]
    if was_found:
        results = [own.only(is_held_out(own.task)) for own in results]
    replayed, name = replay(results, check), ARROW.join(bought.names[steps])
    tasks = float(len(replayed.task) or np.nan)
    if was_found:
        findings.tell(Level.NOTE, Code.CHAIN_HELD_OUT, name=name, tasks=len(replayed.task))
    elif len(replayed.task) < max(bought.tasks[steps]):
        findings.tell(Level.CAUTION, Code.CHAIN_ON_FEWER_TASKS, name=name, tasks=len(replayed.task))
    findings.tell(Level.ASSUMPTION, Code.CHAIN_CHECK, cost=check.cost or 0.0, miss_rate=check.miss_rate or 0.0)
    reasons = [Reason(Why.EXCLUDED)] if terms.excluded else []
    for step in steps:
        if reason := bought.reasons[step] or (Reason(Why.NO_COST) if np.isnan(bought.cost[step]) else None):
            reasons.append(Reason(Why.STEP_UNRANKED, name=bought.names[step], reason=reason))
    reasons += [] if len(replayed.task) else [Reason(Why.NO_SHARED_TASKS)]
    marks = {extras.CHAIN: 1.0} | ({extras.DISCOUNT: terms.discount} if terms.discount else {})
    marks |= (
        {extras.ESTIMATED: 1.0}
        if (bought.extras.get(extras.ESTIMATED, np.zeros(len(bought)))[steps] == 1).any()
        else {}
    )
    marks |= {key: bought.extras[key][steps].max() for key in extras.MISSING_COSTS if key in bought.extras}
    return Candidates.of(
        [name],
        np.array([replayed.passes.sum() / tasks]),
        np.array([replayed.cost.sum() / tasks]),
        tasks=np.array([tasks]),
        reasons=texts(reasons[:1] or [None]),
        cost_error=bought.cost_error[steps].max(keepdims=True),
        results=texts([replayed if len(replayed.task) else None]),
        extras={
            **{key: np.array([value]) for key, value in marks.items()},
            extras.BY_MISS_RATE: texts([by_miss_rate(results, check) if len(replayed.task) else None]),
        },
    )
