"""Joining tables by model."""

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
    import pandas as pd

    def side(name: str, identities: Sequence[ModelId]) -> pd.DataFrame:
        return pd.DataFrame(
            {name: np.arange(len(identities)), "model": pd.Series([own.model for own in identities], dtype=object)}
        )

    pairs = side("wanted", wanted).merge(side("offered", offered), on="model")
    ends = [(wanted[a], offered[b]) for a, b in zip(pairs["wanted"], pairs["offered"], strict=True)]
    pairs = pairs.assign(distance=[_distance(*own) for own in ends]).loc[np.array([fits(*own) for own in ends], bool)]
    pairs = pairs[pairs["distance"] == pairs.groupby("wanted")["distance"].transform("min")]
    pairs = pairs.assign(figures=[own.tobytes() for own in amounts[pairs["offered"].to_numpy(int)]])
    agreed = pairs[pairs.groupby("wanted")["figures"].transform("nunique") == 1].drop_duplicates("wanted")
    found = np.full(len(wanted), -1)
    found[agreed["wanted"].to_numpy(int)] = agreed["offered"].to_numpy(int)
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
