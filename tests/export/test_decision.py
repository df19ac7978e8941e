"""What the Decision page says, on the sheet and in the PDF, and how both print."""

import datetime
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from export.workbooks import BOARD, SOFFICE, UNSETTLED, converted, estimated, exported, lines, load, opened, words
from percorrect.core.model_id import ModelName
from percorrect.document.value import Citation, Cover
from percorrect.export import pdf, ranking_page
from percorrect.export.blocks import Sentence, Tone
from percorrect.export.live import Live
from percorrect.loading import files
from percorrect.report import verdict
from percorrect.report.report import Report

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
MARKUP = '<b>=1+1</b> "x" & {rank}'


def buying(text=BOARD, today="Laggard"):
    document = opened(text).with_workload(wrong_cost=1.0, volume=10_000.0, min_rate=0.48, basis="task")
    document = document.with_terms(baseline=ModelName(today), switching_cost=3_000.0)
    return document.with_model_terms([ModelName("Solid")], discount=0.2, vendor="Acme")


def long_board():
    """As many models as a large leaderboard, with names as long."""
    rows = (f"some-model-3-7-large-{20250101 + n} (32k thinking tokens),{n + 20}%,200,${n + 3}\n" for n in range(62))
    return buying(BOARD + "".join(rows))


def worded():
    document = buying().with_model_terms([ModelName("Solid")], note=f"note {MARKUP}", vendor="<b>Acme")
    cited = {"board.csv": Citation(f"source {MARKUP}", "example.org/board")}
    return replace(document, cover=Cover(f"title {MARKUP}", f"team {MARKUP}", cited))


def wordy(times=1):
    """As much of the buyer's own words as the page takes, with names that are lengthened some `times`."""
    names = [f"{name} {'with a long description ' * times}".strip() for name in ("Ann", "Bob", "Cy", "Di", "Ed")]
    rows = (f"{name},{90 - 9 * n}%,200,${90 // (n + 1) ** 2}\n" for n, name in enumerate(names))
    document = buying("Model,Accuracy,Tasks,Total cost\n" + "".join(rows), names[-1])
    document = document.with_model_terms([ModelName(name) for name in names], note="A long note. " * 40)
    cited = {"board.csv": Citation("A long source " * 20, "example.org/" + "path/" * 50)}
    return replace(document, cover=Cover("A long title " * 30, "A team " * 20, cited))


def page(document):
    return lines(load(exported(document))["Decision"])


def test_cash_stands_apart_from_estimates_and_todays_model_keeps_its_figures_below_the_minimum():
    rows = page(buying())
    assert rows[1] == ["Solid is the best buy, at $0.264 a task all-in"]
    assert rows[4:13] == [
        ["Costs a year", "Today: Laggard", "Solid", "Change"],
        ["Vendor", "–", "Acme"],
        ["Correct", 0.45, 0.8, "+35.0 points"],
        ["Bill at list price", 18_000, 9_600],
        ["Discount", "none", 0.2],
        ["Vendor bill (cash)", 18_000, 7_680, "−$10,300"],
        ["Cost of wrong answers (estimate)", 66_000, 24_000, "−$42,000"],
        ["All-in (estimate)", 84_000, 31_700, "−$52,300"],
        ["Switching, once", "$3,000; payback: 3.5 months in cash, or 21 days all-in"],
    ]


@pytest.mark.parametrize("basis", ["task", "correct"])
def test_the_sums_are_the_rankings(basis):
    document = buying().with_workload(basis=basis, review_cost=0.07)
    ranking, steps = Report(document).ranking, dict(row for row in lines(load(exported(document))["Steps"]) if row[1:])
    for label, row in (("Today", ranking.baseline), ("Chosen", ranking.leader)):
        yearly = [12 * own[row] for own in (ranking.monthly_spend, ranking.monthly_review, ranking.monthly_cost)]
        assert [steps[part + label] for part in ("Bill", "Review", "AllIn")] == pytest.approx(yearly)


def test_the_page_says_why_a_total_may_differ_from_its_parts():
    assert "Each sum is rounded to three digits." in words(load(exported(buying()))["Decision"])


def test_a_dearer_choice_never_pays_back_in_cash():
    assert page(buying(today="Budget"))[12][1] == "$3,000; payback: never in cash, or 37 days all-in"


def test_without_a_price_on_a_wrong_answer_it_shows_who_wins_when():
    rows = page(opened(BOARD))
    assert rows[1] == [verdict.DEPENDS]
    winners = [["under $0.107", "Budget"], ["$0.107 to $4.08", "Solid"], ["$4.08 or more", "Premium"]]
    assert [row[:2] for row in rows[5:8]] == winners
    assert ["A wrong answer costs", "Basis", "per correct", "Confidence", 0.9] in rows
    assert not {"Proposed", "Shortlist"} & {row[0] for row in rows}


def test_an_estimate_is_marked_wherever_it_stands():
    rows = page(estimated())
    assert "at an estimated $" in rows[1][0]
    assert "bill is an estimated $" in rows[2][0]
    assert ["Cost per task", "estimated"] in rows
    assert {"1  gpt-4o-mini ≈", "4  metered"} <= {row[0] for row in rows}


def test_a_known_board_is_cited_unless_the_buyer_says_otherwise():
    document = opened("Model,% Resolved,Avg. $\nA,70,0.5\nB,60,0.1\n")
    assert "Source: SWE-bench leaderboard (swebench.com)." in words(load(exported(document))["Decision"])
    document = replace(document, cover=Cover(sources={"board.csv": Citation("Our copy")}))
    assert "Source: Our copy (swebench.com)." in words(load(exported(document))["Decision"])


def test_the_buyers_words_are_text_and_come_back():
    data = exported(worded())
    said = words(load(data)["Decision"])
    assert all(f"{part} {MARKUP}" in said for part in ("title", "team", "source", "note"))
    assert "<b>Acme" in said
    cells = (cell for sheet in load(data, results=False) for row in sheet.iter_rows() for cell in row)
    assert not [cell for cell in cells if cell.data_type == "f" and "<b>" in str(cell.value)]
    again = words(load(exported(files.open_bytes(data, "back.xlsx")))["Decision"])
    assert all(f"{part} {MARKUP}" in again for part in ("title", "team", "source", "note"))


def pages_of(path):
    text = subprocess.run(["pdftotext", "-raw", path, "-"], check=True, capture_output=True).stdout.decode()
    return [" ".join(own.split()) for own in text.split("\f")[:-1]]


def drawn(document, folder):
    (path := folder / "drawn.pdf").write_bytes(pdf.build(Report(document)))
    return pages_of(path)


@needs_poppler
@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("document", [worded(), opened(BOARD), estimated(), opened(UNSETTLED)])
def test_the_pdfs_first_page_has_the_sheets_words(document, tmp_path):
    first = drawn(document, tmp_path)[0].replace(" ", "")
    for text in words(load(exported(document))["Decision"]).splitlines():
        assert text.replace(" ", "") in first


@needs_poppler
@pytest.mark.usefixtures("qapp")
def test_the_pdf_lists_every_model_under_a_header_on_each_page(tmp_path):
    report, (_, *rest) = Report(long_board()), drawn(long_board(), tmp_path)
    assert all("Model Correct" in own for own in rest[:2])
    ranked, _, unranked = "".join(rest).replace(" ", "").partition("Notranked")
    for row, name in enumerate(report.candidates.names):
        assert name.replace(" ", "") in (ranked if report.field.is_ranked[row] else unranked)


def type_size(path, number, word):
    """In points."""
    command = ["pdftohtml", "-xml", "-stdout", "-i", "-zoom", "10", "-f", str(number), "-l", str(number), path]
    described = subprocess.run(command, check=True, capture_output=True).stdout.decode()
    font = re.search(rf'font="(\d+)">(?:<b>)?[^<]*{word}', described)[1]
    height = int(re.search(r'<page [^>]*height="(\d+)" width="(\d+)"', described)[1 if number == 1 else 2])
    return int(re.search(rf'<fontspec id="{font}" size="(\d+)"', described)[1]) * 842 / height


@needs_poppler
@pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed")
def test_the_workbook_prints_as_one_page_of_decision_and_a_legible_ranking(tmp_path):
    (path := tmp_path / "book.xlsx").write_bytes(exported(long_board().with_workload(review_cost=0.01)))
    (printed,) = converted([path], "pdf")
    first, *rest = pages_of(printed)
    assert "Approved by" in first
    assert 1 <= len(rest) <= 3
    assert all("percorrect · Ranking" in own for own in rest)
    assert type_size(printed, 1, "Cost of wrong answers") >= 9.95
    assert type_size(printed, 2, "outclassed") >= 8


def test_bills_that_only_the_arithmetic_parts_are_the_same():
    document = opened("Model,Accuracy,Cost per task\nheron,90%,$0.036\nwren,70%,$0.028\n")
    document = document.with_workload(wrong_cost=1.0, volume=50_000.0).with_terms(baseline=ModelName("wren"))
    assert "$24,000 a year, the same as today" in page(document)[2][0]


@needs_poppler
@pytest.mark.usefixtures("qapp")
def test_long_notes_leave_the_pdfs_decision_on_one_legible_page(tmp_path):
    assert "Approved by" in drawn(wordy(3), tmp_path)[0]
    assert 7.95 <= type_size(tmp_path / "drawn.pdf", 1, "Cost of wrong answers") < 10


@needs_poppler
@pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed")
def test_long_notes_leave_the_sheet_on_one_legible_page(tmp_path):
    (path := tmp_path / "book.xlsx").write_bytes(exported(wordy()))
    (printed,) = converted([path], "pdf")
    assert "Approved by" in pages_of(printed)[0]
    assert 7.95 <= type_size(printed, 1, "Cost of wrong answers") < 10


def test_a_sheet_too_long_to_shrink_keeps_the_evidence_with_the_signatures():
    sheet = load(exported(wordy(3)))["Decision"]
    # A heading has a thin row above it.
    assert [sheet.cell(turn.id + 2, 1).value for turn in sheet.row_breaks.brk] == ["Evidence"]
    assert sheet.page_setup.fitToHeight == 0


@pytest.mark.parametrize(("budget", "other"), [(None, "The Excel workbook"), (1e6, "A CSV export of this workload")])
def test_a_ranking_that_is_cut_on_paper_says_where_the_rest_is(monkeypatch, budget, other):
    monkeypatch.setattr(ranking_page, "_MOST_ROWS", 2)
    blocks = ranking_page.blocks(Report(replace(buying(), budget=budget)), datetime.date.today(), "Ranking", ())
    assert Sentence(Live(f"{other} has 1 more model."), Tone.WARNING) in blocks
