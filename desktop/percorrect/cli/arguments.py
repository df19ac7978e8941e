"""The command line's grammar."""

import argparse
import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from percorrect import __version__
from percorrect.core import currencies
from percorrect.core.errors import InputError
from percorrect.core.roles import Role
from percorrect.document.terms import Price
from percorrect.document.workload import Tokens
from percorrect.edits.typed import checked_tokens
from percorrect.interpret.values.cells import read_amount
from percorrect.interpret.values.units import UNITS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See percorrect rank --help.")


def _number(what: str, fits: Callable[[float], bool], scale: float = 1) -> Callable[[str], float]:
    def read(text: str) -> float:
        value = read_amount(text)
        if math.isnan(value) or not fits(value) or (scale == 1 and "%" in text):
            raise argparse.ArgumentTypeError(f"“{text}” is not {what}")
        return value / scale

    return read


_amount = _number("an amount of zero or more", lambda value: 0 <= value <= 1e15)
_positive = _number("a number above zero", lambda value: 0 < value <= 1e15)
_count = _number("a count of one or more", lambda value: 1 <= value <= 1e15)
_whole = _number("a whole number of one or more", lambda value: 1 <= value <= 1e15 and value.is_integer())
_percent = _number("a percentage from 0 to 100", lambda value: 0 <= value <= 100, 100)
# 0.9 would be read as 0.9%, which nobody means.
_bar = _number("a percentage from 1 to 100, such as 85", lambda value: value == 0 or 1 <= value <= 100, 100)
_confidence = _number("a percentage from 1 to below 100, such as 90", lambda value: 1 <= value < 100, 100)


class Money(NamedTuple):
    """An amount, and the words that may name its currency."""

    amount: float
    text: str


def _money(text: str) -> Money:
    return Money(_amount(text), text)


def _currency(text: str) -> str:
    code = currencies.named_in(text) or text.strip().upper()
    if not re.fullmatch("[A-Z]{3}", code):
        raise argparse.ArgumentTypeError(f"“{text}” is not a currency's code, such as EUR")
    return code


def _exchange(text: str) -> tuple[str, float | None]:
    code, rate = _pair(text, "CODE=RATE")
    return _currency(code), None if rate.lower() == "none" else _positive(rate)


def _tokens(text: str) -> Tokens:
    parts = text.split(",")
    # In 1,000,500 the commas could as well group thousands.
    if not 2 <= len(parts) <= 3 or any(re.fullmatch(r"0\d+", part) for part in parts):
        raise argparse.ArgumentTypeError(f"“{text}” is not IN,OUT[,CACHED], written without thousands separators")
    return checked_tokens(*map(_amount, parts))


def _pair(text: str, form: str, *, last: bool = False) -> tuple[str, str]:
    left, equals, right = text.rpartition("=") if last else text.partition("=")
    if not (equals and left.strip()):
        raise argparse.ArgumentTypeError(f"“{text}” is not {form}")
    return left.strip(), right.strip()


def _column(text: str) -> tuple[Role, str]:
    role, header = _pair(text, "ROLE=HEADER")
    try:
        return Role(role.lower().replace("-", "_")), header
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{role}” is not a role; the roles are {', '.join(Role)}") from None


def _price(text: str) -> tuple[str, Price]:
    name, amounts = _pair(text, "NAME=IN,OUT[,CACHED]", last=True)
    if not 2 <= len(parts := amounts.split(",")) <= 4:
        raise argparse.ArgumentTypeError(f"“{text}” is not NAME=IN,OUT[,CACHED]")
    given, output, *rest = map(_amount, parts)
    cached, written = [*rest, None, None][:2]
    # The currency is settled once the ranking's is known.
    return name, Price(given, output, cached, written, currency=amounts)


def _discount(text: str) -> tuple[str, float]:
    name, share = _pair(text, "NAME=PERCENT", last=True)
    return name, _percent(share)


def _weight(text: str) -> tuple[str, float]:
    name, share = _pair(text, "BENCHMARK=PERCENT", last=True)
    return name, _percent(share)


def _workload(text: str) -> tuple[str, float, Money]:
    name, figures = _pair(text, "NAME=TASKS@WRONG_COST", last=True)
    tasks, at, wrong_cost = figures.partition("@")
    if not at:
        raise argparse.ArgumentTypeError(f"“{text}” is not NAME=TASKS@WRONG_COST")
    return name, _count(tasks), _money(wrong_cost)


def parse(words: Sequence[str]) -> argparse.Namespace:
    """The options given. One left out is None, so that a saved document's own setting stands."""
    parser = _Parser(
        prog="percorrect",
        usage="percorrect [FILE ...]\n       percorrect rank FILE ... [options]",
        description="Rank AI models by what a correct answer costs. Without “rank”, open the window.",
    )
    parser.add_argument("--version", action="version", version=f"percorrect {__version__}")
    if list(words[:1]) != ["rank"]:
        parser.parse_known_args(words)
    rank = _Parser(prog="percorrect rank", description="Print or export the ranking.", allow_abbrev=False)
    rank.add_argument(
        "files", nargs="+", metavar="FILE", help="a table, log, folder or saved document; - for standard input"
    )

    add = rank.add_argument_group("what you assume").add_argument
    add(
        "--wrong-cost",
        type=_money,
        metavar="X",
        help="what a wrong answer costs you; until then, no model is recommended",
    )
    add("--review-cost", type=_money, metavar="X", help="what checking each answer costs")
    add("--basis", choices=["correct", "task"], help="rank per correct answer (default) or per task")
    add("--confidence", type=_confidence, metavar="PERCENT", help="for attempts to confidence (default 90)")
    add("--baseline", metavar="NAME", help="the model that you use today")
    add("--volume", type=_count, metavar="N", help="correct answers (or tasks) a month")
    add("--switching-cost", type=_money, metavar="X", help="the one-off cost of leaving today's model")
    add("--min-rate", type=_bar, metavar="PERCENT", help="set aside models below this success rate")
    add(
        "--tokens",
        type=_tokens,
        metavar="IN,OUT[,CACHED]",
        help="tokens per task, to estimate costs that no table gives",
    )

    add = rank.add_argument_group("your terms").add_argument
    add("--discount", type=_discount, action="append", default=[], metavar="NAME=PERCENT", help="a negotiated discount")
    add("--free", action="append", default=[], metavar="NAME", help="a model that really costs nothing")
    add("--exclude", action="append", default=[], metavar="NAME", help="a model that you cannot buy")
    add("--vendor", action="append", default=[], metavar="NAME", help="an approved vendor; the others are set aside")
    add(
        "--vendor-discount",
        type=_discount,
        action="append",
        default=[],
        metavar="NAME=PERCENT",
        help="on all of a vendor's models",
    )
    add(
        "--vendor-of",
        type=partial(_pair, form="NAME=VENDOR", last=True),
        action="append",
        default=[],
        metavar="NAME=VENDOR",
        help="correct a model's vendor",
    )
    add(
        "--same",
        type=partial(_pair, form="A=B"),
        action="append",
        default=[],
        metavar="'A=B'",
        help="two names for one model",
    )
    add(
        "--currency", type=_currency, metavar="CODE", help="the currency to report in, and that of costs that name none"
    )
    add(
        "--exchange",
        type=_exchange,
        action="append",
        default=[],
        metavar="CODE=RATE",
        help="one CODE is RATE of that; none leaves it out",
    )
    add("--update", action="append", default=[], metavar="FILE", help="take this newer table, and keep the terms")

    add = rank.add_argument_group("a mix, several workloads and a budget").add_argument
    add(
        "--mix",
        type=_weight,
        action="append",
        default=[],
        metavar="BENCHMARK=PERCENT",
        help="weigh a benchmark, a category or a file",
    )
    add(
        "--workload",
        type=_workload,
        action="append",
        default=[],
        metavar="NAME=TASKS@WRONG_COST",
        help="a team's tasks a month",
    )
    add("--budget", type=_money, metavar="X", help="a cap on the monthly vendor bill")

    add = rank.add_argument_group("how the table is read").add_argument
    add("--cost-is", choices=list(UNITS), help="the cost's unit")
    add("--tasks", type=_whole, metavar="N", help="the number of tasks in a run")
    add(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="ROLE=HEADER",
        help="a role, by header or position",
    )
    add("--table", metavar="NAME|N", help="which of a file's tables")
    add(
        "--where",
        type=lambda text: _pair(text, "COLUMN=VALUE"),
        action="append",
        default=[],
        metavar="COLUMN=VALUE",
        help="keep matching rows",
    )
    add("--rate-out-of", type=_count, metavar="N", help="a perfect score: 1, 100, 20")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, where 1,234 could go either way")
    add("--error-bar", choices=["se", "ci95"], help="± is one standard error (default) or a 95%% interval")
    add("--pool", action="append", default=[], metavar="COLUMN", help="add up rows that differ only in this column")
    add("--price-per", type=_count, metavar="TOKENS", help="how many tokens a printed price is for")

    add = rank.add_argument_group("run tables").add_argument
    add("--tries", choices=["retries", "repeats"], help="how to read several tries at a task")
    add("--pass-mark", type=_bar, metavar="PERCENT", help="the score that counts as a pass (default 100)")
    add("--common-tasks", action=argparse.BooleanOptionalAction, help="keep only the tasks that every model ran")
    add("--price", type=_price, action="append", default=[], metavar="NAME=IN,OUT[,CACHED]", help="per million tokens")
    add("--reprice", action=argparse.BooleanOptionalAction, help="price all tokens at today's list prices")
    add("--requests", choices=["short", "long"], help="which price to use where a log hides its requests' sizes")
    add("--chain", action="append", default=[], metavar="'A>B'", help="add “try A, and on failure B” as a candidate")
    add("--find-chains", action="store_true", help="add the chains that improve the frontier")
    add("--check-cost", type=_money, metavar="X", help="what a chain's check for failure costs (default 0)")
    add("--miss-rate", type=_percent, metavar="PERCENT", help="the failures that the check lets through (default 0)")

    add = rank.add_argument_group("output").add_argument
    add("--format", choices=["table", "csv", "json", "markdown"], help="what to print (default table)")
    add("-o", "--output", type=Path, metavar="FILE", help="write .xlsx, .pdf, .csv, .json, .md or .percorrect")
    return rank.parse_intermixed_args(words[1:])
