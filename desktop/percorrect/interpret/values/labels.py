"""Candidates' names, and columns of labels as codes."""

import re
from collections.abc import Hashable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from percorrect.core.table import Column, Ints
from percorrect.interpret.values.cells import read_name

T = TypeVar("T", bound=Hashable)
# Model, agent and effort.
Parts = tuple[str, str, str]


def encode(items: Sequence[T]) -> tuple[Ints, list[T]]:
    """Each item's index among the distinct items, and those in order of first appearance."""
    places: dict[T, int] = {}
    return np.array([places.setdefault(item, len(places)) for item in items], np.int64), list(places)


def read_names(column: Column) -> list[str]:
    """Each cell as a name. The list must not be changed."""
    return column.memo("names", partial(_names, column))


def _names(column: Column) -> list[str]:
    """Only the cells with something that could be decoration are looked at one by one."""
    names = column.texts()
    for row in np.flatnonzero(column.test("match_substring_regex", r"[^ -~]|[*`\[']|  |^ | $")).tolist():
        names[row] = read_name(names[row])
    return names


def read_labels(column: Column) -> tuple[Ints, list[str]]:
    """A column as codes and labels. Labels that differ only in letter case or decoration are one.

    Neither may be changed.
    """
    return column.memo("labels", partial(_labels, column))


def _labels(column: Column) -> tuple[Ints, list[str]]:
    spellings: dict[str, str] = {}
    names = read_names(column.distinct)
    merged, labels = encode([spellings.setdefault(name.casefold(), name) for name in names])
    return column.by_distinct(merged.astype(np.int16 if len(labels) < 2**15 else np.int32)), labels


def full_name(name: str, agent: str | None, effort: str | None) -> str:
    """A name that tells a candidate from the same model under another agent or effort."""
    if agent and not _mentions(name, agent):
        name = agent if not name or _mentions(agent, name) else f"{agent} + {name}"
    if name and effort and not _mentions(name, effort):
        name = f"{name} ({effort})"
    return name


def _mentions(text: str, part: str) -> bool:
    """Whether a part stands in a text as whole words: "Pixtral" does not mention "Pi"."""
    return part.lower() in text.lower() and bool(re.search(rf"(?i)(?<![a-z\d.]){re.escape(part)}(?![a-z\d.])", text))
