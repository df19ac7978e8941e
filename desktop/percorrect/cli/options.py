"""Options as changes to a document."""

import argparse
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from percorrect.catalog.analysis import Analysis, analyse
from percorrect.catalog.exchange import currencies_of
from percorrect.catalog.names import identify
from percorrect.catalog.roster import vendors_in
from percorrect.cli import lookup, planning
from percorrect.cli.arguments import Money
from percorrect.cli.reading import either, read_as
from percorrect.core.errors import InputError
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.document.value import Chain, Document
from percorrect.economics.chains import MOST_STEPS
from percorrect.edits import changes, terms, update
from percorrect.edits.typed import typed_currency
from percorrect.interpret.readings import Topic
from percorrect.interpret.values.labels import read_labels
from percorrect.report import chains, prices
from percorrect.report.report import Report


def apply(document: Document, given: argparse.Namespace, newer: Sequence[Document] = ()) -> Report:
    """The report for a document under the options, after an update from each of the `newer`."""
    earlier, left_behind = document, []
    for addition in newer:
        document, notices = update.updated(document, addition)
        left_behind += notices
    document = planning.with_mix(_with_settings(read_as(replace(document, active=0), given), given), given.mix)
    document, analysis = _with_money(document, given)
    report = Report(_with_names(document, analysis, given), analysis)
    if report.questions:
        return report
    report = _with_model_terms(report, given)
    remarks = []
    if given.find_chains:
        offers = chains.find(report)
        report = Report(report.document.with_chains((offer.steps for offer in offers), found=True), report.analysis)
        remarks = [offer.notice for offer in offers] or [Notice(Level.NOTE, Code.NO_CHAIN_FOUND)]
    changed = changes.between(earlier.sources, report.document, report.analysis, left_behind) if newer else None
    return Report(report.document, report.analysis, remarks=remarks, changes=changed)


def _with_settings(document: Document, given: argparse.Namespace) -> Document:
    logs, work = document.logs, document.workload
    document = document.with_logs(
        pass_mark=either(given.pass_mark, logs.pass_mark),
        common_tasks=either(given.common_tasks, logs.common_tasks),
        reprice=either(given.reprice, logs.reprice),
    ).with_workload(
        basis=either(given.basis, work.basis),
        confidence=either(given.confidence, work.confidence),
        volume=either(given.volume, work.volume),
        min_rate=either(given.min_rate, work.min_rate),
        tokens=either(given.tokens, work.tokens),
    )
    if given.vendor:
        document = document.with_terms(
            approved_vendors=tuple(dict.fromkeys(v for own in given.vendor for v in vendors_in(own)))
        )
    for vendor, share in given.vendor_discount:
        document = terms.with_vendor_discount(document, vendor, share)
    return replace(document, check=replace(document.check, miss_rate=either(given.miss_rate, document.check.miss_rate)))


def _with_money(document: Document, given: argparse.Namespace) -> tuple[Document, Analysis]:
    """With the currency, the exchange rates, and then the amounts, which may need them."""
    rates, analysis = dict(given.exchange), analyse(document)
    try:
        if given.currency or rates:
            named = _with_currencies_named(document, analysis, given.currency, rates)
            # Where the costs named none and now have one, the saved amounts were in it all along.
            analysis = analyse(document := named, analysis)
            old = analysis.catalog.currency
            currency = given.currency or (old if old not in rates else _without_a_rate(analysis, rates))
            document = terms.reported_in(document, analysis, currency, rates.get(old))
            if rates.get(currency, 1) != 1:
                raise InputError(f"--exchange: {currency} is the ranking's own currency. Give --currency another.")
            document = document.with_terms(
                exchange={**document.terms.exchange, **{c: r for c, r in rates.items() if c != currency}}
            )
            analysis = analyse(document, analysis)

        def amount(typed: Money | None, saved: float | None) -> float | None:
            return terms.in_own_currency(document, analysis.catalog.currency, *typed) if typed else saved

        check = replace(document.check, cost=amount(given.check_cost, document.check.cost))
        document = document.with_terms(switching_cost=amount(given.switching_cost, document.terms.switching_cost))
        document = replace(document, check=check).with_workload(
            wrong_cost=amount(given.wrong_cost, document.workload.wrong_cost),
            review_cost=amount(given.review_cost, document.workload.review_cost),
        )
        return planning.with_plan(document, given, lambda typed: amount(typed, None) or 0.0), analysis
    except terms.NeedsRate as error:
        raise InputError(
            f"An amount is in {error.code}, and the ranking in {error.currency}. Use --exchange {error.code}=RATE."
        ) from error


def _currencies(analysis: Analysis, but: set[int | None]) -> list[str]:
    sources = [own.facts for own in analysis.catalog.sources if own.facts and own.index not in but]
    return [code for code, _ in sum(map(currencies_of, sources), Counter[str]()).most_common()]


def _without_a_rate(analysis: Analysis, rates: Mapping[str, float | None]) -> str:
    """The currency that the rates must be in, where no option says."""
    found = next((code for code in _currencies(analysis, set()) if code not in rates), None)
    if found is None:
        raise InputError("--exchange needs --currency CODE, to say which currency its rates are in.")
    return found


def _with_currencies_named(
    document: Document, analysis: Analysis, currency: str | None, rates: Mapping[str, float | None]
) -> Document:
    """Amounts with no sign, or a shared one, are in the ranking's currency, unless a given rate fits only them."""
    asked = [own for own in analysis.readings if own.topic is Topic.CURRENCY and own.source is not None]
    asked = [own for own in asked if own.source is not None and not document.sources[own.source].sheet.currency]
    needed = {
        *_currencies(analysis, {own.source for own in asked}),
        *(quote.price.currency for quote in analysis.catalog.quotes.values() if quote),
    }
    spare = [code for code in rates if code not in needed]
    for reading in asked:
        is_shared_sign = reading.notice is not None and reading.notice.code is Code.WHICH_SIGN
        possible = {option.value for option in reading.options}
        likely = (
            [code for code in (currency, *rates) if code in possible]
            if is_shared_sign
            else [*spare[: len(spare) == 1], currency]
        )
        if reading.source is not None and (code := next(filter(None, likely), None)):
            document = document.with_sheet(reading.source, currency=code)
    return document


def _with_names(document: Document, analysis: Analysis, given: argparse.Namespace) -> Document:
    """With the aliases and the prices, which go by a model's name as its table writes it."""
    if not (given.same or given.price):
        return document
    sources = [own.columns for own in analysis.catalog.sources if Role.NAME in own.columns]
    cells = [own[role] for own in sources for role in (Role.NAME, Role.BILLED_MODEL) if role in own]
    names = list(dict.fromkeys(name for own in cells for name in read_labels(own)[1] if name))
    ranked = list(
        dict.fromkeys(name for block in analysis.catalog.roster.blocks for name in block.directory.entrants.names)
    )
    for one, other in given.same:
        # Either side may be the one that the leaderboard writes, and the other may be only on the price list.
        one, other = (other, one) if _holds(ranked, other) and not _holds(ranked, one) else (one, other)
        other = names[lookup.find("--same", other, names)] if other.casefold() in map(str.casefold, names) else other
        document = terms.with_alias(document, names[lookup.find("--same", one, names)], other)
    if given.price and not (analysis.catalog.tokens or any(own.splits_tokens for own in sources)):
        raise InputError("--price needs input and output token counts, and this table has none. Use --tokens IN,OUT.")
    for name, price in given.price:
        models = ranked if _holds(ranked, name) else names
        found = models[lookup.find("--price", name, models, lambda index: identify(models[index])[:3])]  # noqa: B023
        currency = typed_currency(price.currency, analysis.catalog.currency, document.terms.exchange)
        document = terms.with_price(document, found, replace(price, currency=currency))
    return document


def _holds(names: list[str], wanted: str) -> bool:
    return any(wanted.casefold() in name.casefold() for name in names)


def _with_model_terms(report: Report, given: argparse.Namespace) -> Report:
    """Names are looked up among the candidates, to which the chains are added first."""

    def row(option: str, name: str, *, alone: bool = False) -> int:
        return lookup.find(option, name, report.candidates.names.tolist(), partial(report.analysis.model, alone=alone))

    def chain(text: str) -> Chain:
        rows = [row("--chain", name.strip(), alone=True) for name in re.split("->|→|>", text)]
        if not 2 <= len(set(rows)) == len(rows) <= MOST_STEPS:
            raise InputError(f"--chain: “{text}” must name two or three different models, as in 'A>B'.")
        if any(report.candidates.results[own] is None for own in rows):
            raise InputError(f"--chain: {chains.NEEDS_TASKS}")
        return tuple(map(report.analysis.model, rows))

    report = Report(report.document.with_chains(map(chain, given.chain)), report.analysis)
    document, analysis, quotes = report.document, report.analysis, prices.quotes(report)
    for name in given.free:
        if report.candidates.listed_cost[own := row("--free", name)] > 0 and not quotes[own]:
            raise InputError(f"--free: “{name}” has a cost. To waive it, use --discount '{name}=100'.")
        document = terms.said_of(document, analysis, [own], free=True)
    for name, share in given.discount:
        document = terms.said_of(document, analysis, [row("--discount", name)], discount=share)
    for name, vendor in given.vendor_of:
        document = terms.said_of(document, analysis, [row("--vendor-of", name)], vendor=vendor)
    for name in given.exclude:
        document = terms.said_of(document, analysis, [row("--exclude", name)], excluded=True)
    if given.baseline:
        document = terms.with_baseline(document, analysis, row("--baseline", given.baseline, alone=True))
    return Report(document, analysis)
