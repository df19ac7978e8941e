import hashlib
import io
import re
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

from export.workbooks import BOARD, UNSETTLED, deciding, exported, lines, load, named, opened, pilot, table, words
from percorrect import __version__
from percorrect.document.cells import HEADER
from percorrect.document.value import Document
from percorrect.export import hull, workbook
from percorrect.export.workbook import charts, layout, page, sheet_data
from percorrect.loading import files
from percorrect.report import columns, method, verdict
from percorrect.report.categories import by_category
from percorrect.report.column import Kind, Output, always
from percorrect.report.report import Report
from percorrect.report.spending import spending

# All of these are in Excel 2016, LibreOffice and Gnumeric.
SHARED_FUNCTIONS = """ABS AND COUNT FIXED IF IFERROR INDEX INT ISNUMBER LEFT LEN LN LOG10 MATCH MAX MEDIAN MIN
NA NOT OR RANK RIGHT ROUND ROW SMALL SUMPRODUCT"""


def formulas(data):
    book = load(data, results=False)
    found = [cell.value for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    return [getattr(formula, "text", formula) for formula in found]


def rows_of(sheet):
    return [[cell for cell in row if cell is not None] for row in sheet.iter_rows(values_only=True)]


def test_the_decision_comes_first_and_then_the_ranking_with_the_unranked_apart():
    report = Report(opened(BOARD).with_workload(wrong_cost=1.0))
    book = load(workbook.build(report))
    assert book.sheetnames[:4] == ["Decision", "Ranking", "Inputs", "Sensitivity"]
    assert not [name for name in book.sheetnames if name[-1].isdigit()]
    sheet = book["Ranking"]
    assert (sheet["A2"].value, sheet.freeze_panes) == (verdict.headline(report), "A5")
    assert list(table(sheet))[-3:] == ["Cost per extra correct", "Rank by accuracy", "Not ranked because"]
    names = [cell.value for cell in sheet["B"][4:12]]
    assert names == ["Solid", "Premium", "Budget", "Laggard", "Not ranked", "Unmetered", "Hopeless", "Garbled"]


def test_past_the_limit_the_frontier_is_a_snapshot_and_says_so(monkeypatch):
    monkeypatch.setattr(hull, "MOST_LIVE", 3)
    data = exported(opened(BOARD).with_workload(wrong_cost=1.0))
    assert table(load(data)["Ranking"])["Cost per extra correct (snapshot)"][0] == pytest.approx(0.07 / 0.3)
    assert named(load(data, results=False), "BandCount")[0].value.startswith('=IFERROR(IF(AnythingChanged,"–"')


def test_settings_are_named_and_validated():
    book = load(exported(deciding()))
    validated = {str(rule.sqref) for rule in book["Decision"].data_validations.dataValidation}
    for name, value in {"WrongAnswerCost": 0.5, "Basis": "per correct", "Confidence": 0.9}.items():
        (cell,) = named(book, name)
        assert (cell.value, cell.coordinate in validated) == (value, True)


def test_pandas_sees_numbers():
    data = exported(opened(BOARD))
    header = int(load(data)["Ranking"].freeze_panes[1:]) - 2
    frame = pd.read_excel(io.BytesIO(data), "Ranking", header=header, nrows=4, engine="openpyxl")
    assert frame["Model"].tolist() == ["Budget", "Solid", "Laggard", "Premium"]
    assert frame["Cost per correct"].tolist() == pytest.approx([0.02, 0.1, 1 / 3, 2 / 3])


@pytest.mark.parametrize("document", [deciding(), pilot(), opened(UNSETTLED)])
def test_formulas_are_portable_and_sheets_fit_their_pages(document):
    data = exported(document)
    unquoted = re.sub(r'"[^"]*"', "", " ".join(formulas(data)))
    assert set() < set(re.findall(r"([\w.]+)\(", unquoted)) <= set(SHARED_FUNCTIONS.split())
    assert "ROW(INDEX" not in unquoted
    for name in load(data).defined_names.values():
        assert "(" not in name.attr_text
    for sheet in load(data):
        assert sheet.sheet_properties.pageSetUpPr.fitToPage
        assert sheet.page_setup.fitToHeight == (
            None if sheet.title == "Decision" else 0
        )  # None is the default, one page
        assert sheet.print_title_rows or not sheet.freeze_panes


def test_charts_are_native():
    with zipfile.ZipFile(io.BytesIO(exported(pilot()))) as packed:
        drawn = [packed.read(name).decode() for name in packed.namelist() if name.startswith("xl/charts/chart")]
    assert [re.search(r"<c:(\w+)Chart>", chart)[1] for chart in drawn] == ["scatter", "scatter", "bar"]


def test_a_label_without_room_is_left_out_rather_than_overlapped():
    sides = charts.place_labels([("A model", 200, 100)] * 5, [], 400, 200)
    assert sides == ["left", "above", "right", "below", ""]
    assert charts.place_labels([("A model", 5, 100)], [], 400, 200) == ["right"]


def test_a_new_column_needs_no_workbook_code(monkeypatch):
    live = Output("w", "Wrong", Kind.PERCENT, "Share wrong.", lambda r: 1 - r.field.rate, "1-{success_rate}")
    still = Output("s", "Twice", Kind.NUMBER, "Twice the rate.", lambda r: 2 * r.field.rate, first_view=always)
    monkeypatch.setattr(columns, "COLUMNS", (*columns.COLUMNS, live, still))
    data = exported(opened(BOARD))
    book = load(data)
    assert table(book["Workings"])["Wrong"][:2] == pytest.approx([0.1, 0.2])
    assert "1-'Inputs'!$B6" in table(load(data, results=False)["Workings"])["Wrong"][0]
    assert table(book["Ranking"])["Twice (snapshot)"][:2] == [1, 1.6]
    assert "Twice the rate. A snapshot." in words(book["Method"])


@pytest.mark.parametrize("document", [deciding(), pilot()])
def test_every_available_column_is_in_the_workbook(document):
    report, book = Report(document), load(exported(document))
    headings = {heading.removesuffix(" (snapshot)") for sheet in book if sheet.freeze_panes for heading in table(sheet)}
    assert {column.heading(report) for column in columns.available(report)} <= headings


def test_an_unsettled_unit_ranks_by_cost_index_and_says_why():
    book = load(exported(opened(UNSETTLED)))
    assert "WrongAnswerCost" not in book.defined_names
    assert table(book["Ranking"])["Cost index"][0] == pytest.approx(138.64 / 0.604)
    for name in ("Decision", "Ranking", "Sensitivity", "Method"):
        assert "There is no wrong-answer cost, because the source does not say" in words(book[name])


def test_a_run_table_brings_its_views_and_its_chains_assumption():
    report = Report(pilot())
    book, leader = load(workbook.build(report)), report.ranking.order[0]
    small = report.candidates.names.tolist().index("small")
    parts = [values[small] for values in spending(report).values()]
    spent = next(row for row in rows_of(book["Where the money goes"]) if row[:1] == ["small"])
    assert spent[1:] == pytest.approx([*parts, sum(parts)])
    found = by_category(report)
    for category, line in zip(found.names, found.winners, strict=True):
        assert [report.name(found.rows[line]), category] in [row[:2] for row in rows_of(book["By category"])]
    assert report.name(leader) in book["Ranking"]["A2"].value
    assert "not reached in 3 tries" in table(book["Ranking"])["Attempts to 90%"]
    with_chain = [sheet for sheet in book if "small → large" in words(sheet)]
    assert len(with_chain) > 5
    assert all("misses 10% of them" in words(sheet) for sheet in with_chain)


def test_a_measured_curve_too_long_for_a_formula_keeps_its_result(monkeypatch):
    monkeypatch.setattr(layout, "_LONGEST_FORMULA", 50)
    written = " ".join(formulas(exported(pilot())))
    assert 'IF(AnythingChanged,"–","not reached in 3 tries")' in written
    assert "SUMPRODUCT(--({" not in written


def test_method_lists_sources_filters_edits_notices_and_limits():
    document = opened(BOARD)
    edits = {3: {1: "$18", 7: "$5"}, 0: {7: "Newcomer", HEADER: "Name"}, 1: {7: "60%"}}
    cells = replace(document.sources[0].sheet.cells, rows=((0, 3), (4, 8)), size=(8, 4), edits=edits)
    report = Report(replace(document.with_sheet(0, cells=cells).with_filter(0, 2, ("200",)), name_filter="d"))
    text = words(load(workbook.build(report))["Method"])
    for expected in (
        f"SHA-256 {hashlib.sha256(BOARD.encode()).hexdigest()}",
        "board.csv",
        f"percorrect {__version__}",
        "Row 2 (Solid), “Total cost”: changed from “$16” to “$18”.",
        "Column “Model” was renamed “Name”.",
        "Row 4 was deleted: Name “Laggard”, Accuracy “45%”",
        "A row was added: Name “Newcomer”, Accuracy “60%”, Total cost “$5”.",
        "Only rows where “Tasks” is 200.",
        "3 rows in all",
        *map(report.say, report.notices),
        *(limit.partition(". ")[2] for limit in method.LIMITS),
    ):
        assert expected in text


@pytest.mark.parametrize("name", ["=1+1", "@cmd", "+SUM(A1)", "{=A1}", "<r>x</r>", "http://x.test", "4.10", "a&<b>"])
def test_a_name_stays_text(name):
    data = exported(opened(f"Model,Accuracy,Cost per task\n{name},80%,$1\nother,50%,$2\n"))
    (cell, _) = named(load(data, results=False), "Models")
    assert (cell.value, cell.data_type, cell.hyperlink) == (name, "s", None)
    assert table(load(data)["Ranking"])["Model"][0] == name
    assert not [formula for formula in formulas(data) if name in formula]


def test_control_characters_and_very_long_names_do_not_break_the_file():
    document = opened(f"Model,Accuracy,Cost per task\n{'x😀' * 20_000},80%,$1\nbell\x07\uffffend,50%,$2\n")
    book = load(exported(document.with_source(0, replace(document.sources[0], name="odd\x00\udc80.csv"))))
    long, odd = table(book["Ranking"])["Model"]
    assert long.startswith("x😀x")
    assert len(long.encode("utf-16-le")) // 2 <= 32_767
    assert odd.split() == ["bell", "end"]


@pytest.mark.parametrize("document", [Document(), opened("Model,Accuracy,Cost per task\nA,50%,\n")])
def test_nothing_ranked_still_makes_a_workbook(document):
    assert load(exported(document))["Ranking"]["A2"].value == "Nothing is ranked yet"


def test_a_large_board_is_values_and_says_so(monkeypatch):
    monkeypatch.setattr(layout, "MOST_LIVE", 3)
    data = exported(opened(BOARD).with_workload(wrong_cost=1.0))
    book = load(data)
    assert not formulas(data)
    assert "values only" in words(book["Ranking"])
    assert table(book["Ranking"])["All-in cost per correct"][0] == pytest.approx(0.35)
    assert "Discount to win" in table(book["Figures"])


def test_a_table_is_the_same_however_many_rows_are_written_at_once(monkeypatch):
    def parts(data):
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            texts = [text.decode() for text in re.findall(rb"<t .*?>(.*?)</t>", packed.read("xl/sharedStrings.xml"))]
            sheets = [packed.read(name).decode() for name in packed.namelist() if "worksheets/sheet" in name]
        return [re.sub(r't="s"><v>(\d+)', lambda found: texts[int(found[1])], sheet) for sheet in sheets]

    document = opened(BOARD + f"{'a long name ' * 20},70%,200,$9\n").with_workload(wrong_cost=1.0)
    whole = parts(exported(document))
    for module in (page, sheet_data):
        monkeypatch.setattr(module, "ROWS_AT_ONCE", 3)
    assert parts(exported(document)) == whole


@pytest.mark.parametrize("name", ["_x0041_", "_x0041_x0042_", "_x005F_", "#N/A"])
def test_a_name_that_looks_like_a_code_is_read_as_written(name):
    data = exported(opened(f"Model,Accuracy,Cost per task\n{name},80%,$1\nother,50%,$2\n"))
    assert Report(files.open_bytes(data, "back.xlsx")).candidates.names[0] == name


def test_a_reader_that_trusts_a_sheets_stated_size_gets_every_cell():
    data = exported(deciding())
    streamed = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    assert [lines(sheet) for sheet in streamed] == [lines(sheet) for sheet in load(data)]


@pytest.mark.parametrize("most_live", [3, 100])
def test_a_chart_carries_its_points_for_previews(monkeypatch, most_live):
    monkeypatch.setattr(layout, "MOST_LIVE", most_live)
    with zipfile.ZipFile(io.BytesIO(exported(opened(BOARD).with_workload(wrong_cost=1.0)))) as packed:
        points = re.findall("<c:v>(.*?)</c:v>", packed.read("xl/charts/chart2.xml").decode())
    assert {"Solid", "0.08", "0.8"} <= set(points)
