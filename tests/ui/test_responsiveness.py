"""Work is done in the background or left out, and still nothing is lost, reordered or stale."""

import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QApplication

from percorrect.core.roles import Role
from percorrect.core.table import Column
from percorrect.document import editing
from percorrect.document.cells import HEADER
from percorrect.loading import files
from percorrect.loading.samples import samples
from percorrect.report import columns, plan_tables
from percorrect.report.column import Kind
from percorrect.report.report import Report
from percorrect.ui.charts import chart as charts
from percorrect.ui.controls import theme
from percorrect.ui.grid.arrangement import containing, sorted_rows
from percorrect.ui.grid.data_model import DataModel
from percorrect.ui.shell import clipboard
from percorrect.ui.state import jobs, store
from percorrect.ui.state.values import values_of

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def filling(app, monkeypatch):
    """A fill down of the vendors that is under way, as a large one is, until something waits for it."""
    gate, set_cells, wait = threading.Event(), editing.set_cells, jobs.Lane._await
    monkeypatch.setattr(jobs, "_FEW_CELLS", -1)
    monkeypatch.setattr(editing, "set_cells", lambda *given: gate.wait(30) and set_cells(*given))
    monkeypatch.setattr(jobs.Lane, "_await", lambda lane, _: (gate.set(), wait(lane, None)))
    app.press("Ctrl+2")
    app.click("huge", "Vendor")
    app.click("unmetered", "Vendor", SHIFT)
    app.window.commands["fill_down"].trigger()
    assert app.store.editing.busy
    assert app.cells("Vendor")[2] == "South"
    yield app
    gate.set()


def test_what_is_typed_during_a_large_edit_comes_after_it(filling):
    filling.sheets.data_model.setData(filling.index("poor", "Vendor"), "East")
    filling.settle()
    assert filling.cells("Vendor") == ["North", "North", "North", "East", "North"]
    filling.press("Ctrl+Z")
    assert (filling.cells("Vendor"), filling.store.undo_label) == (["North"] * 5, "Fill down")


def test_undo_during_a_large_edit_takes_back_that_edit(filling):
    filling.press("Ctrl+Z")
    assert (filling.cells("Vendor")[2], filling.store.redo_label) == ("South", "Fill down")


def test_a_save_during_a_large_edit_includes_it(filling, tmp_path):
    filling.will_save_to(tmp_path / "work.percorrect")
    filling.press("Ctrl+S")
    assert (filling.cells("Vendor"), filling.store.modified) == (["North"] * 5, False)


def test_a_table_that_arrives_during_a_large_edit_keeps_it(filling, tmp_path):
    (tmp_path / "more.csv").write_text("Model,Accuracy,Total cost,Tasks,Vendor\nfresh,60%,$30,200,West\n")
    filling.controller.documents.add([tmp_path / "more.csv"])
    filling.settle()
    assert filling.cells("Vendor")[:5] == ["North"] * 5
    assert "fresh" in filling.ranked


def test_a_large_edit_can_be_cancelled(filling, qtbot):
    before = filling.store.document
    qtbot.waitUntil(filling.controller.status.cancel.isVisible)
    filling.controller.status.cancel.click()
    assert not filling.store.editing.busy
    assert filling.store.document is before


def test_an_edit_of_too_many_cells_is_refused_whole(app, monkeypatch):
    monkeypatch.setattr(editing, "MOST_CELLS", 3)
    app.press("Ctrl+2")
    app.click("huge", "Vendor")
    app.click("poor", "Vendor", SHIFT)
    app.paste("East")
    assert "At most 3 cells" in app.said()
    assert "East" not in app.cells("Vendor")


def test_a_small_table_that_is_slow_to_read_does_not_hold_the_window(app, monkeypatch):
    gate, prepared = threading.Event(), store.prepared
    monkeypatch.setattr(jobs, "_PATIENCE", 0)
    monkeypatch.setattr(store, "prepared", lambda *given: gate.wait(30) and prepared(*given))
    app.sheets.ranking_model.setData(app.index("huge", "Run cost"), "$1")
    assert (app.store.reading.busy, app.ranked[0]) == (True, "small")
    gate.set()
    app.settle()
    assert app.ranked[0] == "huge"


def test_a_plan_that_is_slow_to_work_out_says_so_meanwhile(empty, monkeypatch):
    empty.controller.documents.open_sample(next(sample for sample in samples() if sample.workloads))
    empty.settle()
    gate, tables = threading.Event(), plan_tables.tables
    monkeypatch.setattr(jobs, "_PATIENCE", 0)
    monkeypatch.setattr(plan_tables, "tables", lambda plan: gate.wait(30) and tables(plan))
    empty.workspace.ask_budget()
    page = empty.workspace.plan
    empty.store.change("Budget", lambda document: replace(document, budget=12_345.0))
    QApplication.processEvents()
    assert page.headline.text() == "Working out the plan…"
    gate.set()
    empty.settle()
    assert (page.chart.plan.budget, page.headline.text()) == (12_345, page.chart.plan.headline())


def test_a_copy_in_pieces_is_whole_and_a_paste_waits_for_it(app, monkeypatch):
    monkeypatch.setattr(jobs, "_FEW_CELLS", -1)
    monkeypatch.setattr(clipboard, "_PIECE", 2)
    QApplication.clipboard().setText("stale")
    app.press("Ctrl+2")
    app.sheets.data.select([(np.arange(5), 0, 0)], (0, 0))
    app.window.commands["copy"].trigger()
    app.sheets.data.go_to(0, app.column("Vendor"))
    app.window.commands["paste"].trigger()
    app.settle()
    assert app.cells("Vendor") == app.cells("Model")
    assert QApplication.clipboard().mimeData().html().count("<tr>") == 5


def test_the_screen_is_as_if_every_cell_had_been_painted_afresh(app):
    view = app.sheets.ranking
    acts = [
        *(lambda amount=amount: app.top.set_amount(amount) for amount in (0.1, 0.2, 1, 1.1, 10)),
        lambda: view.sheet.setData(app.index("unmetered", "Run cost"), "much"),
        lambda: view.sheet.setData(app.index("poor", "Run cost"), "$161"),
        lambda: app.click("small", "Correct"),
        lambda: app.top.set_amount(0.1),
        lambda: app.click("poor", "Run cost", SHIFT),
        lambda: app.top.set_amount(10),
        view.clearSelection,
        lambda: app.sheets.sort(1),
        lambda: app.window.filter.textEdited.emit("north"),
        app.store.undo,
        lambda: app.window.resize(900, 720),
        lambda: view.horizontalScrollBar().setValue(120),
        lambda: app.top.set_amount(0.1),
        lambda: theme.choose("dark"),
        lambda: theme.choose("system"),
    ]
    for step, act in enumerate(acts):
        act()
        app.settle()
        area = QRect(view.viewport().mapTo(app.window, QPoint()), view.viewport().size())
        shown = app.window.screen().grabWindow(app.window.winId()).copy(area).toImage()
        view._looks.clear()
        fresh = view.viewport().grab().toImage()
        assert shown.convertToFormat(fresh.format()) == fresh, step


def test_a_far_column_of_a_wide_table_is_fitted_before_it_is_gone_to(empty):
    titles = [f"An item with a long title {number}" for number in range(200)]
    empty.paste("\t".join(["Model", "Accuracy", "Cost per task", *titles]) + "\na\t50%\t$1" + "\tx" * 200 + "\n")
    view = empty.sheets.data
    empty.window.commands["data"].trigger()
    view.go_to(0, 190)
    assert view.columnWidth(190) == view.fitted_width(190)
    empty.qtbot.waitUntil(lambda: view.columnWidth(202) == view.fitted_width(202))
    assert view.viewport().rect().contains(view.visualRect(view.currentIndex()))


@given(st.lists(st.sampled_from(["", "pear", "Quince", "apple", "2", "10", "-1"]), max_size=12), st.randoms())
def test_a_sort_has_numbers_then_words_then_blanks_and_keeps_equals_in_order(cells, random):
    numbers = np.array([float(cell) if cell[-1:].isdigit() else np.nan for cell in cells])
    among = random.sample(range(len(cells)), len(cells))
    for direction in (1, -1):
        figures = sorted((at for at in among if cells[at][-1:].isdigit()), key=numbers.item, reverse=direction < 0)
        words = sorted(
            (at for at in among if cells[at].isalpha()), key=lambda at: cells[at].lower(), reverse=direction < 0
        )
        found = sorted_rows(numbers, Column.of(cells), direction, np.array(among, np.intp))
        assert found.tolist() == [*figures, *words, *(at for at in among if not cells[at])]


@pytest.mark.parametrize(("text", "found"), [("gPt", [0, 1]), ("éCO", [2]), (".", [1])])
def test_find_ignores_letter_case_in_any_script(text, found):
    assert np.flatnonzero(containing(Column.of(["GPT", "gpt-4.1", "Éco"]), text)).tolist() == found


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.title)
def test_the_words_that_are_kept_hold_under_other_assumptions(sample):
    first = Report(files.open_sample(sample))
    document = first.document.with_workload(wrong_cost=7.0, basis="task", confidence=0.5, volume=1e4, review_cost=0.1)
    second = Report(document.with_terms(baseline=first.analysis.model(0, alone=True)), first.analysis)
    assert second.field is first.field
    for output in (own for own in columns.available(second) if own.kind is Kind.TEXT):
        values_of(output, first)
        assert values_of(output, second).tolist() == output.values(second).tolist(), output.key


def test_the_first_view_loads_no_dialog():
    later = ["panels.assumptions", "panels.cover", "panels.printing", "shell.dialogs", "shell.help", "shell.plan_page"]
    code = "import sys, percorrect.ui.shell.controller; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "percorrect.ui.charts.frontier" in loaded
    assert not {f"percorrect.ui.{name}" for name in later} & set(loaded)


def test_the_frame_needs_no_numerical_library():
    code = "import sys, percorrect.ui.shell.application, percorrect.ui.shell.window; print(*sys.modules)"
    assert not {"numpy", "pyarrow"} & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_headings_that_are_kept_are_those_that_would_be_made(app):
    model = app.sheets.data_model
    app.press("Ctrl+2")
    changes = [
        lambda document: editing.set_cells(document, 0, {(HEADER, 4): "Maker", (0, 3): "many", (1, 3): "few"}),
        lambda document: document.with_role(0, 3, Role.IGNORE),
        lambda document: editing.insert_column(document, 0, 1, "")[0],
        lambda document: editing.arrange_columns(document, 0, [0, 1, 2, 5]),
    ]
    for act in [*(partial(app.store.change, "Edit", own) for own in changes), *[app.store.undo] * len(changes)]:
        act()
        app.settle()
        fresh = DataModel(app.store)
        fresh.follow()
        assert model.headings == fresh.headings


def test_a_large_field_has_its_chart_a_moment_after_its_ranking(app, qtbot, monkeypatch):
    monkeypatch.setattr(charts, "_MOST_DRAWN_AT_ONCE", 0)
    chart = app.controller.workspace.charts.chart
    app.store.change("Edit", lambda document: editing.set_cells(document, 0, {(0, 0): "renamed"}))
    app.settle()
    qtbot.waitUntil(lambda: "renamed" in [label.text for label in chart.labels])
