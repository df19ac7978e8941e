"""Evaluation tools' own files."""

import io
import json

import pytest

from helpers import about, notice, ranked, read, read_folder, unranked
from percorrect.catalog import extras
from percorrect.core.archive import zipfile
from percorrect.core.errors import InputError

SECRET = "SECRET"


def assert_no_content(report):
    for source in report.document.sources:
        for sheet in source.sheets:
            assert not any(SECRET in cell for column in sheet.cells.table.columns for cell in column.texts())


def promptfoo(provider, prompt, test, success, cost):
    return {
        "provider": {"id": provider, "label": ""},
        "prompt": {"raw": SECRET, "label": prompt},
        "testCase": {"vars": {"text": f"{SECRET} {test}"}},
        "testIdx": test,
        "success": success,
        "cost": cost,
        "response": {"output": SECRET, "tokenUsage": {"total": 10}},
        "gradingResult": {"tokensUsed": {"prompt": 999, "completion": 999}},
    }


@pytest.mark.parametrize(
    "wrap", [lambda rows: {"results": {"results": rows}}, lambda rows: "\n".join(map(json.dumps, rows))]
)
def test_promptfoo_ranks_each_provider_with_each_prompt(wrap):
    rows = [promptfoo("a", prompt, n, prompt == "long" or n == 0, 1) for prompt in ("long", "short") for n in (0, 1)]
    report = read(wrap([*rows, promptfoo("b", "long", 0, True, 0)]))
    assert ranked(report) == {"a (long)": (1, 1), "a (short)": (0.5, 1)}
    assert unranked(report) == {"b (long)": "no cost"}
    assert_no_content(report)


def test_promptfoo_with_one_test_and_wordy_prompts():
    rows = [promptfoo("a", f"Say this in {language}, please", 0, True, 1) for language in ("French", "Dutch")]
    assert len(ranked(read({"results": {"results": rows}}))) == 2


def usage(given, output):
    return {"input_tokens": given, "output_tokens": output, "total_tokens": given + output}


def inspect_sample(number, grade):
    """The model grades its own answer, and another grades it too."""
    return {
        "id": number,
        "epoch": 1,
        "input": SECRET,
        "scores": {"model_graded_qa": {"value": grade, "answer": SECRET}},
        "model_usage": {"lab/m": usage(1500, 150), "lab/judge": usage(9000, 900)},
        "events": [
            {"event": "model", "model": "lab/m", "output": {"usage": usage(1000, 100)}},
            {"event": "span_begin", "type": "scorers", "name": "scorers"},
            {"event": "model", "model": "lab/m", "output": {"usage": usage(500, 50)}},
        ],
    }


@pytest.mark.parametrize("packing", [None, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_inspect_leaves_out_what_graders_used(packing):
    header = {"eval": {"task": "quiz", "model": "lab/m", "scorers": [{"name": "model_graded_qa"}]}}
    samples = [inspect_sample(number, grade) for number, grade in enumerate("CIPC")]
    content, name = {**header, "samples": samples}, "log.json"
    if packing:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", packing) as archive:
            archive.writestr("header.json", json.dumps(header))
            for sample in samples:
                archive.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps(sample))
        content, name = packed.getvalue(), "log.eval"
    report = read(content, "--price", "m=1,10", name=name)
    assert ranked(report) == about({"lab/m": (0.5, 0.002)})
    assert notice(report, "taken to be for grading")
    assert_no_content(report)


def harbor_trial(task, reward, **more):
    return {
        "trial_name": f"{task}__x",
        "task_name": task,
        "agent_info": {"name": "pi", "model_info": {"name": "m"}},
        "agent_result": {"cost_usd": 2},
        "verifier_result": None if reward is None else {"rewards": {"reward": reward}},
        **more,
    }


def test_a_harbor_job(tmp_path):
    steps = [{"agent_result": {"cost_usd": 0.5}}, {"agent_result": {"cost_usd": 1.5}}]
    trials = [
        harbor_trial("a", None, exception_info={"exception_type": "Crash", "exception_message": SECRET}),
        harbor_trial("b", 1.0, exception_info={"exception_type": "AgentTimeoutError"}),
        harbor_trial("c", 1.0, agent_result=None, step_results=steps),
        harbor_trial("d", 0.0),
    ]
    contents = {"result.json": {"n_total_trials": 4}, "config.json": {}}
    for trial in trials:
        contents[f"{trial['trial_name']}/result.json"] = trial
        contents[f"{trial['trial_name']}/agent/trajectory.json"] = [{"ok": True, "cost": 9, "text": SECRET}]
    report = read_folder(tmp_path, contents)
    assert ranked(report) == {"pi + m": (0.5, 2)}
    assert_no_content(report)


def test_a_harbor_summary_points_to_its_folder():
    with pytest.raises(InputError, match="job's folder"):
        read({"n_total_trials": 4})


@pytest.mark.parametrize("finished", [True, False])
def test_a_terminal_bench_run(tmp_path, finished):
    tokens = {"total_input_tokens": 1000, "total_output_tokens": 100, "instruction": SECRET, "failure_mode": "unset"}
    trials = [
        {"trial_name": f"{task}.1-of-1", "task_id": task, "is_resolved": resolved, **tokens}
        for task, resolved in (("a", True), ("b", None))
    ]
    contents = {f"{trial['task_id']}/{trial['trial_name']}/results.json": trial for trial in trials}
    contents["run_metadata.json"] = {"agent_name": "terminus", "model_name": "m"}
    if finished:
        contents["results.json"] = {"results": trials, "accuracy": 0.5}
    report = read_folder(tmp_path, contents, "--price", "m=1,10")
    assert ranked(report) == about({"terminus + m": (0.5, 0.002)})
    assert_no_content(report)


def test_tau2_counts_only_the_agents_cost():
    simulations = [
        {
            "task_id": "1",
            "trial": n,
            "reward_info": {"reward": n},
            "agent_cost": 1,
            "user_cost": 5,
            "messages": [SECRET],
        }
        for n in (0, 1)
    ]
    report = read({"info": {"agent_info": {"llm": "m"}, "user_info": {"llm": "u"}}, "simulations": simulations})
    assert ranked(report) == {"m": (0.5, 1)}
    assert_no_content(report)


def test_the_cost_per_task_benchmark():
    shared = {"model_id": "m", "task": "regex", "item_id": "r-1", "stop_reason": "stop", "reason": SECRET}
    rows = [
        {**shared, "attempt": 1, "ok": False, "cost_usd": 3, "output": ""},
        {**shared, "attempt": 2, "ok": True, "cost_usd": 1, "output": SECRET},
    ]
    report = read("\n".join(map(json.dumps, rows)))
    assert ranked(report) == {"m": (1, 4)}
    assert report.candidates.extras[extras.WASTED_SPEND][0] == 0.75
    assert_no_content(report)
