"""The formulas, worked out by LibreOffice and by Gnumeric from nothing, against the app."""

import warnings
from dataclasses import dataclass, field, replace
from functools import cache

import pytest

from export.workbooks import (
    BOARD,
    ENGINES,
    ESTIMATED,
    TIES,
    UNSETTLED,
    deciding,
    edited,
    estimated,
    euros,
    exported,
    lines,
    load,
    named,
    opened,
    pilot,
    saved_by,
    table,
    words,
)
from percorrect.core.model_id import ModelName
from percorrect.document.value import Document
from percorrect.document.workload import Tokens
from percorrect.economics.chains import Check
from percorrect.export import hull, ranking_page
from percorrect.loading import files
from percorrect.report import choice, columns, verdict
from percorrect.report.column import Kind, is_unknown
from percorrect.report.report import Report


@dataclass
class Case:
    """What is exported, what the reader changes, and the document that the app would need for the same ranking."""

    before: Document
    after: Document
    settings: dict = field(default_factory=dict)
    cells: dict = field(default_factory=dict)


def assuming(document, wrong_cost, basis, confidence=0.9):
    settings = {"WrongAnswerCost": wrong_cost, "Basis": f"per {basis}", "Confidence": confidence}
    return Case(document, document.with_workload(wrong_cost=wrong_cost, basis=basis, confidence=confidence), settings)


def typing(text, changes, cells, wrong_cost=0.0):
    after = text
    for old, new in changes.items():
        after = after.replace(old, new)
    return Case(*(opened(own).with_workload(wrong_cost=wrong_cost) for own in (text, after)), cells=cells)


def crowd(size=60):
    """Many exact ties, and many that hold only to ten digits."""
    rows = (f"m{n},{(n * 7) % 10 * 10 + 10}%,${((n * 7) % 10 + 1) * (n % 4 + 1) * 0.007:.3f}" for n in range(size))
    return opened("Model,Accuracy,Cost per task\n" + "\n".join(rows))


def changing(document, settings, **changes):
    return Case(document, document.with_workload(**changes), settings)


def buying():
    """A discount, a volume, a switching cost, and today's model below the minimum rate."""
    document = opened(BOARD).with_workload(wrong_cost=1.0, volume=10_000.0, min_rate=0.48, basis="task")
    document = document.with_terms(baseline=ModelName("Laggard"), switching_cost=3_000.0)
    return document.with_model_terms([ModelName("Solid")], discount=0.2, vendor="Acme")


def gappy():
    """The cheaper model has no cost for 15% of its attempts."""
    rows = (f"cheap,{n},{n < 12},{'' if 10 <= n < 13 else 1}\ndear,{n},True,2\n" for n in range(20))
    return opened("model,task_id,passed,cost\n" + "".join(rows))


UNCHECKED = replace(pilot(), check=Check())
HOSTILE = 'Model,Accuracy,Cost per task\n=1+1,80%,$1\n@cmd,70%,$1\n#N/A,60%,$1\n4.10,50%,$1\nq,9%,"n/a"\n"a""*?",9%,$3'
UNTOUCHED = {
    "board": opened(BOARD).with_workload(wrong_cost=1.0),
    "deciding": deciding(),
    "pilot": pilot(),
    "unsettled": opened(UNSETTLED),
    "euros": euros(),
    "estimated": estimated(),
    "hostile": opened(HOSTILE),
    "buying": buying(),
    "alone": opened("Model,Accuracy,Cost per task\nOnly,50%,$1\n"),
    "undecided": buying().with_workload(wrong_cost=None),
    "gappy": gappy().with_workload(wrong_cost=0.0),
    "too many for a live frontier": crowd(hull.MOST_LIVE + 1).with_workload(wrong_cost=0.1),
}
CASES = {name: Case(document, document) for name, document in UNTOUCHED.items()} | {
    "dear mistakes": assuming(opened(BOARD), 25.0, "correct", 0.99),
    "per task": assuming(opened(BOARD), 0.4, "task"),
    "ties": assuming(opened(TIES).with_workload(wrong_cost=3.0), 0.0, "correct"),
    "ties per task": assuming(opened(TIES), 0.2, "task"),
    "crowd": assuming(crowd().with_workload(wrong_cost=1.0), 0.0, "correct"),
    "crowd per task": assuming(crowd(), 0.14, "task"),
    "deciding per task": assuming(deciding(), 2.0, "task"),
    "free leader": assuming(deciding(), 0.0, "correct"),
    "pilot less sure": assuming(pilot(), 5.0, "task", 0.5),
    "pilot surer": assuming(pilot(), 0.0, "correct", 0.99),
    "another choice": changing(buying(), {"WrongAnswerCost": 20, "MonthlyVolume": 700}, wrong_cost=20.0, volume=700.0),
    "today's is best": changing(
        buying().with_terms(baseline=ModelName("Premium")), {"WrongAnswerCost": 20}, wrong_cost=20.0
    ),
    "price withdrawn": changing(buying(), {"WrongAnswerCost": None}, wrong_cost=None),
    "price given": changing(UNTOUCHED["undecided"], {"WrongAnswerCost": 1}, wrong_cost=1.0),
    "priced at nothing": changing(UNTOUCHED["undecided"], {"WrongAnswerCost": 0}, wrong_cost=0.0),
    "dearer review": changing(buying().with_workload(review_cost=0.01), {"ReviewCost": 3}, review_cost=3.0),
    "review per correct": assuming(buying().with_workload(review_cost=0.31), 0.01, "correct"),
    "missing costs come to matter": assuming(gappy().with_workload(wrong_cost=50.0), 0.0, "correct"),
    "missing costs cease to": assuming(UNTOUCHED["gappy"], 50.0, "correct"),
    "an unchecked chain comes to lead": assuming(UNCHECKED.with_workload(wrong_cost=0.0), 5.0, "correct"),
    "a step is undercut": typing(BOARD, {"$120": "$17"}, {("Costs", "Premium"): 17}, wrong_cost=1.0),
    "lower bar": Case(deciding(), deciding().with_workload(min_rate=0.4), {"MinimumRate": 0.4}),
    "cost typed": typing(BOARD, {"subscription": "$1"}, {("Costs", "Unmetered"): 1}),
    "cost blanked": typing(BOARD, {"200,$2\n": "200,\n"}, {("Costs", "Budget"): None}),
    "cost zeroed": typing(BOARD, {"200,$2\n": "200,\n"}, {("Costs", "Budget"): 0}),
    "cost for a row set aside": typing(BOARD.replace("Garbled", ""), {"lots": "$1"}, {("Costs", "Row 7"): 1}),
    "rates typed": typing(
        BOARD, {"45%": "99%", "80%": ""}, {("Rates", "Laggard"): 0.99, ("Rates", "Solid"): None}, wrong_cost=2.0
    ),
    "dearer pound": Case(euros(), euros().with_terms(exchange={"GBP": 9.0}), cells={("ExchangeRates", "London"): 9}),
    "longer answers": Case(
        estimated(), estimated().with_workload(tokens=Tokens(2000, 9000, 1000)), {"TokensOut": 9000}
    ),
    "measured over an estimate": Case(
        estimated(),
        replace(estimated(), sources=opened(ESTIMATED.replace("ours,60%,", "ours,60%,$0.5")).sources),
        cells={("Costs", "ours"): 0.5},
    ),
    "unsettled cost typed": typing(UNSETTLED, {"1%,\n": "1%,$9\n"}, {("Costs", "Four"): 9}),
    "nothing left": typing(
        "Model,Accuracy,Cost per task\nOnly,50%,$1\n", {"50%": "0%"}, {("Rates", "Only"): 0}, wrong_cost=1.0
    ),
}


@pytest.fixture(scope="module")
def edits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbooks")
    paths = [folder / f"{number}.xlsx" for number in range(len(CASES))]
    for path, case in zip(paths, CASES.values(), strict=True):
        path.write_bytes(edited(exported(case.before), case.settings, case.cells))
    return paths


@pytest.fixture(scope="module", params=ENGINES)
def saved(request, edits):
    paths = saved_by(request.param, edits)
    return {name: path.read_bytes() for name, path in zip(CASES, paths, strict=True)}


@pytest.fixture(scope="module")
def recalculated(saved):
    with warnings.catch_warnings():
        # Gnumeric writes no default style.
        warnings.simplefilter("ignore", UserWarning)
        return {name: load(data) for name, data in saved.items()}


def expected(report, column, rows):
    values = column.values(report).tolist()
    if column.kind is Kind.YES_NO:
        values = [value if is_unknown(value) else "yes" if value else "no" for value in values]
    for row in rows:
        instead = column.instead and report.field.is_ranked[row] and column.instead(report, row)
        yield instead or ("–" if is_unknown(values[row]) else values[row] if values[row] != "" else None)


def close(values):
    return [value if isinstance(value, str | None) else pytest.approx(value, rel=1e-9, abs=1e-12) for value in values]


@pytest.mark.parametrize("name", CASES)
def test_order_and_figures_are_the_apps(recalculated, name):
    report, book = Report(CASES[name].after), recalculated[name]
    ranking, size = table(book["Ranking"]), len(report.rows)
    for column in ranking_page.outputs(report):
        is_snapshot = f"{column.heading(report)} (snapshot)" in ranking
        if column is not ranking_page.YEARLY and not is_snapshot and column.key not in ("cost_per_task", "run_cost"):
            found = ranking[column.heading(report)]
            assert found == close(expected(report, column, report.rows)), column.key
    assert [reason or "" for reason in ranking["Not ranked because"]] == report.reasons[report.rows].tolist()
    homes = table(book["Inputs"]) | table(book["Workings"])
    for column in columns.available(report):
        if column.formula and (size <= hull.MOST_LIVE or column.key not in hull.KEYS):
            found = [cell or None if isinstance(cell, str) else cell for cell in homes[column.heading(report)]]
            assert found == close(expected(report, column, range(size))), column.key


@pytest.mark.parametrize("name", CASES)
def test_the_headline_is_the_apps_and_no_cell_is_an_error(recalculated, name):
    book, report = recalculated[name], Report(CASES[name].after)
    assert book["Decision"]["A2"].value == book["Ranking"]["A2"].value == verdict.headline(report)
    chosen = choice.recommended(report)
    assert named(book, "RowChosen")[0].value == ("–" if chosen is None else chosen + 1)
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "e"]


def test_the_cases_meet_every_reason_to_withhold_a_choice():
    holds = {choice.choice(Report(case.after)).hold for case in CASES.values()}
    assert holds == {None, *choice.Hold} - {choice.Hold.QUESTION}


@cache
def afresh(name):
    return load(exported(CASES[name].after))


def between(sheet, first, last):
    rows = lines(sheet)
    starts = [row[0] for row in rows]
    return rows[starts.index(first) + 1 : starts.index(last)] if first in starts else None


@pytest.mark.parametrize("name", CASES)
def test_the_decisions_tables_are_those_of_a_fresh_export(recalculated, name):
    sheet, fresh = recalculated[name]["Decision"], afresh(name)["Decision"]
    for first, last in (
        ("Today and proposed", "Shortlist"),
        ("Proposed", "Shortlist"),
        ("Shortlist", "What would change this"),
        ("Who wins when", "What would change this"),
    ):
        if (found := between(sheet, first, last)) and (wanted := between(fresh, first, last)):
            assert found == list(map(close, wanted))
    assert lines(sheet)[2] == lines(fresh)[2] or "Payback" in lines(sheet)[2][0]


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if Report(case.before).priced])
def test_the_bands_and_the_frontier_follow(recalculated, name):
    book, report = recalculated[name], Report(CASES[name].after)
    rows = lines(book["Sensitivity"])
    bands = rows[rows.index(["Model", "From", "Up to"]) + 1 :]
    assert bands == [
        close([report.name(band.winner), band.start, "–" if is_unknown(band.end) else band.end])
        for band in report.ranking.bands
    ]
    points = between(book["Frontier"], "The frontier, from the cheapest", "Every ranked model")[1:]
    assert [row[:3] for row in points if isinstance(row[0], str)] == [
        close([report.name(row), report.field.cost[row], report.field.rate[row]]) for row in report.field.hull
    ]


@pytest.mark.parametrize("name", UNTOUCHED)
def test_stored_results_are_what_the_formulas_give(recalculated, name):
    fresh = recalculated[name]
    for sheet in afresh(name):
        for row in sheet.iter_rows():
            for cell in row:
                stored, found = cell.value, fresh[sheet.title][cell.coordinate].value
                if isinstance(stored, float | int):
                    assert [found] == close([stored]), cell
                else:
                    assert str(found or "").strip() == (stored or "").strip(), cell


@pytest.mark.parametrize("name", CASES)
def test_the_app_reads_back_what_a_spreadsheet_saved(saved, name):
    again, report = Report(files.open_bytes(saved[name], "back.xlsx")), Report(CASES[name].after)
    assert again.candidates.names[again.rows].tolist() == report.candidates.names[report.rows].tolist()
    assert again.ranking.score[again.ranking.order].tolist() == close(report.ranking.score[report.ranking.order])


def test_typing_a_price_gives_the_bill_and_withdrawing_it_takes_the_choice_away(recalculated):
    assert lines(recalculated["price given"]["Decision"])[2] == [
        "The vendor's bill is about $7,680 a year, $10,300 less than today. Wrong answers add an estimated $24,000. "
        "Payback on switching: 3.5 months in cash, or 21 days all-in."
    ]
    rows = lines(recalculated["price withdrawn"]["Decision"])
    assert ["Vendor bill (cash)", 18_000, "–", "–"] in rows
    assert ["Cost of wrong answers (estimate)", "–", "–", "–"] in rows


def test_what_would_change_the_choice_follows_and_drops_what_no_formula_knows(recalculated):
    assert "The chance that it is truly the best buy" in words(recalculated["buying"]["Decision"])
    said = words(recalculated["another choice"]["Decision"])
    assert "Premium gives way to Solid if a wrong answer costs under $5.36. Open this workbook in percorrect" in said
    assert "chance" not in said
    assert "after these changes" in words(recalculated["priced at nothing"]["Decision"])


@pytest.mark.parametrize(
    ("name", "stale"),
    [
        ("board", set()),
        ("dear mistakes", {"Snapshots"}),
        ("cost typed", {"Snapshots"}),
    ],
)
def test_checks_say_which_snapshots_are_stale(recalculated, name, stale):
    assert {sheet.title for sheet in recalculated[name] if "STALE" in words(sheet)} == stale


def test_sensitivity_follows_the_basis(recalculated):
    rows = list(recalculated["per task"]["Sensitivity"].iter_rows(values_only=True))
    amounts = next(row for row in rows if row[0] == "Model")[1:]
    assert list(next(row for row in rows if row[0] == "Solid")[1:]) == close(0.08 + 0.2 * wrong for wrong in amounts)
