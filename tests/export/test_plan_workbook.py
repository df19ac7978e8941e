"""A plan's workbook: what it says, what spreadsheet programs make of its formulas, and opening it again."""

import random
import warnings
from dataclasses import replace

import pytest

from export.workbooks import ENGINES, TIES, edited, exported, lines, load, opened, pilot, saved_by, table, words
from helpers import read
from percorrect.core.errors import InputError
from percorrect.core.model_id import ModelName
from percorrect.document.workload import Workload
from percorrect.export import write
from percorrect.loading import files
from percorrect.report.plan import Plan
from percorrect.report.report import Report

BOARD = """Model,Vendor,Accuracy,Cost per task
tiny,Acme,40%,$0.01
twin,Acme,40%,$0.01
small,Acme,60%,$0.05
between,Bolt,70%,$0.175
large,Bolt,80%,$0.30
dear,Bolt,75%,$0.90
huge,=Core,90%,~$2
unmetered,,95%,
"""
TEAMS = (("Support", 1000, 0.5), ("Tools", 1000, 2), ("Legal", 100, 100))


def planned(text=BOARD, teams=TEAMS, budget=375.0, **terms):
    workloads = tuple(Workload(name, float(cost), basis="task", volume=float(tasks)) for name, tasks, cost in teams)
    return replace(opened(text), workloads=workloads, budget=budget).with_terms(**terms)


def mixed(seed):
    draw = random.Random(seed)
    rows = [
        f"m{model},v{model % 4},{part},{draw.randint(5, 99)}%,${draw.randint(1, 900) / 1000}"
        for model in range(25)
        for part in "ab"
        if (model, part) != (3, "b")
    ]
    teams = [(f"w{n}", draw.randint(1, 9) * 1000, draw.choice([0.2, 1, 5, 80])) for n in range(4)]
    document = planned("Model,Vendor,Benchmark,Accuracy,Cost per task\n" + "\n".join(rows), teams)
    mixes = [(("a", 1.0),), (("b", 1.0),), (("a", 0.3), ("b", 0.7)), (("a", 0.6), ("b", 0.4))]
    workloads = [replace(own, mix=mix) for own, mix in zip(document.workloads, mixes, strict=True)]
    workloads[1] = replace(workloads[1], min_rate=0.5, review_cost=0.02)
    document = replace(document, workloads=tuple(workloads))
    ladder = Plan(Report(document)).ladder
    return replace(document, budget=round(draw.uniform(ladder.least, ladder.most)))


TODAY = planned(baseline=ModelName("dear"))
# What is exported, the cells that are changed, and the document that the app would need for the same plan.
CASES = {
    "as exported": (TODAY, {}, {}, TODAY),
    "no budget": (TODAY, {"Budget": None}, {}, replace(TODAY, budget=None)),
    "a budget is added": (replace(TODAY, budget=None), {"Budget": 500}, {}, replace(TODAY, budget=500.0)),
    "too small": (TODAY, {"Budget": 5}, {}, replace(TODAY, budget=5.0)),
    "other work": (
        planned(),
        {"MonthlyVolume_1": 3000, "WrongAnswerCost_1": 30, "WrongAnswerCost_3": 0},
        {},
        planned(teams=(("Support", 3000, 30), TEAMS[1], ("Legal", 100, 0))),
    ),
    "another price": (
        planned(teams=TEAMS[1:2], budget=200.0),
        {},
        {("Costs", "dear"): 0.06, ("Costs", "tiny"): None},
        planned(BOARD.replace("$0.90", "$0.06").replace("tiny,Acme,40%,$0.01", "tiny,Acme,40%,"), TEAMS[1:2], 200.0),
    ),
    "every reason": (
        own := planned(BOARD + "blank,,,\nuntried,,,$1\nhopeless,,0%,$1\n").with_workload(min_rate=0.5),
        {},
        {},
        own,
    ),
    "ties": (own := planned(TIES, [("Free of blame", 1000, 0), ("Even", 1000, 0.2)], 500.0), {}, {}, own),
    "one model": (own := planned("Model,Accuracy,Cost per task\nonly,50%,$0.1", TEAMS[:1]), {}, {}, own),
    "a log": (own := replace(pilot().with_workload(basis="task", volume=1000.0), budget=90.0), {}, {}, own),
    **{f"mixed {seed}": (own := mixed(seed), {}, {}, own) for seed in range(3)},
}


@pytest.fixture(scope="module", params=ENGINES)
def recalculated(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plans")
    paths = [folder / f"{number}.xlsx" for number in range(len(CASES))]
    for path, (before, settings, cells, _) in zip(paths, CASES.values(), strict=True):
        path.write_bytes(edited(exported(before), settings, cells))
    with warnings.catch_warnings():
        # Gnumeric writes no default style.
        warnings.simplefilter("ignore", UserWarning)
        return {name: load(own.read_bytes()) for name, own in zip(CASES, saved_by(request.param, paths), strict=True)}


def close(rows):
    return [[own if isinstance(own, str) else pytest.approx(own, rel=1e-8, abs=1e-9) for own in row] for row in rows]


def decided(book):
    """The Decision page down to its assumptions, without the lines that are not live."""
    rows = lines(book["Decision"])
    return [
        row for row in rows[: rows.index(["Assumptions"])] if not row[0].startswith(("One ", "Against the", "In all"))
    ]


@pytest.mark.parametrize("name", CASES)
def test_the_formulas_give_the_apps_plan(recalculated, name):
    before, settings, cells, after = CASES[name]
    found, wanted = recalculated[name], load(exported(after))
    assert decided(found) == close(decided(wanted))
    for sheet in after.workload_names + ["Workings"] * (not settings and not cells):
        assert lines(found[sheet]) == close(lines(wanted[sheet])), sheet
    stale = [row[1:] == ["–", "–"] for row in lines(found["Decision"]) if row[0].startswith("One ")]
    assert stale == [before is not after] * len(stale)


@pytest.mark.parametrize("name", CASES)
def test_the_page_says_what_the_window_says(name):
    plan = Plan(Report(CASES[name][-1]))
    rows = lines(load(exported(CASES[name][-1]))["Decision"])
    assert [row[0].replace(".00", "") for row in rows[1:3]] == [
        plan.headline().replace(".00", ""),
        " ".join(plan.sentences()),
    ]
    shown = [row[1].replace(" ≈", "") for row in rows[5 : 5 + len(plan.names)]]
    assert shown == list(map(plan.models, range(len(plan.names))))


@pytest.mark.parametrize("name", CASES)
def test_it_opens_again_as_the_same_plan(name):
    before, settings, cells, after = CASES[name]
    again = Plan(Report(files.open_bytes(edited(exported(before), settings, cells), "plan.xlsx")))
    plan = Plan(Report(after))
    assert (again.names, again.headline(), again.sentences()) == (plan.names, plan.headline(), plan.sentences())
    assert again.by_vendor == pytest.approx(plan.by_vendor)


def test_any_name_makes_a_sheet_and_stays_text():
    names = ["Inputs", "a/b: [c]?", "x" * 40, "x" * 41, "'", "=1+1"]
    book = load(exported(planned(teams=[(name, 10, 1) for name in names])), results=False)
    assert book.sheetnames[1:7] == ["Inputs (1)", "a b   c", "x" * 31, "x" * 25 + " (4)", "(5)", "=1+1"]
    assert (book["=1+1"]["A2"].value, book["=1+1"]["A2"].data_type) == ("=1+1", "s")


def test_no_formula_is_too_long_for_excel():
    document = planned(teams=[(f"Team {n}", 10, 1) for n in range(30)], baseline=ModelName("dear"))
    book = load(exported(document.with_workload(review_cost=0.1, min_rate=0.5)), results=False)
    assert max(len(line) for sheet in book for line in words(sheet).splitlines()) < 8192


def test_a_plan_too_long_for_one_page_turns_pages_between_its_sections():
    sheet = load(exported(planned(teams=[(f"Team {n}", 10, 1) for n in range(30)])))["Decision"]
    # A heading has a thin row above it.
    tops = [sheet.cell(turn.id + 2, 1).value for turn in sheet.row_breaks.brk]
    assert sheet.page_setup.fitToHeight == 0
    assert set() < set(tops) <= {"Against the alternatives", "Vendors", "Assumptions", "Evidence"}


def test_long_names_and_reasons_leave_a_ranking_one_page_wide():
    document = planned(BOARD.replace("large", "a long name " * 9)).with_workload(min_rate=0.5)
    sheet = load(exported(document))["Support"]
    assert "below the minimum success rate of 50.0%" in table(sheet)["Not ranked because"]
    assert sheet.page_setup.fitToWidth in (None, 1)


def test_one_model_for_everything_is_found_among_versions_that_only_some_workloads_rank():
    text = "Model,Accuracy,Cost per task\ngpt-4o-2024-05-13,60%,$0.1\ngpt-4o-2024-08-06,80%,$0.2\n"
    plan = Plan(Report(planned(text, TEAMS[:2], None).with_workload(min_rate=0.7)))
    assert plan.one_model == ("gpt-4o-2024-08-06", pytest.approx(400), pytest.approx(900))


def test_a_long_ranking_keeps_its_best_and_its_efficient_models():
    rows = [f"m{n},{50 + n / 10}%,${1 + (300 - n) / 1000}" for n in range(300)]
    book = load(
        exported(planned("\n".join(["Model,Accuracy,Cost per task", "cheap,1%,$0.001", *rows]), TEAMS[2:], 50.0))
    )
    assert table(book["Legal"])["Model"][199:] == ["m100", "cheap"]
    assert "Only the best 200 models" in words(book["Decision"])


@pytest.mark.parametrize("ending", [".xlsx", ".pdf"])
def test_a_plan_that_lacks_something_is_refused(ending, tmp_path, qapp):
    with pytest.raises(InputError, match="Support: give its tasks a month"):
        write(Report(planned().with_workload(volume=None)), tmp_path / f"plan{ending}")
    assert not list(tmp_path.iterdir())


def test_a_plan_that_keeps_todays_model_costs_the_same():
    board = "Model,Accuracy,Cost per task\nheron,90%,$0.036\nwren,70%,$0.028\n"
    report = read(board, "--baseline", "heron", "--workload", "a=33333@7", "--workload", "b=7777@9.1")
    said = words(load(exported(report.document))["Decision"])
    for text in (said, Plan(report).against_today()):
        assert "the monthly bill is the same, and the estimated all-in cost is the same." in text
