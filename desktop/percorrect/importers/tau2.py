"""tau2's results, as one file or as a folder. The simulated user's messages and cost are not the agent's."""

from collections.abc import Iterable
from typing import Any

from percorrect.core.errors import NoTable
from percorrect.core.failures import Failure
from percorrect.importers.nested import Row, amount, dig, digest, first, has, total, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered
from percorrect.importers.scores import scores
from percorrect.importers.settings import described

_FAILURES = {
    "infrastructure_error": Failure.OTHER,
    "unexpected_error": Failure.OTHER,
    "context_window_exceeded": Failure.CONTEXT,
    "timeout": Failure.TIMEOUT,
}


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    if has(data, "task_id", "termination_reason", "reward_info"):
        info, simulations = dig(origin.beside("results.json"), "info"), [data]
    elif dig(data, "info", "agent_info"):
        # A folder's index repeats its simulations under their own ids, so each is still one attempt.
        info, simulations = data["info"], data.get("simulations") or data.get("simulation_index")
    else:
        return None
    if not simulations:
        raise NoTable("It holds no simulations. Open the folder that it is in.")
    return (_attempt(simulation, info) for simulation in simulations)


def _attempt(simulation: Row, info: Any) -> Attempt:
    agent, reason = dig(info, "agent_info"), words(simulation.get("termination_reason"))
    key = digest([first(simulation, "id") or simulation, agent], 24)
    replies = [own for own in simulation.get("messages") or () if dig(own, "role") == "assistant" and own.get("usage")]

    def used(kind: str) -> float | None:
        return total(reply["usage"].get(kind) for reply in replies)

    cost = metered(simulation.get("agent_cost")) or metered(total(reply.get("cost") for reply in replies))
    call = Call(key, cost=cost, requests=len(replies) or None)
    return Attempt(
        key,
        words(dig(agent, "llm")),
        "",
        *described(dig(agent, "llm_args"), {"agent_type": dig(agent, "implementation")}),
        benchmark=words(dig(info, "environment_info", "domain_name")),
        task=words(simulation.get("task_id")),
        scores=scores({"reward": first(simulation.get("reward_info") or simulation, "reward")}),
        calls=[call.counting(used("prompt_tokens"), used("completion_tokens"))],
        error=_FAILURES.get(reason),
        is_lost=reason == "infrastructure_error",
        seconds=amount(simulation.get("duration")),
        stop=reason,
        date=words(simulation.get("start_time")),
    )


TOOL = Tool("tau2", _read)
