"""What becomes of a table that arrives while a document is open."""

from dataclasses import replace
from enum import Enum, auto

from percorrect.catalog.analysis import Analysis
from percorrect.core.table import Column, Table
from percorrect.document.cells import Cells
from percorrect.document.sources import Sheet, Source
from percorrect.document.value import Document
from percorrect.document.workload import Workload
from percorrect.edits import update
from percorrect.interpret.facts import Board
from percorrect.interpret.readings import Standing
from percorrect.interpret.source import Interpretation

_NEW_HEADERS = ("Model", "Success rate", "Cost per task", "Tasks")


class Arrival(Enum):
    """What to do with it."""

    # There is nothing to lose.
    OPEN = auto()
    # It adds costs, tokens or prices to the open scores, or scores to those.
    JOIN = auto()
    # The open table was only pasted and dragged, so it gives way, and Undo brings it back.
    REPLACE = auto()
    # There is work to lose. If the table has the same models, Update is offered first.
    OFFER_UPDATE = auto()
    OFFER_APPEND = auto()


def blank() -> Document:
    """An empty board to type into."""
    table = Table(_NEW_HEADERS, tuple(Column.of([]) for _ in _NEW_HEADERS))
    return Document((Source("New board", (), (Sheet(Cells.of(table)),)),))


def has_work(document: Document) -> bool:
    """Whether a document holds anything that pasting its table again and dragging the slider would not bring back."""
    sheets = [sheet for source in document.sources for sheet in source.sheets]
    edited = any(s.cells.edits or len(s.cells) != len(s.cells.table) or vars(s) != vars(Sheet(s.cells)) for s in sheets)
    settings = replace(document, sources=(), name_filter="").with_workload(wrong_cost=None, basis="correct")
    return edited or settings != Document() or sum(source.beside is None for source in document.sources) > 1


def arrival(current: Analysis, new: Analysis, *, is_saved: bool) -> Arrival:
    """For the open document, and the one that has been read."""
    if not current.document.row_count:
        return Arrival.OPEN
    shared = max(update.shared_models(old, other) for old in current.document.sources for other in new.document.sources)
    kinds = [[_kind(source) for source in own.catalog.sources] for own in (current, new)]
    # A second price list is rather a newer one than another to join.
    if (
        not set(kinds[0]) & set(kinds[1])
        and () in kinds[0] + kinds[1]
        and not has_work(new.document)
        and (shared or () in kinds[0])
    ):
        return Arrival.JOIN
    if not (is_saved or has_work(current.document)):
        return Arrival.REPLACE
    return Arrival.OFFER_UPDATE if shared >= 0.25 else Arrival.OFFER_APPEND


def _kind(source: Interpretation) -> tuple[bool, ...]:
    """Empty for a table of scores; else which of costs, tokens and prices it has."""
    facts, roles = source.facts, source.columns.roles
    if not isinstance(facts, Board) or (roles.is_scored and not roles.is_unmarked):
        return ()
    has = tuple(part is not None for part in (facts.costs, facts.tokens, facts.prices))
    return has if any(has) else ()


def taking_over(current: Analysis, document: Document, new: Analysis) -> Document:
    """The new document, with what is true of the buyer rather than of the table, unless that is in other money."""
    if new.document.workload != Workload() or new.catalog.currency != current.catalog.currency:
        return new.document
    own = document.workload
    return new.document.with_workload(
        wrong_cost=own.wrong_cost,
        harm=own.harm,
        review_cost=own.review_cost,
        basis=own.basis,
        confidence=own.confidence,
        volume=own.volume,
    )


def is_dead_end(analysis: Analysis) -> bool:
    """Whether a table has no figures, and no answer that would find some."""
    document, found = analysis.document, analysis.field.candidates
    has_figures = bool((found.rate >= 0).any() or (found.listed_cost >= 0).any())
    has_figures = has_figures or any(
        isinstance(own.facts, Board) and (own.facts.prices or own.facts.tokens) for own in analysis.catalog.sources
    )
    stuck = not len(found) or any(
        own.standing is Standing.OPEN and not (own.options or own.entry) for own in analysis.readings
    )
    is_one_read_table = all(source.files and len(source.sheets) == 1 for source in document.sources)
    return stuck and is_one_read_table and not has_figures and not has_work(document)
