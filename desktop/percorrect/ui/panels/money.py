"""Amounts and currencies that may need an exchange rate first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from percorrect.catalog.exchange import with_rate
from percorrect.document.value import Document
from percorrect.edits import terms
from percorrect.ui.controls import prompts
from percorrect.ui.controls.fields import NumberBox
from percorrect.ui.state.store import Store


class MoneyBox(NumberBox):
    """An amount in the ranking's currency. One typed in another is converted, at a rate asked for if need be."""

    def __init__(
        self, name: str, store: Store, change: Callable[[Document, float | None], Document], hint: str = ""
    ) -> None:
        super().__init__(name, self._take, hint=hint)
        self._name, self._store, self._change = name, store, change

    def _take(self, amount: float | None) -> None:
        text, currency = self.text(), self._store.report.currency

        def changed(document: Document) -> Document:
            return self._change(document, amount and terms.in_own_currency(document, currency, amount, text))

        try:
            changed(self._store.document)
        except terms.NeedsRate as missing:
            rate = partial(with_rate, code=missing.code, currency=currency)
            ask_rate(self, missing, lambda given: self._store.change(self._name, lambda d: changed(rate(d, given))))
        else:
            self._store.change(self._name, changed)


def ask_rate(parent: QWidget, missing: terms.NeedsRate, accept: Callable[[float], object]) -> None:
    """Ask what one currency is worth in another."""
    prompts.ask_number(parent, "Exchange rate", f"What is 1 {missing.code} worth in {missing.currency}?", accept)


def report_in(parent: QWidget, store: Store, currency: str) -> None:
    """Report everything in another currency."""
    analysis, old = store.report.analysis, store.report.currency

    def change(rate: float | None) -> None:
        store.change("Currency", lambda document: terms.reported_in(document, analysis, currency, rate))

    if currency == old or store.document.terms.exchange.get(currency):
        change(None)
    else:
        ask_rate(parent, terms.NeedsRate(old, currency), change)
