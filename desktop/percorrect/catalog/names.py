"""Which names stand for the same model. `docs/names.md` has the rules."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from percorrect.catalog.name_dates import calendar_date, dates_agree
from percorrect.catalog.name_likeness import Shelf, likeliest
from percorrect.catalog.name_teams import agent_text, parse_name, with_effort
from percorrect.catalog.name_words import LETTERS, fold, vocabulary
from percorrect.core.model_id import ModelId

# Stands between the parts of a combination's models, in each field of its identity.
COMBINED = " + "
_DIGITS = re.compile("[0-9]+")


@lru_cache(1 << 17)
def identify(name: str, agent: str = "", effort: str = "") -> ModelId:
    """What a name stands for. `agent` and `effort` are the cells of columns that give those apart from the name."""
    identity = as_written(name, agent, effort)
    version = _releases().get((identity.model, calendar_date(identity.date))) if identity.date else None
    return identity._replace(model=version) if version else identity


@cache
def _releases() -> dict[tuple[str, str], str]:
    """The model, with its version, that a name with only its month of release stands for."""
    pairs = (sorted(map(as_written, pair), key=lambda own: own.date) for pair in vocabulary().sold_as.items())
    return {(dated.model, dated.date): versioned.model for versioned, dated in pairs}


@lru_cache(1 << 17)
def as_written(name: str, agent: str = "", effort: str = "") -> ModelId:
    """The same, but with a month of release left as a date. Price lists tell their entries apart in this way."""
    named_agent, models = parse_name(name)
    if effort:
        models[0] = with_effort(models[0], fold(effort))
    # Where a board names the agent both in its column and in the name, it is one agent.
    agents = dict.fromkeys(filter(None, (agent_text(fold(agent)), named_agent)))
    identity = models[0] if len(models) == 1 else _combination(models)
    return identity._replace(agent="-".join(agents))


def _combination(models: list[ModelId]) -> ModelId:
    vendors = {model.vendor for model in models}
    fields = (COMBINED.join(values) if any(values) else "" for values in zip(*models, strict=True))
    return ModelId(*fields)._replace(vendor=vendors.pop() if len(vendors) == 1 else "")


def same_model(a: ModelId, b: ModelId) -> bool:
    """Whether one price holds for both. It implies that their `model` is equal."""
    if a.model != b.model or not _agree(a.vendor, b.vendor):
        return False
    return a.date == b.date or all(map(dates_agree, a.date.split(COMBINED), b.date.split(COMBINED)))


def same_offer(a: ModelId, b: ModelId) -> bool:
    """Whether one score, measured cost or discount holds for both."""
    return a.setting == b.setting and a.agent == b.agent and _agree(a.host, b.host) and same_model(a, b)


def _agree(a: str, b: str) -> bool:
    return a == b or not a or not b


def telling_words(identity: ModelId) -> list[str]:
    """Strings that every spelling of this model contains, once it is NFKC-normalised and casefolded."""
    telling: list[str] = []
    for model in identity.model.split(COMBINED):
        plain = model.partition("->")[0]
        other_names = [other for other, usual in vocabulary().same.items() if usual == plain]
        other_names += [other for (other, _), usual in _releases().items() if usual == plain]
        # A caret is how a superscript is noted, and is not in the name.
        for run in _runs(model.replace("^", " ")):
            if run not in _supplied_runs() and all(run in _runs(other) for other in other_names):
                telling.append(run)
    return sorted(set(telling), key=lambda run: (-len(run), run))


def _runs(text: str) -> list[str]:
    return LETTERS.findall(text) + _DIGITS.findall(text)


@cache
def _supplied_runs() -> frozenset[str]:
    """What the rules may put in a model though its name lacks it."""
    known = vocabulary()
    respelled = {run for old, new in known.respellings.items() for run in _runs(new) if run not in old}
    return frozenset({*respelled, *known.lines.values(), *known.thinking, "v"})


def suggest(name: str, among: Sequence[str]) -> str | None:
    """The other name that `name` most likely means, for the buyer to accept; None if none is close."""
    wanted = identify(name)
    close = [among[index] for index in likeliest(wanted.model, _shelf(tuple(among))) if among[index] != name]
    return next((other for other in close if same_model(wanted, identify(other))), close[0] if close else None)


@lru_cache(2)
def _shelf(names: tuple[str, ...]) -> Shelf:
    return Shelf([identify(name).model for name in names])
