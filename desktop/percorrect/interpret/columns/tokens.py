"""Token counts made disjoint. Sources disagree on whether input includes the cache, and output the reasoning."""

import re

import numpy as np

from percorrect.core.reasons import Why
from percorrect.core.roles import TOKEN_ROLES, Role
from percorrect.core.table import Column, Floats, Ints, Mask
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.columns.figures import peek, read_figures
from percorrect.interpret.facts import CACHED, FRESH, REASONING, VISIBLE, WRITTEN
from percorrect.interpret.findings import Findings
from percorrect.interpret.values import headers, numbers, units


def _holders(columns: Columns, role: Role) -> list[int]:
    """A log of several providers' replies has each count under several headers, which agree where they meet."""
    if role not in columns:
        return []
    first = columns.roles.columns[role]
    others = (c for c in columns.roles.others.get(role, ()) if columns.roles.of(c) is None and columns.roles.is_run)
    return [first, *(other for other in others if _agree(columns[role], columns.grid.column(other)))]


def _agree(one: Column, other: Column) -> bool:
    return bool((one.test("equal", other.array) | ~one.filled | ~other.filled).all())


def token_count(columns: Columns, findings: Findings, role: Role) -> Floats:
    """One kind of token as written, in the rows to rank."""
    counts: Floats = np.broadcast_to(np.nan, len(columns.rows))
    for place, column in enumerate(_holders(columns, role)):
        whole = not columns.sheet.cells.table.typed and columns.roles.is_run
        is_whole = whole or numbers.has_commas(columns.grid.column(column))
        multiple = units.multiple(columns.grid.titles[column])
        figures = read_figures(columns, findings, column, counts=is_whole and multiple == 1)
        findings.flag(column, columns.grid.column(column), figures.negative, Why.NEGATIVE)
        own = figures.at(columns.rows) * multiple if multiple != 1 else figures.at(columns.rows)
        counts = np.fmax(counts, own) if place else own
    return counts


def _is_under(columns: Columns, role: Role, pattern: str) -> Mask:
    """The rows whose count of this kind stands under a header with these words."""
    found = np.zeros(len(columns.rows), bool)
    for column in _holders(columns, role):
        if re.search(pattern, headers.words(columns.grid.titles[column])):
            found |= columns.ranked(columns.grid.column(column).filled)
    return found


def read_tokens(columns: Columns, findings: Findings, model: Ints, models: list[str]) -> Floats:
    """Five disjoint counts for each row to rank, with NaN for the input or the output where that is unknown."""
    given, cached, written, output, reasoning, total = (token_count(columns, findings, role) for role in TOKEN_ROLES)
    tokens = np.empty((5, len(model)))
    for kind, counts in enumerate((given, cached, written, output, reasoning)):
        np.fmax(counts, 0, out=tokens[kind])

    def in_any_row(rows: Mask) -> Mask:
        return np.bincount(model[rows], minlength=len(models)) > 0

    cache, thought = tokens[CACHED] + tokens[WRITTEN], tokens[REASONING]
    fetched = sum(np.nan_to_num(peek(columns, own).at(columns.rows)) for own in columns.of_kind("tool_input"))
    surplus = total - given - output - fetched
    if cache.any():
        # These are Anthropic's and Inspect's words, and "prompt tokens" is OpenAI's for the whole input.
        apart = _is_under(columns, Role.CACHED_TOKENS, "cache read input|input tokens cache read")
        apart &= ~_is_under(columns, Role.INPUT_TOKENS, r"prompt token|\bn input|\bgen ai\b")
        apart |= in_any_row(cache > given)[model] | _is_under(columns, Role.INPUT_TOKENS, "uncached|fresh")
        apart = _by_total(apart, surplus, cache, thought)
        tokens[FRESH] -= np.where(apart, 0, np.minimum(cache, tokens[FRESH]))
    if thought.any():
        apart = in_any_row(thought > output)[model]
        apart |= _is_under(columns, Role.OUTPUT_TOKENS, "visible") | _is_under(
            columns, Role.REASONING_TOKENS, "thoughts"
        )
        apart = _by_total(apart, surplus, thought, cache)
        tokens[VISIBLE] -= np.where(apart, 0, np.minimum(thought, tokens[VISIBLE]))
    tokens[FRESH] += fetched
    if columns.roles.is_run and Role.TOTAL_TOKENS in columns:
        # Some services report thinking only as the part of the total that nothing else explains.
        tokens[REASONING] += np.fmax(total - tokens.sum(axis=0), 0)
    used = tokens.any(axis=0) & (given + output + cache + thought != 0)
    tokens[:VISIBLE, ~(used & (given >= 0))] = np.nan
    tokens[VISIBLE:, ~(used & (output >= 0))] = np.nan
    return tokens


def _by_total(apart: Mask, surplus: Floats, part: Floats, other: Floats) -> Mask:
    """Whether `part` is counted apart, as proved by a row's total where there is one."""
    outside = (surplus == part) | (surplus == part + other)
    inside = (surplus == 0) | (surplus == other)
    return np.where(outside != inside, outside, apart)
