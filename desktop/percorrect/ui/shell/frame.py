"""The parts of a window that are there before its controller is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from percorrect.ui.controls.bars import Banner
from percorrect.ui.controls.widgets import TextBox


@dataclass(frozen=True)
class Frame:
    """What a controller may use of its window."""

    window: QMainWindow
    # By a command's name.
    actions: Mapping[str, QAction]
    pages: QStackedWidget
    filter: TextBox
    banner: Banner
    # For the offer of recovered work, so that no other message takes its place.
    rescue: Banner
    open_another: Callable[[], object]
