"""What is ranked, and what the buyer assumes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from percorrect.core.table import Floats, Ints

Basis = Literal["correct", "task"]
Texts = NDArray[np.object_]


def texts(items: Sequence[object]) -> Texts:
    """An array that holds each item as it is."""
    return np.fromiter(items, object, len(items))


@dataclass(frozen=True)
class Assumptions:
    """The buyer's side of the sum. Changing one never changes the candidates."""

    wrong_cost: float = 0.0
    basis: Basis = "correct"
    confidence: float = 0.9
    # A candidate's key.
    baseline: str | None = None
    volume: float | None = None
    switching_cost: float | None = None


@dataclass(frozen=True, eq=False)
class TaskResults:
    """One candidate's results task by task. A sample is one repeat, or one whole chain of retries."""

    # Ascending, and shared between the candidates of a document.
    task: Ints
    samples: Floats
    passes: Floats
    cost: Floats


@dataclass(frozen=True, eq=False)
class Candidates:
    """Things to buy, one at each index. NaN is unknown."""

    # Survives edits, filters and saving, which a name or a position would not.
    keys: Texts
    names: Texts
    rate: Floats
    # Per task.
    cost: Floats
    # In the source's own unit, which `unit` names: "task", "total", "per-100", "per-1k", "per-1m" or "" if unknown.
    listed_cost: Floats
    unit: Texts
    tasks: Floats
    # Why a candidate cannot be ranked, or "".
    reasons: Texts
    currency: Texts
    # The number of independent trials that the rate is worth.
    trials: Floats
    # Half the last printed digit of the cost, and its standard error between runs, both as shares of it.
    cost_rounding: Floats
    cost_error: Floats
    # TaskResults, or None.
    results: Texts
    # Figures that only some sources give, by column key.
    extras: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, names: Sequence[str], rate: Floats, cost: Floats, **given: Any) -> Candidates:
        """Candidates with a cost per task, and nothing else known unless given."""
        size = len(names)
        known: dict[str, Any] = {
            "listed_cost": cost,
            "unit": np.full(size, "task", object),
            "tasks": np.full(size, np.nan),
            "reasons": np.full(size, "", object),
            "currency": np.full(size, "", object),
            "trials": given.get("tasks", np.full(size, np.nan)),
            "cost_rounding": np.zeros(size),
            "cost_error": np.zeros(size),
            "results": np.full(size, None, object),
        }
        if "keys" not in given:
            known["keys"] = texts([str(place) for place in range(size)])
        return cls(names=texts(names), rate=rate, cost=cost, **(known | given))

    @classmethod
    def concat(cls, parts: Sequence[Candidates]) -> Candidates:
        """All the parts' candidates, in order."""
        if len(parts) < 2:
            return parts[0] if parts else cls.of([], np.empty(0), np.empty(0))
        kinds = {key: values.dtype for part in parts for key, values in part.extras.items()}
        extras = {
            key: np.concatenate([part.extras.get(key, np.full(len(part), None, kind)) for part in parts])
            for key, kind in kinds.items()
        }
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}, extras=extras)

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: Ints) -> Candidates:
        """These candidates, in this order."""
        extras = {key: values[rows] for key, values in self.extras.items()}
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS}, extras=extras)


_ARRAYS = [item.name for item in fields(Candidates) if item.name != "extras"]
