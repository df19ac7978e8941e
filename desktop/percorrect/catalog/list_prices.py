"""The list prices that genai-prices ships, found by a model's identity.

Its own matching goes by how a name starts or what it contains, which gives a distilled R1 the price of R1.
"""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from percorrect.catalog.name_dates import calendar_date, editions
from percorrect.catalog.name_words import SIZE, fold, vocabulary
from percorrect.catalog.names import COMBINED, as_written, same_model, telling_words
from percorrect.catalog.vendors import may_name_a_maker
from percorrect.core.model_id import ModelId
from percorrect.document.terms import Price

if TYPE_CHECKING:
    from decimal import Decimal

    from genai_prices.types import MatchLogic, ModelInfo, ModelPrice, Provider, TieredPrices

_MARKETPLACE = "openrouter"
# An entry for a kind of service, a fine-tune or whichever model is newest.
_NOT_STANDARD = re.compile(r":[a-z]|^~")
_STAGES = frozenset({"preview", "exp", "beta", "latest"})
_INSTRUCTION_TUNED = frozenset({"instruct", "it", "chat"})
# OpenAI prices a fine-tune by its base model, whatever owner and job follow.
_FINE_TUNE = re.compile(r"(?:openai[/:])?(ft:gpt[^:]+)(?::.*)?")
# Without a prefix or a remark, a name has no host.
_BARE_WORDS = re.compile(r"(?:[A-Za-z0-9 _-]|\.[0-9])*")


@dataclass(frozen=True)
class Listed:
    """An entry of the price list."""

    # "seller/entry"
    model: str
    price: Price
    entry: "ModelInfo" = field(compare=False, repr=False)


@dataclass(frozen=True)
class _Spelling:
    """One of the names under which a seller lists an entry."""

    identity: ModelId
    entry: "ModelInfo"


@lru_cache(4096)
def list_price(name: str, day: datetime.date | None) -> Listed | None:
    """A model's standard price in US dollars on a day, or now."""
    if _BARE_WORDS.fullmatch(name) and not (may_name_a_maker(name) or SIZE.search(name.lower())):
        return None
    fine_tune = _FINE_TUNE.fullmatch(name)
    identity = as_written(fine_tune[1] if fine_tune else name)
    for seller in ["openai"] if fine_tune else _sellers(identity):
        entry = _best_entry(seller, _as_sold(identity, seller), fold(name))
        if entry and (listed := _priced(seller, entry, day)):
            return listed
    return None


def listed_names() -> list[str]:
    """A name for each model that has a list price without naming a host."""
    makers = [seller for sellers in vocabulary().vendor_sellers.values() for seller in sellers]
    names: dict[tuple[str, str], str] = {}
    for seller in [*makers, _MARKETPLACE]:
        for entry in _providers()[seller].models if seller in _providers() else ():
            identity = as_written(entry.id)
            key = identity.model, calendar_date(identity.date)
            is_standard = not identity.host and not _NOT_STANDARD.search(entry.id)
            if key not in names and is_standard and list_price(entry.id, None):
                names[key] = entry.id
    return list(names.values())


def _sellers(identity: ModelId) -> list[str]:
    """Whose prices may hold, the best first."""
    known = vocabulary()
    words = identity.model.split("-")
    if COMBINED in identity.model or "free" in words:
        return []
    if identity.host:
        return [known.host_seller[identity.host]] if identity.host in known.host_seller else []
    if _builds(identity):
        return []
    # The marketplace lists a Prism and a Spotlight, which a buyer's own model of that name is not.
    if not identity.vendor and not any(SIZE.fullmatch(word) for word in words):
        return []
    return [*known.vendor_sellers.get(identity.vendor, ()), _MARKETPLACE]


def _builds(identity: ModelId) -> set[str]:
    return set(vocabulary().quantised.findall(identity.setting))


def _as_sold(identity: ModelId, seller: str) -> ModelId:
    """The identity under which this seller lists a model."""
    known = vocabulary()
    if seller in known.vendor_sellers.get(identity.vendor, ()):
        for name, sold_as in known.sold_as.items():
            named = as_written(name)
            if same_model(named, identity) and (calendar_date(identity.date) or not named.date):
                return as_written(sold_as)
    return identity


@lru_cache(4096)
def _best_entry(seller: str, identity: ModelId, folded_name: str) -> "ModelInfo | None":
    if seller not in _providers():
        return None
    # A cloud that resells a maker's models at the maker's prices lists only the exceptions.
    for source in (seller, *(_providers()[seller].fallback_model_providers or ())):
        if fitting := _fitting(_spellings(source, identity.model), identity):
            return max(fitting, key=lambda each: _closeness(each, identity, folded_name, source)).entry
    return None


def _fitting(spellings: list[_Spelling], identity: ModelId) -> list[_Spelling]:
    """Those of one model's spellings whose price may hold for this identity."""
    if not any(character.isdigit() for character in identity.model):
        # A bare "Opus" is of some version, which need not be the newest.
        if "latest" not in editions(identity.date):
            spellings = [each for each in spellings if "latest" not in editions(each.identity.date)]
        # In a name such as mistral-large-2402, the date is the version.
        if calendar_date(identity.date):
            spellings = [each for each in spellings if calendar_date(each.identity.date)] or spellings
    builds = _builds(identity)
    return [each for each in spellings if same_model(each.identity, identity) and builds <= _builds(each.identity)]


def _closeness(spelling: _Spelling, identity: ModelId, folded_name: str, seller: str) -> tuple[bool | int | str, ...]:
    """Of the spellings that fit a name, the greatest is its own."""
    listed = spelling.identity
    wanted, offered = editions(identity.date), editions(listed.date)
    without_host = folded_name.split("/", 1)[-1].removeprefix("bedrock:").removeprefix("converse:")
    return (
        bool(calendar_date(listed.date)) == bool(calendar_date(identity.date)),
        _builds(listed) == _builds(identity),
        -len((wanted ^ offered) & _STAGES),
        # The marketplace's entries without an owner are leftovers, with older prices. A maker's with one are
        # for another of its services.
        ("/" in spelling.entry.id) == (seller == _MARKETPLACE),
        spelling.entry.is_match(folded_name) or spelling.entry.is_match(without_host),
        listed.setting == identity.setting,
        not listed.setting,
        calendar_date(listed.date),
        # Boards mean the instruction-tuned model, whether or not they say so.
        bool(offered & _INSTRUCTION_TUNED),
    )


@cache
def _providers() -> dict[str, "Provider"]:
    from genai_prices.data_snapshot import get_snapshot

    return {provider.id: provider for provider in get_snapshot().providers}


@lru_cache(4096)
def _spellings(seller: str, model: str) -> list[_Spelling]:
    """A seller's spellings of one `ModelId.model`."""
    # Parsing all of a long list would double the time of the first look-up.
    candidates = _names(seller)
    for word in telling_words(ModelId("", model)):
        candidates = [(name, entry) for name, entry in candidates if word in name]
    return [_Spelling(as_written(name), entry) for name, entry in candidates if as_written(name).model == model]


@cache
def _names(seller: str) -> list[tuple[str, "ModelInfo"]]:
    """Each folded name in a seller's list, with its entry."""
    entries = _providers()[seller].models
    return [(fold(name), entry) for entry in entries for name in dict.fromkeys((entry.id, *_whole_names(entry.match)))]


def _whole_names(match: "MatchLogic") -> Iterator[str]:
    """The names in an entry's matching rule. A fragment counts only if it is complete down to a date."""
    from genai_prices.types import ClauseContains, ClauseEquals, ClauseOr

    if isinstance(match, ClauseOr):
        for clause in match.or_:
            yield from _whole_names(clause)
    elif isinstance(match, ClauseEquals):
        yield match.equals
    elif isinstance(match, ClauseContains) and calendar_date(as_written(match.contains).date):
        yield match.contains


def dearest_prices(
    entry: "ModelInfo", day: datetime.date | None, context: dict[str, str] | None = None
) -> "ModelPrice":
    """Off-peak hours are a discount for the buyer to give, so a day's dearest prices are taken."""
    start = datetime.datetime.combine(day or datetime.date.today(), datetime.time(), datetime.UTC)
    hourly = [entry.get_prices(start + datetime.timedelta(hours=hour), context) for hour in range(0, 24, 2)]
    return max(hourly, key=lambda prices: _base(prices.output_mtok) or 0)


def _priced(seller: str, entry: "ModelInfo", day: datetime.date | None) -> Listed | None:
    dearest = dearest_prices(entry, day)
    rates = (dearest.input_mtok, dearest.output_mtok, dearest.cache_read_mtok, dearest.cache_write_mtok)
    given, output, cached, written = map(_base, rates)
    if not given or not output:
        return None
    return Listed(f"{seller}/{entry.id}", Price(given, output, cached, written), entry)


def _base(rate: "Decimal | TieredPrices | None") -> float | None:
    from genai_prices.types import TieredPrices

    if rate is None:
        return None
    return float(rate.base if isinstance(rate, TieredPrices) else rate)
