"""The status bar: what is ranked and what is not, or the job in progress with its Cancel button."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolButton

from percorrect.core.figures import listing
from percorrect.core.reasons import Why, has_reason
from percorrect.report import method
from percorrect.report.report import Report
from percorrect.ui.controls import theme
from percorrect.ui.controls.widgets import Line, label
from percorrect.ui.state.jobs import Lane

# A job shorter than this would only flicker.
_QUIET_MS = 200


class Status(QObject):
    """Fills a window's status bar."""

    def __init__(self, bar: QStatusBar) -> None:
        super().__init__(bar)
        self.line, self._progress, self.cancel = Line("muted"), QProgressBar(), QToolButton()
        self._summary = ""
        self._counted: object = None
        self._steps: dict[Callable[[], None], str] = {}
        self._progress.setRange(0, 0)
        self._progress.setAccessibleName("Working")
        self.cancel.setText("Cancel")
        self.cancel.setShortcut("Esc")
        self.cancel.setStyleSheet("padding: 0 8px")
        self.cancel.clicked.connect(lambda: [cancel() for cancel in list(self._steps)])
        bar.setContentsMargins(12, 0, 8, 0)
        bar.addWidget(self.line, 1)
        self._floor = label(method.INDEPENDENT, "muted")
        self._floor.setFont(theme.font(0.88))
        self.totals = label()
        for widget in (self.totals, self._floor, self._progress, self.cancel):
            bar.addPermanentWidget(widget)
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._timer.timeout.connect(self._refresh)
        self._refresh()

    def watch(self, lane: Lane, cancel: Callable[[], None]) -> None:
        """Show a lane's progress."""
        lane.stepped.connect(partial(self._stepped, cancel))

    def show_report(self, report: Report) -> None:
        """Follow the document."""
        field, sources = report.field, report.document.sources
        if field is not self._counted:
            self._counted = field
            excluded = int(has_reason(field.reasons[field.unranked], Why.EXCLUDED).sum())
            counts = {
                "not ranked": len(field.unranked) - excluded,
                "excluded": excluded,
                "filtered out": report.analysis.filtered_out,
            }
            parts = [
                f"{len(field.ranked):,} ranked",
                *(f"{number:,} {what}" for what, number in counts.items() if number),
            ]
            self._summary = (
                "  ·  ".join([*parts, listing([s.name for s in sources], 3), report.currency]) if sources else ""
            )
            self._refresh()

    def show_totals(self, text: str) -> None:
        """Show what the selected cells come to, or nothing."""
        if text != self.totals.text():
            self.totals.setText(text)
            self._refresh()

    def _stepped(self, cancel: Callable[[], None], step: str) -> None:
        self._steps = {other: text for other, text in (self._steps | {cancel: step}).items() if text}
        if not self._steps or self.cancel.isVisible():
            self._timer.stop()
            self._refresh()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        self.line.setText(f"{list(self._steps.values())[-1]}…" if self._steps else self._summary)
        self._floor.setVisible(bool(self._summary) and not (self._steps or self.totals.text()))
        self.totals.setVisible(bool(self.totals.text()))
        self._progress.setVisible(bool(self._steps))
        self.cancel.setVisible(bool(self._steps))
