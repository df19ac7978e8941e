"""A newer table in the place of an older one, with the buyer's work carried over."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from percorrect.catalog.analysis import Analysis
from percorrect.catalog.names import identify
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import COST_PART_ROLES, PRICE_ROLES, Role
from percorrect.document.cells import Cells
from percorrect.document.sources import Sheet, Source
from percorrect.document.value import Document
from percorrect.edits import merge
from percorrect.edits.carried_edits import carry_edits
from percorrect.edits.merge import Outcome
from percorrect.interpret.source import columns_of
from percorrect.interpret.values import headers

V = TypeVar("V")


def updated(document: Document, newer: Document, known: Analysis | None = None) -> Outcome:
    """Each of the newer sources replaces the one that it is most like. One that is like none is added."""
    outcome = merge.with_terms_of(merge.pinned(document, known), newer)
    sources, notices, untouched = list(document.sources), outcome.left_behind, list(document.sources)
    for source in (own for own in newer.sources if own.beside is None):
        companions = [own for own in newer.sources if own.beside is not None and own.files == source.files]
        if (old := _most_alike(source, untouched)) is None:
            sources += [source, *companions]
            continue
        untouched.remove(old)
        # A page's other tables are as old as its scores.
        stale = [own for own in sources if own.beside is not None and own.files == old.files]
        sources = [own for own in sources if own not in stale] + companions
        sources[sources.index(old)] = _carried(old, source, notices)
    return Outcome(replace(outcome.document, sources=tuple(sources)), notices)


def shared_models(one: Source, other: Source) -> float:
    """The share of the smaller table's models that the other has too."""
    first, second = (_models(source) for source in (one, other))
    return len(first & second) / max(min(len(first), len(second)), 1)


def _models(source: Source) -> set[str]:
    columns = columns_of(source.sheet)[2]
    return (
        {identify(name).model for name in columns[Role.NAME].distinct.texts()[:300] if name}
        if Role.NAME in columns
        else set()
    )


def _most_alike(source: Source, among: Sequence[Source]) -> Source | None:
    def is_scored(own: Source) -> bool:
        found = columns_of(own.sheet)[2].roles
        return found.is_scored and not (found.is_unmarked and found.columns.keys() & set(PRICE_ROLES))

    def likeness(own: Source) -> tuple[float, ...]:
        shared = set(own.sheet.cells.table.headers) & set(source.sheet.cells.table.headers)
        return shared_models(own, source) > 0.5, own.name == source.name, len(shared), shared_models(own, source)

    fitting = [own for own in among if own.beside is None and is_scored(own) == is_scored(source)]
    return fitting[0] if len(fitting) == 1 else max(fitting, key=likeness, default=None)


def _carried(old: Source, new: Source, notices: list[Notice]) -> Source:
    name = old.sheet.cells.table.name
    if name and name in new.table_names:
        new = replace(new, chosen=new.table_names.index(name), confirmed=old.confirmed)
    columns = _column_map(old.sheet, new.sheet)
    sheet = carry_edits(old.sheet, _with_settings(old.sheet, new.sheet, columns, notices), columns, notices)
    return replace(new, sheets=(*new.sheets[: new.chosen], sheet, *new.sheets[new.chosen + 1 :]))


def _column_map(old: Sheet, new: Sheet) -> dict[int, int]:
    """The new id of each column that is there again under its header. The names may have another header."""
    before, after = ([headers.words(header) for header in sheet.cells.table.headers] for sheet in (old, new))
    if before == after:
        return {column: column for column in range(len(before))}
    found = {
        column: after.index(own)
        for column, own in enumerate(before)
        if own and before.count(own) == after.count(own) == 1
    }
    names = [columns_of(sheet)[2].roles.columns.get(Role.NAME) for sheet in (old, new)]
    if names[0] is not None and names[1] is not None and names[0] not in found and names[1] not in found.values():
        found[names[0]] = names[1]
    return found


def _with_settings(old: Sheet, new: Sheet, columns: dict[int, int], notices: list[Notice]) -> Sheet:
    """What was said of a column holds only under the same header, since another may well give another unit."""
    # A metric's column keeps its id, and one that the buyer added gets its own with its cells.
    moved = {c: c for c in (*old.roles, *old.where) if c >= old.cells.size[1]} | columns
    for column in dict.fromkeys([*old.roles, *old.where, *old.pooled]):
        if column not in moved and column < len(old.cells.table.columns):
            notices.append(Notice(Level.CAUTION, Code.SETTING_HOMELESS, column=old.cells.table.title(column)))
    new = replace(
        new,
        roles={moved[column]: role for column, role in old.roles.items() if column in moved},
        where={moved[column]: values for column, values in old.where.items() if column in moved},
        pooled=frozenset(moved[column] for column in old.pooled if column in moved),
        kept=frozenset(columns[column] for column in old.kept if column in columns),
        benchmark=old.benchmark,
        tries=old.tries,
        decimal_mark=old.decimal_mark,
    )
    before, after = (columns_of(replace(own, cells=Cells.of(own.cells.table)))[2] for own in (old, new))

    def holds(answer: V | None, *roles: Role) -> V | None:
        if all(headers.words(before.header(role)) == headers.words(after.header(role)) for role in roles):
            return answer
        if answer is not None:
            title = next((before.title(role) for role in roles if role in before), roles[0].label)
            notices.append(Notice(Level.CAUTION, Code.SETTING_HOMELESS, column=title))
        return None

    costs = (Role.COST, *COST_PART_ROLES)
    return replace(
        new,
        cost_unit=holds(old.cost_unit, *costs),
        currency=holds(old.currency, *costs),
        price_per=holds(old.price_per, *PRICE_ROLES),
        rate_out_of=holds(old.rate_out_of, Role.RATE, Role.ERROR_RATE, Role.OUTCOME),
        error_bar=holds(old.error_bar, Role.RATE, Role.ERROR_BAR),
        tasks=holds(old.tasks, Role.TASKS),
    )
