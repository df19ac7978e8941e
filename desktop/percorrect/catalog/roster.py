"""Every candidate that the sources give, by who it is rather than where it stands."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from percorrect.catalog.directory import Directory
from percorrect.catalog.identities import Identities
from percorrect.catalog.vendors import vendor_named, vendors_of
from percorrect.core.model_id import ModelId, ModelName
from percorrect.core.table import Ints, Mask
from percorrect.interpret.values.labels import full_name

ARROW = " → "
_NO_VENDOR = {"", "unknown", "multiple", "various", "other", "others", "none", "mixed", "?"}


class Block(NamedTuple):
    """The candidates of one leaderboard, or of all the logs."""

    directory: Directory
    # For a leaderboard: its source's index, each entrant's row id, and which entrants stand for several rows.
    source: int | None = None
    row_ids: Ints | None = None
    pooled: Mask | None = None


class Roster:
    """Entries are numbered through the blocks, as the catalog's candidates are."""

    def __init__(self, blocks: Sequence[Block], identities: Identities) -> None:
        self.blocks, self.identities = blocks, identities
        self._starts = [0, *accumulate(len(block.directory.entrants) for block in blocks)]
        self._found: dict[ModelName, list[int]] = {}

    def __len__(self) -> int:
        return self._starts[-1]

    def locate(self, entry: int) -> tuple[Block, int]:
        """An entry's block, and its index there."""
        block = bisect_right(self._starts, entry) - 1
        return self.blocks[block], entry - self._starts[block]

    def blocks_of(self, entries: Ints) -> Ints:
        """The index of each entry's block."""
        return np.searchsorted(self._starts, entries, side="right") - 1

    def find(self, model: ModelName) -> list[int]:
        """The entries that a name means, in any source."""
        if model not in self._found:
            blocks = zip(self._starts, self.blocks, strict=False) if not model.steps else ()
            self._found[model] = [start + index for start, block in blocks for index in block.directory.find(model)]
        return self._found[model]

    def name(self, entry: int, *, alone: bool = False) -> ModelName:
        """The name of an entry's model. Unless it is to stand `alone`, it finds that model in other sources too."""
        block, index = self.locate(entry)
        model = block.directory.name(index)
        if alone and len(self.find(model)) > 1:
            return model._replace(marks=(*model.marks, block.directory.label))
        return model

    def identity(self, entry: int) -> ModelId:
        """What an entry is."""
        block, index = self.locate(entry)
        return block.directory.identity(index)

    def row(self, entry: int) -> tuple[int, int] | None:
        """The source and row id of an entry that is a single row of a leaderboard."""
        block, index = self.locate(entry)
        if block.source is None or block.row_ids is None or (block.pooled is not None and block.pooled[index]):
            return None
        return block.source, int(block.row_ids[index])

    def in_row(self, source: int, row: int) -> int | None:
        """The entry that a row gives, or is the first row of."""
        for start, block in zip(self._starts, self.blocks, strict=False):
            if block.source == source and block.row_ids is not None and (block.row_ids == row).any():
                return start + int((block.row_ids == row).argmax())
        return None

    @cached_property
    def labels(self) -> list[str]:
        """What each entry is shown as. A name that several sources have is followed by its source's."""
        if len(self.blocks) == 1:
            return self.blocks[0].directory.entrants.labels
        named = [(label, block.directory.label) for block in self.blocks for label in block.directory.entrants.labels]
        times = Counter(label.casefold() for label, _ in named)
        return [f"{label} [{source}]" if times[label.casefold()] > 1 else label for label, source in named]

    @cached_property
    def vendors(self) -> list[tuple[str, ...]]:
        """Each entry's vendors, from its source's column or else from its name. "" is one that is unknown."""
        found: list[tuple[str, ...]] = []
        listed = cache(vendors_in)
        for block in self.blocks:
            entrants = block.directory.entrants
            given = list(map(listed, entrants.vendors)) if entrants.vendors else [()] * len(entrants)
            pairs = zip(entrants.names, given, strict=True)
            found += [own or vendors_of(self.identities.spelling(name)) for name, own in pairs]
        return found


def vendors_in(text: str) -> tuple[str, ...]:
    """The vendors that a cell, or the buyer, names."""
    parts = re.split(r"[+/;]| & |,(?! ?(?:Inc|Ltd|LLC|PBC)\b)", text)
    return tuple(dict.fromkeys(vendor_named(part) for part in parts if part.strip().casefold() not in _NO_VENDOR))


def written(model: ModelName) -> str:
    """A name as the buyer saw it."""
    if model.steps:
        return ARROW.join(map(written, model.steps))
    marks = [mark for mark in model.marks if mark and mark != model.name]
    return full_name(model.name, model.agent, model.effort) + (f" [{', '.join(marks)}]" if marks else "")
