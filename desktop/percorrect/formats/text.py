"""A text that a reader can take whole or, where it may be huge, piece by piece."""

import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import cast

import numpy as np
import pyarrow.compute as pc

from percorrect.core import limits
from percorrect.core.content import Content
from percorrect.core.pieces import Piece, to_arrow
from percorrect.core.table import Column
from percorrect.formats import colours, decoding

_PIECE = 4 * limits.MEGABYTE
# No name or label has more bytes.
_LONGEST_LABEL = 400


def count_marks(data: bytes, end: int | None = None) -> int:
    """The quotation marks up to `end`. NumPy counts them faster than `bytes.count`, and lets other threads run."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8)[:end] == ord('"'))) if b'"' in data else 0


def _last_end(block: bytes, marks_before: int | None) -> int:
    """Where the last whole row ends, or 0. After a stray quotation mark none seems to, and any line's end will do."""
    end = last = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
    is_quoted = marks_before is not None and (marks_before + count_marks(block, end)) % 2
    while is_quoted and end:
        line, end = end, block.rfind(b"\n", 0, end - 1) + 1
        is_quoted = not block.count(b'"', end, line) % 2
    return end or last


class Text:
    """Without a byte order mark or a terminal's colours."""

    def __init__(self, content: Content, encoding: str = "utf-8") -> None:
        self._content, self._encoding = content, encoding

    def __len__(self) -> int:
        """In the file's own bytes."""
        return len(self._content)

    def pieces(self, *, quoted: bool = False) -> Iterator[bytes]:
        """As UTF-8, from the start. Each ends with a line and, if cells may be `quoted`, outside quotation marks."""
        blocks = decoding.as_utf8(self._content, self._encoding, _PIECE)
        held: list[bytes] = []
        block = next(blocks, b"").removeprefix(b"\xef\xbb\xbf")
        for following in blocks:
            if end := _last_end(block, sum(map(count_marks, held)) if quoted else None):
                yield self._cleaned(b"".join([*held, memoryview(block)[:end]]))
                held.clear()
            held.append(block[end:])
            block = following
        yield self._cleaned(b"".join([*held, block]))

    def _cleaned(self, piece: bytes) -> bytes:
        """If accents were joined at the start, they are throughout, so that a prompt has one spelling as an id too."""
        piece = colours.removed_from_bytes(piece)
        return piece if self._first_block[1] else decoded(piece).encode()

    @property
    def start(self) -> str:
        """The first megabyte or so."""
        return self._first_block[0]

    @cached_property
    def _first_block(self) -> tuple[str, bool]:
        """Its text, and whether that had its accents joined already."""
        first = colours.removed_from_bytes(next(decoding.as_utf8(self._content, self._encoding, limits.MEGABYTE), b""))
        text = decoded(first)
        return text.removeprefix("\ufeff"), text == first.decode(errors="replace")

    @cached_property
    def whole(self) -> str:
        """All of it."""
        return self.start if len(self) <= limits.MEGABYTE else "".join(map(decoded, self.pieces()))


def decoded(piece: bytes) -> str:
    """With each accent joined to its letter, so that a name has one spelling."""
    return unicodedata.normalize("NFC", piece.decode(errors="replace"))


def composed(column: Column) -> Column:
    """The same for cells that Arrow has read. Paragraphs would take too long to check."""
    if all(unicodedata.is_normalized("NFC", text) for piece in column.pieces for text in _accented_labels(piece)):
        return column
    return Column.of(unicodedata.normalize("NFC", text) for text in column.texts())


def _accented_labels(piece: Piece) -> list[str]:
    short = np.flatnonzero(np.diff(piece.utf8()[1]) <= _LONGEST_LABEL)
    labels = piece.texts if len(short) == len(piece.texts) else piece.texts.take(to_arrow(short))
    if Piece(labels).utf8()[0].max(initial=0) < 128:
        return []
    return cast(list[str], labels.filter(pc.invert(pc.string_is_ascii(labels))).to_pylist())
