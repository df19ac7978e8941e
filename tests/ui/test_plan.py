"""Workloads, a mix and a budget in the window."""

import openpyxl
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from driver import LEFT, NO_KEY


def give(app, tasks, wrong_cost):
    app.enter(app.top.volume, tasks)
    app.enter(app.top.amount, wrong_cost)


def turn_to(app, place):
    tabs = app.workspace.workloads.tabs
    QTest.mouseClick(tabs, LEFT, NO_KEY, tabs.tabRect(place).center())
    app.settle()


def three_teams(app):
    for name, tasks, wrong_cost in (("Tools", "1000", "2"), ("Legal", "100", "100")):
        app.press("Ctrl+T")
        app.answer(name)
        give(app, tasks, wrong_cost)
    turn_to(app, 0)
    give(app, "1000", "0.5")
    turn_to(app, 3)
    return app.workspace.plan


def test_three_workloads_and_a_budget_are_exported(app, tmp_path):
    assert not app.workspace.workloads.isVisible()
    page = three_teams(app)
    assert [row[:2] for row in page.tables.tables[0].rows] == [
        ("Workload 1", "small"),
        ("Tools", "large"),
        ("Legal", "huge"),
    ]
    app.enter(page.budget, "375")
    assert page.tables.tables[0].rows[1][1] == "75% small and 25% large"
    assert page.headline.text() == "The plan bills $375 a month, and costs $2,480 all-in"
    app.will_save_to(tmp_path / "plan.xlsx")
    app.press("Ctrl+E")
    book = openpyxl.load_workbook(tmp_path / "plan.xlsx", data_only=True)
    assert book.sheetnames[:4] == ["Decision", "Workload 1", "Tools", "Legal"]
    assert book["Decision"]["A2"].value == page.headline.text()


def test_the_budget_marker_drags_as_one_step(app):
    page = three_teams(app)
    points = [QPoint(round(page.chart.pixels(amount, 0)[0, 0]), 80) for amount in (550, 450, 300)]
    QTest.mousePress(page.chart, LEFT, NO_KEY, points[0])
    for point in points:
        QTest.mouseMove(page.chart, point)
    QTest.mouseRelease(page.chart, LEFT, NO_KEY, points[-1])
    assert abs(app.store.document.budget - 300) <= 2
    app.press("Ctrl+Z")
    assert app.store.document.budget is None


def test_a_plan_says_what_it_lacks_and_leads_there(app):
    app.press("Ctrl+T")
    app.answer("Legal")
    turn_to(app, 2)
    assert app.workspace.plan.headline.text() == "The plan needs more from Workload 1 and Legal"
    app.follow("Go there")
    assert (app.store.document.active, app.top.isVisible()) == (0, True)


def test_changing_tabs_is_nothing_to_undo_or_save(app, tmp_path):
    three_teams(app)
    app.will_save_to(tmp_path / "plan.percorrect")
    app.press("Ctrl+S")
    label = app.store.undo_label
    turn_to(app, 2)
    assert (app.ranked[0], app.store.undo_label, app.window.isWindowModified()) == ("huge", label, False)


def test_undoing_the_second_workload_takes_the_tabs_away(app):
    app.press("Ctrl+T")
    app.answer("Legal")
    turn_to(app, 2)
    app.press("Ctrl+Z", "Ctrl+Z")
    assert (app.workspace.workloads.isVisible(), app.top.isVisible()) == (False, True)


def test_the_weights_of_a_mix_rank_again_as_they_move(empty):
    empty.paste(
        "Model\tBenchmark\tAccuracy\tCost per task\na\tcode\t90%\t$1\nb\tcode\t50%\t$1\n"
        "a\tprose\t20%\t$1\nb\tprose\t70%\t$1\n"
    )
    empty.click_part("only code", "Mix them…")
    slider = empty.workspace.dialogs["mix"].sliders["code"]
    leaders = [slider.setValue(value) or empty.ranked[0] for value in (80, 20)]
    assert (leaders, empty.store.report.questions) == (["a", "b"], [])
    empty.store.undo()
    assert empty.store.document.workload.mix == ()
