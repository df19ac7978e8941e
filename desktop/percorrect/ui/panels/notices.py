"""The notice bar: questions in full, and as many assumptions as fit on a line, each with its fix."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QCursor, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from percorrect.core.figures import shorten
from percorrect.interpret.notices import Choice, Entry, Level, Notice
from percorrect.ui.controls.bars import Link, LinkLabel, Sentence
from percorrect.ui.controls.fields import NumberBox
from percorrect.ui.controls.widgets import add_item, popup_menu
from percorrect.ui.state.store import Store

_VIEWS = {"unranked": "Show", "data": "Show the data", "prices": "Prices", "chains": "Change", "versions": "Filter"}
_MOST_QUESTIONS, _MOST_EXPANDED = 2, 10


class NoticeBar(QFrame):
    """Hidden while there is nothing to confirm or answer."""

    # A notice's `view`.
    view_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("notices")
        self._store = store
        self._notices: list[Notice] = []
        self._expanded = False
        self._rows: list[QWidget] = []
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(20, 5, 12, 5)
        self._layout.setSpacing(4)
        self.hide()

    def show_report(self) -> None:
        """Follow the document."""
        notices = [notice for notice in self._store.report.notices if notice.level < Level.NOTE]
        if notices != self._notices:
            self._notices = notices
            self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fill()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._notices:
            self._fill()

    def _fill(self) -> None:
        for row in self._rows:
            row.hide()
            row.deleteLater()
        self._rows = []
        asked = sum(notice.level <= Level.UNIT for notice in self._notices)
        alone = _MOST_EXPANDED if self._expanded else min(asked, _MOST_QUESTIONS)
        lines = [([self._sentence(notice)], notice.entry) for notice in self._notices[:alone]]
        rest = [self._sentence(notice) for notice in self._notices[alone:]]
        if not lines and rest:
            lines.append(([rest.pop(0)], None))
        if lines:
            last = lines[-1][0]
            while rest and (self._expanded or (not asked and self._fits([*last, rest[0]]))):
                last.append(rest.pop(0))
            if rest or (self._expanded and len(lines) > 1):
                last.append(("", [(f"{len(rest)} more" if rest else "Show fewer", self._toggle)]))
        for sentences, entry in lines:
            self._add_row(sentences, entry)
        self.setVisible(bool(lines))

    def _fits(self, sentences: Sequence[Sentence]) -> bool:
        text = "   ·   ".join(f"{text} {'  |  '.join(title for title, _ in links)}" for text, links in sentences)
        return self.fontMetrics().horizontalAdvance(f"{text}   ·   10 more") < self.window().width() - 40

    def _toggle(self) -> None:
        self._expanded = not self._expanded
        self._fill()

    def _add_row(self, sentences: Sequence[Sentence], entry: Entry | None) -> None:
        row, words = QWidget(), LinkLabel()
        words.setAccessibleName("Notices")
        words.say(sentences)
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        if entry:
            box = NumberBox(entry.label, partial(self._enter, entry), low=1, hint=entry.label)
            box.setFixedWidth(90)
            layout.addWidget(box)
        layout.addWidget(words, 1)
        self._layout.addWidget(row)
        self._rows.append(row)

    def _sentence(self, notice: Notice) -> Sentence:
        choices = notice.choices
        asks = notice.level <= Level.UNIT and not notice.entry and len(choices) <= 5
        inline = choices if len(choices) == 1 or (asks and len(choices) <= 3) else choices[:2] if asks else ()
        use = "Use " if notice.option.startswith(("--column rate", "--column cost", "--column name")) else ""
        links: list[Link] = [(use + shorten(choice.label, 30), partial(self._choose, choice)) for choice in inline]
        if others := choices[len(inline) :]:
            links.append(("Other ▾" if inline else "Change ▾", partial(self._offer, others)))
        if notice.view:
            links.append((_VIEWS.get(notice.view, "Show"), partial(self.view_wanted.emit, notice.view)))
        return notice.text, links

    def _offer(self, choices: Sequence[Choice]) -> None:
        menu = popup_menu(self)
        for choice in choices:
            add_item(menu, choice.label, partial(self._choose, choice))
        menu.popup(QCursor.pos() if self.underMouse() else self.mapToGlobal(self.rect().bottomLeft()))

    def _choose(self, choice: Choice) -> None:
        self._store.change(shorten(choice.label, 30), choice.change)

    def _enter(self, entry: Entry, number: float | None) -> None:
        if number is not None:
            self._store.change(entry.label, lambda document: entry.change(document, number))
