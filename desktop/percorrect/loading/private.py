"""A run table without what is private in the columns that it is ranked by: errors' texts, URLs' keys, local paths."""

from collections.abc import Callable
from dataclasses import replace

from percorrect.core.addresses import public_names
from percorrect.core.roles import NAME_ROLES, Role
from percorrect.core.table import Column, Table
from percorrect.interpret.columns.roles import Roles
from percorrect.interpret.masking import error_kinds
from percorrect.interpret.values import headers

_LABELS = {*NAME_ROLES, Role.VENDOR, Role.HOST, Role.BILLED_MODEL, Role.BENCHMARK}


def removed(table: Table, found: Roles) -> Table:
    """Errors become kinds, and names lose their addresses' queries, credentials and folders."""
    columns = list(table.columns)
    for place, (header, column) in enumerate(zip(table.headers, table.columns, strict=True)):
        role = found.of(place)
        is_error = role is Role.ERROR or (role is None and headers.is_column_of("error_text", header))
        if is_error and Column.of(column.sample).floats() is None:
            columns[place] = error_kinds(column)
        elif role in _LABELS and (column.contains("/") or column.contains("\\")):
            columns[place] = _rewritten(column, public_names)
    is_same = all(new is old for new, old in zip(columns, table.columns, strict=True))
    return table if is_same else replace(table, columns=tuple(columns))


def _rewritten(column: Column, rewrite: Callable[[list[str]], list[str]]) -> Column:
    old = column.distinct.texts()
    return column if (new := rewrite(old)) == old else column.respelled(Column.of(new))
