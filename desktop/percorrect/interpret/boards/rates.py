"""A leaderboard's success rates, task counts and error bars."""

import re
from dataclasses import dataclass, replace

import numpy as np

from percorrect.core.figures import count, plain
from percorrect.core.roles import Role
from percorrect.core.table import Floats
from percorrect.economics.uncertainty import Z95, trials_from_error
from percorrect.interpret.columns.view import View
from percorrect.interpret.notices import Level
from percorrect.interpret.values import headers, outcomes
from percorrect.interpret.values.numbers import Numbers


@dataclass(frozen=True)
class Rates:
    """For every row of a table."""

    rate: Floats
    tasks: Floats
    trials: Floats


def read_rates(view: View) -> Rates:
    """The rate is the printed count over the tasks, else the whole count that the printed rate rounds from."""
    unknown = np.full(len(view.ids), np.nan)
    role = _rate_role(view)
    rate = step = correct = total = margin = unknown
    if role:
        cells = view.numbers(role)
        correct, total = cells.part("correct"), cells.part("total")
        scale = np.where(
            cells.percent, 100, np.where(np.isnan(total) | (cells.value != correct), _scale(view, role), total)
        )
        scale = np.where(scale > 0, scale, np.nan)
        rate, step, margin = cells.value / scale, 10.0**-cells.decimals / scale, _margins(view, cells, scale)
        view.flag(role, (rate < 0) | (rate > 1) | (correct > total) | (total == 0), "is not between 0% and 100%")
        if cells.percent.any() and 0 < np.nanmax(cells.value) <= 1 and role is Role.RATE:
            text = f"No figure under {view.quoted(role)} is above 1%. They are read as written, not as fractions."
            view.tell(Level.CAUTION, text, view="data")
        # "8.5/10" is a mark, not a count of tasks.
        counted = (correct % 1 == 0) & (total > 0)
        correct, total = np.where(counted, correct, np.nan), np.where(counted, total, np.nan)
        if role is Role.ERROR_RATE:
            rate, correct = 1 - rate, total - correct
            text = f"{view.quoted(role)} counts errors, so the success rate is 100% less it."
            view.tell(Level.ASSUMPTION, text, view.role_choices(Role.RATE, view.roles.others.get(Role.RATE, [])))
        rate = np.where(counted, correct / total, rate)
    tasks = _task_counts(view, total)
    nearest = np.rint(tasks * rate) / tasks
    exact = np.where(np.isnan(total) & (abs(nearest - rate) <= step / 2 + 1e-12), nearest, rate)
    if Role.CORRECT in view:
        exact = _from_counts(view, exact, step, tasks, role)
    exact = np.where((exact >= 0) & (exact <= 1), exact, np.nan)
    return Rates(exact, tasks, np.where(np.isnan(tasks), _trials(view, exact, margin, tasks), tasks))


def _rate_role(view: View) -> Role | None:
    role = next((role for role in (Role.RATE, Role.ERROR_RATE) if role in view), None)
    others = view.roles.others.get(Role.RATE, [])
    if role is Role.RATE and (others or role in view.roles.guessed):
        view.tell_guess(role, "The success rate is")
    elif not role and Role.CORRECT not in view and (verdicts := _verdict_columns(view)):
        text, choices = "Which column says whether an attempt passed?", view.role_choices(Role.OUTCOME, verdicts)
        view.tell(Level.QUESTION, text, choices, option="--column outcome=HEADER", view="data")
    elif not role and Role.CORRECT not in view:
        text = "Which column is the success rate?" if others else "No column looks like a success rate."
        view.tell(
            Level.QUESTION, text, view.role_choices(Role.RATE, others), option="--column rate=HEADER", view="data"
        )
    return role


def _verdict_columns(view: View) -> list[int]:
    """Columns of yes and no, where names repeat as they do in a log."""
    if Role.NAME in view and 2 * len(view[Role.NAME].coded[1]) > len(view.ids):
        return []
    samples = {column: view.column_by_id(column).sample for column in view.unused()}
    return [column for column, cells in samples.items() if cells and all(map(outcomes.is_verdict, cells))]


def _scale(view: View, role: Role) -> float:
    """What a perfect score is, for the cells that have no percent sign."""
    header, cells = view.header(role), view.numbers(role)
    if given := view.sheet.rate_out_of or headers.out_of(header):
        return given
    plain_cells = ~cells.percent & np.isnan(cells.part("total")) & (cells.value >= 0)
    # What the user types must not rescale the rest of the column.
    original = plain_cells & ~view.edited(role)
    bare = cells.value[original if original.any() else plain_cells]
    if not len(bare):
        return 100
    above, says_percent = int((bare > 1).sum()), headers.says_percent(header)
    # A few figures above 1 among fractions are slips, unless the header promises percentages.
    fractions = not above or (above * (10 if says_percent else 3) <= len(bare) and np.median(bare) >= 0.2)
    percent, fraction = view.choice("Percentages", rate_out_of=100.0), view.choice("Fractions", rate_out_of=1.0)
    option = "--rate-out-of N"
    if fractions and (says_percent or above):
        example = float(np.median(bare))
        text = f"{view.quoted(role)} is read as fractions: {example:.3g} is {example:.1%}."
        view.tell(Level.ASSUMPTION, text, (percent,), option=option)
    elif not fractions and not says_percent and (bare.max() <= 10 or 2 * above <= len(bare)):
        text = f"{view.quoted(role)} is read as percentages: its best is {plain(bare.max())}%."
        choices = (fraction, view.choice("Out of 5", rate_out_of=5.0), view.choice("Out of 10", rate_out_of=10.0))
        view.tell(Level.ASSUMPTION, text, choices, option=option)
    elif not fractions and (low := bare[(bare > 0) & (bare <= 1)]).size and bare[bare > 1].min() > 20:
        text = f"{view.quoted(role)} is read as percentages, so {plain(low.max())} is {plain(low.max())}%."
        view.tell(Level.CAUTION, text, view="data")
    return 1 if fractions else 100


def _task_counts(view: View, printed: Floats) -> Floats:
    if view.sheet.tasks:
        return np.full(len(printed), float(view.sheet.tasks))
    tasks = printed
    if Role.TASKS in view:
        listed = view.numbers(Role.TASKS, counts=True).value
        view.flag(Role.TASKS, listed < 1, "is not a number of tasks")
        tasks = np.where(listed >= 1, listed, tasks)
    elif Role.CORRECT in view:
        tasks = np.where(np.isnan(tasks), _passes_and_failures(view), tasks)
    stated = (headers.stated_tasks(view.header(role)) for role in (Role.RATE, Role.ERROR_RATE, Role.CORRECT, Role.COST))
    assumed = (
        view.roles.board.get("tasks") or headers.out_of(view.header(Role.CORRECT)) or next(filter(None, stated), 0)
    )
    return np.where(np.isnan(tasks), assumed or _implied_by_costs(view) or np.nan, tasks)


def _passes_and_failures(view: View) -> Floats:
    correct = view.numbers(Role.CORRECT, counts=True)
    for column in view.unused():
        if headers.is_column_of("failures", view.titles[column]):
            text = f"The task count is {view.quoted(Role.CORRECT)} plus {view.quoted(column)}."
            view.tell(Level.ASSUMPTION, text, entry=view.entry("Tasks", "tasks"), option="--tasks N")
            total = correct.value + view.numbers(column, counts=True).value
            return np.where(total >= 1, total, np.nan)
    return np.full(len(view.ids), np.nan)


def _implied_by_costs(view: View) -> float | None:
    """The task count, if a total cost is the same whole multiple of a cost per task in every row."""
    units = {headers.cost_unit(t): c for c, t in view.titles.items() if headers.rank(Role.COST, t) is not None}
    total = units.get("total", units.get(""))
    if "task" not in units or total is None:
        return None
    whole, each = (view.numbers(column).value[view.rows] for column in (total, units["task"]))
    ratios = whole[(each > 0) & (whole > 0)] / each[(each > 0) & (whole > 0)]
    tasks = round(float(ratios[0])) if len(ratios) > 1 else 0
    return tasks if tasks > 1 and np.allclose(ratios, tasks, rtol=1e-4) else None


def _from_counts(view: View, rate: Floats, step: Floats, tasks: Floats, role: Role | None) -> Floats:
    cells = view.numbers(Role.CORRECT, counts=True)
    counted = cells.value / tasks
    if role is None:
        view.flag(Role.CORRECT, (counted < 0) | (counted > 1), "is not between 0 and the number of tasks")
        instead = (
            replace(view.role_choices(Role.RATE, [view.roles.columns[Role.CORRECT]])[0], label="It is a percentage"),
        )
        text = f"{view.quoted(Role.CORRECT)} is read as a count of correct answers."
        if np.isnan(tasks).all():
            text += " Out of how many tasks?"
            view.tell(Level.QUESTION, text, instead, entry=view.entry("Tasks", "tasks"), option="--tasks N")
        elif not (cells.value > 100).any() and (tasks != 100).any():
            view.tell(Level.CAUTION, text, instead, option="--column rate=HEADER")
        return counted
    both = ~np.isnan(counted - rate) & ~view.edited(role) & ~view.edited(Role.CORRECT)
    differs = both & (abs(counted - rate) > step + 1e-12)
    if 2 * differs.sum() > both.sum():
        # The counts belong to another rate column, as with a first and a second try.
        return rate
    view.flag(Role.CORRECT, (counted < 0) | (counted > 1), "is not between 0 and the number of tasks")
    if rows := int(differs[view.rows].sum()):
        text = (
            f"In {count(rows, 'row')}, {view.quoted(Role.CORRECT)} and {view.quoted(role)} disagree; the count is used."
        )
        view.tell(Level.NOTE if (abs(counted - rate)[differs] < 0.01).all() else Level.CAUTION, text)
    return np.where(np.isnan(counted) | view.edited(role), rate, counted)


def _margins(view: View, cells: Numbers, scale: Floats) -> Floats:
    margin: Floats = cells.part("margin") / scale
    if Role.ERROR_BAR in view:
        bars = view[Role.ERROR_BAR].apply("replace_substring_regex", r"^(?:±|\+/?-|[-+][\d.,]+%? ?/) ?", "")
        own = Numbers(bars, view.sheet.decimal_mark or ("," if bars.contains(",") else "."))
        # Beside percentages, a bar too small to be points of percentage is a fraction.
        tiny = bool(np.nanmax(abs(own.value), initial=0) < 0.1) and not headers.says_percent(
            view.header(Role.ERROR_BAR)
        )
        margin = np.where(np.isnan(margin), abs(own.value) / np.where(own.percent, 100, 1 if tiny else scale), margin)
    return margin


def _trials(view: View, rate: Floats, margin: Floats, tasks: Floats) -> Floats:
    if not ((margin > 0) & np.isnan(tasks))[view.rows].any():
        return np.full(len(rate), np.nan)
    said = headers.words(f"{view.header(Role.RATE)} {view.header(Role.ERROR_BAR)}")
    kind = view.sheet.error_bar or ("ci95" if re.search(r"\b(?:ci|ci95|95|interval)\b", said) else "se")
    labels = {"se": "one standard error", "ci95": "a 95% interval"}
    other = next(key for key in labels if key != kind)
    choices = (view.choice(f"Read as {labels[other]}", error_bar=other),)
    view.tell(Level.CAUTION, f"± is read as {labels[kind]}.", choices, option=f"--error-bar {other}")
    return trials_from_error(rate, margin / (Z95 if kind == "ci95" else 1))
