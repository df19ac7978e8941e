"""What makes the ranked rows less than like for like."""

from collections.abc import Iterator

import numpy as np

from percorrect.core.figures import count, listing
from percorrect.economics.field import NO_COST, Field
from percorrect.interpret import extras
from percorrect.interpret.notices import Level, Notice

_THREE_MONTHS = 92


def cautions(field: Field) -> Iterator[Notice]:
    """Notices about the candidates as a set."""
    found, ranked = field.candidates, field.ranked
    reasons = field.reasons[field.unranked].tolist()
    if costless := sum(reason.startswith(NO_COST) for reason in reasons):
        text = (
            f"{count(costless, 'model has', 'models have')} no cost and {'is' if costless == 1 else 'are'} not ranked."
        )
        yield Notice(Level.ASSUMPTION, text, view="unranked")
    if faulty := sum("“" in reason and not reason.startswith(NO_COST) for reason in reasons):
        text = f"{count(faulty, 'row')} with a cell that cannot be used {'is' if faulty == 1 else 'are'} not ranked."
        yield Notice(Level.ASSUMPTION, text, view="unranked")
    if not len(ranked):
        return
    boards = {key.partition(".")[0] for key in found.keys[ranked] if key[0].isdigit()}
    if len(boards) > 1:
        yield Notice(Level.CAUTION, f"{len(boards)} tables are ranked together, as if they held the same tasks.")
    if extras.DAY in found.extras:
        days = found.extras[extras.DAY][ranked]
        days = days[~np.isnat(days)]
        if len(days) and (span := int((days.max() - days.min()).astype(int))) > _THREE_MONTHS:
            text = f"These were priced {span / 30.44:.0f} months apart ({days.min()} to {days.max()}), and prices age."
            yield Notice(Level.CAUTION, text)
    if extras.VERSION in found.extras:
        versions = sorted(set(filter(None, found.extras[extras.VERSION][ranked])))
        if len(versions) > 1:
            text = f"The rows mix {len(versions)} harness versions ({listing(versions, 3)})."
            yield Notice(Level.CAUTION, text, option="--where COLUMN=VALUE", view="versions")
    tasks = found.tasks[ranked][~np.isnan(found.tasks[ranked])]
    if len(tasks) and tasks.min() != tasks.max():
        level = Level.NOTE if tasks.min() > 0.98 * tasks.max() else Level.CAUTION
        yield Notice(level, f"The rows mix task counts, from {tasks.min():,.0f} to {tasks.max():,.0f}.")
    if extras.ESTIMATED in found.extras and (
        names := found.names[ranked][found.extras[extras.ESTIMATED][ranked] == 1].tolist()
    ):
        yield Notice(Level.CAUTION, f"Costs are estimated for {listing(names)}.")
    if unknown := int(np.isnan(found.trials[ranked]).sum()):
        which = "" if unknown == len(ranked) else f" for {count(unknown, 'model')}"
        text = f"The uncertainty is unknown{which}: there is no task count or error bar."
        yield Notice(Level.NOTE, text, option="--tasks N")
