"""One bar of fixed height with how the table was read and the buyer's terms, each part a menu."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton, QSizePolicy, QWidget

from percorrect.core.figures import count
from percorrect.core.notices import Code
from percorrect.core.roles import Role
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
_ALWAYS = {Topic.RATE: "correct", Topic.OUTCOME: "outcome", Topic.COST: "cost", Topic.TOKENS: "estimated at"}
_ALSO = {Topic.TABLE, Topic.BENCHMARK, Topic.FILTER, Topic.ROWS, Topic.TRIES, Topic.UNIT, Topic.EXCHANGE}
_COSTLESS = (Code.COSTLESS, Code.NO_PRICES)
# From the fullest bar to the barest: whether the settled readings, and then the terms, have parts of their own.
_FULL, _READING_FOLDED, _ALL_FOLDED, _CRAMPED = range(4)


class _Part(NamedTuple):
    """`kind` is a pill's style, "label", "box", "stretch", or a button's style where there is nothing to `fill`."""

    kind: str
    text: str = ""
    fill: Callable[[QMenu], object] | None = None
    about: str = ""
    run: Callable[..., object] = lambda: None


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
        self.menus = ReadingMenus(store, self, self.pointed.emit, self.view_wanted.emit)
        self.terms = TermsMenus(store, self, self.menus.currency)
        self._shown: object = None
        self._words: list[object] = []
        self._fold = _FULL
        self._parts: list[_Part] = []
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        self._layout.setSpacing(_GAP)
        self.setFixedHeight(self.fontMetrics().height() + 22)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        state = (report.analysis, report.document.terms.baseline, bool(report.questions), self.width())
        if state == self._shown or not report.sources:
            return
        self._shown = state
        # Most changes leave the words as they are, and then the widgets can stay.
        words = [self.width(), *((part.kind, part.text, part.about) for part in self._described(_FULL))]
        if words != self._words:
            self._words = words
            self._fill()
        self._parts = self._described(self._fold)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.show_report()

    def confirm(self) -> None:
        """Take the best guess as the answer to every question that has one."""
        self._store.change("Confirm", partial(terms.confirmed, questions=self._store.report.questions))

    def _fill(self) -> None:
        had_focus = any(own.hasFocus() for own in self.findChildren(QWidget))
        while item := self._layout.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for fold in range(_CRAMPED + 1):
            self._fold = fold
            widgets = [self._widget(place, part) for place, part in enumerate(self._described(self._fold))]
            needed = sum(min(own.sizeHint().width(), own.maximumWidth()) + _GAP for own in filter(None, widgets))
            if self._fold == _CRAMPED or needed <= self.width() - 2 * _MARGIN:
                break
            for widget in filter(None, widgets):
                widget.deleteLater()
        for widget in widgets:
            if widget:
                self._layout.addWidget(widget)
                widget.show()
            else:
                self._layout.addStretch()
        if had_focus:
            shown = list(filter(None, widgets))
            next((own for own in shown if own.objectName() == "asking"), shown[0]).setFocus()

    def _widget(self, place: int, part: _Part) -> QWidget | None:
        """It acts on whatever part stands in its place when it is used."""
        widget: QWidget
        if part.kind == "stretch":
            return None
        if part.kind == "label":
            widget = label(part.text, "muted")
        elif part.kind == "box":
            widget = NumberBox(part.text, lambda number: self._parts[place].run(number), low=1e-9, hint="Type it")
            widget.setFixedWidth(80)
        elif part.fill:
            length = 14 if self._fold == _CRAMPED else 34
            widget = Pill(
                part.text, lambda menu: (fill := self._parts[place].fill) and fill(menu), part.kind, part.about, length
            )
        else:
            widget = button = QPushButton(part.text)
            button.setObjectName(part.kind)
            button.setCursor(Qt.CursorShape.PointingHandCursor)
            button.clicked.connect(lambda: self._parts[place].run())
        widget.setParent(self)
        widget.ensurePolished()
        return widget

    def _described(self, fold: int) -> list[_Part]:
        return [*self._reading(fold), *self._terms(fold), _Part("stretch"), *self._right(fold)]

    def _reading(self, fold: int) -> Iterator[_Part]:
        report = self._store.report
        main = next((own for own in report.sources if own.index not in report.catalog.supplements), report.sources[0])
        board = main.columns.roles.board.get("name", "")
        yield _Part(
            "quiet", f"Read as {board}".strip(), self.menus.everything, "Everything that was decided about the table."
        )
        if report.workload.mix:
            yield _Part("link", "a mix of benchmarks", run=partial(self.view_wanted.emit, "mix"))
        for reading in report.analysis.readings:
            has_part = reading.topic in {*_ALSO, *_ALWAYS} or (reading.topic is Topic.NAME and bool(report.questions))
            is_shown = has_part and bool(reading.taken or reading.notice) and reading.source in (main.index, None)
            if reading.is_question or (is_shown and fold == _FULL and not report.workload.mix):
                yield from self._of_reading(reading, fold)
        asks_currency = any(own.is_question and own.topic is Topic.CURRENCY for own in report.analysis.readings)
        if fold == _FULL and not asks_currency:
            yield _Part("pill", report.currency, self.menus.currency, "The currency that everything is reported in.")

    def _of_reading(self, reading: Reading, fold: int) -> Iterator[_Part]:
        report = self._store.report
        if reading.topic in _ALWAYS and reading.taken and fold != _CRAMPED:
            yield _Part("label", "wrong" if reading.taken.about is Role.ERROR_RATE else _ALWAYS[reading.topic])
        about = "\n".join(filter(None, [readings.title(reading), report.say(reading.notice) if reading.notice else ""]))
        kind = "asking" if reading.is_question else "pill"
        yield _Part(kind, readings.chosen(report, reading), partial(self.menus.one, reading), about)
        if reading.is_question and reading.entry and not reading.taken:
            yield _Part("box", readings.title(reading), run=partial(self.menus.enter, reading, reading.entry))

    def _terms(self, fold: int) -> Iterator[_Part]:
        if self._store.report.questions:
            return
        parts = list(self.terms.parts())
        folded = f" ({len(parts)})" if parts and fold >= _ALL_FOLDED else ""
        about = "Vendors, discounts, a minimum success rate, today's model and the currency."
        yield _Part("quiet", f"Your terms{folded}", self.terms.everything, about)
        if fold < _ALL_FOLDED:
            yield from (_Part("pill", text, fill, text) for text, fill in parts)

    def _right(self, fold: int) -> Iterator[_Part]:
        report = self._store.report
        if any(question.taken for question in report.questions):
            yield _Part("primary", "Yes, that is right", run=self.confirm)
        if not report.questions and (notice := next((own for own in report.notices if own.code in _COSTLESS), None)):
            has_tokens = notice.code is Code.NO_PRICES
            models = len(notice.details["names"]) if has_tokens else notice.details["models"]
            if fold < _ALL_FOLDED:
                yield _Part(
                    "label", f"{count(models, 'model has', 'models have')} no {'price' if has_tokens else 'cost'}."
                )
            if has_tokens:
                yield _Part("link", "Prices", run=partial(self.view_wanted.emit, "prices"))
            else:
                yield _Part("link", "Estimate", self.menus.tokens)
