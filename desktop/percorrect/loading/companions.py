"""A page's tables of costs, tokens and prices, as sources to join to its table of scores."""

from collections import defaultdict

from percorrect.catalog.names import identify
from percorrect.core.roles import COST_PART_ROLES, PRICE_ROLES, TOKEN_ROLES, Role
from percorrect.document.sources import Source
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.source import columns_of, worth

# In the order in which they are worth having.
_KINDS = ((Role.COST, *COST_PART_ROLES), TOKEN_ROLES, PRICE_ROLES)
_MOST_TABLES = 60


def of(page: Source) -> list[Source]:
    """Each stands beside the nearest table of scores, above it first, that lacks a cost and shares its models."""
    tables = [sheet.cells.table for sheet in page.sheets[:_MOST_TABLES]] if len(page.sheets) > 1 else []
    worths = [worth(table) for table in tables]
    scored = [
        i
        for i, own in enumerate(worths)
        if own.has_scores or (own.has_figures and not (own.has_costs or own.has_prices))
    ]
    if all(worths[index].has_costs for index in scored):
        return []
    columns = [columns_of(sheet)[2] for sheet in page.sheets[: len(tables)]]
    alike = defaultdict(list)
    for index, own in enumerate(columns):
        kind = next((roles for roles in _KINDS if own.holding(*roles)), None)
        if kind and not worths[index].names_scores and index != page.chosen and not own.roles.is_run:
            sharing = [other for other in scored if other != index and _share_models(columns[other], own)]
            above = [other for other in sharing if other < index]
            if sharing and not worths[beside := above[-1] if above else sharing[0]].has_costs:
                alike[beside, kind].append(index)
    return [
        Source(page.table_names[members[0]], page.files, tuple(page.sheets[index] for index in members), beside=beside)
        for (beside, _), members in alike.items()
    ]


def _share_models(one: Columns, other: Columns) -> bool:
    if Role.NAME not in one or Role.NAME not in other:
        return False
    first, second = ({identify(name).model for name in own[Role.NAME].sample} for own in (one, other))
    return 2 * len(first & second) >= min(len(first), len(second)) > 0
