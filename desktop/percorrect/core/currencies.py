"""The signs and codes of money."""

import re

CENTS = "¢"
# What stands before an amount that is shown.
SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "CNY": "CN¥", "INR": "₹", "KRW": "₩", "RUB": "₽"}
CODES = (
    *("USD", "EUR", "GBP", "JPY", "CNY", "INR", "KRW", "CHF", "CAD", "AUD", "NZD", "SGD", "HKD", "BRL", "MXN"),
    *("SEK", "NOK", "DKK", "PLN", "CZK", "ZAR", "AED", "ILS", "RUB", "TWD"),
)
# Signs that several currencies use, the likeliest first. Such a sign stands for itself until it is settled.
SHARED_SIGNS = {"¥": ("JPY", "CNY"), "kr": ("SEK", "NOK", "DKK")}
# In upper case.
_SIGNS = {
    "$": "USD",
    "US$": "USD",
    "DOLLARS": "USD",
    "美元": "USD",
    "ドル": "USD",
    "ДОЛЛ": "USD",
    "€": "EUR",
    "EURO": "EUR",
    "EUROS": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    "ZŁ": "PLN",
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
    "人民币": "CNY",
    "元": "CNY",
    "JP¥": "JPY",
    "円": "JPY",
    "₽": "RUB",
    "РУБ": "RUB",
    "¥": "¥",
    "£¤": "¥",  # GBK's ￥, in a file with too little Chinese to tell it from Windows-1252
    "KR": "kr",
    "¢": CENTS,
    "CT": CENTS,
    "CENT": CENTS,
    "CENTS": CENTS,
}
# Any sign or code, the longest first. Match it without regard to letter case.
PATTERN = "|".join([*map(re.escape, sorted(_SIGNS, key=len, reverse=True)), *CODES])
# The signs that are one character and no letter.
MARKS = "$€£¥₹₩₽¢"


def symbol(currency: str) -> str:
    """What stands before an amount in this currency."""
    return SYMBOLS.get(currency) or (currency if currency in SHARED_SIGNS else f"{currency} ")


def named_in(text: str) -> str:
    """The currency that some text names: a code, a shared sign, CENTS, or ""."""
    # 词元 is Chinese for a token, 单元 for a unit.
    found = re.findall(rf"(?<![a-zа-я词单])(?:{PATTERN})(?![a-z])|[{MARKS}]", text.replace("_", " "), re.I)
    named = [_SIGNS.get(sign.upper(), sign.upper()) for sign in found]
    # A dollar sign beside CAD, or ¥ beside RMB, adds nothing.
    return min(named, key=lambda currency: (currency == "USD", currency in SHARED_SIGNS), default="")


def meanings(sign: str) -> tuple[str, ...]:
    """The currencies that a sign can stand for, the likeliest first. "USD" is taken as a bare dollar sign."""
    return (
        ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN") if sign == "USD" else SHARED_SIGNS.get(sign, (sign,))
    )
