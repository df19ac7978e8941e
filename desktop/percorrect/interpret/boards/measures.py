"""A leaderboard's figures, before its rows are pooled and named."""

from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

import numpy as np

from percorrect.core.reasons import Reasons
from percorrect.core.table import Ints
from percorrect.interpret.facts import Costs, Pools, Prices, Scores, TokenUse

Part = TypeVar("Part", Scores, Costs, TokenUse, Prices, Pools)


@dataclass(frozen=True, eq=False)
class Measures:
    """The fields are those of a Board. `rows` gives the position in the table of each entry, or of its first row."""

    rows: Ints
    reasons: Reasons
    scores: Scores
    costs: Costs | None
    tokens: TokenUse | None
    prices: Prices | None
    pools: Pools | None = None

    def take(self, entries: Ints) -> "Measures":
        """Only these entries."""

        def taken(part: Part) -> Part:
            arrays: dict[str, Any] = {item.name: getattr(part, item.name) for item in fields(part)}
            arrays = {name: own[..., entries] for name, own in arrays.items() if isinstance(own, np.ndarray)}
            return replace(part, **arrays)

        return Measures(
            self.rows[entries],
            self.reasons[entries],
            taken(self.scores),
            self.costs and taken(self.costs),
            self.tokens and taken(self.tokens),
            self.prices and taken(self.prices),
            self.pools and taken(self.pools),
        )
