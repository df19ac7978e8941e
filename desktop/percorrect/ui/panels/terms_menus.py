"""The buyer's terms as parts of the reading bar, each with its menu."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from percorrect.catalog.roster import vendors_in, written
from percorrect.core.figures import count, exact_percent, listing, plain, shorten
from percorrect.core.model_id import ModelName
from percorrect.document.terms import ModelTerms
from percorrect.edits import renames, terms
from percorrect.edits.typed import typed_number
from percorrect.ui.controls import prompts
from percorrect.ui.controls.widgets import StaysOpen, add_item
from percorrect.ui.state.store import Store

_MOST_LISTED = 40
Part = tuple[str, Callable[[QMenu], None]]


class TermsMenus:
    """Fills menus from the store's report."""

    def __init__(self, store: Store, parent: QWidget, currency: Callable[[QMenu], None]) -> None:
        self._store, self._parent, self._currency = store, parent, currency

    def parts(self) -> Iterator[Part]:
        """What is in force, in a few words each."""
        document, unmatched = self._store.report.document, self._store.report.analysis.selection.unmatched
        given = document.terms
        if given.approved_vendors:
            yield ", ".join(given.approved_vendors), self._vendors
        if document.workload.min_rate:
            yield f"{exact_percent(document.workload.min_rate)} or better", self._minimum
        if given.vendor_discounts:
            yield (
                ", ".join(f"{vendor} {exact_percent(off)} off" for vendor, off in given.vendor_discounts.items()),
                self._discounts,
            )
        if given.models:
            only = _described(*next(iter(given.models.items())))
            text = only if len(given.models) == 1 else f"terms for {count(len(given.models), 'model')}"
            yield (
                (
                    f"{text}, {len(unmatched)} not here"
                    if unmatched and len(given.models) > 1
                    else f"{text} (not here)"
                    if unmatched
                    else text
                ),
                self._models,
            )
        if given.baseline:
            is_here = self._store.report.ranking.baseline is not None
            yield f"today{'' if is_here else ' (not here)'}: {written(given.baseline)}", self._baseline

    def everything(self, menu: QMenu) -> None:
        """A submenu for each kind of term."""
        kinds = {
            "Approved vendors": self._vendors,
            "Vendor discounts": self._discounts,
            "Minimum success rate": self._minimum,
            "Today's model": self._baseline,
            "Single models": self._models,
            "Currency": self._currency,
        }
        for title, fill in kinds.items():
            fill(menu.addMenu(title))

    def _known_vendors(self) -> Counter[str]:
        given = self._store.document.terms
        found = Counter(vendor for own in self._store.report.analysis.selection.vendors for vendor in own if vendor)
        return Counter(
            dict.fromkeys([*given.approved_vendors, *given.vendor_discounts], 0) | dict(found.most_common(_MOST_LISTED))
        )

    def _vendors(self, menu: QMenu) -> None:
        approved = self._store.document.terms.approved_vendors

        def approve(vendors: tuple[str, ...]) -> None:
            self._store.change("Approved vendors", lambda document: document.with_terms(approved_vendors=vendors))

        def toggle(vendor: str) -> None:
            now = self._store.document.terms.approved_vendors
            approve(tuple(own for own in now if own != vendor) if vendor in now else (*now, vendor))
            anyone.setChecked(not self._store.document.terms.approved_vendors)

        anyone = add_item(menu, "Any vendor", partial(approve, ()), not approved)
        add_item(
            menu,
            "Type a list…",
            partial(
                prompts.ask_text,
                self._parent,
                "Approved vendors",
                "Vendors, with commas between them:",
                ", ".join(approved),
                lambda text: approve(vendors_in(text)),
            ),
        )
        menu.addSeparator()
        ticks = [
            add_item(menu, f"{vendor}  ({models:,})", partial(toggle, vendor), vendor in approved)
            for vendor, models in self._known_vendors().most_common()
        ]
        StaysOpen(menu, ticks)

    def _discounts(self, menu: QMenu) -> None:
        given = self._store.document.terms.vendor_discounts

        def give(vendor: str, text: str) -> None:
            self._store.change(
                "Discount", lambda d: terms.with_vendor_discount(d, vendor, (typed_number(text, 0, 100) or 0) / 100)
            )

        for vendor, _ in self._known_vendors().most_common():
            off = given.get(vendor, 0)
            ask = partial(
                prompts.ask_text,
                self._parent,
                "Discount",
                f"Percent off all models from {vendor}:",
                plain(100 * off),
                partial(give, vendor),
            )
            add_item(menu, f"{vendor}: {exact_percent(off)} off…" if off else f"{vendor}…", ask, bool(off))
        if menu.isEmpty():
            menu.addAction("No model here has a known vendor").setEnabled(False)

    def _minimum(self, menu: QMenu) -> None:
        floor = self._store.document.workload.min_rate

        def require(text: str) -> None:
            self._store.change(
                "Minimum", lambda d: d.with_workload(min_rate=(typed_number(text, 0, 100) or 0) / 100 or None)
            )

        add_item(menu, "No minimum", partial(require, ""), not floor)
        for percent in (50, 70, 80, 90):
            add_item(menu, f"{percent}% or better", partial(require, str(percent)), floor == percent / 100)
        add_item(
            menu,
            "Type a percentage…",
            partial(
                prompts.ask_text,
                self._parent,
                "Minimum",
                "Lowest success rate, in percent:",
                plain(100 * (floor or 0)),
                require,
            ),
        )

    def _baseline(self, menu: QMenu) -> None:
        report = self._store.report

        def use(row: int | None) -> None:
            self._store.change("Today's model", lambda document: terms.with_baseline(document, report.analysis, row))

        add_item(menu, "None", partial(use, None), report.document.terms.baseline is None)
        add_item(menu, "Choose…", partial(self._pick_model, "Today's model", use))

    def _models(self, menu: QMenu) -> None:
        report = self._store.report
        unmatched = report.analysis.selection.unmatched

        def give(model: ModelName, row: int) -> None:
            self._store.change("Move terms", lambda d: renames.replaced(d, model, report.analysis.model(row)))

        for model in list(dict.fromkeys([*unmatched, *report.document.terms.models]))[:_MOST_LISTED]:
            said = _described(model, report.document.terms.models[model]) + (
                "  (not here)" if model in unmatched else ""
            )
            own = menu.addMenu(shorten(said, 90).replace("&", "&&"))
            add_item(
                own,
                "Move to another model…",
                partial(self._pick_model, f"Move the terms of {written(model)} to", partial(give, model)),
            )
            add_item(own, "Remove", partial(self._store.change, "Remove terms", partial(terms.forgotten, model=model)))
        if menu.isEmpty():
            menu.addAction("Right-click a model to exclude it or give it a discount").setEnabled(False)
        else:
            add_item(menu, "Remove all", partial(self._store.change, "Remove terms", lambda d: d.with_terms(models={})))

    def _pick_model(self, title: str, accept: Callable[[int], None]) -> None:
        prompts.ask_choice(self._parent, title, self._store.report.candidates.names.tolist(), accept)


def _described(model: ModelName, own: ModelTerms) -> str:
    said = {
        "excluded": own.excluded,
        "free": own.free,
        f"{exact_percent(own.discount or 0)} off": own.discount is not None,
        f"from {own.vendor}": own.vendor,
        "a note": own.note,
    }
    return f"{written(model)}: {listing([words for words, holds in said.items() if holds])}"
