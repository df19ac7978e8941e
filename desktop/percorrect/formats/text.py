"""A text that a reader can take whole or, where it may be huge, piece by piece."""

import os
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

import numpy as np

from percorrect.core import limits
from percorrect.core.content import Content
from percorrect.core.table import Column
from percorrect.formats import colours, decoding

T = TypeVar("T")

_PIECE = 4 * limits.MEGABYTE
_WORKERS = min(os.cpu_count() or 1, 4)
# No name or label has more bytes.
_LONGEST_LABEL = 400


def last_line_end(data: bytes) -> int:
    """Where the last whole line ends, or 0."""
    return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1


class Text:
    """Without a byte order mark or a terminal's colours."""

    def __init__(self, content: Content, encoding: str = "utf-8") -> None:
        self._content, self._encoding = content, encoding

    def __len__(self) -> int:
        """In the file's own bytes."""
        return len(self._content)

    def pieces(self, last_end: Callable[[bytes], int] = last_line_end) -> Iterator[bytes]:
        """As UTF-8, from the start. A piece ends where `last_end` finds that a row does."""
        blocks = decoding.as_utf8(self._content, self._encoding, _PIECE)
        held = [next(blocks, b"").removeprefix(b"\xef\xbb\xbf")]
        for block in blocks:
            # A row that is longer than a block is gathered first, so that it is not searched again and again.
            if last_line_end(held[-1]):
                data = b"".join(held)
                end = last_end(data)
                yield colours.removed_from_bytes(data[:end])
                held = [data[end:]]
            held.append(block)
        yield colours.removed_from_bytes(b"".join(held))

    @cached_property
    def start(self) -> str:
        """The first megabyte or so."""
        first = next(decoding.as_utf8(self._content, self._encoding, limits.MEGABYTE), b"")
        return decoded(colours.removed_from_bytes(first)).removeprefix("\ufeff")

    @cached_property
    def whole(self) -> str:
        """All of it."""
        return self.start if len(self) <= limits.MEGABYTE else "".join(map(decoded, self.pieces()))


def decoded(piece: bytes) -> str:
    """With each accent joined to its letter, so that a name has one spelling."""
    return unicodedata.normalize("NFC", piece.decode(errors="replace"))


def composed(column: Column) -> Column:
    """The same for cells that Arrow has read. Paragraphs are left alone, as nothing is matched by them."""
    texts = column.pooled()
    rows = np.flatnonzero(~texts.test("string_is_ascii") & (texts.measure("binary_length") <= _LONGEST_LABEL))
    if all(unicodedata.is_normalized("NFC", text) for text in texts.take(rows).texts()):
        return column
    return Column.of(unicodedata.normalize("NFC", text) for text in column.texts())


def read_ahead(pieces: Iterable[bytes], read: Callable[[bytes], T]) -> Iterator[tuple[bytes, T]]:
    """Each piece with what `read` makes of it, in order, while other cores read the next few."""
    with ThreadPoolExecutor(_WORKERS) as workers:
        coming: deque[tuple[bytes, Future[T]]] = deque()
        for piece in pieces:
            coming.append((piece, workers.submit(read, piece)))
            if len(coming) > _WORKERS:
                first, result = coming.popleft()
                yield first, result.result()
        yield from ((piece, result.result()) for piece, result in coming)
