"""The date in a model's name.

A date is written 2025-05-28, or as much of that as the name gives: 2025-05, --05-28, --05. In `ModelId.date` it may be
followed by editions, such as "preview" or "002", which a spelling may likewise have or lack.
"""

import re
from functools import cache

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PARTS = {
    "YYYY": r"(?P<year>20[23][0-9])",
    "YY": r"(?P<year>2[3-9])",
    "MM": r"(?P<month>0[1-9]|1[0-2])",
    "DD": r"(?P<day>0[1-9]|[12][0-9]|3[01])",
    "M": r"(?P<month>0?[1-9]|1[0-2])",
    "D": r"(?P<day>0?[1-9]|[12][0-9]|3[01])",
    "NAME": r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?",
}


@cache
def _patterns(layouts: tuple[str, ...]) -> list[re.Pattern[str]]:
    spelled = (re.sub("[A-Z]+", lambda part: _PARTS[part[0]], layout) for layout in layouts)
    return [re.compile(rf"(?<![a-z0-9])(?<![0-9]\.)v?{layout}(?![a-z0-9]|\.[0-9])") for layout in spelled]


_CERTAIN = (
    "YYYY[-_/. ]?MM[-_/. ]?DD",
    "YYYY[-/年]M[-/月]D日?",
    "MM[-/]DD[-/]YYYY",
    "NAME[-_ ]D,?[-_ ]YYYY",
    "(?<= )D NAME YYYY",
    "NAME,?[-_ ]?YYYY",
    "NAME ?['’‘]YY",
    "YYYY[-_/年]MM月?",
    "MM[-_/]YYYY",
)
# In a name of no known family, these may as well be a serial number.
_LIKELY = (
    "YY(?:)MM(?:)DD",
    "MM(?:)YYYY",
    "(?!1024)MM[-_/ ]?DD",  # 1024 is a common thinking budget
    "YY[-./]?MM",
    "NAME[-_ ]?YY",
    "NAME",
)
_MAY_HOLD_A_YEAR = re.compile("20[23][0-9]|['’‘]2")
_MAY_HOLD_A_MONTH = re.compile("[0-9]{2}|" + "|".join(_MONTHS))
_CALENDAR = re.compile(r"(?:([0-9]{4})|-)-([0-9]{2})(?:-([0-9]{2}))?")
REVISION = re.compile("00[0-9]")


def take_date(text: str, *, short_forms: bool) -> tuple[str, str]:
    """The date in folded text, or "", and the text without it."""
    certain = _patterns(_CERTAIN) if _MAY_HOLD_A_YEAR.search(text) else []
    likely = _patterns(_LIKELY) if short_forms and _MAY_HOLD_A_MONTH.search(text) else []
    for layout in certain + likely:
        if match := layout.search(text):
            return _written(match.groupdict()), f"{text[: match.start()]} {text[match.end() :]}"
    return "", text


def _written(parts: dict[str, str]) -> str:
    year = f"20{parts['year'][-2:]}" if "year" in parts else "-"
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"][:3]) + 1
    day = f"-{int(parts['day']):02}" if "day" in parts else ""
    return f"{year}-{month:02}{day}"


def calendar_date(date: str) -> str:
    """`ModelId.date` without its editions."""
    match = _CALENDAR.match(date)
    return match[0] if match else ""


def editions(date: str) -> set[str]:
    """The editions in `ModelId.date`."""
    return set(date.removeprefix(calendar_date(date)).split())


def dates_agree(first: str, second: str) -> bool:
    """Whether year, month, day and revision are each equal wherever both have one."""
    return all(a == b or not a or not b for a, b in zip(_parts(first), _parts(second), strict=True))


def _parts(date: str) -> tuple[str, ...]:
    match = _CALENDAR.match(date)
    revision = next((edition for edition in date.split() if REVISION.fullmatch(edition)), "")
    return (*(match.groups("") if match else ("", "", "")), revision)
