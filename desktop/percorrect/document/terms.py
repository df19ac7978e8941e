"""The buyer's side, by model or by vendor. It holds for whatever tables are open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from percorrect.core.model_id import ModelName

UNKNOWN_VENDOR = "unknown"


@dataclass(frozen=True)
class Price:
    """Money per million tokens. Cached input and cache writes cost the same as input unless given."""

    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None
    # "" is the currency that the document reports in.
    currency: str = ""
    # It holds for every spelling and setting of its model, and not only for the name that it was given under.
    shared: bool = True


@dataclass(frozen=True)
class ModelTerms:
    """What the buyer says of one model."""

    excluded: bool = False
    # It really costs nothing, where its source prints no cost.
    free: bool = False
    # A share. It takes the place of its vendor's, so that 0 exempts the model from that.
    discount: float | None = None
    # In place of the one that its table or its name gives.
    vendor: str | None = None
    note: str = ""


class ModelTermsChanges(TypedDict, total=False):
    """The fields of ModelTerms."""

    excluded: bool
    free: bool
    discount: float | None
    vendor: str | None
    note: str


@dataclass(frozen=True)
class Terms:
    """A term that matches no model stays, for when the model comes back."""

    models: Mapping[ModelName, ModelTerms] = field(default_factory=dict)
    # By a model's name.
    prices: Mapping[str, Price] = field(default_factory=dict)
    # A name, and another that stands for the same model.
    aliases: Mapping[str, str] = field(default_factory=dict)
    # Empty approves every vendor.
    approved_vendors: tuple[str, ...] = ()
    vendor_discounts: Mapping[str, float] = field(default_factory=dict)
    # Today's model, and the one-off cost of leaving it.
    baseline: ModelName | None = None
    switching_cost: float | None = None
    # What everything is reported in, and what the buyer's own amounts are in. None follows the tables.
    currency: str | None = None
    # What one unit of each other currency is worth in that one. None sets its rows aside.
    exchange: Mapping[str, float | None] = field(default_factory=dict)


class TermsChanges(TypedDict, total=False):
    """The fields of Terms."""

    models: Mapping[ModelName, ModelTerms]
    prices: Mapping[str, Price]
    aliases: Mapping[str, str]
    approved_vendors: tuple[str, ...]
    vendor_discounts: Mapping[str, float]
    baseline: ModelName | None
    switching_cost: float | None
    currency: str | None
    exchange: Mapping[str, float | None]
