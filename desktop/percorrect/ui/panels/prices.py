"""The table of token prices, with where each came from."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from percorrect.core.errors import InputError
from percorrect.core.figures import abridged, plain
from percorrect.document.terms import Price
from percorrect.edits import terms
from percorrect.edits.typed import typed_currency, typed_number
from percorrect.report import prices
from percorrect.report.prices import Line
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import label, tip
from percorrect.ui.state.jobs import Lane
from percorrect.ui.state.store import Store

_TITLES = ("Model", "Price from", "Currency", "Input", "Output", "Cached input", "Cache write")
_ORIGIN, _CURRENCY, _FIRST_PRICE = 1, 2, 3
_ABOUT = (
    "Prices per million tokens, before any discount. Type your own to use it in place of the others; clear its input "
    "and output to go back. A blank cache price is the input's."
)


class PricesDialog(QDialog):
    """Stays open beside the window, so that the ranking can be seen to follow."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Token prices")
        self._store = store
        self._lines: list[Line] = []
        self._catalog: object = None
        self.lane = Lane(self)
        self.table = QTableWidget(0, len(_TITLES))
        self.table.setAccessibleName("Token prices")
        self.table.setHorizontalHeaderLabels(list(_TITLES))
        self.table.verticalHeader().hide()
        self.table.setWordWrap(False)
        for column in range(_CURRENCY):
            self.table.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.table.itemChanged.connect(self._edited)
        self._about = label(_ABOUT, "muted", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        buttons.buttons()[0].setProperty("autoDefault", False)
        layout = QVBoxLayout(self)
        for widget in (self._about, self.table, buttons):
            layout.addWidget(widget)
        self.resize(1100, 420)

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        if report.catalog is not self._catalog:
            self._catalog = report.catalog
            self.lane.start("", partial(prices.listing, report), self._fill)

    def _fill(self, lines: list[Line]) -> None:
        self._lines = lines
        self._about.setText(
            _ABOUT if lines else "Nothing here is priced by its tokens. Give the tokens of a task to estimate."
        )
        self.table.blockSignals(True)
        self.table.setRowCount(0)
        self.table.setRowCount(len(lines))
        for row, line in enumerate(lines):
            price = line.quote.price if line.quote else None
            parts = (price.input, price.output, price.cached, price.cache_write) if price else (None,) * 4
            origin = prices.origin(line.quote) if line.quote else "no match: type a price"
            texts = [line.name, origin, price.currency if price else self._store.report.currency]
            for column, text in enumerate([*texts, *("" if part is None else plain(part) for part in parts)]):
                item = QTableWidgetItem(text)
                if column < _CURRENCY:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                else:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                    item.setForeground(theme.colours["text" if line.is_own else "muted"])
                self.table.setItem(row, column, item)
            self._offer_alias(row, line)
        self.table.blockSignals(False)

    def _offer_alias(self, row: int, line: Line) -> None:
        if other := line.alias or line.suggestion:
            text = f"Taken as {abridged(other, 24)}. Undo" if line.alias else f"Is it {abridged(other, 24)}? Accept"
            button = QPushButton(text.replace("&", "&&"))
            button.setToolTip(tip(other))
            button.setProperty("autoDefault", False)
            change = partial(terms.with_alias, name=line.name, other=None if line.alias else other)
            button.clicked.connect(lambda: self._store.change("Same model", change))
            self.table.setCellWidget(row, _ORIGIN, button)

    def _edited(self, item: QTableWidgetItem) -> None:
        cells = (self.table.item(item.row(), column) for column in range(_CURRENCY, len(_TITLES)))
        code, *texts = (cell.text() if cell else "" for cell in cells)
        try:
            given, output, cached, written = map(typed_number, texts)
        except InputError as error:
            self._about.setText(str(error))
            return
        self._about.setText(_ABOUT if (given is None) == (output is None) else "A price needs both input and output.")
        currency = typed_currency(" ".join(texts), typed_currency(code, self._store.report.currency))
        price = None if given is None or output is None else Price(given, output, cached, written, currency)
        if (given is None) == (output is None):
            self._store.change("Price", partial(terms.with_price, name=self._lines[item.row()].name, price=price))
