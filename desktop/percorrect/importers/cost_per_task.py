"""cost-per-task's log of calls, and its labels. The input leaves out the cache, and the output the reasoning."""

from collections.abc import Iterable
from typing import Any

from percorrect.importers.nested import Row, amount, digest, has, is_true, listed, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered
from percorrect.importers.scores import scores

# The name of an outcome that a call carries, which a label overrules.
_PROVISIONAL = "as logged"


def _is_step(record: object) -> bool:
    return has(record, "task_id", "attempt_id", "step_id", "provider", "model", "outcome_label")


def _is_label(record: object) -> bool:
    return has(record, "task_id", "attempt_id", "outcome", "leaked") and not has(record, "model")


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    records = listed(data)
    return map(_piece, records) if records and (_is_step(records[0]) or _is_label(records[0])) else None


def _piece(record: Row) -> Attempt:
    task = words(record["task_id"])
    key = f"{task} {record['attempt_id']}"
    if _is_label(record):
        # A leak is an answer that was accepted, and later found to be wrong.
        return Attempt(key, scores=scores({"outcome": not is_true(record["leaked"]) and record["outcome"]}))
    call = Call(digest(record, 24), words(record["model"]), cost=metered(record.get("reported_cost")), requests=1)
    call.counting(
        record.get("input_tokens"),
        record.get("output_tokens"),
        cached=record.get("cache_read_tokens"),
        written=record.get("cache_write_tokens"),
        reasoning=record.get("reasoning_tokens"),
        cache_is_apart=True,
        reasoning_is_apart=True,
    )
    call.written_for_an_hour, call.tier = amount(record.get("cache_write_1h_tokens")), words(record.get("speed"))
    return Attempt(
        key,
        effort=words(record.get("effort")),
        host=words(record["provider"]),
        category=words(record.get("task_type")),
        task=task,
        scores=scores({_PROVISIONAL: record["outcome_label"]}),
        calls=[call],
        date=words(record.get("timestamp")),
    )


def _finish(attempts: list[Attempt]) -> None:
    for attempt in attempts:
        attempt.scores = {"outcome": attempt.scores.get("outcome", attempt.scores.get(_PROVISIONAL))}


TOOL = Tool("cost-per-task", _read, _is_label, _finish)
