"""Tools that log calls: Langfuse, LangSmith, Braintrust, LiteLLM and cost-per-task."""

import csv
import io
import json

import pytest

from helpers import SECRET, about, assert_no_secret, lines, notice, questions, ranked, read, read_folder
from percorrect.core.errors import InputError

# 1,000 tokens in and 100 out, at gpt-4o's list price.
CALL, DAY = 0.0035, "2026-12-20T10:00:00Z"


def as_csv(records):
    writer = csv.DictWriter(text := io.StringIO(), list(dict.fromkeys(key for own in records for key in own)))
    writer.writeheader()
    writer.writerows(
        {key: json.dumps(value) if isinstance(value, dict | list) else value for key, value in own.items()}
        for own in records
    )
    return text.getvalue()


def observation(key, trace, kind="GENERATION", parent=None, **more):
    used = {"model": "gpt-4o", "usageDetails": {"input": 1000, "output": 100}} if kind == "GENERATION" else {}
    about = {"id": key, "traceId": trace, "type": kind, "startTime": DAY, "parentObservationId": parent}
    return {**about, "output": SECRET, "statusMessage": SECRET, **used, **more}


def score(trace, value, **more):
    given = {"name": "right", "dataType": "NUMERIC", "source": "API", "value": value, "comment": SECRET}
    return {"id": f"s{trace}", "traceId": trace, **given, **more}


@pytest.mark.parametrize(("ending", "wrap"), [("json", lambda own: {"data": own}), ("jsonl", lines), ("csv", as_csv)])
def test_langfuse_calls_are_summed_and_joined_to_scores(tmp_path, ending, wrap):
    calls = [observation("1", "a"), observation("2", "a"), observation("3", "b"), observation("4", "unscored")]
    calls += [observation("5", "b", "EVALUATOR"), observation("6", "b", parent="5")]
    scores = [score("a", 1), score("b", 7, dataType="CATEGORICAL", stringValue="incorrect"), score("gone", 1)]
    contents = {"calls": calls[:3], "overlapping": calls[2:], "scores": scores}
    report = read_folder(tmp_path, {f"{name}.{ending}": wrap(own) for name, own in contents.items()})
    assert ranked(report) == about({"gpt-4o": (0.5, 1.5 * CALL)})
    assert notice(report, "1 attempt that nobody scored")
    assert notice(report, "Scores for 1 attempt")
    assert_no_secret(report)


def test_an_attempt_with_an_unmetered_call_has_an_unknown_cost():
    calls = [
        observation("1", "a"),
        observation("2", "a"),
        observation("3", "b"),
        observation("4", "b", usageDetails={}),
    ]
    report = read([*calls, score("a", 1), score("b", 1)])
    assert ranked(report) == about({"gpt-4o": (1, 2 * CALL)})
    assert notice(report, "Missing costs")


def test_langfuse_scores_alone_ask_for_their_calls():
    with pytest.raises(InputError, match="together with the calls"):
        read([score("a", 1)])


def trace(key, model, cost, right, **more):
    about = {"id": key, "timestamp": DAY, "bookmarked": False, "input": SECRET, "metadata": {"model": model}}
    return {**about, "totalCost": cost, "right": [right], **more}


def test_langfuse_traces_of_two_models_on_one_task():
    report = read(as_csv([trace("a", "x", 1, 1), trace("b", "y", 2, 1)]), name="traces.csv")
    assert ranked(report) == {"x": (1, 1), "y": (1, 2)}
    assert [own.task.tolist() for own in report.candidates.results] == [[0], [0]]
    assert_no_secret(report)


def test_a_langfuse_trace_is_not_added_to_its_own_calls():
    usage = {"input": 600, "input_cached_tokens": 400, "output": 50, "output_reasoning_tokens": 150, "total": 1200}
    content = trace("a", "gpt-4o", 9, 1, observations=[observation("1", "a", usageDetails=usage)])
    assert ranked(read(content, "--price", "gpt-4o=10,100,1")) == about({"gpt-4o": (1, 0.0264)})


def test_langfuses_scheduled_export(tmp_path):
    shared = {"id": "1", "project_id": "p", "trace_id": "a"}
    used = {"provided_model_name": "gpt-4o", "usage_details": {"input": 1000, "output": 100}}
    contents = {
        "observations.jsonl": {**shared, "type": "GENERATION", "start_time": DAY, "level": "DEFAULT", **used},
        "scores.jsonl": {**shared, "name": "right", "data_type": "BOOLEAN", "source": "API", "value": 1},
    }
    assert ranked(read_folder(tmp_path, contents)) == about({"gpt-4o": (1, CALL)})


def run(key, kind, root=None, cost=CALL, **more):
    about = {"id": key, "run_type": kind, "start_time": DAY, "trace_id": root or key, "parent_run_id": root}
    extra = {"metadata": {"ls_model_name": "gpt-4o" if kind == "llm" else None, "key": SECRET}}
    return {**about, "session_id": "e", "inputs": {"q": SECRET + key}, "extra": extra, "total_cost": cost, **more}


def test_langsmith_runs_with_feedback_in_them_or_beside_them(tmp_path):
    runs = [
        run("a", "chain", cost=2 * CALL, feedback_stats={"right": {"avg": 1}}),
        run("1", "llm", "a"),
        run("2", "llm", "a"),
    ]
    runs += [
        run("b", "chain", child_runs=[run("3", "llm", "b")]),
        run("c", "chain", cost=None, error=f"RateLimitError {SECRET}"),
    ]
    feedback = [{"id": "f", "run_id": "b", "key": "right", "score": False, "comment": SECRET}]
    report = read_folder(tmp_path, {"runs.jsonl": lines(runs), "feedback.json": feedback})
    assert ranked(report) == about({"gpt-4o": (0.5, 1.5 * CALL)})
    assert_no_secret(report)


def spans(experiment, task, right, *models):
    root = f"root {task}"

    def span(key, kind, parent, **more):
        place = {"experiment_id": experiment, "span_id": f"{key} {task}", "root_span_id": root}
        return {**place, "span_parents": parent and [f"{parent} {task}"], "span_attributes": {"type": kind}, **more}

    used = {"prompt_tokens": 1000, "completion_tokens": 100}
    return [
        span("root", "eval", None, input=f"{SECRET} {task}", metrics=used),
        *(span(f"call {model}", "llm", "root", metadata={"model": model}, metrics=used) for model in models),
        span("score", "score", "root", scores={"Factuality": right}),
        span("judge", "llm", "score", metadata={"model": "gpt-5"}, metrics=used),
    ]


@pytest.mark.parametrize("wrap", [lambda own: {"events": own}, as_csv])
def test_braintrust_pays_for_the_task_and_not_for_its_scorers(wrap):
    report = read(wrap(spans("e", 1, 1, "gpt-4o") + spans("e", 2, 0, "gpt-4o")))
    assert ranked(report) == about({"gpt-4o": (0.5, CALL)})
    assert_no_secret(report)


def test_an_experiment_that_picks_a_model_for_each_task_is_one_candidate():
    events = spans("e", 1, 1, "gpt-4o") + spans("e", 2, 0, "gpt-4o-mini") + spans("e", 3, 1, "gpt-4o")
    assert ranked(read(events)) == about({"gpt-4o": (2 / 3, (2 * CALL + 0.00021) / 3)})


def test_two_experiments_on_one_model_are_two_candidates():
    assert len(ranked(read(spans("e", 1, 1, "gpt-4o") + spans("f", 1, 1, "gpt-4o")))) == 2


def spend(key, session, **more):
    used = {"model": "gpt-4o", "spend": CALL, "prompt_tokens": 1000, "completion_tokens": 100, "status": "success"}
    about = {"request_id": key, "session_id": session, "call_type": "acompletion", "api_key": SECRET}
    return {**about, "messages": SECRET, "api_base": f"https://api.openai.com/?key={SECRET}", **used, **more}


SPEND = [
    spend("1", "a"),
    spend("2", "a", spend=0, cache_hit="True"),
    spend("3", "b", spend=0, prompt_tokens=0, completion_tokens=0, status="failure"),
    spend("4", "b"),
]


def test_a_spend_log_asks_for_outcomes():
    report = read(SPEND)
    assert "has no outcome" in questions(report)[0]
    assert_no_secret(report)


@pytest.mark.parametrize(
    ("outcomes", "figures"),
    [("session,passed\na,yes\nb,no\n", (0.5, 1.5 * CALL)), ("request,correct\n1,0\n2,1\n4,1\n", (2 / 3, CALL))],
)
def test_a_spend_log_takes_outcomes_by_session_or_by_request(tmp_path, outcomes, figures):
    assert ranked(read_folder(tmp_path, {"spend.json": SPEND, "marks.csv": outcomes})) == about({"gpt-4o": figures})


def test_a_record_that_lacks_a_field_is_named():
    with pytest.raises(InputError, match="from LiteLLM, but a record lacks 'spend'"):
        read([SPEND[0], {"request_id": "2"}])


def test_cost_per_tasks_last_label_wins_and_a_leak_is_wrong(tmp_path):
    used = {"input_tokens": 600, "cache_read_tokens": 400, "output_tokens": 50, "reasoning_tokens": 150}
    whose = {"attempt_id": "1", "provider": "lab", "model": "m", "outcome_label": "pending"}
    steps = [{"task_id": task, "step_id": step, **whose, **used} for task in "abc" for step in (1, 2)]
    labels = [
        {"task_id": task, "attempt_id": "1", "outcome": outcome, "leaked": leaked, "note": SECRET}
        for task, outcome, leaked in (("a", "fail", False), ("a", "pass", False), ("b", "pass", True))
    ]
    contents = {"cpt-log.jsonl": lines(steps), "cpt-labels.jsonl": lines(labels)}
    report = read_folder(tmp_path, contents, "--price", "m=10,100,1")
    assert ranked(report) == about({"m": (0.5, 2 * 0.0264)})
    assert_no_secret(report)
