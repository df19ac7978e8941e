"""One bar of fixed height with how the table was read and the buyer's terms, each part a menu."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy, QWidget

from percorrect.core.figures import count
from percorrect.core.notices import Code
from percorrect.edits import terms
from percorrect.interpret.readings import Reading, Topic
from percorrect.report import readings
from percorrect.ui.controls.fields import NumberBox
from percorrect.ui.controls.pills import Pill
from percorrect.ui.controls.widgets import label
from percorrect.ui.panels.reading_menus import ReadingMenus
from percorrect.ui.panels.terms_menus import TermsMenus
from percorrect.ui.state.store import Store

_MARGIN, _GAP = 14, 6
# The readings that have a part of their own even when they are settled, and the word before each.
_ALWAYS = {Topic.RATE: "correct", Topic.OUTCOME: "passed", Topic.COST: "cost", Topic.TOKENS: "estimated at"}
_ALSO = {Topic.TABLE, Topic.BENCHMARK, Topic.FILTER, Topic.ROWS, Topic.TRIES, Topic.UNIT, Topic.EXCHANGE}
_COSTLESS = (Code.COSTLESS, Code.NO_PRICES)
# From the fullest bar to the barest: whether the settled readings, and then the terms, have parts of their own.
_FULL, _READING_FOLDED, _ALL_FOLDED, _CRAMPED = range(4)


class ReadingBar(QFrame):
    """Parts fold into one menu as the room runs out. A question never does."""

    # A source's index and a column's id, or None.
    pointed = Signal(object)
    # A name that `Workspace.show_view` knows.
    view_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("reading")
        self._store = store
        self.menus, self.terms = ReadingMenus(store, self, self.pointed.emit), TermsMenus(store, self)
        self._shown: object = None
        self._parts: list[QWidget] = []
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        self._layout.setSpacing(_GAP)
        self.setFixedHeight(self.fontMetrics().height() + 22)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        state = (report.analysis, report.document.terms.baseline, bool(report.questions), self.width())
        if state != self._shown and report.sources:
            self._shown = state
            self._fill()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.show_report()

    def confirm(self) -> None:
        """Take the best guess as the answer to every question that has one."""
        self._store.change("Confirm", partial(terms.confirmed, questions=self._store.report.questions))

    def _fill(self) -> None:
        had_focus = any(part.hasFocus() for part in self._parts)
        while item := self._layout.takeAt(0):
            if part := item.widget():
                part.hide()
                part.deleteLater()
        for fold in range(_CRAMPED + 1):
            left, right = [*self._reading(fold), *self._terms(fold)], list(self._right(fold))
            self._parts = left + right
            for part in self._parts:
                part.setParent(self)
                part.ensurePolished()
            if (
                fold == _CRAMPED
                or sum(min(part.sizeHint().width(), part.maximumWidth()) + _GAP for part in self._parts)
                <= self.width() - 2 * _MARGIN
            ):
                break
            for part in self._parts:
                part.deleteLater()
        for part in left:
            self._layout.addWidget(part)
        self._layout.addStretch()
        for part in right:
            self._layout.addWidget(part)
        for part in self._parts:
            part.show()
        if had_focus:
            next((part for part in self._parts if part.objectName() == "asking"), self._parts[0]).setFocus()

    def _reading(self, fold: int) -> Iterator[QWidget]:
        report = self._store.report
        main = next((own for own in report.sources if own.index not in report.catalog.supplements), report.sources[0])
        board = main.columns.roles.board.get("name", "")
        yield Pill(
            f"Read as {board}".strip(), self.menus.everything, "quiet", "Everything that was decided about the table."
        )
        for reading in report.analysis.readings:
            has_part = reading.topic in {*_ALSO, *_ALWAYS} or (reading.topic is Topic.NAME and bool(report.questions))
            is_shown = has_part and bool(reading.taken or reading.notice) and reading.source in (main.index, None)
            if reading.is_question or (is_shown and fold == _FULL):
                yield from self._part(reading, fold)
        asks_currency = any(own.is_question and own.topic is Topic.CURRENCY for own in report.analysis.readings)
        if fold == _FULL and not asks_currency:
            yield Pill(report.currency, self.menus.currency, about="The currency that everything is reported in.")

    def _part(self, reading: Reading, fold: int) -> Iterator[QWidget]:
        report = self._store.report
        if reading.topic in _ALWAYS and reading.taken and fold != _CRAMPED:
            yield label(_ALWAYS[reading.topic], "muted")
        about = "\n".join(filter(None, [readings.title(reading), report.say(reading.notice) if reading.notice else ""]))
        kind, length = "asking" if reading.is_question else "pill", 14 if fold == _CRAMPED else 34
        yield Pill(readings.chosen(report, reading), partial(self.menus.one, reading), kind, about, length)
        if reading.is_question and reading.entry and not reading.taken:
            box = NumberBox(
                readings.title(reading), partial(self.menus.enter, reading, reading.entry), low=1e-9, hint="Type it"
            )
            box.setFixedWidth(80)
            yield box

    def _terms(self, fold: int) -> Iterator[QWidget]:
        if self._store.report.questions:
            return
        parts = list(self.terms.parts())
        folded = f" ({len(parts)})" if parts and fold >= _ALL_FOLDED else ""
        yield Pill(
            f"Your terms{folded}",
            self.terms.everything,
            "quiet",
            "Vendors, discounts, a minimum success rate and today's model.",
        )
        if fold < _ALL_FOLDED:
            yield from (Pill(text, fill, about=text) for text, fill in parts)

    def _right(self, fold: int) -> Iterator[QWidget]:
        report = self._store.report
        if any(question.taken for question in report.questions):
            yield _button("Yes, that is right", "primary", self.confirm)
        if report.questions:
            return
        if notice := next((own for own in report.notices if own.code in _COSTLESS), None):
            has_tokens = notice.code is Code.NO_PRICES
            models = len(notice.details["names"]) if has_tokens else notice.details["models"]
            if fold < _ALL_FOLDED:
                yield label(
                    f"{count(models, 'model has', 'models have')} no {'price' if has_tokens else 'cost'}.", "muted"
                )
            yield (
                _button("Prices", "link", partial(self.view_wanted.emit, "prices"))
                if has_tokens
                else Pill("Estimate", self.menus.tokens, "link")
            )


def _button(text: str, kind: str, run: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.setObjectName(kind)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    button.clicked.connect(lambda: run())
    return button
