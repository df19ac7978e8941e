"""The description inside a saved document, member by member. `docs/documents.md` specifies it.

Nothing here follows the dataclasses by itself, so renaming a field cannot change the file. A change to what is
written needs a new VERSION and a step in `migrations.py`.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

from percorrect.core import limits
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Reason, Why
from percorrect.core.roles import Role
from percorrect.core.table import Column, Table
from percorrect.document.cells import HEADER, Cells
from percorrect.document.sources import ErrorBar, File, Sheet, Source, Tries
from percorrect.document.terms import ModelTerms, Price, Terms
from percorrect.document.value import Citation, Cover, Document, LogSettings
from percorrect.document.workload import Harm, Tokens, Workload
from percorrect.economics.assumptions import Basis
from percorrect.economics.chains import Check

VERSION = 2
Json = dict[str, Any]
Columns = tuple[Column, ...]
T = TypeVar("T")
_HARM = ("minutes", "hourly_rate", "slipping", "damage")


def describe(document: Document, store: Callable[[Columns], int]) -> Json:
    """A document in JSON's types. `store` takes a table's cells, and gives the number that stands for them."""
    logs, check, cover = document.logs, document.check, document.cover
    return {
        "sources": [_describe_source(source, store) for source in document.sources],
        "logs": {"pass_mark": logs.pass_mark, "common_tasks": logs.common_tasks, "reprice": logs.reprice},
        "terms": _describe_terms(document.terms),
        "workloads": [_describe_workload(workload) for workload in document.workloads],
        "active": document.active,
        "budget": document.budget,
        "name_filter": document.name_filter,
        "chains": [
            {"steps": list(map(_describe_model, chain)), "found": chain in document.found_chains}
            for chain in document.chains
        ],
        "check": {"cost": check.cost, "miss_rate": check.miss_rate},
        "cover": {
            "title": cover.title,
            "prepared_by": cover.prepared_by,
            "sources": {name: {"title": own.title, "address": own.address} for name, own in cover.sources.items()},
        },
    }


def build(given: Json, fetch: Callable[[int], Columns]) -> Document:
    """The document described. Anything that does not fit is a ValueError, a TypeError or a LookupError."""
    logs, check, cover = given["logs"], given["check"], given["cover"]
    _require(bool(given["sources"]) and 0 <= _whole(given["active"]) < len(given["workloads"]))
    chains = {tuple(map(_model, chain["steps"])): _flag(chain["found"]) for chain in given["chains"]}
    return Document(
        sources=tuple(_source(source, fetch) for source in given["sources"]),
        logs=LogSettings(
            _optional(share, logs["pass_mark"]),
            _optional(_flag, logs["common_tasks"]),
            _optional(_flag, logs["reprice"]),
        ),
        terms=_terms(given["terms"]),
        workloads=tuple(map(_workload, given["workloads"])),
        active=given["active"],
        budget=_optional(_amount, given["budget"]),
        name_filter=_text(given["name_filter"]),
        chains=tuple(chains),
        found_chains=frozenset(chain for chain, found in chains.items() if found),
        check=Check(_optional(_amount, check["cost"]), _optional(share, check["miss_rate"])),
        cover=Cover(
            _text(cover["title"]),
            _text(cover["prepared_by"]),
            {name: Citation(_text(own["title"]), _text(own["address"])) for name, own in cover["sources"].items()},
        ),
    )


def _describe_source(source: Source, store: Callable[[Columns], int]) -> Json:
    return {
        "name": source.name,
        "files": [{"name": file.name, "sha256": file.sha256} for file in source.files],
        "sheets": [_describe_sheet(sheet, store) for sheet in source.sheets],
        "chosen": source.chosen,
        "confirmed": source.confirmed,
        "beside": source.beside,
    }


def _source(given: Json, fetch: Callable[[int], Columns]) -> Source:
    _require(0 <= _whole(given["chosen"]) < len(given["sheets"]))
    return Source(
        name=_text(given["name"]),
        files=tuple(File(_text(file["name"]), _text(file["sha256"])) for file in given["files"]),
        sheets=tuple(_sheet(sheet, fetch) for sheet in given["sheets"]),
        chosen=given["chosen"],
        confirmed=_flag(given["confirmed"]),
        beside=_optional(_whole, given["beside"]),
    )


def _describe_sheet(sheet: Sheet, store: Callable[[Columns], int]) -> Json:
    cells = sheet.cells
    return {
        "cells": {
            "table": _describe_table(cells.table, store),
            "rows": cells.rows,
            "columns": cells.columns,
            "size": cells.size,
            "edits": {column: dict(own) for column, own in cells.edits.items()},
            "formulas": dict(cells.formulas),
        },
        "roles": dict(sheet.roles),
        "where": dict(sheet.where),
        "cost_unit": sheet.cost_unit,
        "tasks": sheet.tasks,
        "rate_out_of": sheet.rate_out_of,
        "decimal_mark": sheet.decimal_mark,
        "tries": sheet.tries,
        "error_bar": sheet.error_bar,
        "currency": sheet.currency,
        "price_per": sheet.price_per,
        "benchmark": sheet.benchmark,
        "pooled": sorted(sheet.pooled),
        "kept": sorted(sheet.kept),
    }


def _sheet(given: Json, fetch: Callable[[int], Columns]) -> Sheet:
    return Sheet(
        cells=_cells(given["cells"], fetch),
        roles={int(column): Role(role) for column, role in given["roles"].items()},
        where={int(column): _texts(values) for column, values in given["where"].items()},
        cost_unit=_optional(_text, given["cost_unit"]),
        tasks=_optional(_amount, given["tasks"]),
        rate_out_of=_optional(_amount, given["rate_out_of"]),
        decimal_mark=_one_of(given["decimal_mark"], None, ".", ","),
        tries=cast(Tries | None, _one_of(given["tries"], None, "retries", "repeats")),
        error_bar=cast(ErrorBar | None, _one_of(given["error_bar"], None, "se", "ci95")),
        currency=_optional(_text, given["currency"]),
        price_per=_optional(_amount, given["price_per"]),
        benchmark=_optional(_text, given["benchmark"]),
        pooled=frozenset(map(_whole, given["pooled"])),
        kept=frozenset(map(_whole, given.get("kept", ()))),
    )


def _cells(given: Json, fetch: Callable[[int], Columns]) -> Cells:
    rows, columns = map(_whole, given["size"])
    cells = Cells(
        table=_table(given["table"], fetch),
        rows=tuple((_whole(start), _whole(stop)) for start, stop in given["rows"]),
        columns=tuple(map(_whole, given["columns"])),
        size=(rows, columns),
        edits={int(c): {int(row): _text(text) for row, text in own.items()} for c, own in given["edits"].items()},
        formulas={int(column): _text(formula) for column, formula in given.get("formulas", {}).items()},
    )
    limits.check_shape(rows, len(cells.columns))
    _require(len(cells.table.headers) == len(cells.table.columns) <= columns)
    _require(all(0 <= start < stop <= rows for start, stop in cells.rows))
    _require(len(cells.table) <= rows and len(cells) <= rows)
    _require(all(0 <= column < columns for column in cells.columns))
    _require(all(column in cells.columns for column in cells.formulas))
    _require(all(HEADER <= row < rows for edits in cells.edits.values() for row in edits))
    return cells


def _describe_table(table: Table, store: Callable[[Columns], int]) -> Json:
    return {
        "headers": table.headers,
        "columns": store(table.columns),
        "name": table.name,
        "notes": [{"code": note.code, "details": dict(note.details)} for note in table.notes],
        "flaws": {row: {"code": flaw.why, "details": dict(flaw.details)} for row, flaw in table.flaws.items()},
        "typed": table.typed,
        "context": table.context,
    }


def _table(given: Json, fetch: Callable[[int], Columns]) -> Table:
    return Table(
        headers=_texts(given["headers"]),
        columns=fetch(_whole(given["columns"])),
        name=_text(given["name"]),
        notes=tuple(Notice(Level.CAUTION, Code(note["code"]), **note["details"]) for note in given["notes"]),
        flaws={int(row): Reason(Why(flaw["code"]), **flaw["details"]) for row, flaw in given["flaws"].items()},
        typed=_flag(given["typed"]),
        context=_text(given["context"]),
    )


def _describe_model(model: ModelName) -> Json:
    """What a term is about."""
    return {
        "name": model.name,
        "agent": model.agent,
        "effort": model.effort,
        "marks": list(model.marks),
        "twin": model.twin,
        "exact": model.exact,
        "steps": [_describe_model(step) for step in model.steps],
    }


def _model(given: Json) -> ModelName:
    return ModelName(
        name=_text(given["name"]),
        agent=_optional(_text, given["agent"]),
        effort=_optional(_text, given["effort"]),
        marks=_texts(given["marks"]),
        twin=_optional(_whole, given["twin"]),
        exact=_flag(given["exact"]),
        steps=tuple(map(_model, given["steps"])),
    )


def _describe_terms(terms: Terms) -> Json:
    return {
        "models": [
            {
                "model": _describe_model(model),
                "excluded": own.excluded,
                "free": own.free,
                "discount": own.discount,
                "vendor": own.vendor,
                "note": own.note,
            }
            for model, own in terms.models.items()
        ],
        "prices": {
            name: {
                "input": price.input,
                "output": price.output,
                "cached": price.cached,
                "cache_write": price.cache_write,
                "currency": price.currency,
                "shared": price.shared,
            }
            for name, price in terms.prices.items()
        },
        "aliases": dict(terms.aliases),
        "approved_vendors": terms.approved_vendors,
        "vendor_discounts": dict(terms.vendor_discounts),
        "baseline": terms.baseline and _describe_model(terms.baseline),
        "switching_cost": terms.switching_cost,
        "currency": terms.currency,
        "exchange": dict(terms.exchange),
    }


def _terms(given: Json) -> Terms:
    return Terms(
        models={
            _model(own["model"]): ModelTerms(
                _flag(own["excluded"]),
                _flag(own["free"]),
                _optional(share, own["discount"]),
                _optional(_text, own["vendor"]),
                _text(own["note"]),
            )
            for own in given["models"]
        },
        prices={
            name: Price(
                _amount(price["input"]),
                _amount(price["output"]),
                _optional(_amount, price["cached"]),
                _optional(_amount, price["cache_write"]),
                _text(price["currency"]),
                _flag(price["shared"]),
            )
            for name, price in given["prices"].items()
        },
        aliases={name: _text(other) for name, other in given["aliases"].items()},
        approved_vendors=_texts(given["approved_vendors"]),
        vendor_discounts={vendor: share(off) for vendor, off in given["vendor_discounts"].items()},
        baseline=_optional(_model, given["baseline"]),
        switching_cost=_optional(_amount, given["switching_cost"]),
        currency=_optional(_text, given["currency"]),
        exchange={code: _optional(_amount, rate) for code, rate in given["exchange"].items()},
    )


def _describe_workload(workload: Workload) -> Json:
    tokens = workload.tokens
    return {
        "name": workload.name,
        "wrong_cost": workload.wrong_cost,
        "harm": workload.harm and dict(zip(_HARM, workload.harm, strict=True)),
        "review_cost": workload.review_cost,
        "basis": workload.basis,
        "confidence": workload.confidence,
        "volume": workload.volume,
        "min_rate": workload.min_rate,
        "tokens": tokens and {"input": tokens.input, "output": tokens.output, "cached": tokens.cached},
        "mix": [{"part": name, "weight": weight} for name, weight in workload.mix],
    }


def _workload(given: Json) -> Workload:
    tokens = given["tokens"]
    mix = tuple((_text(own["part"]), _amount(own["weight"])) for own in given["mix"])
    _require(0 < given["confidence"] < 1 and (not mix or any(weight for _, weight in mix)))
    return Workload(
        name=_text(given["name"]),
        wrong_cost=_optional(_amount, given["wrong_cost"]),
        harm=None if given["harm"] is None else Harm(*(_amount(given["harm"][part]) for part in _HARM)),
        review_cost=_optional(_amount, given["review_cost"]),
        basis=cast(Basis, _one_of(given["basis"], "correct", "task")),
        confidence=given["confidence"],
        volume=_optional(_amount, given["volume"]),
        min_rate=_optional(share, given["min_rate"]),
        tokens=None if tokens is None else Tokens(*(_amount(tokens[part]) for part in ("input", "output", "cached"))),
        mix=mix,
    )


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError


def _exactly(kind: type[T], value: object) -> T:
    _require(type(value) is kind)
    return cast(T, value)


def _text(value: object) -> str:
    return _exactly(str, value)


def _texts(values: object) -> tuple[str, ...]:
    return tuple(map(_text, _exactly(list, values)))


def _flag(value: object) -> bool:
    return _exactly(bool, value)


def _whole(value: object) -> int:
    return _exactly(int, value)


def _amount(value: Any) -> float:
    _require(type(value) in (int, float) and 0 <= value < math.inf)
    return float(value)


def share(value: object) -> float:
    """A number from 0 to 1."""
    _require(_amount(value) <= 1)
    return _amount(value)


def _one_of(value: Any, *allowed: str | None) -> str | None:
    return allowed[allowed.index(value)]


def _optional(read: Callable[[Any], T], value: object) -> T | None:
    return None if value is None else read(value)
