"""A leaderboard's costs, and the unit that they are in."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from percorrect.core.figures import count
from percorrect.core.roles import Role
from percorrect.core.table import Floats, Mask
from percorrect.document.value import Logs
from percorrect.economics.candidates import Texts
from percorrect.interpret import prices
from percorrect.interpret.boards.rates import Rates
from percorrect.interpret.columns import money, tokens
from percorrect.interpret.columns.view import View
from percorrect.interpret.notices import Choice, Level
from percorrect.interpret.values import headers, labels
from percorrect.interpret.values.headers import PER_CORRECT, UNITS


@dataclass(frozen=True)
class Costs:
    """For the rows to rank. The fields are those of `Candidates`."""

    listed: Floats
    per_task: Floats
    unit: Texts
    currency: Texts
    rounding: Floats
    estimated: Mask
    # Rows with tokens that wait for a price.
    waiting: Mask


def column_unit(view: View) -> str:
    """The unit of the cost column as a whole."""
    return view.sheet.cost_unit or headers.cost_unit(view.header(Role.COST)) or _board_unit(view)


def _board_unit(view: View) -> str:
    """A known board's unit holds for its own cost column, not for another that the user picks."""
    own = map(headers.words, view.roles.board.get("headers", ()))
    return view.roles.board["cost_unit"] if headers.words(headers.last_level(view.header(Role.COST))) in own else ""


def read_costs(view: View, logs: Logs, rates: Rates) -> Costs:
    """A cost of zero is unknown: a board prints it for models that it did not meter."""
    rows = view.rows
    amounts, divisor, codes, currencies = money.read_amounts(view)
    listed, currency = np.where(amounts > 0, amounts, np.nan)[rows], currencies[codes[rows]]
    unit = np.full(len(rows), column_unit(view), object)
    rounding, estimated, waiting = np.zeros(len(rows)), np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    if Role.COST in view:
        cells = view.numbers(Role.COST)
        own_unit, estimated = cells.part("unit")[rows], cells.part("estimated")[rows]
        unit = np.where(own_unit == "", unit, own_unit)
        if (amounts > 0).any():
            # $160 in a column of cents has only lost its zeros.
            decimals = np.maximum(cells.decimals, np.floor(np.median(cells.decimals[amounts > 0])))
            rounding = np.nan_to_num((0.5 * 10.0**-decimals / divisor)[rows] / listed)
        if Role.COST in view.roles.guessed or _has_rival(view):
            view.tell_guess(Role.COST, "The cost is")
        tries = [column for column in view.unused() if headers.is_column_of("tries", view.titles[column])]
        if tries and re.search("attempt|try", view.header(Role.COST), re.I):
            text = f"{view.quoted(Role.COST)} is taken as a task's whole cost, and not multiplied by its retries."
            view.tell(Level.ASSUMPTION, text, view="data")
    if view.has_tokens:
        from_tokens, waiting = _from_tokens(view, logs, listed, currency)
        priced = (from_tokens != listed) & ~np.isnan(from_tokens)
        token_unit = headers.cost_unit(view.header(Role.INPUT_TOKENS))
        unit[priced] = token_unit if token_unit and Role.COST in view else view.sheet.cost_unit or token_unit
        listed, rounding[priced] = from_tokens, 0
    elif Role.COST not in view:
        money.ask_for_cost(view)
    rate, tasks = rates.rate[rows], rates.tasks[rows]
    per_task = np.full(len(rows), np.nan)
    for name in set(unit):
        share = rate if name == PER_CORRECT else 1 / (tasks if name == "total" else headers.tasks_in(name) or np.nan)
        per_task = np.where(unit == name, listed * share, per_task)
    _tell_unit(view, set(unit[~np.isnan(listed)]), tasks)
    return Costs(listed, per_task, unit, currency, rounding, estimated, waiting)


def _has_rival(view: View) -> bool:
    """Whether another column could be the cost, and is not just the same cost in another unit."""
    unit = headers.cost_unit(view.header(Role.COST))
    return any(headers.cost_unit(view.titles[other]) == unit for other in view.roles.others.get(Role.COST, ()))


def _from_tokens(view: View, logs: Logs, listed: Floats, currency: Texts) -> tuple[Floats, Mask]:
    model, models = labels.read_labels(view.kept(Role.NAME))
    counts = partial(tokens.read_tokens, view, model, models)
    return prices.price_rows(view, logs, listed, counts, model, models, (currency == "") | (currency == "USD"))


def _tell_unit(view: View, units: set[str], tasks: Floats) -> None:
    def choices(*names: str) -> tuple[Choice, ...]:
        return tuple(view.choice(UNITS[name].removeprefix("the ").capitalize(), cost_unit=name) for name in names)

    what = view.quoted(Role.COST) if Role.COST in view else "the token count"
    unit = column_unit(view)
    others = choices(*(name for name in UNITS if name != unit))
    counts = np.unique(tasks[~np.isnan(tasks)])
    if "" in units:
        text = f"Is {what} per task, or the total for a run? Until then, models are ranked by cost index."
        view.tell(Level.UNIT, text, choices(*UNITS), option="--cost-is task, or --cost-is total --tasks N")
    elif "total" in units and not len(counts):
        text = "Cost is the total for a run. Of how many tasks? Until then, models are ranked by cost index."
        view.tell(Level.UNIT, text, others, entry=view.entry("Tasks", "tasks"), option="--tasks N")
    elif unit in units:
        phrase = headers.unit_phrase(unit)
        if unit == "total":
            phrase = (
                f"the total for {count(counts[0], 'task')}" if len(counts) == 1 else "the total for each row's tasks"
            )
        stated = not view.sheet.cost_unit and headers.cost_unit(view.header(Role.COST)) == unit
        board = f" ({view.roles.board['name']})" if _board_unit(view) and not view.sheet.cost_unit else ""
        level = Level.NOTE if stated and not view.sheet.tasks else Level.ASSUMPTION
        view.tell(level, f"Cost is read as {phrase}{board}.", others, option="--cost-is UNIT")
