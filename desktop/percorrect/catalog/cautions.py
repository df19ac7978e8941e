"""What makes the ranked rows less than like for like."""

from collections.abc import Iterator

import numpy as np

from percorrect.catalog import extras
from percorrect.catalog.roster import Roster
from percorrect.core.arrays import extremes
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Why, has_reason
from percorrect.economics.field import Field

_THREE_MONTHS = 92


def cautions(field: Field, roster: Roster) -> Iterator[Notice]:
    """Notices about the candidates as a set."""
    found, ranked, reasons = field.candidates, field.ranked, field.reasons[field.unranked]
    if costless := int(has_reason(reasons, Why.NO_COST, Why.WORDS_FOR_COST).sum()):
        yield Notice(Level.ASSUMPTION, Code.COSTLESS, models=costless)
    if faulty := int(has_reason(reasons, Why.BAD_CELL, Why.SURPLUS_CELLS).sum()):
        yield Notice(Level.ASSUMPTION, Code.FAULTY_ROWS, rows=faulty)
    if not len(ranked):
        return
    blocks = (
        set(roster.blocks_of(found.entries[ranked]).tolist()) - {len(roster.blocks)} if len(roster.blocks) > 1 else ()
    )
    if len(blocks) > 1:
        yield Notice(Level.CAUTION, Code.TABLES_TOGETHER, tables=len(blocks))
    is_estimate = found.extras.get(extras.ESTIMATED, np.zeros(len(found)))[ranked] == 1
    if extras.DAY in found.extras:
        days = found.extras[extras.DAY][ranked][~is_estimate]
        days = days[~np.isnat(days)]
        if len(days) and (span := int((days.max() - days.min()).astype(int))) > _THREE_MONTHS:
            yield Notice(
                Level.CAUTION, Code.PRICES_AGE, months=span / 30.44, first=str(days.min()), last=str(days.max())
            )
    if extras.VERSION in found.extras:
        versions = sorted(set(filter(None, found.extras[extras.VERSION][ranked])))
        if len(versions) > 1:
            yield Notice(Level.CAUTION, Code.MIXED_VERSIONS, versions=versions)
    if len(counts := extremes(found.tasks[ranked])) > 1:
        fewest, most = counts
        level = Level.NOTE if fewest > 0.98 * most else Level.CAUTION
        yield Notice(level, Code.MIXED_TASK_COUNTS, fewest=fewest, most=most)
    if is_estimate.any():
        yield Notice(Level.CAUTION, Code.ESTIMATED, names=found.names[ranked][is_estimate].tolist())
    if unknown := int(np.isnan(found.trials[ranked]).sum()):
        yield Notice(
            Level.NOTE, Code.NO_UNCERTAINTY if unknown == len(ranked) else Code.SOME_UNCERTAINTY, models=unknown
        )
