"""What the whole process shares: identity, theme, garbage collection and the last resort for errors."""

import gc
import os
import signal
import sys
import threading
import traceback
from importlib.resources import files
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from percorrect import __version__
from percorrect.ui.controls import theme

_WORTH_SWEEPING = 5_000
_MOST_SWEPT_BESIDE_A_JOB = 200_000


class Application(QApplication):
    """The QApplication."""

    def __init__(self) -> None:
        qInstallMessageHandler(_qt_message)
        super().__init__(["percorrect"])
        self.setApplicationName("percorrect")
        self.setOrganizationName("percorrect")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("percorrect")
        self.setWindowIcon(QIcon(str(files("percorrect.resources") / "icon.svg")))
        theme.install(self)
        sys.excepthook = show_unexpected
        signal.signal(signal.SIGINT, lambda *_: self.closeAllWindows())
        # A repaint takes the interpreter back from a background job hundreds of times.
        sys.setswitchinterval(0.0005)
        # Left to itself, Python may collect a widget on a worker's thread, which crashes Qt.
        gc.disable()
        self._sweeps = 0
        self._collector = QTimer(self, interval=250)
        self._collector.timeout.connect(self._collect)
        self._collector.start()

    def _collect(self) -> None:
        # Sweeping what a job is still building would freeze the window and free nothing, so that waits for its end.
        made = gc.get_count()[0]
        is_building = threading.active_count() > 1 and made > _MOST_SWEPT_BESIDE_A_JOB
        if self.mouseButtons() == Qt.MouseButton.NoButton and made > _WORTH_SWEEPING and not is_building:
            self._sweeps += 1
            # What a large job leaves behind hangs from its first objects, which are old by now.
            gc.collect(1 if self._sweeps % 30 and made <= _MOST_SWEPT_BESIDE_A_JOB else 2)


def _qt_message(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    print(f"percorrect: {message}", file=sys.stderr, flush=True)
    if kind == QtMsgType.QtFatalMsg:
        os._exit(2)


def show_unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Say that something broke, with details to copy. The document is immutable, so it is still whole."""
    details = f"percorrect {__version__} on {sys.platform}\n" + "".join(traceback.format_exception(kind, error, trace))
    print(details, file=sys.stderr)
    if any(widget.objectName() == "unexpected" and widget.isVisible() for widget in QApplication.topLevelWidgets()):
        return
    windows = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    box = QMessageBox(QApplication.activeWindow() or next(iter(windows), None))
    box.setObjectName("unexpected")
    box.setWindowTitle("percorrect")
    box.setIcon(QMessageBox.Icon.Warning)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText("Something went wrong in percorrect. Your document is still open, and can be saved.")
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Close)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
