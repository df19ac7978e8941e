"""What can be done to a row or a column, from its menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from percorrect.core.figures import plain
from percorrect.core.roles import COST_PART_ROLES, PRICE_ROLES, RUN_ROLES, TOKEN_ROLES, Role
from percorrect.core.table import Ints
from percorrect.document import editing
from percorrect.document.cells import HEADER
from percorrect.document.terms import ModelTermsChanges
from percorrect.document.value import Document
from percorrect.edits import terms
from percorrect.edits.typed import typed_number
from percorrect.interpret.source import Interpretation
from percorrect.report import columns, prices
from percorrect.ui.controls import prompts
from percorrect.ui.controls.widgets import add_heading, add_item
from percorrect.ui.grid.filtering import ask_filter
from percorrect.ui.grid.ranking_model import RankingModel
from percorrect.ui.state.store import Store

_PRICING_ROLES = (*TOKEN_ROLES, *PRICE_ROLES)
_SHAPE_ROLES = (*COST_PART_ROLES, Role.METRIC, Role.VALUE)


def add_model_items(menu: QMenu, store: Store, rows: Ints, parent: QWidget) -> None:
    """Today's model, exclusion, price, vendor and removal, for these candidates."""
    if not len(rows):
        return
    report, chosen = store.report, rows.tolist()
    analysis, said = report.analysis, [terms.terms_of(report.analysis, row) for row in chosen]

    def say(title: str, **changes: Unpack[ModelTermsChanges]) -> None:
        store.change_cells(title, lambda document: terms.said_of(document, analysis, chosen, **changes), len(chosen))

    if len(rows) == 1:
        is_baseline = chosen[0] == report.ranking.baseline
        change = partial(terms.with_baseline, analysis=analysis, row=None if is_baseline else chosen[0])
        add_item(menu, "Use as today's model", partial(store.change, "Today's model", change), is_baseline)
    excluded, free = all(own.excluded for own in said), all(own.free for own in said)
    add_item(menu, "Exclude from the ranking", lambda: say("Exclude from the ranking", excluded=not excluded), excluded)
    if free or (np.isnan(report.candidates.listed_cost[rows]) | prices.quotes(report)[rows].astype(bool)).all():
        add_item(menu, "Really free", lambda: say("Really free", free=not free), free)

    def discount(text: str, document: Document) -> Document:
        share = typed_number(text, 0, 100)
        exempt = 0.0 if share == 0 and document.terms.vendor_discounts else None
        return terms.said_of(document, analysis, chosen, discount=share / 100 if share else exempt)

    now = "" if said[0].discount is None else plain(100 * said[0].discount)
    ask = partial(prompts.ask_text, parent, "Discount", "Percent off the price, in place of any from its vendor:", now)
    add_item(
        menu,
        "Discount…",
        lambda: ask(lambda text: store.change_cells("Discount", partial(discount, text), len(chosen))),
    )
    vendor = ", ".join(filter(None, analysis.selection.vendors[report.candidates.entries[chosen[0]]]))
    ask_vendor = partial(prompts.ask_text, parent, "Vendor", "Who sells it:", vendor)
    add_item(menu, "Vendor…", lambda: ask_vendor(lambda text: say("Vendor", vendor=text.strip() or None)))
    ask_note = partial(prompts.ask_text, parent, "Note", "For the Decision page and the ranking:", said[0].note)
    add_item(menu, "Note…", lambda: ask_note(lambda text: say("Note", note=text.strip())))
    if doomed := {
        analysis.model(row).steps for row in chosen if report.candidates.entries[row] >= len(report.catalog.roster)
    }:
        kept = tuple(chain for chain in store.document.chains if chain not in doomed)
        add_item(menu, "Remove the chain", partial(store.change, "Remove chain", lambda d: replace(d, chains=kept)))


def add_column_choices(menu: QMenu, model: RankingModel, follow: Callable[[Callable[[], object]], None]) -> None:
    """A tick for each column that the data can fill."""
    for output in columns.available(model.report):
        shown = output in model.outputs
        title = "Rank" if output is columns.RANK else output.heading(model.report)
        item = add_item(menu, title, partial(follow, partial(model.arrange, {output.key: not shown})), shown)
        item.setEnabled(output is not columns.NAME)
    menu.addSeparator()
    add_item(menu, "Back to the first view", partial(follow, model.arrange))


def add_filters(menu: QMenu, store: Store, parent: QWidget) -> None:
    """An item for each column of each source."""
    sources = store.report.sources
    for source in sources:
        if len(sources) > 1:
            add_heading(menu, source.source.name)
        for column in list(source.columns.grid.titles)[:60]:
            ask = partial(ask_filter, parent, store, source, column)
            add_item(menu, f"{source.columns.grid.title(column)}…", ask, column in source.columns.sheet.where)


def add_roles(menu: QMenu, store: Store, source: Interpretation, column: int) -> None:
    """Every role, with the rarer ones a level down."""
    held = source.role_of(column) or Role.IGNORE
    groups = {
        RUN_ROLES: QMenu("Run table", menu),
        _PRICING_ROLES: QMenu("Tokens", menu),
        _SHAPE_ROLES: QMenu("Parts and metrics", menu),
    }
    for role in Role:
        into = next((group for roles, group in groups.items() if role in roles), menu)
        change = partial(Document.with_role, source=source.index, column=column, role=role)
        add_item(into, role.label, partial(store.change, "Role", change), role is held)
    for group in groups.values():
        menu.insertMenu(menu.actions()[-1], group)


def add_data_column_items(menu: QMenu, store: Store, source: Interpretation, column: int, parent: QWidget) -> None:
    """Filter and rename."""

    def rename(title: str) -> None:
        store.change("Rename", lambda d: editing.set_cells(d, source.index, {(HEADER, column): title.strip()}))

    header = store.document.sources[source.index].sheet.cells.text(HEADER, column)
    if column in source.columns.grid.titles:
        add_item(menu, "Filter by this column…", partial(ask_filter, parent, store, source, column))
    add_item(menu, "Rename…", partial(prompts.ask_text, parent, "Rename", "Header:", header, rename))
