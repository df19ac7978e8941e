"""The buyer's side of the sum."""

from dataclasses import dataclass
from typing import Literal

Basis = Literal["correct", "task"]


@dataclass(frozen=True)
class Assumptions:
    """Changing one never changes the candidates."""

    wrong_cost: float = 0.0
    basis: Basis = "correct"
    confidence: float = 0.9
    # A candidate's index.
    baseline: int | None = None
    volume: float | None = None
    switching_cost: float | None = None
    # For checking each task's answer, right or wrong.
    review_cost: float = 0.0
