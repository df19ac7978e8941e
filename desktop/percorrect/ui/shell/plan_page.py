"""The Plan tab: what each workload gets, and the budget that decides it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from percorrect.report import plan_tables
from percorrect.report.plan import Plan
from percorrect.ui.charts.budget import BudgetChart
from percorrect.ui.controls import theme
from percorrect.ui.controls.bars import LinkLabel
from percorrect.ui.controls.widgets import Line, card, label
from percorrect.ui.panels.money import MoneyBox
from percorrect.ui.panels.plan_tables import PlanTables
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store


class PlanPage(QWidget):
    """Kept up to date only while it is in front."""

    # A workload's index.
    workload_wanted = Signal(int)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._plan: Plan | None = None
        self._planning = Lane(self)
        self._planning.failed.connect(store.failed)
        self.headline, self.lines = Line("text", 1.55, bold=True), (Line("muted"), Line("muted"))
        self.budget = MoneyBox("Budget", store, lambda document, amount: replace(document, budget=amount), "none")
        self.budget.setFont(theme.font(bold=True))
        self.budget.setFixedWidth(self.fontMetrics().horizontalAdvance("$000,000,000.00"))
        self.tables, self.chart, self.lacking = PlanTables(), BudgetChart(store.report), LinkLabel()
        self.lacking.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.tables.opened.connect(self.workload_wanted)
        self.chart.dragged.connect(self._drag)
        self.chart.released.connect(store.end_gesture)

        top, row = QFrame(), QHBoxLayout()
        top.setObjectName("top")
        for widget in (label("The vendors' bill may be at most"), self.budget, label("a month")):
            row.addWidget(widget)
        row.addStretch()
        row.setSpacing(6)
        words = QVBoxLayout(top)
        words.setContentsMargins(20, 10, 8, 8)
        words.setSpacing(1)
        for line in (self.headline, *self.lines):
            words.addWidget(line)
        words.addLayout(row)
        scroll = QScrollArea()
        scroll.setWidgetResizable(True)
        scroll.setWidget(self.tables)
        self._cards, body = [], QHBoxLayout()
        body.setContentsMargins(10, 8, 10, 0)
        body.setSpacing(8)
        self.lacking.setContentsMargins(10, 6, 10, 0)
        for part, share in ((scroll, 60), (self.chart, 40)):
            frame, inner = card()
            inner.addWidget(part)
            body.addWidget(frame, share)
            self._cards.append(frame)
            frame.hide()
        body.addWidget(self.lacking)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(top)
        layout.addLayout(body, 1)

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        plan = self._plan.following(report) if self._plan else Plan(report)
        self.budget.show_text("" if plan.budget is None else report.round_money(plan.budget))

        def work() -> list[plan_tables.Table]:
            return [] if plan.lacking else plan_tables.tables(plan)

        if self._plan and plan.reports is self._plan.reports:
            # Only the budget has moved.
            self._planning.cancel()
            self._show(plan, work())
        else:
            self._planning.run("", work, partial(self._show, plan), cells=len(report.candidates) * len(plan.reports))
        if self._planning.busy:
            self.headline.setText("Working out the plan…")

    def _show(self, plan: Plan, tables: list[plan_tables.Table]) -> None:
        self._plan = plan
        self.headline.setText(plan.headline())
        said = ["", ""] if plan.lacking else [plan.about_budget(), plan.against_today()]
        for line, text in zip(self.lines, said, strict=True):
            line.setText(text)
        self.lacking.setVisible(bool(plan.lacking))
        for frame in self._cards:
            frame.setVisible(not plan.lacking)
        if plan.lacking:
            go = self.workload_wanted.emit
            self.lacking.say([(why, [("Go there", partial(go, index))]) for index, why in plan.lacking], "<p>")
        else:
            self.tables.show_tables(tables)
            self.chart.show_plan(plan)

    def _drag(self, amount: float) -> None:
        self.budget.setModified(False)
        self._store.change("Budget", lambda document: replace(document, budget=amount), "budget")
