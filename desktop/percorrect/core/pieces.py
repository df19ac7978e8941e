"""A stretch of a column, which holds a text that many cells share only once.

Arrays cross to and from Arrow as raw buffers: `pa.array` and `to_numpy` import pandas, which takes longer than reading
and ranking a whole leaderboard.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

TEXT = pa.large_string()
# Below this many cells, sharing texts saves less than it costs.
FEW = 1_000
_FEW_BYTES = 200_000


def to_numpy(array: pa.Array, dtype: type[Any]) -> NDArray[Any]:
    """The same memory."""
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * np.dtype(dtype).itemsize)


def to_arrow(numbers: NDArray[Any]) -> pa.Array:
    """The same memory, where it is in one block."""
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])


class Piece:
    """Cell `n` is `texts[picks[n]]`, or without picks `texts[n]`.

    Every text is some cell's, and they stand in the order of their first cells. So whatever holds for all the texts
    holds for all the cells, and a text that was edited away is gone.
    """

    __slots__ = ("picks", "texts")

    def __init__(self, texts: pa.Array, picks: NDArray[Any] | None = None) -> None:
        self.texts = texts
        is_shared = picks is not None and len(picks) > len(texts)
        self.picks = picks.astype(np.min_scalar_type(len(texts))) if picks is not None and is_shared else None

    @classmethod
    def of(cls, array: pa.Array) -> Piece:
        """Arrow's texts, or those that it has dictionary-encoded as they came."""
        if pa.types.is_dictionary(array.type):
            return cls(array.dictionary.cast(TEXT), to_numpy(array.indices, np.int32))
        return cls(array)

    def __len__(self) -> int:
        return len(self.texts if self.picks is None else self.picks)

    def is_short(self) -> bool:
        """Whether it is better joined to its neighbours than kept apart."""
        return len(self) < FEW and self.texts.get_total_buffer_size() < _FEW_BYTES

    def array(self, start: int = 0, stop: int | None = None) -> pa.Array:
        """Every cell, or those from `start` to before `stop`."""
        return self.texts[start:stop] if self.picks is None else self.texts.take(to_arrow(self.picks[start:stop]))

    def take(self, rows: NDArray[Any]) -> Piece:
        """These cells, in this order."""
        picks = rows if self.picks is None else self.picks[rows]
        if len(picks) < FEW or len(picks) < len(self.texts):
            return Piece(self.texts.take(to_arrow(picks)))
        used = to_arrow(picks).dictionary_encode()
        return Piece(self.texts.take(used.dictionary), to_numpy(used.indices, np.int32))

    def slice(self, start: int, stop: int) -> Piece:
        """The cells from `start` to before `stop`."""
        if stop - start == len(self):
            return self
        return Piece(self.texts[start:stop]) if self.picks is None else self.take(np.arange(start, stop))

    def utf8(self) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
        """The texts' bytes end to end, and where each starts, with the end of the last."""
        _, offsets, data = self.texts.buffers()
        if not (len(self.texts) and data):
            return np.empty(0, np.uint8), np.zeros(len(self.texts) + 1, np.int64)
        starts = np.frombuffer(offsets, np.int64, len(self.texts) + 1, self.texts.offset * 8)
        return np.frombuffer(data, np.uint8)[starts[0] : starts[-1]], starts - starts[0] if starts[0] else starts


def joined(pieces: list[Piece]) -> Piece:
    """One below the other."""
    if len(pieces) == 1:
        return pieces[0]
    texts = pa.concat_arrays([piece.texts for piece in pieces] or [pa.nulls(0, TEXT)])
    if all(piece.picks is None for piece in pieces):
        return Piece(texts)
    starts = np.cumsum([0, *(len(piece.texts) for piece in pieces)], dtype=np.int32)
    picks = [np.arange(len(piece), dtype=np.int32) if piece.picks is None else piece.picks for piece in pieces]
    return Piece(texts, np.concatenate([own + start for own, start in zip(picks, starts, strict=False)]))
