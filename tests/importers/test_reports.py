"""Tools that write a report of cases: DeepEval, pydantic-evals and llm-cost-per-task-benchmark."""

import pytest

from helpers import SECRET, about, assert_no_secret, lines, questions, ranked, read
from percorrect.catalog import extras


@pytest.mark.parametrize("wrap", [lambda run: run, lambda run: {"testRunData": run}])
def test_deepeval_pays_for_the_model_and_not_for_the_judge(wrap):
    def case(number, success, error=None):
        metrics = [{"name": "Judge", "success": success, "error": error, "reason": SECRET, "evaluationCost": 9}]
        return {"input": f"{SECRET} {number}", "tokenCost": 2, "success": success, "metricsData": metrics}

    cases = [case(1, True), case(2, False), case(3, False, SECRET)]
    run = {"testCases": cases, "metricsScores": [], "hyperparameters": {"Model": "m", "system prompt": SECRET}}
    report = read(wrap(run))
    assert ranked(report) == {"m": (0.5, 3)}
    assert_no_secret(report)


def case(name, *verdicts, **more):
    assertions = {f"check {n}": {"value": own, "reason": SECRET} for n, own in enumerate(verdicts)}
    metrics = {"input_tokens": 1000, "cache_read_tokens": 400, "output_tokens": 200}
    return {"name": name, "output": SECRET, "metrics": metrics, "assertions": assertions, "task_duration": 1, **more}


def test_a_pydantic_evals_case_passes_if_every_assertion_holds():
    failures = [{"name": "c", "error_message": f"ValueError: {SECRET}", "error_stacktrace": SECRET}]
    content = {"name": "m", "cases": [case("a", True, True), case("b", True, False)], "failures": failures}
    report = read(content, "--price", "m=10,100,1")
    assert ranked(report) == about({"m": (1 / 3, 0.0264)})
    assert_no_secret(report)


def test_a_pydantic_evals_score_that_disagrees_with_the_assertions():
    content = {"name": "gpt-4o", "cases": [case("a", True, scores={"judge": {"value": 0}})]}
    assert "disagrees" in questions(read(content))[0]


def test_the_cost_per_task_benchmark():
    shared = {"model_id": "m", "task": "regex", "item_id": "r-1", "stop_reason": "stop", "reason": SECRET}
    rows = [
        {**shared, "attempt": 1, "ok": False, "cost_usd": 3, "output": ""},
        {**shared, "attempt": 2, "ok": True, "cost_usd": 1, "output": SECRET},
    ]
    report = read(lines(rows))
    assert ranked(report) == {"m": (1, 4)}
    assert report.candidates.extras[extras.WASTED_SPEND][0] == 0.75
    assert_no_secret(report)
