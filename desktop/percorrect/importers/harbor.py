"""Harbor's trial results. Its input count includes the cache."""

import re
from collections.abc import Iterable
from typing import Any

from percorrect.core.addresses import host_of
from percorrect.core.errors import OnlyAnIndex
from percorrect.core.failures import INFRASTRUCTURE, Failure, failure
from percorrect.importers.nested import Row, dig, digest, has, listed, mapping, seconds, total, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered, never_made
from percorrect.importers.scores import scores
from percorrect.importers.settings import described

_COUNTS = ("n_input_tokens", "n_output_tokens", "n_cache_tokens")
# Errors after which Harbor does not trust a reward, besides those that `failure` knows as the infrastructure's.
_NO_VALID_REWARD = re.compile(
    "^Api|^API|^GKE|Verifier|RewardFile|AddTestsDir|NotFound|MemoryLimit|SSHAccess|RuntimeRequest|PermissionDenied"
    "|BadRequest|Unprocessable|Unsupported|BudgetExceeded|UnknownApi"
)


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    if has(data, "n_total_trials") and not data.get("trial_results"):
        raise OnlyAnIndex("It is only the summary of a Harbor job. Open the job's folder, which holds the trials.")
    trials = listed(data, "trial_results")
    return map(_attempt, trials) if dig(trials, 0, "trial_name") and dig(trials, 0, "agent_info") else None


def _attempt(trial: Row) -> Attempt:
    agent, config = words(dig(trial, "agent_info", "name")), mapping(dig(trial, "config", "agent"))
    name, provider = (words(dig(trial, "agent_info", "model_info", key)) for key in ("name", "provider"))
    key = words(trial.get("id")) or digest(trial, 24)
    effort, host, settings = described(config.get("kwargs"))
    steps = [trial] if trial.get("agent_result") else trial.get("step_results") or []
    calls = [
        call
        for number, step in enumerate(steps)
        for call in _calls(mapping(step.get("agent_result")), f"{key} {number}", name)
    ]
    raised = next(filter(None, (dig(own, "exception_info", "exception_type") for own in (trial, *steps))), "")
    rewards = mapping(dig(trial, "verifier_result", "rewards"))
    graded = scores({"reward": rewards["reward"]} if "reward" in rewards else rewards)
    if "reward_valid" in trial:
        is_lost = bool(raised) and not trial["reward_valid"]
    else:
        is_lost = failure(raised) in INFRASTRUCTURE or bool(_NO_VALID_REWARD.search(raised))
    never_began = failure(raised) is Failure.SANDBOX and not (steps or trial.get("agent_execution"))
    return Attempt(
        key,
        "/".join(filter(None, (provider, name))) or words(config.get("model_name")) or agent,
        agent,
        effort,
        host_of(config.get("base_url")) or host or provider,
        settings,
        benchmark=words(trial.get("source")),
        task=words(trial.get("task_name")),
        scores=graded,
        calls=[never_made()] if never_began else calls,
        error=failure(raised),
        # An agent that ran out of time or context has failed, whether or not it was graded.
        is_lost=is_lost and not raised.startswith(("AgentTimeout", "Context", "Output", "NonZero", "AgentSafety")),
        seconds=seconds(dig(trial, "agent_execution", "started_at"), dig(trial, "agent_execution", "finished_at")),
        date=words(trial.get("started_at")),
    )


def _calls(result: Row, key: str, own: str) -> list[Call]:
    """A call for each model, subagents' included. The trial's own totals stand, where its breakdown differs."""
    parts = mapping(result.get("model_usage"))
    calls = [_call(f"{key} {name}", "" if name.endswith(own) else name, used) for name, used in parts.items()]
    rest = {
        kind: max(0, (total([result.get(kind)]) or 0) - (total(used.get(kind) for used in parts.values()) or 0))
        for kind in _COUNTS
    }
    calls = [call for call in (*calls, _call(key, "", rest)) if call.is_counted or call.cost] or [Call(key)]
    if whole := metered(result.get("cost_usd")):
        by_cost = all(call.cost for call in calls)
        weights = [(call.cost if by_cost else (call.input or 0) + (call.output or 0)) or 1 for call in calls]
        for call, weight in zip(calls, weights, strict=True):
            call.cost = whole * weight / sum(weights)
    return calls


def _call(key: str, model: str, used: Row) -> Call:
    given, output, cached = (used.get(kind) for kind in _COUNTS)
    return Call(key, model, cost=metered(used.get("cost_usd"))).counting(given, output, cached=cached)


TOOL = Tool("Harbor", _read)
