"""Older descriptions brought up to the current one."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Protocol

from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code
from percorrect.core.reasons import Why
from percorrect.document import schema
from percorrect.document.schema import Columns, Json
from percorrect.document.value import Chain, Document

_CHAIN, _LOG = "chain ", "run "
# A label may have an arrow of its own.
_BEFORE_STEP = f" → (?={_LOG})"


class Interpreted(Protocol):
    """What a migration needs to know of what a document's tables say, which only the layers above can tell."""

    # With what version 1 assumed of its tables and their currencies confirmed.
    document: Document

    def model_in_row(self, source: int, table: int, row: int) -> ModelName | None:
        """The model in the row with this id, unless the row is gone."""

    def models_in_logs(self, name: str, agent: str, effort: str) -> list[ModelName]:
        """The one or more models whose attempts have these cells, in lower case."""


Interpreter = Callable[[Document], Interpreted]


def from_version_1(given: Json, fetch: Callable[[int], Columns], interpreter: Interpreter) -> Document:
    """Version 1 tied a term to a row's position, so each is looked up and tied to the model that stands there."""
    tables = interpreter(schema.build(_without_model_terms(given), fetch))
    choices, baseline = given["choices"], given["assumptions"]["baseline"]

    def models(*keys: str) -> Iterator[ModelName]:
        for key in keys:
            if key.startswith(_CHAIN):
                yield from (
                    ModelName("", steps=steps) for steps in chains(re.split(_BEFORE_STEP, key.removeprefix(_CHAIN)))
                )
            elif key.startswith(_LOG):
                yield from tables.models_in_logs(*key.removeprefix(_LOG).split("\n"))
            elif model := tables.model_in_row(*map(int, key.removesuffix(" pooled").split("."))):
                yield model

    def chains(steps: list[str]) -> Iterator[Chain]:
        return product(*map(models, steps))

    document = tables.document.with_model_terms(models(*choices["excluded"]), excluded=True)
    document = document.with_model_terms(models(*choices["free"]), free=True)
    for key, share in choices["discounts"].items():
        document = document.with_model_terms(models(key), discount=schema.share(share))
    document = document.with_terms(baseline=_today(list(models(baseline))) if baseline else None)
    return document.with_chains(chain for steps in choices["chains"] for chain in chains(steps))


def _today(models: list[ModelName]) -> ModelName | None:
    """Of a model that is now several, the name that means them all, so that the buyer is told to pick one."""
    return models[0]._replace(effort=None) if len(models) > 1 else next(iter(models), None)


def _without_model_terms(given: Json) -> Json:
    logs, choices, assumed = given["logs"], given["choices"], given["assumptions"]
    return {
        "sources": [
            source | {"sheets": list(map(_sheet, source["sheets"])), "confirmed": True, "beside": None}
            for source in given["sources"]
        ],
        "logs": logs,
        "terms": {
            "models": [],
            "prices": {name: price | {"currency": "", "shared": False} for name, price in logs["prices"].items()},
            "aliases": {},
            "approved_vendors": [],
            "vendor_discounts": {},
            "baseline": None,
            "switching_cost": assumed["switching_cost"],
            "currency": choices["currency"],
            "exchange": {},
        },
        "workloads": [
            assumed
            | {
                "name": "",
                "mix": [],
                "min_rate": choices["min_rate"],
                **dict.fromkeys(["tokens", "harm", "review_cost"]),
            }
        ],
        "name_filter": choices["name_filter"],
        "active": 0,
        "budget": None,
        "chains": [],
        "cover": {"title": "", "prepared_by": "", "sources": {}},
        "check": choices["check"],
    }


def _sheet(sheet: Json) -> Json:
    table: Mapping[str, Json] = sheet["cells"]["table"]
    worded = {
        "notes": [{"code": Code.OWN_WORDS, "details": {"text": note}} for note in table["notes"]],
        "flaws": {row: {"code": Why.OWN_WORDS, "details": {"text": flaw}} for row, flaw in table["flaws"].items()},
        "context": "",
    }
    added: Json = {"currency": None, "price_per": None, "benchmark": None, "pooled": []}
    return sheet | added | {"cells": sheet["cells"] | {"table": {**table, **worded}}}
