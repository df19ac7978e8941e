"""What was assumed or is unlike, in full, under the sheets: there it can grow and shrink without moving anything."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea

from percorrect.catalog import extras
from percorrect.core.notices import Code, Level, Notice
from percorrect.edits import terms
from percorrect.report.report import Report
from percorrect.ui.controls.bars import Link, LinkLabel
from percorrect.ui.state.store import Store

_MOST_LISTED = 60
_IN_BAR = (Code.ESTIMATED, Code.COSTLESS, Code.NO_PRICES)
# Where the window shows more, by a notice's code.
_VIEWS = {
    **dict.fromkeys([Code.FAULTY_ROWS, Code.UNKNOWN_VENDORS], ("Show", "unranked")),
    **dict.fromkeys([Code.LIST_PRICES, Code.LONG_REQUESTS, Code.UNMATCHED_PRICES], ("Prices", "prices")),
    **dict.fromkeys([Code.TIER_NOT_LISTED, Code.SEARCHES_NOT_LISTED], ("Prices", "prices")),
    **dict.fromkeys(
        [Code.NAMELESS_ATTEMPTS, Code.STRAY_ROWS, Code.FLAWED_ATTEMPTS, Code.UNSCORED_ATTEMPTS],
        ("Show the data", "data"),
    ),
    Code.NO_SUCH_PART: ("Change the mix", "mix"),
    Code.TABLES_TOGETHER: ("Mix them instead", "mix"),
    Code.CHAIN_CHECK: ("Change", "chains"),
    Code.MIXED_VERSIONS: ("Filter", "versions"),
}


def worth_noting(report: Report) -> list[Notice]:
    """The notices that the buyer should see, and that no part of the reading bar already shows."""
    in_bar = {
        id(reading.notice)
        for reading in report.analysis.readings
        if reading.notice and reading.notice.level is not Level.CAUTION
    }
    # The grid says where the price behind each estimate came from.
    shown = (*_IN_BAR, Code.LIST_PRICES) if extras.QUOTE in report.candidates.extras else _IN_BAR
    return [
        own
        for own in report.notices
        if Level.UNIT < own.level < Level.NOTE and id(own) not in in_bar and own.code not in shown
    ]


class Notes(QScrollArea):
    """Every one in full, with its fix."""

    # A name that `Workspace.show_view` knows.
    view_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: object = None
        self.text = LinkLabel()
        self.text.setAccessibleName("Notes")
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setContentsMargins(12, 6, 12, 6)
        self.text.setObjectName("notes")
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self.text)

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        if (state := (report.analysis, report.document.terms.baseline)) != self._shown:
            self._shown, notices = state, worth_noting(report)[:_MOST_LISTED]
            self.text.say([(report.say(notice), self._links(notice)) for notice in notices], between="<br>")
            self.setVisible(bool(notices))
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(min(self.text.heightForWidth(self.width() - 14) + 2, 6 * self.fontMetrics().height() + 14))

    def _links(self, notice: Notice) -> Sequence[Link]:
        if notice.code is Code.PERHAPS_SAME:
            change = partial(terms.with_alias, name=notice.details["name"], other=notice.details["other"])
            return [("They are the same", partial(self._store.change, "Same model", change))]
        title, view = _VIEWS.get(notice.code, ("", ""))
        return [(title, partial(self.view_wanted.emit, view))] if view else []
