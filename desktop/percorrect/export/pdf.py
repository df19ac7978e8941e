"""The Decision page and the ranking on paper, drawn by Qt. All text is drawn as plain text."""

import datetime
import sys
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise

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
from percorrect.export.blocks import CHOSEN, GREY, INK, LOOKS, RULE, SPACE_ABOVE, Block, Cell, Table, Tone, as_table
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
_WRAP = Qt.TextFlag.TextWordWrap.value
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


def draw(report: Report, device: QPagedPaintDevice) -> None:
    """Put the pages on a PDF or a printer."""
    day, plan = datetime.date.today(), exportable(report)
    device.setPageOrientation(_UPRIGHT)
    device.setPageMargins(QMarginsF(*[_MARGIN] * 4), QPageLayout.Unit.Point)
    painter = QPainter()
    if not painter.begin(device):
        raise InputError("The printer could not be started.")
    try:
        pages = _Pages(device, painter, report.currency)
        pages.draw(plan_decision.blocks(Rows(plan), day) if plan else decision.blocks(Standing(report), day))
        device.setPageOrientation(_ACROSS)
        for own, title, chosen in _rankings(report, plan):
            pages.turn()
            pages.draw(list(ranking_page.blocks(own, day, title, chosen)), size=0.9)
    finally:
        painter.end()


def _rankings(report: Report, plan: Plan | None) -> Iterable[tuple[Report, str, Container[int | None]]]:
    """Each with its title, and the models to buy."""
    if plan:
        return zip(plan.reports, plan.names, (own.shares for own in plan.allotments), strict=True)
    return [(report, ranking_page.TITLE, [choice.recommended(report)])]


class _Pages:
    """Draws rows from the top down, and starts a page where one does not fit."""

    def __init__(self, device: QPagedPaintDevice, painter: QPainter, currency: str) -> None:
        self._device, self._painter, self._currency = device, painter, currency
        self._number, self._size = 0, 1.0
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
        self._use_font(8)
        painter.setPen(QColor(GREY))
        footer = QRectF(0, self._bottom, self._width, _FOOTER)
        painter.drawText(footer, _ALIGN.AlignBottom | _ALIGN.AlignLeft, "percorrect")
        painter.drawText(footer, _ALIGN.AlignBottom | _ALIGN.AlignRight, f"Page {self._number}")

    def draw(self, blocks: Sequence[Block], size: float = 1.0) -> None:
        """Draw blocks, with their type at a share of its size."""
        self._size = size
        for table in map(as_table, blocks):
            for row in table.rows:
                if not any(cell.text(self._currency) for cell in row):
                    continue
                tone, height = row[0].tone, self._height(table, row)
                self._top += SPACE_ABOVE.get(tone, 0) * _POINT
                # A heading or a header keeps some rows with it.
                if self._top + height * {Tone.HEADING: 4, Tone.HEADER: 2}.get(tone, 1) > self._bottom:
                    self.turn()
                    if (header := table.rows[0]) is not row and header[0].tone is Tone.HEADER:
                        self._draw_row(table, header, self._height(table, header))
                self._draw_row(table, row, height)

    def _use_font(self, size: float, *, bold: bool = False) -> None:
        font = QFont(_FAMILIES)
        font.setPixelSize(round(size * _POINT))
        font.setBold(bold)
        # A PDF reader cannot search or copy letters that were joined.
        for ligatures in ("liga", "clig", "dlig"):
            font.setFeature(QFont.Tag(ligatures), 0)
        self._painter.setFont(font)

    def _boxes(self, table: Table, row: Sequence[Cell], height: float) -> list[QRectF]:
        edges = pairwise(edge * self._width for edge in table.edges(row))
        return [QRectF(left, self._top, right - left, height) for left, right in edges]

    def _set_text(self, table: Table, cell: Cell, box: QRectF) -> tuple[QRectF, int, str]:
        """Take up a cell's font, and give the box, flags and text that it is drawn with."""
        look = LOOKS[cell.tone]
        self._use_font(look.size * self._size, bold=look.bold or _is_chosen(cell))
        inset = _PADDING if table.ruled or look.fill else 0
        indent = 2 * inset if cell.kind is Kind.TEXT and box.left() and table.ruled else 0
        box, text = box.adjusted(inset + indent, 0, -inset, 0), writable(cell.text(self._currency))[:_MOST_CHARACTERS]
        side = _ALIGN.AlignLeft if cell.kind is Kind.TEXT or (cell.setting and not table.ruled) else _ALIGN.AlignRight
        flags = (_ALIGN.AlignHCenter if cell.tone is Tone.BAND else side).value | _ALIGN.AlignVCenter.value
        is_too_wide = self._painter.boundingRect(box, flags | _WRAP, text).width() > box.width() + 1
        return box, flags | (Qt.TextFlag.TextWrapAnywhere.value if is_too_wide else _WRAP), text

    def _height(self, table: Table, row: Sequence[Cell]) -> float:
        boxes = zip(row, self._boxes(table, row, self._bottom), strict=True)
        tallest = max(self._painter.boundingRect(*self._set_text(table, *own)).height() for own in boxes)
        return tallest + 1.3 * _PADDING

    def _draw_row(self, table: Table, row: Sequence[Cell], height: float) -> None:
        painter = self._painter
        if fill := LOOKS[row[0].tone].fill or CHOSEN * all(map(_is_chosen, row)):
            painter.fillRect(QRectF(0, self._top, self._width, height), QColor(fill))
        for cell, box in zip(row, self._boxes(table, row, height), strict=True):
            look = LOOKS[cell.tone]
            if cell.tone is Tone.BAND:
                painter.fillRect(box.adjusted(_POINT, 0, 0, 1), QColor(CHOSEN if _is_chosen(cell) else look.fill))
            if cell.tone is Tone.SIGNATURE:
                painter.fillRect(QRectF(box.left(), box.top(), box.width(), _POINT / 2), QColor(INK))
            painter.setPen(QColor(look.colour))
            painter.drawText(*self._set_text(table, cell, box))
        self._top += height
        if table.ruled:
            painter.fillRect(QRectF(0, self._top - _POINT / 2, self._width, _POINT / 2), QColor(RULE))


def _is_chosen(cell: Cell) -> bool:
    return bool(cell.chosen and cell.chosen.value)
