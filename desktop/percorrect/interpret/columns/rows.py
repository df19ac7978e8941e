"""Which rows count: those that pass the filters, and belong to one benchmark."""

from itertools import islice

from percorrect.core.arrays import rows_where
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.table import Ints, Mask
from percorrect.interpret.columns.answers import MOST_OPTIONS
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Standing, Topic


def select_rows(columns: Columns, findings: Findings) -> Ints:
    """Those of the columns' rows to rank."""
    grid, answers = columns.grid, columns.answers
    keep = columns.mask()
    where = {column: values for column, values in columns.sheet.where.items() if column in grid.titles}
    for column, values in where.items():
        keep &= grid.has(column, values)
        if column not in columns.roles.groupings:
            notice = Notice(Level.ASSUMPTION, Code.FILTERED, column=grid.title(column), values=values)
            few = grid.values(column) if len(grid.column(column).distinct) <= MOST_OPTIONS else {}
            options = [answers.all_rows(column), *(answers.keep(column, value, benchmark=False) for value in few)]
            taken = answers.keep(column, values[0], benchmark=False) if len(values) == 1 else None
            findings.decide(Topic.FILTER, Standing.SETTLED, notice, taken, others=options, column=column)
    for column in columns.roles.groupings:
        keep &= _one_benchmark(columns, findings, column, keep)
    return rows_where(keep)


def _one_benchmark(columns: Columns, findings: Findings, column: int, keep: Mask) -> Mask:
    grid, answers, chosen = columns.grid, columns.answers, columns.sheet.where.get(column)
    # A row typed in without a benchmark belongs to whichever is shown.
    typed_in = (grid.ids >= len(grid.cells.table)) & ~grid.column(column).filled
    present = grid.values(column, keep & ~typed_in)
    offered = islice(grid.values(column) if chosen else present, MOST_OPTIONS)
    options = [answers.keep(column, value, benchmark=True) for value in offered]
    pooling = [] if columns.roles.is_run else [answers.pool([column])]
    title = grid.title(column)
    if column in columns.sheet.pooled:
        findings.decide(Topic.BENCHMARK, Standing.SETTLED, None, answers.pool([column]), others=options, column=column)
        return keep
    if len(present) < 2 or (chosen and columns.roles.is_run):
        if chosen:
            notice = Notice(Level.ASSUMPTION, Code.BENCHMARK_SHOWN, column=title, values=chosen)
            taken = answers.keep(column, next(iter(present), chosen[0]), benchmark=True) if len(chosen) == 1 else None
            findings.decide(Topic.BENCHMARK, Standing.SETTLED, notice, taken, others=options + pooling, column=column)
        return keep
    shown = next(filter(None, present))
    question = Notice(Level.QUESTION, Code.WHICH_BENCHMARK, column=title, values=list(present))
    guess = answers.keep(column, shown, benchmark=False)
    findings.decide(Topic.BENCHMARK, Standing.OPEN, question, guess, rivals=options, others=pooling, column=column)
    return grid.has(column, [shown]) | typed_in
