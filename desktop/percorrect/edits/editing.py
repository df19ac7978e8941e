"""Spreadsheet edits, each a function from a document to a new one."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.core.figures import plain, shorten, unmistakable
from percorrect.core.roles import Role
from percorrect.core.table import Column, Ints, Table
from percorrect.document.value import HEADER, Cells, Document, Sheet, Source, spans
from percorrect.interpret.boards.costs import column_unit
from percorrect.interpret.columns.view import View
from percorrect.interpret.values import headers
from percorrect.interpret.values.cells import CENTS, currency_in, read_figure

MOST_CELLS = 200_000
_NEW_HEADERS = ("Model", "Success rate", "Cost per task", "Tasks")
_WORDED = {Role.NAME, Role.AGENT, Role.EFFORT, Role.BENCHMARK, Role.VERSION, Role.TASK, Role.CATEGORY, Role.DATE}
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}

# Row id and column id.
Cell = tuple[int, int]


def blank() -> Document:
    """An empty board to type into."""
    table = Table(_NEW_HEADERS, tuple(Column.of([]) for _ in _NEW_HEADERS))
    return Document((Source("New board", (), (Sheet(Cells.of(table)),)),))


def has_work(document: Document) -> bool:
    """Whether a document holds anything that pasting its table again and dragging the slider would not bring back."""
    sheets = [sheet for source in document.sources for sheet in source.sheets]
    edited = any(s.cells.edits or len(s.cells) != len(s.cells.table) or vars(s) != vars(Sheet(s.cells)) for s in sheets)
    settings = replace(document, sources=()).choosing(name_filter="").assuming(wrong_cost=0.0, basis="correct")
    return edited or settings != Document() or len(document.sources) > 1


def calculate(text: str) -> float:
    """The value of plain arithmetic such as =29.08*0.8 or =$40*(1-15%)."""

    def value(node: ast.AST) -> float:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return float(number)
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](value(operand))
        raise ValueError

    def number(found: re.Match[str]) -> str:
        return repr(read_figure(found[1]).value / (100 if found[2] else 1))

    formula = re.sub(r"[$€£¥ ]", "", text.removeprefix("=")).translate({ord("^"): "**", ord("×"): "*", ord("÷"): "/"})
    try:
        result = value(ast.parse(re.sub(r"([\d.,]+(?:[eE][-+]?\d+)?)(%?)", number, formula), mode="eval").body)
    except (ArithmeticError, LookupError, MemoryError, RecursionError, SyntaxError, ValueError):
        result = math.nan
    if not math.isfinite(result):
        raise InputError(f"“{shorten(text)}” cannot be worked out. A formula takes numbers, + - * / ^ % and brackets.")
    return result


def entered(text: str, role: Role | None, *, as_percent: bool = False) -> str:
    """What to store for typed text. With `as_percent`, a bare 85 or 0.85 is 85%."""
    text = text.strip()
    if re.match(r"'[=+@-]", text):
        return text[1:]
    if text.startswith("=") and role not in _WORDED and (role or re.fullmatch(r"=[\d\W]+", text)):
        value, sign = calculate(text), re.search("[$€£¥]", text)
        as_percent |= role is Role.RATE and value <= 1 and bool(re.search("[/%]", text))
        text = f"{sign[0] if sign and role in (Role.COST, None) else ''}{unmistakable(value)}"
    figure = read_figure(text)
    if as_percent and re.fullmatch(r"[\d.,]+", text) and figure.value >= 0:
        return f"{plain(figure.value * (100 if figure.value <= 1 else 1))}%"
    return text


def typed_in(view: View, column: int, text: str) -> str:
    """What to store for text typed on the Data sheet."""
    role = view.roles.of(column)
    percents = role is Role.RATE and all("%" in cell or "/" in cell for cell in view.column_by_id(column).sample[:20])
    return entered(text, role, as_percent=percents and not headers.out_of(view.titles[column]))


def _cells(document: Document, place: int) -> Cells:
    return document.sources[place].sheet.cells


def _with_cells(document: Document, place: int, **changes: object) -> Document:
    return document.with_sheet(place, cells=replace(_cells(document, place), **changes))  # type: ignore[arg-type]


def check_size(cells: int) -> None:
    """Refuse an edit of more cells than are worth keeping one by one."""
    if cells > MOST_CELLS:
        raise InputError(f"At most {MOST_CELLS:,} cells can be changed at once. Delete or filter whole rows instead.")


def set_cells(document: Document, place: int, texts: Mapping[Cell, str]) -> Document:
    """With these cells changed. A cell given its original text is no longer an edit."""
    cells = _cells(document, place)
    changed = {cell: text for cell, text in texts.items() if text != cells.text(*cell)}
    if not changed:
        return document
    edits = {**cells.edits}
    own = {column: dict(edits.get(column, {})) for column in {column for _, column in changed}}
    for (row, column), text in changed.items():
        own[column][row] = text
        if text == cells.original(row, column):
            del own[column][row]
    return _with_cells(document, place, edits={column: rows for column, rows in (edits | own).items() if rows})


def insert_rows(document: Document, place: int, position: int, count: int = 1) -> tuple[Document, list[int]]:
    """With blank rows before a position, and their ids."""
    cells = _cells(document, place)
    rows, columns = cells.size
    limits.check(rows + count, limits.ROWS, "rows")
    ids = np.insert(cells.row_ids(), min(position, len(cells)), np.arange(rows, rows + count))
    return _with_cells(document, place, rows=spans(ids), size=(rows + count, columns)), list(range(rows, rows + count))


def delete_rows(document: Document, place: int, ids: Ints) -> Document:
    """Without the rows that have these ids."""
    cells = _cells(document, place)
    kept = np.ones(cells.size[0] + 1, bool)
    kept[ids] = False
    edits = {column: {row: text for row, text in own.items() if kept[row]} for column, own in cells.edits.items()}
    present = cells.row_ids()
    return _with_cells(document, place, rows=spans(present[kept[present]]), edits={c: e for c, e in edits.items() if e})


def insert_column(document: Document, place: int, position: int, title: str = "") -> tuple[Document, int]:
    """With a blank column before a position, and its id."""
    cells = _cells(document, place)
    rows, new = cells.size
    limits.check(len(cells.columns) + 1, limits.COLUMNS, "columns")
    columns = (*cells.columns[:position], new, *cells.columns[position:])
    widened = _with_cells(document, place, columns=columns, size=(rows, new + 1))
    return set_cells(widened, place, {(HEADER, new): title}), new


def arrange_columns(document: Document, place: int, columns: Sequence[int]) -> Document:
    """With only these columns, in this order."""
    if not columns:
        raise InputError("A table needs at least one column.")
    sheet = document.sources[place].sheet

    def only(by_column: Mapping[int, object]) -> dict[int, object]:
        return {column: value for column, value in by_column.items() if column in columns}

    document = document.with_sheet(place, roles=only(sheet.roles), where=only(sheet.where))
    return _with_cells(document, place, columns=tuple(columns), edits=only(sheet.cells.edits))


def add_rows(document: Document, view: View, count: int) -> tuple[Document, list[int]]:
    """With rows at the end that pass the filters, so that what is typed into them is ranked."""
    sheet = document.sources[view.place].sheet
    document, ids = insert_rows(document, view.place, len(sheet.cells), count)
    shown = {column: values[0] for column, values in sheet.where.items() if values}
    # A run's total is of no use without its task count, and a quote is for the same benchmark.
    if Role.TASKS in view and column_unit(view) == "total" and len(counts := view.kept(Role.TASKS).coded[1]) == 1:
        shown[view.roles.columns[Role.TASKS]] = counts[0]
    return set_cells(document, view.place, {(row, c): text for row in ids for c, text in shown.items()}), ids


def row_of(key: str) -> tuple[int, int] | None:
    """The source and row id of a candidate that is a single row of a leaderboard."""
    found = re.fullmatch(r"(\d+)\.\d+\.(\d+)", key)
    return (int(found[1]), int(found[2])) if found else None


def _is_scaled(view: View) -> bool:
    """Whether a bare figure in the cost column would be read as anything but whole units of one currency."""
    signs = {currency_in(view.header(Role.COST)), *(view.numbers(Role.COST).currencies() if Role.COST in view else ())}
    return CENTS in signs or len(signs - {""}) > 1 or headers.multiple(view.header(Role.COST)) != 1


def set_inputs(
    document: Document, view: View, unit: str, currency: str, inputs: Iterable[tuple[int, Role, str]]
) -> Document:
    """With values typed on the Ranking sheet, by row id. Rates are percentages, costs in `unit` and `currency`."""
    place, columns, texts = view.place, dict(view.roles.columns), {}
    for row, role, typed in inputs:
        text = entered(typed, role, as_percent=role is Role.RATE)
        figure = read_figure(text)
        if role is Role.RATE and role not in columns and Role.ERROR_RATE in columns:
            share = figure.value / (figure.total if figure.total > 0 and not figure.percent else 100)
            role, text = Role.ERROR_RATE, text if math.isnan(share) else f"{plain(100 - 100 * share)}%"
        if role is Role.COST and figure.value > 0 and not figure.currency and _is_scaled(view):
            text = f"{text} {currency}"
        if role is Role.COST and figure.value > 0 and not figure.unit and unit and unit != column_unit(view):
            text += " total" if unit == "total" else f" {headers.unit_phrase(unit)}"
        if role not in columns:
            document, columns[role] = insert_column(document, place, len(_cells(document, place).columns), role.label)
            document = document.with_role(place, columns[role], role.value)
        texts[row, columns[role]] = text
    return set_cells(document, place, texts)
