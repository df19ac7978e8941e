"""A real window with a stopwatch: from the user's act to the painted frame, and the longest freeze meanwhile."""

import itertools
import json
import os
import re
import statistics
import sys
import time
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

    def moves(self, name, steps, move):
        """`move` takes a count of the moves so far. Only those that change the document are timed."""
        store, times = self.window.controller.store, []
        for step in itertools.count(1):
            before, start = store.document, time.perf_counter()
            move(step)
            self.application.processEvents()
            if store.document is not before:
                times.append(time.perf_counter() - start)
            if len(times) == steps:
                break
        tell(name, seconds=statistics.median(times), p99=sorted(times)[int(0.99 * (steps - 1))], freeze=max(times))

    def drag(self, name, steps, slider=None, stride=9):
        """Take the mouse from end to end of a slider, and back."""
        slider = slider or self.window.controller.workspace.top.slider

        def send(kind, x):
            at, left = QPointF(x, 12), Qt.MouseButton.LeftButton
            event = QMouseEvent(kind, at, slider.mapToGlobal(at), left, left, Qt.KeyboardModifier.NoModifier)
            self.application.sendEvent(slider, event)

        self.rest(0.05)
        span = slider.width() - 60
        send(QEvent.Type.MouseButtonPress, 30)
        self.moves(
            name, steps, lambda step: send(QEvent.Type.MouseMove, 30 + span - abs(step * stride % (2 * span) - span))
        )
        send(QEvent.Type.MouseButtonRelease, 30)

    def put_on_clipboard(self, text, *, is_html=False):
        mime = QMimeData()
        (mime.setHtml if is_html else mime.setText)(text)
        self.application.clipboard().setMimeData(mime)


def tell(name, **figures):
    print(json.dumps({"job": name, "peak": memory("VmHWM"), **figures}), flush=True)


def memory(kind="VmRSS"):
    """Megabytes resident now, or at most."""
    return int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def ready():
    """An empty window that has had time to warm up, and its controller."""
    bench = Bench([])
    bench.until(lambda: "controller" in vars(bench.window))
    bench.rest(1.5)
    return bench, bench.window.controller
