"""Paste, drag, export."""

import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from driver import LEFT, NO_KEY, Driver
from percorrect.ui.controls.fields import NumberBox


def as_html(text):
    header, *rows = (line.split("\t") for line in text.splitlines())
    body = "".join("<tr>" + "".join(f"<td><div>{cell}</div>" for cell in row) for row in rows)
    return "<table><tr>" + "".join(f"<th>{cell}" for cell in header) + body + "</table>"


def test_paste_drag_export(empty, tmp_path):
    empty.paste("broken\nplain\ntext", as_html(Driver.BOARD))
    assert "percorrect" in empty.window.windowTitle()
    assert empty.cells("Model") == ["small", "large", "huge", "poor", "unmetered"]
    assert "1 model has no cost" in empty.said()
    assert empty.words.headline.text() == "The best buy depends on what a wrong answer costs you"

    empty.drag(0, 0.1, 1, release=False)
    assert empty.words.headline.text() == "large is the best buy, at $0.750 all-in per correct answer"
    assert (empty.top.amount.text(), empty.cells("All-in cost per correct")[:2]) == ("$1.00", ["$0.750", "$1.20"])
    empty.drag(5)
    assert empty.ranked == ["huge", "large", "small", "poor"]

    empty.will_save_to(tmp_path / "for procurement")
    empty.press("Ctrl+E")
    book = openpyxl.load_workbook(tmp_path / "for procurement.xlsx", data_only=True)
    names = [cell for row in book["Ranking"].values for cell in row if cell in empty.cells("Model")]
    assert names == ["huge", "large", "small", "poor", "unmetered"]
    assert "Exported for procurement.xlsx" in empty.said()


def test_one_drag_is_one_step_and_the_selection_stays_on_its_model(app):
    app.click("small")
    app.drag(0, 0.2, 1, 5)
    app.drag(5, 10)
    assert app.cursor == ("small", "Model")
    assert app.sheets.ranking.selected_rows().tolist() == [2]
    app.press("Ctrl+Z")
    assert app.store.report.ranking.wrong_cost == 5
    app.press("Ctrl+Z")
    assert app.store.report.ranking.wrong_cost == 0


def test_the_slider_answers_the_keyboard(app):
    app.top.slider.setFocus()
    leaders = []
    for key in ("PgUp", "PgUp", "PgDown", "Home", "End"):
        app.press(key)
        leaders.append(app.ranked[0])
    assert leaders == ["large", "huge", "large", "small", "huge"]
    amounts = [app.press("Left") or app.store.report.ranking.wrong_cost for _ in range(30)]
    assert amounts == sorted(set(amounts), reverse=True)


def test_an_exact_amount_may_lie_beyond_the_track_and_a_wrong_one_changes_nothing(app):
    app.enter(app.top.amount, "$12,345.678")
    assert (app.store.report.ranking.wrong_cost, app.top.amount.text()) == (12345.678, "$12345.678")
    assert app.workspace.scale.exact(1) >= 12345.678
    app.enter(app.top.amount, "-3")
    assert app.store.report.ranking.wrong_cost == 12345.678
    assert app.top.amount.property("invalid")


def test_export_undo_and_a_pasted_table_work_from_inside_the_amount_box(app, tmp_path):
    app.enter(app.top.amount, "5")
    app.will_save_to(tmp_path / "out.xlsx")
    app.press("Ctrl+E", "Ctrl+Z")
    assert (tmp_path / "out.xlsx").exists()
    assert app.store.report.ranking.wrong_cost == 0
    app.top.amount.selectAll()
    app.paste("2\n")
    app.press("Return")
    app.paste("Model\tScore\tAvg cost\nonly\t50%\t1\n")
    assert (app.ranked, app.store.report.ranking.wrong_cost) == (["only"], 2)


def test_basis(app):
    app.drag(1)
    app.top.basis.setFocus()
    app.press("Down")
    assert app.words.headline.text() == "large is the best buy, at $0.600 a task all-in"


def test_an_unknown_unit_locks_the_slider_until_it_is_answered(empty):
    empty.paste("Model\tScore\tCost\na\t50%\t$10\nb\t80%\t$40\n")
    assert not empty.top.slider.isEnabled()
    assert empty.cells("Cost index") == ["$20.00", "$50.00"]
    empty.click_part("unit", "the total for a run")
    box = next(box for box in empty.workspace.bar.findChildren(NumberBox) if box.isVisible())
    empty.enter(box, "100")
    assert empty.top.slider.isEnabled()
    assert empty.cells("Cost per correct") == ["$0.200", "$0.500"]


def test_one_benchmark_is_shown_with_a_selector(empty):
    empty.paste("Benchmark\tModel\tScore\tAvg cost\nx\ta\t50%\t1\nx\tb\t60%\t1\ny\tc\t70%\t1\n")
    assert empty.ranked == ["b", "a"]
    empty.click_part("only x", "only y")
    assert empty.ranked == ["c"]
    assert "2 filtered out" in empty.controller.status.line.text()


@pytest.mark.parametrize(
    "text", ["Dear all,\nsee you on Monday,\nor not", '{"model": ', "Name\tAge\nAnn\told\nBo\tyoung"]
)
def test_bad_input_is_named_and_what_was_on_screen_stays(app, text):
    before = app.store.document
    app.paste(text)
    assert app.window.banner.isVisible() and app.window.banner.property("error")
    assert app.store.document is before


def test_copying_the_whole_ranking(app):
    app.click("huge")
    app.type("=1+1\n")
    app.press("Ctrl+Shift+C")
    mime = QApplication.clipboard().mimeData()
    rows = [line.split("\t") for line in mime.text().splitlines()]
    assert rows[0][:3] == ["#", "Model", "Correct"]
    assert [row[1] for row in rows[1:]] == ["small", "large", "'=1+1", "poor", "unmetered"]
    assert rows[-1][-1] == "no cost"
    assert mime.html().count("<tr>") == 6


def test_sorting_keeps_unranked_rows_last(app):
    app.click_header("Correct")
    assert app.cells("Model") == ["huge", "large", "small", "poor", "unmetered"]
    app.click_header("Correct")
    assert app.cells("Model") == ["poor", "small", "large", "huge", "unmetered"]
    app.click_header("Model")
    assert app.cells("Model") == ["huge", "large", "poor", "small", "unmetered"]
    app.click_header("#")
    assert app.cells("#") == ["1", "2", "3", "4", ""]


def test_the_name_filter_narrows_the_ranking_and_is_counted(app):
    app.press("Ctrl+L")
    app.type("GE")
    assert app.ranked == ["large", "huge"]
    assert "3 filtered out" in app.controller.status.line.text()


def test_users_text_is_never_markup(empty):
    empty.paste("Model\tScore\tAvg cost\tBenchmark\nmodel <i> z & co\t50%\t1\t<b>\nb\t50%\t1\t<u>\n")
    empty.click_part("Yes, that is right")
    assert empty.words.headline.text().startswith("model <i> z & co is the best buy")
    assert "model &lt;i&gt; z &amp; co" in empty.index(0, "Score").data(Qt.ItemDataRole.ToolTipRole)
    assert "only <b>" in empty.parts()


def test_a_sample_opens_with_its_credit(empty):
    button = next(b for b in empty.window.findChildren(QPushButton) if b.text() == "Aider polyglot")
    QTest.mouseClick(button, LEFT, NO_KEY, QPoint(5, 5))
    empty.settle()
    assert empty.words.facts.text().startswith("If nothing: gpt-5 (low), 81.3% correct, $0.0567 per correct answer.")
    assert "aider.chat" in empty.said()
    assert not empty.window.isWindowModified()


def test_files_open_from_an_argument_a_dialog_or_a_drop(open_window, tmp_path):
    paths = [tmp_path / f"{name}.csv" for name in "abc"]
    for path in paths:
        path.write_text(f"Model,Score,Avg cost\n{path.stem},50%,1\n")
    app = open_window(paths[0])
    assert app.ranked == ["a"]
    app.will_open(paths[1])
    app.press("Ctrl+O")
    assert app.ranked == ["b"]
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(paths[2]))])
    app.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, mime, LEFT, NO_KEY))
    app.settle()
    assert app.ranked == ["c"]
