"""A tab for each workload, and one for their plan. With one workload and no budget, there are none."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from percorrect.core.figures import shorten
from percorrect.document.value import Change
from percorrect.edits import workloads
from percorrect.ui.controls import prompts
from percorrect.ui.controls.widgets import add_item, popup_menu, tab_bar, tip
from percorrect.ui.state.store import Store

PLAN = "Plan"


class WorkloadTabs(QFrame):
    """The plan's tab is the last."""

    # The plan came to the front, or left it.
    turned = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("workloads")
        self._store = store
        self.shows_plan = False
        self.tabs = tab_bar("Workloads")
        self.tabs.setToolTip(tip("Double-click a workload to rename it, or right-click to remove it."))
        self.tabs.currentChanged.connect(self.turn_to)
        self.tabs.tabBarDoubleClicked.connect(self._rename)
        self.tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tabs.customContextMenuRequested.connect(self._menu)
        self.adding = QPushButton("Add a workload")
        self.adding.setObjectName("link")
        self.adding.clicked.connect(self.add)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 0, 14, 0)
        layout.addWidget(self.tabs)
        layout.addStretch()
        layout.addWidget(self.adding)
        self.hide()

    def show_report(self) -> None:
        """Follow the document."""
        document = self._store.report.document
        self.shows_plan &= document.has_plan
        self.setVisible(document.has_plan)
        titles = [shorten(name, 24).replace("&", "&&") for name in (*document.workload_names, PLAN)]
        self.tabs.blockSignals(True)
        if titles != [self.tabs.tabText(place) for place in range(self.tabs.count())]:
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles:
                self.tabs.addTab(title)
        self.tabs.setCurrentIndex(len(titles) - 1 if self.shows_plan else document.active)
        self.tabs.blockSignals(False)

    def turn_to(self, place: int) -> None:
        """Bring a workload to the front, or past the last of them, the plan."""
        self.shows_plan = place >= len(self._store.document.workloads)
        if not self.shows_plan:
            self._store.activate(place)
        self.turned.emit()

    def add(self) -> None:
        """Add a workload, and ask for its name."""
        self.shows_plan = False
        if self.plan("Add workload", workloads.added):
            self._rename(self._store.document.active)

    def plan(self, label: str, change: Change) -> bool:
        """Make a change that starts a plan, for which the work must be counted in tasks."""
        report = self._store.report
        rate = None if report.ranking.leader is None else float(report.field.rate[report.ranking.leader])
        return self._store.change(label, lambda document: change(workloads.in_tasks(document, rate)))

    def _rename(self, place: int) -> None:
        def accept(name: str) -> None:
            self._store.change("Rename workload", partial(workloads.renamed, index=place, name=name))

        if 0 <= place < len(names := self._store.document.workload_names):
            prompts.ask_text(self.window(), "Workload", "Its name, such as a team's:", names[place], accept)

    def _menu(self, at: QPoint) -> None:
        place, several = self.tabs.tabAt(at), len(self._store.document.workloads)
        if 0 <= place < several:
            menu = popup_menu(self)
            add_item(menu, "Rename…", partial(self._rename, place))
            remove = partial(self._store.change, "Remove workload", partial(workloads.removed, index=place))
            add_item(menu, "Remove", remove).setEnabled(several > 1)
            menu.popup(self.tabs.mapToGlobal(at))
