"""A log's labels as they are read: without credentials or errors' texts, so that no note or export can carry one."""

from dataclasses import replace

from percorrect.core import prose
from percorrect.core.credentials import masked, masked_column
from percorrect.core.failures import Failure, failure
from percorrect.core.roles import COST_PART_ROLES, PRICE_ROLES, SCORE_ROLES, TOKEN_ROLES, Role
from percorrect.core.table import Column
from percorrect.document.sources import Sheet
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.columns.roles import Roles
from percorrect.interpret.values import headers

# The roles whose cells are figures, flags or dates. Any other is for labels.
FIGURE_ROLES = frozenset(
    {*SCORE_ROLES, *COST_PART_ROLES, *PRICE_ROLES, *TOKEN_ROLES}
    | {Role.OUTCOME, Role.COST, Role.TASKS, Role.LATENCY, Role.DATE, Role.ERROR_BAR, Role.VALUE}
    | {Role.REQUESTS, Role.SEARCHES, Role.HOUR_WRITE_TOKENS}
)
# The labels that a prompt can be taken for.
SHORT_ROLES = frozenset({Role.AGENT, Role.EFFORT, Role.CATEGORY, Role.BENCHMARK, Role.RUN, Role.VERSION, Role.STOP})


def without_credentials(sheet: Sheet, grid: Grid, roles: Roles) -> tuple[Sheet, Grid]:
    """The sheet with its filters masked, and the grid with its headers and labels masked."""
    labels = {*sheet.where, *roles.groupings, *(own for role, own in roles.columns.items() if role not in FIGURE_ROLES)}

    def mask(own: int, cells: Column) -> Column:
        return as_read(cells, roles.of(own)) if own in labels else cells

    where = {own: tuple(dict.fromkeys(mask(own, Column.of(values)).texts())) for own, values in sheet.where.items()}
    titles = {own: masked(title) for own, title in grid.titles.items()}
    read = Grid(grid.cells, titles, grid.ids, lambda own: mask(own, grid.column(own)))
    return sheet if where == sheet.where else replace(sheet, where=where), read


def as_read(labels: Column, role: Role | None) -> Column:
    """A log's labels in the form that their role gives them."""
    if role is Role.ERROR:
        return error_kinds(labels)
    return prose.as_labels(masked_column(labels)) if role in SHORT_ROLES else masked_column(labels)


def error_kinds(errors: Column) -> Column:
    """Each error as its kind. A cell that only says whether there was one stays."""

    def kinds() -> Column | None:
        flags = {"", "true", "yes", "1", *headers.vocabulary("outcomes", "no_error"), *Failure}
        distinct = errors.distinct
        found = Column.of(cell if cell.casefold() in flags else failure(cell) or "" for cell in distinct.texts())
        return None if found.array.equals(distinct.array) else errors.respelled(found)

    return errors.memo("error kinds", kinds) or errors
