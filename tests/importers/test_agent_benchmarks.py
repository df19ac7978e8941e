"""Harbor, terminal-bench and tau2."""

import pytest

from helpers import SECRET, about, assert_no_secret, notice, ranked, read, read_folder
from percorrect.core.errors import InputError

USED = {"n_input_tokens": 100_000, "n_output_tokens": 10_000}


def trial(task, reward, error=None, model=("m", None), **more):
    return {
        "trial_name": f"{task}__x",
        "task_name": task,
        "config": {"agent": {"env": {"TOKEN": SECRET}, "kwargs": {"api_key": SECRET}}},
        "agent_info": {"name": "pi", "model_info": dict(zip(("name", "provider"), model, strict=True))},
        "agent_result": {"cost_usd": 2},
        "verifier_result": None if reward is None else {"rewards": {"reward": reward}},
        "exception_info": error and {"exception_type": error, "exception_message": SECRET},
        **more,
    }


def test_a_harbor_job(tmp_path):
    steps = [{"agent_result": {"cost_usd": 0.5}}, {"agent_result": {"cost_usd": 1.5}}]
    trials = [
        trial("a", None, "AgentTimeoutError", reward_valid=False),
        trial("b", 1.0, "AgentTimeoutError"),
        trial("c", 1.0, agent_result=None, step_results=steps),
        trial("d", 0.0),
    ]
    contents = {"result.json": {"n_total_trials": 4, "trial_results": trials[:2]}, "config.json": {}}
    for own in trials:
        contents[f"{own['trial_name']}/result.json"] = own
        contents[f"{own['trial_name']}/agent/trajectory.json"] = [{"ok": True, "cost": 9, "text": SECRET}]
    report = read_folder(tmp_path, contents)
    assert ranked(report) == {"pi + m": (0.5, 2)}
    assert_no_secret(report)


def test_a_harbor_summary_points_to_its_folder():
    with pytest.raises(InputError, match="job's folder"):
        read({"n_total_trials": 4})


@pytest.mark.parametrize(
    ("lost", "cost"),
    [
        (trial("b", None, "EnvironmentStartTimeoutError", agent_result=None), 2),
        (trial("b", 0.0, "ApiRateLimitError"), 4),
        (trial("a", None, "VerifierTimeoutError"), 4),
        (trial("b", 0.0, "SomethingNew", reward_valid=False), 4),
    ],
)
def test_a_trial_that_harbor_lost_keeps_its_spend_and_is_no_wrong_answer(lost, cost):
    report = read([trial("a", 1.0), lost])
    assert ranked(report) == {"pi + m": (1, cost)}
    assert notice(report, "1 attempt lost")


def test_each_host_has_its_own_price():
    trials = [trial("a", 1, model=("gpt-oss-120b", host), agent_result=USED) for host in ("cerebras", "baseten")]
    assert ranked(read(trials)) == about(
        {"pi + cerebras/gpt-oss-120b": (1, 0.0425), "pi + baseten/gpt-oss-120b": (1, 0.015)}
    )


def test_a_subagent_is_priced_as_itself():
    used = {
        **USED,
        "cost_usd": 0.3,
        "model_usage": {"claude-haiku-4-5": {"n_input_tokens": 90_000, "n_output_tokens": 9000}},
    }
    content = trial("a", 1, model=("claude-opus-4-5", "anthropic"), agent_result=used)
    assert list(ranked(read(content)).values()) == [pytest.approx((1, 0.3))]
    assert list(ranked(read(content, "--reprice")).values()) == [pytest.approx((1, 0.075 + 0.135))]


def bench_trial(task, resolved, mode="unset", tokens=1000):
    used = {"total_input_tokens": tokens, "total_output_tokens": tokens // 10, "instruction": SECRET}
    return {"trial_name": f"{task}.1-of-1", "task_id": task, "is_resolved": resolved, "failure_mode": mode, **used}


@pytest.mark.parametrize("finished", [True, False])
def test_a_terminal_bench_run(tmp_path, finished):
    trials = [bench_trial("a", True), bench_trial("b", None), bench_trial("c", None, "agent_installation_failed", 0)]
    contents = {f"{own['task_id']}/{own['trial_name']}/results.json": own for own in trials}
    contents["run_metadata.json"] = {"agent_name": "terminus", "model_name": "m"}
    if finished:
        contents["results.json"] = {"results": trials, "accuracy": 0.5}
    report = read_folder(tmp_path, contents, "--price", "m=1,10")
    assert ranked(report) == about({"terminus + m": (0.5, 0.002)})
    assert_no_secret(report)


def test_terminal_bench_runs_at_two_efforts_and_their_sums_are_no_long_requests(tmp_path):
    contents = {}
    for effort, tokens in (("low", 400_000), ("high", 800_000)):
        run = {"agent_name": "t", "model_name": "gpt-5.4", "agent_kwargs": {"reasoning_effort": effort}}
        contents[f"{effort}/run_metadata.json"] = run
        contents[f"{effort}/results.json"] = {"results": [bench_trial("a", True, tokens=tokens)]}
    report = read_folder(tmp_path, contents)
    assert ranked(report) == about({"t + gpt-5.4 (low)": (1, 1.6), "t + gpt-5.4 (high)": (1, 3.2)})


INFO = {"agent_info": {"llm": "m", "llm_args": {"api_key": SECRET}}, "user_info": {"llm": "u"}}


def simulation(number, reward, reason="user_stop", cost=1):
    used = {"content": SECRET, "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}
    return {
        "id": f"s{number}",
        "task_id": str(number),
        "termination_reason": reason,
        "reward_info": {"reward": reward},
        "agent_cost": cost,
        "user_cost": 5,
        "messages": [{"role": "assistant", **used}, {"role": "user", **used}],
    }


def test_tau2_counts_only_the_agent():
    content = {
        "info": INFO,
        "simulations": [simulation(0, 0), simulation(1, 1), simulation(2, 0, "infrastructure_error")],
    }
    report = read(content)
    assert ranked(report) == {"m": (0.5, 1.5)}
    assert ranked(read(content, "--price", "m=1,10")) == about({"m": (0.5, 0.003)})
    assert_no_secret(report)


def test_a_tau2_folder_counts_each_simulation_once(tmp_path):
    index = [{"id": f"s{n}", "task_id": n, "reward": n, "agent_cost": 1} for n in (0, 1)]
    contents = {f"simulations/s{n}.json": simulation(n, n) for n in (0, 1)}
    contents["results.json"] = {"info": INFO, "simulation_index": index}
    assert ranked(read_folder(tmp_path, contents)) == {"m": (0.5, 1)}
    assert ranked(read_folder(tmp_path, contents, "--price", "m=1,10")) == about({"m": (0.5, 0.002)})
