"""Looking into parsed JSON whose layout is not guaranteed, and into CSV cells that hold JSON."""

import datetime
import hashlib
import json
import math
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

Row = dict[str, Any]


def dig(data: object, *path: str | int) -> Any:
    """The value at a path of keys and indexes, or None."""
    for step in path:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def first(data: object, *keys: str) -> Any:
    """The value of the first of these keys that has one."""
    return next((value for key in keys if (value := dig(data, key)) not in (None, "")), None)


def has(data: object, *keys: str) -> bool:
    """Whether this is an object with all these keys."""
    return isinstance(data, dict) and all(key in data for key in keys)


def listed(data: object, *wrappers: str) -> list[Any]:
    """The records of a list, of an API's pages that hold them under one of these keys, or a lone record."""
    items = data if isinstance(data, list) else [data]
    if not isinstance(first(dig(items, 0), *wrappers), list):
        return items
    return [record for page in items for record in first(page, *wrappers) or ()]


def unpacked(value: Any) -> Any:
    """A value, parsed if it is an object or a list written out as JSON."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value, parse_float=str, parse_int=str)
    return value


def mapping(value: object) -> Row:
    """An object, or an empty one for anything else."""
    found = unpacked(value)
    return found if isinstance(found, dict) else {}


def words(value: object) -> str:
    """A name or an id as text."""
    return "" if value is None or isinstance(value, dict | list) else str(value)


def is_true(value: object) -> bool:
    """Whether a flag is set, as JSON or as CSV writes it."""
    return str(value).lower() in {"true", "1"}


def amount(value: Any) -> float | None:
    """A count or a sum of money, or None if there is none."""
    if value in (None, "", "null", "None"):
        return None
    number = float(value)
    return number if math.isfinite(number) and number >= 0 else None


def total(values: Iterable[object]) -> float | None:
    """The sum of the amounts that are given, or None if none is."""
    given = [number for value in values if (number := amount(value)) is not None]
    return sum(given) if given else None


def seconds(start: object, end: object) -> float | None:
    """The time between two ISO timestamps."""
    with suppress(TypeError, ValueError):
        return (datetime.datetime.fromisoformat(str(end)) - datetime.datetime.fromisoformat(str(start))).total_seconds()
    return None


def digest(value: object, length: int = 12) -> str:
    """A stand-in that tells values apart without giving them away."""
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def task_of(given: object) -> str:
    """An id for the task with this input, or "" if the input is not known."""
    return "" if (value := unpacked(given)) in (None, "", {}, []) else f"task {digest(value)}"
