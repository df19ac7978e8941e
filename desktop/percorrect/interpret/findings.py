"""What turns up while one source is read."""

from collections.abc import Iterable

import numpy as np

from percorrect.core.figures import shorten
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Reason, Reasons, Why, has_reason, no_reasons
from percorrect.core.table import Column, Mask
from percorrect.interpret.readings import Entry, Option, Reading, Standing, Topic


class Findings:
    """Its readings, its notices, and the cells that cannot be used."""

    def __init__(self, source: int | None = None) -> None:
        self.source = source
        self.readings: list[Reading] = []
        self.notices: list[Notice] = []
        # By column id, a reason or None for each row.
        self.problems: dict[int, Reasons] = {}

    def tell(self, level: Level, code: Code, /, **details: object) -> None:
        """Add a notice, once."""
        if (notice := Notice(level, code, **details).about(self.source)) not in self.notices:
            self.notices.append(notice)

    def decide(
        self,
        topic: Topic,
        standing: Standing,
        notice: Notice | None = None,
        taken: Option | None = None,
        *,
        rivals: Iterable[Option] = (),
        others: Iterable[Option] = (),
        entry: Entry | None = None,
        column: int | None = None,
    ) -> None:
        """Add a reading, once. An option that is taken, or a rival, is not offered again among the others."""
        notice = notice and notice.about(self.source)
        if any((own.topic, own.notice, own.column) == (topic, notice, column) for own in self.readings):
            return
        seen = {(taken.kind, taken.value, taken.about)} if taken else set()

        def unseen(options: Iterable[Option]) -> tuple[Option, ...]:
            fresh = {
                key: option for option in options if (key := (option.kind, option.value, option.about)) not in seen
            }
            seen.update(fresh)
            return tuple(fresh.values())

        contenders, rest = unseen(rivals), unseen(others)
        if standing is Standing.CONTESTED and not contenders:
            standing = Standing.SETTLED
        self.readings.append(Reading(topic, standing, notice, taken, contenders, rest, entry, self.source, column))

    def withdraw(self, topic: Topic) -> list[Reading]:
        """Take back the readings on a topic, for a later step that knows more."""
        taken = [reading for reading in self.readings if reading.topic is topic]
        self.readings = [reading for reading in self.readings if reading.topic is not topic]
        return taken

    def flag(self, column: int, cells: Column, where: Mask, why: Why) -> None:
        """Mark cells that are readable but impossible."""
        if where.any():
            reasons = self.problems.setdefault(column, no_reasons(len(cells)))
            rows = np.flatnonzero(where & ~has_reason(reasons))
            reasons[rows] = [Reason(why, cell=shorten(cell, 40)) for cell in cells.take(rows).texts()]
