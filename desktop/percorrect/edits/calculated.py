"""Making and changing calculated columns."""

from dataclasses import replace
from itertools import count

from percorrect.core.errors import InputError
from percorrect.core.roles import Role
from percorrect.document import editing
from percorrect.document.cells import HEADER
from percorrect.document.value import Document
from percorrect.interpret.calculated import inputs
from percorrect.interpret.values import formulas


def with_formula(document: Document, source: int, column: int, typed: str) -> Document:
    """With a formula in a column, by id. The table's own columns, and any typed into, get a new one beside them."""
    cells = document.sources[source].sheet.cells
    formula = formulas.stored(typed, cells)
    if column < len(cells.table.columns) or cells.edits.get(column, {}).keys() - {HEADER}:
        document, column = editing.insert_column(document, source, cells.columns.index(column) + 1)
    cells = document.sources[source].sheet.cells
    if cells.formulas.get(column) == formula:
        return document
    cells = replace(cells, formulas={**cells.formulas, column: formula})
    if column in inputs(cells, column):
        raise InputError("A formula cannot use its own column, even through another.")
    document = document.with_sheet(source, cells=cells)
    if cells.text(HEADER, column):
        return document
    # It takes no role by the mere look of its cells, so making it changes no figure.
    taken = set(formulas.names(cells).values())
    title = next(title for number in count(1) if (title := f"Formula {number}") not in taken)
    document = editing.set_cells(document, source, {(HEADER, column): title})
    return (
        document if column in document.sources[source].sheet.roles else document.with_role(source, column, Role.IGNORE)
    )
