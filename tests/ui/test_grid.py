"""The grid as a spreadsheet."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QListWidget

from percorrect.core.model_id import ModelName

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def data(app):
    app.press("Ctrl+2")
    return app


def test_an_edit_reranks_marks_the_cell_and_keeps_the_cursor_on_its_model(app):
    app.click("huge", "Run cost")
    app.type("=200*0.1\n")
    assert app.ranked[0] == "huge"
    assert app.cursor == ("huge", "Run cost")
    assert "Edited. It was “$200”." in app.index(0, "Run cost").data(Qt.ItemDataRole.ToolTipRole)
    assert app.sheets.ranking_model.looks(app.column("Run cost"), range(1))[0].mark
    app.press("Ctrl+Z")
    assert app.ranked[0] == "small"
    app.press("Ctrl+Y")
    assert app.ranked[0] == "huge"


def test_f2_edits_in_place_and_escape_drops_the_edit(app):
    app.click("small")
    app.press("F2")
    app.type("er")
    app.press("Left", "Backspace", "Return")
    assert app.ranked[0] == "smallr"
    app.type("never")
    app.press("Escape")
    assert app.ranked[0] == "smallr"


def test_a_bad_formula_or_a_computed_cell_changes_nothing(app):
    before = app.store.document
    app.click("small", "Cost per correct")
    app.type("9\n")
    app.click("small", "Run cost")
    app.type("=1/0\n")
    assert "cannot be worked out" in app.said()
    assert app.store.document is before
    app.press("Backspace")
    app.type("2\n")
    assert app.cells("Run cost")[0] == "$0.500"


def test_a_quote_typed_under_a_name_filter_is_one_row_on_the_same_tasks(app):
    app.enter(app.window.filter, "large")
    app.click(1)
    app.type("quote\t85\t17\n")
    assert (app.ranked[0], app.cells("Cost per correct")[0]) == ("quote", "$0.100")


def test_copying_a_cost_within_the_ranking_keeps_what_it_shows(empty):
    empty.paste("Model\tScore\tCost per task (cents)\na\t90%\t14\nb\t50%\t30\n")
    empty.store.change("Discount", lambda document: document.with_model_terms([ModelName("a")], discount=0.5))
    empty.click("a", "Cost per task")
    empty.press("Ctrl+C", "Ctrl+V", "Down", "Ctrl+D")
    assert empty.cells("Cost per task") == ["$0.0700", "$0.0700"]


def test_a_readings_answer_belongs_to_the_table_on_screen(empty):
    empty.paste("Model\tAccuracy\tScore\tCost per task\na\t10%\t20%\t1\n")
    empty.paste("Model\tCost per task\tAccuracy\tVendor\tScore\nb\t1\t30%\tx\t40%\n")
    empty.click_part("Accuracy", "Score")
    assert empty.cells("Score") == ["40.0%"]


def test_a_model_is_typed_into_the_blank_row_of_the_ranking(app):
    app.click(5)
    app.type("quote\t180/200\t$10\n")
    assert app.ranked[0] == "quote"
    assert app.cells("Cost per correct")[0] == "$0.0556"


def test_a_new_board_is_typed_row_by_row(empty):
    empty.press("Ctrl+N")
    empty.type("a\t81.3%\t$0.07\nb\t183/225\t0.05\nc\t90\t1\n")
    assert empty.cells("Success rate") == ["81.3%", "183/225", "90%"]
    assert empty.ranked == ["b", "a", "c"]


def test_an_impossible_cell_is_marked_and_unranks_only_its_row(data):
    data.click("small", "Accuracy")
    data.type("140%\n")
    assert data.ranked == ["large", "huge", "poor"]
    assert "not between 0% and 100%" in data.index("small", "Accuracy").data(Qt.ItemDataRole.ToolTipRole)


def test_cut_copy_paste_and_delete_of_ranges(data):
    data.click("huge", "Accuracy")
    data.click("large", "Total cost", SHIFT)
    data.press("Ctrl+X")
    assert QApplication.clipboard().text() == "90%\t$200\n80%\t$80\n"
    assert data.ranked == ["small", "poor"]
    data.click("unmetered", "Accuracy")
    data.press("Ctrl+V")
    assert data.cells("Total cost") == ["", "", "$20", "$160", "$200", "$80"]
    data.click("small", "Total cost")
    data.press("Shift+Down", "Delete")
    assert data.ranked == ["unmetered"]
    data.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert data.ranked == ["small", "large", "huge", "poor"]


def test_a_spreadsheets_block_lands_at_the_cursor_from_its_text(app):
    app.click("small", "Run cost")
    app.paste("400\r\n2\r\n", '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><table><td>###</table>')
    assert app.ranked == ["large", "huge", "poor", "small"]


def test_fill_down_and_one_value_over_a_range(data):
    data.click("huge", "Tasks")
    data.type("100\n")
    data.press("Up", "Ctrl+Shift+Down", "Ctrl+D")
    assert data.cells("Tasks") == ["100"] * 5
    data.paste("50")
    assert data.cells("Tasks") == ["50"] * 5


def test_ctrl_arrows_stop_at_the_edges_of_filled_cells(data):
    data.click("huge", "Total cost")
    stops = [data.press(key) or data.cursor for key in ("Ctrl+Down", "Ctrl+Right", "Ctrl+Left", "Ctrl+Up")]
    assert stops == [("poor", "Total cost"), ("poor", "Vendor"), ("poor", "Model"), ("huge", "Model")]


def test_rows_and_columns_come_and_go(data):
    data.click("large")
    data.press("Ctrl+=")
    data.type("new\t99%\t$1\t200\n")
    assert data.cells("Model")[:3] == ["huge", "new", "large"]
    data.click("small")
    data.press("Ctrl+-")
    assert data.ranked == ["new", "large", "huge", "poor"]
    data.context_menu("huge", "Vendor")
    data.choose("Delete columns")
    data.context_menu("huge")
    data.choose("Insert a column")
    titles = [heading.title for heading in data.sheets.data_model.headings]
    assert titles == ["Model", "Column 2", "Accuracy", "Total cost", "Tasks"]


def test_find_goes_from_match_to_match(data):
    data.press("Ctrl+F")
    data.type("south\n")
    assert data.cursor == ("small", "Vendor")
    data.type("\n")
    assert data.cursor == ("poor", "Vendor")


def test_a_table_pasted_over_work_is_offered_and_appended_in_its_own_units(app):
    app.click("poor")
    app.type("weak\n")
    app.paste("Cost per task\tName\tPass rate\n$0.01\tquote\t0.5\n")
    assert "quote" not in app.ranked
    app.follow("Append it")
    assert app.cells("Cost per task")[:2] == ["$0.0100", "$0.100"]
    assert app.ranked == ["quote", "small", "large", "huge", "weak"]
    app.paste("Model\tScore\tAvg cost\nonly\t50%\t1\n")
    app.follow("Replace my work with it")
    assert app.ranked == ["only"]


def test_a_table_pasted_over_an_untouched_one_replaces_it_and_can_be_appended_instead(app):
    app.drag(1)
    app.paste("Model\tScore\tAvg cost\nonly\t50%\t1\n")
    assert (app.ranked, app.store.report.ranking.wrong_cost) == (["only"], 1)
    app.follow("Append to it instead")
    assert len(app.ranked) == 5


def test_baseline_exclusion_free_and_discount_from_the_menu(app):
    app.context_menu("large")
    app.choose("Use as today's model")
    assert app.cells("Per extra correct vs today") == ["$1.00", "today's model", "$6.00", "worse outright", ""]
    app.context_menu("small")
    app.choose("Exclude from the ranking")
    app.context_menu("unmetered")
    app.choose("Really free")
    app.context_menu("huge")
    app.choose("Discount…")
    dialog = app.window.findChild(QInputDialog)
    dialog.setTextValue("75%")
    dialog.accept()
    assert app.ranked == ["unmetered", "huge", "large", "poor"]
    assert "1 excluded" in app.controller.status.line.text()


def test_roles_and_filters_from_the_data_header(data):
    data.click_header("Vendor")
    data.choose("Agent")
    assert data.ranked[0] == "South + small"
    data.click_header("Vendor")
    data.choose("Filter by this column…")
    values = data.window.findChild(QListWidget)
    values.item(1).setCheckState(Qt.CheckState.Unchecked)
    values.window().accept()
    assert data.ranked == ["North + large", "North + huge"]


def test_columns_are_shown_hidden_moved_and_remembered(app, open_window):
    for item in ("Discount to win", "Rank by accuracy", "Move left"):
        app.context_menu("small", "Run cost")
        app.choose(item)
    app.sheets.ranking.header.moveSection(0, 1)
    titles = [heading.title for heading in app.sheets.ranking_model.headings]
    assert titles[:4] == ["Model", "#", "Run cost", "Correct"]
    assert "Rank by accuracy" not in titles
    assert app.cells("Discount to win")[:2] == ["can bear +150%", "60.0%"]
    other = open_window()
    other.paste(app.BOARD)
    assert [heading.title for heading in other.sheets.ranking_model.headings] == titles


def test_the_name_column_stays_in_view(app):
    view = app.sheets.ranking
    view.setColumnWidth(app.column("Correct"), 900)
    app.settle()
    view.horizontalScrollBar().setValue(400)
    app.settle()
    assert view.visualRect(app.index(0, "Model")).left() == 0
    assert view.indexAt(QPoint(20, 5)) == app.index(0, "Model")


def test_two_selected_rows_are_compared(app):
    app.click("small")
    app.click("large", modifier=CONTROL)
    assert "large gives 750 fewer wrong answers than small" in app.sheets.comparison.text()


def test_both_models_keep_qts_contract_through_changes(data, qtmodeltester):
    for model in (data.sheets.ranking_model, data.sheets.data_model):
        qtmodeltester.check(model)
        data.click("huge")
        data.press("Ctrl+=", "Ctrl+-", "Ctrl+-")
        data.drag(1)
        data.press(*["Ctrl+Z"] * 5, "Ctrl+Y")
        assert model.rowCount() == 6


def test_a_large_table_is_edited_in_the_background(empty):
    empty.paste("Model\tScore\tAvg cost\n" + "".join(f"m{n}\t50%\t{n + 10}\n" for n in range(4000)))
    empty.click(3, "Cost per task")
    empty.type("1\n")
    empty.settle()
    assert empty.ranked[0] == "m3"
    assert empty.cursor == ("m3", "Cost per task")
    empty.press("Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text().count("\n") == 4000
