"""Saying something of a model, a vendor or a currency."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from percorrect.catalog import exchange, extras
from percorrect.catalog.analysis import Analysis
from percorrect.catalog.terms import combined
from percorrect.catalog.vendors import vendor_named
from percorrect.core.errors import InputError
from percorrect.core.model_id import ModelName
from percorrect.document.terms import ModelTerms, ModelTermsChanges, Price
from percorrect.document.value import Document
from percorrect.edits.typed import typed_currency, typed_price
from percorrect.interpret.readings import Reading, Topic


class NeedsRate(InputError):
    """An amount was given in a currency that there is no exchange rate for."""

    def __init__(self, code: str, currency: str) -> None:
        super().__init__(f"That amount is in {code}, and there is no exchange rate to {currency}.")
        self.code, self.currency = code, currency


def terms_of(analysis: Analysis, row: int) -> ModelTerms:
    """All that the buyer has said of a candidate."""
    return analysis.selection.model_terms.get(int(analysis.field.candidates.entries[row]), ModelTerms())


def said_of(
    document: Document, analysis: Analysis, rows: Iterable[int], **changes: Unpack[ModelTermsChanges]
) -> Document:
    """With something said of these candidates' models, in every table that has them."""
    selection, entries = analysis.selection, set(analysis.field.candidates.entries[list(rows)].tolist())
    models = dict(document.terms.models)
    # A term that covers these under another name, or covers others too, becomes one for each that it covers.
    for model in [model for model in models if entries & set(selection.find(model))]:
        own = models.pop(model)
        for name in dict.fromkeys(selection.name(entry, alone=bool(model.marks)) for entry in selection.find(model)):
            models[name] = combined(models.get(name, ModelTerms()), own)
    names = [name for name in models if entries & set(selection.find(name))]
    covered = {entry for name in names for entry in selection.find(name)}
    names += [selection.name(entry) for entry in sorted(entries - covered)]
    return document.with_terms(models=models).with_model_terms(names, **changes)


def without_discounts(document: Document, analysis: Analysis, rows: list[int]) -> Document:
    """With these candidates at the cost that their tables give, whatever their vendors' discounts."""
    given = analysis.field.candidates.extras.get(extras.DISCOUNT)
    discounted = [row for row in rows if given is not None and given[row] > 0]
    exempt = 0.0 if document.terms.vendor_discounts else None
    return said_of(document, analysis, discounted, discount=exempt) if discounted else document


def with_baseline(document: Document, analysis: Analysis, row: int | None) -> Document:
    """With a candidate as today's model, or with none."""
    return document.with_terms(baseline=None if row is None else analysis.model(row, alone=True))


def priced(document: Document, analysis: Analysis, row: int, text: str) -> Document:
    """With a token price typed for a candidate. The ranking shows what is paid, so it is net of any discount."""
    name, currency = analysis.model(row).name, analysis.catalog.currency
    if not name:
        raise InputError("A chain has no price of its own. Give one to each of its steps.")
    price = typed_price(text, currency)
    return with_price(without_discounts(document, analysis, [row] if price else []), name, price)


def with_price(document: Document, name: str, price: Price | None) -> Document:
    """With the buyer's own price for a model, or without."""
    others = {other: own for other, own in document.terms.prices.items() if other.casefold() != name.casefold()}
    return document.with_terms(prices=others | ({name: price} if price else {}))


def with_alias(document: Document, name: str, other: str | None) -> Document:
    """With a name standing for the same model as another, or for itself again."""
    kept = {own: meant for own, meant in document.terms.aliases.items() if own != name}
    return document.with_terms(aliases=kept | ({name: other} if other else {}))


def with_vendor_discount(document: Document, vendor: str, share: float | None) -> Document:
    """With a discount on all of a vendor's models, or without."""
    vendor, given = vendor_named(vendor), document.terms.vendor_discounts
    others = {other: off for other, off in given.items() if other.casefold() != vendor.casefold()}
    return document.with_terms(vendor_discounts=others | ({vendor: share} if share else {}))


def forgotten(document: Document, model: ModelName) -> Document:
    """Without anything that was said under a name."""
    models = {other: own for other, own in document.terms.models.items() if other != model}
    return document.with_terms(
        models=models, baseline=None if document.terms.baseline == model else document.terms.baseline
    )


def in_own_currency(document: Document, currency: str, amount: float, text: str) -> float:
    """An amount that was typed as `text`, in the `currency` that is reported in."""
    code = typed_currency(text, currency, document.terms.exchange)
    if code == currency or not amount:
        return amount
    if not (rate := document.terms.exchange.get(code)):
        raise NeedsRate(code, currency)
    return amount * rate


def reported_in(document: Document, analysis: Analysis, currency: str, rate: float | None = None) -> Document:
    """Reported in another currency, of which one of the present is worth `rate`, unless a rate is known already."""
    old, known = analysis.catalog.currency, document.terms.exchange.get(currency)
    if currency == old:
        return document.with_terms(currency=currency)
    rate = rate or (1 / known if known else None)
    if rate is None and exchange.has_amounts(document):
        raise NeedsRate(old, currency)
    return exchange.converted(with_currencies_confirmed(document, analysis), old, currency, rate)


def with_currencies_confirmed(document: Document, analysis: Analysis) -> Document:
    """With amounts that name no currency held to the one that they are read in now."""
    for reading in analysis.readings:
        if reading.topic is Topic.CURRENCY and reading.taken and not reading.is_question:
            document = reading.taken.change(document)
    prices = {
        name: replace(own, currency=own.currency or analysis.catalog.currency)
        for name, own in document.terms.prices.items()
    }
    return document.with_terms(prices=prices, currency=analysis.catalog.currency)


def confirmed(document: Document, questions: Iterable[Reading]) -> Document:
    """With the best guess as the answer to each question that has one."""
    for question in questions:
        document = question.taken.change(document) if question.taken else document
    return document
