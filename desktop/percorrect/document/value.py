"""The user's work as one immutable value. Undo swaps it, and Save writes it.

A change makes a new document that shares every table with the old one. Sources go by their index.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypedDict, Unpack

from percorrect.core.model_id import ModelName
from percorrect.core.roles import Role
from percorrect.document.sources import SheetChanges, Source
from percorrect.document.terms import ModelTerms, ModelTermsChanges, Terms, TermsChanges
from percorrect.document.workload import Workload, WorkloadChanges
from percorrect.economics.chains import Check

Chain = tuple[ModelName, ...]


@dataclass(frozen=True)
class LogSettings:
    """How attempts become candidates. None leaves a matter open: full marks, all tasks, the logged costs."""

    pass_mark: float | None = None
    common_tasks: bool | None = None
    # Price every attempt from its tokens at today's list prices, whatever was logged.
    reprice: bool | None = None


class LogChanges(TypedDict, total=False):
    """The fields of LogSettings."""

    pass_mark: float | None
    common_tasks: bool | None
    reprice: bool | None


class Citation(NamedTuple):
    """What to call a source, and where a reader can find it."""

    title: str = ""
    address: str = ""


@dataclass(frozen=True)
class Cover:
    """The buyer's own words on the decision page."""

    title: str = ""
    prepared_by: str = ""
    # By the source's name.
    sources: Mapping[str, Citation] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    """Everything that decides a ranking."""

    sources: tuple[Source, ...] = ()
    logs: LogSettings = field(default_factory=LogSettings)
    terms: Terms = field(default_factory=Terms)
    workloads: tuple[Workload, ...] = (Workload(),)
    # The index of the workload that is ranked.
    active: int = 0
    # A cap on the monthly vendor bill of all the workloads.
    budget: float | None = None
    name_filter: str = ""
    chains: tuple[Chain, ...] = ()
    # Those of the chains that the search found, and the buyer did not think of.
    found_chains: frozenset[Chain] = frozenset()
    check: Check = field(default_factory=Check)
    cover: Cover = field(default_factory=Cover)

    @property
    def workload(self) -> Workload:
        """The workload that is ranked."""
        return self.workloads[self.active]

    @property
    def workload_names(self) -> list[str]:
        """What to call each workload."""
        return [own.name or f"Workload {number}" for number, own in enumerate(self.workloads, 1)]

    @property
    def has_plan(self) -> bool:
        """Whether there is more to decide than one ranking. Every workload is then counted in tasks."""
        return len(self.workloads) > 1 or self.budget is not None

    @property
    def row_count(self) -> int:
        """The rows of all the tables in use."""
        return sum(len(source.sheet.cells) for source in self.sources)

    def with_workload(self, **changes: Unpack[WorkloadChanges]) -> Document:
        """With other work to be done."""
        return replace(
            self,
            workloads=(
                *self.workloads[: self.active],
                replace(self.workload, **changes),
                *self.workloads[self.active + 1 :],
            ),
        )

    def with_terms(self, **changes: Unpack[TermsChanges]) -> Document:
        """With other terms."""
        return replace(self, terms=replace(self.terms, **changes))

    def with_model_terms(self, names: Iterable[ModelName], **changes: Unpack[ModelTermsChanges]) -> Document:
        """With something else said of these models."""
        changed = {name: replace(self.terms.models.get(name, ModelTerms()), **changes) for name in names}
        models = {**self.terms.models, **changed}
        return self.with_terms(models={name: own for name, own in models.items() if own != ModelTerms()})

    def with_chains(self, added: Iterable[Chain], *, found: bool = False) -> Document:
        """With these chains as well."""
        new = [chain for chain in dict.fromkeys(added) if chain not in self.chains]
        kept = self.found_chains & set(self.chains)
        return replace(self, chains=(*self.chains, *new), found_chains=kept | set(new if found else ()))

    def with_logs(self, **changes: Unpack[LogChanges]) -> Document:
        """With attempts treated another way."""
        return replace(self, logs=replace(self.logs, **changes))

    def with_source(self, source: int, changed: Source) -> Document:
        """With another source in the place of one."""
        return replace(self, sources=(*self.sources[:source], changed, *self.sources[source + 1 :]))

    def without_source(self, source: int) -> Document:
        """With one source less. What was said of its models stays."""
        return replace(self, sources=(*self.sources[:source], *self.sources[source + 1 :]))

    def with_table(self, source: int, chosen: int) -> Document:
        """With one of a source's tables in use."""
        return self.with_source(source, replace(self.sources[source], chosen=chosen, confirmed=True))

    def with_sheet(self, source: int, **changes: Unpack[SheetChanges]) -> Document:
        """With a change to the table that one source has in use."""
        old = self.sources[source]
        sheets = (*old.sheets[: old.chosen], replace(old.sheet, **changes), *old.sheets[old.chosen + 1 :])
        return self.with_source(source, replace(old, sheets=sheets))

    def with_role(self, source: int, column: int, role: Role) -> Document:
        """With a column given a role, which any other column gives up."""
        displaced = _MEASURES if role in _MEASURES else {role} - {Role.IGNORE}
        kept = {other: held for other, held in self.sources[source].sheet.roles.items() if held not in displaced}
        return self.with_sheet(source, roles=kept | {column: role})

    def with_filter(self, source: int, column: int, values: tuple[str, ...] | None) -> Document:
        """With only the rows that have one of these values in a column; with None, all of them."""
        where = {other: kept for other, kept in self.sources[source].sheet.where.items() if other != column}
        return self.with_sheet(source, where=where if values is None else where | {column: values})


# A table has one of these at most. A count of correct answers can stand beside a rate.
_MEASURES = {Role.RATE, Role.ERROR_RATE, Role.OUTCOME}
Change = Callable[[Document], Document]
