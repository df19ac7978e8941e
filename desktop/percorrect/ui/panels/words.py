"""The verdict in a fixed room: a headline, two short lines and up to three figures, none of them cut off."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from percorrect.report import choice, readings, sureness, verdict, yearly
from percorrect.report.report import Report
from percorrect.ui.controls import prompts
from percorrect.ui.controls.widgets import Line
from percorrect.ui.state.store import Store

# Names are cut further and further until the first sentence fits.
_NAME_LENGTHS = (48, 32, 22, 14)
_HEADLINES = ((1.55, _NAME_LENGTHS[:2]), (1.3, _NAME_LENGTHS[:3]), (1.05, _NAME_LENGTHS))
_PAUSE_MS = 120


class Words(QWidget):
    """A line takes as many whole sentences as fit. The link at the end of the second leads to all of them."""

    # A name that `Workspace.show_view` knows.
    view_wanted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.headline, self.facts, self.cautions = Line("text", 1.55, bold=True), Line("muted"), Line("muted")
        self.link = QPushButton(self.cautions)
        self.link.setObjectName("inline")
        self.link.setCursor(Qt.CursorShape.PointingHandCursor)
        self.link.clicked.connect(self._follow)
        self._view, self._has_more, self._pilot_pays = "", False, False
        self.figures = [_Figure() for _ in range(3)]
        # A pilot takes a few milliseconds to weigh, so that waits for the slider to pause.
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._weigh_pilot)
        lines = QVBoxLayout()
        lines.setSpacing(1)
        for line in (self.headline, self.facts, self.cautions):
            lines.addWidget(line)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addLayout(lines, 1)
        for figure in self.figures:
            self._layout.addWidget(figure)
        store.drawn.connect(self.show_report)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.show_report()

    def show_report(self) -> None:
        """Follow the document."""
        report = self._store.report
        figures = yearly.figures(report) if self.width() > 7 * self.figures[0].width() else []
        if [not own.isHidden() for own in self.figures] != [place < len(figures) for place in range(3)]:
            for place, own in enumerate(self.figures):
                own.setVisible(place < len(figures))
            self._layout.activate()
        for own, figure in zip(self.figures, figures, strict=False):
            own.show_figure(figure)
        self.facts.set_look("text" if report.questions else "muted", bold=bool(report.questions))
        headline = readings.headline if report.questions else verdict.headline
        for scale, lengths in _HEADLINES:
            self.headline.set_look("text", scale, bold=True)
            if not self._fit(self.headline, lambda own: [headline(own)], lengths=lengths):
                break
        self._has_more = self._fit(
            self.facts, (lambda own: [readings.said_back(own)]) if report.questions else verdict.facts
        )
        self._pause.start()
        self._show_cautions()

    def _weigh_pilot(self) -> None:
        report = self._store.report
        can_tell = report.field.has_drawn and choice.has_wrong_cost(report) and choice.recommended(report) is not None
        self._pilot_pays = bool(can_tell and report.ranking.pilot and report.ranking.pilot.tasks)
        self._show_cautions()

    def _show_cautions(self) -> None:
        report = self._store.report
        drawn, hold = report.field.has_drawn, choice.choice(report).hold
        title, self._view = "", ""
        if hold is choice.Hold.CHECK:
            title, self._view = "Set the check", "chains"
        elif not hold and drawn and report.workload.volume:
            title = "A pilot would pay" if self._pilot_pays else "What next?" if sureness.is_close(report) else ""
        elif not hold and drawn and sureness.is_open(report) and choice.has_wrong_cost(report):
            title, self._view = "Would a pilot pay? Give a volume", "volume"
        room = self.fontMetrics().horizontalAdvance(f"  {title or 'More'}  ")
        has_more = self._fit(self.cautions, partial(verdict.cautions, drawn=drawn), room) or self._has_more
        if has_more and self._view == "volume" and not sureness.is_close(report):
            # What was left out matters more than a pilot, which the whole verdict also mentions.
            title, self._view = "", ""
        title = title or ("More" if has_more or (not hold and report.workload.volume) else "")
        if title != self.link.text():
            self.link.setText(title)
            self.link.resize(room, self.cautions.height())
        self.link.setVisible(bool(title) and not report.questions)
        self.link.move(min(self.cautions.text_width(), self.cautions.width() - room), 0)

    def _fit(
        self,
        line: Line,
        write: Callable[[Report], Sequence[str]],
        reserved: int = 0,
        lengths: Sequence[int] = _NAME_LENGTHS,
    ) -> bool:
        """Whether anything was left out."""
        measure, room = line.fontMetrics().horizontalAdvance, line.width() - reserved
        for length in lengths:
            sentences = write(self._store.report.with_names_cut(length))
            if not sentences or measure(sentences[0]) <= room:
                break
        kept = len(sentences)
        while kept > 1 and measure(" ".join(sentences[:kept])) > room:
            kept -= 1
        line.setText(" ".join(sentences[:kept]), reserved)
        return kept < len(sentences) or measure(line.text()) > room

    def _follow(self) -> None:
        if self._view:
            self.view_wanted.emit(self._view)
        else:
            topics = verdict.by_topic(self._store.report).items()
            entries = [("" if place else topic, own) for topic, said in topics for place, own in enumerate(said)]
            prompts.show_list(self.window(), "The whole verdict", entries)


class _Figure(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("figure")
        self.lines = Line("muted", 0.92), Line("text", 1.45, bold=True), Line("muted", 0.92)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 0, 0, 0)
        layout.setSpacing(0)
        for line in self.lines:
            layout.addWidget(line)
        self.setFixedWidth(self.lines[0].fontMetrics().horizontalAdvance("With review, estimated") + 26)
        self.hide()

    def show_figure(self, figure: yearly.Figure) -> None:
        for line, text in zip(self.lines, figure, strict=True):
            line.setText(text)
