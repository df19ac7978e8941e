"""Work on several cores, for functions that spend their time outside the interpreter."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_WORKERS = min(os.cpu_count() or 1, 4)


def ahead(pieces: Iterable[T], work: Callable[[T], R]) -> Iterator[tuple[T, R]]:
    """Each piece with what `work` makes of it, in order, while other cores work on the next few."""
    with ThreadPoolExecutor(_WORKERS) as workers:
        coming: deque[tuple[T, Future[R]]] = deque()
        for piece in pieces:
            coming.append((piece, workers.submit(work, piece)))
            if len(coming) > _WORKERS:
                first, result = coming.popleft()
                yield first, result.result()
        yield from ((piece, result.result()) for piece, result in coming)
