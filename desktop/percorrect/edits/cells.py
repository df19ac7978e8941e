"""Typing and pasting into the two sheets. Blocks are by position, as the sheets show them."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from percorrect.catalog.analysis import Analysis
from percorrect.catalog.exchange import currencies_of
from percorrect.core import currencies, progress
from percorrect.core.errors import InputError
from percorrect.core.figures import plain
from percorrect.core.roles import COST_PART_ROLES, Role
from percorrect.core.table import Ints
from percorrect.document import editing
from percorrect.document.cells import Cell, Cells
from percorrect.document.value import Document
from percorrect.edits import renames, terms
from percorrect.edits.calculated import with_formula
from percorrect.edits.typed import entered, typed_in
from percorrect.interpret.boards.costs import column_unit
from percorrect.interpret.columns.figures import peek
from percorrect.interpret.source import Interpretation
from percorrect.interpret.values import formulas, units
from percorrect.interpret.values.cells import read_figure

# Text for each row and column, by position.
Block = Mapping[tuple[int, int], str]
_NOT_AN_INPUT = (
    "Only a leaderboard's names, rates and costs can be typed here. "
    "A row that is worked out from attempts or runs is changed on the Data sheet."
)


def write_cells(document: Document, analysis: Analysis, source: int, texts: Mapping[Cell, str]) -> Document:
    """With these cells changed, by id, and with the terms following any name that was corrected."""
    return editing.set_cells(renames.followed(document, analysis, source, texts), source, texts)


def add_rows(document: Document, source: Interpretation, count: int) -> tuple[Document, list[int]]:
    """With rows at the end that pass the filters, so that what is typed into them is ranked."""
    sheet, columns = document.sources[source.index].sheet, source.columns
    document, ids = editing.insert_rows(document, source.index, len(sheet.cells), count)
    shown = {column: values[0] for column, values in sheet.where.items() if values}
    # A run's total is of no use without its task count, and a quote is for the same benchmark.
    if (
        Role.TASKS in columns
        and column_unit(columns) == "total"
        and len(counts := columns.kept(Role.TASKS).distinct) == 1
    ):
        shown[columns.id(Role.TASKS)] = counts[0]
    typed = set(sheet.cells.columns) - sheet.cells.formulas.keys()
    texts = {(row, column): text for row in ids for column, text in shown.items() if column in typed}
    return editing.set_cells(document, source.index, texts), ids


def write_data(
    document: Document, analysis: Analysis, index: int, rows: Ints, shown: Sequence[int], block: Block
) -> Document:
    """With text put on the Data sheet, which showed the rows and columns with these ids.

    Beyond its edges, the table gets new rows and columns. A formula is for its whole column.
    """
    source, columns = analysis.catalog.sources[index], list(shown)
    while len(columns) <= max((column for (_, column), text in block.items() if text), default=0):
        document, new = editing.insert_column(document, index, len(document.sources[index].sheet.cells.columns))
        columns.append(new)
    document, block = _with_formulas(document, index, columns, block)
    if (extra := max((row + 1 for (row, _), text in block.items() if text), default=0) - len(rows)) > 0:
        document, added = add_rows(document, source, extra)
        rows = np.append(rows, added)
    meaning = {
        column: cache(typed_in(source.columns, column)) for column in {columns[c] for _, c in block if c < len(columns)}
    }
    texts = {
        (int(rows[row]), columns[column]): meaning[columns[column]](text)
        for (row, column), text in block.items()
        if row < len(rows) and column < len(columns)
    }
    return write_cells(document, analysis, index, texts)


def _with_formulas(document: Document, index: int, columns: Sequence[int], block: Block) -> tuple[Document, Block]:
    """With the block's formulas, and what is left of the block."""
    by_column, done = defaultdict(set), set()
    for (_, place), text in block.items():
        by_column[place].add(text.strip())
    for place, (text, *others) in by_column.items():
        if others or place >= len(columns):
            continue
        is_calculated = columns[place] in document.sources[index].sheet.cells.formulas
        if is_calculated and not text and len(by_column) == 1:
            raise InputError("A calculated cell cannot be cleared. Change its formula, or delete the column.")
        if text.startswith("=") if is_calculated else len(by_column) == 1 and formulas.is_formula(text):
            document = with_formula(document, index, columns[place], text)
            done.add(place)
    return document, {cell: text for cell, text in block.items() if cell[1] not in done}


def rows_being_added(document: Document, analysis: Analysis) -> list[int]:
    """The ids of the rows that the board for new rows has gained since the analysis."""
    board = board_for_new_rows(analysis)
    if not board or (cells := latest_cells(document, board)).size[0] <= board.grid.cells.size[0]:
        return []
    return [row for start, stop in cells.rows for row in range(max(start, board.grid.cells.size[0]), stop)]


def latest_cells(document: Document, source: Interpretation) -> Cells:
    """A source's cells with the edits made since it was read, if the document still has its table."""
    latest = (own.sheet.cells for own in document.sources[source.index : source.index + 1])
    return next((cells for cells in latest if cells.table is source.grid.cells.table), source.grid.cells)


def write_ranking(
    document: Document,
    analysis: Analysis,
    order: Ints,
    roles: Sequence[Role | None],
    block: Block,
    being_added: Sequence[int] = (),
) -> Document:
    """With text put on the Ranking sheet, whose rows are in this `order` and whose columns show these `roles`.

    Inputs go to the source cells behind them; rows beyond the last model go to the last leaderboard, and first to
    its rows with the ids in `being_added`, which the analysis does not know yet.
    """
    sources = analysis.catalog.sources
    inputs: dict[int, list[tuple[int, Role, str]]] = defaultdict(list)
    vendors: dict[str, list[int]] = defaultdict(list)
    added, costed, is_input = [], [], False
    for (row, column), text in block.items():
        progress.report("Making the change")
        role = roles[column] if column < len(roles) else None
        if role and row >= len(order):
            added += (
                [(row - len(order), role, text)]
                if (text or row - len(order) < len(being_added)) and role is not Role.PRICE
                else []
            )
        elif role is Role.VENDOR:
            vendors[text.strip()].append(int(order[row]))
        elif role is Role.PRICE:
            document, is_input = terms.priced(document, analysis, int(order[row]), text), True
        elif role and (origin := analysis.cell_row(order[row])):
            inputs[origin[0]].append((origin[1], role, text))
            costed += [int(order[row])] if role is Role.COST else []
    for vendor, rows in vendors.items():
        progress.report("Making the change")
        document, is_input = terms.said_of(document, analysis, rows, vendor=vendor or None), True
    if added and (board := board_for_new_rows(analysis)):
        ids = list(being_added)
        if (extra := max(row for row, _, _ in added) + 1 - len(ids)) > 0:
            document, fresh = add_rows(document, board, extra)
            ids += fresh
        document = replace(document, name_filter="")  # or the new model could vanish while it is being typed
        inputs[board.index] += [(ids[row], role, text) for row, role, text in added]
    if not (inputs or is_input) and min(block)[0] < len(order):
        raise InputError(_NOT_AN_INPUT)
    # This sheet shows what is paid, so a cost typed here is net of any discount.
    document = terms.without_discounts(document, analysis, costed)
    for index, own in inputs.items():
        document = _write_inputs(document, analysis, sources[index], own)
    return document


def board_for_new_rows(analysis: Analysis) -> Interpretation | None:
    """The leaderboard that takes a model typed into the ranking."""
    boards = [own for own in analysis.catalog.sources if not (own.columns.roles.is_run or own.metric_columns)]
    return next((own for own in reversed(boards) if own.index not in analysis.catalog.supplements), None)


def delete_models(document: Document, analysis: Analysis, rows: Ints) -> Document:
    """Without the table rows behind these candidates."""
    doomed = defaultdict(list)
    for source, row in filter(None, map(analysis.cell_row, rows.tolist())):
        doomed[source].append(row)
    if not doomed:
        raise InputError("Select a leaderboard's rows to delete. Any model can be excluded from its menu.")
    for source, ids in doomed.items():
        document = editing.delete_rows(document, source, np.array(ids))
    return document


def _write_inputs(
    document: Document, analysis: Analysis, source: Interpretation, inputs: Iterable[tuple[int, Role, str]]
) -> Document:
    """By row id. Rates are percentages, and costs are in the ranking's unit and currency."""
    columns, stored = source.columns, cache(_storer(analysis, source))
    # A column for a role may have been added since the analysis.
    holders, texts = (
        {role: own for own, role in document.sources[source.index].sheet.roles.items()} | columns.roles.columns,
        {},
    )
    for row, role, typed in inputs:
        progress.report("Making the change")
        text = stored(typed, role)
        if role is Role.RATE and role not in holders and Role.ERROR_RATE in holders:
            role, text = Role.ERROR_RATE, _as_error_rate(text)
        if role is Role.COST and role not in holders and columns.holding(*COST_PART_ROLES):
            raise InputError("This cost is the sum of several columns. Change them on the Data sheet.")
        if role not in holders:
            position = len(document.sources[source.index].sheet.cells.columns)
            document, holders[role] = editing.insert_column(document, source.index, position, role.label)
            document = document.with_role(source.index, holders[role], role)
        texts[row, holders[role]] = text
    return write_cells(document, analysis, source.index, texts)


def _storer(analysis: Analysis, source: Interpretation) -> Callable[[str, Role], str]:
    """What gives the text to store for an input, with any currency and unit that its column would not imply."""
    unit, currency = analysis.cost_unit, analysis.catalog.currency
    sign = f" {currency}" if _needs_sign(source, currency) else ""
    per = f" {units.as_typed(unit)}" if unit and unit != column_unit(source.columns) else ""

    def stored(typed: str, role: Role) -> str:
        text = entered(typed, role, as_percent=role is Role.RATE)
        if role is Role.COST and (sign or per) and (figure := read_figure(text)).value > 0:
            return text + ("" if figure.currency else sign) + ("" if figure.unit else per)
        return text

    return stored


def _as_error_rate(rate: str) -> str:
    figure = read_figure(rate)
    share = figure.value / (figure.total if figure.total > 0 and not figure.percent else 100)
    return rate if math.isnan(share) else f"{plain(100 - 100 * share)}%"


def _needs_sign(source: Interpretation, currency: str) -> bool:
    """Whether a bare figure in the cost column would be read as anything but whole units of this currency."""
    columns, header = source.columns, source.columns.header(Role.COST)
    signs = {
        currencies.named_in(header),
        *(peek(columns, columns.id(Role.COST)).currencies() if Role.COST in columns else ()),
    }
    read_as = set(currencies_of(source.facts)) if source.facts else set()
    return currencies.CENTS in signs or (read_as or {"USD"}) != {currency} or units.multiple(header) != 1
