"""A calculated column's formula: as it is typed, as it is stored, and as a tree."""

import math
import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from percorrect.core import currencies
from percorrect.core.errors import InputError
from percorrect.core.figures import listing, shorten
from percorrect.document.cells import Cells, rewritten
from percorrect.interpret.values.cells import LARGEST

# The fewest and the most arguments of each function.
FUNCTIONS = {
    "IF": (2, 3),
    **dict.fromkeys(("MIN", "MAX", "SUM", "AVERAGE", "AND", "OR"), (1, math.inf)),
    "ROUND": (1, 2),
    "ABS": (1, 1),
    "NOT": (1, 1),
}
COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
# From the loosest to the tightest. As in Excel, all group from the left, and a minus sign binds tighter than ^.
_LEVELS = (COMPARISONS, ("+", "-"), ("*", "/"), ("^",))
_SPELLINGS = str.maketrans({"×": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "<>"})
_TEXT = r'"(?:[^"]|"")*"'
_NUMBER = re.compile(r"([$€£¥]?)((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(%?)")
_TOKEN = re.compile(rf"{_TEXT}|\[#\d+\]|{_NUMBER.pattern}|[A-Za-z]+|<>|<=|>=|\S")
_MOST_TOKENS, _DEEPEST = 600, 40


class Number(NamedTuple):
    """A constant. Its sign is a currency, "%", "flag" or ""."""

    value: float
    sign: str = ""


class Text(NamedTuple):
    """A constant in quotation marks."""

    text: str


class Reference(NamedTuple):
    """The same row's cell in a column, by id."""

    column: int


class Call(NamedTuple):
    """A function or an operator."""

    name: str
    arguments: tuple["Node", ...]


Node = Number | Text | Reference | Call


def is_formula(text: str) -> bool:
    """Whether typed text refers to a column, and so is more than arithmetic."""
    return bool(re.match(r"\s*=.*\[", text, re.S))


def names(cells: Cells) -> dict[int, str]:
    """What a formula calls each column. The second of two with one title is "Title (2)"."""
    seen: Counter[str] = Counter()
    found = {}
    for column in cells.columns:
        title = " ".join(cells.title(column).split())
        seen[title.casefold()] += 1
        found[column] = title if seen[title.casefold()] == 1 else f"{title} ({seen[title.casefold()]})"
    return found


def shown(cells: Cells, column: int) -> str:
    """A column's formula, with the titles that its columns have now."""
    titles = names(cells)
    return "=" + rewritten(cells.formulas[column], lambda own: f"[{titles.get(own, '#REF!')}]")


def stored(typed: str, cells: Cells) -> str:
    """What was typed, with columns by id so that it follows them. It is refused unless it can be parsed."""
    ids = {name.lower(): column for column, name in names(cells).items()}
    known = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    pieces = re.split(rf"({_TEXT}|\[@?(?:{known})\]|\[[^\[\]]*\])", typed.strip().removeprefix("="), flags=re.I)
    # Where a semicolon separates arguments, a comma is the decimal mark.
    separators = str.maketrans(",;", ".," if any(";" in piece for piece in pieces[::2]) else ",;")

    def reference(piece: str) -> str:
        name = " ".join(piece[1:-1].split())
        if (column := ids.get(name.lower(), ids.get(name.lower().removeprefix("@")))) is None:
            raise InputError(f"There is no column “{shorten(name)}”. There are {listing([*names(cells).values()], 6)}.")
        return f"[#{column}]"

    def spread(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        first, last = sorted(cells.columns.index(int(column)) for column in found.groups())
        return ", ".join(f"[#{column}]" for column in cells.columns[first : last + 1])

    pieces[::2] = [piece.translate(_SPELLINGS).translate(separators) for piece in pieces[::2]]
    pieces[1::2] = [piece if piece.startswith('"') else reference(piece) for piece in pieces[1::2]]
    formula = re.sub(rf"{_TEXT}|\[#(\d+)\] *: *\[#(\d+)\]", spread, "".join(pieces)).strip()
    parse(formula)
    return formula


@lru_cache(256)
def parse(formula: str) -> Node:
    """The tree of a stored formula."""
    parser = _Parser([token[0] for token in _TOKEN.finditer(formula)])
    tree = parser.expression()
    parser.expect("")
    return tree


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        if len(tokens) > _MOST_TOKENS:
            raise InputError("The formula is too long. Split it over two columns.")
        self._left = ["", *reversed(tokens)]
        self._depth = 0

    def expect(self, wanted: str) -> None:
        if self._left[-1] != wanted:
            raise self._misplaced(f"“{wanted}”" if wanted else "an operator")
        self._left.pop()

    def _misplaced(self, wanted: str) -> InputError:
        token = self._left[-1]
        found = "ends" if not token else "has a column" if token.startswith("[#") else f"has “{shorten(token, 20)}”"
        return InputError(f"The formula {found} where it needs {wanted}.")

    def expression(self, level: int = 0) -> Node:
        if level == len(_LEVELS):
            return self._operand()
        tree = self.expression(level + 1)
        while self._left[-1] in _LEVELS[level]:
            tree = Call(self._left.pop(), (tree, self.expression(level + 1)))
        return tree

    def _operand(self) -> Node:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise InputError("The formula is nested too deeply. Split it over two columns.")
        tree = self._simple(self._left[-1])
        self._depth -= 1
        return tree

    def _simple(self, token: str) -> Node:
        number = _NUMBER.fullmatch(token)
        if not (number or token in ("+", "-", "(") or re.fullmatch(rf"{_TEXT}|\[#\d+\]|[A-Za-z]+", token)):
            raise self._misplaced("a number, a [column] or a function")
        self._left.pop()
        if number and float(number[2]) > LARGEST:
            raise InputError(f"{shorten(token, 20)} is too large a number for a formula.")
        if number:
            return Number(float(number[2]) / (100 if number[3] else 1), number[3] or currencies.named_in(number[1]))
        if token in ("+", "-"):
            return Call("*", (Number(float(f"{token}1")), self._operand()))
        if token == "(":
            tree = self.expression()
            self.expect(")")
            return tree
        if token.startswith('"'):
            return Text(token[1:-1].replace('""', '"'))
        return Reference(int(token[2:-1])) if token.startswith("[") else self._call(token)

    def _call(self, word: str) -> Node:
        name = word.upper()
        if name in ("TRUE", "FALSE"):
            return Number(float(name == "TRUE"), "flag")
        if name not in FUNCTIONS:
            raise InputError(
                f"“{shorten(word, 20)}” is no function. There are {listing(list(FUNCTIONS), 20)}, "
                "and a column's title goes in square brackets."
            )
        self.expect("(")
        arguments = [self.expression()]
        while self._left[-1] == ",":
            self._left.pop()
            arguments.append(self.expression())
        self.expect(")")
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            raise InputError(f"{name} takes {'one argument' if most == 1 else f'{fewest} or {most} arguments'}.")
        return Call(name, tuple(arguments))
