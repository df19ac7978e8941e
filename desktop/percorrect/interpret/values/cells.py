"""Reading one cell: a figure with whatever surrounds it, or a name without its decoration."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from percorrect.core import currencies
from percorrect.core.currencies import CENTS
from percorrect.core.figures import shorten
from percorrect.core.reasons import Reason, Why
from percorrect.interpret.values import headers, units

NAN = math.nan
# No count or amount is larger, and a figure nearer to zero than its inverse is rounding noise.
LARGEST = 1e15

_CURRENCY = currencies.PATTERN
_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b50\ufe0f\u200d"
_LINK = re.compile(r"\[([^\[\]]+)\]\([^)]*\)")
_FIGURE_DECORATION = re.compile(
    rf"<sup>.*?</sup>|</?[a-z][^<>]*>|\[\^?\w\]|(?<![\d.,])\*+|\*+(?![\d.,])|[_`†‡§¹²³⁴-⁹⁰{_EMOJI}]"
    r"|(?<=[\d%]) ?[↑↓▲▼][ \d.,%]*$|\\(?=[%$])|\\(?:textbf|mathbf|underline)|[{}]"
)
_NAME_DECORATION = re.compile(rf"^[\s{_EMOJI}]+|(?:[\s†‡{_EMOJI}]|\[\d\]|(?<=\S)[¹²³⁴-⁹])+$")
# The apostrophe that keeps a spreadsheet from taking a CSV's text for a formula.
_GUARD = re.compile(r"""(?:^|(?<=;))'(?="* ?[-=+@＝＋－＠])""")

_DIGITS = r"(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)"
_FIGURE = re.compile(
    rf"(?P<about>(?:[~≈]|about|approx\.?|est\.?|ca\.?) ?)?(?P<sign>[-+] ?)?(?P<before>{_CURRENCY})? ?(?P<late_sign>-)?"
    rf"(?P<digits>{_DIGITS})(?:e(?P<power>[-+]?\d{{1,3}}))?(?P<times>k|(?-i:M))?(?![\d.,]) ?"
    rf"(?:(?P<percent>%|percent)|(?P<after>{_CURRENCY})(?![a-z]))? ?(?P<rest>.*)",
    re.I,
)
_MARGIN = re.compile(rf"\(?(?:±|\+/?-) ?\$?({_DIGITS}) ?(%|pp)?\)?|\(?[-+]({_DIGITS}) ?/ ?[-+]({_DIGITS})%?\)?")
_COUNTS = re.compile(rf"\(({_DIGITS}) ?(?:/|of) ?({_DIGITS})\)")
_OUT_OF = re.compile(rf"(?:/|of|out of) ?({_DIGITS})(?![\d.,]| ?[a-z])", re.I)
_SHARE = re.compile(rf"\(({_DIGITS}) ?%\)")
# An aside with a figure of its own, whose unit and currency are not those of the cell's figure.
_SECOND_FIGURE = re.compile(r"\((?! ?(?:/|per |for ))[^()\d]*\d[^()]*\)", re.I)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_ESTIMATE = re.compile(r"\b(?:est|estimated?|approx\w*|preview|projected)\b\.?", re.I)
_MISSING = re.compile(
    r"[-–—−?/.…\s]*|#?n[/.]?a\.?|nan|none|null|nil|tb[acd]|unknown|not (?:available|reported|disclosed)|pending"
    r"|free|subscription|included|local|self.hosted",
    re.I,
)
_PAIR = re.compile(
    r"([^/|]*\d[^/|]*?)(?: ?in(?:put)?)? ?[/|] ?([^/|\d]{0,4}\d[\d.,]*(?: ?[$€£元円₽])?)"
    r"(?: ?out(?:put)?)?(?: ?(?:/|per ).*)?",
    re.I,
)
_SECONDS = {"ms": 0.001, "s": 1.0, "sec": 1.0, "secs": 1.0, "seconds": 1.0, "min": 60.0}


class Figure(NamedTuple):
    """A cell's number as printed, and what stands round it. The value is NaN if missing or unreadable."""

    value: float = NAN
    decimals: float = NAN
    percent: bool = False
    currency: str = ""
    unit: str = ""
    margin: float = NAN
    # From "198/225" or "(40/70)".
    correct: float = NAN
    total: float = NAN
    # The length of the printed unit of time.
    seconds: float = NAN
    estimated: bool = False
    problem: Reason | None = None


class _Unreadable(Exception):
    def __init__(self, why: Why, **details: object) -> None:
        self.why, self.details = why, details


class _Printed(NamedTuple):
    """The number at the start of a cell."""

    value: float
    decimals: int
    percent: bool


def read_name(text: str) -> str:
    """A name as written, less bold, links, medals, daggers and guards against formulas."""
    name = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", text)).split())
    name = _GUARD.sub("", name)
    if len(name) > 300:
        return name
    bare = _NAME_DECORATION.sub("", _LINK.sub(r"\1", name))
    return re.sub(r"(\*\*|`)(.+?)\1", r"\2", bare) or name


@lru_cache(65536)
def read_figure(text: str, mark: str = ".") -> Figure:
    """Read a figure. `mark` is the column's decimal mark, which decides only cases like 1,234; "" leaves them open."""
    cleaned = _FIGURE_DECORATION.sub("", _LINK.sub(r"\1", text[:400]))
    cleaned = " ".join(unicodedata.normalize("NFKC", cleaned).replace("−", "-").replace("$\\pm$", "±").split())
    if _MISSING.fullmatch(cleaned):
        return Figure()
    try:
        if not (found := _FIGURE.fullmatch(cleaned)):
            raise _Unreadable(Why.ONLY_A_BOUND if re.match(r"[<>≤≥] ?\W?\d", cleaned) else Why.NOT_A_NUMBER)
        return _figure(found, mark)
    except _Unreadable as error:
        return Figure(problem=Reason(error.why, cell=shorten(text, 40), **error.details))


def read_amount(text: str) -> float:
    """One number that the user typed, such as $1,250, 0,5 or 25¢; NaN if it is not one."""
    figure = read_figure(text)
    return figure.value / (100 if figure.currency == CENTS else figure.total if figure.total > 0 else 1)


def read_count(text: str) -> Figure:
    """Read a count, in which either mark can only group thousands."""
    return read_figure(text, "." if "," in text else ",")


def read_pair(text: str, mark: str = ".") -> tuple[Figure, Figure] | None:
    """The two amounts of a cell such as $2/$12."""
    if not (found := _PAIR.fullmatch(text[:100].replace("*", ""))):
        return None
    first, second = read_figure(found[1], mark), read_figure(found[2], mark)
    return (first, second) if first.value >= 0 and second.value >= 0 and not first.percent else None


def _figure(found: re.Match[str], mark: str) -> Figure:
    """A cell is a number, then perhaps a margin, then perhaps counts, then remarks."""
    figure = Figure(*_leading_number(found, mark))
    figure, rest = _with_margin(figure, found["rest"], mark)
    figure, rest = _with_counts(figure, rest, found, mark)
    figure = _with_remarks(figure, rest, found)
    return figure._replace(value=-figure.value) if "-" in (found["sign"] or found["late_sign"] or "") else figure


def _leading_number(found: re.Match[str], mark: str) -> _Printed:
    percent = bool(found["percent"])
    value, decimals = _number(found["digits"], mark, small=percent or bool(found["power"] or found["times"] == "M"))
    power = int(found["power"] or 0) + {"": 0, "k": 3, "m": 6}[(found["times"] or "").lower()]
    value = float(f"{value:.{min(decimals, 30)}f}e{power}")
    if value > LARGEST:
        raise _Unreadable(Why.TOO_LARGE)
    return _Printed(value if value >= 1 / LARGEST else 0.0, max(-15, min(decimals - power, 15)), percent)


def _with_margin(figure: Figure, rest: str, mark: str) -> tuple[Figure, str]:
    """Take "± 1.2" or "+2/-3" out of the rest."""
    if not (spread := _MARGIN.search(rest)):
        return figure, rest
    margin = max(_number(digits, mark, small=True)[0] for digits in spread.group(1, 3, 4) if digits)
    figure = figure._replace(margin=margin, percent=figure.percent or bool(spread[2]))
    return figure, rest.replace(spread[0], "").strip()


def _with_counts(figure: Figure, rest: str, found: re.Match[str], mark: str) -> tuple[Figure, str]:
    """Read "57% (40/70)", "198/225" and "72 (80%)"."""
    if counts := _COUNTS.search(rest):
        return figure._replace(correct=_count(counts[1]), total=_count(counts[2])), rest
    if figure.percent:
        return figure, rest
    if whole := _OUT_OF.match(rest):
        if not (total := _count(whole[1])).is_integer():
            raise _Unreadable(Why.NOT_ONE_NUMBER)
        # Out of 2.000, 1.600 is no fraction.
        correct = _count(found["digits"]) if figure.decimals == 3 and total >= 1000 else figure.value
        return figure._replace(value=correct, correct=correct, total=total), rest[whole.end() :]
    if not (found["before"] or found["after"]) and (share := _SHARE.fullmatch(rest)):
        value, decimals = _number(share[1], mark, small=True)
        return figure._replace(value=value, decimals=decimals, percent=True), rest
    return figure, rest


def _with_remarks(figure: Figure, rest: str, found: re.Match[str]) -> Figure:
    """What is left may give a currency or a unit, or call the figure an estimate. Anything else makes it unusable."""
    estimated = bool(found["about"] or _ESTIMATE.search(rest))
    rest = _SECOND_FIGURE.sub("", rest).strip()
    unit = _unit(rest) if rest else ""
    bare = _ESTIMATE.sub("", _ASIDE.sub("", rest)).strip(" .")
    is_unit = unit and re.match(r"/|per |for |total|each", bare, re.I)
    if bare and not is_unit and bare not in {*_SECONDS, "tasks", "tokens"}:
        raise _Unreadable(Why.NOT_ONE_NUMBER)
    return figure._replace(
        currency=currencies.named_in(f"{found['before'] or ''} {found['after'] or ''} {rest}"),
        unit=unit,
        seconds=_SECONDS.get(bare, NAN),
        estimated=estimated,
    )


def _unit(remarks: str) -> str:
    if unit := units.cost_unit(remarks):
        return unit
    if re.search(r"/|\bper\b", remarks) and headers.is_token_price(f"price {remarks}"):
        return units.PER_TOKENS
    if re.search(r"month|hour|\bper\b|/ ?(?:1 ?)?[a-z]", remarks, re.I):
        raise _Unreadable(Why.NOT_PER_TASK)
    return ""


def _count(digits: str) -> float:
    return _number(digits, "." if "," in digits else ",")[0]


def _number(digits: str, mark: str, *, small: bool = False) -> tuple[float, int]:
    """The value and its count of decimals. A `small` number is known to be under a thousand."""
    digits = re.sub(r"[ '’]", "", digits).removesuffix(".")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        if not (mark or small):
            raise _Unreadable(Why.OPEN_DECIMAL, small=digits.replace(",", "."), large=digits[:-4] + digits[-3:])
        point = digits[-4] if small else mark
    elif re.fullmatch(r"\d*[.,]?\d+", digits):
        point = "," if "," in digits else "."
    elif re.fullmatch(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?", digits):
        point = "."
    elif re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", digits):
        point = ","
    else:
        raise _Unreadable(Why.NOT_A_NUMBER)
    whole, _, fraction = digits.partition(point)
    if len(whole) > 30:
        raise _Unreadable(Why.TOO_LARGE)
    return float(f"{re.sub('[.,]', '', whole) or 0}.{fraction or 0}"), len(fraction)
