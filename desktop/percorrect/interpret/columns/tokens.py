"""Token counts made disjoint. Sources disagree on whether input includes the cache, and output the reasoning."""

import re

import numpy as np

from percorrect.core.roles import Role
from percorrect.core.table import Floats, Ints, Mask
from percorrect.interpret.columns.roles import TOKEN_ROLES
from percorrect.interpret.columns.view import View
from percorrect.interpret.values import headers

# The rows of the array that `read_tokens` gives.
FRESH, CACHED, WRITTEN, VISIBLE, REASONING = range(5)
# If reasoning were counted apart, it would exceed the output in some row of a log this long.
_ENOUGH_ROWS = 20


def _columns(view: View, role: Role) -> list[int]:
    """A log of several providers' replies has each count under several headers, each in its own rows."""
    if role not in view:
        return []
    first = view.roles.columns[role]
    others = (c for c in view.roles.others.get(role, ()) if view.roles.of(c) is None and view.roles.is_run)
    return [first, *(c for c in others if not (view.column_by_id(c).filled & view[role].filled).any())]


def token_count(view: View, role: Role) -> Floats:
    """One kind of token as written, in the rows to rank."""
    counts: Floats = np.broadcast_to(np.nan, len(view.ids))
    for place, column in enumerate(_columns(view, role)):
        whole = not view.cells.table.typed and view.roles.is_run
        own = view.numbers(column, counts=whole or view.column_by_id(column).contains(",")).value
        if (multiple := headers.multiple(view.titles[column])) != 1:
            own = view.numbers(column).value * multiple
        counts = np.fmax(counts, own) if place else own
    view.flag(role, counts < 0, "is negative")
    return counts if len(view.rows) == len(counts) else counts[view.rows]


def _is_under(view: View, role: Role, pattern: str) -> Mask:
    """The rows whose count of this kind stands under a header with these words."""
    found = np.zeros(len(view.rows), bool)
    for column in _columns(view, role):
        if re.search(pattern, headers.words(view.titles[column])):
            found |= view.column_by_id(column).filled[view.rows]
    return found


def read_tokens(view: View, model: Ints, models: list[str]) -> Floats:
    """Five disjoint counts for each row to rank, all NaN where input or output is unknown."""
    given, cached, written, output, reasoning, total = (token_count(view, role) for role in TOKEN_ROLES)
    tokens = np.empty((5, len(model)))
    for kind, counts in enumerate((given, cached, written, output, reasoning)):
        np.fmax(counts, 0, out=tokens[kind])

    def in_any_row(rows: Mask) -> Mask:
        return np.bincount(model[rows], minlength=len(models)) > 0

    def is_from(family: str) -> Mask:
        return np.array([bool(re.search(family, name, re.I)) for name in models], bool)

    cache, thought = tokens[CACHED] + tokens[WRITTEN], tokens[REASONING]
    surplus = total - given - output
    if cache.any():
        # These are Anthropic's and Inspect's words, and "prompt tokens" is OpenAI's for the whole input.
        apart = _is_under(view, Role.CACHED_TOKENS, "cache read input|input tokens cache read")
        apart |= is_from("claude|anthropic")[model]
        apart &= ~_is_under(view, Role.INPUT_TOKENS, r"prompt token|\bn input")
        apart |= in_any_row(cache > given)[model] | _is_under(view, Role.INPUT_TOKENS, "uncached|fresh")
        apart = _by_total(apart, surplus, cache, thought)
        tokens[FRESH] -= np.where(apart, 0, np.minimum(cache, tokens[FRESH]))
    if thought.any():
        few = np.bincount(model[thought > 0], minlength=len(models)) < _ENOUGH_ROWS
        apart = (in_any_row(thought > output) | (is_from("gemini") & few))[model]
        apart |= _is_under(view, Role.OUTPUT_TOKENS, "visible") | _is_under(view, Role.REASONING_TOKENS, "thoughts")
        apart = _by_total(apart, surplus, thought, cache)
        tokens[VISIBLE] -= np.where(apart, 0, np.minimum(thought, tokens[VISIBLE]))
    tokens[:, ~((given >= 0) & (output >= 0) & (given + output + cache + thought > 0))] = np.nan
    return tokens


def _by_total(apart: Mask, surplus: Floats, part: Floats, other: Floats) -> Mask:
    """Whether `part` is counted apart, as proved by a row's total where there is one."""
    outside = (surplus == part) | (surplus == part + other)
    inside = (surplus == 0) | (surplus == other)
    return np.where(outside != inside, outside, apart)
