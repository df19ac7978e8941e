"""What of a document may be written down.

A log can hold anything, so only its figures, flags and dates are saved, with the columns that have a role or a filter,
that a formula uses, or that the buyer keeps. A leaderboard is saved whole.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from percorrect.core import progress
from percorrect.core.credentials import masked
from percorrect.core.notices import Notice
from percorrect.core.roles import PRICE_ROLES, TOKEN_ROLES, Role
from percorrect.core.table import FILE, Column, Table
from percorrect.document import storage
from percorrect.document.cells import HEADER, Cells, references, renumbered
from percorrect.document.sources import Sheet, Source
from percorrect.document.value import Document
from percorrect.edits import saved_cells
from percorrect.edits.saved_cells import NOT_SAVED, Fate
from percorrect.interpret.columns import context, roles
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.masking import FIGURE_ROLES, SHORT_ROLES
from percorrect.interpret.source import Interpretation, columns_of
from percorrect.interpret.values import headers

Fates = dict[int, Fate]
_WITHOUT_TEXT = (Fate.LEFT_OUT, Fate.IDS, Fate.SHORT_LABELS)


def write(document: Document, path: Path) -> list[str]:
    """Save a document, all or nothing. Gives the titles of the columns in use whose text was left out."""
    left_out: list[str] = []
    sources = tuple(_saved_source(document, source, left_out) for source in document.sources)
    storage.write(replace(document, sources=sources), path)
    return list(dict.fromkeys(left_out))


def fates(document: Document, read: Interpretation) -> Fates:
    """What is saved of each column of a source's table in use."""
    found = _fates(document, read.source, read.source.sheet, read.metric_columns, read.columns)
    return found or dict.fromkeys(read.grid.titles, Fate.WHOLE)


def keeping(document: Document, source: int, column: int, *, kept: bool) -> Document:
    """With a column of a log saved as it is, or by the rule again."""
    others = document.sources[source].sheet.kept - {column}
    return document.with_sheet(source, kept=others | {column} if kept else others)


def _is_of_a_log(document: Document, source: Source, columns: Columns) -> bool:
    """Whether a table is a log of attempts or of calls, or stands in a log's file and is no leaderboard."""
    found = columns.roles
    if found.is_run or (found.is_scored and not found.is_unmarked and Role.RATE not in found.guessed):
        return found.is_run
    together = (own for own in document.sources if own is source or (own.files and own.files == source.files))
    tables = (sheet.cells.table for own in together for sheet in own.sheets)
    if any(len(table) and roles.of_table(table).is_run for table in tables):
        return True
    is_metered = bool(columns.holding(Role.COST, *TOKEN_ROLES)) and not columns.holding(*PRICE_ROLES)
    has_calls = any(headers.is_column_of("content", columns.grid.titles[own]) for own in _worded(columns))
    return is_metered and (has_calls or (not found.is_scored and _names_recur(columns)) or _names_recur(columns, 4))


def _worded(columns: Columns) -> list[int]:
    return [own for own in columns.unused() if not saved_cells.holds_figures(columns.grid.column(own))]


def _names_recur(columns: Columns, times: float = 1) -> bool:
    return Role.NAME in columns and len(columns.grid) > times * len(columns[Role.NAME].distinct)


def _fates(
    document: Document, source: Source, sheet: Sheet, long: tuple[int, int] | None, columns: Columns
) -> Fates | None:
    """None for a table that is saved whole."""
    if not _is_of_a_log(document, source, columns):
        return None
    cells, found = sheet.cells, columns.roles
    reshaping = dict(zip(long or (), (Role.METRIC, Role.VALUE), strict=False))
    # In a table of settings or messages, some column is always taken for the names.
    is_read = found.is_run or sheet is source.sheet
    doubted = found.guessed if found.columns.keys() & FIGURE_ROLES - {Role.DATE} else found.columns.keys()
    guesses = set() if is_read else {found.columns.get(role) for role in doubted}
    tells_apart = bool(long) or (is_read and not found.is_run and _names_recur(columns))
    used = {own for formula in cells.formulas.values() for own in references(formula)}
    compared = {
        own
        for text in cells.formulas.values()
        if re.search('"[^"]', text.replace('""', ""))
        for own in references(text)
    }

    def fate(column: int) -> Fate:
        role = reshaping.get(column) or (None if column in guesses else found.of(column))
        is_filter = column in sheet.where or column in sheet.pooled
        if column in sheet.kept or column >= len(cells.table.columns):
            return Fate.WHOLE
        if role is Role.ERROR and column not in compared:
            return Fate.KINDS
        if role and (role is Role.TASK or role in SHORT_ROLES) and column not in compared:
            cut, own = Fate.IDS if role is Role.TASK else Fate.SHORT_LABELS, cells.table.columns[column]
            if saved_cells.column(cut, own) is not saved_cells.column(Fate.LABELS, own):
                return cut
        if is_filter or column in compared or (role and role not in FIGURE_ROLES):
            return Fate.LABELS
        if role or (column in used and saved_cells.holds_figures(cells.table.columns[column])):
            return Fate.READ_FIGURES
        if column in used or (cells.text(HEADER, column) == FILE and _are_own_files(cells, column, source)):
            return Fate.LABELS
        if saved_cells.holds_figures(cells.table.columns[column]):
            return Fate.FIGURES
        return Fate.CODES if tells_apart or cells.text(HEADER, column) == FILE else Fate.LEFT_OUT

    return {column: fate(column) for column in cells.columns}


def _are_own_files(cells: Cells, column: int, source: Source) -> bool:
    names = {file.name for file in source.files}
    return all(name in names for name in cells.table.columns[column].distinct.texts()[: len(names) + 1])


def _saved_source(document: Document, source: Source, left_out: list[str]) -> Source:
    sheets = []
    for sheet in source.sheets:
        progress.report(f"Choosing what to save of {source.name}")
        found = _fates(document, source, sheet, *columns_of(sheet)[1:])
        sheets.append(sheet if found is None else _saved_sheet(sheet, found))
        if found and sheet is source.sheet:
            left_out += [sheet.cells.title(column) for column, fate in found.items() if fate in _WITHOUT_TEXT]
    return replace(source, sheets=tuple(sheets))


def _saved_sheet(sheet: Sheet, found: Fates) -> Sheet:
    """Columns that are left out or were deleted leave no trace, so the others are numbered anew."""
    cells = sheet.cells
    staying = {column: fate for column, fate in sorted(found.items()) if fate is not Fate.LEFT_OUT}
    table = _saved_table(cells, {column: fate for column, fate in staying.items() if column < len(cells.table.columns)})
    if not staying:
        return Sheet(Cells.of(table))
    ids = {column: new for new, column in enumerate(staying)}
    # A metric's column is not one of the table's, and keeps its id.
    settings = {column: column for column in (*sheet.roles, *sheet.where) if column >= cells.size[1]} | ids
    saved = Cells(
        table,
        cells.rows,
        tuple(ids[column] for column in cells.columns if column in ids),
        (cells.size[0], len(ids)),
        {ids[column]: _saved_edits(staying[column], own) for column, own in cells.edits.items() if column in ids},
        {ids[column]: renumbered(formula, ids) for column, formula in cells.formulas.items()},
    )
    where = {
        settings[column]: tuple(saved_cells.column(staying.get(column, Fate.LABELS), Column.of(values)).texts())
        for column, values in sheet.where.items()
        if column in settings
    }
    return replace(
        sheet,
        cells=saved,
        roles={settings[column]: role for column, role in sheet.roles.items() if column in settings},
        where=where,
        pooled=frozenset(ids[column] for column in sheet.pooled if column in ids),
        kept=frozenset(ids[column] for column in sheet.kept if column in ids),
    )


def _saved_edits(fate: Fate, edits: Mapping[int, str]) -> dict[int, str]:
    saved = dict(zip(edits, saved_cells.column(fate, Column.of(edits.values())).texts(), strict=True))
    return saved | {HEADER: masked(edits[HEADER])} if HEADER in edits else saved


def _saved_table(cells: Cells, staying: Fates) -> Table:
    table, corrected = cells.table, {row for edits in cells.edits.values() for row in edits}
    flaws = {row: flaw for row, flaw in table.flaws.items() if row not in corrected} if staying else {}
    columns = []
    for column, fate in staying.items():
        progress.report("Choosing what to save")
        saved = saved_cells.column(fate, table.columns[column])
        if flaws and fate is not Fate.WHOLE:
            # In a broken row, a prompt can stand under any header.
            broken = np.array([row for row in flaws if saved.filled[row]], np.intp)
            saved = saved.put(broken, Column.repeat(NOT_SAVED, len(broken)))
        columns.append(saved)
    return replace(
        table,
        headers=tuple(masked(table.headers[column]) for column in staying),
        columns=tuple(columns),
        name=masked(table.name),
        notes=tuple(Notice(note.level, note.code, **_masked_details(dict(note.details))) for note in table.notes),
        flaws=flaws,
        context=_what_context_says(table),
    )


def _masked_details(details: Any) -> Any:
    if isinstance(details, dict):
        return {key: _masked_details(value) for key, value in details.items()}
    if isinstance(details, list | tuple):
        return list(map(_masked_details, details))
    return masked(details) if isinstance(details, str) else details


def _what_context_says(table: Table) -> str:
    """The text round a log, cut down to what is read from it."""
    currency, tokens = context.currency(table), context.tokens_priced(table)
    said = [f"Costs are in {currency}." * bool(currency), f"Prices are per {tokens or 0:,.0f} tokens." * bool(tokens)]
    return "\n".join(filter(None, said))
