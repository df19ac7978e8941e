"""A leaderboard's costs and token counts, and the unit that they are in."""

import re

import numpy as np

from percorrect.core.arrays import extremes, patched, uniform
from percorrect.core.figures import shorten
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Why
from percorrect.core.roles import Role
from percorrect.core.table import Floats
from percorrect.interpret.columns import context, cost_column, money, tokens
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import read_figures
from percorrect.interpret.facts import VISIBLE, Costs, Prices, TokenUse
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Standing, Topic
from percorrect.interpret.values import headers, labels, units
from percorrect.interpret.values.units import PER_TOKENS, UNITS

# A cost within this factor of its tokens times their price is in their unit.
_AGREEMENT = 2.5


def column_unit(columns: Columns) -> str:
    """The unit of the cost as a whole, as the buyer, the header or a known board gives it."""
    own = money.cost_columns(columns)
    header = columns.grid.titles[own[0]] if own else ""
    return columns.sheet.cost_unit or units.cost_unit(header) or _board_unit(columns)


def _board_unit(columns: Columns) -> str:
    """A known board's unit holds for its own cost column, not for another that the user picks."""
    own = map(headers.words, columns.roles.board.get("headers", ()))
    return (
        columns.roles.board["cost_unit"] if headers.words(headers.last_level(columns.header(Role.COST))) in own else ""
    )


def read_costs(
    columns: Columns, findings: Findings, tasks: Floats, use: TokenUse | None, prices: Prices | None
) -> Costs | None:
    """A cost of zero is unknown: a board prints it for models that it did not meter."""
    if (amounts := money.read_costs(columns, findings)) is None:
        return None
    column = money.cost_columns(columns)[0]
    figures = read_figures(columns, findings, column)
    own_unit = figures.part("unit")
    has_unit = own_unit != "" if figures.has("unit") else np.zeros(len(own_unit), bool)
    is_price = has_unit & (own_unit == PER_TOKENS) if has_unit.any() else has_unit
    findings.flag(column, columns.grid.column(column), is_price, Why.NOT_PER_TASK)
    is_known = (amounts.value > 0) & ~is_price
    amount = columns.ranked(np.where(is_known, amounts.value, np.nan))
    unit = column_unit(columns)
    if (~columns.ranked(has_unit) & ~np.isnan(amount)).any():
        unit = _settle_unit(columns, findings, column, tasks, _unit_by_tokens(amount, tasks, use, prices))
    # $160 in a column of cents has only lost its zeros.
    usual = np.floor(np.median(figures.decimals[is_known])) if is_known.any() else np.nan
    half_step = columns.ranked(0.5 * np.minimum(figures.step, 10.0**-usual) / amounts.divisor)
    if re.search("attempt|try", columns.header(Role.COST), re.I):
        if any(headers.is_column_of("tries", columns.grid.titles[other]) for other in columns.unused()):
            findings.tell(Level.ASSUMPTION, Code.NOT_TIMES_TRIES, column=columns.title(Role.COST))
    # Where the other costs are far above their last digit, a zero is not one of them rounded down.
    zeros = np.flatnonzero(columns.ranked(amounts.value) == 0)
    rounded = zeros[np.nanmin(amount, initial=np.inf) <= 20 * half_step[zeros]]
    own = np.flatnonzero(has_unit & ~is_price)
    codes = columns.ranked(amounts.codes)
    currency = uniform(amounts.currencies[codes[0]], len(codes))
    other = np.flatnonzero(codes != codes[0])
    return Costs(
        amount=amount,
        unit=columns.ranked(patched(uniform(unit, len(own_unit)), own, own_unit[own])),
        currency=patched(currency, other, amounts.currencies[codes[other]]),
        rounding=np.fmax(half_step / amount, 0),
        error=uniform(0.0, len(amount)),
        rough=columns.ranked(figures.part("estimated")),
        below=patched(uniform(np.nan, len(amount)), rounded, half_step[rounded]),
    )


def _settle_unit(columns: Columns, findings: Findings, column: int, tasks: Floats, by_tokens: str) -> str:
    title, stated = columns.grid.title(column), column_unit(columns)
    said = {unit: words for unit, words in context.cost_units(columns.sheet.cells.table).items() if unit != PER_TOKENS}
    if stated in said or stated == "total" or " per " in f" {headers.words(title)}":
        # Beside a header that spells its unit out, only a batch is news.
        said = {
            unit: words
            for unit, words in said.items()
            if unit.startswith("per-") and stated not in said and stated != "total"
        }
    unit, standing, rivals = stated or by_tokens, Standing.SETTLED, [stated, *said]
    if columns.sheet.cost_unit or _board_unit(columns):
        notice = _as_read(columns, unit, tasks)
    elif stated and by_tokens not in ("", stated):
        standing, rivals = Standing.OPEN, [by_tokens]
        notice = Notice(Level.QUESTION, Code.UNIT_AGAINST_TOKENS, column=title, unit=by_tokens)
    elif said and not by_tokens:
        unit, standing = next(iter(said)), Standing.OPEN
        notice = Notice(Level.QUESTION, Code.UNIT_IN_TEXT, column=title, text=shorten(said[unit], 80))
    elif not unit:
        standing, notice = Standing.INDEXED, Notice(Level.UNIT, Code.WHICH_UNIT, column=title)
    else:
        notice = _as_read(columns, unit, tasks)
    findings.decide(
        Topic.UNIT,
        standing,
        notice,
        columns.answers.unit(unit) if unit else None,
        rivals=map(columns.answers.unit, filter(None, rivals)) if standing is Standing.OPEN else (),
        others=[*map(columns.answers.unit, UNITS), *cost_column.as_token_prices(columns)],
        column=column,
    )
    return unit


def _as_read(columns: Columns, unit: str, tasks: Floats) -> Notice:
    counts = extremes(tasks)
    is_plain = units.cost_unit(columns.header(Role.COST)) == unit and not (
        columns.sheet.cost_unit or columns.sheet.tasks
    )
    board = [columns.roles.board["name"]] if _board_unit(columns) and not columns.sheet.cost_unit else []
    level = Level.NOTE if is_plain else Level.ASSUMPTION
    if unit == "total" and len(counts) == 1:
        return Notice(level, Code.UNIT_IS_TOTAL, tasks=counts[0], board=board)
    return Notice(level, Code.UNIT_IS, unit=unit, board=board)


def _unit_by_tokens(amount: Floats, tasks: Floats, use: TokenUse | None, prices: Prices | None) -> str:
    """The unit in which the costs are what the table's own tokens and prices come to, or ""."""
    if not (use and prices and use.unit):
        return ""
    implied = (use.counts[:VISIBLE].sum(axis=0) * prices.input + use.counts[VISIBLE:].sum(axis=0) * prices.output) / 1e6

    def size(unit: str) -> Floats | float:
        return tasks if unit == "total" else units.tasks_in(unit) or np.nan

    gaps = {}
    for unit in dict.fromkeys([use.unit, *UNITS]):
        ratio = (
            amount / np.where(implied > 0, implied, np.nan) * (1 if unit == use.unit else size(use.unit) / size(unit))
        )
        if (known := ratio[ratio > 0]).size:
            gaps[unit] = abs(float(np.log(np.median(known))))
    fitting = [unit for unit, gap in gaps.items() if gap < np.log(_AGREEMENT)]
    return fitting[0] if len(fitting) == 1 else ""


def read_token_use(columns: Columns, findings: Findings) -> TokenUse | None:
    """The tokens in the rows to rank. Beside a cost, they count only if their unit is plain."""
    roles = [role for role in (Role.INPUT_TOKENS, Role.OUTPUT_TOKENS, Role.TOTAL_TOKENS) if role in columns]
    if not roles:
        return None
    has_cost, given = bool(money.cost_columns(columns)), columns.sheet.cost_unit or ""
    # "Total tokens" are the input and the output together, of a task or of a run.
    stated = units.cost_unit(re.sub("total tokens?|tokens total", "tokens", headers.words(columns.header(roles[0]))))
    unit = (stated or given) if has_cost else (given or stated)
    if has_cost and not unit:
        return None
    if not has_cost:
        column, options = columns.id(roles[0]), [columns.answers.unit(own) for own in UNITS]
        options.append(columns.answers.roles(Answer.AS_WRITTEN, dict.fromkeys(columns.holding(*roles), Role.IGNORE)))
        if unit:
            notice = Notice(Level.NOTE, Code.TOKENS_ARE, unit=unit)
            findings.decide(
                Topic.UNIT, Standing.SETTLED, notice, columns.answers.unit(unit), others=options, column=column
            )
        else:
            standing, level = (
                (Standing.INDEXED, Level.UNIT) if columns.splits_tokens else (Standing.OPEN, Level.QUESTION)
            )
            question = Notice(level, Code.WHICH_UNIT, column=columns.title(roles[0]))
            findings.decide(Topic.UNIT, standing, question, others=options, column=column)
    model, models = labels.read_labels(columns.kept(Role.NAME))
    total = tokens.token_count(columns, findings, Role.TOTAL_TOKENS)
    return TokenUse(tokens.read_tokens(columns, findings, model, models), np.where(total > 0, total, np.nan), unit)
