"""The work that the buyer wants done."""

from dataclasses import dataclass, replace
from typing import NamedTuple, TypedDict

from percorrect.economics.assumptions import Basis

# Each benchmark, category or source by name, with its weight.
Mix = tuple[tuple[str, float], ...]


class Tokens(NamedTuple):
    """What one task uses. `cached` is the part of the input that is read from a cache."""

    input: float
    output: float
    cached: float = 0.0


class Harm(NamedTuple):
    """What a wrong answer leads to: rework if it is caught, and damage if it slips through."""

    minutes: float = 0.0
    hourly_rate: float = 0.0
    slipping: float = 0.0
    damage: float = 0.0

    @property
    def cost(self) -> float:
        """The mean cost of a wrong answer, without binary noise."""
        return float(f"{(1 - self.slipping) * self.minutes * self.hourly_rate / 60 + self.slipping * self.damage:.6g}")


@dataclass(frozen=True)
class Workload:
    """Amounts are in the document's currency."""

    name: str = ""
    # None until the buyer has said, which is not the same as nothing.
    wrong_cost: float | None = None
    # How the buyer worked that out, which is kept even if another amount is tried.
    harm: Harm | None = None
    # For checking each task's answer, right or wrong.
    review_cost: float | None = None
    basis: Basis = "correct"
    confidence: float = 0.9
    # Correct answers or tasks a month, by the basis.
    volume: float | None = None
    min_rate: float | None = None
    # For estimating the costs that no source gives.
    tokens: Tokens | None = None
    # Empty takes the sources as they are.
    mix: Mix = ()

    def converted(self, rate: float) -> "Workload":
        """With every amount times an exchange rate."""
        harm = self.harm and self.harm._replace(
            hourly_rate=self.harm.hourly_rate * rate, damage=self.harm.damage * rate
        )
        wrong, review = (amount and amount * rate for amount in (self.wrong_cost, self.review_cost))
        return replace(self, wrong_cost=wrong, review_cost=review, harm=harm)

    @property
    def has_amounts(self) -> bool:
        """Whether there is anything to convert."""
        return bool(self.wrong_cost or self.review_cost or self.harm)


class WorkloadChanges(TypedDict, total=False):
    """The fields of a Workload."""

    name: str
    wrong_cost: float | None
    harm: Harm | None
    review_cost: float | None
    basis: Basis
    confidence: float
    volume: float | None
    min_rate: float | None
    tokens: Tokens | None
    mix: Mix
