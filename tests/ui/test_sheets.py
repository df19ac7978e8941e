"""The Data and Tasks sheets, worked as a spreadsheet's user would."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driver import LEFT, NO_KEY, Driver
from percorrect.core import atomic
from percorrect.loading import files
from percorrect.report import columns
from percorrect.report.report import Report
from percorrect.ui.controls import prompts
from percorrect.ui.grid.sheets import DATA, TASKS
from percorrect.ui.shell import recovery
from percorrect.ui.state import jobs, store

LOG = "model,task_id,passed,cost_usd,remark\n" + "".join(
    f"{model},t{task},{passed == 'y'},{cost},private words {model} {task}\n"
    for model, cost, outcomes in (("small", 0.01, "yynn"), ("large", 0.05, "yyyn"))
    for task, passed in enumerate(outcomes, 1)
)
SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def data(app):
    app.press("Ctrl+2")
    return app


@pytest.fixture
def log(empty):
    empty.paste(LOG)
    return empty


@pytest.fixture
def slow(app, monkeypatch):
    """A window whose every reading waits, as a large table's does, until `finish` is called."""
    gate, prepared = threading.Event(), store.prepared
    monkeypatch.setattr(jobs, "_FEW_CELLS", -1)
    monkeypatch.setattr(store, "prepared", lambda *given: gate.wait(30) and prepared(*given))

    def settle():
        app.store.editing.finish()
        QApplication.processEvents()

    app.settle = settle

    def finish():
        gate.set()
        Driver.settle(app)
        gate.clear()

    app.finish = finish
    yield app
    gate.set()


def pick(app, title, item):
    app.click_header(title)
    app.choose(item)


def titles(app):
    return [heading.title for heading in app.sheets.view.sheet.headings]


def test_a_row_inserted_while_the_table_is_being_read_takes_what_is_typed(slow):
    slow.press("Ctrl+2")
    slow.click("large")
    slow.press("Ctrl++")
    slow.type("fresh\t95%\t$10\t200\n")
    assert slow.store.reading.busy
    assert slow.cells("Model") == ["huge", "fresh", "large", "small", "poor", "unmetered"]
    slow.finish()
    assert slow.ranked[:2] == ["fresh", "small"]
    assert "large" in slow.ranked


@pytest.mark.parametrize("lands_while_typing", [False, True])
def test_a_model_typed_into_a_ranking_that_is_being_read_stays_one_row(slow, lands_while_typing):
    slow.click("large")
    slow.press("Ctrl++")
    slow.type("fresh\t9")
    assert slow.sheets.ranking_model.index(5, slow.column("Model")).data() == "fresh"
    if lands_while_typing:
        slow.finish()
    slow.type("5%\t$10\n")
    slow.press("Ctrl++")
    slow.type("second\t30%\t$90\n")
    slow.finish()
    assert len(slow.store.document.sources[0].sheet.cells) == 7
    assert (slow.ranked[0], slow.ranked[-2:], slow.cursor[0]) == ("fresh", ["second", "poor"], "second")


def test_the_ranking_shows_an_edit_or_a_deletion_before_it_is_worked_out(slow):
    slow.click("large", "Correct")
    slow.type("12%\n")
    slow.click("small")
    slow.press("Ctrl+-")
    assert slow.store.reading.busy
    assert (slow.cells("Model")[0], slow.cells("Correct")[1]) == ("(deleted)", "12%")


def test_a_deletion_is_told_with_undo(app):
    app.click("small")
    app.press("Ctrl+-")
    assert "Deleted small." in app.said()
    app.follow("Undo")
    assert app.ranked[0] == "small"
    app.press("Ctrl+2")
    app.click("poor")
    app.press("Ctrl+-")
    assert "Deleted 1 row of poor." in app.said()
    pick(app, "Vendor", "Delete columns")
    assert "Deleted the column “Vendor”." in app.said()


@pytest.mark.parametrize(("answer", "in_file"), [(None, 1), (False, 1), (True, 2)])
def test_saving_over_another_window_s_save_asks_first(app, open_window, tmp_path, monkeypatch, answer, in_file):
    path, asked = tmp_path / "work.percorrect", []
    monkeypatch.setattr(prompts, "ask_to_overwrite", lambda _, name: asked.append(name) or answer)
    app.will_save_to(path)
    app.press("Ctrl+S")
    other = open_window(path)
    for amount in ("3", "1"):
        other.enter(other.top.amount, amount)
        other.press("Ctrl+S")
    assert not asked
    app.activate()
    app.enter(app.top.amount, "2")
    app.will_save_to(tmp_path / "copy.percorrect")
    app.press("Ctrl+S")
    assert asked == ["work.percorrect"]
    assert files.open_paths([path]).workload.wrong_cost == in_file
    assert (tmp_path / "copy.percorrect").exists() is (answer is False)
    assert app.store.modified is (answer is None)


def test_an_export_does_not_replace_its_source_even_if_that_has_grown(open_window, tmp_path):
    (path := tmp_path / "runs.csv").write_text(LOG)
    app = open_window(path)
    path.write_text(grown := LOG + "small,t5,True,0.01,more\n")
    app.will_save_to(path)
    app.controller.run("export_csv")
    app.settle()
    assert "runs.csv is an input" in app.said()
    assert path.read_text() == grown


def test_a_log_s_unsaved_columns_are_marked_and_can_be_kept(log, tmp_path):
    def saved(path):
        return files.open_paths([path]).sources[0].sheet.cells.table.headers

    log.qtbot.waitUntil(lambda: any(recovery.folder().glob("*.percorrect")))
    assert "remark" not in saved(next(recovery.folder().glob("*.percorrect")))
    log.will_save_to(path := tmp_path / "work.percorrect")
    log.press("Ctrl+2", "Ctrl+S")
    assert ["not saved" in heading.note for heading in log.sheets.data_model.headings] == [False] * 4 + [True]
    assert "remark" not in saved(path)
    assert "Saved without the text of “remark”" in log.said()
    pick(log, "remark", "Keep its text when saving")
    log.press("Ctrl+S")
    assert "remark" in saved(path)


def test_no_half_written_recovery_copy_is_left_behind(open_window):
    recovery.folder().mkdir()
    (recovery.folder() / "a.percorrect").write_bytes(b"whole")
    for name in ("a", "never-finished"):
        crashed = atomic.replacing(recovery.folder() / f"{name}.percorrect")
        crashed.__enter__()
        draft = next(own for own, target in atomic.drafts(recovery.folder()).items() if target.stem == name)
        crashed.gen.close()
        draft.write_bytes(b"half")
    open_window().follow("Discard it")
    assert not list(recovery.folder().iterdir())


def test_a_formula_makes_a_live_column_that_takes_a_role(data):
    bar = data.sheets.formula_bar
    data.click("huge", "Tasks")
    data.type("=[Total cost] / ([Tasks] - 100)\n")
    assert data.cells("Formula 1") == ["$2.00", "$0.80", "$0.20", "$1.60", ""]
    data.click("large", "Tasks")
    data.type("100\n")
    data.click("large", "Formula 1")
    assert (bar.box.text(), bar.line.text()) == ("=[Total cost] / ([Tasks] - 100)", "It divides by zero.")
    assert data.sheets.data_model.looks(data.column("Formula 1"), range(1, 2))[0][:3] == ("#DIV/0!", "bad", "error")
    data.enter(bar.box, "=[Total cost] * [Nothing]")
    assert "no column “Nothing”" in data.said()
    assert bar.box.hasFocus()
    data.enter(bar.box, "=$1000 - [Total cost]")
    pick(data, "Formula 1", "Cost")
    assert data.store.report.candidates.listed_cost.tolist()[:3] == [800, 920, 980]
    data.press("Ctrl+Z", "Ctrl+Z")
    assert data.cells("Formula 1")[0] == "$2.00"


def test_the_menu_starts_a_calculated_column_in_the_formula_bar(app):
    app.controller.run("formula")
    app.type("[Accuracy] > 60%\n")
    assert app.cells("Formula 1") == ["TRUE", "TRUE", "FALSE", "FALSE", "TRUE"]


def test_the_formula_bar_keeps_text_for_the_cell_that_it_was_typed_for(data):
    data.click("huge")
    data.sheets.formula_bar.box.setFocus()
    data.sheets.formula_bar.box.selectAll()
    data.type("vast")
    data.click("small")
    assert data.cells("Model")[:3] == ["vast", "large", "small"]
    assert data.sheets.formula_bar.box.text() == "small"


def test_the_first_view_has_no_formula_bar_until_a_computed_cell_is_picked(app):
    bar = app.sheets.formula_bar
    assert (bar.box.isVisible(), bar.line.text(), app.sheets.tabs.isTabVisible(TASKS)) == (False, "", False)
    app.click("small", columns.ALL_IN.heading(app.store.report))
    assert bar.line.text().endswith("÷ 50.0% = $0.200")


def test_sorting_moves_only_the_view_and_edits_land_where_they_are_typed(data):
    document = data.store.document
    pick(data, "Total cost", "Sort ascending")
    assert data.cells("Model") == ["small", "large", "poor", "huge", "unmetered"]
    pick(data, "Vendor", "Sort descending")
    assert data.cells("Model") == ["small", "poor", "unmetered", "large", "huge"]
    assert data.store.document is document
    data.click("poor")
    data.press("Ctrl++")
    data.type("fresh\n")
    data.click("large", "Accuracy")
    data.type("81%\n")
    data.click("small")
    data.press("Ctrl+-")
    assert data.cells("Model") == ["fresh", "poor", "unmetered", "large", "huge"]
    pick(data, "Model", "Back to the table's order")
    assert list(zip(data.cells("Model"), data.cells("Accuracy"), strict=True))[:3] == [
        ("huge", "90%"),
        ("large", "81%"),
        ("fresh", ""),
    ]


def test_a_hidden_column_still_counts_and_a_paste_goes_round_it(data):
    pick(data, "Accuracy", "Hide")
    assert "1 column hidden." in data.said()
    data.click("huge")
    data.paste("vast\t$300")
    data.follow("Show")
    assert [data.cells(title)[0] for title in titles(data)[:3]] == ["vast", "90%", "$300"]
    assert "vast" in data.ranked


def test_frozen_columns_stay_in_view_and_take_clicks(data):
    view = data.sheets.data
    view.setColumnWidth(data.column("Vendor"), 2000)
    pick(data, "Accuracy", "Freeze up to here")
    before = view.visualRect(data.index(0, "Accuracy"))
    view.horizontalScrollBar().setValue(600)
    assert view.visualRect(data.index(0, "Accuracy")) == before
    data.click("large", "Accuracy")
    assert (data.cursor, view.horizontalScrollBar().value()) == (("large", "Accuracy"), 600)
    QTest.mouseClick(view.header.viewport(), LEFT, NO_KEY, QPoint(before.center().x(), 10))
    data.choose("Sort ascending")
    assert data.cells("Model")[0] == "poor"


@pytest.mark.parametrize("few_cells", [0, 1000])
def test_find_and_replace_is_one_step_and_keeps_to_a_selection(app, monkeypatch, few_cells):
    monkeypatch.setattr(jobs, "_FEW_CELLS", few_cells)
    bar = app.sheets.find_bar
    app.press("Ctrl+H")
    app.type("south\n")
    assert app.cursor == ("small", "Vendor")
    app.enter(bar.replacement, "East")
    assert (app.cells("Vendor")[2:], app.cursor) == (["East", "South", "South"], ("poor", "Vendor"))
    bar.replace_all()
    app.settle()
    assert "Replaced 2 cells on this sheet." in app.said()
    app.follow("Undo")
    app.click("huge", "Vendor")
    app.click("poor", "Vendor", SHIFT)
    bar.replace_all()
    app.settle()
    assert app.cells("Vendor")[2:] == ["East", "East", "South"]


def test_the_wheel_with_control_zooms_every_sheet(app):
    view = app.sheets.ranking
    before, at = (view.rowHeight(0), view.columnWidth(2), view.header.height()), QPointF(50, 50)
    control, phase = Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        view.viewport(), QWheelEvent(at, at, QPoint(), QPoint(0, 480), Qt.MouseButton.NoButton, control, phase, False)
    )
    assert (np.array([view.rowHeight(0), view.columnWidth(2), view.header.height()]) > before).all()
    assert app.sheets.data.verticalHeader().defaultSectionSize() == view.rowHeight(0)
    app.press("Ctrl+0")
    assert (view.rowHeight(0), view.columnWidth(2), view.header.height()) == before


def test_the_status_bar_adds_up_the_selection(app):
    def totals(title, last):
        app.click(0, title)
        app.click(last, title, SHIFT)
        app.settle()
        return app.controller.status.totals.text().replace("  ", " ")

    assert totals("Correct", 1) == "Sum 130.0% · Mean 65.0% · Count 2"
    app.press("Ctrl+2")
    assert totals("Total cost", 4) == "Sum $460.00 · Mean $115.00 · Count 4"
    assert (totals("Vendor", 2), totals("Tasks", 0)) == ("Count 3", "")
    app.click(0, "Total cost")
    app.type("€200\n")
    assert totals("Total cost", 1) == "Count 2"


def test_copied_figures_carry_their_formats_for_excel_and_calc(app):
    app.press("Ctrl+Shift+C")
    html = QApplication.clipboard().mimeData().html()
    assert 'xmlns:x="urn:schemas-microsoft-com:office:excel"' in html
    assert r"""x:num="0.5" style="mso-number-format:'\#\,\#\#0\.0%'" """ in html
    assert 'sdval="0.5" sdnum="1033;1033;0.00%"' in html
    assert 'sdval="20" sdnum="1033;1033;[$$-409]#,##0.00;-[$$-409]#,##0.00"' in html
    assert r"""x:num="20" style="mso-number-format:'\[\$\$\]\#\,\#\#0\.00'" """ in html


def test_the_tasks_sheet_lists_failures_without_touching_the_ranking(log, qtmodeltester):
    def listed(kind):
        choice.kind.activated.emit(choice.kind.findText(kind))
        return [model.index(row, 0).data() for row in range(model.rowCount())]

    choice, model, document = log.sheets.task_choice, log.sheets.tasks_model, log.store.document
    log.press("Ctrl+3")
    qtmodeltester.check(model)
    assert [model.index(2, column).data() for column in range(4)] == ["t3", "1 of 2", "✓  $0.0500", "✗  $0.0100"]
    assert [listed(kind) for kind in ("Where two disagree", "That none passed", "Failed by")] == [
        ["t3"],
        ["t4"],
        ["t4"],
    ]
    choice.models[0].activated.emit(1)
    assert (listed("Failed by"), choice.count.text(), titles(log)[2]) == (["t3", "t4"], "2 of 4 tasks", "small")
    log.sheets.tasks.go_to(0, 2)
    log.press("Delete", "Ctrl+-")
    assert log.store.document is document


def test_the_failures_first_listed_are_the_leaders(log):
    choice = log.sheets.task_choice
    log.press("Ctrl+3")
    choice.kind.activated.emit(choice.kind.findText("Failed by"))
    assert choice.models[0].currentText() == log.ranked[0] == "small"


def test_a_task_s_cell_leads_to_its_rows_where_they_can_be_corrected(log):
    log.press("Ctrl+3")
    log.click_header("small")
    log.sheets.tasks.setFocus()
    log.sheets.tasks.go_to(0, log.column("small"))
    log.press("Return")
    assert (log.sheets.tabs.currentIndex(), log.cells("remark")) == (DATA, ["private words small 3"])
    assert "1 row of small on task t3." in log.said()
    log.click(0, "passed")
    log.type("True\n")
    assert Report(log.store.document).candidates.rate.tolist() == [0.75, 0.75]
    log.follow("Show all rows")
    assert len(log.cells("model")) == 8


def test_the_tasks_sheet_goes_when_its_log_does(log):
    log.press("Ctrl+3")
    log.paste(Driver.BOARD)
    assert not log.sheets.tabs.isTabVisible(TASKS)
    log.press("Ctrl+Z", "Ctrl+3", "Ctrl+Z")
    assert not log.store.document.sources


def test_with_a_volume_the_money_and_the_names_are_on_screen(empty):
    name = "claude-3-7-sonnet-20250219 (32k thinking tokens)"
    empty.window.showNormal()
    empty.window.resize(1280, 720)
    empty.paste(Driver.BOARD.replace("large", name))
    empty.context_menu(name)
    empty.choose("Use as today's model")
    empty.store.change("Volume", lambda document: document.with_workload(volume=200_000, wrong_cost=5))
    empty.settle()
    view, model = empty.sheets.ranking, empty.sheets.ranking_model
    assert {"monthly_cost", "monthly_saving"} & {own.key for own in model.wanted_outputs()} <= {
        own.key for own in model.outputs
    }
    assert view.header.length() <= view.viewport().width()
    assert view.columnWidth(model.name_column) > view.fontMetrics().horizontalAdvance(name)


def test_neither_estimates_nor_todays_model_make_the_ranking_scroll_sideways(empty):
    view, model = empty.sheets.ranking, empty.sheets.ranking_model
    empty.paste("Model\tAccuracy\nClaude 4.5 Sonnet (20250929)\t90%\nGPT-4o (2024-11-20)\t70%\n")
    empty.click_part("Yes, that is right")
    assert view.header.length() <= view.viewport().width()
    assert {"token_price", "cost_per_correct"} <= {own.key for own in model.outputs}
    empty.context_menu("GPT-4o (2024-11-20)")
    empty.choose("Use as today's model")
    assert view.header.length() <= view.viewport().width()
    assert "marginal_cost_vs_baseline" in {own.key for own in model.outputs}


def test_no_label_covers_a_point(empty):
    luck = np.random.default_rng(2).random((60, 2))
    rows = (
        f"a long model name {n}\t{20 + 40 * a + 35 * b:.1f}%\t${10 ** (3 * b - 2):.4f}" for n, (a, b) in enumerate(luck)
    )
    empty.paste("\n".join(["Model\tAccuracy\tCost per task", *rows]))
    chart, field = empty.charts.chart, empty.store.report.field
    chart.grab()
    points = [QPointF(*spot) for spot in chart.pixels(np.log10(field.cost), field.rate)]
    assert len(chart.labels) >= 3
    assert not [own.text for own in chart.labels if any(map(own.area.adjusted(-3, -3, 3, 3).contains, points))]


def test_undo_and_redo_of_the_last_edit_need_no_reading(slow):
    before = slow.ranked
    slow.click("small", "Correct")
    slow.type("1%\n")
    slow.finish()
    after = slow.ranked
    assert after != before
    for key, expected in (("Ctrl+Z", before), ("Ctrl+Shift+Z", after)):
        slow.press(key)
        assert (slow.ranked, slow.store.reading.busy) == (expected, False)
