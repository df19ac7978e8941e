"""What a perfect score is, for figures that have no percent sign."""

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import Floats
from percorrect.interpret.columns import context
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import peek
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Standing, Topic
from percorrect.interpret.values import headers, units
from percorrect.interpret.values.numbers import Numbers

_USUAL = (1.0, 5.0, 10.0, 20.0, 100.0)
# Bare scores whose best is no higher could as well be marks as percentages.
_HIGHEST_MARK = 20
# Rounding in the printed costs can take an implied perfect score this far from the true one.
_SLACK = 0.1


def perfect_score(columns: Columns, findings: Findings, role: Role, figures: Numbers) -> float:
    """From the buyer, the header, or the figures themselves."""
    plain = ~figures.percent & np.isnan(figures.part("total")) & (figures.value >= 0)
    # What the user types must not rescale the rest of the column.
    original = plain & ~columns.edited(role)
    bare = figures.value[original if original.any() else plain]
    given = columns.sheet.rate_out_of or units.out_of(columns.header(role))
    if not len(bare):
        return given or 100
    best, standing, notice = (given, Standing.SETTLED, None) if given else _from_figures(columns, role, bare)
    possible = [top for top in _USUAL if top >= np.median(bare) or top == _USUAL[-1]]
    findings.decide(
        Topic.SCALE,
        standing,
        notice,
        columns.answers.out_of(best),
        others=map(columns.answers.out_of, possible),
        entry=columns.answers.any_out_of,
        column=columns.id(role),
    )
    return best


def _from_figures(columns: Columns, role: Role, bare: Floats) -> tuple[float, Standing, Notice | None]:
    title, top = columns.title(role), float(bare.max())
    above, says_percent = int((bare > 1).sum()), units.says_percent(columns.header(role))
    # A few figures above 1 among fractions are slips, unless the header promises percentages.
    if not above or (above * (10 if says_percent else 4) <= len(bare) and np.median(bare) >= 0.2):
        notice = Notice(Level.ASSUMPTION, Code.FRACTIONS, column=title, example=float(np.median(bare)))
        return 1, Standing.SETTLED, notice if says_percent or above else None
    said = context.perfect_score(columns.sheet.cells.table)
    said = said if said and top <= said < 5 * top and said != 100 else None
    is_marked = says_percent or peek(columns, columns.id(role)).percent.mean() >= 0.5
    is_proved = is_marked or bool(columns.roles.board) or _counts_prove_percent(columns, role)
    implied = None if is_proved else _implied_by_costs(columns, role)
    if not is_proved and (said or implied or top <= _HIGHEST_MARK or np.median(bare) > 100):
        guess = said or implied or next((usual for usual in _USUAL if top <= usual), 10.0 ** np.ceil(np.log10(top)))
        code = Code.WHICH_SCALE_SAID if said else Code.WHICH_SCALE
        return guess, Standing.OPEN, Notice(Level.QUESTION, code, column=title, best=top, said=said)
    low = bare[(bare > 0) & (bare <= 1)]
    if low.size and bare[bare > 1].min() > _HIGHEST_MARK:
        return 100, Standing.SETTLED, Notice(Level.CAUTION, Code.LOW_PERCENTAGE, column=title, figure=float(low.max()))
    return 100, Standing.SETTLED, None


def _counts_prove_percent(columns: Columns, role: Role) -> bool:
    if not (Role.CORRECT in columns and Role.TASKS in columns):
        return False
    correct, tasks = (peek(columns, columns.id(own), counts=True).value for own in (Role.CORRECT, Role.TASKS))
    gaps = abs(100 * correct / np.where(tasks > 0, tasks, np.nan) - peek(columns, columns.id(role)).value)
    return bool((gaps <= 1).any() and not (gaps > 1).any())


def _implied_by_costs(columns: Columns, role: Role) -> float | None:
    """The perfect score that printed costs per task and per correct answer agree on, unless that is 100."""
    titles = columns.grid.titles
    per_correct = next((column for column in columns.unused() if headers.is_per_correct(titles[column])), None)
    if role is not Role.RATE or per_correct is None or Role.COST not in columns:
        return None
    if (columns.sheet.cost_unit or units.cost_unit(columns.header(Role.COST))) != "task":
        return None
    score, cost, dearer = (peek(columns, own).value for own in (columns.id(role), columns.id(Role.COST), per_correct))
    known = (score > 0) & (cost > 0) & (dearer > 0)
    if not known.any():
        return None
    units_apart = units.multiple(titles[per_correct]) / units.multiple(columns.header(Role.COST))
    implied = units_apart * score[known] * dearer[known] / cost[known]
    typical = float(np.median(implied).round())
    if typical < score[known].max():
        return None
    do_agree = (abs(implied / typical - 1) <= _SLACK).mean() >= 0.8
    return typical if do_agree and abs(typical / 100 - 1) > _SLACK else None
