"""Files that macOS hands over as events."""

import subprocess
import sys

import pytest

from driver import Driver
from helpers import write
from percorrect import cli

FROM_FINDER = """
import faulthandler, sys, time
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtGui import QFileOpenEvent
from percorrect.ui.shell import application, launch, recovery
from percorrect.ui.shell.window import Window

faulthandler.dump_traceback_later(120, exit=True)
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "settings")
recovery.folder = lambda: Path("recovery")

def report(app):
    titles = sorted(own.windowTitle().split("[")[0] for own in app.topLevelWidgets() if isinstance(own, Window))
    if len(titles) - titles.count("percorrect") == int(sys.argv[1]):
        print(*titles, sep=",", flush=True)

def run(app):
    for name in sys.argv[2:]:
        app.sendEvent(app, QFileOpenEvent(str(Path(name).absolute())))
    while True:
        app.processEvents()
        report(app)
        time.sleep(0.02)

application.Application.exec = run
launch.main([])
"""


@pytest.mark.parametrize(
    ("names", "titles"),
    [
        (["one.percorrect"], ["one.percorrect"]),
        (["a.csv", "one.percorrect", "b.csv"], ["2 files", "one.percorrect"]),
    ],
)
def test_files_from_the_finder_open_and_leave_no_empty_window(tmp_path, names, titles):
    logs = {f"{model}.csv": f"model,task_id,passed,cost\n{model},t1,1,1\n{model},t2,0,1\n" for model in "ab"}
    write(tmp_path, logs | {"board.tsv": Driver.BOARD})
    assert cli.main(["rank", str(tmp_path / "board.tsv"), "-o", str(tmp_path / "one.percorrect")]) == 0
    command = [sys.executable, "-c", FROM_FINDER, str(len(titles)), *names]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        shown = process.stdout.readline()
        process.kill()
    assert shown.strip().split(",") == titles
