"""Building and finding chains."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QWidget

from percorrect.catalog.roster import written
from percorrect.core.figures import exact_percent
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code, Level, Notice
from percorrect.document.value import Chain, Document
from percorrect.economics.chains import MOST_STEPS
from percorrect.report import chains
from percorrect.ui.controls.fields import NumberBox, Picker
from percorrect.ui.controls.widgets import label
from percorrect.ui.panels.money import MoneyBox
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store


class ChainsDialog(QDialog):
    """A ticked chain is a candidate in the ranking."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Chains: try one model, and on failure another")
        self._store = store
        self._offered: set[Chain] = set()
        self._picked: list[int | None] = [None] * MOST_STEPS
        self._listed: dict[Chain, str] = {}
        self._searched: object = None
        self._catalog: object = None
        self.lane = Lane(self)
        self.message, self._assumption = label(wrap=True), label(name="muted", wrap=True)
        self.lane.failed.connect(self.message.setText)
        self.steps = [Picker(f"Step {step + 1}", partial(self._pick, step)) for step in range(MOST_STEPS)]
        self.add, self.search = QPushButton("&Add"), QPushButton("&Find chains")
        self.add.clicked.connect(self._add)
        self.search.clicked.connect(self.find_chains)
        self.cost = MoneyBox(
            "The check costs", store, lambda d, cost: replace(d, check=replace(d.check, cost=cost)), hint="not given"
        )
        self.misses = NumberBox("The check misses", self._set_miss_rate, high=100, hint="not given")
        self.list = QListWidget()
        self.list.setAccessibleName("Chains")
        self.list.setWordWrap(True)
        self.list.setSpacing(3)
        self.list.itemChanged.connect(self._ticked, Qt.ConnectionType.QueuedConnection)
        row = QHBoxLayout()
        for widget in (*self.steps, self.add, self.search):
            row.addWidget(widget, isinstance(widget, Picker))
            widget.setProperty("autoDefault", False)
        form = QFormLayout(self)
        form.addRow(row)
        form.addRow(self.message)
        form.addRow(self.list)
        form.addRow("Each check for failure costs", self.cost)
        form.addRow("Failures that it misses", self.misses)
        form.addRow(self._assumption)
        self.resize(760, 420)

    def show_report(self) -> None:
        """Follow the document."""
        report, document = self._store.report, self._store.report.document
        found = report.candidates
        # What a search found holds only for the results and the check that it was made with.
        if (basis := (report.catalog, document.terms, document.check, document.name_filter)) != self._searched:
            self._searched, self._listed = basis, {}
            self._picked = [None] * MOST_STEPS if report.catalog is not self._catalog else self._picked
            self._catalog = report.catalog
            self.lane.cancel()
            self.message.clear()
        options = [(found.names[row], int(found.entries[row])) for row in chains.steps(report)[:300]]
        for step, (picker, title) in enumerate(zip(self.steps, ("Try…", "then…", "and last (optional)…"), strict=True)):
            if self._picked[step] not in dict(options).values():
                self._picked[step] = None
            picker.show_options([(title, None), *options], self._picked[step])
        self.add.setEnabled(2 <= len(self._chain()) == len(set(self._chain())))
        if not options:
            self.message.setText(chains.NEEDS_TASKS)
        cost, misses = document.check.cost, document.check.miss_rate
        self.cost.show_text("" if cost is None else report.round_money(cost))
        self.misses.show_text("" if misses is None else exact_percent(misses))
        self._assumption.setText(
            report.say(Notice(Level.NOTE, Code.CHAIN_CHECK, cost=cost or 0.0, miss_rate=misses or 0.0))
        )
        for chain in document.chains:
            self._listed.setdefault(chain, written(ModelName("", steps=chain)))
        self.list.blockSignals(True)
        while self.list.count() > len(self._listed):
            self.list.takeItem(0)
        for place, (chain, text) in enumerate(self._listed.items()):
            item = self.list.item(place) or QListWidgetItem(self.list)
            item.setText(text)
            item.setCheckState(Qt.CheckState.Checked if chain in document.chains else Qt.CheckState.Unchecked)
        self.list.blockSignals(False)

    def find_chains(self) -> None:
        """Search in the background."""
        self.message.setText("Searching…")
        self.lane.start("", partial(chains.find, self._store.report), self._found)

    def _found(self, offers: list[chains.Offer]) -> None:
        self._listed = {offer.steps: self._store.report.say(offer.notice) for offer in offers}
        self._offered |= set(self._listed)
        self.message.setText("Tick a chain to rank it." if offers else "No chain improves the frontier.")
        self.show_report()

    def _chain(self) -> Chain:
        return tuple(self._store.report.analysis.selection.name(entry) for entry in self._picked if entry is not None)

    def _pick(self, step: int, entry: int | None) -> None:
        self._picked[step] = entry
        self.show_report()

    def _add(self) -> None:
        self._store.change("Add chain", partial(Document.with_chains, added=[self._chain()]))

    def _ticked(self) -> None:
        ticked = [
            chain for n, chain in enumerate(self._listed) if self.list.item(n).checkState() == Qt.CheckState.Checked
        ]

        def change(document: Document) -> Document:
            kept = replace(document, chains=tuple(chain for chain in document.chains if chain in ticked))
            return kept.with_chains(self._offered & set(ticked), found=True).with_chains(ticked)

        self._store.change("Chains", change)

    def _set_miss_rate(self, percent: float | None) -> None:
        self._store.change("Check", lambda d: replace(d, check=replace(d.check, miss_rate=percent and percent / 100)))
