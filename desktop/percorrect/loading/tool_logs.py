"""The files of evaluation tools as sources: one for each tool, whichever files its calls and scores are in."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from percorrect.core.errors import InputError
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import Table
from percorrect.document.cells import Cells
from percorrect.document.sources import File, Sheet, Source
from percorrect.importers import joining, tabling
from percorrect.importers.pieces import Attempt, Tool
from percorrect.importers.registry import Reader
from percorrect.interpret.values import headers, outcomes
from percorrect.loading.sources import Opened


@dataclass(frozen=True)
class Logged:
    """A tool's file. `label` names its model if nothing in it does."""

    file: File
    reader: Reader
    label: str


def make_sources(logged: Sequence[Logged], others: Sequence[Opened], name: str) -> tuple[list[Source], list[Opened]]:
    """The tools' sources, and those of the other files that are not just outcomes for their attempts."""
    by_tool: dict[Tool, list[Logged]] = defaultdict(list)
    for one in logged:
        assert one.reader.tool
        by_tool[one.reader.tool].append(one)
        for piece in one.reader.pieces:
            piece.file, piece.label = one.file.name, one.label
    sources, rest = [], list(others)
    for tool, members in by_tool.items():
        attempts = joining.joined(piece for one in members for piece in one.reader.pieces)
        tool.finish(attempts)
        used = [one for one in rest if _take_outcomes(attempts, one.tables[0])]
        rest = [one for one in rest if one not in used]
        notes = [note for one in members for note in one.reader.origin.notes]
        table = _table(tool, attempts, notes)
        files = (*(one.file for one in members), *(one.file for one in used))
        sources.append(Source(name if len(files) > 1 else files[0].name, files, (Sheet(Cells.of(table)),)))
    return sources, rest


def _table(tool: Tool, attempts: list[Attempt], notes: list[Notice]) -> Table:
    known = [own for own in attempts if own.calls or own.model or own.task or own.date]
    if not known:
        raise InputError(f"These {tool.name} files have no calls. Open the scores together with the calls they grade.")
    if strays := len(attempts) - len(known):
        notes = [*notes, Notice(Level.CAUTION, Code.SCORES_WITHOUT_CALLS, attempts=strays)]
    joining.name_models(known)
    return tabling.as_table(tool.name, known, notes)


def _take_outcomes(attempts: list[Attempt], table: Table) -> bool:
    """Give unscored attempts their outcomes from a table that lists them by the id of an attempt, or of a call."""
    scored = [place for place, header in enumerate(table.headers) if _is_outcome(header)]
    if not scored or any(score is not None for own in attempts for score in own.scores.values()):
        return False
    ids = {own.key for own in attempts} | {call.id for own in attempts for call in own.calls}
    keys = next((own.texts() for own in table.columns if 2 * len(ids.intersection(own.sample)) > len(own.sample)), None)
    if keys is None:
        return False
    _split_by_call(attempts, set(keys))
    rows, tasks = {key: row for row, key in enumerate(keys)}, _column(table, Role.TASK)
    for attempt in attempts:
        if (row := rows.get(attempt.key)) is not None:
            read = {table.headers[place]: outcomes.read_score(table.columns[place][row]) for place in scored}
            attempt.scores = {header: score for header, score in read.items() if math.isfinite(score)}
            attempt.task = attempt.task or (tasks[row] if tasks and tasks != keys else "")
    return True


def _is_outcome(header: str) -> bool:
    return headers.rank(Role.OUTCOME, header) is not None and not headers.is_column_of("status", header)


def _column(table: Table, role: Role) -> list[str]:
    found = (own for header, own in zip(table.headers, table.columns, strict=True) if headers.names(role, header))
    return next((own.texts() for own in found), [])


def _split_by_call(attempts: list[Attempt], graded: set[str]) -> None:
    """Where outcomes name calls, each graded call ends an attempt, which the calls before it are part of."""
    split = []
    for attempt in attempts:
        ends = [place for place, call in enumerate(attempt.calls) if call.id in graded and attempt.key not in graded]
        stops = [*(end + 1 for end in ends[:-1]), len(attempt.calls)]
        split += [
            replace(attempt, key=attempt.calls[end].id, calls=attempt.calls[start:stop])
            for end, start, stop in zip(ends, [0, *stops], stops, strict=False)
        ] or [attempt]
    attempts[:] = split
