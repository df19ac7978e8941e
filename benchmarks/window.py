"""Jobs in the real window, each timed from the user's act to the painted frame. Prints a JSON line for each.

Usage: window.py start|paste|work|sheets|open|drag|chains|plan FILE
"""

import json
import os
import re
import statistics
import sys
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent

from percorrect.ui.shell.application import Application
from percorrect.ui.shell.window import Window


class Bench(QObject):
    def __init__(self, paths):
        super().__init__()
        self.application = Application()
        sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
        self.window = Window.open(paths)
        self.window.resize(1366, 820)
        # A timer that the UI thread is too busy to serve measures a freeze.
        self.beat, self.freeze = time.perf_counter(), 0.0
        self.timer = QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        self.timer.start()

    def tick(self):
        now = time.perf_counter()
        self.beat, self.freeze = now, max(self.freeze, now - self.beat)

    def until(self, done):
        while not done():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        self.application.processEvents()

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end and not any(lane.busy for lane in self.window.controller.lanes()))

    def time(self, name, act):
        """Until every job but the draws and the recovery copy, which nobody waits for, has landed and been painted."""
        controller = self.window.controller
        awaited = set(controller.lanes()) - {controller.store.drawing, controller.documents.recovery.lane}
        self.rest(0.05)
        self.beat = start = time.perf_counter()
        self.freeze = 0.0
        act()
        self.until(lambda: not any(lane.busy for lane in awaited))
        seconds = time.perf_counter() - start
        self.rest(0.05)
        assert not (self.window.banner.isVisible() and self.window.banner.property("error")), self.window.banner.text
        tell(name, seconds=seconds, freeze=self.freeze)

    def drag(self, name, steps, slider=None, stride=9):
        """Every step is a mouse move that changes the document."""
        slider, store, times = slider or self.window.controller.workspace.top.slider, self.window.controller.store, []

        def send(kind, x):
            at, left = QPointF(x, 12), Qt.MouseButton.LeftButton
            event = QMouseEvent(kind, at, slider.mapToGlobal(at), left, left, Qt.KeyboardModifier.NoModifier)
            self.application.sendEvent(slider, event)

        self.rest(0.05)
        send(QEvent.Type.MouseButtonPress, 30)
        span, travelled = slider.width() - 60, 0
        while len(times) < steps:
            travelled += stride
            before, start = store.document, time.perf_counter()
            send(QEvent.Type.MouseMove, 30 + span - abs(travelled % (2 * span) - span))
            self.application.processEvents()
            if store.document is not before:
                times.append(time.perf_counter() - start)
        send(QEvent.Type.MouseButtonRelease, 30)
        tell(name, seconds=statistics.median(times), p99=sorted(times)[int(0.99 * (len(times) - 1))], freeze=max(times))


def tell(name, **figures):
    print(json.dumps({"job": name, "peak": memory("VmHWM"), **figures}), flush=True)


def memory(kind="VmRSS"):
    """Megabytes resident now, or at most."""
    return int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def start(path):
    launched = float(os.environ["LAUNCHED"])
    bench = Bench([path])
    bench.until(bench.window.windowHandle().isExposed)
    tell("start to a visible window", seconds=time.time() - launched)
    bench.tick()
    bench.freeze = 0.0
    bench.until(lambda: "controller" in vars(bench.window) and bench.window.controller.store.report.ranking.order.size)
    tell("start to a ranking", seconds=time.time() - launched, freeze=bench.freeze)


def ready():
    bench = Bench([])
    bench.until(lambda: "controller" in vars(bench.window))
    bench.rest(1.5)
    return bench, bench.window.controller


def paste(path):
    bench, _ = ready()
    mime = QMimeData()
    (mime.setHtml if path.suffix == ".html" else mime.setText)(path.read_text(encoding="utf-8"))
    bench.application.clipboard().setMimeData(mime)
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
    bench.time("select all", sheets.view.selectAll)
    bench.time("save", commands["save"].trigger)
    if len(store.report.candidates) <= int(os.environ["MOST_EXPORTED"]):
        bench.time("export", commands["export"].trigger)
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
    times = []
    for step in range(300):
        start = time.perf_counter()
        weight.setValue(1 + abs(step % 180 - 90))
        bench.application.processEvents()
        times.append(time.perf_counter() - start)
    tell("mix slider", seconds=statistics.median(times), p99=sorted(times)[296], freeze=max(times))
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
    controller.workspace.charts.tabs.setCurrentIndex(3)
    bench.drag("slider, with Tasks and By category", 200)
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
    bench, controller = ready()
    controller.documents.open([path])
    bench.rest(0.1)
    controller.workspace.show_view("chains")
    bench.time("find chains", controller.workspace.dialogs["chains"].find_chains)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the percorrect command sets it
    jobs = {
        "start": start,
        "paste": paste,
        "work": work,
        "sheets": on_the_sheets,
        "open": only_open,
        "drag": drag,
        "chains": chains,
        "plan": plan,
    }
    jobs[sys.argv[1]](Path(sys.argv[2]))
    os._exit(0)
