"""Which column is the success rate, and whether the table proves it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import Floats
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import peek
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Option, Standing, Topic
from percorrect.interpret.values import headers, outcomes, units

# A column in which everyone is above this is likelier to count calls that returned than answers that were right.
_NEARLY_ALL = 0.95
# One in which most are above this tells models apart so little that any other score is as likely to be the one meant.
_HIGH = 0.9
_MOST_CHECKED = 12


def settle(columns: Columns, findings: Findings) -> Columns:
    """The columns, with the rate given to the one that printed counts vouch for, if there is such a column."""
    possible = [c for c in columns.roles.others.get(Role.RATE, ()) if _is_open(columns, c)]
    role = next((role for role in (Role.RATE, Role.ERROR_RATE, Role.CORRECT) if role in columns), None)
    if role is None:
        question = Notice(Level.QUESTION, Code.WHICH_RATE if possible else Code.NO_RATE_COLUMN)
        findings.decide(Topic.RATE, Standing.OPEN, question, others=_any_measure(columns, possible))
        return columns
    displaced: list[int] = []
    if role is Role.RATE and not (columns.is_chosen(role) or columns.roles.board or columns.sheet.benchmark):
        vouched = [c for c in [columns.id(role), *possible][:_MOST_CHECKED] if _is_vouched_for(columns, c)]
        if vouched and columns.id(role) not in vouched:
            displaced, possible = [columns.id(role)], [columns.id(role), *(c for c in possible if c != vouched[0])]
            columns = replace(
                columns, roles=replace(columns.roles, columns={**columns.roles.columns, role: vouched[0]})
            )
    standing, code, rivals = _standing(columns, role, possible, displaced)
    level = Level.QUESTION if standing is Standing.OPEN else Level.ASSUMPTION
    notice = Notice(level, code, column=columns.title(role)) if code else None
    taken, others = columns.answers.column(role, columns.id(role)), columns.answers.columns(Role.RATE, possible)
    if standing is Standing.OPEN:
        others = _any_measure(columns, possible)
    findings.decide(Topic.RATE, standing, notice, taken, rivals=rivals, others=others, column=columns.id(role))
    return columns


def own_name(columns: Columns) -> str:
    """The rate's header, unless the table shows that it is a share of tasks."""
    if Role.RATE not in columns or columns.roles.board or _is_vouched_for(columns, columns.id(Role.RATE)):
        return ""
    title = columns.title(Role.RATE)
    is_counted = peek(columns, columns.id(Role.RATE)).has("total") and Role.TASKS in columns
    is_share = re.search(
        r"\b(?:acc|accuracy|success|pass|passed|(?:re)?solved?|resolution|correct|exact match)", headers.words(title)
    )
    return "" if is_share or is_counted or title not in columns.sheet.cells.table.headers else title


def _standing(
    columns: Columns, role: Role, possible: list[int], displaced: list[int]
) -> tuple[Standing, Code | None, list[Option]]:
    offer, header = columns.answers.columns, columns.header(role)
    told = Code.RATE_FROM if possible and role is Role.RATE else Code.ERROR_RATE if role is Role.ERROR_RATE else None
    if columns.is_chosen(role) or columns.roles.board or (columns.sheet.benchmark and not columns.roles.groups):
        return Standing.SETTLED, told, []
    named = [column for column in possible if headers.rank(Role.RATE, columns.grid.titles[column]) is not None]
    if role is not Role.RATE:
        return Standing.CONTESTED, told, offer(Role.RATE, named if role is Role.ERROR_RATE else [])
    is_understood = headers.rank(Role.RATE, header) is not None or (
        columns.roles.group and role not in columns.roles.guessed
    )
    if displaced and (is_understood or role not in columns.roles.guessed):
        return Standing.CONTESTED, Code.RATE_BY_COUNTS, offer(Role.RATE, displaced)
    if _is_vouched_for(columns, columns.id(role)) and (is_understood or Role.CORRECT in columns):
        return Standing.SETTLED, Code.RATE_BY_COUNTS if possible else None, []
    if not is_understood:
        return Standing.OPEN, Code.RATE_BY_SHAPE, offer(Role.RATE, possible)
    plausible = [c for c in possible if not headers.rules_out(Role.RATE, columns.grid.titles[c])]
    shares = as_share(columns, columns.id(role))[0]
    if plausible and np.nanmin(shares, initial=1) >= _NEARLY_ALL:
        return Standing.OPEN, Code.RATE_NEAR_FULL, offer(Role.RATE, plausible)
    likely = _as_likely(columns, header, named, plausible)
    likely = list(dict.fromkeys(likely + named)) if (shares >= _HIGH).mean() > 0.5 else likely
    in_range = (c for c in likely if units.out_of(columns.grid.titles[c]) or (as_share(columns, c)[0] > 1).mean() < 0.5)
    rivals = offer(Role.RATE, list(in_range))
    if Role.CORRECT in columns and Role.TASKS in columns:
        rivals.append(columns.answers.column(Role.CORRECT, columns.id(Role.CORRECT)))
    return Standing.CONTESTED, told, rivals


def _as_likely(columns: Columns, header: str, named: list[int], plausible: list[int]) -> list[int]:
    """The columns that a buyer could as well mean. A whole is likelier than its parts, and a name than a hint."""
    titles, rank = columns.grid.titles, headers.rank(Role.RATE, header) or 0
    outright = [
        c
        for c in named
        if headers.names(Role.RATE, titles[c]) and (headers.rank(Role.RATE, titles[c]) or 0) % 1 <= rank % 1
    ]
    is_vague = headers.is_column_of("vague", header)
    shares = [c for c in plausible if is_vague and c not in named and headers.is_column_of("share", titles[c])]
    if headers.is_column_of("overall", header) and not rank % 1:
        overall = [c for c in named if headers.is_column_of("overall", titles[c]) and rank >= headers.HINT]
        return [*outright, *overall, *shares]
    if rank >= headers.HINT:
        return plausible
    return [*named, *shares] if is_vague or rank % 1 else outright


def _is_open(columns: Columns, column: int) -> bool:
    """Whether a column is unused and tells the rows apart."""
    cells = columns.grid.column(column).take(columns.rows[:1000])
    is_constant = len(cells) > 2 and len(cells.distinct) == 1
    return columns.roles.of(column) is None and bool(cells.filled.any()) and not is_constant


def _any_measure(columns: Columns, possible: list[int]) -> list[Option]:
    """These columns as the rate, and where names recur as in a log, columns of yes and no as the outcome."""
    recur = Role.NAME not in columns or 2 * len(columns[Role.NAME].distinct) <= len(columns.grid)
    samples = {column: columns.grid.column(column).sample for column in columns.grid.titles if recur}
    binary = [
        c for c, cells in samples.items() if cells and {outcomes.read_score(cell) for cell in set(cells)} <= {0, 1}
    ]
    return [*columns.answers.columns(Role.RATE, possible), *columns.answers.columns(Role.OUTCOME, binary)]


def as_share(columns: Columns, column: int) -> tuple[Floats, Floats]:
    """A column's figures as shares, and the step between two that it could print."""
    figures = peek(columns, column)
    total = figures.part("total")
    scale = np.where(
        figures.percent, 100, np.where(total > 0, total, 1 if np.nanmax(figures.value, initial=0) <= 1 else 100)
    )
    return columns.ranked(figures.value / scale), columns.ranked(figures.step / scale)


def _is_vouched_for(columns: Columns, column: int) -> bool:
    """Whether a column's figures are what printed counts come to, in all rows but a few."""
    if headers.rules_out(Role.RATE, columns.grid.titles[column]):
        return False
    for counted in _counted_shares(columns, but=column):
        share, step = as_share(columns, column)
        both = ~np.isnan(share - counted) & ~columns.grid.edited(column)[columns.rows]
        if both.any() and (abs(share - counted) <= step + 1e-9)[both].mean() >= 0.8:
            return True
    return False


def _counted_shares(columns: Columns, but: int) -> Iterator[Floats]:
    if Role.CORRECT in columns and Role.TASKS in columns:
        correct, tasks = (peek(columns, columns.id(role), counts=True).value for role in (Role.CORRECT, Role.TASKS))
        yield (correct / np.where(tasks > 0, tasks, np.nan))[columns.rows]
    for column in columns.roles.others.get(Role.RATE, ())[:_MOST_CHECKED]:
        sample = columns.grid.column(column).sample[:5]
        if column != but and sample and all("/" in cell and "%" not in cell for cell in sample):
            if not (
                headers.rules_out(Role.RATE, columns.grid.titles[column])
                or units.says_percent(columns.grid.titles[column])
            ):
                yield as_share(columns, column)[0]
