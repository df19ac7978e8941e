"""Evaluation tools' own files, each mapped onto the one run table. Prompts and answers are never copied."""

import datetime
import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from percorrect.core.errors import InputError, NoTable
from percorrect.core.figures import plain, shorten
from percorrect.core.table import Table
from percorrect.formats import records
from percorrect.importers import inspect_log
from percorrect.importers.nested import Row, dig


def tabulate(data: object, run: object = None) -> list[Table]:
    """The tables in parsed JSON or YAML. `run` is the metadata file that terminal-bench keeps beside its results."""
    mappings: dict[str, Callable[[Any], Iterator[Row] | None]] = {
        "promptfoo": _promptfoo,
        "Inspect": inspect_log.attempts,
        "Harbor": _harbor,
        "terminal-bench": lambda data: _terminal_bench(data, run),
        "tau2": _tau2,
        "llm-cost-per-task-benchmark": _cost_per_task,
    }
    for tool, mapping in mappings.items():
        try:
            if (found := mapping(data)) is not None:
                rows = list(found)
                notes = inspect_log.notes(data) if mapping is inspect_log.attempts else ()
                return [replace(records.from_records(rows, f"{tool} attempts"), notes=notes)] if rows else []
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"It looks like a {tool} log, but is not laid out as one.") from error
    return records.tables(data)


def _promptfoo(data: Any) -> Iterator[Row] | None:
    results = dig(data, "results", "results") or dig(data, "results", "outputs") or dig(data, "results") or data
    if not (dig(results, 0, "provider") and dig(results, 0, "prompt") and dig(results, 0, "success") is not None):
        return None
    labels: dict[str, str] = {}

    def row(result: Any) -> Row:
        prompt = str(dig(result, "prompt", "label") or result.get("promptId") or "")
        short = shorten(prompt, 40)
        if prompt not in labels:
            labels[prompt] = f"{short} #{len(labels) + 1}" if short in labels.values() else short
        usage = dig(result, "response", "tokenUsage") or {}
        # For an answer replayed from promptfoo's own cache, "cached" is not the provider's cached input.
        replayed = dig(result, "response", "cached")
        test = json.dumps(
            result.get("testCase") or result.get("vars") or result.get("testIdx"), sort_keys=True, default=str
        )
        return {
            "model": dig(result, "provider", "id") or result["provider"],
            "agent": dig(result, "provider", "label"),
            "prompt variant": labels[prompt],
            "task id": "test " + hashlib.sha256(test.encode(errors="replace")).hexdigest()[:8],
            "trial": result.get("testIdx"),
            "passed": result.get("success"),
            "cost (USD)": result.get("cost") if float(result.get("cost") or 0) else None,
            "prompt tokens": usage.get("prompt"),
            "cached tokens": None if replayed else usage.get("cached"),
            "completion tokens": usage.get("completion"),
            "reasoning tokens": dig(usage, "completionDetails", "reasoning"),
            "total tokens": usage.get("total"),
            "latency (ms)": None if replayed else result.get("latencyMs"),
            "error": "error" if str(result.get("failureReason")) == "2" else None,
            "date": dig(data, "results", "timestamp"),
        }

    return map(row, results)


def _harbor(data: Any) -> Iterator[Row] | None:
    if dig(data, "n_total_trials") is not None:
        raise NoTable("It is only the summary of a Harbor job. Open the job's folder, which holds the trials.")
    if not (dig(data, "trial_name") and dig(data, "agent_info")):
        return None
    rewards = dig(data, "verifier_result", "rewards") or {}
    steps = [data] if data.get("agent_result") else data.get("step_results") or []

    def used(kind: str) -> str | None:
        amounts = [float(amount) for step in steps if (amount := dig(step, "agent_result", kind)) is not None]
        return plain(sum(amounts)) if amounts else None

    row = {
        "model": dig(data, "agent_info", "model_info", "name") or dig(data, "agent_info", "name"),
        "agent": dig(data, "agent_info", "name"),
        "effort": dig(data, "config", "agent", "kwargs", "reasoning_effort"),
        "dataset": data.get("source"),
        "task id": data.get("task_name"),
        "trial": data["trial_name"],
        "reward": rewards.get("reward", next(iter(rewards.values()), None)),
        "cost (USD)": used("cost_usd"),
        "prompt tokens": used("n_input_tokens"),
        "cached tokens": used("n_cache_tokens"),
        "completion tokens": used("n_output_tokens"),
        "latency (s)": _seconds(
            dig(data, "agent_execution", "started_at"), dig(data, "agent_execution", "finished_at")
        ),
        "error": dig(data, "exception_info", "exception_type"),
        "date": data.get("started_at"),
    }
    return iter([row])


def _terminal_bench(data: Any, run: object) -> Iterator[Row] | None:
    trials = dig(data, "results") or [data]
    if not (dig(trials, 0, "trial_name") and "is_resolved" in trials[0]):
        return None
    agent = dig(run, "agent_name")
    named = {"model": dig(run, "model_name") or agent, "agent": agent, "dataset": dig(run, "dataset_name")}
    return (
        {
            **(named if agent else {}),
            "task id": trial.get("task_id"),
            "trial": trial["trial_name"],
            "passed": bool(trial.get("is_resolved")),
            "prompt tokens": trial.get("total_input_tokens"),
            "completion tokens": trial.get("total_output_tokens"),
            "latency (s)": _seconds(trial.get("agent_started_at"), trial.get("agent_ended_at")),
            "error": trial.get("failure_mode"),
            "date": trial.get("trial_started_at"),
        }
        for trial in trials
    )


def _tau2(data: Any) -> Iterator[Row] | None:
    if not (dig(data, "simulations") and dig(data, "info", "agent_info")):
        return None
    agent = data["info"]["agent_info"]
    variant = [agent.get("implementation"), dig(agent, "llm_args", "reasoning_effort")]
    return (
        {
            "model": agent.get("llm"),
            "variant": ", ".join(filter(None, variant)),
            "benchmark": dig(data, "info", "environment_info", "domain_name"),
            "task id": simulation.get("task_id"),
            "trial": simulation.get("trial", simulation.get("id")),
            "reward": dig(simulation, "reward_info", "reward"),
            "agent cost (USD)": simulation.get("agent_cost"),
            "latency (s)": simulation.get("duration"),
            "stop reason": simulation.get("termination_reason"),
            "date": simulation.get("start_time"),
        }
        for simulation in data["simulations"]
    )


def _cost_per_task(data: Any) -> Iterator[Row] | None:
    if not all(dig(data, 0, key) is not None for key in ("model_id", "item_id", "attempt", "ok")):
        return None

    def row(attempt: Any) -> Row:
        kept = {key: value for key, value in attempt.items() if key not in {"output", "reason"}}
        empty = isinstance(attempt.get("output"), str) and not attempt["output"].strip()
        return kept | {"stop_reason": f"{attempt.get('stop_reason') or ''} (empty)".lstrip()} if empty else kept

    return map(row, data)


def _seconds(start: object, end: object) -> str | None:
    with suppress(TypeError, ValueError):
        span = datetime.datetime.fromisoformat(str(end)) - datetime.datetime.fromisoformat(str(start))
        return f"{span.total_seconds():.3f}"
    return None
