"""Two documents as one: the tables of both, and the terms of both."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import NamedTuple, TypeVar

from percorrect.catalog import exchange
from percorrect.catalog.analysis import Analysis, analyse
from percorrect.catalog.exchange import currencies_of
from percorrect.catalog.identities import Identities
from percorrect.catalog.roster import written
from percorrect.catalog.terms import combined
from percorrect.core.model_id import ModelName
from percorrect.core.notices import Code, Level, Notice
from percorrect.document.terms import ModelTerms, Terms
from percorrect.document.value import Cover, Document
from percorrect.document.workload import Workload
from percorrect.economics.chains import Check
from percorrect.edits.terms import with_currencies_confirmed
from percorrect.edits.workloads import in_tasks

K = TypeVar("K")
V = TypeVar("V")


class Outcome(NamedTuple):
    """A document, and what could not be carried into it."""

    document: Document
    left_behind: list[Notice]

    def as_noted(self) -> Document:
        """The document, with what was left behind noted on its last table."""
        return self.document.with_source(
            len(self.document.sources) - 1, self.document.sources[-1].noting(self.left_behind)
        )


def appended(document: Document, addition: Document, known: Analysis | None = None) -> Outcome:
    """With another's tables beside its own, each read in its own units. `known` is an analysis to reuse."""
    if not document.sources:
        return Outcome(addition, [])
    if addition.terms != Terms() or exchange.has_amounts(addition):
        addition = with_currencies_confirmed(addition, analyse(addition))
    merged = with_terms_of(pinned(document, known), addition)
    return merged._replace(document=replace(merged.document, sources=(*merged.document.sources, *addition.sources)))


def pinned(document: Document, known: Analysis | None = None) -> Document:
    """Held to its currency if it has any amount in it, so that other tables cannot change what those mean."""
    catalog = analyse(document, known).catalog
    has_costs = any(own.facts and currencies_of(own.facts) for own in catalog.sources)
    in_use = has_costs or exchange.has_amounts(document) or document.terms.prices
    return document.with_terms(currency=catalog.currency) if in_use else document


def with_terms_of(document: Document, other: Document) -> Outcome:
    """With all that only another document says. Where they differ this one stands, and that is told."""
    overruled: list[str] = []

    def either(what: str, own: V, theirs: V, unset: object = None) -> V:
        if unset not in (own, theirs) and own != theirs:
            overruled.append(what)
        return theirs if own == unset else own

    def both(what: str, own: Mapping[K, V], theirs: Mapping[K, V]) -> dict[K, V]:
        overruled.extend(f"{what} {key}" for key in own if key in theirs and own[key] != theirs[key])
        return {**own, **{key: value for key, value in theirs.items() if key not in own}}

    if not _in_one_currency(document, other):
        rate = document.terms.exchange.get(other.terms.currency or "")
        if rate is None and exchange.has_amounts(other):
            overruled.append(f"its amounts, which are in {other.terms.currency}")
            other = replace(
                other,
                check=Check(None, other.check.miss_rate),
                budget=None,
                workloads=tuple(replace(own, wrong_cost=None, review_cost=None, harm=None) for own in other.workloads),
            ).with_terms(switching_cost=None)
        other = exchange.converted(other, other.terms.currency or "", document.terms.currency or "", rate)
    own, theirs = document.terms, other.terms
    models = dict(own.models)
    for model, said in theirs.models.items():
        model = next((name for name in own.models if _is_same(name, model)), model)
        mine = models.get(model, ModelTerms())
        models[model] = combined(said, mine)
        overruled += [f"the terms for {written(model)}"] if models[model] != combined(mine, said) else []
    terms = Terms(
        models=models,
        prices=both("the price of", own.prices, theirs.prices),
        aliases=both("the meaning of", own.aliases, theirs.aliases),
        approved_vendors=either("the approved vendors", own.approved_vendors, theirs.approved_vendors, ()),
        vendor_discounts=both("the discount from", own.vendor_discounts, theirs.vendor_discounts),
        baseline=either("today's model", own.baseline, theirs.baseline),
        switching_cost=either("the cost of switching", own.switching_cost, theirs.switching_cost),
        currency=own.currency or theirs.currency,
        exchange=both("the exchange rate for", own.exchange, theirs.exchange),
    )

    def settings(mine: V, others: V) -> V:
        assert is_dataclass(mine) and not isinstance(mine, type)
        chosen = {
            item.name: either(
                f"the {item.name.replace('_', ' ')}", getattr(mine, item.name), getattr(others, item.name), item.default
            )
            for item in fields(mine)
        }
        return replace(mine, **chosen)

    workloads: tuple[Workload, ...]
    if document.has_plan or other.has_plan:
        # A workload that says nothing is only the one that every document has.
        each = [
            {
                name: in_tasks(replace(own, active=index), None).workload
                for index, name in enumerate(own.workload_names)
                if own.workloads[index] != Workload()
            }
            for own in (document, other)
        ]
        overruled += ["a volume of correct answers"] * any(
            own.volume and own.basis == "correct" for own in (document.workload, other.workload)
        )
        workloads = (
            tuple(replace(own, name=name) for name, own in both("the workload", *each).items()) or document.workloads
        )
    else:
        workloads = (settings(document.workload, other.workload),)
    merged = (
        replace(
            document,
            terms=terms,
            logs=settings(document.logs, other.logs),
            workloads=workloads,
            budget=either("the budget", document.budget, other.budget),
            check=either("a chain's check", document.check, other.check, Check()),
            cover=Cover(
                either("the title", document.cover.title, other.cover.title, ""),
                either("who prepared it", document.cover.prepared_by, other.cover.prepared_by, ""),
                both("the address of", document.cover.sources, other.cover.sources),
            ),
        )
        .with_chains([chain for chain in other.chains if chain in other.found_chains], found=True)
        .with_chains(other.chains)
    )
    overruled += ["the name filter"] if other.name_filter not in ("", document.name_filter) else []
    return Outcome(merged, [Notice(Level.CAUTION, Code.TERM_OVERRULED, what=what) for what in overruled])


def _in_one_currency(document: Document, other: Document) -> bool:
    return None in (document.terms.currency, other.terms.currency) or document.terms.currency == other.terms.currency


def _is_same(one: ModelName, other: ModelName) -> bool:
    identities = Identities({})
    return one[3:] == other[3:] and identities.of(one) == identities.of(other)
