"""Why a cell cannot be used or a model is not ranked. `report/wording.py` puts these into words."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from percorrect.core.arrays import is_given, repeated


class Why(StrEnum):
    """The values are the keys under `[reasons]` in `resources/messages.toml`, and are saved in documents."""

    # A cell
    NOT_A_NUMBER = auto()
    NOT_ONE_NUMBER = auto()
    ONLY_A_BOUND = auto()
    TOO_LARGE = auto()
    NEGATIVE = auto()
    OPEN_DECIMAL = auto()
    NOT_PER_TASK = auto()
    NOT_MONEY = auto()
    NOT_A_RATE = auto()
    NOT_A_TASK_COUNT = auto()
    NOT_WITHIN_TASKS = auto()
    NOT_AN_OUTCOME = auto()
    # A row
    BAD_CELL = auto()
    SURPLUS_CELLS = auto()
    OWN_WORDS = auto()
    NO_NAME = auto()
    NO_RATE = auto()
    NO_CORRECT_ANSWERS = auto()
    MISSING_SLICE = auto()
    NOT_IN_PART = auto()
    # Its cost
    NO_COST = auto()
    WORDS_FOR_COST = auto()
    NO_PRICE = auto()
    NO_TASK_COUNT = auto()
    OPEN_UNIT = auto()
    OPEN_CURRENCY = auto()
    NO_EXCHANGE_RATE = auto()
    # The buyer's terms
    EXCLUDED = auto()
    BELOW_MINIMUM = auto()
    VENDOR_NOT_APPROVED = auto()
    VENDOR_UNKNOWN = auto()
    # A chain
    STEP_UNRANKED = auto()
    NO_SHARED_TASKS = auto()


# The reasons that a cost, an estimate or a mark as really free would lift.
COSTLESS = frozenset({Why.NO_COST, Why.WORDS_FOR_COST, Why.NO_PRICE})


@dataclass(frozen=True, init=False)
class Reason:
    """A code, and the details that its sentence needs."""

    why: Why
    details: Mapping[str, Any]

    def __init__(self, why: Why, /, **details: object) -> None:
        object.__setattr__(self, "why", why)
        object.__setattr__(self, "details", details)

    def __hash__(self) -> int:
        """With the texts among the details, since every cell of a column can have a reason of its own."""
        return hash((self.why, frozenset(own for own in self.details.values() if isinstance(own, str | Reason))))


# A Reason or None for each row.
Reasons = NDArray[np.object_]


def no_reasons(size: int) -> Reasons:
    """Rows with nothing against them."""
    return repeated(None, size)


def has_reason(reasons: Reasons, *whys: Why) -> NDArray[np.bool_]:
    """Which rows have one of these reasons, or any reason if none is named."""
    found = is_given(reasons)
    if whys:
        found[found] = [reason.why in whys for reason in reasons[found].tolist()]
    return found


def give_reason(reasons: Reasons, where: NDArray[np.bool_], reason: Reason) -> None:
    """Give a reason to those of these rows that have none yet."""
    if where.any():
        reasons[where & ~has_reason(reasons)] = reason
