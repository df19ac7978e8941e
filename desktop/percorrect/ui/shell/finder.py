"""Files from macOS's Finder and Dock, which arrive as events and not on the command line."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from percorrect.ui.shell.window import Window

# Files that are dropped together arrive one by one.
_GATHERING_MS = 50


class Finder(QObject):
    """Opens each document in a window of its own, and tables that come together in one."""

    def __init__(self, parent: QObject, welcome: Window | None) -> None:
        """`welcome` is the window of a start without files. The first files take it, if it is still unused."""
        super().__init__(parent)
        self._welcome = welcome
        self._paths: list[Path] = []
        self._gathering = QTimer(self, singleShot=True, interval=_GATHERING_MS)
        self._gathering.timeout.connect(self._open_gathered)

    def take(self, name: str) -> None:
        """Open this file, with any that follow at once."""
        self._paths.append(Path(name))
        self._gathering.start()

    def _open_gathered(self) -> None:
        if self._welcome and _is_open(self._welcome) and "controller" not in vars(self._welcome):
            # The libraries are still loading, and asking for the controller would freeze the window until they have.
            self._gathering.start()
            return
        # Importing this at the top would load pandas before the first window shows.
        from percorrect.document.storage import ENDING

        paths, self._paths = self._paths, []
        groups = [[path] for path in paths if path.suffix == ENDING]
        for group in filter(None, [*groups, [path for path in paths if path.suffix != ENDING]]):
            welcome, self._welcome = self._welcome, None
            if welcome and _is_open(welcome) and _is_unused(welcome):
                welcome.controller.documents.open(group)
            else:
                Window.open(group)


def _is_open(window: Window) -> bool:
    return window in QApplication.topLevelWidgets() and window.isVisible()


def _is_unused(window: Window) -> bool:
    return not (window.controller.store.document.sources or window.controller.documents.loading.busy)
