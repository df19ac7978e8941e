"""Codes as sentences. The sentences themselves are in `resources/messages.toml`."""

from string import Formatter
from typing import Any

from percorrect.core import figures
from percorrect.core.notices import Notice
from percorrect.core.reasons import Reason
from percorrect.core.resources import resource
from percorrect.interpret.readings import Option, Topic
from percorrect.interpret.values import units


def message(section: str, key: str) -> Any:
    """An entry of the file."""
    return resource("messages.toml")[section][key]


def unit_phrase(unit: str) -> str:
    """A cost's unit as it stands in a sentence."""
    return "the total for a run" if unit == "total" else units.as_typed(unit)


def sentence(notice: Notice, currency: str = "USD") -> str:
    """What a notice says. A topic may have its own words in place of the usual ones."""
    words = message("notices", notice.code)
    if isinstance(words, dict):
        words = words.get(notice.details["topic"], words["usual"])
    return _Writer(currency).format(words, **notice.details)


def because(reason: Reason | None) -> str:
    """Why a cell or a model is not used, or ""."""
    return _Writer("").format(message("reasons", reason.why), **reason.details) if reason else ""


def answer(option: Option) -> str:
    """What to call an option."""
    words = message("answers", option.kind)
    return _Writer("").format(
        words[str(option.value)] if isinstance(words, dict) else words, value=option.value, about=option.about
    )


def _quoted(text: str) -> str:
    return f"“{figures.shorten(text)}”"


def _share(share: float) -> str:
    return figures.percent(
        share, 0 if share >= 0.01 and abs(share * 100 - round(share * 100)) < 1e-6 else 1 if share >= 0.01 else 2
    )


class _Writer(Formatter):
    def __init__(self, currency: str) -> None:
        self._currency = currency

    def format_field(self, value: Any, spec: str) -> str:
        if spec.startswith(("#", "?")):
            one, _, many = spec[1:].partition("|")
            return figures.count(value, one, many) if spec[0] == "#" else one if value == 1 else many
        match spec, value:
            case "", Reason():
                return because(value)
            case "", Option():
                return _quoted(answer(value))
            case "", Topic():
                return str(message("topics", value))
            case "quoted", _:
                return _quoted(value)
            case "short", _:
                return figures.shorten(value)
            case "list", _:
                return figures.listing(list(value), 8)
            case "quoted-list", _:
                return figures.listing([f"“{figures.shorten(item, 55)}”" for item in value], 8)
            case "shares-of" | "shares-off" | "shares-on", _:
                return figures.listing([f"{_share(share)} {spec[7:]} {name}" for share, name in value], 8)
            case "sum", _:
                return " + ".join(value)
            case "aside", _:
                return "".join(f" ({item})" for item in value)
            case "size", _:
                return f"{len(value):,}"
            case "whole", _:
                return f"{value:,.0f}"
            case "rough", _:
                return figures.rough(float(f"{value:.2g}"))
            case "plain", _:
                return figures.plain(value)
            case "percent", _:
                return figures.exact_percent(value)
            case "money", _:
                return figures.round_money(value, self._currency)
            case "unit", _:
                return unit_phrase(value)
        return format(value, spec)
