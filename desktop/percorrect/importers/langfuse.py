"""Langfuse's traces, observations and scores, from its exports or its API. A trace is an attempt.

Each kind of usage is apart from the others: "input" leaves out "input_cached_tokens", and "output" the reasoning.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from percorrect.core.failures import INFRASTRUCTURE, Failure, failure
from percorrect.importers.nested import Row, amount, dig, first, has, listed, mapping, task_of, total, unpacked, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered, never_made
from percorrect.importers.scores import scores
from percorrect.importers.settings import described

_OWN_JUDGE = "langfuse-llm-as-a-judge"
_CALLS = {"GENERATION", "EMBEDDING"}
# Exports put each score under its own name, as a list. These are the other fields that can hold one.
_NOT_SCORES = {"tags", "traceTags", "input", "output", "metadata", "comments", "observations", "scores", "toolCalls"}


def _kind(record: object) -> str:
    if has(record, "id", "name", "dataType", "source"):
        return "score"
    if has(record, "id", "traceId", "type", "startTime"):
        return "observation"
    is_trace = has(record, "id", "timestamp") and any(has(record, key) for key in ("bookmarked", "htmlPath"))
    return "trace" if is_trace or has(record, "id", "timestamp", "sessionId", "release", "tags") else ""


def _is_record(record: object) -> bool:
    return bool(_kind(_as_in_the_api(record)))


def _as_in_the_api(record: Any) -> Any:
    """The scheduled exports and the Python client write `trace_id` where the API has `traceId`."""
    if not (has(record, "project_id", "id") and any(key in record for key in ("level", "data_type", "bookmarked"))):
        return record
    return {re.sub(r"_([a-z])", lambda letter: letter[1].upper(), key): value for key, value in record.items()}


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    records = listed(data, "data")
    return _pieces(records) if records and _is_record(records[0]) else None


def _pieces(records: Iterable[Any]) -> Iterator[Attempt]:
    for record in map(_as_in_the_api, records):
        if dig(record, "environment") == _OWN_JUDGE:
            continue
        if (kind := _kind(record)) == "score":
            yield from _score(record)
        elif kind == "observation":
            yield _observation(record)
        elif kind == "trace":
            yield _trace(record)
            for key in ("observations", "scores"):
                inner = record[key] if isinstance(record.get(key), list) else ()
                yield from _pieces({"traceId": record["id"], **own} for own in inner if isinstance(own, dict))


def _score(record: Row) -> Iterator[Attempt]:
    subject = mapping(record.get("subject"))
    trace = record.get("traceId") or (subject.get("id") if subject.get("kind") == "trace" else subject.get("traceId"))
    # The figure of a categorical score is only its category's number.
    value = first(record, "stringValue", "value") if record["dataType"] == "CATEGORICAL" else record.get("value")
    if trace:
        yield Attempt(words(trace), scores=scores({words(record["name"]): value}))


def _trace(record: Row) -> Attempt:
    key, metadata, usage = words(record["id"]), mapping(record.get("metadata")), mapping(record.get("usage"))
    call = Call(key, cost=metered(record.get("totalCost")), is_sum=True).counting(
        first(record, "inputTokens") or usage.get("promptTokens"),
        first(record, "outputTokens") or usage.get("completionTokens"),
    )
    return Attempt(
        key,
        words(first(metadata, "model", "model_name", "ls_model_name")),
        settings=described({"version": record.get("version"), "experiment": _experiment(record)}).settings,
        run=_experiment(record),
        task=_task(record),
        scores=_exported_scores(record),
        calls=[call] if call.is_counted or call.cost else [],
        seconds=amount(record.get("latency")),
        date=words(record.get("timestamp")),
    )


def _observation(record: Row) -> Attempt:
    trace, key, parent = words(record["traceId"]), words(record["id"]), words(record.get("parentObservationId"))
    error = (failure(record.get("statusMessage")) or Failure.OTHER) if record.get("level") == "ERROR" else None
    call = _call(record)
    calls = [call] if call.is_counted or call.cost else []
    if record["type"] in _CALLS and not calls:
        calls = [never_made() if error else call]
    effort = described(record.get("modelParameters")).effort if record["type"] in _CALLS else ""
    return Attempt(
        trace,
        effort=effort,
        settings=described({"experiment": _experiment(record)}).settings,
        run=_experiment(record),
        task="" if parent else _task(record),
        scores=_exported_scores(record),
        calls=calls,
        parents={key: parent or trace},
        graders=(key,) if record["type"] == "EVALUATOR" else (),
        error=None if parent else error,
        is_lost=not parent and record["type"] not in _CALLS and error in INFRASTRUCTURE,
        date=words(record.get("startTime")),
    )


def _call(record: Row) -> Call:
    usage = mapping(record.get("usageDetails")) or {
        side: dig(mapping(record.get("usage")), side) or first(record, f"{side}Usage", older)
        for side, older in (("input", "promptTokens"), ("output", "completionTokens"))
    }

    def used(pattern: str) -> float | None:
        return total(count for kind, count in usage.items() if re.search(pattern, kind))

    cost = first(record, "totalCost", "calculatedTotalCost") or mapping(record.get("costDetails")).get("total")
    model = words(first(record, "model", "providedModelName"))
    is_call = record["type"] in _CALLS
    call = Call(words(record["id"]), model, cost=metered(cost), requests=1 if is_call else None, is_sum=not is_call)
    call.written_for_an_hour = used("cache.*1h")
    call.tier = words(mapping(record.get("modelParameters")).get("service_tier"))
    return call.counting(
        used("input|prompt|^cache"),
        used("output|completion|^reasoning|^thought") or 0,
        cached=used("cached|cache_read"),
        written=used("cache_(creation|write)"),
        reasoning=used("reasoning|thought"),
        total=usage.get("total"),
    )


def _experiment(record: Row) -> str:
    metadata = mapping(record.get("metadata"))
    return words(first(record, "experimentName") or first(metadata, "experiment_run_name", "experiment_name"))


def _task(record: Row) -> str:
    item = first(record, "experimentItemId") or first(mapping(record.get("metadata")), "dataset_item_id", "task_id")
    return words(item) or task_of(record.get("input"))


def _exported_scores(record: Row) -> dict[str, float]:
    lists = {key: own for key, own in record.items() if key not in _NOT_SCORES and isinstance(unpacked(own), list)}
    return scores(lists | mapping(record.get("scores")))


TOOL = Tool("Langfuse", _read, _is_record)
