import io
from pathlib import Path

import openpyxl
import pytest

from export.workbooks import BOARD, TIES, UNSETTLED, deciding, edited, estimated, euros, exported, load, opened, pilot
from helpers import about, ranked, said, unranked
from percorrect.core.errors import InputError
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Level
from percorrect.edits.merge import appended
from percorrect.export import workbook
from percorrect.export.workbook import layout
from percorrect.loading import exported as reader
from percorrect.loading import files
from percorrect.report.report import Report

DOCUMENTS = {
    "board": opened(BOARD).with_workload(wrong_cost=0.4, basis="task", confidence=0.95),
    "ties": opened(TIES),
    "deciding": deciding(),
    "pilot": pilot(),
    "euros": euros(),
    "estimated": estimated(),
    "unsettled": opened(UNSETTLED),
    "totals without tasks": opened(UNSETTLED).with_sheet(0, cost_unit="total"),
    "rate between counts": opened("Model,Accuracy,Tasks,Cost per task\nA,80.000%,7,$1.234\nB,50%,4,$0.00001\n"),
    "one model": opened("Model,Accuracy,Cost per task\nOnly,50%,$1\n"),
    "two sources": appended(opened(BOARD), opened(TIES)).document.with_model_terms(
        [ModelName("Premium")], discount=0.9
    ),
}


def reopened(data):
    return Report(files.open_bytes(data, "ranking.xlsx"))


def summary(report):
    baseline = report.ranking.baseline
    return {
        "names": report.candidates.names[report.rows].tolist(),
        "reasons": [reason.partition(" (")[0] for reason in report.reasons[report.rows]],
        "terms": (report.priced, report.currency, report.cost_unit),
        "assumptions": vars(report.assumptions) | {"baseline": None if baseline is None else report.name(baseline)},
    }


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_an_export_opens_as_the_same_ranking(monkeypatch, name, live):
    if not live:
        monkeypatch.setattr(layout, "MOST_LIVE", 0)
    report = Report(DOCUMENTS[name])
    again = reopened(workbook.build(report))
    assert summary(again) == summary(report)
    for figure in ("score", "monthly_saving"):
        assert getattr(again.ranking, figure) == pytest.approx(getattr(report.ranking, figure), rel=1e-12, nan_ok=True)
    assert all(notice.level is not Level.QUESTION for notice in again.notices)


def test_error_bars_and_a_chains_assumption_come_back():
    report = Report(opened(UNSETTLED))
    assert reopened(workbook.build(report)).candidates.trials == pytest.approx(report.candidates.trials)
    assert any("misses 10%" in sentence for sentence in said(reopened(exported(pilot()))))


def test_edits_come_back():
    cells = {("SetAside", "Solid"): "not approved", ("ReallyFree", "Unmetered"): "Yes", ("Costs", "Budget"): 0}
    again = reopened(edited(exported(opened(BOARD)), {"WrongAnswerCost": 7}, cells))
    reasons = dict(zip(again.candidates.names, again.reasons, strict=True))
    assert (again.assumptions.wrong_cost, again.name(again.ranking.leader)) == (7, "Unmetered")
    assert (reasons["Solid"], reasons["Budget"]) == ("not approved", "no cost")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"WrongAnswerCost": "a lot"}, "WrongAnswerCost holds “a lot”"),
        ({"WrongAnswerCost": -1}, "WrongAnswerCost"),
        ({"Confidence": 1}, "Confidence"),
        ({"PercorrectFormat": 3}, "newer percorrect"),
    ],
)
def test_an_impossible_setting_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        reopened(edited(exported(opened(BOARD)), settings))


def test_a_deleted_column_is_named():
    book, saved = load(exported(opened(BOARD)), results=False), io.BytesIO()
    book.defined_names["Costs"].attr_text = "Inputs!#REF!"
    book.save(saved)
    with pytest.raises(InputError, match="named Costs have been deleted"):
        reopened(saved.getvalue())


def test_other_files_are_left_to_the_readers():
    saved = io.BytesIO()
    openpyxl.Workbook().save(saved)
    for data in (b"", BOARD.encode(), b"PK\x03\x04 cut off", saved.getvalue()):
        assert reader.read(data, "other.xlsx") is None


def test_a_workbook_from_version_0_1_opens_whole():
    report = Report(files.open_paths([Path(__file__).parents[1] / "documents" / "workbook-1.xlsx"]))
    assert ranked(report) == about({"Unmetered": (0.85, 0), "Solid": (0.8, 0.072), "Budget": (0.5, 0.01)})
    assert (report.workload.wrong_cost, report.workload.volume, report.workload.min_rate) == (0.5, 10_000, 0.48)
    assert (report.name(report.ranking.baseline), unranked(report)["Premium"]) == ("Laggard", "excluded by you")
