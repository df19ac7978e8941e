"""Reading one cell: a figure with whatever surrounds it, or a name without its decoration."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from percorrect.core.figures import shorten
from percorrect.interpret.values import headers

NAN = math.nan
CENTS = "¢"
# No count or amount is larger, and a figure nearer to zero than its inverse is rounding noise.
LARGEST = 1e15

_SIGNS = {
    "$": "USD",
    "US$": "USD",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY",
    "₹": "INR",
    "₩": "KRW",
    "¢": CENTS,
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "R$": "BRL",
    "S$": "SGD",
    "HK$": "HKD",
    "NZ$": "NZD",
    "CN¥": "CNY",
    "RMB": "CNY",
    "元": "CNY",
    "円": "JPY",
    "ZŁ": "PLN",
    "KR": "kr",
    "CT": CENTS,
    "CENT": CENTS,
    "CENTS": CENTS,
    "DOLLARS": "USD",
    "EURO": "EUR",
    "EUROS": "EUR",
}
_CODES = "USD|EUR|GBP|JPY|CNY|INR|KRW|CHF|CAD|AUD|NZD|SGD|HKD|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR|AED|ILS"
_CURRENCY = "|".join([*map(re.escape, sorted(_SIGNS, key=len, reverse=True)), _CODES])
_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b50\ufe0f\u200d"
_LINK = re.compile(r"\[([^\[\]]+)\]\([^)]*\)")
_FIGURE_DECORATION = re.compile(
    rf"<sup>.*?</sup>|</?[a-z][^<>]*>|\[\^?\w\]|(?<![\d.,])\*+|\*+(?![\d.,])|[_`†‡§¹²³⁴-⁹⁰{_EMOJI}]"
    r"|(?<=[\d%]) ?[↑↓▲▼][ \d.,%]*$|\\(?=[%$])|\\(?:textbf|mathbf|underline)|[{}]"
)
_NAME_DECORATION = re.compile(rf"^[\s{_EMOJI}]+|(?:[\s†‡{_EMOJI}]|\[\d\]|(?<=\S)[¹²³⁴-⁹])+$")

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
    problem: str = ""


class _Unreadable(Exception):
    pass


def currency_in(text: str) -> str:
    """The currency that a header or a label names, CENTS, or ""."""
    found = re.findall(rf"(?<![a-z])(?:{_CURRENCY})(?![a-z])|[$€£¥¢]", text.replace("_", " "), re.I)
    named = [_currency(sign) for sign in found]
    return next((currency for currency in named if currency != "USD"), "USD" if named else "")


def _currency(sign: str) -> str:
    return _SIGNS.get(sign.upper(), sign.upper())


def read_name(text: str) -> str:
    """A name as written, less bold, links, medals and daggers."""
    name = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", text)).split())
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
            raise _Unreadable("is only a bound" if re.match(r"[<>≤≥] ?\W?\d", cleaned) else "is not a number")
        return _figure(found, mark)
    except _Unreadable as error:
        return Figure(problem=f"“{shorten(text, 40)}” {error}")


def read_amount(text: str) -> float:
    """One number that the user typed, such as $1,250, 0,5 or 25¢; NaN if it is not one."""
    figure = read_figure(text)
    return figure.value / (100 if figure.currency == CENTS else figure.total if figure.total > 0 else 1)


def read_count(text: str) -> Figure:
    """Read a count, in which either mark can only group thousands."""
    return read_figure(text, "." if "," in text else ",")


def _figure(found: re.Match[str], mark: str) -> Figure:
    percent = bool(found["percent"])
    value, decimals = _number(found["digits"], mark, small=percent or bool(found["power"] or found["times"] == "M"))
    power = int(found["power"] or 0) + {"": 0, "k": 3, "m": 6}[(found["times"] or "").lower()]
    value = float(f"{value:.{min(decimals, 30)}f}e{power}")
    if value > LARGEST:
        raise _Unreadable("is too large")
    value = value if value >= 1 / LARGEST else 0.0
    margin = correct = total = NAN
    rest = found["rest"]
    if spread := _MARGIN.search(rest):
        margin = max(_number(digits, mark, small=True)[0] for digits in spread.group(1, 3, 4) if digits)
        percent |= bool(spread[2])
        rest = rest.replace(spread[0], "").strip()
    if counts := _COUNTS.search(rest):
        correct, total = (_count(digits) for digits in counts.groups())
    elif not percent and (whole := _OUT_OF.match(rest)):
        total, rest = _count(whole[1]), rest[whole.end() :]
        if not total.is_integer():
            raise _Unreadable("is not a single number")
        correct = value = _count(found["digits"]) if decimals == 3 and total >= 1000 else value
    elif not (percent or found["before"] or found["after"]) and (share := _SHARE.fullmatch(rest)):
        (value, decimals), percent = _number(share[1], mark, small=True), True
    estimated = bool(found["about"] or _ESTIMATE.search(rest))
    rest = _SECOND_FIGURE.sub("", rest).strip()
    unit = headers.cost_unit(rest) if rest else ""
    bare = _ESTIMATE.sub("", _ASIDE.sub("", rest)).strip(" .")
    if not unit and re.search(r"token|month|hour|\bper\b|/ ?(?:1 ?)?[a-z]", rest, re.I):
        raise _Unreadable("is not an amount per task")
    if (
        bare
        and not (unit and re.match(r"/|per |for |total|each", bare, re.I))
        and bare not in {*_SECONDS, "tasks", "tokens"}
    ):
        raise _Unreadable("is not a single number")
    return Figure(
        value=-value if "-" in (found["sign"] or found["late_sign"] or "") else value,
        decimals=max(-15, min(decimals - power, 15)),
        percent=percent,
        currency=currency_in(f"{found['before'] or ''} {found['after'] or ''} {rest}"),
        unit=unit,
        margin=margin,
        correct=correct,
        total=total,
        seconds=_SECONDS.get(bare, NAN),
        estimated=estimated,
    )


def _count(digits: str) -> float:
    return _number(digits, "." if "," in digits else ",")[0]


def _number(digits: str, mark: str, *, small: bool = False) -> tuple[float, int]:
    """The value and its count of decimals. A `small` number is known to be under a thousand."""
    digits = re.sub(r"[ '’]", "", digits).removesuffix(".")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        if not (mark or small):
            raise _Unreadable(f"could be {digits.replace(',', '.')} or {digits[:-4]}{digits[-3:]}")
        point = digits[-4] if small else mark
    elif re.fullmatch(r"\d*[.,]?\d+", digits):
        point = "," if "," in digits else "."
    elif re.fullmatch(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?", digits):
        point = "."
    elif re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", digits):
        point = ","
    else:
        raise _Unreadable("is not a number")
    whole, _, fraction = digits.partition(point)
    if len(whole) > 30:
        raise _Unreadable("is too large")
    return float(f"{re.sub('[.,]', '', whole) or 0}.{fraction or 0}"), len(fraction)
