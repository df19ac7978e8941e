"""What every ranking should be read with: its assumptions, where its figures came from, and its limits."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from percorrect.core import figures
from percorrect.core.credentials import masked
from percorrect.core.figures import count, listing, percent, shorten
from percorrect.core.notices import Level
from percorrect.core.reasons import Why, has_reason
from percorrect.core.roles import Role
from percorrect.document.cells import HEADER
from percorrect.edits import saved_cells, saving
from percorrect.edits.saved_cells import Fate
from percorrect.interpret.source import Interpretation
from percorrect.interpret.values import formulas
from percorrect.report import cover
from percorrect.report.report import Report

# A label, and what there is to say under it.
Entry = tuple[str, str]

LIMITS = (
    "A benchmark is not your workload. Pilot the leading models on your own tasks before you commit.",
    "Attempts to confidence assume independent tries, unless a run log measured them. Plain retries tend to fail "
    "alike, and retries that get feedback can do better.",
    "Prices age. Each cost is what was paid when the benchmark was run; check today's before you buy.",
)
INDEPENDENT = "Unless a log measured them, attempts assume independent tries."
MOST_EDITS = 5_000
OPEN = "Open question"


def why_unpriced(report: Report) -> str:
    """Why wrong answers are left out, or "" if they are not."""
    if report.priced:
        return ""
    cause = (
        "the costs are totals for an unknown number of tasks"
        if report.cost_unit == "total"
        else "the source does not say whether its costs are per task or for a whole run"
    )
    return f"There is no wrong-answer cost, because {cause}. Models are ranked by cost index until that is settled."


def wrong_cost(report: Report) -> str:
    """The amount, with how it was worked out."""
    amount, harm, money = report.workload.wrong_cost, report.workload.harm, report.round_money
    if amount is None:
        return "Not set, so the ranking leaves wrong answers out."
    if not (harm and harm.cost == amount):
        return f"{money(amount)}." if amount else f"{money(0)}: wrong answers are counted as free."
    rework = f"{figures.plain(harm.minutes)} minutes of rework at {money(harm.hourly_rate)} an hour"
    slips = f", except for the {figures.exact_percent(harm.slipping)} that slip through and cost {money(harm.damage)}"
    return f"{money(amount)}: {rework}{slips if harm.slipping else ''}."


def assumptions(report: Report) -> Iterator[Entry]:
    """The buyer's side of the sum."""
    given, logs, terms = report.assumptions, report.document.logs, report.document.terms
    if report.priced:
        yield "A wrong answer costs", wrong_cost(report)
        if given.review_cost:
            yield "Review", f"{report.round_money(given.review_cost)} to check each answer, added to the cost per task."
        yield (
            "Basis",
            "Per task: each task is tried once, and a wrong answer is paid for. "
            "All-in cost = cost per task + share wrong × wrong-answer cost."
            if given.basis == "task"
            else "Per correct answer: all spend and all wrong answers are shared among the correct ones. "
            "All-in cost = (cost per task + share wrong × wrong-answer cost) ÷ share correct.",
        )
    else:
        yield "A wrong answer costs", why_unpriced(report)
    yield "Confidence", f"{figures.exact_percent(given.confidence)} sure of at least one correct answer."
    rates = [f"1 {code} = {figures.plain(rate)} {report.currency}" for code, rate in report.catalog.rates.items()]
    yield (
        "Currency",
        f"{report.currency}, with {listing(rates, 20)}." if rates else f"{report.currency}. Nothing is converted.",
    )
    if (tokens := report.workload.tokens) and report.is_estimated.any():
        cached = f", of which {tokens.cached:,.0f} cached," if tokens.cached else ""
        yield (
            "Tokens a task",
            f"{tokens.input:,.0f} in{cached} and {tokens.output:,.0f} out, for costs that are estimated.",
        )
    if terms.approved_vendors:
        yield "Approved vendors", listing(terms.approved_vendors, 50)
    for vendor, share in terms.vendor_discounts.items():
        yield "Vendor discount", f"{figures.exact_percent(share)} off {vendor}."
    if report.ranking.baseline is not None:
        yield "Today's model", report.name(report.ranking.baseline)
    if report.priced and given.volume:
        yield "Monthly volume", count(given.volume, report.per)
    if report.priced and given.switching_cost:
        yield "Cost of switching", report.round_money(given.switching_cost)
    if any(source.columns.roles.is_run for source in report.sources):
        yield "Pass mark", f"An attempt passes with a score of {figures.plain(logs.pass_mark or 1)} or more."
    for model, price in terms.prices.items():
        named = {"input": price.input, "output": price.output, "cached": price.cached, "cache write": price.cache_write}
        parts = (
            f"{part} {figures.round_money(v, price.currency or report.currency)}"
            for part, v in named.items()
            if v is not None
        )
        yield "Your price", f"{model}, per million tokens: {', '.join(parts)}."
    for name, other in terms.aliases.items():
        yield "Same model", f"{name} is {other}."


def notices(report: Report) -> Iterator[Entry]:
    """Everything that the app told or asked."""
    for notice in report.notices:
        yield OPEN if notice.level <= Level.UNIT else notice.level.name.capitalize(), report.say(notice)


def sources(report: Report) -> Iterator[Entry]:
    """Each source, how it was read, and its files' checksums."""
    for own in report.sources:
        source, columns = own.source, own.columns
        table = f"“{source.table_names[source.chosen]}”, " if len(source.sheets) > 1 else ""
        read = "; ".join(f"{role.label.lower()} from {_quoted(columns.title(role))}" for role in columns.roles.columns)
        size = count(len(own.grid), "attempt" if columns.roles.is_run else "row")
        cited = cover.citation(report, own)
        address = f"{cited.address}, " if cited.address else ""
        yield cited.title, f"{address}{table}{size}. Columns: {read or 'none recognised'}."
        for file in source.files:
            yield "Checksum" if file.name == cited.title else file.name, f"SHA-256 {file.sha256}"


def filters(report: Report) -> Iterator[Entry]:
    """What was kept out of the ranking by choice."""
    document = report.document
    for own in report.sources:
        for column, values in own.columns.sheet.where.items():
            if column in own.columns.grid.titles:
                yield (
                    own.source.name,
                    f"Only rows where {_quoted(own.columns.grid.title(column))} is {listing(values, 50)}.",
                )
    if document.name_filter.strip():
        yield "Names", f"Only those with “{document.name_filter}”."
    if report.analysis.filtered_out:
        yield "Left out", f"{count(report.analysis.filtered_out, 'row')} in all, which no other sheet shows."
    if document.workload.min_rate:
        yield "Minimum success rate", percent(document.workload.min_rate)
    if document.logs.common_tasks:
        yield "Tasks", "Only those that every model ran."
    if names := report.candidates.names[has_reason(report.field.reasons, Why.EXCLUDED)].tolist():
        yield "Excluded", listing(names, len(names))


def is_edited(report: Report) -> bool:
    """Whether any source's table was changed by hand."""
    return any(next(_changes(report, own), None) for own in report.sources)


def edits(report: Report) -> list[Entry]:
    """Every change made by hand, with what the source had."""
    changes = ((own.source.name, text) for own in report.sources for text in _changes(report, own))
    listed = list(islice(changes, MOST_EDITS))
    if next(changes, None):
        listed.append(("", f"There are more. Only the first {MOST_EDITS:,} are listed."))
    for entry, own in report.analysis.selection.model_terms.items():
        if (row := report.analysis.row_of(entry)) is not None:
            name = report.candidates.names[row]
            if own.free and report.candidates.listed_cost[row] == 0:
                listed.append(("Marked as really free", name))
            elif own.discount:
                listed.append(("Discount", f"{figures.exact_percent(own.discount)} off {name}."))
            listed += [("Vendor", f"{name} is from {own.vendor}.")] if own.vendor else []
    return listed


def _changes(report: Report, own: Interpretation) -> Iterator[str]:
    """A log's cells are quoted only as they would be saved."""
    cells, size = own.grid.cells, len(own.grid.cells.table)
    fates, present = saving.fates(report.document, own), np.zeros(cells.size[0], bool)
    present[own.grid.ids] = True

    def title(column: int) -> str:
        return _quoted(masked(cells.title(column)))

    for column in range(len(cells.table.columns)):
        if column not in own.grid.titles:
            yield f"Column “{shorten(masked(cells.table.title(column)))}” was deleted."
    for column in (column for column in cells.columns if fates[column] is not Fate.LEFT_OUT):
        if column >= len(cells.table.columns):
            formula = f", as {masked(formulas.shown(cells, column))}" if column in cells.formulas else ""
            yield f"Column {title(column)} was added{formula}."
        for row, text in sorted(cells.edits.get(column, {}).items()):
            was = cells.original(row, column)
            if row == HEADER and was:
                yield f"Column {_quoted(masked(was))} was renamed {title(column)}."
            elif row != HEADER and row < size and present[row] and text != was:
                was, text = (_quoted(saved_cells.cell(fates[column], cell)) for cell in (was, text))
                yield f"{_row(own, fates, row)}, {title(column)}: changed from {was} to {text}."
    for row in map(int, np.flatnonzero(~present[:size])):
        yield f"Row {row + 1:,} was deleted: {_content(own, fates, row)}."
    for row in map(int, np.flatnonzero(present[size:]) + size):
        if content := _content(own, fates, row):
            yield f"A row was added: {content}."


def _quoted(text: str) -> str:
    return f"“{shorten(text, 200)}”" if text else "blank"


def _row(own: Interpretation, fates: Mapping[int, Fate], row: int) -> str:
    column = own.columns.roles.columns.get(Role.NAME, -1)
    name = saved_cells.cell(fates[column], own.grid.cells.text(row, column)) if column in fates else ""
    return f"Row {row + 1:,} ({shorten(name)})" if name else f"Row {row + 1:,}"


def _content(own: Interpretation, fates: Mapping[int, Fate], row: int) -> str:
    """The cells that count."""
    cells = own.grid.cells
    if own.columns.roles.is_run and row in cells.table.flaws:
        return "its cells were out of place"
    read = cells.original if row < len(cells.table) else cells.text
    texts = {
        column: saved_cells.cell(fates[column], read(row, column)) for column in cells.columns if own.role_of(column)
    }
    return ", ".join(f"{shorten(masked(cells.title(c)))} {_quoted(text)}" for c, text in texts.items() if text)
