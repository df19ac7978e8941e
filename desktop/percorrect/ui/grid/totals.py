"""The sum, mean and count of a selection."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from percorrect.core import figures, progress
from percorrect.ui.grid.model import Amounts
from percorrect.ui.grid.view import SheetView
from percorrect.ui.state.jobs import Lane

# A large selection is added up once it has stood still for this long, so that no drag waits for it.
_FEW_CELLS, _PAUSE_MS = 300, 120


class Totals(QObject):
    """Follows a sheet's selection."""

    # What the selected cells come to, or "".
    changed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._view: SheetView | None = None
        self._lane, self._timer = Lane(self), QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._add_up)

    def follow(self, view: SheetView) -> None:
        """Add up this sheet's selection."""
        self._view = view
        self._lane.cancel()
        self._timer.stop()
        if view.selected_count() <= _FEW_CELLS:
            self._add_up()
        else:
            self.changed.emit("")
            self._timer.start()

    def postpone(self) -> None:
        """Start again later with a sum that is still to come, since something more pressing is going on."""
        if self._lane.busy or self._timer.isActive():
            self._lane.cancel()
            self._timer.start()

    def _add_up(self) -> None:
        assert self._view
        size = self._view.selected_count()
        cells = self._view.selected_cells() if size > 1 else {}
        adders = [self._view.sheet.adder(rows, column) for column, rows in cells.items()]
        if size <= _FEW_CELLS:
            self.changed.emit(_worded(adders))
        else:
            self._lane.start("", partial(_worded, adders), self.changed.emit)


def _worded(adders: Sequence[Callable[[], Amounts]]) -> str:
    """A line for the status bar. Amounts in different currencies are only counted."""
    parts = []
    for add in adders:
        progress.report("")
        parts.append(add())
    cells, numbers = sum(part.cells for part in parts), sum(len(part.numbers) for part in parts)
    signs = {sign for part in parts if len(part.numbers) for sign in part.signs}
    if cells < 2:
        return ""
    if not numbers or len(signs - {"", "%"}) > 1:
        return f"Count {cells:,}"
    total, sign = sum(float(part.numbers.sum()) for part in parts), signs.pop() if len(signs) == 1 else ""

    def written(number: float) -> str:
        if sign:
            return figures.percent(number) if sign == "%" else figures.money(number, sign)
        return f"{number:,.2f}".removesuffix(".00") if abs(number) >= 1000 else f"{number:.6g}"

    return f"Sum {written(total)}  ·  Mean {written(total / numbers)}  ·  Count {cells:,}"
