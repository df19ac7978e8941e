"""What can be done to a row or a column, from its menu."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from percorrect.catalog.selection import chain_key
from percorrect.core.figures import plain
from percorrect.core.roles import Role
from percorrect.core.table import Ints
from percorrect.document.value import HEADER, Document
from percorrect.edits import editing
from percorrect.interpret.columns.roles import RUN_ROLES, TOKEN_ROLES
from percorrect.interpret.columns.view import View
from percorrect.report import columns
from percorrect.ui.controls import prompts
from percorrect.ui.controls.fields import typed_number
from percorrect.ui.controls.widgets import add_item
from percorrect.ui.grid.ranking_model import RankingModel
from percorrect.ui.state.store import Store

_PRICING_ROLES = (*TOKEN_ROLES, Role.INPUT_PRICE, Role.OUTPUT_PRICE)


def add_model_items(menu: QMenu, store: Store, rows: Ints, parent: QWidget) -> None:
    """Baseline, exclusion, price and removal, for these candidates."""
    if not len(rows):
        return
    found, choices = store.report.candidates, store.document.choices
    keys = frozenset(found.keys[rows])

    def toggle(title: str, setting: str, held: frozenset[str]) -> None:
        changed = held - keys if keys <= held else held | keys
        add_item(menu, title, partial(store.change, title, lambda d: d.choosing(**{setting: changed})), keys <= held)

    if len(rows) == 1:
        key = found.keys[rows[0]]
        is_baseline = key == store.document.assumptions.baseline
        change = partial(Document.assuming, baseline=None if is_baseline else key)
        add_item(menu, "Use as baseline", partial(store.change, "Baseline", change), is_baseline)
    toggle("Exclude from the ranking", "excluded", choices.excluded)
    if keys <= choices.free or np.isnan(found.listed_cost[rows]).all():
        toggle("Really free", "free", choices.free)

    def discount(text: str, document: Document) -> Document:
        share = (typed_number(text, 0, 100) or 0) / 100
        kept = {key: held for key, held in document.choices.discounts.items() if key not in keys}
        return document.choosing(discounts=kept | dict.fromkeys(sorted(keys) if share else (), share))

    now = plain(100 * choices.discounts.get(found.keys[rows[0]], 0))
    ask = partial(prompts.ask_text, parent, "Discount", "Percent off the price:", now)
    add_item(menu, "Discount…", lambda: ask(lambda text: store.change("Discount", partial(discount, text))))
    if len(kept := tuple(chain for chain in choices.chains if chain_key(chain) not in keys)) < len(choices.chains):
        add_item(
            menu, "Remove the chain", partial(store.change, "Remove chain", partial(Document.choosing, chains=kept))
        )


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
    views = store.report.analysis.reading.views
    for view in views:
        if len(views) > 1:
            menu.addSection(view.source.name.replace("&", "&&"))
        for column in list(view.titles)[:60]:
            ask = partial(prompts.ask_filter, parent, store, view, column)
            add_item(menu, f"{view.cells.title(column)}…", ask, column in view.sheet.where)


def add_roles(menu: QMenu, store: Store, view: View, column: int) -> None:
    """Every role, with the rarer ones a level down."""
    held = view.roles.of(column) or Role.IGNORE
    groups = {RUN_ROLES: QMenu("Run table", menu), _PRICING_ROLES: QMenu("Tokens", menu)}
    for role in Role:
        into = next((group for roles, group in groups.items() if role in roles), menu)
        change = partial(Document.with_role, place=view.place, column=column, role=role.value)
        add_item(into, role.label, partial(store.change, "Role", change), role is held)
    for group in groups.values():
        menu.insertMenu(menu.actions()[-1], group)


def add_data_column_items(menu: QMenu, store: Store, view: View, column: int, parent: QWidget) -> None:
    """Filter and rename."""

    def rename(title: str) -> None:
        store.change(
            "Rename", lambda document: editing.set_cells(document, view.place, {(HEADER, column): title.strip()})
        )

    add_item(menu, "Filter by this column…", partial(prompts.ask_filter, parent, store, view, column))
    add_item(menu, "Rename…", partial(prompts.ask_text, parent, "Rename", "Header:", view.titles[column], rename))
