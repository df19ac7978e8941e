"""Cells as they were written: text, held column by column in Arrow memory."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from percorrect.core import context
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Reason

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Texts = NDArray[np.object_]
Days = NDArray[np.datetime64]
T = TypeVar("T")

TEXT = pa.large_string()
# Joins the levels of a two-row header.
LEVEL = " · "
# The header under which several files' rows say which file they came from.
FILE = "file"
CUT_OFF = Notice(Level.CAUTION, Code.CUT_OFF)
_PADDING = " \t\r\n\x00\u00a0\u2009\u200b\u202f\u3000\ufeff"


def texts(items: Sequence[object]) -> Texts:
    """An array that holds each item as it is."""
    return np.fromiter(items, object, len(items))


class Column:
    """An immutable column of text.

    Arrays cross to and from Arrow as raw buffers: `pa.array` and `to_numpy` import pandas, which takes
    longer than reading and ranking a whole leaderboard.
    """

    def __init__(self, array: pa.Array) -> None:
        self.array = array
        self._memo: dict[Hashable, object] = {}

    @classmethod
    def of(cls, texts: Iterable[str]) -> Column:
        """A column of these texts."""
        cells = list(texts)
        joined = "".join(cells)
        sizes = map(len, cells if joined.isascii() else (cell.encode(errors="replace") for cell in cells))
        offsets = np.zeros(len(cells) + 1, np.int64)
        np.cumsum(np.fromiter(sizes, np.int64, len(cells)), out=offsets[1:])
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(joined.encode(errors="replace"))]
        return cls(pa.Array.from_buffers(TEXT, len(cells), buffers))

    @classmethod
    def of_floats(cls, numbers: Floats) -> Column:
        """Each number in the fewest digits that give it back."""
        buffer = pa.py_buffer(np.ascontiguousarray(numbers, np.float64))
        return cls(pc.cast(pa.Array.from_buffers(pa.float64(), len(numbers), [None, buffer]), TEXT))

    @classmethod
    def repeat(cls, text: str, length: int) -> Column:
        """A column with the same text in every row."""
        return cls.of([text]).take(np.zeros(length, np.int64))

    @classmethod
    def concat(cls, parts: Sequence[Column]) -> Column:
        """The parts, one below the other."""
        return parts[0] if len(parts) == 1 else cls(pa.concat_arrays([part.array for part in parts]))

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, row: int) -> str:
        return cast(str, self.array[int(row)].as_py())

    def texts(self) -> list[str]:
        """Every cell."""
        return cast(list[str], self.array.to_pylist())

    def take(self, rows: Ints) -> Column:
        """These rows, in this order."""
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all():
            return self if len(rows) == len(self) else Column(self.array.slice(int(rows[0]), len(rows)))
        buffer = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
        return Column(self.array.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer])))

    def put(self, rows: Ints, cells: Column) -> Column:
        """With other cells in these rows."""
        places = np.arange(len(self))
        places[rows] = len(self) + np.arange(len(rows))
        return Column.concat([self, cells]).take(places) if len(rows) else self

    def apply(self, function: str, *args: object, **options: object) -> Column:
        """The result of one of Arrow's text functions."""
        return Column(getattr(pc, function)(self.array, *args, **options))

    def measure(self, function: str, *args: object) -> Ints:
        """The result of one of Arrow's counting functions."""
        return _numpy(getattr(pc, function)(self.array, *args), np.int64)

    def test(self, function: str, *args: object, **options: object) -> Mask:
        """The result of one of Arrow's yes-or-no functions."""
        return _numpy(pc.cast(getattr(pc, function)(self.array, *args, **options), pa.uint8()), np.bool_)

    def _bytes(self) -> NDArray[np.uint8]:
        """All the cells' UTF-8, end to end."""
        _, offsets, data = self.array.buffers()
        if not (len(self) and data):
            return np.empty(0, np.uint8)
        start, end = np.frombuffer(offsets, np.int64)[[self.array.offset, self.array.offset + len(self)]]
        return np.frombuffer(data, np.uint8)[start:end]

    def contains(self, character: str) -> bool:
        """Whether any cell has this ASCII character."""
        return bool((self._bytes() == ord(character)).any())

    def trimmed(self) -> Column:
        """Without stray spaces round the cells."""
        # As signed bytes, every space and every byte of a wider character is at most 32.
        return self.apply("utf8_trim", _PADDING) if self._bytes().view(np.int8).min(initial=127) <= 32 else self

    def floats(self) -> Floats | None:
        """Every cell as a number, or None unless all are plain numbers."""
        try:
            pc.cast(self.array[:20], pa.float64())  # each bad cell is slow to fail, so look at a few first
            return _numpy(pc.cast(self.array, pa.float64()), np.float64)
        except pa.ArrowInvalid:
            return None

    @cached_property
    def filled(self) -> Mask:
        """Which cells are not empty."""
        return self.measure("binary_length") > 0

    @cached_property
    def coded(self) -> tuple[Ints, Column]:
        """Each cell's index among the distinct cells, and those in order of first appearance."""
        encoded = self.array.dictionary_encode()
        return _numpy(encoded.indices, np.int32), Column(encoded.dictionary)

    @cached_property
    def sample(self) -> list[str]:
        """Up to 200 filled cells, spread over the column."""
        rows = np.flatnonzero(self.filled)
        if len(rows) > 200:
            rows = rows[np.unique(np.random.default_rng(0).integers(len(rows), size=200))]
        return self.take(rows).texts()

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that depends only on this column, done once and dropped with it."""
        if key not in self._memo:
            self._memo[key] = compute()
        return cast(T, self._memo[key])


def _numpy(array: pa.Array, dtype: type[Any]) -> NDArray[Any]:
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * np.dtype(dtype).itemsize)


@dataclass(frozen=True, eq=False)
class Table:
    """One table of a file. A column that came without a header has an empty one."""

    headers: tuple[str, ...]
    columns: tuple[Column, ...]
    name: str = ""
    notes: tuple[Notice, ...] = ()
    # Rows whose cells may sit under the wrong headers, with the reason.
    flaws: Mapping[int, Reason] = field(default_factory=dict)
    # The file stored numbers as numbers, so a point in one is a decimal point.
    typed: bool = False
    # The file ended in the middle of the last row.
    cut_off: bool = False
    # Shared by tables that sit side by side in a nested file, such as one for each model.
    family: str = ""
    # The caption, and the text just above and below, which may give the units.
    context: str = ""

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def title(self, column: int) -> str:
        """What to call a column."""
        return self.headers[column] or f"Column {column + 1}"


def stack(tables: Sequence[Table]) -> Table:
    """The tables one below the other, with columns matched by header."""
    if len(tables) == 1:
        return tables[0]
    by_header = [dict(zip(_numbered(table.headers), table.columns, strict=True)) for table in tables]
    keys = list(dict.fromkeys(key for columns in by_header for key in columns))
    starts = np.cumsum([0, *map(len, tables)]).tolist()
    return Table(
        headers=tuple(header for header, _ in keys),
        columns=tuple(
            Column.concat([own.get(key) or Column.repeat("", len(t)) for t, own in zip(tables, by_header, strict=True)])
            for key in keys
        ),
        name=tables[0].name,
        notes=tuple(dict.fromkeys(note for table in tables for note in table.notes)),
        flaws={start + row: why for start, t in zip(starts, tables, strict=False) for row, why in t.flaws.items()},
        typed=all(table.typed for table in tables),
        context=context.joined(table.context for table in tables),
    )


@cache
def column_index(letters: bytes) -> int:
    """The place of a spreadsheet's column, such as AB, counted from 0."""
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _numbered(headers: Sequence[str]) -> list[tuple[str, int]]:
    return [(header, headers[:place].count(header)) for place, header in enumerate(headers)]
