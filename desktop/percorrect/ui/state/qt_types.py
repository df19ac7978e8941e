"""Making Qt's Python types on the UI thread.

PySide makes each type when it is first named. If one thread is halfway through that while another meets an object of
the type, the process crashes. So no other thread may import code that uses Qt until all of them have been made.
"""

import time
from collections.abc import Callable

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QTimer

_SECONDS_AT_ONCE = 0.008
_unmade = [(module, name) for module in (QtWidgets, QtGui, QtCore) for name in dir(module)]


def make_all() -> None:
    """Make at once those that are left."""
    while _unmade:
        getattr(*_unmade.pop())


def make_gradually(owner: QObject, then: Callable[[], object]) -> None:
    """Make a few at a time, between the window's other work."""
    end = time.perf_counter() + _SECONDS_AT_ONCE
    while _unmade and time.perf_counter() < end:
        getattr(*_unmade.pop())
    if _unmade:
        QTimer.singleShot(0, owner, lambda: make_gradually(owner, then))
    else:
        then()
