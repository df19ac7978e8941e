"""Charts, panels and dialogs."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QStyleOptionComboBox,
    QTextBrowser,
)

from driver import LEFT, NO_KEY
from percorrect.core.model_id import ModelName
from percorrect.loading.samples import samples
from percorrect.ui.charts import panel, winners
from percorrect.ui.controls import theme
from percorrect.ui.controls.fields import NumberBox
from percorrect.ui.panels.slider import band_label

TOKENS = "model\ttask_id\tpassed\tinput_tokens\toutput_tokens\n"
TOKENS += "homemade\t1\ttrue\t1000000\t500000\nhomemade\t2\tfalse\t0\t500000\n"


@pytest.fixture
def pilot(empty):
    empty.controller.documents.open_sample(samples()[-1])
    empty.settle()
    return empty


def show(app, tab):
    app.charts.tabs.setCurrentIndex(tab)
    app.settle()
    return app.charts.chart


def box(app, name):
    return next(box for box in app.window.findChildren(NumberBox) if box.accessibleName() == name and box.isVisible())


def test_labels_never_overlap_or_leave_the_chart(empty):
    rows = (f"a rather long model name {n}\t{80 + n**0.5:.2f}%\t{1 + n / 100}\n" for n in range(40))
    empty.paste("Model\tScore\tAvg cost\n" + "".join(rows))
    for tab in (panel.FRONTIER, panel.WINNERS):
        chart = show(empty, tab)
        areas = [label.area for label in chart.labels]
        assert len(areas) > 3
        assert not any(one.intersected(other).height() > 0.01 for one, other in combinations(areas, 2))
        assert all(chart.rect().toRectF().contains(area) for area in areas)


def test_the_chart_and_the_grid_share_a_selection(app):
    chart = app.charts.chart
    point = next(label.anchor for label in chart.labels if label.text == "huge")
    assert "Correct: 90.0%" in chart.describe(chart.row_at(point), point)
    QTest.mouseClick(chart, LEFT, NO_KEY, point.toPoint())
    assert app.cursor[0] == "huge"
    app.click("poor")
    assert [app.store.report.name(row) for row in chart.selected] == ["poor"]


def test_the_marker_drags_the_slider(app):
    chart = show(app, panel.WINNERS)
    start, end = (QPoint(round(chart.pixels(app.workspace.scale.position(amount), 0)[0, 0]), 60) for amount in (0, 10))
    QTest.mousePress(chart, LEFT, NO_KEY, start)
    QTest.mouseMove(chart, end)
    QTest.mouseRelease(chart, LEFT, NO_KEY, end)
    assert app.top.amount.text() == "$10.00"
    assert "If a wrong answer costs $10: $2.22 per correct answer" in chart.describe(0, QPointF(end))


@pytest.mark.parametrize("mode", [winners.COST, winners.MULTIPLE, winners.CHANCE])
def test_who_wins_when_names_every_winner(app, mode):
    chart = show(app, panel.WINNERS)
    app.charts.mode.activated.emit(app.charts.mode.findText(mode))
    app.settle()
    assert {label.text for label in chart.labels} == {"small", "large", "huge"}


@pytest.mark.parametrize(
    "rows", ["a\t100%\t1\n", "a\t50%\t1\nb\t50%\t1\n", "a\t0.1%\t1e-9\nb\t100%\t1e9\n", "a\t0%\t1\n"]
)
def test_charts_draw_odd_boards(empty, rows):
    empty.paste("Model\tScore\tAvg cost\n" + rows)
    for off in (0.0, 1.0):
        empty.store.change(
            "Discount", lambda document, off=off: document.with_model_terms([ModelName("a")], discount=off)
        )
        for tab in (panel.FRONTIER, panel.WINNERS):
            assert bool(show(empty, tab).labels) == bool(empty.ranked)


def test_a_chart_is_copied_and_saved(app, tmp_path):
    for command, name in (("chart_png", "chart.png"), ("chart_svg", "chart.svg"), ("copy_chart", "")):
        app.will_save_to(tmp_path / name)
        app.window.commands[command].trigger()
    size, bare = QImage(str(tmp_path / "chart.png")).size(), app.charts.chart.size() * 2
    assert size == QApplication.clipboard().image().size()
    assert (size.width(), size.height() > bare.height()) == (bare.width(), True)
    texts = [text.text for text in ElementTree.parse(tmp_path / "chart.svg").findall(".//{*}text")]
    assert {"small", "Cost and accuracy", "Beaten", "Source: Pasted table. Costs in USD."} <= set(texts)


def test_a_view_appears_only_when_the_data_can_fill_it(pilot):
    assert all(map(pilot.charts.tabs.isTabVisible, range(5)))
    assert "Attempts that failed" in show(pilot, panel.SPENDING).describe(0, QPointF())
    assert "Measured" in show(pilot, panel.TRIES).describe(0, QPointF())
    pilot.paste(pilot.BOARD)
    assert [pilot.charts.tabs.isTabVisible(tab) for tab in range(5)] == [True, True, False, False, False]
    assert pilot.charts.tabs.currentIndex() == panel.FRONTIER


def test_clicking_a_category_filters_the_ranking_and_again_clears_it(pilot, qtmodeltester):
    show(pilot, panel.CATEGORIES)
    table = pilot.charts.categories.table
    qtmodeltester.check(table.model())
    for tasks in (40, 120):
        QTest.mouseClick(table.viewport(), LEFT, NO_KEY, QPoint(9, 9))
        pilot.settle()
        assert set(pilot.store.report.candidates.tasks) == {tasks}


def test_assumptions_give_a_yearly_bill_and_a_quality_bar(app):
    app.drag(1)
    app.press("Ctrl+,")
    for name, text in (
        ("Monthly volume", "1,000"),
        ("Confidence", "99"),
    ):
        app.enter(box(app, name), text)
    assert [line.text() for line in app.words.figures[0].lines] == ["Vendor bill a year", "$6,000", ""]
    assert (app.top.volume.text(), app.top.basis.currentText()) == ("1,000", "correct answers")
    app.window.showNormal()
    app.window.resize(2400, 720)
    app.qtbot.waitUntil(lambda: app.sheets.ranking_model.outputs == app.sheets.ranking_model.wanted_outputs())
    assert app.cells("Attempts to 99%")[0] == "2.86"
    app.enter(box(app, "Minimum success rate"), "0.85")
    assert app.ranked == ["huge"]


def test_an_unmatched_model_waits_for_a_price(empty):
    empty.paste(TOKENS)
    assert empty.ranked == []
    empty.click_part("Prices")
    table = empty.workspace.dialogs["prices"].table
    assert table.item(0, 1).text() == "no match: type a price"
    table.item(0, 3).setText("2")
    table.item(0, 4).setText("$10")
    empty.settle()
    assert empty.cells("Cost per correct") == ["$12.00"]
    assert table.item(0, 1).text() == "yours"


def test_found_chains_are_ticked_into_the_ranking_with_their_assumption(pilot):
    pilot.window.commands["chains"].trigger()
    dialog = pilot.workspace.dialogs["chains"]
    dialog.search.click()
    pilot.settle()
    assert "held back from the search" in dialog.list.item(0).text()
    dialog.list.item(0).setCheckState(Qt.CheckState.Checked)
    pilot.settle()
    assert "synthetic-small → synthetic-medium" in pilot.ranked
    assert "Chains assume a check" in pilot.said()
    dialog.cost.setText("1")
    dialog.cost.editingFinished.emit()
    assert [dialog.list.item(n).text() for n in range(dialog.list.count())] == ["synthetic-small → synthetic-medium"]
    for step, place in zip(dialog.steps, (1, 3), strict=False):
        step.activated.emit(place)
    dialog.add.click()
    assert "synthetic-small → synthetic-large" in pilot.ranked


def test_the_theme_changes_at_once(app):
    lightness = {}
    for scheme in ("dark", "light"):
        theme.choose(scheme)
        app.settle()
        lightness[scheme] = [
            w.grab().toImage().pixelColor(3, 3).lightness() for w in (app.top, app.charts.chart, app.sheets.ranking)
        ]
    assert max(lightness["dark"]) < 80 < 200 < min(lightness["light"])


def test_every_control_has_a_name_and_f6_reaches_every_pane(app):
    app.press("Ctrl+,")
    kinds = (QLineEdit, QComboBox, QSlider, QAbstractItemView)
    controls = [w for kind in kinds for w in app.window.findChildren(kind) if w.isVisible() and w.focusPolicy().value]
    assert len(controls) > 10
    assert all(control.accessibleName() for control in controls)
    reached = {app.press("F6") or QApplication.focusWidget().accessibleName() for _ in range(4)}
    assert reached == {"Cost of a wrong answer", "Read as", "Ranking sheet", "Today's model"}


@pytest.mark.parametrize(
    ("page", "words"), [("method", "Cost per correct"), ("shortcuts", "Ctrl+E"), ("about", "swebench.com")]
)
def test_help(empty, page, words):
    empty.window.commands[page].trigger()
    assert words in empty.window.findChild(QTextBrowser).toPlainText()


def test_every_submenu_fills(app):
    app.click("small")
    filled = {}
    for top in app.window.menuBar().actions():
        for item in top.menu().actions():
            if menu := item.menu():
                menu.aboutToShow.emit()
                filled[menu.title().replace("&", "")] = [action.text() for action in menu.actions()]
    assert "Use as today's model" in filled["Selected models"]
    assert "Vendor…" in filled["Filter by a column"]
    assert filled["Samples"] == [sample.title for sample in samples()]


def test_a_wrong_answers_cost_is_worked_out(app):
    app.top.work_out.click()
    dialog = app.workspace.dialogs["harm"]
    app.qtbot.waitUntil(dialog.isActiveWindow)
    app.enter(dialog.minutes, "2")
    assert app.top.amount.text() == ""
    for own, text in ((dialog.rate, "$30"), (dialog.slipping, "10%"), (dialog.damage, "50"), (dialog.review, "0.25")):
        app.enter(own, text)
    assert (app.top.amount.text(), app.store.report.ranking.review_cost) == ("$5.90", 0.25)


@pytest.mark.parametrize("width", [960, 1280])
def test_the_verdict_is_never_cut_off_and_the_top_never_changes_height(empty, width):
    empty.window.resize(width, 720)
    empty.paste(empty.BOARD.replace("large", "an agent with a long name + a-model-20260101 (32k thinking tokens)"))
    height = empty.top.height()
    for work in (
        {},
        {"wrong_cost": 0.4},
        {"volume": 200_000.0, "review_cost": 0.01},
        {"basis": "task", "wrong_cost": 1.0},
    ):
        empty.store.change("Work", lambda document, work=work: document.with_workload(**work))
        empty.settle()
        lines = [empty.words.headline, empty.words.facts, empty.words.cautions]
        assert all(line.text_width() <= line.width() for line in lines), [line.text() for line in lines]
        assert empty.top.height() == height


def test_too_close_to_call_leads_to_a_pilot(app):
    app.enter(app.top.amount, "0.40")
    app.settle()
    assert app.words.cautions.text().startswith("Too close to call")
    app.words.link.click()
    app.type("100000\n")
    app.qtbot.waitUntil(lambda: app.words.link.text() == "A pilot would pay")
    app.words.link.click()
    assert "is worth an estimated" in app.window.findChild(QTextBrowser).toPlainText()


def test_a_log_pasted_over_a_board_shows_its_tasks_tab(app):
    app.paste("model,task_id,passed,cost\na,t1,true,1\na,t2,false,1\nb,t1,true,2\nb,t2,true,2\n")
    tabs = app.sheets.tabs
    assert not tabs.tabRect(2).isEmpty()
    assert tabs.rect().contains(tabs.tabRect(2))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("DeepSeek-V3.2-Exp (Chat)", "V3.2-Exp (Chat)"),
        ("openrouter/openai/gpt-5", "gpt-5"),
        ("Terminus 2 + gpt-5 (low)", "gpt-5 (low)"),
        ("gemini-2.5-pro-preview-06-05 (32k think)", "gemini-2.5…"),
    ],
)
def test_a_narrow_band_still_names_a_model(app, name, shown):
    metrics = app.top.slider.fontMetrics()
    assert band_label(name, metrics, metrics.horizontalAdvance(shown) + 2) == shown


def test_a_long_choice_is_cut_with_an_ellipsis(app):
    picker, option = app.top.basis, QStyleOptionComboBox()
    picker.initStyleOption(option)
    assert option.currentText == "cost per correct answer"
    picker.show_options([("claude-3-7-sonnet-20250219 (no thinking)", "task")], "task")
    picker.initStyleOption(option)
    assert "…" in option.currentText
