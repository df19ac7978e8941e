"""Jobs in the real window, each timed from the user's act to the painted frame. Prints a JSON line for each.

Usage: window.py start|paste|work|sheets|blocks|wide|open|drag|chains|plan|estimate FILE
       window.py join|update BOARD OTHER
"""

import os
import sys
import time
from functools import partial
from pathlib import Path

from percorrect.__main__ import tune_process
from percorrect.ui.shell import launch

# As the percorrect command starts.
tune_process()
launch.import_qt()

from bench import Bench, memory, ready, tell  # noqa: E402


def start(path):
    launched = float(os.environ["LAUNCHED"])
    bench = Bench([path])
    bench.until(bench.window.windowHandle().isExposed)
    tell("start to a visible window", seconds=time.time() - launched)
    bench.tick()
    bench.freeze = 0.0
    bench.until(lambda: "controller" in vars(bench.window) and bench.window.controller.store.report.ranking.order.size)
    tell("start to a ranking", seconds=time.time() - launched, freeze=bench.freeze)
    bench.freeze = 0.0
    bench.until(lambda: bench.window.controller.workspace.charts.chart.labels)
    tell("start to its chart", seconds=time.time() - launched, freeze=bench.freeze)


def paste(path):
    bench, _ = ready()
    bench.put_on_clipboard(path.read_text(encoding="utf-8"), is_html=path.suffix == ".html")
    bench.time("paste", bench.window.commands["paste"].trigger)


def work(path):
    from percorrect.ui.controls import prompts

    bench, controller = ready()
    sheets, store, commands = controller.sheets, controller.store, bench.window.commands
    prompts.ask_save = lambda *given: path.with_name(f"written{given[-1]}")
    bench.time("open", lambda: controller.documents.open([path]))
    bench.drag("slider", 300)
    controller.workspace.charts.tabs.setCurrentIndex(1)
    bench.drag("slider, with Who wins when", 300)
    controller.workspace.charts.tabs.setCurrentIndex(0)
    commands["data"].trigger()
    bench.drag("slider, with the Data sheet", 300)
    commands["ranking"].trigger()
    bench.time("sort", lambda: sheets.sort(1))
    sheets.sort(0)
    bench.time("filter", lambda: bench.window.filter.textEdited.emit("model 1"))
    bench.time("undo the filter", commands["undo"].trigger)
    view = store.report.sources[0].columns
    if view.roles.is_run:
        bench.time("show the Data sheet", commands["data"].trigger)
    model = sheets.view.sheet
    cost = model.index(3, view.roles.columns["cost"] if view.roles.is_run else 3)
    bench.time("edit", lambda: model.setData(cost, "0.0123"))
    bench.time("undo", commands["undo"].trigger)
    others = [view.roles.columns[role] for role in ("outcome", "name")] if view.roles.is_run else [2, 1]
    typed = ("0", "model-1") if view.roles.is_run else ("44%", "another name")
    for name, column, text in zip(("a score", "a name"), others, typed, strict=True):
        bench.time(f"edit {name}", partial(model.setData, model.index(5, column), text))
    commands["undo"].trigger()
    bench.time("undo further back", commands["undo"].trigger)
    bench.time("select all", sheets.view.selectAll)
    bench.time("copy it all", commands["copy"].trigger)
    bench.time("save", commands["save"].trigger)
    if len(store.report.candidates) <= int(os.environ["MOST_EXPORTED"]):
        bench.time("export", commands["export"].trigger)
        bench.time("export a PDF", commands["export_pdf"].trigger)
    bench.time("open the saved document", lambda: controller.documents.open([path.with_name("written.percorrect")]))


def plan(path):
    """Ten workloads, each with a mix of the board's three benchmarks, under a budget."""
    from dataclasses import replace

    from percorrect.document.workload import Workload

    bench, controller = ready()
    store, workspace = controller.store, controller.workspace
    controller.documents.open([path])
    bench.rest(0.1)
    workloads = tuple(
        Workload(
            f"Team {n}", 0.1 * 2**n, basis="task", volume=1e5 / (n + 1), mix=(("a", n + 1), ("b", 5), ("c", 10 - n))
        )
        for n in range(10)
    )
    bench.time("mix ten workloads", lambda: store.change("Plan", lambda d: replace(d, workloads=workloads, budget=1e9)))
    bench.drag("slider, ten workloads", 300)
    workspace.show_view("mix")
    weight = workspace.dialogs["mix"].sliders["a"]
    weight.setValue(0)
    bench.rest(0.1)
    bench.moves("mix slider", 300, lambda step: weight.setValue(1 + abs(step % 180 - 90)))
    workspace.dialogs["mix"].close()
    bench.time("show the plan", workspace.ask_budget)
    bench.drag("budget marker", 300, workspace.plan.chart, stride=3)


def on_the_sheets(path):
    from percorrect.core.roles import Role
    from percorrect.document.value import Document
    from percorrect.report.tasks import Show

    bench, controller = ready()
    sheets, commands = controller.sheets, bench.window.commands
    controller.documents.open([path])
    bench.time("show the Tasks sheet", commands["tasks"].trigger)
    for show in (Show.FAILED, Show.DISAGREE, Show.NONE_PASSED, Show.ALL):
        bench.time(f"tasks: {show.value.lower()}", partial(sheets.task_choice.choose, show))
    bench.time("tasks: sort by a model", partial(sheets.sort, 4))
    for tab, title in ((2, "Where the money goes"), (4, "Passed within k tries"), (3, "By category")):
        controller.workspace.charts.tabs.setCurrentIndex(tab)
        bench.drag(f"slider, with Tasks and {title}", 200)
    bench.time("from a task to its rows", lambda: sheets.tasks.doubleClicked.emit(sheets.tasks_model.index(5, 4)))
    sheets.data_commands.show_only(None)
    model, roles = sheets.data_model, controller.store.report.sources[0].columns.roles.columns
    for role in ("cost", "task"):
        bench.time(f"data: sort by {role}", partial(sheets.data_commands.sort, roles[role], 1))
    bench.time("data: select a column", partial(sheets.data.selectColumn, roles["cost"]))
    bench.until(controller.status.totals.text)
    bench.drag("slider, with that selected", 200)
    sheets.data.go_to(0, 0)
    formula = "=IF([passed], [cost_usd] * 1.2, 0)"
    bench.time("data: add a calculated column", lambda: model.setData(model.index(0, model.columnCount() - 1), formula))
    as_cost = partial(Document.with_role, source=0, column=model.columns[-1], role=Role.COST)
    bench.time("data: make it the cost", partial(controller.store.change, "Role", as_cost))
    sheets.find_bar.wanted.setText("777")
    bench.time("data: find", sheets.find_bar.find_next)


def opened(path):
    bench, controller = ready()
    controller.documents.open([path])
    bench.rest(0.1)
    return bench, controller


def blocks(path):
    """As many cells as one edit takes, or a whole column if it has fewer. They are costs."""
    import numpy as np

    from percorrect.document.editing import MOST_CELLS

    bench, controller = opened(path)
    sheets, commands = controller.sheets, bench.window.commands
    source = controller.store.report.sources[0].columns
    rows = np.arange(min(MOST_CELLS, len(source.grid)))
    costs = {"data": source.roles.columns["cost"]} | ({} if source.roles.is_run else {"ranking": 3})
    for sheet, column in costs.items():
        commands[sheet].trigger()
        sheets.view.select([(rows, column, column)], (0, column))
        cells = f"{len(rows):,} cells"
        bench.time(f"{sheet}: copy {cells}", commands["copy"].trigger)
        bench.time(f"{sheet}: fill down {cells}", commands["fill_down"].trigger)
        bench.time(f"{sheet}: edit after that", partial(sheets.view.sheet.setData, sheets.view.currentIndex(), "0.5"))
        commands["undo"].trigger()
        bench.time(f"{sheet}: undo the fill", commands["undo"].trigger)
        sheets.view.select([(rows, column, column)], (0, column))
        bench.put_on_clipboard("\n".join(f"{(row + 1) / 1e4:.4f}" for row in rows.tolist()))
        bench.time(f"{sheet}: paste {cells}", commands["paste"].trigger)
        bench.time(f"{sheet}: clear {cells}", sheets.view.clear_cells)
        for _ in range(2):
            commands["undo"].trigger()
        bench.rest(0.1)


def wide(path):
    bench, controller = ready()
    sheets, commands = controller.sheets, bench.window.commands
    bench.time("open", lambda: controller.documents.open([path]))
    bench.time("show the Data sheet", commands["data"].trigger)
    model = sheets.data_model
    for name, column in (("edit a cost", 2), ("edit an unused cell", model.columnCount() - 1)):
        bench.time(name, partial(model.setData, model.index(3, column), "0.0123"))
    bench.time("undo", commands["undo"].trigger)
    bench.time("select all", sheets.view.selectAll)
    bench.drag("slider, with the Data sheet", 100)


def join(path, other):
    """A board with no costs, and a table of its models' costs or prices."""
    bench, controller = opened(path)
    bench.time(f"join {other.stem.split()[-1]}", lambda: controller.documents.add([other]))
    assert controller.store.report.catalog.supplements


def estimate(path):
    """A board with token prices and no costs."""
    from percorrect.document.workload import Tokens

    bench, controller = opened(path)
    for name, tokens in (("estimate costs", Tokens(2000, 500)), ("change the tokens", Tokens(8000, 3000))):
        change = partial(controller.store.change, "Tokens", lambda d, own=tokens: d.with_workload(tokens=own))
        bench.time(name, change)
    assert controller.store.report.is_estimated.all()
    bench.drag("slider, with estimates", 300)


def update(path, newer):
    bench, controller = opened(path)
    controller.workspace.top.set_amount(1.0)
    bench.time("update", lambda: controller.documents.update([newer]))
    assert controller.store.undo_label == "Update"


def only_open(path):
    bench, controller = ready()
    bench.time("open", lambda: controller.documents.open([path]))


def drag(path):
    bench, controller = ready()
    controller.documents.open([path])
    bench.drag("slider, first 1,000 steps", 1000)
    before = memory()
    bench.drag("slider, 10,000 more steps", 10_000)
    tell("memory growth over those steps", megabytes=memory() - before)


def chains(path):
    bench, controller = opened(path)
    controller.workspace.show_view("chains")
    bench.time("find chains", controller.workspace.dialogs["chains"].find_chains)


if __name__ == "__main__":
    jobs = {
        "start": start,
        "paste": paste,
        "work": work,
        "sheets": on_the_sheets,
        "blocks": blocks,
        "wide": wide,
        "join": join,
        "estimate": estimate,
        "update": update,
        "open": only_open,
        "drag": drag,
        "chains": chains,
        "plan": plan,
    }
    jobs[sys.argv[1]](*map(Path, sys.argv[2:]))
    os._exit(0)
