"""Joining tables by model."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from percorrect.catalog.name_dates import calendar_date
from percorrect.catalog.names import same_model, same_offer
from percorrect.core.model_id import ModelId
from percorrect.core.table import Floats, Ints


def match_prices(wanted: Sequence[ModelId], offered: Sequence[ModelId], amounts: Floats) -> Ints:
    """For each wanted model, the index of its price or -1. `amounts` has a row for each that is offered."""
    return _match(
        wanted, offered, amounts, lambda a, b: same_model(a, b) and (a.host == b.host or not (a.host and b.host))
    )


def match_measures(wanted: Sequence[ModelId], offered: Sequence[ModelId], amounts: Floats) -> Ints:
    """The same for costs and tokens, which were measured on one setting and so go to one model at most."""
    found = _match(wanted, offered, amounts, same_offer)
    for index in np.flatnonzero(np.bincount(found[found >= 0]) > 1).tolist():
        claims = np.flatnonzero(found == index).tolist()
        found[[claim for claim in claims if wanted[claim] != offered[index]]] = -1
    return found


def _match(
    wanted: Sequence[ModelId], offered: Sequence[ModelId], amounts: Floats, fits: Callable[[ModelId, ModelId], bool]
) -> Ints:
    """The closest fit. Where equally close ones disagree, there is none."""
    by_model = defaultdict(list)
    for index, identity in enumerate(offered):
        by_model[identity.model].append(index)
    found = np.full(len(wanted), -1)
    for place, identity in enumerate(wanted):
        closest = [index for index in by_model.get(identity.model, ()) if fits(identity, offered[index])]
        if len(closest) > 1:
            least = min(_distance(identity, offered[index]) for index in closest)
            closest = [index for index in closest if _distance(identity, offered[index]) == least]
        if len({amounts[index].tobytes() for index in closest}) == 1:
            found[place] = closest[0]
    return found


def _distance(a: ModelId, b: ModelId) -> int:
    """The host counts for more than the date, and that for more than the setting."""
    differences = (
        a.host != b.host,
        calendar_date(a.date) != calendar_date(b.date),
        a.date != b.date,
        a.setting != b.setting,
        bool(b.setting) and a.setting != b.setting,
    )
    return sum(differs << power for power, differs in enumerate(reversed(differences)))
