"""The empty window."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from percorrect.loading.samples import Sample, samples
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import label, tip

_STARTS = {"paste": "Paste", "open": "Open a file…", "open_folder": "Open a folder…", "new": "Type a board"}


class Welcome(QWidget):
    """Says what to do first, and offers the samples."""

    def __init__(self, commands: dict[str, QAction], open_sample: Callable[[Sample], object]) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        icon = QLabel()
        icon.setPixmap(QApplication.windowIcon().pixmap(64, 64))
        title = label("Paste a leaderboard")
        title.setFont(theme.font(2.1, bold=True))
        keys = QKeySequence(QKeySequence.StandardKey.Paste).toString(QKeySequence.SequenceFormat.NativeText)
        how = label(
            f"Copy a table of models and their accuracy, with or without costs, and press {keys}.\n"
            "Or drop a CSV, a workbook or a folder of run logs here. Nothing leaves this computer.",
            "muted",
        )
        how.setFont(theme.font(1.1))
        how.setAlignment(Qt.AlignmentFlag.AlignCenter)
        starts = [_button(text, commands[name].trigger) for name, text in _STARTS.items()]
        starts[0].setObjectName("primary")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        tries = []
        for sample in samples():
            tries.append(_button(sample.title, lambda sample=sample: open_sample(sample)))
            tries[-1].setToolTip(tip(sample.credit))
        layout = QVBoxLayout(self)
        layout.setSpacing(12)
        layout.addStretch(3)
        for widget in (icon, title, how):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addSpacing(6)
        layout.addLayout(_row(starts))
        layout.addSpacing(28)
        layout.addWidget(label("Or try a sample", "muted"), alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addLayout(_row(tries))
        layout.addStretch(4)


def _button(text: str, run: Callable[..., object]) -> QPushButton:
    button = QPushButton(text)
    button.clicked.connect(lambda: run())
    return button


def _row(buttons: list[QPushButton]) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(8)
    row.addStretch()
    for button in buttons:
        row.addWidget(button)
    row.addStretch()
    return row
