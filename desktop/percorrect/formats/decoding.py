"""Bytes to text."""

import codecs
import re
from collections.abc import Iterator

import chardet
import numpy as np

from percorrect.core.content import Content, blocks

# What spreadsheets and terminals save in. With a wider choice, a table's few accents fit too many encodings.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Among columns of figures, cp1251 can outscore cp1252 and turn £ into a letter. cp1254, which has the signs of
# cp1252 in the same places, outscores it in turn.
_CODE_PAGES = ("cp1252", "cp1254", "cp1251", "gb18030", "cp932")
_BLOCK, _STRETCH = 250_000, 100_000
# The second byte of a Chinese or Japanese character can be any from @ on.
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][@-\xff]*")


def encoding_of(content: Content) -> str:
    """The name of a file's encoding."""
    found = chardet.detect(_telling(content), include_encodings=(*_UNICODE, *_CODE_PAGES), compat_names=False)
    return found["encoding"] or "utf-8"


def _telling(content: Content) -> bytes:
    """What to judge it by: each word outside ASCII once, since columns of figures would drown a name's one accent.

    A log's first such word can come megabytes in. Text with zero bytes, as UTF-16 has, does not divide into words so.
    """
    if b"\0" in (head := content[:4096]):
        return head
    found = ((place, block) for place, block in enumerate(blocks(content, _BLOCK)) if not block.isascii())
    place, block = next(found, (0, b""))
    first = place * _BLOCK + int((np.frombuffer(block, np.int8) < 0).argmax()) if block else len(content)
    # Joined by spaces, a lone € or £ would pass for a Cyrillic word.
    return b"\t".join(dict.fromkeys(_FOREIGN_WORD.findall(content[max(first - 100, 0) : first + _STRETCH])))


def as_utf8(content: Content, encoding: str, size: int) -> Iterator[bytes]:
    """A file's text in Arrow's encoding, a block at a time."""
    if encoding.startswith("utf-8"):
        return blocks(content, size)
    return (text.encode() for text in codecs.iterdecode(blocks(content, size), encoding, "replace"))
