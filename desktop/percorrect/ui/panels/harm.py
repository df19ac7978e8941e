"""Working out what a wrong answer costs, from what it leads to."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from percorrect.core.figures import exact_percent, plain
from percorrect.document.value import Document
from percorrect.document.workload import Harm
from percorrect.ui.controls import theme
from percorrect.ui.controls.fields import NumberBox
from percorrect.ui.controls.widgets import label
from percorrect.ui.panels.money import MoneyBox
from percorrect.ui.state.store import Store


class HarmDialog(QDialog):
    """Stays open beside the window, so that the ranking can be seen to follow."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("What a wrong answer costs")
        self._store = store
        self.minutes = self._box("Minutes of rework", lambda harm, number: harm._replace(minutes=number))
        self.rate = self._money("Hourly rate", lambda harm, amount: harm._replace(hourly_rate=amount))
        self.slipping = self._box("Share that slips through", lambda harm, own: harm._replace(slipping=own / 100), 100)
        self.damage = self._money("Damage from each", lambda harm, amount: harm._replace(damage=amount))
        self.review = MoneyBox("Review cost", store, lambda d, amount: d.with_workload(review_cost=amount), "none")
        self.sum = label(wrap=True)
        self.sum.setFont(theme.font(bold=True))
        form = QFormLayout(self)
        for heading, boxes in (
            ("A wrong answer that is caught", [self.minutes, self.rate]),
            ("One that is not", [self.slipping, self.damage]),
            ("Checking every answer, right or wrong", [self.review]),
        ):
            form.addRow(label(heading, "muted"))
            for box in boxes:
                form.addRow(box.accessibleName(), box)
        form.addRow(self.sum)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        buttons.buttons()[0].setProperty("autoDefault", False)
        form.addRow(buttons)
        self.setMinimumWidth(420)

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        harm, review = report.workload.harm or Harm(), report.workload.review_cost
        self.minutes.show_text(plain(harm.minutes) if harm.minutes else "")
        self.slipping.show_text(exact_percent(harm.slipping) if harm.slipping else "")
        for box, amount in ((self.rate, harm.hourly_rate), (self.damage, harm.damage), (self.review, review)):
            box.show_text(report.round_money(amount) if amount else "")
        self.sum.setText(
            f"A wrong answer costs {report.round_money(harm.cost)} on average."
            if harm.cost
            else "Give the minutes and the rate, or the share and the damage, or both."
        )

    def _box(self, name: str, change: Callable[[Harm, float], Harm], high: float = 1e15) -> NumberBox:
        return NumberBox(name, lambda own: self._store.change(name, lambda d: _changed(change, d, own)), high=high)

    def _money(self, name: str, change: Callable[[Harm, float], Harm]) -> NumberBox:
        return MoneyBox(name, self._store, partial(_changed, change))


def _changed(change: Callable[[Harm, float], Harm], document: Document, number: float | None) -> Document:
    """Half a sum is not yet a price, so it leaves the slider where it is."""
    harm = change(document.workload.harm or Harm(), number or 0.0)
    return document.with_workload(
        harm=harm if any(harm) else None, wrong_cost=harm.cost or document.workload.wrong_cost
    )
