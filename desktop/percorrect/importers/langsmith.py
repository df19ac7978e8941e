"""LangSmith's runs and feedback, as its API and SDK give them. A root run is an attempt.

A run's counts and cost include those of the runs below it. The input includes the cache, and the output the reasoning.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from percorrect.core.failures import INFRASTRUCTURE, failure
from percorrect.importers.nested import Row, dig, digest, first, has, listed, mapping, seconds, task_of, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered
from percorrect.importers.scores import scores
from percorrect.importers.settings import described


def _is_run(record: object) -> bool:
    return has(record, "id", "run_type", "start_time")


def _is_feedback(record: object) -> bool:
    return has(record, "id", "run_id", "key", "score")


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    records = listed(data, "runs")
    return _pieces(records, "") if records and (_is_run(records[0]) or _is_feedback(records[0])) else None


def _pieces(records: Iterable[Any], trace: str) -> Iterator[Attempt]:
    for record in records:
        if _is_run(record):
            yield (piece := _run(record, trace))
            yield from _pieces(own if isinstance(own := record.get("child_runs"), list) else (), piece.key)
        elif _is_feedback(record):
            given = scores({words(record["key"]): first(record, "score", "value")})
            yield Attempt(words(first(record, "trace_id", "run_id")), scores=given)


def _run(run: Row, trace: str) -> Attempt:
    key, parent = words(run["id"]), words(run.get("parent_run_id")) or trace
    metadata, sent = mapping(dig(mapping(run.get("extra")), "metadata")), mapping(run.get("prompt_token_details"))
    is_call = run["run_type"] == "llm"
    model = words(metadata.get("ls_model_name")) if is_call else ""
    call = Call(key, model, cost=metered(run.get("total_cost")), requests=1 if is_call else None, is_sum=not is_call)
    call.counting(
        run.get("prompt_tokens"),
        run.get("completion_tokens"),
        cached=sent.get("cache_read"),
        written=sent.get("cache_creation"),
        reasoning=mapping(run.get("completion_token_details")).get("reasoning"),
        total=run.get("total_tokens"),
    )
    calls = [call] if call.is_counted or call.cost else []
    piece = Attempt(words(run.get("trace_id")) or parent or key, calls=calls, parents={key: parent})
    if not parent:
        experiment = words(run.get("session_id"))
        piece.model = words(first(metadata, "model", "ls_model_name"))
        piece.run, piece.settings = experiment, described({"experiment": digest(experiment, 6)}).settings
        piece.task = words(run.get("reference_example_id")) or task_of(run.get("inputs"))
        piece.scores = scores({name: dig(own, "avg") for name, own in mapping(run.get("feedback_stats")).items()})
        piece.error = failure(run.get("error"))
        piece.is_lost = piece.error in INFRASTRUCTURE
        piece.seconds, piece.date = seconds(run["start_time"], run.get("end_time")), words(run["start_time"])
    return piece


TOOL = Tool("LangSmith", _read, lambda row: _is_run(row) or _is_feedback(row))
