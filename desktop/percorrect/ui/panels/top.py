"""The top of the window: the verdict, and the controls that change it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from percorrect.core.currencies import symbol
from percorrect.core.figures import plain
from percorrect.economics.assumptions import Basis
from percorrect.interpret.values.cells import read_amount
from percorrect.report import readings
from percorrect.ui.controls import theme
from percorrect.ui.controls.fields import NumberBox, Picker
from percorrect.ui.controls.scale import Scale
from percorrect.ui.controls.widgets import label, tip
from percorrect.ui.panels.money import MoneyBox
from percorrect.ui.panels.slider import BandSlider
from percorrect.ui.panels.words import Words
from percorrect.ui.state.store import Store

_BASES: tuple[tuple[str, Basis], ...] = (("cost per correct answer", "correct"), ("cost per task", "task"))
# Beside a volume, the basis is its unit.
UNITS: tuple[tuple[str, Basis], ...] = (("correct answers", "correct"), ("tasks, each tried once", "task"))


class Top(QFrame):
    """Verdict, slider, exact amount and basis. The height is fixed, so nothing below ever moves."""

    # A name that `Workspace.show_view` knows.
    view_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("top")
        self._store = store
        self.words = Words(store)
        self.words.view_wanted.connect(self.view_wanted)
        self.amount = MoneyBox("Wrong-answer cost", store, lambda d, own: d.with_workload(wrong_cost=own), "Set it")
        self.amount.setFont(theme.font(bold=True))
        self.amount.setToolTip(tip("What you lose on each wrong answer: rework, a refund, a customer's trust."))
        self.work_out = QPushButton("Work it out")
        self.work_out.setObjectName("link")
        self.work_out.setCursor(Qt.CursorShape.PointingHandCursor)
        self.work_out.clicked.connect(lambda: self.view_wanted.emit("harm"))
        self.volume = NumberBox(
            "Monthly volume",
            lambda own: store.change("Volume", lambda d: d.with_workload(volume=own)),
            low=1,
            hint="Set it",
        )
        for box in (self.amount, self.volume):
            box.setFixedWidth(self.fontMetrics().horizontalAdvance("$000,000.00") + 10)
        self.basis: Picker[Basis] = Picker(
            "Rank by", lambda basis: store.change("Basis", lambda d: d.with_workload(basis=basis))
        )
        self.basis.setToolTip(
            tip("Per correct answer: you need a number of right answers.\nPer task: each task is tried once.")
        )
        self.basis.setFixedWidth(self.fontMetrics().horizontalAdvance(_BASES[0][0]) + 42)
        self._before_basis = label("Rank by")
        self.slider = BandSlider(store.report)
        self.slider.moved.connect(self.set_amount)
        self.slider.sliderPressed.connect(store.end_gesture)
        self.slider.sliderReleased.connect(store.end_gesture)

        self._controls = QWidget()
        controls = QGridLayout(self._controls)
        controls.setContentsMargins(0, 6, 0, 0)
        controls.setSpacing(4)
        controls.addLayout(_row(label("A wrong answer costs"), self.amount, self.work_out), 0, 0)
        controls.addLayout(_row(self._before_basis, self.volume, self.basis), 1, 0)
        controls.addWidget(self.slider, 0, 1, 2, 1, Qt.AlignmentFlag.AlignTop)
        controls.setColumnStretch(1, 1)
        widest = self.volume.width() + self.basis.width() + self.fontMetrics().horizontalAdvance("A month") + 20
        controls.setColumnMinimumWidth(0, widest)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 10, 8, 8)
        layout.setSpacing(1)
        layout.addWidget(self.words)
        layout.addWidget(self._controls)
        layout.addStretch()
        self.setFixedHeight(self.sizeHint().height())
        # Open questions take the place of the second line and the controls.
        self.questions = label(name="muted", wrap=True)
        self.questions.setParent(self)
        self.questions.setAlignment(Qt.AlignmentFlag.AlignTop)

    def resizeEvent(self, _: QResizeEvent) -> None:
        words = self.words.geometry()
        top = words.top() + self.words.headline.height() + self.words.facts.height() + 4
        self.questions.setGeometry(words.left(), top, words.width(), self.height() - top)

    def set_amount(self, amount: float, gesture: object = "drag") -> None:
        """Change the cost of a wrong answer."""
        self.amount.setModified(False)
        self._store.change("Wrong-answer cost", lambda document: document.with_workload(wrong_cost=amount), gesture)

    def show_report(self, scale: Scale) -> None:
        """Follow the document."""
        report = self._store.report
        amount, volume = report.workload.wrong_cost, report.workload.volume
        self.words.show_report()
        self.slider.show_report(report, scale)
        self._controls.setVisible(not report.questions)
        self.questions.setVisible(bool(report.questions))
        self.questions.setText(readings.under_headline(report))
        text = "" if amount is None else report.round_money(amount) if amount % 1 else report.money(amount)
        is_exact = amount is None or plain(read_amount(text) or 0) == plain(amount)
        self.amount.show_text(text if is_exact else symbol(report.currency) + plain(amount or 0))
        self.amount.beckon(amount is None and report.priced)
        is_counted = bool(volume) or report.document.has_plan
        self._before_basis.setText("A month" if is_counted else "Rank by")
        self.volume.setVisible(is_counted)
        self.volume.beckon(not volume)
        self.volume.show_text(f"{volume:,.12g}" if volume else "")
        self.basis.show_options(UNITS[report.document.has_plan :] if is_counted else _BASES, report.ranking.basis)
        for control in (self.amount, self.work_out, self.basis):
            control.setEnabled(report.priced)


def _row(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(6)
    for widget in widgets:
        row.addWidget(widget)
    row.addStretch()
    return row
