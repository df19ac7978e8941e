"""What every ranking should be read with: its assumptions, where its figures came from, and its limits."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from percorrect.core import figures
from percorrect.core.figures import count, listing, percent, shorten
from percorrect.core.roles import Role
from percorrect.document.value import HEADER
from percorrect.interpret import extras
from percorrect.interpret.columns.view import View, table_names
from percorrect.interpret.notices import Level
from percorrect.report.report import Report

# A label, and what there is to say under it.
Entry = tuple[str, str]

LIMITS = (
    "A benchmark is not your workload. Pilot the leading models on your own tasks before you commit.",
    "Retries are not independent. A model that fails a task tends to fail it again, so attempts to confidence is a "
    "floor unless a run log measured it.",
    "Prices age. Each cost is what was paid when the benchmark was run; check today's before you buy.",
)
FLOOR = "Unless a log measured them, attempts assume independent tries, so they are a floor."
MOST_EDITS = 5_000
OPEN = "Open question"


def chain_assumption(report: Report) -> str:
    """What must be printed wherever a chain appears, or "" if there is none."""
    return next((text for text in report.candidates.extras.get(extras.CHAIN, ()) if isinstance(text, str)), "")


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


def assumptions(report: Report) -> Iterator[Entry]:
    """The buyer's side of the sum."""
    given, logs = report.assumptions, report.document.logs
    if report.priced:
        meaning = "what it costs you to find and fix one" if given.wrong_cost else "wrong answers are counted as free"
        yield "A wrong answer costs", f"{report.round_money(given.wrong_cost)}: {meaning}."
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
    yield "Currency", f"{report.currency}. Nothing is converted."
    if report.ranking.baseline is not None:
        yield "Baseline", report.name(report.ranking.baseline)
    if report.priced and given.volume:
        yield "Monthly volume", count(given.volume, report.per)
    if report.priced and given.switching_cost:
        yield "Cost of switching", report.round_money(given.switching_cost)
    if any(view.roles.is_run for view in report.analysis.reading.views):
        yield "Pass mark", f"An attempt passes with a score of {figures.plain(logs.pass_mark)} or more."
    for model, price in logs.prices.items():
        parts = (
            f"{part.replace('_', ' ')} {report.round_money(v)}" for part, v in vars(price).items() if v is not None
        )
        yield "Your price", f"{model}, per million tokens: {', '.join(parts)}."


def notices(report: Report) -> Iterator[Entry]:
    """Everything that the app told or asked."""
    for notice in report.notices:
        yield OPEN if notice.level <= Level.UNIT else notice.level.name.capitalize(), notice.text


def sources(report: Report) -> Iterator[Entry]:
    """Each source, how it was read, and its files' checksums."""
    for view in report.analysis.reading.views:
        source = view.source
        table = f"“{table_names(source)[source.chosen]}”, " if len(source.sheets) > 1 else ""
        read = "; ".join(f"{role.label.lower()} from {view.quoted(role)}" for role in view.roles.columns)
        size = count(len(view.cells), "attempt" if view.roles.is_run else "row")
        yield source.name, f"{table}{size}. Columns: {read or 'none recognised'}."
        for file in source.files:
            yield "Checksum" if file.name == source.name else file.name, f"SHA-256 {file.sha256}"


def filters(report: Report) -> Iterator[Entry]:
    """What was kept out of the ranking by choice."""
    choices, found = report.document.choices, report.candidates
    for view in report.analysis.reading.views:
        for column, values in view.sheet.where.items():
            if column in view.titles:
                yield view.source.name, f"Only rows where {view.quoted(column)} is {listing(values, 50)}."
    if choices.name_filter.strip():
        yield "Names", f"Only those with “{choices.name_filter}”."
    if report.analysis.filtered_out:
        yield "Left out", f"{count(report.analysis.filtered_out, 'row')} in all, which no other sheet shows."
    if choices.min_rate:
        yield "Minimum success rate", percent(choices.min_rate)
    if report.document.logs.common_tasks:
        yield "Tasks", "Only those that every model ran."
    if names := [name for name, key in zip(found.names, found.keys, strict=True) if key in choices.excluded]:
        yield "Excluded", listing(names, len(names))


def edits(report: Report) -> list[Entry]:
    """Every change made by hand, with what the source had."""
    changes = ((view.source.name, text) for view in report.analysis.reading.views for text in _changes(view))
    listed = list(islice(changes, MOST_EDITS))
    if next(changes, None):
        listed.append(("", f"There are more. Only the first {MOST_EDITS:,} are listed."))
    choices, found = report.document.choices, report.candidates
    terms = zip(found.names, found.keys, found.listed_cost, strict=True) if choices.free or choices.discounts else ()
    for name, key, cost in terms:
        if key in choices.free and cost == 0:
            listed.append(("Marked as really free", name))
        elif choices.discounts.get(key):
            listed.append(("Discount", f"{figures.exact_percent(choices.discounts[key])} off {name}."))
    return listed


def _changes(view: View) -> Iterator[str]:
    cells, size = view.cells, len(view.cells.table)
    present = np.zeros(cells.size[0], bool)
    present[view.ids] = True
    for column in range(len(cells.table.columns)):
        if column not in view.titles:
            yield f"Column “{shorten(cells.table.title(column))}” was deleted."
    for column in cells.columns:
        if column >= len(cells.table.columns):
            yield f"Column {view.quoted(column)} was added."
        for row, text in sorted(cells.edits.get(column, {}).items()):
            was = cells.original(row, column)
            if row == HEADER and was:
                yield f"Column {_quoted(was)} was renamed {_quoted(text)}."
            elif row != HEADER and row < size and present[row] and text != was:
                yield f"{_row(view, row)}, {view.quoted(column)}: changed from {_quoted(was)} to {_quoted(text)}."
    for row in map(int, np.flatnonzero(~present[:size])):
        yield f"Row {row + 1:,} was deleted: {_content(view, row)}."
    for row in map(int, np.flatnonzero(present[size:]) + size):
        if content := _content(view, row):
            yield f"A row was added: {content}."


def _quoted(text: str) -> str:
    return f"“{shorten(text, 200)}”" if text else "blank"


def _row(view: View, row: int) -> str:
    name = view.cells.text(row, view.roles.columns[Role.NAME]) if Role.NAME in view else ""
    return f"Row {row + 1:,} ({shorten(name)})" if name else f"Row {row + 1:,}"


def _content(view: View, row: int) -> str:
    """The cells that count. A log's other columns may hold prompts and answers, which are never exported."""
    cells = view.cells
    read = cells.original if row < len(cells.table) else cells.text
    texts = {column: read(row, column) for column in sorted(view.roles.columns.values())}
    return ", ".join(f"{shorten(cells.title(column))} {_quoted(text)}" for column, text in texts.items() if text)
