"""What turns tokens and foreign amounts into the buyer's money, and the record of how it was used."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from percorrect.catalog.directory import Directory
from percorrect.catalog.exchange import Exchange
from percorrect.catalog.names import suggest
from percorrect.catalog.pricing import Origin, PriceBook, Quote
from percorrect.core.arrays import is_given
from percorrect.core.notices import Code, Level
from percorrect.core.table import Mask, Texts
from percorrect.document.workload import Tokens
from percorrect.interpret.findings import Findings

_MOST_NOTED = 100


@dataclass(eq=False)
class Market:
    """`tokens` is what a task is taken to use where no source says."""

    book: PriceBook
    exchange: Exchange
    tokens: Tokens | None
    # None until the buyer says.
    reprice: bool | None
    # By a model's name as its source writes it. None is a price that was looked for in vain.
    quotes: dict[str, Quote | None] = field(default_factory=dict)
    # For each model whose logged cost is far from its tokens at list prices: the first over the second.
    gaps: dict[str, float] = field(default_factory=dict)

    def note_prices(self, directory: Directory, quotes: Texts, waiting: Mask) -> None:
        """Record a leaderboard's prices, by entrant."""
        for index in np.flatnonzero(is_given(quotes) | waiting).tolist():
            self.quotes[directory.entrants.names[index]] = quotes[index]

    def tell(self, findings: Findings, offered: Sequence[str]) -> None:
        """Say where the prices came from. `offered` are the names in the joined tables."""

        def priced(origin: Origin) -> dict[str, Quote]:
            return {name: quote for name, quote in self.quotes.items() if quote and quote.origin is origin}

        if priced(Origin.TABLE):
            findings.tell(Level.NOTE, Code.TABLE_PRICES)
        for source in dict.fromkeys(quote.seller for quote in priced(Origin.JOINED).values()):
            models = sum(quote.seller == source for quote in priced(Origin.JOINED).values())
            findings.tell(Level.ASSUMPTION, Code.PRICES_JOINED, source=source, models=models)
        if listed := priced(Origin.LIST):
            findings.tell(Level.ASSUMPTION, Code.LIST_PRICES, names=list(listed))
        for name, quote in list(listed.items())[:_MOST_NOTED]:
            price = quote.price
            findings.tell(
                Level.NOTE, Code.PRICED_AS, name=name, entry=quote.seller, input=price.input, output=price.output
            )
        for name, price in self.book.used.items():
            findings.tell(Level.NOTE, Code.PRICED_AS_GIVEN, name=name, input=price.input, output=price.output)
        if unpriced := [name for name, quote in self.quotes.items() if not quote]:
            findings.tell(Level.ASSUMPTION, Code.NO_PRICES, names=unpriced)
            tell_suggestions(findings, unpriced, offered)


def tell_suggestions(findings: Findings, unmatched: Iterable[str], offered: Sequence[str]) -> None:
    """Point out the names in joined tables that unmatched ones may mean."""
    for name in list(unmatched)[:_MOST_NOTED] if offered else ():
        if other := suggest(name, offered):
            findings.tell(Level.ASSUMPTION, Code.PERHAPS_SAME, name=name, other=other)
