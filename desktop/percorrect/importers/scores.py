"""A scorer's value as a figure. Any other text could be an answer or a judge's reasons, and is not kept."""

import math
from contextlib import suppress
from statistics import fmean

from percorrect.importers.nested import unpacked

_WORDS = {
    **dict.fromkeys(("c", "true", "yes", "pass", "passed", "correct", "resolved", "success"), 1.0),
    **dict.fromkeys(("p", "partial", "partially correct"), 0.5),
    **dict.fromkeys(("i", "n", "false", "no", "fail", "failed", "incorrect", "wrong", "unresolved", "failure"), 0.0),
}


def score(value: object) -> float | None:
    """Several values from one scorer give their mean."""
    if isinstance(value := unpacked(value), list):
        known = [own for item in value if (own := score(item)) is not None]
        return fmean(known) if known else None
    text = str(value).strip().lower()
    with suppress(ValueError):
        return number if math.isfinite(number := float(text)) else None
    return _WORDS.get(text)


def scores(values: dict[str, object]) -> dict[str, float]:
    """Those of the named values that are scores."""
    return {name: figure for name, value in values.items() if (figure := score(value)) is not None}
