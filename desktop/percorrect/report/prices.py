"""Token prices and estimates, in words."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from percorrect.catalog import extras
from percorrect.catalog.list_prices import list_price, listed_names
from percorrect.catalog.names import suggest
from percorrect.catalog.pricing import Origin, Quote
from percorrect.core import progress
from percorrect.core.arrays import uniform
from percorrect.core.figures import round_money
from percorrect.core.roles import Role
from percorrect.core.table import Texts, texts
from percorrect.document.terms import Price
from percorrect.interpret.values.labels import read_labels, read_names
from percorrect.report import wording
from percorrect.report.report import Report

_MOST_LISTED = 500


def quotes(report: Report) -> Texts:
    """The Quote behind each candidate's cost, or None."""
    return report.candidates.extras.get(extras.QUOTE, uniform(None, len(report.candidates)))


def in_and_out(price: Price) -> str:
    """A price per million tokens, as $3 / $15."""
    return f"{round_money(price.input, price.currency)} / {round_money(price.output, price.currency)}"


def origin(quote: Quote, *, briefly: bool = False) -> str:
    """Where a price came from."""
    words: str = wording.message("origins", quote.origin).format(seller=quote.seller)
    return words.partition(":")[0] if briefly and quote.origin is Origin.LIST else words


def estimated_from(report: Report) -> Texts:
    """What each estimate rests on, or "" for a measured cost."""
    found = zip(quotes(report), report.is_estimated, strict=True)
    return texts([origin(quote, briefly=True) if quote else "the source" if rough else "" for quote, rough in found])


def working(report: Report, row: int) -> str:
    """An estimate's sum, with where its price came from."""
    if not (quote := quotes(report)[row]):
        return "The source calls this cost rough." if report.is_estimated[row] else ""
    tokens, own = (
        report.catalog.tokens,
        [report.candidates.extras.get(key, np.full(row + 1, np.nan))[row] for key in extras.OWN_TOKENS],
    )
    given = own[0] + own[1] if own[0] >= 0 else tokens.input if tokens else 0
    output = own[2] if own[2] >= 0 else tokens.output if tokens else 0
    counts = f"{given:,.0f} tokens in and {output:,.0f} out"
    return f"Estimated: {counts}, at {in_and_out(quote.price)} per million ({origin(quote)})."


class Line(NamedTuple):
    """A model in the table of prices."""

    name: str
    quote: Quote | None
    # The other name that the buyer gave it, or else one that it may stand for.
    alias: str | None
    suggestion: str | None

    @property
    def is_own(self) -> bool:
        """Whether the price is the buyer's."""
        return bool(self.quote and self.quote.origin is Origin.BUYER)


def listing(report: Report) -> list[Line]:
    """Every model that is or could be priced by its tokens, those without a price first. This is slow."""
    catalog, given = report.catalog, report.document.terms
    quotes = dict(catalog.quotes)
    counted = [own.columns for own in catalog.sources if own.columns.splits_tokens and Role.NAME in own.columns]
    for name in [name for columns in counted for name in read_labels(columns[Role.NAME])[1] if name][:_MOST_LISTED]:
        if name not in quotes and (listed := list_price(catalog.roster.identities.spelling(name), None)):
            quotes[name] = Quote(replace(listed.price, currency="USD"), Origin.LIST, listed.model)
        quotes.setdefault(name, None)
    quotes |= {
        name: Quote(replace(own, currency=own.currency or report.currency), Origin.BUYER)
        for name, own in given.prices.items()
    }
    quotes |= {name: None for name in given.aliases if name not in quotes}
    joined = [
        name for index in catalog.supplements for name in read_names(catalog.sources[index].columns.kept(Role.NAME))
    ]
    on_list = cache(listed_names)
    lines = []
    for name, quote in sorted(quotes.items(), key=lambda own: own[1] is not None)[:_MOST_LISTED]:
        progress.report("")
        other = None if quote else suggest(name, joined) or suggest(name, on_list())
        lines.append(Line(name, quote, given.aliases.get(name), other))
    return lines
