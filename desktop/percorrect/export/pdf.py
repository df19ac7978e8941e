"""The Decision page and the ranking on paper, drawn by Qt. All text is drawn as plain text."""

import datetime
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)
from PySide6.QtWidgets import QApplication

from percorrect import __version__
from percorrect.core import progress
from percorrect.core.errors import InputError
from percorrect.export import decision, ranking_page
from percorrect.export.blocks import (
    CHOSEN,
    GREY,
    INK,
    LOOKS,
    RULE,
    SMALLEST,
    SPACE_ABOVE,
    Block,
    Cell,
    Table,
    Tone,
    as_table,
)
from percorrect.export.live import writable
from percorrect.export.plan import decision as plan_decision
from percorrect.export.plan import exportable
from percorrect.export.plan.rows import Rows
from percorrect.export.standing import Standing
from percorrect.report import choice, cover
from percorrect.report.column import Kind
from percorrect.report.plan import Plan
from percorrect.report.report import Report

_FAMILIES = ["Calibri", "Carlito", "Helvetica Neue", "Arial", "Liberation Sans", "Noto Sans"]
# Drawing is in tenths of a point, since a font's size in pixels is a whole number.
_POINT = 10
_MARGIN, _FOOTER, _PADDING = 36, 16 * _POINT, 3 * _POINT
_MOST_CHARACTERS = 2_000
_ALIGN = Qt.AlignmentFlag
_LEFT, _CENTRE, _RIGHT = (
    (own | _ALIGN.AlignVCenter).value for own in (_ALIGN.AlignLeft, _ALIGN.AlignHCenter, _ALIGN.AlignRight)
)
_WRAP, _WRAP_ANYWHERE = Qt.TextFlag.TextWordWrap.value, Qt.TextFlag.TextWrapAnywhere.value
_UPRIGHT, _ACROSS = QPageLayout.Orientation.Portrait, QPageLayout.Orientation.Landscape


def build(report: Report) -> bytes:
    """The content of a .pdf file. This needs no screen."""
    if QApplication.instance() is None:
        # Elsewhere the usual platform needs no screen, and the offscreen one finds no fonts.
        QApplication(["percorrect", *(() if sys.platform in ("win32", "darwin") else ("-platform", "offscreen"))])
    if not QFontDatabase.families():
        raise InputError("A PDF needs a font, and this system has none. Install one, or export to Excel.")
    content = QBuffer()
    content.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setTitle(writable(cover.title(report)))
    writer.setCreator(f"percorrect {__version__}")
    draw(report, writer)
    return bytes(content.data().data())


def draw(report: Report, device: QPagedPaintDevice, abort: Callable[[], object] = lambda: None) -> None:
    """Put the pages on a PDF or a printer. `abort` keeps a job that is given up from being printed in part."""
    day, plan = datetime.date.today(), exportable(report)
    device.setPageOrientation(_UPRIGHT)
    device.setPageMargins(QMarginsF(*[_MARGIN] * 4), QPageLayout.Unit.Point)
    painter = QPainter()
    if not painter.begin(device):
        raise InputError("The printer could not be started.")
    try:
        pages = _Pages(device, painter, report.currency)
        pages.draw_on_one(plan_decision.blocks(Rows(plan), day) if plan else decision.blocks(Standing(report), day))
        device.setPageOrientation(_ACROSS)
        for own, title, chosen in _rankings(report, plan):
            pages.turn()
            pages.draw(list(ranking_page.blocks(own, day, title, chosen)), size=0.9)
    except BaseException:
        abort()
        raise
    finally:
        painter.end()


def _rankings(report: Report, plan: Plan | None) -> Iterable[tuple[Report, str, Container[int | None]]]:
    """Each with its title, and the models to buy."""
    if plan:
        return zip(plan.reports, plan.names, (own.shares for own in plan.allotments), strict=True)
    return [(report, ranking_page.TITLE, [choice.recommended(report)])]


class _Font(NamedTuple):
    size: float
    bold: bool = False


class _Set(NamedTuple):
    """A cell's text, ready to be drawn. The cell lies between `edges`, and its text between `margins`."""

    cell: Cell
    text: str
    font: _Font
    flags: int
    edges: tuple[float, float]
    margins: tuple[float, float]


class _Row(NamedTuple):
    cells: list[_Set]
    tone: Tone
    height: float
    is_ruled: bool

    @property
    def space_above(self) -> float:
        return SPACE_ABOVE.get(self.tone, 0) * _POINT


class _Pages:
    """Draws rows from the top down, and starts a page where one does not fit."""

    def __init__(self, device: QPagedPaintDevice, painter: QPainter, currency: str) -> None:
        self._device, self._painter, self._currency = device, painter, currency
        self._number = 0
        self._fonts: dict[_Font, QFont] = {}
        self._font: _Font | None = None
        self._measured: dict[tuple[str, _Font, float], tuple[int, float]] = {}
        self._start()

    def turn(self) -> None:
        """Go on to a new page."""
        self._device.newPage()
        self._start()

    def _start(self) -> None:
        self._number += 1
        progress.report(f"Drawing page {self._number}")
        area, painter = self._device.pageLayout().paintRect(QPageLayout.Unit.Point), self._painter
        self._width, self._bottom, self._top = area.width() * _POINT, area.height() * _POINT - _FOOTER, 0.0
        painter.resetTransform()
        painter.scale(*[self._device.logicalDpiX() / 72 / _POINT] * 2)
        self._font = None
        self._use_font(_Font(8))
        painter.setPen(QColor(GREY))
        footer = QRectF(0, self._bottom, self._width, _FOOTER)
        painter.drawText(footer, _ALIGN.AlignBottom | _ALIGN.AlignLeft, "percorrect")
        painter.drawText(footer, _ALIGN.AlignBottom | _ALIGN.AlignRight, f"Page {self._number}")

    def draw_on_one(self, blocks: Sequence[Block]) -> None:
        """Draw blocks in the largest type that keeps them on a page, or if none does, at their own size."""
        sizes = [percent / 100 for percent in range(100, round(100 * SMALLEST) - 1, -4)]
        self.draw(blocks, next((size for size in sizes if self._height(blocks, size) <= self._bottom), 1.0))

    def _height(self, blocks: Sequence[Block], size: float) -> float:
        return sum(row.space_above + row.height for block in blocks for row in self._rows(as_table(block), size))

    def draw(self, blocks: Sequence[Block], size: float) -> None:
        """Draw blocks, with their type at a share of its size."""
        for table in map(as_table, blocks):
            header = None
            for row in self._rows(table, size):
                self._top += row.space_above
                # A heading or a header keeps some rows with it.
                if self._top + row.height * {Tone.HEADING: 4, Tone.HEADER: 2}.get(row.tone, 1) > self._bottom:
                    self.turn()
                    if header:
                        self._draw_row(header)
                self._draw_row(row)
                header = row if row.tone is Tone.HEADER else header

    def _rows(self, table: Table, size: float) -> Iterator[_Row]:
        """Those that have any text."""
        for row in table.rows:
            edges = pairwise(edge * self._width for edge in table.edges(row))
            cells, heights = zip(*(self._set(table, *own, size) for own in zip(row, edges, strict=True)), strict=True)
            if any(cell.text for cell in cells):
                yield _Row(list(cells), row[0].tone, max(heights) + 1.3 * _PADDING, table.ruled)

    def _set(self, table: Table, cell: Cell, edges: tuple[float, float], size: float) -> tuple[_Set, float]:
        """With the height of its text."""
        look, text = LOOKS[cell.tone], writable(cell.text(self._currency))[:_MOST_CHARACTERS]
        font = _Font(look.size * size, look.bold or _is_chosen(cell))
        inset = _PADDING if table.ruled or look.fill else 0
        indent = 2 * inset if cell.kind is Kind.TEXT and edges[0] and table.ruled else 0
        left, right = edges[0] + inset + indent, edges[1] - inset
        side = _LEFT if cell.kind is Kind.TEXT or (cell.setting and not table.ruled) else _RIGHT
        wrap, height = self._measure(text, font, right - left)
        flags = (_CENTRE if cell.tone is Tone.BAND else side) | wrap
        return _Set(cell, text, font, flags, edges, (left, right)), height

    def _measure(self, text: str, font: _Font, width: float) -> tuple[int, float]:
        """How a text must be wrapped, and its height then. Qt is slow at this, and a ranking repeats its figures."""
        if (text, font, width) not in self._measured:
            self._use_font(font)
            box, wrap = QRectF(0, 0, width, self._bottom), _WRAP
            taken = self._painter.boundingRect(box, wrap, text)
            if taken.width() > width + 1:
                wrap = _WRAP_ANYWHERE
                taken = self._painter.boundingRect(box, wrap, text)
            self._measured[text, font, width] = wrap, taken.height()
        return self._measured[text, font, width]

    def _use_font(self, wanted: _Font) -> None:
        if wanted not in self._fonts:
            self._fonts[wanted] = font = QFont(_FAMILIES)
            font.setPixelSize(round(wanted.size * _POINT))
            font.setBold(wanted.bold)
            # A PDF reader cannot search or copy letters that were joined.
            for ligatures in ("liga", "clig", "dlig"):
                font.setFeature(QFont.Tag(ligatures), 0)
        if wanted != self._font:
            self._font = wanted
            self._painter.setFont(self._fonts[wanted])

    def _draw_row(self, row: _Row) -> None:
        painter, top, height, colour = self._painter, self._top, row.height, ""
        if fill := LOOKS[row.tone].fill or CHOSEN * all(_is_chosen(own.cell) for own in row.cells):
            painter.fillRect(QRectF(0, top, self._width, height), QColor(fill))
        for cell, text, font, flags, (start, end), (left, right) in row.cells:
            look = LOOKS[cell.tone]
            if cell.tone is Tone.BAND:
                band = QRectF(start + _POINT, top, end - start - _POINT, height + 1)
                painter.fillRect(band, QColor(CHOSEN if _is_chosen(cell) else look.fill))
            if cell.tone is Tone.SIGNATURE:
                painter.fillRect(QRectF(start, top, end - start, _POINT / 2), QColor(INK))
            if look.colour != colour:
                painter.setPen(QColor(colour := look.colour))
            self._use_font(font)
            painter.drawText(QRectF(left, top, right - left, height), flags, text)
        self._top += height
        if row.is_ruled:
            painter.fillRect(QRectF(0, self._top - _POINT / 2, self._width, _POINT / 2), QColor(RULE))


def _is_chosen(cell: Cell) -> bool:
    return bool(cell.chosen and cell.chosen.value)
