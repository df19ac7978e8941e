"""Several workloads, with and without a budget."""

import json

import pytest

from helpers import read
from percorrect.cli import planning
from percorrect.core.errors import InputError
from percorrect.document import storage
from percorrect.edits import terms, workloads
from percorrect.edits.merge import appended
from percorrect.edits.update import updated
from percorrect.export.text import as_json, as_markdown, as_table
from percorrect.loading import files
from percorrect.report.plan import Plan, plan_of
from percorrect.report.report import Report

BOARD = "Model,Vendor,Accuracy,Cost per task\nwren,South,50%,$0.10\nplover,North,80%,$0.40\nheron,North,90%,$1\n"
TEAMS = ("--workload", "support=1000@0.5", "--workload", "tools=1000@2", "--workload", "legal=100@100")


def planned(*words):
    return json.loads(as_json(read(BOARD, *TEAMS, *words)))["plan"]


def models(plan):
    return [{model["name"]: pytest.approx(model["share"]) for model in own["models"]} for own in plan["workloads"]]


def test_each_workload_gets_its_own_best_buy():
    plan = planned("--baseline", "heron")
    assert models(plan) == [{"wren": 1}, {"plover": 1}, {"heron": 1}]
    assert (plan["monthly_spend"], plan["monthly_cost"]) == pytest.approx((600, 2250))
    assert plan["vendors"] == pytest.approx({"North": 500, "South": 100})
    assert plan["today"] == pytest.approx({"name": "heron", "monthly_spend": 2100, "monthly_cost": 3350})
    assert plan["one_model"] == pytest.approx({"name": "plover", "monthly_spend": 840, "monthly_cost": 3340})
    assert plan["one_vendor"] == pytest.approx({"name": "North", "monthly_spend": 900, "monthly_cost": 2400})


def test_a_budget_goes_where_it_removes_most_and_splits_one_workload():
    plan = planned("--budget", "375")
    assert models(plan) == [{"wren": 1}, {"wren": 0.75, "plover": 0.25}, {"heron": 1}]
    assert plan["next_step"] == pytest.approx({"spend": 225, "wrong_cost_removed": 450})
    assert plan["one_model"]["name"] == "wren"


def test_a_budget_below_the_cheapest_plan_says_what_the_least_is():
    with pytest.raises(InputError, match=r"cheapest plan costs \$210.00 a month"):
        planning.check(plan_of(read(BOARD, *TEAMS, "--budget", "200")))


def test_a_workload_without_its_figures_is_not_planned_as_free():
    report = Report(workloads.added(read(BOARD, *TEAMS).document))
    assert Plan(report).sentences() == ["Workload 4: give its tasks a month and what a wrong answer costs."]
    assert json.loads(as_json(report))["plan"] is None


def test_one_workload_has_a_plan_only_under_a_budget():
    assert plan_of(read(BOARD, "--volume", "100", "--wrong-cost", "100")) is None
    assert plan_of(read(BOARD, "--volume", "100", "--wrong-cost", "100", "--budget", "40")).models(0) == "plover"
    with pytest.raises(InputError, match="counts tasks"):
        read(BOARD, "--volume", "100", "--basis", "correct", "--budget", "40")


def test_correct_answers_become_tasks_when_a_plan_begins():
    document = workloads.in_tasks(read(BOARD, "--volume", "1000").document, 0.8)
    assert (document.workload.basis, document.workload.volume) == ("task", 1250)


def test_a_minimum_rate_is_one_workloads_own():
    document = read(BOARD, *TEAMS).document.with_workload(min_rate=0.7)
    plan = Plan(Report(document))
    assert [plan.models(index) for index in range(3)] == ["plover", "plover", "heron"]
    assert [len(own.ranking.order) for own in plan.reports] == [2, 3, 3]


@pytest.mark.parametrize("write", [as_table, as_markdown])
def test_the_text_formats_begin_with_the_plan(write):
    text = write(read(BOARD, *TEAMS, "--budget", "375"))
    assert "The plan bills" in text.splitlines()[0]
    assert "75% wren and 25% plover" in text


def test_workloads_are_saved_updated_converted_and_merged(tmp_path):
    report = read(BOARD, *TEAMS, "--budget", "375")
    storage.write(report.document, path := tmp_path / "plan.percorrect")
    assert as_json(Report(files.open_paths([path]))) == as_json(report)
    cheaper = updated(report.document, read(BOARD.replace("$1\n", "$0.05\n")).document).document
    assert [Plan(Report(cheaper)).models(index) for index in range(3)] == ["heron"] * 3
    euros = Plan(Report(terms.reported_in(report.document, report.analysis, "EUR", 0.5)))
    assert (euros.total.spend, euros.models(1)) == (pytest.approx(187.5), "75% wren and 25% plover")
    merged = appended(report.document, read(BOARD, "--workload", "sales=5@1", "--workload", "ops=5@1").document)
    assert merged.document.workload_names == ["support", "tools", "legal", "sales", "ops"]
