"""A slider for each benchmark, category or source that a workload can be mixed from."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLabel, QSlider, QVBoxLayout, QWidget

from percorrect.catalog.parts import parts_of
from percorrect.core.figures import percent, shorten
from percorrect.document.workload import Mix
from percorrect.edits.workloads import reweighed
from percorrect.ui.controls.widgets import label
from percorrect.ui.state.store import Store

_ABOUT = "How much of this work is like each of these? A model is ranked only if it has figures for all that count."
_NOTHING = "There is nothing to mix. That takes several benchmarks, a log's categories, or several files."


class MixDialog(QDialog):
    """Stays open beside the window, which ranks again as a slider moves."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mix")
        self._store = store
        self._read_from: object = None
        self.sliders: dict[str, QSlider] = {}
        self._shares: dict[str, QLabel] = {}
        self._about, self._rows = label(wrap=True), QGridLayout()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.evenly = buttons.addButton("Mix evenly", QDialogButtonBox.ButtonRole.ResetRole)
        self.evenly.clicked.connect(lambda: self._set(tuple((name, 1 / len(self.sliders)) for name in self.sliders)))
        self.unmix = buttons.addButton("No mix", QDialogButtonBox.ButtonRole.ResetRole)
        self.unmix.clicked.connect(lambda: self._set(()))
        layout = QVBoxLayout(self)
        layout.addWidget(self._about)
        layout.addLayout(self._rows)
        layout.addStretch()
        layout.addWidget(buttons)
        self.setMinimumWidth(460)

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        plain, weights = report.catalog.plain, dict(report.workload.mix)
        if (plain, weights.keys()) != self._read_from:
            self._read_from = plain, weights.keys()
            names = list(dict.fromkeys([*(part.name for part in parts_of(plain).values()), *weights]))
            if names != list(self.sliders):
                self._lay_out(names)
        total = sum(weights.values()) or 1
        for name, slider in self.sliders.items():
            slider.blockSignals(True)
            slider.setValue(round(100 * weights.get(name, 0) / total))
            slider.blockSignals(False)
            self._shares[name].setText(percent(weights.get(name, 0) / total, 0))
        self._about.setText(_ABOUT if len(self.sliders) > 1 else _NOTHING)
        self.evenly.setEnabled(len(self.sliders) > 1)
        self.unmix.setEnabled(bool(weights))

    def _lay_out(self, names: list[str]) -> None:
        while item := self._rows.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        self.sliders, self._shares = {}, {}
        for row, name in enumerate(names):
            slider = self.sliders[name] = QSlider(Qt.Orientation.Horizontal)
            slider.setRange(0, 100)
            slider.setAccessibleName(name)
            slider.valueChanged.connect(partial(self._move, name))
            slider.sliderReleased.connect(self._store.end_gesture)
            share = self._shares[name] = label()
            share.setFixedWidth(self.fontMetrics().horizontalAdvance("100% "))
            for column, widget in enumerate((label(shorten(name, 32)), slider, share)):
                self._rows.addWidget(widget, row, column)

    def _move(self, name: str, value: int) -> None:
        weights = dict(self._store.document.workload.mix)
        self._set(reweighed(tuple((own, weights.get(own, 0.0)) for own in self.sliders), name, value / 100), name)

    def _set(self, mix: Mix, gesture: object = None) -> None:
        self._store.change("Mix", lambda document: document.with_workload(mix=mix), gesture and ("mix", gesture))
