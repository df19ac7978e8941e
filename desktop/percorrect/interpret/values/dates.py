"""Dates in whatever spelling a column uses."""

import datetime
import re
from contextlib import suppress
from functools import partial

import numpy as np

from percorrect.core.table import Column, Days

_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_UNIX_EPOCH = datetime.date(1970, 1, 1)


def read_days(column: Column) -> Days:
    """Each cell's day, or NaT. Where 03/04 could go either way, the order that keeps the dates closest is taken."""
    return column.memo("days", partial(_days, column))


def _days(column: Column) -> Days:
    # Times of day and the last digits of a Unix time go first, so that few distinct cells are left.
    if column.pooled().test("match_substring_regex", r"^(?:$|\d{4}-\d\d-\d\d(?:$|[T ]\d\d?:))").all():
        days = column.apply("utf8_slice_codeunits", 0, len("2026-01-31"))
    else:
        days = column.apply("replace_substring_regex", r"[T ,]+\d\d?:\d\d.*", "")
        days = days.apply("replace_substring_regex", r"^(1\d{5})\d{4}(?:\d{3})?(?:\.\d*)?$", r"@\1")
    codes, distinct = days.coded
    texts = distinct.texts()
    readings = [[_day(text, day_first=False) for text in texts]]
    if any(re.fullmatch(r"\d\d?\W\d\d?\W\d{2,4}", text) for text in texts):
        readings.insert(0 if "." in "".join(texts[:5]) else 1, [_day(text, day_first=True) for text in texts])
    return np.array(min(readings, key=_doubt), "datetime64[D]")[codes]


def _doubt(days: list[datetime.date | None]) -> tuple[int, int]:
    known = [day for day in days if day]
    return -len(known), (max(known) - min(known)).days if known else 0


def _day(text: str, *, day_first: bool) -> datetime.date | None:
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"@\d{6}", text):
            return _UNIX_EPOCH + datetime.timedelta(seconds=int(text[1:]) * 10_000)
        if re.fullmatch(r"[45]\d{4}(?:\.\d+)?", text):
            return _EXCEL_EPOCH + datetime.timedelta(days=int(text[:5]))
        if parts := re.fullmatch(r"(\d{4})\W?(\d\d?)\W?(\d\d?)", text):
            return datetime.date(*map(int, parts.groups()))
        if parts := re.fullmatch(r"(\d\d?)\W(\d\d?)\W(\d{2,4})", text):
            first, second, year = map(int, parts.groups())
            return datetime.date(year % 2000 + 2000, *((second, first) if day_first else (first, second)))
        if len(text) < 40 and re.search(r"(?i)[a-z]{3}.*\d\d", text):
            from dateutil import parser

            return parser.parse(text, default=datetime.datetime(2000, 1, 1), ignoretz=True).date()
    return None
