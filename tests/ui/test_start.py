"""The order in which the window starts, in a process of its own."""

import os
import subprocess
import sys

SCRIPT = """
import faulthandler, sys, threading
from pathlib import Path
from percorrect.ui.shell import launch

launch.import_qt()
from PySide6.QtCore import QTimer
from percorrect.ui.shell.application import Application
from percorrect.ui.shell.window import Window
from percorrect.ui.state import qt_types


class Watcher:
    def find_spec(self, name, *_):
        uses_qt = name.startswith(("percorrect.ui", "pyqtgraph", "PySide6"))
        if uses_qt and qt_types._unmade and threading.current_thread() is not threading.main_thread():
            print("unsafe", name)
        if name == "pyqtgraph":
            print("ranked", window.controller.store.report.ranking.order.size)


application = Application()
sys.excepthook = sys.__excepthook__
sys.meta_path.insert(0, Watcher())
window = Window.open([Path(sys.argv[1])])


def look():
    if "controller" in vars(window) and window.controller.workspace.charts.chart.labels:
        print("charted", flush=True)
        timer.stop()


timer = QTimer(interval=20, timeout=look)
timer.start()
faulthandler.dump_traceback_later(120, exit=True)
application.exec()
"""


def test_the_chart_follows_the_ranking_and_no_thread_makes_qts_types(tmp_path):
    (board := tmp_path / "board.csv").write_text("Model,Accuracy,Cost per task\na,50%,$1\nb,60%,$2\n")
    home = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    command = [sys.executable, "-c", SCRIPT, str(board)]
    with subprocess.Popen(command, env=os.environ | home, stdout=subprocess.PIPE, text=True) as process:
        said = [process.stdout.readline().strip() for _ in range(2)]
        process.kill()
    assert said == ["ranked 2", "charted"]
