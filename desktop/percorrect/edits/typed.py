"""What typed text means: arithmetic, a cell's content, a number or an amount of money."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable
from functools import partial

from percorrect.core import currencies
from percorrect.core.errors import InputError
from percorrect.core.figures import plain, shorten, unmistakable
from percorrect.core.roles import Role
from percorrect.document.terms import Price
from percorrect.document.workload import Tokens
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.values import units
from percorrect.interpret.values.cells import LARGEST, read_amount, read_figure, read_pair

_WORDED = {
    Role.NAME,
    Role.AGENT,
    Role.EFFORT,
    Role.BENCHMARK,
    Role.VENDOR,
    Role.METRIC,
    Role.VERSION,
    Role.TASK,
    Role.CATEGORY,
    Role.DATE,
}
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def calculate(text: str) -> float:
    """The value of plain arithmetic such as =29.08*0.8 or =$40*(1-15%)."""

    def value(node: ast.AST) -> float:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return float(number)
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](value(operand))
        raise ValueError

    def number(found: re.Match[str]) -> str:
        return repr(read_figure(found[1]).value / (100 if found[2] else 1))

    formula = re.sub(r"[$€£¥ ]", "", text.removeprefix("=")).translate({ord("^"): "**", ord("×"): "*", ord("÷"): "/"})
    try:
        result = value(ast.parse(re.sub(r"([\d.,]+(?:[eE][-+]?\d+)?)(%?)", number, formula), mode="eval").body)
    except (ArithmeticError, LookupError, MemoryError, RecursionError, SyntaxError, ValueError):
        result = math.nan
    if not math.isfinite(result):
        takes = "A formula takes numbers, + - * / ^ % and brackets"
        hint = ", and [columns] only in one cell of the Data sheet" if "[" in text else ""
        raise InputError(f"“{shorten(text)}” cannot be worked out. {takes}{hint}.")
    return result


def entered(text: str, role: Role | None, *, as_percent: bool = False) -> str:
    """What to store for typed text. With `as_percent`, a bare 85 or 0.85 is 85%."""
    text = text.strip()
    if text.startswith(("'=", "'+", "'@", "'-")):
        return text[1:]
    if text.startswith("=") and role not in _WORDED and (role or re.fullmatch(r"=[\d\W]+", text)):
        value, sign = calculate(text), re.search("[$€£¥]", text)
        as_percent |= role is Role.RATE and value <= 1 and bool(re.search("[/%]", text))
        text = f"{sign[0] if sign and role in (Role.COST, None) else ''}{unmistakable(value)}"
    if as_percent and re.fullmatch(r"[\d.,]+", text) and (value := read_figure(text).value) >= 0:
        return f"{plain(value * (100 if value <= 1 else 1))}%"
    return text


def typed_in(columns: Columns, column: int) -> Callable[[str], str]:
    """What gives the text to store for text typed into a column of the Data sheet."""
    role = columns.roles.of(column)
    percents = role is Role.RATE and all("%" in cell or "/" in cell for cell in columns.grid.column(column).sample[:20])
    return partial(entered, role=role, as_percent=percents and not units.out_of(columns.header(Role.RATE)))


def typed_number(text: str, low: float = 0, high: float = LARGEST) -> float | None:
    """What the user typed, which may be arithmetic; None if nothing. Where at most 100 fits, 0.8 is 80%."""
    if not text.strip():
        return None
    number = calculate(text) if text.startswith("=") else read_amount(text)
    if high <= 100 and number < 1 and (text.startswith("=") or "%" not in text):
        number *= 100
    if math.isnan(number) or not low <= number <= high:
        wanted = f"from {low:g} to {high:g}" if high < LARGEST else f"of {low:g} or more"
        raise InputError(f"“{shorten(text, 30)}” is not a number {wanted}.")
    return number


def typed_currency(text: str, currency: str, known: Iterable[str] = ()) -> str:
    """The currency of a typed amount. A sign that could be `currency`, or one of the `known`, is that."""
    sign = currencies.named_in(text)
    if sign in ("", currencies.CENTS):
        return currency
    meanings = currencies.meanings(sign) if sign != "USD" or "US" not in text.upper() else (sign,)
    return next((code for code in (currency, *known) if code in meanings), meanings[0] if meanings else sign)


def typed_price(text: str, currency: str) -> Price | None:
    """A token price typed as 3/15, or as one blended figure; None if nothing."""
    if not text.strip():
        return None
    first, second = read_pair(text) or (read_figure(text),) * 2
    if not (first.value >= 0 and second.value >= 0) or first.percent or not first.value + second.value:
        raise InputError(
            f"“{shorten(text, 30)}” is not a price. Type the input and output price per million tokens, as 3/15."
        )
    return Price(first.value, second.value, currency=typed_currency(text, currency))


def checked_tokens(given: float, output: float, cached: float = 0) -> Tokens:
    """The tokens of a task, if they are possible."""
    if cached > given or not given + output:
        raise InputError("A task must use some tokens, and the cached ones are a part of those that go in.")
    return Tokens(given, output, cached)
