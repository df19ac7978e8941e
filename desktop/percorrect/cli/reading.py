"""The options that say how a table is read, as changes to a document."""

import argparse
from collections import defaultdict
from typing import TypeVar

from percorrect.catalog import request_sizes
from percorrect.cli import lookup
from percorrect.core.errors import InputError
from percorrect.core.figures import listing
from percorrect.core.roles import Role
from percorrect.document.value import Document
from percorrect.interpret.columns.answers import keeping
from percorrect.interpret.source import columns_of
from percorrect.interpret.values import headers

T = TypeVar("T")


def either(given: T | None, saved: T) -> T:
    """An option that was left out leaves a saved document's own setting."""
    return saved if given is None else given


def read_as(document: Document, given: argparse.Namespace) -> Document:
    """With the table, its roles, its rows and its units as the options say."""
    if given.table:
        document = _with_table(document, given.table)
    for role, header in given.column:
        for source, column in lookup.some_columns("--column", header, document):
            document = document.with_role(source, column, role)
    document = _with_filters(document, given.where)
    for header in given.pool:
        for source, column in lookup.some_columns("--pool", header, document):
            document = document.with_sheet(source, pooled=document.sources[source].sheet.pooled | {column})
    for index, sheet in enumerate(source.sheet for source in document.sources):
        document = document.with_sheet(
            index,
            tasks=either(given.tasks, sheet.tasks),
            rate_out_of=either(given.rate_out_of, sheet.rate_out_of),
            tries=either(given.tries, sheet.tries),
            error_bar=either(given.error_bar, sheet.error_bar),
            cost_unit=either(given.cost_is, sheet.cost_unit),
            price_per=either(given.price_per, sheet.price_per),
            decimal_mark={"point": ".", "comma": ","}.get(given.decimal, sheet.decimal_mark),
        )
    if given.requests:
        document = request_sizes.answered(document, range(len(document.sources)), given.requests)
    return document


def _with_table(document: Document, wanted: str) -> Document:
    pages = [index for index, source in enumerate(document.sources) if source.beside is None]
    for index in [index for index in pages if len(document.sources[index].sheets) > 1 or len(pages) == 1]:
        names = document.sources[index].table_names
        is_number = wanted not in names and wanted.isdecimal() and 1 <= int(wanted) <= len(names)
        # Several tables under one heading go by their numbers, and the heading means the first.
        chosen = int(wanted) - 1 if is_number else lookup.find("--table", wanted, names, names.__getitem__)
        document = document.with_table(index, chosen)
    # A page's tables of costs are chosen among by their names.
    for index, source in enumerate(document.sources):
        if source.beside is not None and wanted in source.table_names:
            document = document.with_table(index, source.table_names.index(wanted))
    return document


def _with_filters(document: Document, filters: list[tuple[str, str]]) -> Document:
    wanted: dict[str, list[str]] = defaultdict(list)
    for header, value in filters:
        wanted[header.casefold()].append(value)
    for header, values in wanted.items():
        if header == "benchmark" and not lookup.columns(header, document):
            document = _with_group(document, values[-1])
            continue
        present: dict[str, int] = {}
        for source, column in lookup.some_columns(
            "--where", next(own for own, _ in filters if own.casefold() == header), document
        ):
            grid, _, columns = columns_of(document.sources[source].sheet)
            grid = columns.grid if column in columns.grid.titles else grid
            present |= grid.values(column)
            # A task count that was saved with another benchmark is not this one's.
            is_switch = column in columns.roles.groupings and column in columns.sheet.where
            document = keeping(document, source, column, tuple(values), benchmark=is_switch)
        if {value.casefold() for value in values}.isdisjoint(map(str.casefold, present)):
            raise InputError(
                f"--where: no row has “{values[0]}” under “{grid.title(column)}”. It has {listing(list(present), 12)}."
            )
    return document


def _with_group(document: Document, wanted: str) -> Document:
    """With one benchmark's columns, in each source that has some for it."""
    offered, changed = [], document
    for index, source in enumerate(document.sources):
        columns = columns_of(source.sheet, index)[2]
        rates = [*columns.holding(Role.RATE), *columns.roles.others.get(Role.RATE, ())]
        names = columns.roles.groups or list(filter(None, (headers.subject(columns.grid.titles[own]) for own in rates)))
        offered += names
        said = headers.subject(wanted) or headers.words(wanted)
        if any(said in name for name in names):
            name = names[lookup.find("--where", said, names, names.__getitem__)]
            changed = (
                columns.answers.group(name).change(changed)
                if columns.roles.groups or Role.RATE not in source.sheet.roles.values()
                else changed
            )
            offered.append("")
    if "" not in offered:
        raise InputError(
            f"--where: there is no column “benchmark”, and none for “{wanted}”. "
            f"There are {listing(offered, 12) or 'no others'}."
        )
    return changed
