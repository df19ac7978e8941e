"""Blocks on a sheet that prints upright. Its columns are wherever any block has an edge."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from percorrect.core.figures import money_decimals
from percorrect.export.blocks import INK, LOOKS, SPACE_ABOVE, Block, Cell, Heading, Sentence, Table, Tone, as_table
from percorrect.export.live import DASH, Live
from percorrect.export.workbook import cells, styles
from percorrect.export.workbook.page import Page
from percorrect.report.column import Kind, is_unknown

# Pixels across a page, in this many steps. Some spreadsheets print columns wider, and must not have to shrink them.
_WIDTH, _STEPS = 656, 60
# `cells.lines` allows for a wider font than this sheet's, which a page that must be one page cannot afford.
_IN_PARAGRAPHS, _IN_TABLES = 0.93, 0.86


class Layout(Protocol):
    """Where the figures that the blocks speak of are. Unless it is `live`, there are no formulas."""

    live: bool

    def formula(self, content: Live) -> str:
        """A figure's formula with addresses."""


def write(page: Page, layout: Layout, blocks: Sequence[Block]) -> None:
    """Write the sheet."""
    tables = list(map(as_table, blocks))
    edges = sorted({edge for table in tables for row in table.rows for edge in _edges(table, row)})
    page.upright()
    page.print_with_the_book()
    page.sheet.center_horizontally()
    page.set_widths([(right - left) * _WIDTH / _STEPS for left, right in pairwise(edges)])
    sections = []
    for block, table in zip(blocks, tables, strict=True):
        if isinstance(block, Heading):
            sections.append(page.row)
        room = block.room if isinstance(block, Sentence) and layout.live else ""
        for row in table.rows:
            _write_row(page, layout, table, row, [edges.index(edge) for edge in _edges(table, row)], room)
    page.keep_together(sections)


def _edges(table: Table, row: Sequence[Cell]) -> list[int]:
    return [round(edge * _STEPS) for edge in table.edges(row)]


def _write_row(page: Page, layout: Layout, table: Table, row: Sequence[Cell], places: list[int], room: str) -> None:
    look, space = LOOKS[row[0].tone], SPACE_ABOVE.get(row[0].tone, 0)
    if space:
        page.end_row(0, padding=space)
    spans = [range(*ends) for ends in pairwise(places)]
    size = look.size * (_IN_PARAGRAPHS if len(row) == 1 else _IN_TABLES) * (1.04 if look.bold else 1)
    lines = max(
        cells.lines(text, sum(page.widths[span.start : span.stop]) + 6, size)
        for cell, span in zip(row, spans, strict=True)
        for text in (cell.text(page.currency), room)
    )
    for cell, span in zip(row, spans, strict=True):
        # A cell of one line makes room for a longer name or sum by shrinking it.
        fitting = {"text_wrap": True} if lines > 1 else {"shrink": True}
        format = page.formats.cell(_style(cell, table, page.currency, layout.live) | fitting)
        value = cell.content.value
        value = value if not is_unknown(value) else None if cell.setting else DASH
        page.put(span.start, value, format, layout.formula(cell.content), len(span))
        if cell.setting:
            page.define(cell.setting.name, page.address(page.row, span.start))
            if layout.live:
                page.sheet.data_validation(page.row, span.start, page.row, span.start, dict(cell.setting.rule))
        if cell.chosen and (layout.live or cell.chosen.value):
            condition = cell.chosen.code if layout.live else "TRUE"
            page.mark(range(page.row, page.row + 1), span, condition, styles.WINNER)
    page.end_row(lines, look.size, padding=3)


def _style(cell: Cell, table: Table, currency: str, is_live: bool) -> styles.Style:
    style = styles.of_look(LOOKS[cell.tone]) | (styles.CELL if table.ruled else {})
    style |= {"align": "left" if cell.kind is Kind.TEXT else "right", "num_format": _number_format(cell, currency)}
    if table.ruled and cell.kind is Kind.TEXT:
        return style | styles.LEFT
    if cell.setting:
        return style | {"align": "right" if table.ruled else "center"} | (styles.INPUT if is_live else {})
    if cell.tone is Tone.BAND:
        return style | {"align": "center", "left": 2, "left_color": "#FFFFFF"}
    if cell.tone is Tone.SIGNATURE:
        return style | {"top": 1, "top_color": INK, "valign": "top"}
    return style | ({"valign": "top"} if len(table.widths) == 1 and cell.tone is not Tone.HEADLINE else {})


def _number_format(cell: Cell, currency: str) -> str:
    value = cell.content.value
    if cell.kind is not Kind.MONEY:
        return styles.number_format(cell.kind)
    if cell.is_rough:
        return styles.rough_money_format(currency)
    if cell.setting:
        # Further decimals show only if they are typed.
        return styles.money_format(currency, 2) + "####"
    return styles.money_format(currency, money_decimals(value) if isinstance(value, float) else 2, growing=True)
