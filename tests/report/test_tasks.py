import numpy as np
import pytest

from helpers import read
from percorrect.core.roles import Role
from percorrect.core.run_table import HEADERS, MORE_SPEND
from percorrect.edits import merge
from percorrect.report import categories
from percorrect.report.categories import by_category
from percorrect.report.report import Report
from percorrect.report.tasks import Show, Tasks, has_tasks

HEADER = "model,task_id,category,passed,cost_usd\n"
LOG = HEADER + (
    "a,t1,x,true,1\nb,t1,x,true,2\na,t2,x,false,1\nb,t2,x,true,2\na,t3,y,false,1\nb,t3,y,false,4\n"
    "b,t4,y,true,2\na,t1,x,false,3\n"
)


def log(*models, tasks=100, category=lambda task: "all"):
    """Each model is a name, a cost, and whether it passes a task."""
    rows = (f"{name},t{n},{category(n)},{passes(n)},{cost}\n" for name, cost, passes in models for n in range(tasks))
    return HEADER + "".join(rows)


def test_tasks_are_listed_by_who_passed_them():
    report = read(LOG)
    tasks = Tasks(report.analysis)
    b, a = tasks.models

    def listed(show):
        return tasks.names(tasks.listed(show, a, b)).texts()

    assert [listed(show) for show in Show] == [["t1", "t2", "t3", "t4"], ["t1", "t2", "t3"], ["t1", "t2"], ["t3"]]
    found = tasks.results(a, np.arange(4))
    assert (found.passes.tolist(), found.samples.tolist()) == ([1, 0, 0, 0], [2, 1, 1, 0])
    assert found.cost.tolist() == pytest.approx([2, 1, 1, np.nan], nan_ok=True)
    assert tasks.categories(np.arange(4)).texts() == ["x", "x", "y", "y"]


def test_a_cell_knows_its_rows_in_every_source():
    board = read("Model,Accuracy,Cost per task\nz,50%,$1\n").document
    second = read("model,question_id,correct,cost_usd\nb,t9,true,1\na,t1,true,1\n").document
    report = Report(merge.appended(merge.appended(board, read(LOG).document).document, second).document)
    tasks, a = Tasks(report.analysis), report.candidates.names.tolist().index("a")
    assert {source: ids.tolist() for source, ids in tasks.rows(0, a).items()} == {1: [0, 7], 2: [1]}
    assert tasks.rows(0, None)[1].tolist() == [0, 1, 7]


def test_there_are_no_tasks_without_task_ids():
    assert not has_tasks(read("Model,Accuracy,Cost per task\nz,50%,$1\n").analysis)
    assert not has_tasks(read("model,passed,cost_usd\n" + "a,true,1\na,false,1\n" * 4).analysis)


def test_a_category_s_winner_is_the_one_that_reads_as_the_lowest():
    report = read(log(("cheap", 0.01, lambda n: n < 60), ("good", 0.1, lambda n: n < 90)), "--wrong-cost", "5")
    found = by_category(report)
    assert report.name(found.rows[found.winners[0]]) == "good"
    assert found.all_in[:, 0].tolist() == pytest.approx([0.6 / 0.9, 2.01 / 0.6])
    assert found.ratio[found.winners[0], 0] == 1
    assert found.is_clear(0)


@pytest.mark.parametrize(
    ("rival", "tasks", "wrong_cost", "clear"),
    [
        (("b", 1, lambda n: n % 10 < 8 and n != 0), 100, 9, False),
        (("b", 1, lambda n: n % 10 < 8), 100, 9, False),
        (("b", 1, lambda n: n % 10 < 6), 100, 9, True),
        (("b", 2, lambda n: n % 10 < 8), 100, 0, True),
        (("b", 2, lambda n: True), 3, 100, False),
        (("b", 1, lambda n: n == 0), 20, 1, True),
    ],
)
def test_a_lead_is_clear_only_where_it_is_more_than_chance(rival, tasks, wrong_cost, clear):
    report = read(log(("a", 1, lambda n: n % 10 < 8), rival, tasks=tasks), "--wrong-cost", str(wrong_cost))
    assert by_category(report).is_clear(0) is clear


def test_equal_models_are_seldom_starred():
    luck = np.random.default_rng(1).random((2, 12_000)) < 0.7
    content = log(
        *((name, 1, own.__getitem__) for name, own in zip("ab", luck, strict=True)),
        tasks=12_000,
        category=lambda n: f"c{n // 30}",
    )
    found = by_category(read(content, "--wrong-cost", "3"))
    assert len(found.names) == 400
    assert sum(map(found.is_clear, range(400))) <= 0.07 * 400


def test_past_the_limit_the_largest_categories_stay_and_that_is_said(monkeypatch):
    monkeypatch.setattr(categories, "MOST_CELLS", 2)
    found = by_category(read(log(("a", 1, lambda n: True), tasks=6, category=lambda n: "pqqrrr"[n])))
    assert (found.names, found.limit) == (["q", "r"], "Only the largest 2 of 3 categories are shown.")
    assert not found.is_clear(0)


def test_a_category_reads_as_the_ranking_of_its_tasks_alone_would():
    words = ("--wrong-cost", "2", "--review-cost", "0.5")
    report, alone = read(LOG, *words), read(LOG, *words, "--where", "category=x")
    found = by_category(report)
    by_name = dict(zip(map(report.name, found.rows), found.all_in[:, 0], strict=True))
    assert by_name == pytest.approx(dict(zip(alone.candidates.names, alone.ranking.score, strict=True)))


def test_a_cell_s_rows_include_those_that_only_add_to_its_cost():
    roles = (Role.NAME, Role.TASK, Role.RUN, Role.OUTCOME, Role.COST, Role.COUNTS_AS, Role.TOOL)
    rows = [("a", "t1", "true", ""), ("a", "t2", "true", ""), ("a", "t2", "", MORE_SPEND), ("a", "t1", "", MORE_SPEND)]
    lines = [f"{model},{task},1,{passed},1,{kind},Inspect" for model, task, passed, kind in rows]
    tasks = Tasks(read("\n".join([",".join(HEADERS[role] for role in roles), *lines])).analysis)
    assert tasks.results(0, np.arange(2)).cost.tolist() == [2, 2]
    assert tasks.rows(0, 0)[0].tolist() == [0, 3]


def test_numbered_tasks_are_listed_by_number():
    tasks = Tasks(read(HEADER + "".join(f"a,{n},x,true,1\n" for n in (1, 10, 4, 2))).analysis)
    assert tasks.names(tasks.listed(Show.ALL, 0, 0)).texts() == ["1", "2", "4", "10"]
