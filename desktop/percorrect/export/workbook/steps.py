"""The named cells that Decision's formulas are built from."""

from percorrect.export.live import DASH
from percorrect.export.workbook import styles
from percorrect.export.workbook.layout import Layout
from percorrect.export.workbook.page import HOW_TO_PRINT, Page
from percorrect.report.column import is_unknown
from percorrect.report.workings import chain_assumption

NAME = "Steps"


def write(page: Page, layout: Layout) -> None:
    """Write the sheet, and define its names."""
    page.set_widths([170, 600])
    page.upright()
    page.text(NAME, styles.TITLE)
    page.text(f"The unrounded figures behind Decision, by name. A row is a model's place on Inputs. {HOW_TO_PRINT}")
    if assumption := chain_assumption(layout.report):
        page.text(assumption)
    format = page.formats.cell(styles.CELL | styles.LEFT)
    for name, content in layout.standing.steps.items():
        page.put(0, name, format)
        page.put(1, DASH if is_unknown(content.value) else content.value, format, layout.formula(content))
        page.define(name, page.address(page.row, 1))
        page.end_row()
