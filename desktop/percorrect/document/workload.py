"""The work that the buyer wants done."""

from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from percorrect.economics.assumptions import Basis


class Tokens(NamedTuple):
    """What one task uses. `cached` is the part of the input that is read from a cache."""

    input: float
    output: float
    cached: float = 0.0


@dataclass(frozen=True)
class Workload:
    """Amounts are in the document's currency."""

    name: str = ""
    # None until the buyer has said, which is not the same as nothing.
    wrong_cost: float | None = None
    basis: Basis = "correct"
    confidence: float = 0.9
    # Correct answers or tasks a month, by the basis.
    volume: float | None = None
    min_rate: float | None = None
    # For estimating the costs that no source gives.
    tokens: Tokens | None = None


class WorkloadChanges(TypedDict, total=False):
    """The fields of a Workload."""

    name: str
    wrong_cost: float | None
    basis: Basis
    confidence: float
    volume: float | None
    min_rate: float | None
    tokens: Tokens | None
