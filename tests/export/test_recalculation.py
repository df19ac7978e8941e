"""The formulas, worked out by LibreOffice from nothing, against the app."""

import shutil
import subprocess
from dataclasses import dataclass, field, replace

import pytest

from export.workbooks import (
    BOARD,
    ESTIMATED,
    TIES,
    UNSETTLED,
    deciding,
    edited,
    estimated,
    euros,
    exported,
    load,
    opened,
    pilot,
    table,
    words,
)
from percorrect.document.value import Document
from percorrect.document.workload import Tokens
from percorrect.loading import files
from percorrect.report import columns, verdict
from percorrect.report.column import Kind, is_unknown
from percorrect.report.report import Report

SOFFICE = shutil.which("soffice") or shutil.which("libreoffice")
pytestmark = pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed, and nothing else here recalculates")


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


def crowd():
    """Many exact ties, and many that hold only to ten digits."""
    rows = (f"m{n},{(n * 7) % 10 * 10 + 10}%,${((n * 7) % 10 + 1) * (n % 4 + 1) * 0.007:.3f}" for n in range(60))
    return opened("Model,Accuracy,Cost per task\n" + "\n".join(rows))


HOSTILE = 'Model,Accuracy,Cost per task\n=1+1,80%,$1\n@cmd,70%,$1\n#N/A,60%,$1\n4.10,50%,$1\nq,9%,"n/a"\n"a""*?",9%,$3'
UNTOUCHED = {
    "board": opened(BOARD).with_workload(wrong_cost=1.0),
    "deciding": deciding(),
    "pilot": pilot(),
    "unsettled": opened(UNSETTLED),
    "euros": euros(),
    "estimated": estimated(),
    "hostile": opened(HOSTILE),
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
def recalculated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbooks")
    paths = {name: folder / f"{number}.xlsx" for number, name in enumerate(CASES)}
    for name, case in CASES.items():
        paths[name].write_bytes(edited(exported(case.before), case.settings, case.cells))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [SOFFICE, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *paths.values()]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return {name: (folder / "out" / path.name).read_bytes() for name, path in paths.items()}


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
    report, book = Report(CASES[name].after), load(recalculated[name])
    ranking = table(book["Ranking"])
    size = len(report.rows)
    for column in columns.first_view(report):
        if column.heading(report) in ranking and (column.formula or column.source or column is columns.RANK):
            assert ranking[column.heading(report)][:size] == close(expected(report, column, report.rows)), column.key
    assert [reason or "" for reason in ranking["Not ranked because"]][:size] == report.reasons[report.rows].tolist()
    homes = {}
    for sheet in book:
        if sheet.title.startswith(("Inputs", "Workings")):
            homes |= table(sheet)
    for column in columns.available(report):
        if column.formula:
            assert homes[column.heading(report)] == close(expected(report, column, range(size))), column.key


@pytest.mark.parametrize("name", CASES)
def test_the_sentence_follows_and_no_cell_is_an_error(recalculated, name):
    book = load(recalculated[name])
    report, said = Report(CASES[name].after), book["Ranking"]["A3"].value
    assert said == f"{verdict.headline(report)}." or said.startswith(report.name(report.ranking.leader))
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "e"]


@pytest.mark.parametrize("name", UNTOUCHED)
def test_stored_results_are_what_the_formulas_give(recalculated, name):
    fresh = load(recalculated[name])
    for sheet in load(exported(UNTOUCHED[name])):
        for row in sheet.iter_rows():
            for cell in row:
                stored, found = cell.value, fresh[sheet.title][cell.coordinate].value
                if isinstance(stored, float | int):
                    assert [found] == close([stored]), cell
                else:
                    assert (found or "") == (stored or "").strip(), cell


@pytest.mark.parametrize("name", CASES)
def test_the_app_reads_back_what_libreoffice_saved(recalculated, name):
    again, report = Report(files.open_bytes(recalculated[name], "back.xlsx")), Report(CASES[name].after)
    assert again.candidates.names[again.rows].tolist() == report.candidates.names[report.rows].tolist()
    assert again.ranking.score[again.ranking.order].tolist() == close(report.ranking.score[report.ranking.order])


def test_the_detail_follows_the_bands(recalculated):
    assert load(recalculated["dear mistakes"])["Ranking"]["A4"].value == (
        "It leads while a wrong answer costs $4.08 or more. Next is Solid, at $6.35."
    )
    assert load(recalculated["per task"])["Ranking"]["A4"].value.startswith(
        "It leads while a wrong answer costs $0.233 to $5.20."
    )
    assert "leads while" not in load(recalculated["rates typed"])["Ranking"]["A4"].value
    saved = Report(CASES["deciding per task"].after)
    amount = saved.money(saved.ranking.monthly_saving[saved.ranking.leader])
    assert f"That saves {amount} a month" in load(recalculated["deciding per task"])["Ranking"]["A4"].value


@pytest.mark.parametrize(
    ("name", "stale"),
    [
        ("board", set()),
        ("dear mistakes", {"Snapshots"}),
        ("cost typed", {"Ranking", "Inputs", "Sensitivity", "Frontier", "Workings", "Snapshots"}),
    ],
)
def test_checks_say_which_snapshots_are_stale(recalculated, name, stale):
    assert {sheet.title for sheet in load(recalculated[name]) if "STALE" in words(sheet)} == stale


def test_sensitivity_follows_the_basis(recalculated):
    rows = list(load(recalculated["per task"])["Sensitivity"].iter_rows(values_only=True))
    amounts = next(row for row in rows if row[0] == "Model")[1:]
    assert list(next(row for row in rows if row[0] == "Solid")[1:]) == close(0.08 + 0.2 * wrong for wrong in amounts)
