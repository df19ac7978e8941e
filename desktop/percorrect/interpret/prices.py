"""Tokens to money, at the user's prices or at the list prices that genai-prices ships."""

import datetime
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from percorrect.core.figures import listing, plain
from percorrect.core.roles import Role
from percorrect.core.table import Floats, Ints, Mask
from percorrect.document.value import Document, Logs, Price
from percorrect.interpret.columns.tokens import CACHED, FRESH, REASONING, VISIBLE, WRITTEN
from percorrect.interpret.columns.view import View
from percorrect.interpret.notices import Choice, Level
from percorrect.interpret.values.dates import Days, read_days

NO_PRICE = "no price for its tokens"
_PROVIDERS = {"xai": "x-ai", "gemini": "google", "vertex": "google", "vertex_ai": "google", "bedrock": "aws"}


@dataclass(frozen=True)
class Listed:
    """An entry of the price list."""

    model: str
    price: Price
    # Longer requests than this many tokens cost more, which a log's sums cannot show.
    tier: float = np.inf


@lru_cache(4096)
def list_price(name: str, day: datetime.date | None) -> Listed | None:
    """A model's standard price in US dollars on a day, or now."""
    from genai_prices.data_snapshot import get_snapshot
    from genai_prices.types import TieredPrices

    prefix = re.match(r"([\w-]+)[/:](?:chat:|messages:|responses:)?", name)
    provider, rest = (_PROVIDERS.get(prefix[1], prefix[1]), name[prefix.end() :]) if prefix else (None, name)
    # A leaderboard writes claude-sonnet-4.5 as "Claude Sonnet 4.5 (high)", and the effort does not change the price.
    bare = re.sub(r" \((?:minimal|low|medium|x?high|max|thinking)\)$", "", re.split("[/:]", rest)[-1], flags=re.I)
    for reference, seller in ((rest, provider), (bare, None), (name, "openrouter")):
        reference = reference.replace(" ", "-")
        with suppress(LookupError):
            seller_found, model = get_snapshot().find_provider_model(reference, None, seller, None)
            start = datetime.datetime.combine(day or datetime.date.today(), datetime.time(), datetime.UTC)
            # Off-peak hours are a discount for the user to give, so the day's dearest price is taken.
            hourly = [model.get_prices(start + datetime.timedelta(hours=hour)) for hour in range(0, 24, 2)]
            kinds = ("input_mtok", "output_mtok", "cache_read_mtok", "cache_write_mtok")
            raw = [[getattr(prices, kind) for kind in kinds] for prices in hourly]
            tiers = [tier.start for each in raw[0] if isinstance(each, TieredPrices) for tier in each.tiers]
            rates = [[None if each is None else float(getattr(each, "base", each)) for each in row] for row in raw]
            given, output, cached, written = max(rates, key=lambda row: row[1] or 0)
            if given and output:
                price = Price(given, output, cached, written)
                return Listed(f"{seller_found.id}/{model.id}", price, min(tiers, default=np.inf))
    return None


def token_cost(tokens: Floats, price: Price) -> Floats:
    """What disjoint token counts cost."""
    cached = price.input if price.cached is None else price.cached
    written = price.input if price.cache_write is None else price.cache_write
    sent = tokens[FRESH] * price.input + tokens[CACHED] * cached + tokens[WRITTEN] * written
    cost: Floats = (sent + (tokens[VISIBLE] + tokens[REASONING]) * price.output) / 1e6
    return cost


def price_rows(
    view: View, logs: Logs, cost: Floats, tokens: Callable[[], Floats], model: Ints, models: list[str], dollars: Mask
) -> tuple[Floats, Mask]:
    """Costs with tokens priced wherever the cost is unknown or the user asks; and the rows that wait for a price.

    List prices are in US dollars, so they are used only for the rows marked `dollars`.
    """
    own = np.array([name in logs.prices for name in models], bool)[model]
    wanted = own | np.isnan(cost) | logs.reprice
    if not wanted.any():
        return cost, wanted
    counts = tokens()
    if Role.INPUT_PRICE in view and Role.OUTPUT_PRICE in view:
        given, output = (view.numbers(role).value[view.rows] for role in (Role.INPUT_PRICE, Role.OUTPUT_PRICE))
        printed = given * token_cost(counts, Price(1, 0)) + output * token_cost(counts, Price(0, 1))
        cost = np.where(np.isnan(cost) & (printed > 0), printed, cost)
        wanted = own | np.isnan(cost) | logs.reprice
        view.tell(Level.NOTE, "Where no cost is printed, tokens are priced at the table's own prices per million.")
    wanted &= ~np.isnan(counts[FRESH])
    rows = np.flatnonzero(wanted)
    days: Days = np.full(len(rows), np.datetime64("NaT", "D"))
    if Role.DATE in view and not logs.reprice:
        days = read_days(view.kept(Role.DATE).take(rows))
    distinct, day_codes = np.unique(days, return_inverse=True)
    batch = model[rows].astype(np.int64) * len(distinct) + day_codes
    order = np.argsort(batch, kind="stable")
    cost, waiting = cost.copy(), np.zeros(len(cost), bool)
    listed: dict[str, Listed] = {}
    for group in np.split(order, np.flatnonzero(np.diff(batch[order])) + 1) if len(rows) else ():
        at, name = rows[group], models[model[rows[group[0]]]]
        if (price := logs.prices.get(name)) is None and dollars[at].all():
            if entry := list_price(name, days[group[0]].item()):
                price, listed[name] = entry.price, entry
                if (counts[:VISIBLE, at].sum(axis=0) > entry.tier).any():
                    text = f"{name} costs more in requests over {entry.tier:,} tokens; the lower price is used."
                    view.tell(Level.CAUTION, text, view="prices")
        if price is None:
            waiting[at] = True
        else:
            cost[at] = token_cost(counts[:, at], price)
    _tell(view, logs, listed, [models[code] for code in np.unique(model[own & wanted])], dated=not np.isnat(days).all())
    if names := [models[code] for code in np.unique(model[waiting])]:
        text = f"No list price is known for {listing(names)}."
        view.tell(Level.ASSUMPTION, text, option="--price NAME=IN,OUT", view="prices")
    return cost, waiting


def _tell(view: View, logs: Logs, listed: dict[str, Listed], own: list[str], *, dated: bool) -> None:
    def terms(price: Price) -> str:
        return f"{plain(price.input)} in and {plain(price.output)} out per million tokens"

    if listed:
        when = "on the day of the run" if dated else "today"
        other = Choice(
            "Use the log's" if logs.reprice else "Use today's", partial(Document.with_logs, reprice=not logs.reprice)
        )
        text = f"Tokens are priced at list prices {when} for {listing(list(listed), 2)}."
        view.tell(Level.ASSUMPTION, text, (other,) if dated or logs.reprice else (), view="prices")
    for name, entry in listed.items():
        view.tell(Level.NOTE, f"{name} is priced as {entry.model} (genai-prices, USD): {terms(entry.price)}.")
    for name in own:
        view.tell(Level.NOTE, f"{name} is priced as given: {terms(logs.prices[name])}.")
