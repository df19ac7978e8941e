"""Inspect's `.eval` and `.json` logs. Its input count leaves out the cache, and its total shows any reasoning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from percorrect.core import archive, progress
from percorrect.core.addresses import host_of
from percorrect.core.errors import NoTable, OnlyAnIndex
from percorrect.core.failures import MODELS_OWN, failure
from percorrect.core.notices import Code, Level, Notice
from percorrect.formats import json_text
from percorrect.importers.joining import above
from percorrect.importers.nested import Row, amount, dig, has, mapping, total, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered, never_made
from percorrect.importers.scores import scores
from percorrect.importers.settings import described

_WITHOUT_A_MODEL = {"match", "includes", "pattern", "answer", "choice", "exact", "f1"}
_NOT_SOLVING = re.compile(r"grad|judg|scor|evaluat|user|simul|customer", re.IGNORECASE)
_SCORING = {"scorer", "scorers"}
_COUNTS = ("input", "cached", "written", "output", "reasoning", "cost")
# Starts the key of what a whole run used.
_WHOLE_RUN = "whole run "


def unpack(data: bytes) -> Row:
    """An `.eval` archive in the layout of a `.json` log, with its samples read as they are asked for."""
    with archive.opened(data, "Inspect log") as log:
        header = _parsed(log.read("header.json" if "header.json" in log.namelist() else "_journal/start.json"))

    def samples() -> Iterator[Any]:
        with archive.opened(data, "Inspect log") as log:
            for name in dict.fromkeys(log.namelist()):
                if name.startswith("samples/") and not name.endswith("/"):
                    progress.report("Reading the Inspect log")
                    yield _parsed(log.read(name))

    return {**mapping(header), "samples": samples()}


def _parsed(member: bytes) -> Any:
    import orjson

    try:
        return orjson.loads(member)
    except orjson.JSONDecodeError:
        # Inspect writes NaN, which only the slower parser takes.
        return json_text.parse(member.decode())


def _is_log(data: object) -> bool:
    return bool(dig(data, "eval", "model") and dig(data, "eval", "task"))


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    if has(data, "eval_set_id", "tasks") or (isinstance(data, dict) and _is_log(next(iter(data.values()), None))):
        raise OnlyAnIndex("It is only the index of an Inspect eval set. Open its folder, which holds the logs.")
    return _attempts(data, origin) if _is_log(data) else None


def _attempts(log: Row, origin: Origin) -> list[Attempt]:
    shared = _configuration(log, origin)
    scorers = dig(log, "eval", "scorers") or dig(log, "results", "scores") or [dig(log, "results", "scorer")]
    is_graded = not {words(dig(own, "name")).rpartition("/")[2] for own in scorers} <= _WITHOUT_A_MODEL
    attempts, was_retried = [], False
    for sample in log.get("samples") or ():
        was_retried |= bool(sample.get("error_retries"))
        task, error = words(sample.get("id")), failure(dig(sample, "error", "message") or sample.get("error"))
        key = words(sample.get("uuid")) or f"{shared.run} {shared.model} {task} {sample.get('epoch')} {bool(error)}"
        calls = list(_calls(sample.get("events") or (), key))
        calls += _without_events(sample, key, calls, shared.model, origin, graded=is_graded)
        for number, retry in enumerate(sample.get("error_retries") or ()):
            calls += _calls(retry.get("events") or (), f"{key} retry {number}")
        grades = _grades(sample)
        attempt = replace(
            shared,
            key=key,
            task=task,
            category=words(dig(sample, "metadata", "category"))[:60],
            scores=grades,
            calls=calls or ([never_made()] if error else []),
            error=error,
            # Inspect's own metrics leave out a sample that ended in an error.
            is_lost=bool(error) and not grades and error not in MODELS_OWN,
            seconds=amount(sample.get("total_time")),
            stop=words(dig(sample, "output", "choices", 0, "stop_reason")),
        )
        attempts.append(attempt)
    if not attempts:
        raise NoTable("The Inspect log has no samples.")
    if len(attempts) < (amount(dig(log, "results", "completed_samples")) or 0):
        return attempts
    used = [_call("", model, usage) for model, usage in mapping(dig(log, "stats", "model_usage")).items()]
    if not (is_graded or any(own.calls for own in attempts)):
        # The first releases counted tokens only for the whole run.
        for attempt in attempts:
            attempt.calls = [_share(whole, attempt.key, len(attempts)) for whole in used]
    whole_run = replace(shared, key=f"{_WHOLE_RUN}{origin.name}", calls=used, is_lost=True)
    return [*attempts, whole_run] if was_retried else attempts


def _share(whole: Call, key: str, samples: int) -> Call:
    counts = {name: count / samples for name in _COUNTS if (count := getattr(whole, name)) is not None}
    return replace(whole, id=f"{key} {whole.model}", **counts)


def _configuration(log: Row, origin: Origin) -> Attempt:
    """What all of a log's attempts share."""
    about = log["eval"]
    config = mapping(about.get("model_generate_config")) | mapping(dig(log, "plan", "config"))
    steps = dig(log, "plan", "steps") or []
    helpers = {
        f"{role} role": dig(own, "model") or own
        for role, own in mapping(about.get("model_roles")).items()
        if not _NOT_SOLVING.search(role)
    }
    effort, host, settings = described(
        *(step.get("params_passed", step.get("params")) for step in steps),
        {"solver": "+".join(words(step.get("solver")).rpartition("/")[2] for step in steps)},
        about.get("task_args") or about.get("task_args_passed"),
        about.get("model_args"),
        helpers,
        config,
    )
    return Attempt(
        "",
        words(about["model"]),
        effort=effort,
        host=host_of(about.get("model_base_url")) or host,
        settings=settings,
        # A resumed run keeps its task id.
        run=words(about.get("task_id")) or origin.name,
        benchmark=words(about["task"]),
        date=words(about.get("created")),
    )


def _grades(sample: Row) -> dict[str, float]:
    values: dict[str, object] = {}
    for name, own in mapping(sample.get("scores") or {"score": sample.get("score")}).items():
        value = dig(own, "value")
        values |= {f"{name}.{key}": part for key, part in value.items()} if isinstance(value, dict) else {name: value}
    return scores(values)


def _call(key: str, model: str, usage: Row) -> Call:
    return Call(key, model, cost=metered(usage.get("total_cost"))).counting(
        usage.get("input_tokens", 0),
        usage.get("output_tokens", 0),
        cached=usage.get("input_tokens_cache_read"),
        written=usage.get("input_tokens_cache_write"),
        reasoning=usage.get("reasoning_tokens"),
        total=usage.get("total_tokens"),
        cache_is_apart=not _counts_cache_inside(usage),
    )


def _counts_cache_inside(usage: Row) -> bool:
    """Older releases passed on OpenAI's and Google's counts, whose total leaves no room for the cache."""
    parts = ("input_tokens", "output_tokens", "input_tokens_cache_read", "input_tokens_cache_write")
    return 0 < (amount(usage.get("total_tokens")) or 0) < (total(usage.get(part) for part in parts) or 0)


def _calls(events: Iterable[Row], key: str) -> Iterator[Call]:
    """Older logs mark a scorer's events by a step before and after them, and newer ones by spans."""
    parents: dict[str, str] = {}
    scoring: set[str] = set()
    open_steps = 0
    for number, event in enumerate(events):
        kind = event.get("event")
        if kind == "span_begin" and event.get("id"):
            parents[event["id"]] = words(event.get("parent_id"))
            scoring |= {event["id"]} if event.get("type") in _SCORING else set()
        elif kind in {"step", "span_begin"} and event.get("type") in _SCORING:
            open_steps += -1 if event.get("action") == "end" else 1
        elif kind == "model" and (usage := dig(event, "output", "usage")):
            span, reply = words(event.get("span_id")), dig(event, "call", "response")
            call = _call(words(event.get("uuid")) or f"{key} {number}", words(event.get("model")), usage)
            call.requests, call.is_replayed = 1, event.get("cache") == "read"
            call.tier = words(dig(reply, "service_tier") or dig(reply, "usage", "service_tier"))
            call.searches = amount(dig(reply, "usage", "server_tool_use", "web_search_requests"))
            call.written_for_an_hour = amount(dig(reply, "usage", "cache_creation", "ephemeral_1h_input_tokens"))
            in_scorer = open_steps > 0 or not scoring.isdisjoint([span, *above(span, parents)])
            call.is_grading = in_scorer or bool(_NOT_SOLVING.search(words(event.get("role"))))
            yield call


def _without_events(sample: Row, key: str, seen: list[Call], own: str, origin: Origin, *, graded: bool) -> list[Call]:
    """What a sample used beyond its events. With no events to go by, another model beside a grader is the grader."""
    calls = []
    for model, usage in mapping(sample.get("model_usage")).items():
        if rest := _beyond(_call(f"{key} {model}", model, usage), seen):
            its_own = [call.is_grading for call in seen if call.model == model]
            rest.is_grading = all(its_own) if its_own else graded and model != own
            if rest.is_grading and not its_own:
                origin.notes.append(Notice(Level.CAUTION, Code.GRADER_TOKENS, names=[model]))
            calls.append(rest)
    return calls


def _beyond(whole: Call, calls: list[Call]) -> Call | None:
    """What a model's total has that these calls lack. Inspect's totals leave out what its cache replayed."""
    parts = [call for call in calls if call.model == whole.model and not call.is_replayed]
    rest = replace(whole)
    for name in _COUNTS:
        if (count := getattr(whole, name)) is not None:
            setattr(rest, name, max(0.0, count - sum(getattr(call, name) or 0 for call in parts)))
    return rest if rest.input or rest.output else None


def _finish(attempts: list[Attempt]) -> None:
    """A retried sample keeps only the last call of each lost try. The run's total has the others."""
    wholes: dict[str, list[Attempt]] = defaultdict(list)
    calls: dict[str, list[Call]] = defaultdict(list)
    for attempt in attempts:
        if attempt.key.startswith(_WHOLE_RUN):
            wholes[attempt.run].append(attempt)
        else:
            calls[attempt.run] += attempt.calls
    for run, logged in wholes.items():
        # The total of a resumed run includes those of the logs before it.
        latest = max(logged, key=lambda own: sum(call.input or 0 for call in own.calls))
        solvers = {call.model: call.tier for call in calls[run] if not call.is_grading}
        rests = [_beyond(whole, calls[run]) for whole in latest.calls if whole.model in solvers]
        for attempt in logged:
            attempt.calls = [replace(own, tier=solvers[own.model]) for own in rests if own and attempt is latest]
    attempts[:] = [own for own in attempts if own.calls or not own.key.startswith(_WHOLE_RUN)]


TOOL = Tool("Inspect", _read, finish=_finish)
