"""Whether the requests that a log's row adds up were long ones, which some models charge more for.

The answer is a calculated column, added to the log where the buyer can see and refine it.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from percorrect.core.notices import Code
from percorrect.core.run_table import LONG, REQUEST_LENGTH, SHORT
from percorrect.document import editing
from percorrect.document.value import Document
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Option, Standing, Topic
from percorrect.interpret.runs.spend import length_column
from percorrect.interpret.source import Interpretation, columns_of
from percorrect.interpret.values import formulas


def decide(logs: Iterable[Interpretation], findings: Findings) -> None:
    """Once these logs are billed, contest an assumed lower price. A log that has an answer keeps it."""
    unsaid = [own.index for own in logs if length_column(own.columns) is None]
    if unsaid and any(notice.code is Code.LONG_REQUESTS for notice in findings.notices):
        short, long = (
            Option(Answer.REQUESTS, own, partial(answered, sources=unsaid, length=own)) for own in (SHORT, LONG)
        )
        findings.decide(Topic.REQUESTS, Standing.CONTESTED, taken=short, rivals=[long])


def answered(document: Document, sources: Iterable[int], length: str) -> Document:
    """With this length in each row of these logs. It counts only where a row does not show its requests' sizes."""
    for index in sources:
        grid, _, columns = columns_of(document.sources[index].sheet)
        if not columns.roles.is_run:
            continue
        if (column := length_column(columns)) is None:
            document, column = editing.insert_column(document, index, len(grid.titles), REQUEST_LENGTH)
        cells = document.sources[index].sheet.cells
        said = {column: formulas.stored(f'="{length}"', cells)}
        document = document.with_sheet(index, cells=replace(cells, formulas={**cells.formulas, **said}))
    return document
