"""A cost column's amounts and currencies, in leaderboards and run tables alike."""

import numpy as np

from percorrect.core.roles import Role
from percorrect.core.table import Floats, Ints
from percorrect.economics.candidates import Texts
from percorrect.interpret.columns.view import View
from percorrect.interpret.notices import Level
from percorrect.interpret.values import headers
from percorrect.interpret.values.cells import CENTS, currency_in, read_figure

# For an amount without a sign, in a column that has several currencies.
UNCLEAR = "?"
NO_CURRENCY = "its cost has no sign, and the column leaves its currency open"


def read_amounts(view: View) -> tuple[Floats, Floats, Ints, Texts]:
    """Each row's amount in whole units, what its printed figure was divided by, and its index among the currencies."""
    size = len(view.ids)
    if Role.COST not in view:
        return np.full(size, np.nan), np.ones(size), np.zeros(size, np.int8), np.array([""], object)
    cells = view.numbers(Role.COST)
    shown = cells.currencies()
    default = currency_in(view.header(Role.COST))
    if not default and shown:
        unedited = ~view.edited(Role.COST)
        original = [sign for sign, rows in shown.items() if (rows & unedited).any()]
        # Beside 50¢, a bare 1.20 is as likely dollars as cents.
        default = "".join(original) if len(original) <= 1 and original != [CENTS] else UNCLEAR
    signs, codes = [default], np.zeros(size, np.int16)
    if Role.CURRENCY in view:
        named, distinct = view[Role.CURRENCY].coded
        signs += [currency_in(text) or text.upper()[:12] or default for text in distinct.texts()[:1000]]
        codes = np.where(named < 1000, named + 1, 0).astype(np.int16)
    for sign, rows in shown.items():
        # A dollar sign alone does not contradict a column that says which dollar.
        plain_dollar = sign == "USD" and any(other.endswith("D") and other != "USD" for other in signs)
        if not plain_dollar:
            codes[rows] = len(signs)
            signs.append(sign)
    divisor = np.array([100.0 if sign == CENTS else 1.0 for sign in signs])[codes]
    if (multiple := headers.multiple(view.header(Role.COST))) != 1:
        # An amount that the user types with its sign is the whole amount.
        divisor /= np.where(view.edited(Role.COST) & np.any(list(shown.values()), axis=0), 1, multiple)
        view.tell(Level.ASSUMPTION, f"Each figure under {view.quoted(Role.COST)} is multiplied by {multiple:,g}.")
    wrong = (cells.value < 0) | cells.percent
    view.flag(Role.COST, cells.value < 0, "is negative")
    view.flag(Role.COST, wrong, "is not an amount of money")
    whole = "EUR" if "eur" in view.header(Role.COST).lower() or "€" in view.header(Role.COST) else "USD"
    currencies = np.array([whole if sign == CENTS else sign for sign in signs], object)
    return np.where(wrong, np.nan, cells.value / divisor), divisor, codes, currencies


def ask_for_cost(view: View) -> None:
    """Say why a table has no usable cost, and what is needed."""
    per_correct = [c for c, title in view.titles.items() if headers.cost_unit(title) == headers.PER_CORRECT]
    per_token = [c for c, title in view.titles.items() if headers.is_token_price(title)]
    needed = "Add a column with the cost per task, the total cost of a run, or input and output tokens."
    offered: list[int] = []
    if per_correct:
        text, offered = f"{view.quoted(per_correct[0])} is already per correct answer. Work back from it?", per_correct
    elif per_token:
        text = f"{view.quoted(per_token[0])} prices tokens. A price per million tokens is not a cost per task. {needed}"
    elif len(parts := [c for c in view.unused() if headers.is_column_of("cost_part", view.titles[c])]) > 1:
        both = " and ".join(map(view.quoted, parts[:2]))
        text = f"{both} are prices per million tokens or parts of a cost, not a cost per task. {needed}"
    else:
        firsts = {column: view.column_by_id(column).sample[:5] for column in view.unused()}
        offered = [column for column, cells in firsts.items() if any(read_figure(cell).value > 0 for cell in cells)]
        text = "Which column is the cost?" if offered else f"There is no cost column. {needed}"
    choices = view.role_choices(Role.COST, offered)
    view.tell(Level.QUESTION, text, choices, option="--column cost=HEADER" if offered else "", view="data")
