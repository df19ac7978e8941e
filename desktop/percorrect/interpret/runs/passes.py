"""Which attempts passed: the column that says so, its scale, and the pass mark."""

from functools import partial

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Why
from percorrect.core.roles import Role
from percorrect.core.table import Mask
from percorrect.document.value import Document
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import flag
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Option, Standing, Topic
from percorrect.interpret.runs import outcome_column
from percorrect.interpret.values import outcomes, units

_MARKS = (1.0, 0.9, 0.75, 0.5)


def read_passes(columns: Columns, findings: Findings, pass_mark: float | None, errored: Mask) -> Mask:
    """For the rows to rank."""
    outcome_column.settle(columns, findings)
    everyone, kept = columns[Role.OUTCOME], columns.kept(Role.OUTCOME)
    unread = ~np.isfinite(outcomes.distinct_scores(everyone)) & everyone.distinct.filled
    flag(columns, findings, Role.OUTCOME, everyone.by_distinct(unread), Why.NOT_AN_OUTCOME)
    scores = outcomes.distinct_scores(kept)
    scores = np.where(np.isfinite(scores), scores, np.nan)
    scores /= _perfect_score(columns, findings, float(np.nanmax(scores, initial=0)))
    mark = pass_mark or 1.0
    if partial_credit := int(np.count_nonzero(kept.by_distinct((scores > 0) & (scores < 1 - 1e-6)))):
        options = {
            own: Option(Answer.PASS_MARK, own, partial(Document.with_logs, pass_mark=own)) for own in (mark, *_MARKS)
        }
        notice = Notice(Level.ASSUMPTION, Code.PARTIAL_CREDIT, attempts=partial_credit, mark=mark)
        rivals = [] if pass_mark else [options[own] for own in _MARKS[1:] if ((scores >= own) & (scores < 1)).any()]
        findings.decide(
            Topic.PASS_MARK, Standing.CONTESTED, notice, options[mark], rivals=rivals, others=options.values()
        )
    if unscored := int(np.count_nonzero(kept.by_distinct(np.isnan(scores)) & ~errored)):
        findings.tell(Level.CAUTION, Code.UNSCORED_ATTEMPTS, attempts=unscored)
    if errors := int(np.count_nonzero(errored)):
        findings.tell(Level.NOTE, Code.ERRORED_ATTEMPTS, attempts=errors)
    return kept.by_distinct(scores >= mark - 1e-6)


def _perfect_score(columns: Columns, findings: Findings, best: float) -> float:
    given = columns.sheet.rate_out_of or units.out_of(columns.header(Role.OUTCOME))
    if not given and best <= 1:
        return 1
    answers, perfect = columns.answers, given or best
    question = (
        None if given else Notice(Level.QUESTION, Code.WHICH_SCALE, column=columns.title(Role.OUTCOME), best=best)
    )
    findings.decide(
        Topic.SCALE,
        Standing.OPEN if question else Standing.SETTLED,
        question,
        answers.out_of(perfect),
        others=map(answers.out_of, sorted({1.0, best, *(top for top in (5.0, 10.0, 100.0) if top > best)})),
        entry=answers.any_out_of,
        column=columns.id(Role.OUTCOME),
    )
    return perfect
