"""The buyer's terms applied to the catalog: discounts, chains, and who is in the running."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from percorrect.catalog import chains, extras
from percorrect.catalog.catalog import Catalog
from percorrect.catalog.pricing import Quote
from percorrect.catalog.roster import vendors_in, written
from percorrect.catalog.vendors import vendor_named
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code, Level
from percorrect.core.reasons import COSTLESS, Reason, Why, give_reason, has_reason
from percorrect.core.table import Floats, Mask, texts
from percorrect.document.terms import ModelTerms, Price
from percorrect.document.value import Chain, Document
from percorrect.economics.candidates import Candidates
from percorrect.interpret.findings import Findings


class Selection:
    """The candidates on the buyer's terms. Those set aside stay, with the reason; those that the filter hides do not.

    Entries are the catalog's, followed by the chains that could be made.
    """

    def __init__(self, catalog: Catalog, document: Document) -> None:
        self._catalog, self._document, self._terms = catalog, document, document.terms
        self.findings = Findings()
        # Each chain that could be made, with its steps' entries.
        self.chains: dict[Chain, list[int]] = chains.possible(catalog, document.chains, self.findings)
        self.model_terms = self._by_entry()
        # The entries that combine vendors with different discounts.
        self._mixed: list[int] = []
        found = self._discounted(replace(catalog.candidates, reasons=catalog.candidates.reasons.copy()))
        self._set_aside(found)
        found = self._with_chains(found)
        self._set_aside_weak(found)
        self.candidates = self._filtered(found)
        self.hidden = len(found) - len(self.candidates)
        self.priced = self._settle_units()
        self._tell()

    def find(self, model: ModelName) -> list[int]:
        """The entries that a name means."""
        roster = self._catalog.roster
        if not model.steps:
            return roster.find(model)
        steps = [set(roster.find(step)) for step in model.steps]
        made = enumerate(self.chains.values(), len(roster))
        return [entry for entry, own in made if len(own) == len(steps) and all(map(set.__contains__, steps, own))]

    def name(self, entry: int, *, alone: bool = False) -> ModelName:
        """The name of an entry's model or chain."""
        roster = self._catalog.roster
        if entry < len(roster):
            return roster.name(entry, alone=alone)
        return ModelName("", steps=list(self.chains)[entry - len(roster)])

    @cached_property
    def vendors(self) -> list[tuple[str, ...]]:
        """Each entry's vendors, with the buyer's corrections."""
        found = list(self._catalog.roster.vendors)
        corrected = {entry: vendors_in(own.vendor) for entry, own in self.model_terms.items() if own.vendor}
        for entry in corrected.keys() & range(len(found)):
            found[entry] = corrected[entry] or found[entry]
        return found + [
            tuple(dict.fromkeys(v for step in steps for v in found[step])) for steps in self.chains.values()
        ]

    @cached_property
    def unmatched(self) -> list[ModelName]:
        """The models that the buyer said something of, and that no source has."""
        return [model for model in self._terms.models if not self.find(model)]

    def _by_entry(self) -> dict[int, ModelTerms]:
        found: dict[int, ModelTerms] = {}
        for model, own in self._terms.models.items():
            for entry in self.find(model):
                found[entry] = combined(found.get(entry, ModelTerms()), own)
        return found

    def _marked(self, size: int, term: str) -> Mask:
        marked = np.zeros(size, bool)
        marked[[entry for entry, own in self.model_terms.items() if entry < size and getattr(own, term)]] = True
        return marked

    def _discounts(self, size: int) -> Floats:
        """A model's own discount, else its vendor's. A combination gets the least of its vendors'."""
        discount = np.zeros(size)
        if by_vendor := {vendor_named(name).casefold(): off for name, off in self._terms.vendor_discounts.items()}:
            shares = {
                own: [by_vendor.get(vendor.casefold(), 0.0) for vendor in own] for own in set(self.vendors[:size])
            }
            discount[:] = [min(shares[own]) for own in self.vendors[:size]]
            self._mixed = [entry for entry, own in enumerate(self.vendors[:size]) if len(set(shares[own])) > 1]
        for entry, own in self.model_terms.items():
            if entry < size and own.discount is not None:
                discount[entry] = own.discount
        return discount

    def _discounted(self, found: Candidates) -> Candidates:
        # A cost that was typed or measured since the mark stands, and a mere estimate does not.
        is_estimate = found.extras.get(extras.QUOTE, np.zeros(len(found))).astype(bool)
        free = self._marked(len(found), "free") & (np.isnan(found.listed_cost) | is_estimate)
        discount = self._discounts(len(found))
        if not (free.any() or discount.any()):
            return found
        factor = np.where(free, 0, 1 - discount)
        results, more = (
            found.results.copy(),
            {extras.DISCOUNT: np.where(discount != 0, discount, np.nan)} if discount.any() else {},
        )
        for entry in np.flatnonzero((factor != 1) & results.astype(bool)):
            results[entry] = replace(results[entry], cost=np.nan_to_num(results[entry].cost) * factor[entry])
        if extras.QUOTE in found.extras:
            quotes = zip(found.extras[extras.QUOTE], factor.tolist(), free, strict=True)
            more[extras.QUOTE] = texts(
                [None if is_free else own and _scaled(own, share) for own, share, is_free in quotes]
            )
        more |= {
            key: np.where(free, 0, found.extras[key])
            for key in (extras.ESTIMATED, extras.FROM_TOKENS)
            if key in found.extras
        }
        found.reasons[free & has_reason(found.reasons, *COSTLESS, Why.NO_EXCHANGE_RATE)] = None
        return replace(
            found,
            cost=np.where(free, 0, found.cost * factor),
            listed_cost=np.where(free, 0, found.listed_cost * factor),
            currency=np.where(free, "", found.currency),
            exchange=np.where(free, 1, found.exchange),
            results=results,
            extras={**found.extras, **more},
        )

    def _set_aside(self, found: Candidates) -> None:
        give_reason(found.reasons, np.isnan(found.listed_cost), Reason(Why.NO_COST))
        if approved := {vendor_named(name).casefold() for name in self._terms.approved_vendors}:
            vendors = self.vendors[: len(found)]
            against = {own: _against_vendors(own, approved) for own in set(vendors)}
            found.reasons[:] = texts(
                [against[own] or reason for own, reason in zip(vendors, found.reasons, strict=True)]
            )
        found.reasons[self._marked(len(found), "excluded")] = Reason(Why.EXCLUDED)

    def _with_chains(self, found: Candidates) -> Candidates:
        made = []
        listed, check = self._catalog.candidates, self._document.check
        for entry, (chain, steps) in enumerate(self.chains.items(), len(found)):
            own, was_found = self.model_terms.get(entry, ModelTerms()), chain in self._document.found_chains
            made.append(chains.candidate(listed, found, steps, own, check, self.findings, was_found=was_found))
        return Candidates.concat([found, *made])

    def _set_aside_weak(self, found: Candidates) -> None:
        if floor := self._document.workload.min_rate:
            give_reason(found.reasons, found.rate < floor - 1e-12, Reason(Why.BELOW_MINIMUM, minimum=floor))

    def _filtered(self, found: Candidates) -> Candidates:
        wanted = [words for part in self._document.name_filter.casefold().split(",") if (words := part.split())]
        if not wanted:
            return found
        names = [name.casefold() for name in found.names.tolist()]
        keep = np.zeros(len(names), bool)
        for words in wanted:
            keep |= np.logical_and.reduce([np.array([word in name for name in names], bool) for word in words])
            vendor = vendor_named(" ".join(words)).casefold()
            sellers = {own for own in self._distinct_vendors if vendor in map(str.casefold, own)}
            keep |= np.array([own in sellers for own in self.vendors], bool) if sellers else False
        return found.take(np.flatnonzero(keep))

    @cached_property
    def _distinct_vendors(self) -> set[tuple[str, ...]]:
        return set(self.vendors)

    def _settle_units(self) -> bool:
        """Whether costs per task are known. If none is, listed costs are compared, provided they share a unit."""
        found = self.candidates
        usable = ~has_reason(found.reasons) & (found.listed_cost > 0)
        if not (unsettled := usable & np.isnan(found.cost)).any():
            return True
        blocks = self._catalog.roster.blocks_of(found.entries[unsettled])
        if len(set(blocks.tolist())) == len(set(found.unit[unsettled])) == 1 and (unsettled == usable).all():
            return False
        found.reasons[unsettled] = Reason(Why.OPEN_UNIT)
        found.reasons[unsettled & (found.unit == "total")] = Reason(Why.NO_TASK_COUNT)
        return True

    def _tell(self) -> None:
        """Of the candidates that the filter leaves, so that every count agrees with what is listed."""
        found, terms, tell = self.candidates, self._terms, self.findings.tell
        if extras.DISCOUNT in found.extras and len(rows := np.flatnonzero(found.extras[extras.DISCOUNT] > 0)):
            own = [row for row in rows if self.model_terms.get(found.entries[row], ModelTerms()).discount]
            given = [(found.extras[extras.DISCOUNT][row], found.names[row]) for row in own]
            given += [(off, vendor) for vendor, off in terms.vendor_discounts.items() if len(own) < len(rows)]
            tell(Level.NOTE, Code.DISCOUNTS, discounts=given)
        if self._mixed and (mixed := np.isin(found.entries, self._mixed) & ~has_reason(found.reasons)).any():
            tell(Level.CAUTION, Code.MIXED_VENDORS, names=found.names[mixed].tolist())
        if free := found.names[found.listed_cost == 0][: len(self.model_terms)].tolist():
            tell(Level.NOTE, Code.MARKED_FREE, names=free)
        if floor := self._document.workload.min_rate:
            tell(
                Level.NOTE,
                Code.BELOW_MINIMUM,
                models=int(has_reason(found.reasons, Why.BELOW_MINIMUM).sum()),
                minimum=floor,
            )
        if excluded := found.names[has_reason(found.reasons, Why.EXCLUDED)].tolist():
            tell(Level.NOTE, Code.EXCLUDED, names=excluded)
        if terms.approved_vendors:
            tell(Level.NOTE, Code.APPROVED, vendors=terms.approved_vendors)
            if unknown := found.names[has_reason(found.reasons, Why.VENDOR_UNKNOWN)].tolist():
                tell(Level.ASSUMPTION, Code.UNKNOWN_VENDORS, names=unknown)
        if named := [*terms.approved_vendors, *terms.vendor_discounts]:
            present = {vendor.casefold() for own in self._distinct_vendors for vendor in own}
            if absent := [name for name in dict.fromkeys(named) if vendor_named(name).casefold() not in present]:
                tell(Level.CAUTION, Code.UNMATCHED_VENDORS, vendors=absent)
        if self.unmatched:
            tell(Level.CAUTION, Code.UNMATCHED_TERMS, names=list(map(written, self.unmatched)))
        if self._document.name_filter.strip(" ,"):
            tell(Level.NOTE, Code.NAME_FILTER, text=self._document.name_filter, hidden=self.hidden)


def combined(earlier: ModelTerms, later: ModelTerms) -> ModelTerms:
    """All that either says. Where both speak, the later one stands."""
    said = {item.name: getattr(later, item.name) for item in fields(later) if getattr(later, item.name) != item.default}
    return replace(earlier, **said)


def _against_vendors(vendors: tuple[str, ...], approved: set[str]) -> Reason | None:
    if others := [vendor for vendor in vendors if vendor and vendor.casefold() not in approved]:
        return Reason(Why.VENDOR_NOT_APPROVED, vendor=others[0])
    return None if all(vendors) else Reason(Why.VENDOR_UNKNOWN)


def _scaled(quote: Quote, factor: float) -> Quote:
    price = quote.price
    cached, written = (None if part is None else part * factor for part in (price.cached, price.cache_write))
    return replace(quote, price=Price(price.input * factor, price.output * factor, cached, written, price.currency))
