"""The window's content once there is a document: verdict, reading bar, grid, side panel and notes, kept in step.

What the first view does not show is imported and built when it is first used.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from percorrect.core.roles import Role
from percorrect.ui.charts.panel import ChartPanel
from percorrect.ui.controls import prompts
from percorrect.ui.controls.scale import Scale
from percorrect.ui.grid.filtering import ask_filter
from percorrect.ui.grid.sheets import DATA, Sheets
from percorrect.ui.panels.notes import Notes
from percorrect.ui.panels.reading_bar import ReadingBar
from percorrect.ui.panels.top import Top
from percorrect.ui.panels.workload_tabs import WorkloadTabs
from percorrect.ui.state.store import Store

if TYPE_CHECKING:
    from percorrect.ui.panels.assumptions import AssumptionsPanel
    from percorrect.ui.shell.dialogs import Dialog
    from percorrect.ui.shell.plan_page import PlanPage


class Workspace(QWidget):
    """Every part reads the store's report; only the scale and the selection are passed between them."""

    def __init__(self, store: Store, actions: Mapping[str, QAction], parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
        self._assumptions_action = actions["assumptions"]
        self.scale = Scale()
        self._fitted_to: object = None
        self.top, self.bar, self.notes = Top(store), ReadingBar(store), Notes(store)
        self.sheets, self.charts = Sheets(store, actions), ChartPanel(store)
        self.assumptions: AssumptionsPanel | None = None
        self.dialogs: dict[str, Dialog] = {}
        self.workloads, self._ranking_page = WorkloadTabs(store), QWidget(self)
        self.splitter = QSplitter(Qt.Orientation.Horizontal, self._ranking_page)
        self._side = QStackedWidget(self.splitter)
        self._layout = QVBoxLayout(self)
        self._lay_out()

        store.changed.connect(self._show_report)
        self.workloads.turned.connect(self._show_report)
        self.sheets.selected.connect(self._show_charts)
        for part in (self.top, self.bar, self.notes):
            part.view_wanted.connect(self.show_view)
        self.bar.pointed.connect(self.sheets.point_at)
        self.charts.winners.dragged.connect(self.top.set_amount)
        self.charts.winners.released.connect(store.end_gesture)
        for chart in self.charts.charts.values():
            chart.picked.connect(self.sheets.pick)

    def _lay_out(self) -> None:
        """The containers are in place already, since Qt styles a widget anew each time that one above it is moved."""
        self._side.addWidget(self.charts)
        self.splitter.insertWidget(0, self.sheets)
        self.splitter.setHandleWidth(8)
        self.splitter.setChildrenCollapsible(False)
        for place, share in enumerate((66, 34)):
            self.splitter.setStretchFactor(place, share)
        self.splitter.setSizes([6600, 3400])
        if isinstance(saved := QSettings().value("splitter"), QByteArray):
            self.splitter.restoreState(saved)
        self.splitter.splitterMoved.connect(lambda: QSettings().setValue("splitter", self.splitter.saveState()))
        body, page = QVBoxLayout(), QVBoxLayout(self._ranking_page)
        body.setContentsMargins(10, 8, 10, 0)
        body.setSpacing(6)
        body.addWidget(self.splitter, 1)
        body.addWidget(self.notes)
        for layout in (page, self._layout):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        page.addWidget(self.top)
        page.addWidget(self.bar)
        page.addLayout(body, 1)
        self._layout.addWidget(self.workloads)
        self._layout.addWidget(self._ranking_page, 1)

    @cached_property
    def plan(self) -> PlanPage:
        """The Plan tab's page, made when it is first needed."""
        from percorrect.ui.shell.plan_page import PlanPage

        page = PlanPage(self._store)
        page.workload_wanted.connect(self.workloads.turn_to)
        self._layout.addWidget(page, 1)
        return page

    def ask_budget(self) -> None:
        """Go to the plan's budget. A single workload has a plan only once it has a budget, so that is asked for."""

        def start(amount: float) -> None:
            self.workloads.plan("Budget", lambda document: replace(document, budget=amount))
            self.ask_budget()

        if self._store.document.has_plan:
            self.workloads.turn_to(len(self._store.document.workloads))
            self.plan.budget.setFocus()
        else:
            prompts.ask_number(
                self, "Budget", f"The most to pay vendors a month, in {self._store.report.currency}:", start
            )

    def warm_up(self) -> None:
        """Use an idle moment for what the first ranking would otherwise wait for."""
        self.ensurePolished()
        self.charts.warm_up()

    def show_assumptions(self, shown: bool) -> None:
        """Put the Assumptions panel in the charts' place, or the charts back."""
        if self.assumptions is None:
            from percorrect.ui.panels.assumptions import AssumptionsPanel

            self.assumptions = AssumptionsPanel(self._store)
            self.assumptions.view_wanted.connect(self.show_view)
            self._side.addWidget(self.assumptions)
        self._side.setCurrentWidget(self.assumptions if shown else self.charts)
        self._show_report()

    def show_view(self, name: str) -> None:
        """Go to where a notice points."""
        if name == "unranked":
            self.sheets.show_unranked()
        elif name == "workload":
            self.workloads.add()
        elif name == "budget":
            self.ask_budget()
        elif name == "volume":
            self._assumptions_action.setChecked(True)
            self.show_assumptions(True)
            self.assumptions.focus_on("Monthly volume") if self.assumptions else None
        elif name == "data":
            self.sheets.tabs.setCurrentIndex(DATA)
        elif name == "versions":
            for source in [own for own in self._store.report.sources if Role.VERSION in own.columns][:1]:
                ask_filter(self, self._store, source, source.columns.id(Role.VERSION))
        else:
            if name not in self.dialogs:
                from percorrect.ui.shell.dialogs import DIALOGS

                self.dialogs[name] = DIALOGS[name](self._store, self)
            self.dialogs[name].show_report()
            self.dialogs[name].show()
            self.dialogs[name].activateWindow()

    def next_pane(self) -> None:
        """Move the keyboard to the next part of the window, since Tab stays inside a sheet."""
        stops: list[QWidget] = [self.workloads, self.top.slider, self.bar, self.sheets.view, self._side, self.notes]
        stops += [self.plan.budget, self.plan.chart] if self.workloads.shows_plan else []
        stops = [stop for stop in stops if stop.isVisible() and stop.isEnabled()]
        focus = self.window().focusWidget()
        here = next((n for n, stop in enumerate(stops) if focus and (stop is focus or stop.isAncestorOf(focus))), -1)
        stop = stops[(here + 1) % len(stops)]
        inside = (
            w
            for w in (stop, *stop.findChildren(QWidget))
            if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus
        )
        next(inside, stop).setFocus(Qt.FocusReason.TabFocusReason)

    def _show_report(self) -> None:
        self.workloads.show_report()
        self._ranking_page.setVisible(not self.workloads.shows_plan)
        if self.workloads.shows_plan or "plan" in vars(self):
            self.plan.setVisible(self.workloads.shows_plan)
        if self.workloads.shows_plan:
            self.plan.show_report()
        else:
            self._show_ranking()
        for dialog in self.dialogs.values():
            if dialog.isVisible():
                dialog.show_report()

    def _show_ranking(self) -> None:
        report = self._store.report
        # The track keeps its range under a drag, and grows only for an amount typed beyond its end.
        fitted_to = (report.field, report.ranking.basis, report.ranking.review_cost)
        if fitted_to != self._fitted_to or report.ranking.wrong_cost > 10.0**self.scale.high:
            self._fitted_to, self.scale = fitted_to, Scale.fitted(report)
        self.top.show_report(self.scale)
        self.bar.show_report()
        self.notes.show_report()
        self.sheets.show_report()
        self._show_charts()
        if self.assumptions and self._side.currentWidget() is self.assumptions:
            self.assumptions.show_report()

    def _show_charts(self) -> None:
        self.charts.show_report(self.scale, self.sheets.candidates())
