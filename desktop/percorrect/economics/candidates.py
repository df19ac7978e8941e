"""What is ranked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from percorrect.core.arrays import every_row, uniform
from percorrect.core.reasons import Reasons
from percorrect.core.table import Floats, Ints, Mask, Texts, texts


@dataclass(frozen=True, eq=False)
class TaskResults:
    """One candidate's results task by task. A sample is one repeat, or one whole chain of retries."""

    # Ascending, and shared between the candidates of a document.
    task: Ints
    samples: Floats
    passes: Floats
    cost: Floats

    @cached_property
    def rates(self) -> Floats:
        """Each task's share of passes. A task counts once, however often it was repeated."""
        return self.passes / self.samples

    @cached_property
    def costs(self) -> Floats:
        """What a sample of each task cost."""
        return self.cost / self.samples

    def only(self, kept: Mask) -> TaskResults:
        """The results on some of the tasks."""
        return TaskResults(self.task[kept], self.samples[kept], self.passes[kept], self.cost[kept])


class _Known(TypedDict, total=False):
    listed_cost: Floats
    unit: Texts
    tasks: Floats
    reasons: Reasons
    currency: Texts
    exchange: Floats
    trials: Floats
    cost_rounding: Floats
    cost_error: Floats
    results: Texts
    extras: Mapping[str, NDArray[Any]]


_UNLESS_GIVEN = {
    "unit": "task",
    "tasks": np.nan,
    "reasons": None,
    "exchange": 1.0,
    "currency": "",
    "cost_rounding": 0.0,
    "cost_error": 0.0,
    "results": None,
}


@dataclass(frozen=True, eq=False)
class Candidates:
    """Things to buy, one at each index. NaN is unknown."""

    # Each one's number in the catalog, which knows who it is. Filtering leaves these as they are.
    entries: Ints
    names: Texts
    rate: Floats
    # Per task, in the currency that is reported in.
    cost: Floats
    # In the source's own currency and unit, which `unit` names as `--cost-is` does, or "" if unknown.
    listed_cost: Floats
    unit: Texts
    tasks: Floats
    # Why a candidate cannot be ranked, or None.
    reasons: Reasons
    # That of the listed cost, or "" for the one reported in; and what a unit of it is worth in that.
    currency: Texts
    exchange: Floats
    # The number of independent trials that the rate is worth.
    trials: Floats
    # Half the last printed digit of the cost, and its error apart from the choice of tasks, both as shares of it.
    cost_rounding: Floats
    cost_error: Floats
    # TaskResults, or None.
    results: Texts
    # Figures that only some sources give, by column key.
    extras: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, names: Sequence[str], rate: Floats, cost: Floats, **given: Unpack[_Known]) -> Candidates:
        """Candidates with a cost per task, and nothing else known unless given."""
        size = len(names)
        known: dict[str, Any] = {name: uniform(value, size) for name, value in _UNLESS_GIVEN.items()} | dict(given)
        known = {"entries": every_row(size), "listed_cost": cost, "trials": known["tasks"], **known}
        return cls(names=texts(names), rate=rate, cost=cost, **known)

    @classmethod
    def concat(cls, parts: Sequence[Candidates]) -> Candidates:
        """All the parts' candidates, in order and numbered anew."""
        if len(parts) < 2:
            return parts[0] if parts else cls.of([], np.empty(0), np.empty(0))
        kinds = {key: values.dtype for part in parts for key, values in part.extras.items()}
        extras = {
            key: np.concatenate([part.extras.get(key, np.full(len(part), None, kind)) for part in parts])
            for key, kind in kinds.items()
        }
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
        arrays["entries"] = np.arange(len(arrays["rate"]))
        return cls(**arrays, extras=extras)

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: Ints) -> Candidates:
        """These candidates, in this order."""
        extras = {key: values[rows] for key, values in self.extras.items()}
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS}, extras=extras)


_ARRAYS = [item.name for item in fields(Candidates) if item.name != "extras"]
