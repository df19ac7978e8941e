"""A file's bytes, which stay on the disk until a stretch of them is needed."""

import threading
from collections.abc import Iterator
from typing import BinaryIO

from percorrect.core.errors import InputError


class OnDisk:
    """Slices as `bytes` does, on any thread. What is appended to the file meanwhile is not part of it."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size, self._turn = file, size, threading.Lock()

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, stretch: slice) -> bytes:
        start, stop, _ = stretch.indices(self._size)
        with self._turn:
            self._file.seek(start)
            data = self._file.read(max(stop - start, 0))
        if len(data) < stop - start:
            raise InputError("It got shorter while it was being read. Open it again.")
        return data


Content = bytes | OnDisk


def blocks(content: Content, size: int) -> Iterator[bytes]:
    """All of it, so many bytes at a time."""
    return (content[start : start + size] for start in range(0, len(content), size))
