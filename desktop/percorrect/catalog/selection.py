"""The user's choices applied to the candidates: discounts, chains, currency, and who is in the running."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from percorrect.core.figures import count, listing, percent, round_money, shorten
from percorrect.core.table import Mask
from percorrect.document.value import Choices, Document
from percorrect.economics import chains
from percorrect.economics.candidates import Candidates, texts
from percorrect.economics.field import NO_COST
from percorrect.interpret import extras, prices
from percorrect.interpret.columns import money
from percorrect.interpret.notices import Choice, Level, Notice

# Reasons for not being ranked, or how they begin.
EXCLUDED = "excluded by you"
FOREIGN = "its cost is in "
BELOW = "below the minimum success rate of "
NO_TASKS = "no task count to divide its total cost by"
UNSETTLED = "the unit of its cost is not settled"

CHAIN_KEY = "chain "
ARROW = " → "


def chain_key(steps: tuple[str, ...]) -> str:
    """The key of the candidate that a chain makes."""
    return CHAIN_KEY + ARROW.join(steps)


def check_sentence(check: chains.Check, currency: str) -> str:
    """The assumption behind every chain."""
    cost = f"costs {round_money(check.cost, currency)}" if check.cost else "is free"
    misses = f"misses {percent(check.miss_rate)} of them" if check.miss_rate else "never misses one"
    return f"Chains assume a check for failures that {cost} and {misses}."


def _in_currency(document: Document, currency: str) -> Document:
    """Amounts that the user gave in another currency do not carry over."""
    return document.choosing(currency=currency).assuming(wrong_cost=0.0, switching_cost=None)


class Selection:
    """The candidates as chosen. Those set aside stay, with the reason; those that the name filter hides do not."""

    def __init__(self, read: Candidates, choices: Choices) -> None:
        self.notices: list[Notice] = []
        self._choices = choices
        self.candidates = replace(read, reasons=read.reasons.copy())
        self._apply_terms()
        self.currency = self._keep_one_currency()
        self._add_chains()
        self._set_aside()
        self.hidden = self._filter_names()
        self.priced = self._settle_units()

    def _has_key(self, keys: frozenset[str]) -> Mask:
        return np.array([key in keys for key in self.candidates.keys] if keys else np.zeros(len(self.candidates)), bool)

    def _apply_terms(self) -> None:
        found, choices = self.candidates, self._choices
        if not (choices.discounts or choices.free):
            return
        discount = np.array([choices.discounts.get(key, 0.0) for key in found.keys])
        free = self._has_key(choices.free) & np.isnan(found.listed_cost)  # a cost typed since then stands
        factor = np.where(free, 0, 1 - discount)
        results = found.results.copy()
        for row in np.flatnonzero(factor != 1):
            if results[row] is not None:
                results[row] = replace(results[row], cost=np.nan_to_num(results[row].cost) * factor[row])
            if free[row] and found.reasons[row].startswith((NO_COST, prices.NO_PRICE)):
                found.reasons[row] = ""
        self.candidates = replace(
            found,
            cost=np.where(free, 0, found.cost * factor),
            listed_cost=np.where(free, 0, found.listed_cost * factor),
            currency=np.where(free, "", found.currency),
            results=results,
            extras={**found.extras, extras.DISCOUNT: np.where(discount != 0, discount, np.nan)},
        )
        if given := [f"{percent(discount[row], 0)} off {found.names[row]}" for row in np.flatnonzero(discount)]:
            clear = Choice("Remove", partial(Document.choosing, discounts={}))
            self.notices.append(Notice(Level.ASSUMPTION, f"Costs include {listing(given)}.", (clear,)))
        if free.any():
            self.notices.append(
                Notice(Level.NOTE, f"Marked as really free: {listing(found.names[free].tolist(), 20)}.")
            )

    def _keep_one_currency(self) -> str:
        found = self.candidates
        usable = (found.reasons == "") & (found.listed_cost > 0)
        named = Counter(found.currency[usable].tolist())
        unnamed = named.pop("", 0)
        named.pop(money.UNCLEAR, 0)
        chosen = self._choices.currency or ""
        currency = (
            chosen
            if chosen in named or (chosen and unnamed)
            else max(named, key=named.__getitem__, default=chosen or "USD")
        )
        if unnamed:
            text = f"Costs that name no currency are taken as {currency}."
            level = Level.ASSUMPTION if named and currency != "USD" else Level.NOTE
            dollars = () if currency == "USD" else (Choice("They are USD", partial(_in_currency, currency="USD")),)
            self.notices.append(Notice(level, text, dollars, option="--currency CODE"))
        others = [other for other in named if other != currency]
        for other in others:
            found.reasons[usable & (found.currency == other)] = f"{FOREIGN}{other}, not {currency}"
        if others:
            choices = tuple(Choice(f"Rank {other}", partial(_in_currency, currency=other)) for other in others)
            text = f"Different currencies are never ranked together: {currency} is ranked, {listing(others)} left out."
            self.notices.append(Notice(Level.ASSUMPTION, text, choices, option="--currency CODE"))
        return currency

    def _add_chains(self) -> None:
        found, check = self.candidates, self._choices.check
        rows = {key: row for row, key in enumerate(found.keys)} if self._choices.chains else {}
        made = []
        for steps in self._choices.chains:
            places = [rows[step] for step in steps if step in rows and found.results[rows[step]] is not None]
            if len(places) < len(steps):
                self.notices.append(Notice(Level.CAUTION, "A chain is left out: a step has no per-task results here."))
                continue
            results = chains.replay(found.results[places].tolist(), check)
            tasks = float(len(results.task) or np.nan)
            name = ARROW.join(found.names[places])
            reasons = {
                row: EXCLUDED if found.keys[row] in self._choices.excluded else found.reasons[row] for row in places
            }
            unusable = [f"{found.names[row]}: {reason}" for row, reason in reasons.items() if reason]
            made.append(
                Candidates.of(
                    [name],
                    np.array([results.passes.sum() / tasks]),
                    np.array([results.cost.sum() / tasks]),
                    keys=texts([chain_key(steps)]),
                    tasks=np.array([tasks]),
                    reasons=texts(unusable[:1] or ["" if len(results.task) else "its steps share no task"]),
                    results=texts([results if len(results.task) else None]),
                    extras={extras.CHAIN: texts([check_sentence(check, self.currency)])},
                )
            )
            if len(results.task) < max(found.tasks[places]):
                text = f"{shorten(name)} is replayed on the {count(len(results.task), 'task')} that all its steps ran."
                self.notices.append(Notice(Level.CAUTION, text))
        if made:
            self.candidates = Candidates.concat([found, *made])
            option = "--check-cost X, --miss-rate PERCENT"
            self.notices.append(
                Notice(Level.ASSUMPTION, check_sentence(check, self.currency), option=option, view="chains")
            )

    def _set_aside(self) -> None:
        found, floor = self.candidates, self._choices.min_rate
        if floor:
            below = (found.reasons == "") & (found.rate < floor - 1e-12)
            found.reasons[below] = BELOW + percent(floor)
            clear = Choice("Remove", partial(Document.choosing, min_rate=None))
            text = f"{count(int(below.sum()), 'model')} below the minimum success rate of {percent(floor)} set aside."
            self.notices.append(Notice(Level.ASSUMPTION, text, (clear,), option="--min-rate PERCENT"))
        excluded = self._has_key(self._choices.excluded)
        found.reasons[excluded] = EXCLUDED
        if excluded.any():
            self.notices.append(Notice(Level.NOTE, f"Excluded by you: {listing(found.names[excluded].tolist(), 20)}."))

    def _filter_names(self) -> int:
        wanted = [words for part in self._choices.name_filter.casefold().split(",") if (words := part.split())]
        if not wanted:
            return 0
        names = [name.casefold() for name in self.candidates.names.tolist()]
        keep = np.zeros(len(names), bool)
        for words in wanted:
            keep |= np.logical_and.reduce([np.array([word in name for name in names], bool) for word in words])
        self.candidates = self.candidates.take(np.flatnonzero(keep))
        hidden = len(names) - len(self.candidates)
        text = f"Only names with “{shorten(self._choices.name_filter)}” are ranked; {hidden:,} filtered out."
        self.notices.append(Notice(Level.NOTE, text))
        return hidden

    def _settle_units(self) -> bool:
        """Whether costs per task are known. If none is, listed costs are compared, provided they share a unit."""
        found = self.candidates
        usable = (found.reasons == "") & (found.listed_cost > 0)
        unsettled = usable & np.isnan(found.cost)
        origins = {
            (key.partition(".")[0], unit)
            for key, unit in zip(found.keys[unsettled], found.unit[unsettled], strict=True)
        }
        if len(origins) == 1 and (unsettled == usable).all():
            return False
        found.reasons[unsettled] = UNSETTLED
        found.reasons[unsettled & (found.unit == "total")] = NO_TASKS
        return True
