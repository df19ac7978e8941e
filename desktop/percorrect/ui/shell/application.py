"""What the whole process shares: identity, theme, garbage collection and the last resort for errors."""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from importlib.resources import files
from types import TracebackType

from PySide6.QtCore import QEvent, QMessageLogContext, Qt, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from percorrect import __version__
from percorrect.ui.controls import theme

# Starting up makes many objects and no garbage.
_FIRST_SWEEP_MS, _SWEEP_MS = 1500, 250
_WORTH_SWEEPING = 5_000
_MOST_SWEPT_BESIDE_A_JOB = 200_000


class Application(QApplication):
    """The QApplication."""

    file_opened = Signal(str)

    def __init__(self, words: Sequence[str] = ()) -> None:
        qInstallMessageHandler(_qt_message)
        # macOS sends the command line's files again as events, and Qt drops those that it was told of.
        super().__init__(["percorrect", *words])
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
        # Objects that young sweeps have passed since the last full one, and so no longer look at.
        self._aged = 0
        self._collector = QTimer(self, interval=_FIRST_SWEEP_MS)
        self._collector.timeout.connect(self._collect)
        self._collector.start()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(event.file())
            return True
        return super().event(event)

    def _collect(self) -> None:
        self._collector.setInterval(_SWEEP_MS)
        young, is_working = gc.get_count()[0], threading.active_count() > 1
        if self.mouseButtons() != Qt.MouseButton.NoButton:
            return
        # Sweeping what a job is still building would freeze the window and free nothing, so that waits for its end.
        if not is_working and self._aged + young > _MOST_SWEPT_BESIDE_A_JOB:
            self._aged = 0
            gc.collect()
        elif _WORTH_SWEEPING < young <= _MOST_SWEPT_BESIDE_A_JOB:
            self._aged += young
            gc.collect(1)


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
