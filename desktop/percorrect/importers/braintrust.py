"""Braintrust's experiment events. A root span with all below it is an attempt. Its prompt count includes the cache."""

from collections.abc import Iterable
from typing import Any

from percorrect.core.failures import INFRASTRUCTURE, failure
from percorrect.importers.nested import Row, amount, dig, digest, first, has, listed, mapping, task_of, unpacked, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered
from percorrect.importers.scores import scores
from percorrect.importers.settings import described


def _is_span(record: object) -> bool:
    # Other tracers have these two ids as well.
    return has(record, "span_id", "root_span_id") and (
        has(record, "span_attributes") or has(record, "scores", "metrics")
    )


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    events = listed(data, "events", "data")
    return map(_piece, events) if events and _is_span(events[0]) else None


def _piece(event: Row) -> Attempt:
    experiment = words(event.get("experiment_id"))
    key, root = (f"{experiment} {event[name]}" for name in ("span_id", "root_span_id"))
    about, metadata, metrics = (mapping(event.get(name)) for name in ("span_attributes", "metadata", "metrics"))
    is_call, parent = about.get("type") == "llm", words(dig(unpacked(event.get("span_parents")), 0))
    is_root = str(event["is_root"]).lower() == "true" if "is_root" in event else not parent
    cost, model = metered(first(metrics, "estimated_cost", "cost")), words(metadata.get("model"))
    call = Call(key, model, cost=cost, requests=1 if is_call else None, is_sum=not is_call).counting(
        metrics.get("prompt_tokens"),
        metrics.get("completion_tokens"),
        cached=metrics.get("prompt_cached_tokens"),
        written=_written(metrics),
        reasoning=metrics.get("completion_reasoning_tokens"),
        total=metrics.get("tokens"),
    )
    call.written_for_an_hour = amount(metrics.get("prompt_cache_creation_1h_tokens"))
    call.tier = words(metadata.get("service_tier"))
    is_grader = about.get("purpose") == "scorer" or about.get("type") in {"score", "classifier"}
    piece = Attempt(
        root,
        scores=scores(mapping(event.get("scores"))),
        calls=[call] if call.is_counted or call.cost else [],
        parents={key: "" if is_root else f"{experiment} {parent}" if parent else root},
        graders=(key,) if is_grader else (),
    )
    if is_root:
        piece.model, piece.run = model, experiment
        piece.settings = described({"experiment": digest(experiment, 6)}).settings
        piece.task, piece.category = task_of(event.get("input")), words(metadata.get("category"))[:60]
        piece.error, piece.date = failure(event.get("error")), words(event.get("created"))
        piece.is_lost = piece.error in INFRASTRUCTURE
        start, end = amount(metrics.get("start")), amount(metrics.get("end"))
        piece.seconds = round(end - start, 3) if start is not None and end else None
    return piece


def _written(metrics: Row) -> float | None:
    """The writes of each lifetime can stand in place of their sum."""
    by_lifetime = sum(amount(metrics.get(f"prompt_cache_creation_{life}_tokens")) or 0 for life in ("5m", "1h"))
    return amount(first(metrics, "prompt_cache_creation_tokens", "prompt_cache_write_tokens")) or by_lifetime or None


TOOL = Tool("Braintrust", _read, _is_span)
