"""What many requests cost at a list price. genai-prices works out the rates, once for each distinct case."""

import datetime
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from percorrect.catalog.list_prices import Listed, dearest_prices
from percorrect.core.table import Floats

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

# The rows of an array of what was used, after the five kinds of token in `interpret/facts.py`. Tokens that were
# written to the cache for an hour are not among the other writes.
FOR_AN_HOUR, SEARCHES, REQUESTS = 5, 6, 7
_STANDARD = {"", "default", "standard", "auto", "on_demand", "standard_only"}
_MILLION = 1_000_000
# One of each row but the last, as genai-prices counts it: a part is also counted in the whole.
_UNITS = (
    ("input_tokens",),
    ("input_tokens", "cache_read_tokens"),
    ("input_tokens", "cache_write_tokens"),
    ("output_tokens",),
    ("output_tokens", "output_reasoning_tokens"),
    ("input_tokens", "cache_write_tokens", "cache_write_1h_tokens"),
    ("web_searches",),
)


@dataclass(frozen=True, eq=False)
class Tariff:
    """US dollars for one of each thing that a request can use."""

    # The input sizes above which a request is in the next band.
    bands: Floats
    # A row for each band.
    rates: Floats
    # Whether the list has the service tier that was asked for. If not, these are the standard rates.
    has_tier: bool

    def cost(self, used: Floats, size: Floats) -> Floats:
        """`used` has a column for each line of a bill, and `size` the input of one of its requests."""
        cost: Floats = self.rates[0] @ used
        for band, start in enumerate(self.bands, 1):
            cost[size > start] = self.rates[band] @ used[:, size > start]
        return cost


@lru_cache(4096)
def tariff(listed: Listed, day: datetime.date | None, tier: str) -> Tariff:
    """An entry's rates on a day, or now, in a service tier such as flex, priority, batch or fast."""
    standard, tier = dearest_prices(listed.entry, day), tier.casefold()
    if tier in _STANDARD:
        return _tariff([standard], has_tier=True)
    context = {"service_tier": tier, "processing": tier, "speed": tier}
    if (special := dearest_prices(listed.entry, day, context)) != standard:
        return _tariff([special], has_tier=True)
    # The list knows a tier only from the day on which it was checked. Before that, it keeps today's proportion.
    now, special = dearest_prices(listed.entry, None), dearest_prices(listed.entry, None, context)
    return _tariff([standard, special, now], has_tier=special != now)


def _tariff(prices: list["ModelPrice"], *, has_tier: bool) -> Tariff:
    """From the first prices, scaled by the second over the third if there are such."""
    starts = {tier.start for own in prices for rate in vars(own).values() for tier in getattr(rate, "tiers", ())}
    bands = sorted(starts)
    rates, *scale = (np.array([_rates(_flat(own, size + 1)) for size in (0, *bands)]) for own in prices)
    if scale:
        rates = rates * np.divide(scale[0], scale[1], out=np.ones_like(rates), where=scale[1] > 0)
    return Tariff(np.array(bands, float), rates, has_tier)


def _flat(prices: "ModelPrice", size: int) -> tuple[tuple[str, Any], ...]:
    """The prices that hold for a request with this much input."""

    def at_size(rate: Any) -> Any:
        reached = [tier.price for tier in getattr(rate, "tiers", ()) if size > tier.start]
        return reached[-1] if reached else getattr(rate, "base", rate)

    return tuple((key, at_size(rate)) for key, rate in vars(prices).items() if rate is not None and key[0] != "_")


@lru_cache(4096)
def _rates(flat: tuple[tuple[str, Any], ...]) -> list[float]:
    from genai_prices.types import ModelPrice, Usage

    def charged(counts: dict[str, int]) -> float:
        return float(ModelPrice(**dict(flat)).calc_price(Usage(**counts))["total_price"])

    nothing = dict.fromkeys((key for unit in _UNITS for key in unit), 0)
    fee = charged(nothing)
    return [*((charged(nothing | dict.fromkeys(unit, _MILLION)) - fee) / _MILLION for unit in _UNITS), fee]
