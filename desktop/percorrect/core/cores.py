"""Work on several cores, for functions that spend their time outside the interpreter."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_WORKERS = min(os.cpu_count() or 1, 4)
# With fewer rows in all, or in a part, the threads would only wait for each other.
_MANY_ROWS, _ROWS_EACH = 200_000, 5_000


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


def each(parts: Sequence[T], work: Callable[[T], R], rows: int) -> list[R]:
    """What `work` makes of each part. Where the parts are large, each core takes its share of them."""
    if len(parts) < 2 or rows < _MANY_ROWS or rows < _ROWS_EACH * len(parts):
        return list(map(work, parts))
    size = -(-len(parts) // _WORKERS)
    first, *others = (parts[start : start + size] for start in range(0, len(parts), size))
    with ThreadPoolExecutor(_WORKERS) as workers:
        coming = [workers.submit(list, map(work, share)) for share in others]
        return [*map(work, first), *(result for share in coming for result in share.result())]
