"""The top of the window: the verdict, and the controls that change it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from percorrect.core.currencies import symbol
from percorrect.core.figures import plain
from percorrect.economics.assumptions import Basis
from percorrect.interpret.values.cells import read_amount
from percorrect.report import readings, verdict
from percorrect.ui.controls import theme
from percorrect.ui.controls.fields import Picker
from percorrect.ui.controls.scale import Scale
from percorrect.ui.controls.widgets import Line, label, tip
from percorrect.ui.panels.money import MoneyBox
from percorrect.ui.panels.slider import BandSlider
from percorrect.ui.state.store import Store

_BASES: tuple[tuple[str, Basis], ...] = (("cost per correct answer", "correct"), ("cost per task", "task"))


class Top(QFrame):
    """Verdict, slider, exact amount and basis. While a question is open, it takes their place. The height is fixed."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("top")
        self._store = store
        self.headline = Line("text", 1.55, bold=True)
        self.detail, self.insight, self.saving = Line("muted"), Line("muted"), Line("text")
        self.guess, self.questions = Line("text", bold=True), label(name="muted", wrap=True)
        self.questions.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.questions.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.amount = MoneyBox("Wrong-answer cost", store, lambda d, amount: d.with_workload(wrong_cost=amount))
        self.amount.setFont(theme.font(bold=True))
        self.amount.setFixedWidth(self.fontMetrics().horizontalAdvance("$000,000.00") + 10)
        self.amount.setToolTip(tip("What you lose on each wrong answer: rework, a refund, a customer's trust."))
        self.basis: Picker[Basis] = Picker(
            "Rank by", lambda basis: store.change("Basis", lambda d: d.with_workload(basis=basis))
        )
        self.basis.setToolTip(
            tip("Per correct answer: you need a number of right answers.\nPer task: each task is tried once.")
        )
        self.slider = BandSlider(store.report)
        self.slider.moved.connect(self.set_amount)
        self.slider.sliderPressed.connect(store.end_gesture)
        self.slider.sliderReleased.connect(store.end_gesture)

        controls = QGridLayout()
        controls.setContentsMargins(0, 7, 0, 0)
        controls.setSpacing(6)
        controls.addWidget(label("A wrong answer costs"), 0, 0, 1, 2)
        controls.addWidget(self.amount, 0, 2, Qt.AlignmentFlag.AlignRight)
        controls.addWidget(label("Rank by"), 1, 0)
        controls.addWidget(self.basis, 1, 1, 1, 2)
        controls.addWidget(self.slider, 0, 3, 2, 1, Qt.AlignmentFlag.AlignTop)
        controls.setColumnStretch(3, 1)
        self._pages = QStackedWidget()
        answered = self._page(self.detail, self.insight, self.saving)
        answered.addLayout(controls)
        self._page(self.guess, self.questions).setStretch(1, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 10, 8, 8)
        layout.setSpacing(1)
        layout.addWidget(self.headline)
        layout.addWidget(self._pages)
        self.setFixedHeight(self.sizeHint().height())
        store.drawn.connect(self._show_insight)

    def _page(self, *lines: QWidget) -> QVBoxLayout:
        layout = QVBoxLayout(page := QWidget())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for line in lines:
            layout.addWidget(line)
        self._pages.addWidget(page)
        return layout

    def set_amount(self, amount: float, gesture: object = "drag") -> None:
        """Change the cost of a wrong answer."""
        self.amount.setModified(False)
        self._store.change("Wrong-answer cost", lambda document: document.with_workload(wrong_cost=amount), gesture)

    def show_report(self, scale: Scale) -> None:
        """Follow the document."""
        report = self._store.report
        self._pages.setCurrentIndex(bool(report.questions))
        self.slider.show_report(report, scale)
        if report.questions:
            self.headline.setText(readings.headline(report))
            self.guess.setText(readings.said_back(report))
            self.questions.setText(readings.asked(report))
            return
        self.headline.setText(verdict.headline(report))
        self.detail.setText(verdict.detail(report))
        self._show_insight()
        self.saving.setText(verdict.saving(report))
        amount = report.ranking.wrong_cost
        text = report.round_money(amount) if amount % 1 else report.money(amount)
        self.amount.show_text(text if read_amount(text) == amount else symbol(report.currency) + plain(amount))
        self.basis.show_options(_BASES, report.ranking.basis)
        self.amount.setEnabled(report.priced)
        self.basis.setEnabled(report.priced)

    def _show_insight(self) -> None:
        report = self._store.report
        drawn = [verdict.sureness(report), verdict.tie(report)] if report.field.has_drawn else []
        self.insight.setText(" ".join(filter(None, [verdict.doubt(report), *drawn])))
