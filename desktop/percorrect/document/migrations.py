"""Older descriptions brought up to the current one."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Protocol

from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code
from percorrect.core.reasons import Why
from percorrect.document import schema
from percorrect.document.schema import Columns, Json
from percorrect.document.value import Document

_CHAIN, _ARROW, _LOG = "chain ", " → ", "run "


class Interpreted(Protocol):
    """What a migration needs to know of what a document's tables say, which only the layers above can tell."""

    # With what version 1 assumed of its tables and their currencies confirmed.
    document: Document

    def model_in_row(self, source: int, table: int, row: int) -> ModelName | None:
        """The model in the row with this id, unless the row is gone."""

    def model_in_logs(self, name: str, agent: str, effort: str) -> ModelName:
        """The model that has these parts, in lower case."""


Interpreter = Callable[[Document], Interpreted]


def from_version_1(given: Json, fetch: Callable[[int], Columns], interpreter: Interpreter) -> Document:
    """Version 1 tied a term to a row's position, so each is looked up and tied to the model that stands there."""
    tables = interpreter(schema.build(_without_model_terms(given), fetch))
    choices, baseline = given["choices"], given["assumptions"]["baseline"]

    def model(key: str) -> ModelName | None:
        if key.startswith(_CHAIN):
            steps = tuple(filter(None, map(model, key.removeprefix(_CHAIN).split(_ARROW))))
            return ModelName("", steps=steps)
        if key.startswith(_LOG):
            return tables.model_in_logs(*key.removeprefix(_LOG).split("\n"))
        return tables.model_in_row(*map(int, key.removesuffix(" pooled").split(".")))

    document = tables.document.with_model_terms(filter(None, map(model, choices["excluded"])), excluded=True)
    document = document.with_model_terms(filter(None, map(model, choices["free"])), free=True)
    for key, share in choices["discounts"].items():
        document = document.with_model_terms(filter(None, [model(key)]), discount=schema.share(share))
    document = document.with_terms(baseline=model(baseline) if baseline else None)
    chains = (tuple(filter(None, map(model, steps))) for steps in choices["chains"])
    return replace(document, chains=tuple(chains))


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
