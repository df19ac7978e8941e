"""A leaderboard's success rates and error bars."""

import re
from dataclasses import replace

import numpy as np

from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Why
from percorrect.core.roles import Role
from percorrect.core.table import Floats
from percorrect.document.sources import ErrorBar
from percorrect.economics.uncertainty import Z95, trials_from_error
from percorrect.interpret.boards.scale import perfect_score
from percorrect.interpret.boards.task_counts import read_task_counts
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import flag, read_figures
from percorrect.interpret.facts import Scores
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Standing, Topic
from percorrect.interpret.values import headers, units
from percorrect.interpret.values.numbers import Numbers


def read_scores(columns: Columns, findings: Findings) -> Scores:
    """The rate is the printed count over the tasks, else the whole count that the printed rate rounds from."""
    role = next((role for role in (Role.RATE, Role.ERROR_RATE) if role in columns), None)
    rate = step = total = margin = np.full(len(columns.grid), np.nan)
    if role:
        rate, step, total, margin = _printed_rates(columns, findings, role)
    tasks = read_task_counts(columns, findings, total)
    nearest = np.rint(tasks * rate) / tasks
    exact = np.where(np.isnan(total) & (abs(nearest - rate) <= step / 2 + 1e-12), nearest, rate)
    if Role.CORRECT in columns:
        counted = read_figures(columns, findings, Role.CORRECT, counts=True).value / tasks
        exact = (
            _checked(columns, findings, role, exact, step, counted)
            if role
            else _counts_alone(columns, findings, counted, tasks)
        )
    exact = np.where((exact >= 0) & (exact <= 1), exact, np.nan)
    trials = np.where(np.isnan(tasks), _trials(columns, findings, exact, margin, tasks), tasks)
    return Scores(*map(columns.ranked, (exact, tasks, trials)))


def _printed_rates(columns: Columns, findings: Findings, role: Role) -> tuple[Floats, Floats, Floats, Floats]:
    """Each row's rate, the step of its last digit, the task count printed in its cell, and its margin."""
    figures = read_figures(columns, findings, role)
    correct, total = figures.part("correct"), figures.part("total")
    is_bare = np.isnan(total) | (figures.value != correct)
    scale = np.where(figures.percent, 100, np.where(is_bare, perfect_score(columns, findings, role, figures), total))
    scale = np.where(scale > 0, scale, np.nan)
    rate = figures.value / scale
    flag(columns, findings, role, (rate < 0) | (rate > 1) | (correct > total) | (total == 0), Why.NOT_A_RATE)
    if figures.percent.any() and 0 < np.nanmax(figures.value) <= 1 and role is Role.RATE:
        findings.tell(Level.CAUTION, Code.TINY_PERCENTAGES, column=columns.title(role))
    # "8.5/10" is a mark, not a count of tasks. Nor is "9/10" among such marks.
    is_part = correct > np.floor(correct)
    counted = (total > 0) & (correct == np.floor(correct)) & ~np.isin(total, total[is_part])
    rate = np.where(counted, correct / np.where(counted, total, 1), rate)
    step, margin = figures.step / scale, _margins(columns, figures, scale)
    return 1 - rate if role is Role.ERROR_RATE else rate, step, np.where(counted, total, np.nan), margin


def _counts_alone(columns: Columns, findings: Findings, counted: Floats, tasks: Floats) -> Floats:
    flag(columns, findings, Role.CORRECT, (counted < 0) | (counted > 1), Why.NOT_WITHIN_TASKS)
    title, column = columns.title(Role.CORRECT), columns.id(Role.CORRECT)
    as_rate = columns.answers.column(Role.RATE, column)
    could_be_percent = not (read_figures(columns, findings, column, counts=True).value > 100).any()
    if np.isnan(tasks).all():
        asked = findings.withdraw(Topic.TASKS)
        question = Notice(Level.QUESTION, Code.OUT_OF_HOW_MANY, column=title).about(findings.source)
        others = (as_rate,) if could_be_percent else ()
        findings.readings += [replace(own, standing=Standing.OPEN, notice=question, others=others) for own in asked]
    elif could_be_percent and (tasks != 100).any():
        notice = Notice(Level.CAUTION, Code.READ_AS_COUNT, column=title)
        for own in findings.withdraw(Topic.RATE):
            findings.readings.append(replace(own, notice=notice.about(findings.source), others=(as_rate, *own.others)))
    return counted


def _checked(columns: Columns, findings: Findings, role: Role, rate: Floats, step: Floats, counted: Floats) -> Floats:
    """The counts where they belong to the printed rate, since they are not rounded."""
    both = ~np.isnan(counted - rate) & ~columns.edited(role) & ~columns.edited(Role.CORRECT)
    differs = both & (abs(counted - rate) > step + 1e-12)
    if 2 * differs.sum() > both.sum():
        # The counts belong to another rate column, as with a first and a second try.
        return rate
    flag(columns, findings, Role.CORRECT, (counted < 0) | (counted > 1), Why.NOT_WITHIN_TASKS)
    if rows := int(differs[columns.rows].sum()):
        level = Level.NOTE if (abs(counted - rate)[differs] < 0.01).all() else Level.CAUTION
        findings.tell(
            level, Code.COUNT_DISAGREES, rows=rows, correct=columns.title(Role.CORRECT), rate=columns.title(role)
        )
    return np.where(np.isnan(counted) | columns.edited(role), rate, counted)


def _margins(columns: Columns, figures: Numbers, scale: Floats) -> Floats:
    margin: Floats = figures.part("margin") / scale
    if Role.ERROR_BAR in columns:
        bars = columns[Role.ERROR_BAR].apply("replace_substring_regex", r"^(?:±|\+/?-|[-+][\d.,]+%? ?/) ?", "")
        own = Numbers(bars, columns.sheet.decimal_mark or ("," if bars.contains(",") else "."))
        # Beside percentages, a bar too small to be points of percentage is a fraction.
        tiny = np.nanmax(abs(own.value), initial=0) < 0.1 and not units.says_percent(columns.header(Role.ERROR_BAR))
        margin = np.where(np.isnan(margin), abs(own.value) / np.where(own.percent, 100, 1 if tiny else scale), margin)
    return margin


def _trials(columns: Columns, findings: Findings, rate: Floats, margin: Floats, tasks: Floats) -> Floats:
    if not ((margin > 0) & np.isnan(tasks))[columns.rows].any():
        return np.full(len(rate), np.nan)
    said = headers.words(f"{columns.header(Role.RATE)} {columns.header(Role.ERROR_BAR)}")
    kinds: tuple[ErrorBar, ...] = ("se", "ci95")
    kind = columns.sheet.error_bar or kinds[bool(re.search(r"\b(?:ci|ci95|95|interval)\b", said))]
    options = {own: columns.answers.setting(Answer.ERROR_BAR, own, error_bar=own) for own in kinds}
    notice = Notice(Level.CAUTION, Code.BAR_IS_INTERVAL if kind == "ci95" else Code.BAR_IS_ERROR)
    findings.decide(Topic.ERROR_BAR, Standing.SETTLED, notice, options[kind], others=options.values())
    return trials_from_error(rate, margin / (Z95 if kind == "ci95" else 1))
