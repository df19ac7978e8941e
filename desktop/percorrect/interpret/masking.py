"""A log's labels as they are read: without credentials, so that no name, note or export can carry one."""

from dataclasses import replace

from percorrect.core.credentials import masked, masked_column
from percorrect.core.roles import COST_PART_ROLES, PRICE_ROLES, SCORE_ROLES, TOKEN_ROLES, Role
from percorrect.core.table import Column
from percorrect.document.sources import Sheet
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.columns.roles import Roles

# The roles whose cells are figures, flags or dates. Any other is for labels.
FIGURE_ROLES = frozenset(
    {*SCORE_ROLES, *COST_PART_ROLES, *PRICE_ROLES, *TOKEN_ROLES}
    | {Role.OUTCOME, Role.COST, Role.TASKS, Role.LATENCY, Role.DATE, Role.ERROR_BAR, Role.VALUE}
)


def without_credentials(sheet: Sheet, grid: Grid, roles: Roles) -> tuple[Sheet, Grid]:
    """The sheet with its filters masked, and the grid with its headers and labels masked."""
    labels = {*sheet.where, *roles.groupings, *(own for role, own in roles.columns.items() if role not in FIGURE_ROLES)}

    def column(own: int) -> Column:
        return masked_column(grid.column(own)) if own in labels else grid.column(own)

    where = {own: tuple(map(masked, values)) for own, values in sheet.where.items()}
    titles = {own: masked(title) for own, title in grid.titles.items()}
    return sheet if where == sheet.where else replace(sheet, where=where), Grid(grid.cells, titles, grid.ids, column)
