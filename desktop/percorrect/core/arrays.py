"""NumPy on millions of rows, where fresh memory costs more than the arithmetic."""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

# Rows, as an index into an array. The slice stands for all of them as they are.
Order = NDArray[np.intp] | slice

# Fewer rows than this are not worth saving memory on.
_MANY = 2**16
# So many groups are quicker found one by one than by sorting.
_FEW_GROUPS = 12
_shared: WeakValueDictionary[str, NDArray[Any]] = WeakValueDictionary()


def _start_of(name: str, size: int, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    """The first values of an array that cannot be changed, so that all who hold one like it hold the same memory."""
    if (array := _shared.get(name)) is None or len(array) < size:
        array = make()
        array.flags.writeable = False
        _shared[name] = array
    return array[:size]


def everywhere(size: int) -> NDArray[np.bool_]:
    """A mask of every row."""
    return _start_of("everywhere", size, lambda: np.ones(size, bool))


def every_row(size: int) -> NDArray[np.intp]:
    """0, 1, 2 and so on."""
    return _start_of("every row", size, lambda: np.arange(size))


def rows_where(mask: NDArray[np.bool_]) -> NDArray[np.integer[Any]]:
    """The rows that are set. If they adjoin, they take no memory of their own."""
    if len(mask) > _MANY:
        first, count = int(mask.argmax()), int(np.count_nonzero(mask))
        if mask[first : first + count].all():
            return every_row(len(mask))[first : first + count]
    return np.flatnonzero(mask)


def stable_order(key: NDArray[np.integer[Any]]) -> Order:
    """The rows by a key that is not negative, with ties as they come."""
    if (key[1:] >= key[:-1]).all():
        return slice(None)
    bits = len(key).bit_length()
    if int(key.max()).bit_length() + bits > 63:
        return np.argsort(key, kind="stable")
    # Sorting values is many times quicker than sorting indexes, so each row's number rides in its key's low bits.
    packed: NDArray[np.intp] = np.left_shift(key, bits, dtype=np.int64)
    packed |= every_row(len(key))
    packed.sort()
    packed &= 2**bits - 1
    return packed


def combined(*codes: NDArray[np.integer[Any]]) -> NDArray[np.integer[Any]]:
    """One key for each row, which sorts by the first codes, then by the second, and so on."""
    key, kinds = codes[0], int(codes[0].max(initial=0)) + 1
    for own in codes[1:]:
        if (more := int(own.max(initial=0)) + 1) > 1:
            if kinds * more >= 2**63:
                distinct, key = np.unique(key, return_inverse=True)
                kinds = len(distinct)
            kinds *= more
            key = np.multiply(key, more, dtype=np.int32 if kinds < 2**31 else np.int64)
            key += own
    return key


def changes(key: NDArray[Any]) -> NDArray[np.bool_]:
    """The first row, and each that differs from the one before."""
    fresh = np.ones(len(key), bool)
    np.not_equal(key[1:], key[:-1], out=fresh[1:])
    return fresh


def sampled(size: int, most: int) -> NDArray[np.intp]:
    """Up to `most` of so many rows, in order, and the same ones each time."""
    if size <= most:
        return np.arange(size)
    drawn = np.sort(np.random.default_rng(0).integers(size, size=most))
    return drawn[changes(drawn)]  # `np.unique` would import NumPy's masked arrays


def groups(codes: NDArray[np.integer[Any]], wanted: list[int]) -> list[Order]:
    """The rows that have each of some codes, in their order."""
    order: Order = slice(None)
    if not (codes[1:] >= codes[:-1]).all():
        if len(wanted) <= _FEW_GROUPS:
            return [np.flatnonzero(codes == code) for code in wanted]
        order = stable_order(codes)
    starts, stops = (np.searchsorted(codes[order], np.array(wanted, codes.dtype), side) for side in ("left", "right"))
    spans = map(slice, starts.tolist(), stops.tolist())
    return [span if isinstance(order, slice) else order[span] for span in spans]


def differing(*pairs: tuple[NDArray[Any], NDArray[Any]]) -> NDArray[np.intp]:
    """The rows in which any of some pairs of arrays differ. An unknown value is the same as another."""
    found = np.zeros(len(pairs[0][0]), bool)
    for one, other in pairs:
        if one is not other:
            rows = slice(None if one.strides[0] or other.strides[0] else 1)
            bits = [own[rows].view(np.int64) if own.dtype == np.float64 else own[rows] for own in (one, other)]
            found |= bits[0] != bits[1]
    return np.flatnonzero(found)


def are_all_unknown(values: NDArray[np.float64]) -> bool:
    """Whether all are NaN."""
    return bool(np.isnan(values if values.strides[0] else values[:1]).all())


def extremes(values: NDArray[np.float64]) -> list[float]:
    """The least and the greatest of the known values: one if they are all alike, and none if there are none."""
    least, most = float(np.fmin.reduce(values, initial=np.inf)), float(np.fmax.reduce(values, initial=-np.inf))
    return sorted({least, most}) if least <= most else []


def uniform(value: object, size: int) -> NDArray[Any]:
    """The same value in every row. It takes no memory, and cannot be changed."""
    return np.broadcast_to(np.array(value, object if isinstance(value, str) else None), size)


def patched(values: NDArray[Any], rows: NDArray[np.integer[Any]], others: object) -> NDArray[Any]:
    """With other values in some rows. Without any, it is the same array."""
    if len(rows):
        values = values.copy()
        values[rows] = others
    return values


def repeated(item: object, size: int) -> NDArray[np.object_]:
    """The same object in every row. `np.full` would make a new text for each."""
    array = np.empty(size, object)
    array.fill(item)
    return array


def is_given(items: NDArray[np.object_]) -> NDArray[np.bool_]:
    """Which rows have an object rather than None."""
    found: NDArray[np.bool_] = _addresses(items) != id(None)
    return found


def rows_of_each(items: NDArray[np.object_]) -> dict[Any, NDArray[np.bool_]]:
    """The rows that have each of a few values, such as units. As a rule, all have the same object."""
    if len(items) and (_addresses(items) == id(items[0])).all():
        return {items[0]: everywhere(len(items))}
    return {value: items == value for value in dict.fromkeys(items.tolist())}


def _addresses(items: NDArray[np.object_]) -> NDArray[np.uintp]:
    """They tell objects apart 30 times quicker than asking each."""
    return np.broadcast_to(np.frombuffer((items if items.strides[0] else items[:1]).tobytes(), np.uintp), len(items))
