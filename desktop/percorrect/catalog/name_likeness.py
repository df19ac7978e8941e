"""How alike two models' names look. This only ever suggests a match."""

import heapq
import re
from collections import Counter
from difflib import SequenceMatcher

_DIGITS = re.compile("[0-9]+")
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)*")
# A suggestion is compared closely with only this many names, and with only the start of a very long one.
_SHORTLIST = 25
_COMPARED_LENGTH = 100
_NEARLY_EQUAL = 0.99
_CLOSE_ENOUGH = 0.76
# Two words less alike than this are different words.
_MISSPELT = 0.65


class Shelf:
    """Models to choose from, indexed by their runs of three characters."""

    def __init__(self, models: list[str]) -> None:
        self.models = [model[:_COMPARED_LENGTH] for model in models]
        self.holding: dict[str, list[int]] = {}
        for index, model in enumerate(self.models):
            for triple in _triples(model):
                self.holding.setdefault(triple, []).append(index)


def likeliest(model: str, shelf: Shelf) -> list[int]:
    """The indexes of the models that are close to this one, the closest first."""
    model = model[:_COMPARED_LENGTH]
    shared: Counter[int] = Counter()
    for triple in _triples(model):
        shared.update(shelf.holding.get(triple, ()))
    shortlist = heapq.nlargest(_SHORTLIST, shared, lambda index: shared[index] / len(model + shelf.models[index]))
    likeness = {index: _likeness(model, shelf.models[index]) for index in shortlist}
    close = [index for index in shortlist if likeness[index] >= _CLOSE_ENOUGH]
    return sorted(close, key=lambda index: -likeness[index])


def _triples(model: str) -> list[str]:
    padded = f"-{model}-"
    return list(dict.fromkeys(padded[start : start + 3] for start in range(len(model))))


def _likeness(a: str, b: str) -> float:
    """From 0 to 1."""
    if a == b:
        return 1
    if not _numbers_agree(a, b):
        return 0
    # Words were run together, or two letters swapped.
    if sorted(a.replace("-", "")) == sorted(b.replace("-", "")):
        return _NEARLY_EQUAL
    return _word_likeness(a.split("-"), b.split("-"))


def _numbers_agree(a: str, b: str) -> bool:
    """Names with different numbers are different models, however alike they look. One may leave a size out."""
    if "".join(_DIGITS.findall(a)) == "".join(_DIGITS.findall(b)):
        return True
    fewer, more = sorted((set(_NUMBER.findall(model)) for model in (a, b)), key=len)
    return bool(fewer) and fewer <= more


def _word_likeness(a: list[str], b: list[str]) -> float:
    """How much of each name has a like word in the other, from 0 to 1."""
    pairs = {(x, y): 1 if x == y else SequenceMatcher(None, x, y).ratio() for x in a for y in b}
    best = [max(pairs[x, y] for y in b) for x in a] + [max(pairs[x, y] for x in a) for y in b]
    return sum(ratio for ratio in best if ratio >= _MISSPELT) / len(best)
