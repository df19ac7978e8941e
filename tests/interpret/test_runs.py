"""Run tables: everything paid, over the results that passed."""

import pytest

from helpers import about, choose, confirm, notice, questions, ranked, read, unranked
from percorrect.catalog import extras
from percorrect.economics.attempts import MEASURED_SUCCESS
from percorrect.interpret.readings import Topic


def log(headers, rows, *words):
    return read("\n".join([headers, *rows.split()]) + "\n", *words)


RETRIES = "a,t1,1,true,1 a,t2,1,false,1 a,t2,2,true,2 a,t3,1,false,1 a,t3,2,false,1"


@pytest.mark.parametrize(
    "headers",
    [
        "model,task_id,attempt,passed,cost",
        "Model,Question,Try,Correct,Cost (USD)",
        "llm,id,run_by,success,total_cost",
        "provider,test case,retry,result,spend",
    ],
)
def test_retries_are_one_answer_that_costs_every_try(headers):
    report = log(headers, RETRIES)
    assert ranked(report) == about({"a": (2 / 3, 2)})
    assert ranked(choose(report, Topic.TRIES, "repeats")) == about({"a": (0.5, 7 / 6)})


def test_what_only_attempts_can_show():
    found = log("model,task_id,attempt,passed,cost", RETRIES).candidates.extras
    assert found[extras.FAILED_SPEND][0] == pytest.approx(0.5)
    assert found[extras.FIRST_TRY][0] == pytest.approx(1 / 3)
    assert found[extras.RETRIED][0] == pytest.approx(2 / 3)
    assert found[MEASURED_SUCCESS][0] == pytest.approx([1 / 3, 2 / 3])


def test_tries_are_put_in_order():
    assert ranked(log("model,task,attempt,passed,cost", " ".join(RETRIES.split()[::-1]))) == about({"a": (2 / 3, 2)})


@pytest.mark.parametrize("header", ["trial", "epoch", "run", "seed"])
def test_trials_are_samples_even_if_they_stop_at_a_pass(header):
    assert ranked(log(f"model,task,{header},passed,cost", RETRIES)) == about({"a": (0.5, 7 / 6)})


def test_tries_that_go_on_after_a_pass_are_samples():
    report = log("model,task,attempt,passed,cost", "a,t1,1,1,1 a,t1,2,0,1 a,t2,1,0,1 a,t2,2,0,1")
    assert ranked(report) == {"a": (0.25, 1)}
    assert report.candidates.extras[MEASURED_SUCCESS][0] == pytest.approx([0.25, 0.5])


def test_retries_within_trials():
    rows = "a,t1,1,1,0,1 a,t1,1,2,1,1 a,t1,2,1,1,1 a,t2,1,1,0,1 a,t2,2,1,1,1"
    assert ranked(log("model,task,trial,attempt,passed,cost", rows)) == {"a": (0.75, 1.25)}


@pytest.mark.parametrize(
    ("headers", "rows"),
    [
        ("id,model,question,attempt,ok,cost", "1,a,x,1,0,1 2,a,x,2,1,1 3,a,y,1,0,2"),
        ("id,model,attempt,ok,cost", "1,a,1,0,1 2,a,2,1,1 3,a,1,0,2"),
        ("model,task,id,attempt,ok,cost", "a,sum,x,1,0,1 a,sum,x,2,1,1 a,sum,y,1,0,2"),
        ("model,category,task_id,attempt,ok,cost", "a,x,1,1,0,1 a,x,1,2,1,1 a,y,1,1,0,2"),
        ("run_id,model,task_id,attempt,ok,cost", "p,a,x,1,0,1 q,a,x,2,1,1 r,a,y,1,0,2"),
    ],
)
def test_what_makes_tries_one_task(headers, rows):
    assert ranked(log(headers, rows)) == {"a": (0.5, 2)}


@pytest.mark.parametrize(
    ("passed", "failed"),
    [("TRUE", "FALSE"), ("1", "0"), ("1.0", "0.0"), ("Pass", "Fail"), ("yes", "no"), ("✅", "❌"), ("C", "I")],
)
@pytest.mark.parametrize("task", ["task_id", "note"])
def test_outcomes(passed, failed, task):
    assert ranked(log(f"model,{task},outcome,cost", f"a,t1,{passed},1 a,t2,{failed},3")) == {"a": (0.5, 2)}


@pytest.mark.parametrize("headers", ["success,correct", "status,reward", "status,passed"])
def test_a_call_that_returned_has_not_thereby_passed(headers):
    report = log(f"model,task_id,{headers},cost", "a,t1,ok,1,1 a,t2,ok,0,1")
    assert ranked(report) == {"a": (0.5, 1)}
    assert notice(report, "Passes are read from")


def test_an_outcome_under_an_unknown_header_is_a_question():
    report = log("model,task_id,bestanden,cost", "a,t1,ja,1 a,t2,nein,1")
    assert ranked(choose(report, Topic.OUTCOME, "bestanden")) == {"a": (0.5, 1)}


def test_a_log_without_a_header():
    report = read("a,t1,true,$1\na,t2,false,$1\nb,t1,true,$3\nb,t2,true,$3\n", "--column", "outcome=3")
    assert ranked(confirm(report)) == {"a": (0.5, 1), "b": (1, 3)}


def test_partial_credit_is_not_a_pass_until_the_mark_is_lowered():
    report = log("model,task_id,reward,cost", "a,t1,1,1 a,t2,0.5,1")
    assert ranked(report) == {"a": (0.5, 1)}
    assert ranked(choose(report, Topic.PASS_MARK, "pass at 50%")) == {"a": (1, 1)}


@pytest.mark.parametrize(("headers", "first", "second"), [("task,score", "t1", "t2"), ("task,reward", "fix", "port")])
def test_scores_between_pass_and_failure_are_still_attempts(headers, first, second):
    report = log(f"model,{headers},cost", f"a,{first},0.9,1 a,{second},0.4,1", "--pass-mark", "75")
    assert ranked(report) == {"a": (0.5, 1)}


def test_a_score_above_one_asks_what_is_perfect():
    assert "perfect score" in questions(log("model,task_id,score,cost", "a,t1,5,1 a,t2,3,1"))[0]


def test_an_error_is_billed_and_the_outcome_decides():
    assert ranked(log("model,task_id,passed,error,cost", "a,t1,true,Timeout,1 a,t2,,Crash,3")) == {"a": (0.5, 2)}


def test_missing_costs_are_filled_with_the_models_mean():
    report = log("model,task_id,passed,cost", "a,t1,1,1 a,t2,1,3 a,t3,1, a,t4,1,0 b,t1,1, c,t1,1,0")
    assert ranked(report) == {"a": (1, 2)}
    assert unranked(report) == {"b": "no cost", "c": "no cost"}
    assert notice(report, "50% of a")


def test_only_a_call_that_failed_before_it_began_is_free():
    assert ranked(log("model,task_id,ok,error,cost", "a,t1,1,,3 a,t2,0,Crash,0 a,t3,0,,0")) == about(
        {"a": (1 / 3, 1.5)}
    )


def test_an_attempts_cost_can_be_given_for_a_thousand():
    assert ranked(log("model,task_id,ok,cost_per_1k_calls", "a,t1,1,5")) == {"a": (1, 0.005)}


def test_a_running_total_is_not_the_cost():
    assert ranked(log("model,task_id,ok,cumulative_cost,usd", "a,t1,1,1,1 a,t2,1,2,1")) == {"a": (1, 1)}


def test_a_model_whose_currency_is_open_is_not_ranked():
    report = log("model,task_id,ok,cost", "a,t1,1,$1 b,t1,1,€1 b,t2,1,$1 c,t1,1,1")
    assert set(unranked(report)) == {"b", "c"}


def test_different_tasks_can_be_cut_to_the_common_ones():
    report = log("model,task_id,passed,cost", "a,t1,1,1 a,t2,0,3 b,t1,1,2")
    assert ranked(choose(report, Topic.COMMON_TASKS, "common tasks only")) == {"a": (1, 1), "b": (1, 2)}


@pytest.mark.parametrize(
    ("headers", "rows", "names"),
    [
        ("used,task_id,ok,cost", "gpt-5,t1,1,1 claude-4,t2,1,2", ["gpt-5", "claude-4"]),
        ("arm,task_id,ok,cost", "x,t1,1,1 x,t2,1,1 y,t1,0,2 y,t2,1,2", ["x", "y"]),
        ("model,prompt,task_id,ok,cost", "a,x,t1,1,1 a,x,t2,1,1 a,y,t1,0,2 a,y,t2,1,2", ["a (x)", "a (y)"]),
        ("judge,task_id,ok,cost", "gpt-5,t1,1,1 gpt-5,t2,1,2", ["pilot"]),
        ("model,answer,task_id,ok,cost", "a,x,t1,0,1 a,y,t1,1,1 a,x,t2,0,2 a,y,t2,1,2", ["a"]),
    ],
)
def test_who_the_entrants_are(headers, rows, names):
    assert list(ranked(log(headers, rows))) == names


def test_a_models_reasoning_is_not_its_effort():
    rows = [
        {"model": "a", "task_id": n, "reasoning": f"I think it is {n}", "passed": True, "cost": 1} for n in range(3)
    ]
    report = read(rows)
    assert ranked(report) == {"a": (1, 1)}
    assert "reasoning" not in report.document.sources[0].sheet.cells.table.headers


def test_markdown_in_an_answer_does_not_hide_the_log():
    text = 'model,task_id,output,passed,cost\na,t1,"| x | y |\n|---|---|\n| 1 | 2 |",true,1\na,t2,no,false,1\n'
    assert ranked(read(text)) == {"a": (0.5, 1)}


def test_tasks_named_like_totals_are_kept():
    assert ranked(log("task,passed,cost", "sort,true,1 average,false,1 sum,false,1 max,true,1")) == {"pilot": (0.5, 1)}


@pytest.mark.parametrize(
    "text",
    [
        "model,task_id,passed,cost\na,t1,true,1\na,t2,false,1\na,t3,tr",
        '{"task_id": 1, "passed": true, "cost": 1, "model": "a"}\n'
        '{"task_id": 2, "passed": false, "cost": 1, "model": "a"}\n{"task_id": 3, "pas',
    ],
)
def test_the_last_line_of_an_interrupted_log_is_dropped(text):
    report = read(text)
    assert ranked(report) == {"a": (0.5, 1)}
    assert notice(report, "cut off")


def test_a_summary_line_is_not_an_attempt():
    text = '{"task_id": 1, "ok": true, "cost": 1}\n{"task_id": 2, "ok": true, "cost": 1}\n{"done": "yes", "cost": 2}\n'
    assert ranked(read(text)) == {"pilot": (1, 1)}


def test_a_long_log_reads_like_a_short_one():
    rows = " ".join(f"m{n % 2},t{n // 2},{int(n % 8 < 3)},0.5" for n in range(4000))
    assert ranked(log("model,task_id,passed,cost", rows)) == {"m0": (0.5, 0.5), "m1": (0.25, 0.5)}


def retried(header, stray=""):
    """Small passes on its second try, and large on its first."""
    rows = " ".join(
        f"small,{n},1,0,1 small,{n},2,1,1 large,{n},1,1,1.5" if n % 2 else f"small,{n},1,1,1 large,{n},1,0,1.5"
        for n in range(20)
    )
    return log(f"model,task_id,{header},passed,cost", f"{rows} {stray}")


def test_one_stray_line_does_not_turn_retries_into_repeats():
    assert ranked(retried("attempt", "small,0,1,1,1"))["small"] == pytest.approx((1, 1.55))


def test_runs_that_stop_at_their_first_pass_are_a_question():
    assert "stops at its first pass" in questions(retried("run"))[0]
    assert ranked(confirm(retried("run")))["small"] == (1, 1.5)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2026-01-01T09:59:00", "2026-01-01T10:00:00"),
        ("1/2/2026 9:05 AM", "1/2/2026 12:01 PM"),
        ("1767000000", "1767000009"),
    ],
)
def test_tries_without_numbers_are_put_in_time_order(earlier, later):
    text = f"model,task_id,timestamp,passed,cost\na,t1,{later},true,1\na,t1,{earlier},false,1\n"
    assert ranked(read(text)) == {"a": (1, 2)}


def test_a_task_counts_once_however_often_it_was_repeated():
    rows = "a,t1,1,1,1 a,t2,1,0,3 a,t2,2,0,3 a,t2,3,0,3"
    assert ranked(log("model,task_id,trial,passed,cost", rows)) == {"a": (0.5, 2)}


@pytest.mark.parametrize(
    ("headers", "rows", "topic"),
    [
        ("model,task_id,passed,cost", "a,t1,1,1 a,t2,0,9 b,t1,1,2", Topic.COMMON_TASKS),
        ("model,task_id,reward,cost", "a,t1,0.8,1 a,t2,0.8,1 a,t3,1,1 b,t1,1,2 b,t2,1,2 b,t3,1,2", Topic.PASS_MARK),
    ],
)
def test_a_setting_that_changes_the_leader_is_a_question(headers, rows, topic):
    report = log(headers, rows)
    assert [question.topic for question in report.questions] == [topic]
    assert next(iter(ranked(confirm(report)))) == "b"


def test_a_try_without_a_time_keeps_its_place():
    text = "model,task_id,timestamp,passed,cost\na,t1,,false,1\na,t1,2026-01-01T10:00:00,true,1\n"
    assert ranked(read(text)) == {"a": (1, 2)}
