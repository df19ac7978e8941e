"""terminal-bench's results. The model, the agent and its settings are in the run's metadata, beside them."""

from collections.abc import Iterable
from typing import Any

from percorrect.core.failures import Failure, failure
from percorrect.importers.nested import Row, dig, has, is_true, listed, mapping, seconds, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, never_made
from percorrect.importers.settings import described


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    trials = listed(data, "results")
    if not has(dig(trials, 0), "trial_name", "is_resolved"):
        return None
    run = mapping(origin.beside("run_metadata.json"))
    return (_attempt(trial, run, origin) for trial in trials)


def _attempt(trial: Row, run: Row, origin: Origin) -> Attempt:
    key = words(trial.get("id")) or f"{run.get('uuid') or origin.name} {trial['trial_name']}"
    mode, agent = words(trial.get("failure_mode")), words(run.get("agent_name"))
    error = None if mode in {"unset", "none"} else failure(mode)
    call = Call(key).counting(trial.get("total_input_tokens"), trial.get("total_output_tokens"))
    is_lost = error is Failure.SANDBOX and not is_true(trial.get("is_resolved"))
    return Attempt(
        key,
        words(run.get("model_name")) or agent,
        agent,
        *described(run.get("agent_kwargs")),
        benchmark=words(run.get("dataset_name")),
        task=words(trial.get("task_id")),
        scores={"resolved": float(is_true(trial.get("is_resolved")))},
        calls=[never_made() if is_lost and not call.is_counted else call],
        error=error,
        is_lost=is_lost,
        seconds=seconds(trial.get("agent_started_at"), trial.get("agent_ended_at")),
        date=words(trial.get("trial_started_at")),
    )


TOOL = Tool("terminal-bench", _read)
