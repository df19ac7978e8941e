"""Whether a log's row is one long request, which some models charge more for, or the sum of several.

The answer is a column of request counts, added to the log where the buyer can see and refine it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.document import editing
from percorrect.document.value import Document
from percorrect.interpret.facts import VISIBLE, Log
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Option, Standing, Topic
from percorrect.interpret.source import columns_of
from percorrect.interpret.values import formulas

ONE, SEVERAL = "one", "several"
# Some models take this much input on request, beyond the window that is listed for them.
LONGEST_REQUEST = 1_000_000


def decide(document: Document, logs: Mapping[int, Log], findings: Findings) -> None:
    """Once the logs are billed, contest the lower price where a row could be one request. Keys are sources."""
    if not any(notice.code is Code.LONG_REQUESTS for notice in findings.notices):
        return
    unsaid = [index for index, log in logs.items() if not _counts_requests(document, index) and _fits_a_request(log)]
    if unsaid:
        several, one = (
            Option(Answer.REQUESTS, own, partial(answered, sources=unsaid, requests=own)) for own in (SEVERAL, ONE)
        )
        findings.decide(
            Topic.REQUESTS, Standing.CONTESTED, Notice(Level.NOTE, Code.ROWS_ARE_SUMS), several, rivals=[one]
        )


def answered(document: Document, sources: Iterable[int], requests: str) -> Document:
    """With a count of 1 in each row of these logs, or a blank for several. A log's own counts stand."""
    for index in sources:
        sheet = document.sources[index].sheet
        roles = columns_of(sheet)[2].roles
        column = roles.columns.get(Role.REQUESTS)
        if not roles.is_run or (column is not None and column < len(sheet.cells.table.columns)):
            continue
        if column is None:
            document, column = editing.insert_column(document, index, len(sheet.cells.columns), "requests")
            document = document.with_role(index, column, Role.REQUESTS)
        cells = document.sources[index].sheet.cells
        others = {own: formula for own, formula in cells.formulas.items() if own != column}
        count = {column: formulas.stored("=1", cells)} if requests == ONE else {}
        document = document.with_sheet(index, cells=replace(cells, formulas=others | count))
    return document


def _counts_requests(document: Document, source: int) -> bool:
    return Role.REQUESTS in columns_of(document.sources[source].sheet)[2]


def _fits_a_request(log: Log) -> bool:
    return bool(log.lines.tokens and np.nansum(log.lines.tokens()[:VISIBLE], axis=0).max(initial=0) <= LONGEST_REQUEST)
