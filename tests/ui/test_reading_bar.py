"""Questions, terms, estimates and updates in the window."""

import openpyxl
import pytest
from PySide6.QtCore import QByteArray, QMimeData, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from driver import LEFT, NO_KEY

UNSURE = "Model\tCleared\tSuccess %\tAvg cost\nheron\t90%\t99%\t$2\nwren\t10%\t98%\t$1\n"
VENDORS = "Model\tAccuracy\tCost per task\ngpt-5\t90%\t$4\nclaude-sonnet-4\t80%\t$3\nDeepSeek R1\t60%\t$1\n"


def test_a_guess_is_said_back_dimmed_and_confirmed_in_one_click_with_nothing_moving(empty):
    empty.paste("Model\tScore\tCost per task\nheron\t9.6\t$2\nwren\t5\t$1\n")
    assert empty.words.headline.text() == "Is this how the table reads?"
    assert empty.words.facts.text() == "heron gets 96% right, and one task costs $2."
    where = empty.sheets.mapTo(empty.window, empty.sheets.rect().topLeft())
    empty.click_part("Yes, that is right")
    assert not empty.store.report.questions
    assert empty.sheets.mapTo(empty.window, empty.sheets.rect().topLeft()) == where


def test_a_part_shows_its_column_and_changes_the_reading(empty):
    empty.paste(UNSURE)
    empty.click_part("Success %")
    assert empty.cursor[1] == "Success %"
    empty.choose("Cleared")
    assert (empty.ranked, empty.cells("Cleared")) == (["heron", "wren"], ["90.0%", "10.0%"])


def test_export_asks_first(empty, tmp_path):
    def click(words):
        box = QApplication.activeModalWidget()
        next(button for button in box.buttons() if words in button.text().replace("&", "")).click()

    empty.paste(UNSURE)
    empty.will_save_to(path := tmp_path / "out.xlsx")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().reject())
    empty.press("Ctrl+E")
    assert not path.exists()
    empty.activate()
    QTimer.singleShot(0, lambda: click("Yes"))
    empty.press("Ctrl+E")
    assert openpyxl.load_workbook(path).sheetnames


def test_a_board_without_costs_is_ranked_from_a_preset_and_its_prices_are_edited_in_place(empty):
    empty.window.resize(1900, 820)  # so that no column gives way, whatever the fonts
    empty.paste("Model\tAccuracy\ngpt-4o\t80%\ngpt-4o-mini\t60%\n")
    assert "tokens" in empty.words.headline.text()
    empty.click_part("1,000 in, 500 out tokens", "Type my own…")
    empty.answer("2,000", "1,000", "0")
    assert empty.cells("Cost per task") == ["≈$0.000900", "≈$0.0150"]
    empty.click("gpt-4o", "Per 1M tokens, in / out")
    empty.type("0.1/0.1\n")
    assert (empty.ranked[0], empty.cells("Estimated from")) == ("gpt-4o", ["yours", "list"])


def test_prices_pasted_after_scores_are_joined(empty):
    empty.paste("Model\tAccuracy\nheron\t90%\nwren\t50%\n")
    empty.paste("Model\tCost per task\nWren\t$1\nHeron\t$3\n")
    assert empty.cells("Cost per correct") == ["$2.00", "$3.33"]


def test_vendors_are_approved_and_discounted(empty):
    empty.paste(VENDORS)
    empty.click_part("Your terms", "Type a list…")
    empty.answer("openai, Anthropic")
    assert empty.ranked == ["claude-sonnet-4", "gpt-5"]
    empty.click_part("Your terms", "OpenAI…")
    empty.answer("50")
    assert empty.ranked[0] == "gpt-5"
    assert {"OpenAI, Anthropic", "OpenAI 50% off"} <= set(empty.parts())


def test_a_wrong_answer_cost_in_euros_asks_for_the_rate(app):
    app.enter(app.top.amount, "€18")
    assert not app.store.report.ranking.wrong_cost
    app.answer("1.5")
    assert app.top.amount.text() == "$27.00"


def test_reporting_in_another_currency(empty):
    empty.paste(VENDORS)
    empty.click_part("USD", "EUR")
    empty.answer("0.5")
    assert empty.cells("Cost per correct")[0] == "€0.833"


def test_the_currency_is_among_the_terms_and_its_menu_says_what_a_code_does(empty):
    empty.paste(VENDORS)
    empty.enter(empty.top.amount, "5")
    empty.click_part("USD")
    assert "Report in" in [own.text() for own in QApplication.activePopupWidget().actions() if not own.isSeparator()]
    QApplication.activePopupWidget().close()
    empty.click_part("Your terms", "EUR")
    empty.answer("0.92")
    assert empty.top.amount.text() == "€4.60"


def test_the_tables_own_currency_points_to_where_amounts_are_converted(empty):
    empty.paste(VENDORS.replace("$", ""))
    empty.click_part("Read as")
    menu = QApplication.activePopupWidget()
    (submenu,) = (own for own in menu.findChildren(QMenu) if own.title().startswith("The table's currency"))
    for _ in range(2):
        submenu.aboutToShow.emit()
    assert [own.text() for own in submenu.actions()].count("Relabels only. To convert, see Your terms > Currency") == 1
    menu.close()


def test_todays_model_is_found_however_it_is_spelt(empty):
    empty.paste(VENDORS.replace("sonnet-4", "3-7-sonnet"))
    empty.click_part("Your terms", "Choose…")
    empty.qtbot.waitUntil(lambda: QApplication.focusWidget().window() is not empty.window)
    empty.type("Sonnet 3.7\n")
    assert "today: claude-3-7-sonnet" in empty.parts()


def test_a_newer_board_updates_the_work(empty):
    empty.paste(VENDORS)
    empty.context_menu("DeepSeek R1")
    empty.choose("Exclude from the ranking")
    empty.paste(VENDORS.replace("$4", "$2") + "o3\t70%\t$5\n")
    assert empty.window.banner.findChild(type(empty.workspace.notes.text)).links[0][0] == "Update my work"
    empty.follow("Update my work")
    assert empty.ranked == ["gpt-5", "claude-sonnet-4", "o3"]
    assert "gpt-5" in empty.said()


def test_figures_come_from_excel_in_full(empty):
    rows = [("Model", "Accuracy", "Cost per task"), ("a", "50%", 0.0051), ("b", "50%", 0.0044)]
    cell = '<Cell><Data ss:Type="{}">{}</Data></Cell>'.format
    body = "".join(
        "<Row>" + "".join(cell("String" if isinstance(own, str) else "Number", own) for own in row) + "</Row>"
        for row in rows
    )
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    xml = f'<Workbook xmlns="{space}" xmlns:ss="{space}"><Worksheet><Table>{body}</Table></Worksheet></Workbook>'
    mime = QMimeData()
    mime.setText("Model\tAccuracy\tCost per task\r\na\t50%\t$0.01\r\nb\t50%\t$0.00\r\n")
    mime.setData('application/x-qt-windows-mime;value="XML Spreadsheet"', QByteArray(xml.encode()))
    QApplication.clipboard().setMimeData(mime)
    empty.press("Ctrl+V")
    assert empty.cells("Cost per task") == ["$0.00440", "$0.00510"]


def test_several_vendors_are_ticked_in_one_visit_to_the_menu(empty):
    empty.paste(VENDORS)
    empty.click_part("Your terms", "DeepSeek (1)")
    QTest.mouseClick(empty.parts()["DeepSeek"], LEFT)
    menu = QApplication.activePopupWidget()
    items = {item.text().split(" (")[0]: item for item in menu.actions()}
    for vendor in ("OpenAI", "DeepSeek"):
        QTest.mouseClick(menu, LEFT, NO_KEY, menu.actionGeometry(items[vendor]).center())
    menu.setActiveAction(items["Anthropic"])
    QTest.keyClick(menu, Qt.Key.Key_Space)
    assert menu.isVisible()
    assert [name for name, item in items.items() if item.isChecked()] == ["OpenAI", "Anthropic"]
    menu.close()
    empty.settle()
    assert empty.ranked == ["claude-sonnet-4", "gpt-5"]


@pytest.mark.parametrize(("keys", "chosen"), [([], "gpt-5"), (["Down"], "gpt-5-mini")])
def test_a_name_typed_in_full_is_the_one_chosen(empty, keys, chosen):
    empty.paste("Model\tAccuracy\tCost per task\no3 + gpt-5\t95%\t$9\ngpt-5-mini\t70%\t$1\ngpt-5\t90%\t$4\n")
    empty.click_part("Your terms", "Choose…")
    dialog = QApplication.activeModalWidget()
    dialog.activateWindow()
    empty.qtbot.waitUntil(dialog.isActiveWindow)
    empty.type("GPT-5")
    empty.press(*keys, "Return")
    assert f"today: {chosen}" in empty.parts()
