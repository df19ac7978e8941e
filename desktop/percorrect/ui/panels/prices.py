"""The table of token prices."""

from dataclasses import astuple
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from percorrect.core.errors import InputError
from percorrect.core.figures import plain
from percorrect.document.value import Document, Price
from percorrect.interpret import extras
from percorrect.interpret.prices import Listed, list_price
from percorrect.report.report import Report
from percorrect.ui.controls import theme
from percorrect.ui.controls.fields import typed_number
from percorrect.ui.controls.widgets import label
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store

_TITLES = ("Model", "Priced as", "Input", "Output", "Cached input", "Cache write")
_FIRST_PRICE, _MOST_MODELS = 2, 500
_ABOUT = (
    "Prices per million tokens. List prices, in US dollars, are used where a log has no cost. Type your own to "
    "reprice a model whatever was logged; clear its input and output to go back. A blank cache price is the input's."
)


def _look_up(report: Report) -> dict[str, Listed | None]:
    """The list price of each model that has tokens, on its run's day."""
    models = dict.fromkeys(name for view in report.analysis.reading.views for name in view.token_models())
    found = report.analysis.reading.candidates
    days = None if report.document.logs.reprice else found.extras.get(extras.DAY)

    def price(model: str) -> Listed | None:
        rows = np.flatnonzero([model in name for name in found.names[:_MOST_MODELS]])
        return list_price(model, days[rows[0]].item() if days is not None and len(rows) else None)

    return {model: price(model) for model in list(models)[:_MOST_MODELS]}


class PricesDialog(QDialog):
    """Stays open beside the window, so that the ranking can be seen to follow."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Token prices")
        self._store = store
        self._listed: dict[str, Listed | None] = {}
        self._reading: object = None
        self.lane = Lane(self)
        self.table = QTableWidget(0, len(_TITLES))
        self.table.setAccessibleName("Token prices")
        self.table.setHorizontalHeaderLabels(list(_TITLES))
        self.table.verticalHeader().hide()
        self.table.setWordWrap(False)
        for column in range(_FIRST_PRICE):
            self.table.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.table.itemChanged.connect(self._edited)
        self._about = label(_ABOUT, "muted", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        buttons.buttons()[0].setProperty("autoDefault", False)
        layout = QVBoxLayout(self)
        for widget in (self._about, self.table, buttons):
            layout.addWidget(widget)
        self.resize(940, 340)

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        if report.analysis.reading is not self._reading:
            self._reading = report.analysis.reading
            self.lane.start("", partial(_look_up, report), self._fill)

    def _fill(self, listed: dict[str, Listed | None]) -> None:
        self._listed, own = listed, self._store.document.logs.prices
        self._about.setText(_ABOUT if listed else "No table here has input and output token counts to price.")
        self.table.blockSignals(True)
        self.table.setRowCount(len(listed))
        for row, (model, entry) in enumerate(listed.items()):
            price = own.get(model) or (entry.price if entry else None)
            origin = "your price" if model in own else entry.model if entry else "no match: type a price"
            amounts = ["" if amount is None else plain(amount) for amount in (astuple(price) if price else [None] * 4)]
            for column, text in enumerate([model, origin, *amounts]):
                item = QTableWidgetItem(text)
                if column < _FIRST_PRICE:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                else:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                    item.setForeground(theme.colours["text" if model in own else "muted"])
                self.table.setItem(row, column, item)
        self.table.blockSignals(False)

    def _edited(self, item: QTableWidgetItem) -> None:
        model = list(self._listed)[item.row()]
        cells = (self.table.item(item.row(), column) for column in range(_FIRST_PRICE, len(_TITLES)))
        try:
            given, output, cached, written = (typed_number(cell.text() if cell else "", 0, 1e15) for cell in cells)
        except InputError as error:
            self._about.setText(str(error))
            return
        self._about.setText(_ABOUT if (given is None) == (output is None) else "A price needs both input and output.")
        prices = {name: price for name, price in self._store.document.logs.prices.items() if name != model}
        if given is not None and output is not None:
            prices[model] = Price(given, output, cached, written)
        if (given is None) == (output is None):
            self._store.change("Price", partial(Document.with_logs, prices=prices))
