"""Whether an attempt passed, as logs write it."""

from functools import cache

import numpy as np

from percorrect.core.table import Column, Floats
from percorrect.interpret.values import headers
from percorrect.interpret.values.cells import read_figure


@cache
def _words() -> dict[str, float]:
    scores = {"passed": 1.0, "failed": 0.0, "partial": 0.5}
    return {word: score for kind, score in scores.items() for word in headers.vocabulary("outcomes", kind)}


def is_verdict(cell: str) -> bool:
    """Whether a cell says pass or fail in a word or a sign."""
    return _verdict(cell) is not None


def _verdict(cell: str) -> float | None:
    return _words().get(cell.casefold().strip(".\ufe0f"))


def read_score(cell: str) -> float:
    """1 for a pass, 0 for a failure, a reward as written, or NaN."""
    if (verdict := _verdict(cell)) is not None:
        return verdict
    figure = read_figure(cell, "," if "," in cell else ".")
    return figure.value / (100 if figure.percent else figure.total if figure.total > 0 else 1)


def read_scores(column: Column) -> Floats:
    """Each cell's score."""
    return column.by_distinct(distinct_scores(column))


def distinct_scores(column: Column) -> Floats:
    """The score of each of its distinct cells."""
    scores = column.distinct.floats()
    return np.array([read_score(cell) for cell in column.distinct.texts()], float) if scores is None else scores
