"""What the charts share: theme, hover, picking, labels, and a picture that is drawn once and reused."""

import math
import time
from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QToolTip, QWidget

from percorrect.core.table import Floats, Ints
from percorrect.report.report import Report
from percorrect.ui.charts import labels
from percorrect.ui.charts.labels import Label
from percorrect.ui.controls import theme
from percorrect.ui.controls.scale import Scale, tick_text, winner_colours
from percorrect.ui.controls.widgets import tip

MOST_SELECTED = 8
_PAUSE, _MOST_DRAWN_AT_ONCE = 0.04, 2_000
Ticks = Sequence[tuple[float, str]]


class Chart(QWidget):
    """Marks are painted in the order that `draw` gives them, and the names last, clear of them."""

    # A candidate, and whether to add it to the selection.
    picked = Signal(int, bool)
    # Until pyqtgraph has been imported, charts stay blank.
    can_draw: ClassVar[bool] = False

    def __init__(self, name: str, report: Report) -> None:
        super().__init__()
        self.report, self.scale = report, Scale()
        self.selected: list[int] = []
        self.labels: list[Label] = []
        self._picture: tuple[object, QPixmap] | None = None
        # The marks that answer the mouse: position in the widget, and candidate.
        self._spots, self._owners = np.empty((0, 2)), np.empty(0, np.intp)
        self._wanted: list[Label] = []
        self._obstacles: list[tuple[Floats, float]] = []
        self._followed = 0.0
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self.update)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(260, 180)

    def state(self) -> object:
        """What the picture depends on, besides the field, the selection, the size and the theme."""
        return None

    def draw(self) -> None:
        """Call `frame`, then add the marks."""
        raise NotImplementedError

    def overlay(self, painter: QPainter) -> None:
        """Paint what changes with every slider move."""

    def describe(self, row: int, at: QPointF) -> str:
        """The tooltip for a candidate's mark."""
        raise NotImplementedError

    def show_report(self, report: Report, scale: Scale, selected: Ints) -> None:
        """Follow the document."""
        self.report, self.scale = report, scale
        self.selected = sorted(row for row in selected[:MOST_SELECTED].tolist() if report.field.is_ranked[row])
        is_dragged, self._followed = time.monotonic() - self._followed < _PAUSE, time.monotonic()
        if self._picture is None or self._picture[0] != self._whole_state():
            # A new picture takes most of a frame, or for a large field more, so the ranking does not wait for it.
            self._redraw.start(round(1000 * _PAUSE)) if is_dragged or self._is_large else self.update()

    @property
    def _is_large(self) -> bool:
        return len(self.report.candidates) > _MOST_DRAWN_AT_ONCE

    def colour(self, row: int) -> QColor:
        """A candidate's colour in the grid and on the slider."""
        return self._colours.get(row) or theme.colours["muted" if row in self.selected else "faint"]

    def frame(
        self, x: tuple[float, float], y: tuple[float, float], across: Ticks, up: Ticks, titles: tuple[str, str]
    ) -> None:
        """Start a plot with these ranges, ticks and axis titles."""
        metrics, self._ranges = self.fontMetrics(), (x, y)
        left = max((metrics.horizontalAdvance(text) for _, text in up), default=0) + 12
        line = metrics.height()
        self.area = QRectF(left + 2, line + 12, self.width() - left - 24, self.height() - 3 * line - 26)
        room = max((metrics.horizontalAdvance(text) for _, text in across), default=0) + 8
        gaps = np.diff([position for position, _ in across]) * self.area.width() / (x[1] - x[0])
        across = across[:: math.ceil(room / max(float(np.median(gaps)), 1))] if len(gaps) else across
        across = [
            tick
            for n, tick in enumerate(across)
            if n != 1 or (tick[0] - across[0][0]) * self.area.width() / (x[1] - x[0]) > room * 0.7
        ]
        self._paint_axes(across, up, titles)
        self._painter.setClipRect(self.area)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _paint_axes(self, across: Ticks, up: Ticks, titles: tuple[str, str]) -> None:
        painter, area, flags = self._painter, self.area, Qt.AlignmentFlag
        for value, text in across:
            below = QRectF(self.pixels(value, 0)[0, 0] - 100, area.bottom() + 3, 200, 40)
            painter.drawText(below, flags.AlignHCenter, text)
        for value, text in up:
            level = self.pixels(0, value)[0, 1]
            painter.drawText(QRectF(0, level - 20, area.left() - 6, 40), flags.AlignRight | flags.AlignVCenter, text)
            painter.fillRect(QRectF(area.left(), round(level), area.width(), 1), theme.colours["grid"])
        foot = QRectF(area.left(), 0, area.width(), self.height() - 5)
        painter.drawText(foot, flags.AlignBottom | flags.AlignHCenter, titles[0])
        painter.drawText(QRectF(10, 3, self.width() - 14, self.height()), flags.AlignTop, titles[1])

    def pixels(self, x: Floats | float, y: Floats | float) -> Floats:
        """Points of the plot as positions in the widget, a row each."""
        (left, right), (bottom, top) = self._ranges
        across = self.area.left() + (np.atleast_1d(x) - left) / (right - left) * self.area.width()
        return np.column_stack(
            [across, self.area.top() + (top - np.atleast_1d(y)) / (top - bottom) * self.area.height()]
        )

    def line(
        self, x: Floats, y: Floats, colour: QColor, width: float = 1.5, *, row: int = -1, dashed: bool = False
    ) -> None:
        """Draw a line that labels keep off, and that answers the mouse if it is a candidate's."""
        from percorrect.ui.charts import marks

        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        corners = self.pixels(x, y)
        marks.line(self._painter, corners, QPen(colour, width, style))
        along = np.r_[0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T))]
        steps = np.linspace(0, along[-1], min(int(along[-1] / 4) + 2, 400))
        dense = np.column_stack([np.interp(steps, along, corners[:, axis]) for axis in (0, 1)])
        self.keep_clear(dense, 0.3)
        if row >= 0:
            self.answer(dense, np.full(len(dense), row))

    def dots(
        self,
        x: Floats,
        y: Floats,
        rows: Ints,
        fill: QColor | Sequence[QColor] | None,
        size: float | Floats,
        rim: QPen | None = None,
    ) -> None:
        """Draw candidates' points."""
        from percorrect.ui.charts import marks

        if len(centres := self.pixels(x, y)):
            marks.dots(self._painter, centres, fill, size, rim)
            self.keep_clear(centres, labels.POINT)
            self.answer(centres, rows)

    def error_bars(self, x: Floats, low: Floats, high: Floats) -> None:
        """Draw upright intervals."""
        from percorrect.ui.charts import marks

        bottoms, tops = self.pixels(x, low), self.pixels(x, high)
        marks.error_bars(self._painter, bottoms, tops, self.area.width() / 70, theme.colours["faint"])
        self.keep_clear(np.concatenate([bottoms, tops]), 0.3)

    def bars(self, left: Floats, right: Floats, top: Floats, height: float, colour: QColor) -> None:
        """Draw level bars."""
        from percorrect.ui.charts import marks

        marks.bars(self._painter, self.pixels(left, top), self.pixels(right, top - height), colour)

    def keep_clear(self, spots: Floats, weight: float) -> None:
        """Make labels avoid places in the widget, the more so the higher the weight."""
        self._obstacles.append((spots, weight))

    def answer(self, spots: Floats, rows: Ints) -> None:
        """Make places in the widget answer the mouse."""
        self._spots, self._owners = np.concatenate([spots, self._spots]), np.concatenate([rows, self._owners])

    def name(self, row: int, x: float, y: float, *, bold: bool = False) -> None:
        """Ask for a candidate's name beside a point. Earlier requests get the better places."""
        anchor = QPointF(*self.pixels(x, y)[0])
        text = f"{self.report.name(row)}{' ≈' if self.report.is_estimated[row] else ''}"
        self._wanted.append(Label(text, anchor, theme.font(0.88, bold=bold), self.colour(row)))

    def render_to(self, painter: QPainter) -> None:
        """Draw the chart afresh on any device."""
        self._draw_picture(painter)
        self.overlay(painter)

    def _whole_state(self) -> object:
        look = (self.size(), self.devicePixelRatioF(), theme.colours["base"].rgb())
        return (
            self.report.field,
            self.report.ranking.basis,
            self.selected,
            look,
            self.state(),
            bool(self.report.questions),
        )

    def _draw_picture(self, painter: QPainter) -> None:
        whole, self._painter = QRectF(self.rect()), painter
        painter.fillRect(whole, theme.colours["base"])
        painter.setFont(theme.font(0.88))
        painter.setPen(theme.colours["muted"])
        self._spots, self._owners, self._wanted, self._obstacles = np.empty((0, 2)), np.empty(0, np.intp), [], []
        self.labels = []
        if self.report.ranking.leader is None:
            painter.drawText(whole, Qt.AlignmentFlag.AlignCenter, "The chart appears once a model is ranked.")
            return
        self._colours = winner_colours(self.report)
        painter.save()
        self.draw()
        painter.restore()
        marks = np.concatenate([np.empty((0, 2)), *(spots for spots, _ in self._obstacles)])
        weights = np.concatenate([np.empty(0), *(np.full(len(spots), weight) for spots, weight in self._obstacles)])
        self.labels = labels.place(self._wanted, self.area.adjusted(0, -4, 20, 0), marks, weights)
        labels.paint(painter, self.labels)

    def paintEvent(self, _: QPaintEvent) -> None:
        if not Chart.can_draw or (self._redraw.isActive() and self._is_large):
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), theme.colours["base"])
                if self._picture:
                    painter.drawPixmap(0, 0, self._picture[1])
            return
        if self._picture is None or self._picture[0] != self._whole_state():
            picture = QPixmap(self.size() * self.devicePixelRatioF())
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            with QPainter(picture) as painter:
                self._draw_picture(painter)
            self._picture = (self._whole_state(), picture)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture[1])
            if self.report.ranking.leader is not None:
                self.overlay(painter)
            if self.report.questions:
                painter.setOpacity(0.7)
                painter.fillRect(self.rect(), theme.colours["base"])

    def row_at(self, at: QPointF) -> int | None:
        """The candidate whose mark is under a point."""
        distances = np.hypot(self._spots[:, 0] - at.x(), self._spots[:, 1] - at.y())
        current = self._picture is not None and self._picture[0] == self._whole_state()
        return int(self._owners[distances.argmin()]) if current and len(distances) and distances.min() < 10 else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self.row_at(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if row is None else Qt.CursorShape.PointingHandCursor)
        QToolTip.showText(
            event.globalPosition().toPoint(), "" if row is None else tip(self.describe(row, event.position())), self
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (row := self.row_at(event.position())) is not None:
            self.picked.emit(row, bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))

    def leaveEvent(self, _: QEvent) -> None:
        QToolTip.hideText()


def even_ticks(low: float, high: float, write: Callable[[float], str]) -> Ticks:
    """About five round values."""
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(size * power for size in (1, 2, 5, 10) if (high - low) / (size * power) <= 6.5)
    return [
        (n * step, write(n * step)) for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


def log_money_ticks(report: Report, low: float, high: float) -> Ticks:
    """Round amounts on an axis of their logarithms."""
    if high - low < 0.7:
        return [(math.log10(amount), text) for amount, text in even_ticks(10**low, 10**high, report.round_money)]
    sizes = (1,) if high - low > 2.4 else (1, 2, 5)
    amounts = (size * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for size in sizes)
    return [(math.log10(amount), tick_text(report, amount)) for amount in amounts if low <= math.log10(amount) <= high]


def percent_ticks(low: float, high: float) -> Ticks:
    """Round percentages, none above 100%."""
    return [
        tick for tick in even_ticks(low, high, lambda share: f"{round(share * 100, 4):g}%") if 0 <= tick[0] <= 1 + 1e-9
    ]
