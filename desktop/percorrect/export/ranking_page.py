"""The ranking as it is printed: its columns, for the sheet and the PDF alike, and the PDF's pages."""

import datetime
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from percorrect.core import progress
from percorrect.core.figures import count, three_digits
from percorrect.core.table import Ints, texts
from percorrect.export import live
from percorrect.export.blocks import Block, Cell, Heading, Sentence, Table, Tone
from percorrect.export.live import Live
from percorrect.report import column, columns, cover, method
from percorrect.report.column import Kind, Output
from percorrect.report.report import Report

TITLE, UNRANKED, REASON = "Ranking", "Not ranked", "Not ranked because"
FOOTNOTE = f"A dash is unknown, not zero. {method.INDEPENDENT}"
UNPRICED = "A wrong answer has no price yet, so this order leaves wrong answers out."
YEARLY = columns.BY_KEY["yearly_spend"]
_WORKBOOK = "The Excel workbook"
_APART = [5.0, 1.5, 1.5, 6.0]
_MOST_ROWS, _MOST_ENTRIES = 2_000, 40
# Of the window's first view, these are too much for a page. The workbook has them on other sheets.
_LEFT_OUT = {"token_price", "estimated_from", "marginal_cost_vs_baseline"}
_LEFT_OUT |= {"monthly_cost", "monthly_saving", "payback_months"}


def cost_column(report: Report) -> Output:
    """The cost that is ranked on, in the ranking's currency."""
    if report.priced:
        return replace(columns.BY_KEY["cost_per_task"], values=lambda r: r.field.spend)
    about = "The listed cost, where there is one."
    return Output("run_cost", "Cost used", Kind.MONEY, about, lambda r: r.field.spend)


def outputs(report: Report) -> list[Output]:
    """The columns."""
    found = []
    for output in columns.first_view(report):
        if output is columns.LISTED_COST:
            found += [cost_column(report), *filter(lambda own: own.applies(report), [columns.BY_KEY["estimated"]])]
        elif output.key not in _LEFT_OUT:
            found.append(output)
    return [own for own in found if own.key != "accuracy_rank"] + [YEARLY] if YEARLY.applies(report) else found


def shown(report: Report, output: Output, rows: Ints, unknown: str | None = live.DASH) -> list[Any]:
    """What some models' cells hold: a figure, words, or a dash."""
    progress.report(f"Working out “{output.heading(report)}”")
    values, found = output.values(report)[rows], texts([unknown]).repeat(len(rows))
    is_known, words = column.are_known(values), output.words(report, rows)
    if output.kind in (Kind.YES_NO, Kind.PERCENTS):
        found[is_known] = texts(column.write_each(output.kind, values[is_known], "").cells())
    else:
        found[is_known] = values[is_known]
    cells: list[Any] = np.where(words.are_filled(), texts(words.texts)[words.places], found).tolist()
    return cells


def rounded(values: list[Any]) -> list[Any]:
    """Yearly sums to three significant digits."""
    return [value if isinstance(value, str) else three_digits(value) for value in values]


def blocks(report: Report, day: datetime.date, title: str, chosen: Container[int | None]) -> Iterator[Block]:
    """The ranked models, the others, and what the workbook has on Method. The `chosen` are shaded."""
    yield Sentence(Live(cover.strapline(report, day)), Tone.QUIET)
    own, ranked, unranked = outputs(report), report.ranking.order, report.field.unranked
    if len(ranked):
        yield Heading(title)
        if report.priced and report.workload.wrong_cost is None:
            yield Sentence(Live(UNPRICED), Tone.WARNING)
        yield from _table(report, own, ranked, [3, 22, *[7.5] * (len(own) - 2)], chosen)
        yield Sentence(Live(FOOTNOTE), Tone.QUIET)
    if len(unranked):
        reason = Output("reason", REASON, Kind.TEXT, "", lambda r: r.reasons)
        yield Heading(UNRANKED)
        yield from _table(report, [columns.NAME, columns.SUCCESS_RATE, cost_column(report), reason], unranked, _APART)
    notes = [(report.name(row), note) for row, note in cover.notes(report).items()]
    told = [*method.sources(report), *method.filters(report), *method.edits(report), *method.notices(report)]
    for heading, entries in (("Notes on models", notes), ("Sources and how they were read", told)):
        if entries:
            yield Heading(heading)
            yield Table([1, 3], [[Cell(Live(text)) for text in entry] for entry in entries[:_MOST_ENTRIES]])
            yield from _rest(len(entries) - _MOST_ENTRIES, "line", _WORKBOOK)


def _table(
    report: Report, own: list[Output], rows: Ints, widths: list[float], chosen: Container[int | None] = ()
) -> Iterator[Block]:
    table = []
    for output in own:
        values, is_rough = shown(report, output, rows[:_MOST_ROWS]), output is YEARLY
        cells = [
            Cell(Live(value), output.kind, is_rough=is_rough) for value in (rounded(values) if is_rough else values)
        ]
        cells = [
            replace(cell, chosen=Live(True)) if row in chosen else cell
            for row, cell in zip(rows[:_MOST_ROWS].tolist(), cells, strict=True)
        ]
        table.append([Cell(Live(output.heading(report)), output.kind, Tone.HEADER), *cells])
    yield Table(widths, list(zip(*table, strict=True)))
    # A plan's workbook has fewer models than these pages.
    whole = "A CSV export of this workload" if report.document.has_plan else _WORKBOOK
    yield from _rest(len(rows) - _MOST_ROWS, "model", whole)


def _rest(number: int, noun: str, whole: str) -> Iterator[Block]:
    if number > 0:
        yield Sentence(Live(f"{whole} has {count(number, f'more {noun}')}."), Tone.WARNING)
