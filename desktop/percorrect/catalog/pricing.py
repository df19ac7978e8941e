"""Where a model's token price comes from: the buyer, its own table, a joined table, or the bundled list."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property

import numpy as np

from percorrect.catalog import join
from percorrect.catalog.directory import Directory
from percorrect.catalog.identities import Identities
from percorrect.catalog.list_prices import Listed, list_price
from percorrect.catalog.names import same_model
from percorrect.core import progress
from percorrect.core.model_id import ModelId, ModelName
from percorrect.core.table import Floats
from percorrect.document.terms import Price
from percorrect.interpret.facts import CACHED, FRESH, REASONING, VISIBLE, WRITTEN, Prices


class Origin(StrEnum):
    """In the order in which they are tried."""

    BUYER = auto()
    TABLE = auto()
    JOINED = auto()
    LIST = auto()


@dataclass(frozen=True)
class Quote:
    """A price, and where it came from."""

    price: Price
    origin: Origin
    # The joined table's name, or the list's "seller/entry".
    seller: str = ""
    # The list's entry, which has more rates than a `Price` holds.
    listed: Listed | None = None


def token_cost(tokens: Floats, price: Price) -> Floats:
    """What disjoint token counts cost."""
    cached = price.input if price.cached is None else price.cached
    written = price.input if price.cache_write is None else price.cache_write
    sent = tokens[FRESH] * price.input + tokens[CACHED] * cached + tokens[WRITTEN] * written
    cost: Floats = (sent + (tokens[VISIBLE] + tokens[REASONING]) * price.output) / 1e6
    return cost


def printed_price(prices: Prices, index: int) -> Price | None:
    """One row of a table's prices."""
    given, output, cached = (float(part[index]) for part in (prices.input, prices.output, prices.cached))
    return (
        None if np.isnan(given) else Price(given, output, cached if cached >= 0 else None, None, prices.currency[index])
    )


class PriceBook:
    """`tables` are the sources that print prices. The buyer's prices that name no currency are in `currency`."""

    def __init__(
        self,
        own: Mapping[str, Price],
        tables: Sequence[tuple[Directory, Prices]],
        identities: Identities,
        currency: str,
    ) -> None:
        self._own = {name: replace(price, currency=price.currency or currency) for name, price in own.items()}
        self._tables, self._identities = tables, identities
        # The buyer's prices that found a model.
        self.used: dict[str, Price] = {}

    def of_buyer(self, directory: Directory) -> dict[int, Quote]:
        """The buyer's prices, by entrant. One given under an entrant's very name comes before one for its model."""
        found: dict[int, str] = {}
        for name in (name for name, price in self._own.items() if price.shared):
            identity = self._identities.of(ModelName(name))
            fitting = (i for i in directory.of_model(identity) if _is_sold_as(directory.identity(i), identity))
            found |= {index: name for index in fitting if not (index in found and identity.setting)}
        for index, name in enumerate(directory.entrants.names) if self._own else ():
            found |= {index: self._by_name[name.casefold()]} if name.casefold() in self._by_name else {}
        self.used |= {name: self._own[name] for name in found.values()}
        return {index: Quote(self._own[name], Origin.BUYER) for index, name in found.items()}

    def of_tables(self, directory: Directory, entrants: Sequence[int]) -> dict[int, Quote]:
        """Prices from other rows of the entrants' own table, and then from the other tables."""
        found: dict[int, Quote] = {}
        for table, prices in sorted(self._tables, key=lambda table: table[0] is not directory):
            wanted, rows = [index for index in entrants if index not in found], np.flatnonzero(prices.input >= 0)
            if wanted and len(rows):
                amounts = np.column_stack([prices.input, prices.output, prices.cached])[rows]
                matches = join.match_prices(
                    list(map(directory.identity, wanted)), list(map(table.identity, rows.tolist())), amounts
                )
                origin = Origin.TABLE if table is directory else Origin.JOINED
                for index, match in zip(wanted, matches.tolist(), strict=True):
                    if match >= 0 and (price := printed_price(prices, rows[match])):
                        found[index] = Quote(price, origin, table.label)
        return found

    def of_list(self, name: str, day: datetime.date | None) -> Quote | None:
        """The list price on a day, or now."""
        progress.report("Looking up list prices")
        listed = list_price(self._identities.spelling(name), day)
        return Quote(replace(listed.price, currency="USD"), Origin.LIST, listed.model, listed) if listed else None

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {name.casefold(): name for name in self._own}


def _is_sold_as(entrant: ModelId, priced: ModelId) -> bool:
    return same_model(entrant, priced) and priced.host in ("", entrant.host)
