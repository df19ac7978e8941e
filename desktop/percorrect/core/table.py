"""Cells as they were written: text, held column by column in Arrow memory."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Any, TypeVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from percorrect.core import context, cores
from percorrect.core.arrays import everywhere, sampled
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.pieces import TEXT, Piece, joined, to_arrow, to_numpy
from percorrect.core.reasons import Reason

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Texts = NDArray[np.object_]
Days = NDArray[np.datetime64]
T = TypeVar("T")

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
    """An immutable column of text, in pieces. Whatever is worked out for a text is worked out once a piece."""

    def __init__(self, *pieces: Piece) -> None:
        self.pieces = [piece for piece in pieces if len(piece)] or [joined([])]
        self._starts = [0, *accumulate(map(len, self.pieces))]
        self._memo: dict[Hashable, object] = {}

    @classmethod
    def of(cls, texts: Iterable[str]) -> Column:
        """A column of these texts."""
        cells = list(texts)
        whole = "".join(cells)
        sizes = map(len, cells if whole.isascii() else (cell.encode(errors="replace") for cell in cells))
        offsets = np.zeros(len(cells) + 1, np.int64)
        np.cumsum(np.fromiter(sizes, np.int64, len(cells)), out=offsets[1:])
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(whole.encode(errors="replace"))]
        return cls(Piece(pa.Array.from_buffers(TEXT, len(cells), buffers)))

    @classmethod
    def of_arrow(cls, *arrays: pa.Array) -> Column:
        """A column of Arrow's texts, without nulls."""
        return cls(*map(Piece.of, arrays))

    @classmethod
    def of_floats(cls, numbers: Floats) -> Column:
        """Each number in the fewest digits that give it back."""
        return cls(Piece(to_arrow(np.asarray(numbers, np.float64)).cast(TEXT)))

    @classmethod
    def repeat(cls, text: str, length: int) -> Column:
        """A column with the same text in every row."""
        return cls(Piece(cls.of([text][:length]).array, np.zeros(length, np.uint8)))

    @classmethod
    def concat(cls, parts: Sequence[Column]) -> Column:
        """The parts, one below the other. Only short pieces are copied, to join them."""
        if len(parts) == 1:
            return parts[0]
        pieces: list[Piece] = []
        for is_short, run in groupby((own for part in parts for own in part.pieces), Piece.is_short):
            alike = list(run)
            pieces += [joined(alike)] if is_short else alike
        return cls(*pieces)

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, row: int) -> str:
        row = range(len(self))[row]
        place = bisect_right(self._starts, row) - 1
        piece, row = self.pieces[place], row - self._starts[place]
        return cast(str, piece.texts[row if piece.picks is None else int(piece.picks[row])].as_py())

    @property
    def array(self) -> pa.Array:
        """Every cell, as one Arrow array."""
        return joined(self.pieces).array()

    def texts(self) -> list[str]:
        """Every cell."""
        return cast(list[str], self.array.to_pylist())

    def slice(self, start: int, stop: int) -> Column:
        """The rows from `start` to before `stop`."""
        if stop - start == len(self):
            return self
        return Column(*(piece.slice(*span) for piece, span in self._between(start, stop)))

    def chunks(self, start: int, stop: int) -> pa.ChunkedArray:
        """The same rows as Arrow arrays."""
        return pa.chunked_array([piece.array(*span) for piece, span in self._between(start, stop)], TEXT)

    def _between(self, start: int, stop: int) -> Iterator[tuple[Piece, tuple[int, int]]]:
        for piece, (first, end) in zip(self.pieces, pairwise(self._starts), strict=True):
            if first < stop and end > start:
                yield piece, (max(start, first) - first, min(stop, end) - first)

    def take(self, rows: Ints) -> Column:
        """These rows, in this order."""
        rising = len(rows) > 0 and bool((rows[1:] > rows[:-1]).all())
        if rising and rows[-1] - rows[0] == len(rows) - 1:
            return self.slice(int(rows[0]), int(rows[-1]) + 1)
        if len(self.pieces) == 1 or not len(rows):
            return Column(self.pieces[0].take(np.asarray(rows, np.intp)))
        if rising:
            return Column.concat([Column(piece.take(own)) for piece, own in self._among_pieces(rows) if len(own)])
        if len(rows) < len(self) // 8:
            # Only the few rows that are wanted are joined.
            used, places = np.unique(rows, return_inverse=True)
            return Column(joined(self.take(used).pieces).take(places))
        return Column(joined(self.pieces).take(rows))

    def _among_pieces(self, rows: Ints) -> Iterator[tuple[Piece, Ints]]:
        """Each piece with its share of some ascending rows, counted from its own start."""
        shares = np.split(rows, np.searchsorted(rows, self._starts[1:-1]))
        return ((piece, own - start) for piece, own, start in zip(self.pieces, shares, self._starts, strict=False))

    def put(self, rows: Ints, cells: Column) -> Column:
        """With other cells in these rows. The pieces that have none of them stay as they are."""
        if not len(rows):
            return self
        pieces, places = list(self.pieces), np.searchsorted(self._starts, rows, "right") - 1
        for place in np.flatnonzero(np.bincount(places)).tolist():
            own, picks = np.flatnonzero(places == place), np.arange(len(pieces[place]))
            picks[rows[own] - self._starts[place]] = len(picks) + np.arange(len(own))
            pieces[place] = joined([pieces[place], *cells.take(own).pieces]).take(picks)
        return Column(*pieces)

    def pooled(self) -> Column:
        """A column of the texts that the cells share. `spread` gives each cell what was found for its text."""
        return Column(*(Piece(piece.texts) for piece in self.pieces))

    def pooled_at(self, rows: Ints) -> Ints:
        """Where these rows' texts are among the pooled ones. The rows must ascend."""
        found, used = [], 0
        for piece, own in self._among_pieces(rows):
            found.append((own if piece.picks is None else piece.picks[own]) + np.int64(used))
            used += len(piece.texts)
        return np.concatenate(found)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each of the pooled texts, one for each cell."""
        if len(values) == len(self):
            return values
        if values.dtype == bool and not values.any():
            return np.zeros(len(self), bool)
        spread, ends = np.empty(len(self), values.dtype), list(accumulate(len(own.texts) for own in self.pieces))

        def fill(place: int) -> None:
            piece, cells = self.pieces[place], spread[self._starts[place] : self._starts[place + 1]]
            own = values[ends[place] - len(piece.texts) : ends[place]]
            if piece.picks is None:
                cells[:] = own
            elif own.dtype == bool and own.all() == own.any():
                cells[:] = own[0]
            else:
                own.take(piece.picks, out=cells, mode="clip")

        cores.each(range(len(self.pieces)), fill, len(self))
        return spread

    def _each(self, read: Callable[[pa.Array], NDArray[Any]]) -> NDArray[Any]:
        """For each pooled text."""
        pooled = [piece.texts for piece in self.pieces]
        found = cores.each(pooled, read, sum(map(len, pooled)))
        return found[0] if len(found) == 1 else np.concatenate(found)

    def _level_with(self, args: Sequence[object]) -> Column:
        """Beside another column's cells, each cell needs a text of its own."""
        return Column(Piece(self.array)) if any(isinstance(own, pa.Array) for own in args) else self

    def apply(self, function: str, *args: object, **options: object) -> Column:
        """The result of one of Arrow's text functions."""
        change = getattr(pc, function)
        return Column(*(Piece(change(own.texts, *args, **options), own.picks) for own in self._level_with(args).pieces))

    def measure(self, function: str, *args: object) -> Ints:
        """The result of one of Arrow's counting functions."""
        return self.spread(self._each(lambda texts: to_numpy(getattr(pc, function)(texts, *args), np.int64)))

    def test(self, function: str, *args: object, **options: object) -> Mask:
        """The result of one of Arrow's yes-or-no functions."""
        column, test = self._level_with(args), getattr(pc, function)
        return column.spread(column._each(lambda own: to_numpy(test(own, *args, **options).cast(pa.uint8()), np.bool_)))

    def contains(self, character: str) -> bool:
        """Whether any cell has this ASCII character."""
        return any((piece.utf8()[0] == ord(character)).any() for piece in self.pieces)

    def trimmed(self) -> Column:
        """Without stray spaces round the cells."""
        pieces = [
            Piece(pc.utf8_trim(piece.texts, _PADDING), piece.picks) if _may_be_padded(piece) else piece
            for piece in self.pieces
        ]
        return self if pieces == self.pieces else Column(*pieces)

    def floats(self) -> Floats | None:
        """Every cell as a number, or None unless all are plain numbers."""
        try:
            return self._cast(pa.float64(), np.float64)
        except pa.ArrowInvalid:
            return None

    def instants(self) -> Ints | None:
        """Every cell as nanoseconds since 1970, or None unless all are ISO times, each with a zone or each without."""
        for kind in (pa.timestamp("ns"), pa.timestamp("ns", "UTC")):
            with suppress(pa.ArrowInvalid):
                return self._cast(kind, np.int64)
        return None

    def _cast(self, kind: pa.DataType, dtype: type[Any]) -> NDArray[Any]:
        self.pieces[0].texts[:20].cast(kind)  # each bad cell is slow to fail, so look at a few first
        return self.spread(self._each(lambda texts: to_numpy(texts.cast(kind), dtype)))

    @cached_property
    def filled(self) -> Mask:
        """Which cells are not empty. Where all are, the mask takes no memory."""
        filled = [(starts := piece.utf8()[1])[1:] != starts[:-1] for piece in self.pieces]
        return everywhere(len(self)) if all(map(np.all, filled)) else self.spread(np.concatenate(filled))

    @cached_property
    def distinct(self) -> Column:
        """The cells that differ, in order of first appearance."""
        return self._encoded[1]

    @cached_property
    def _encoded(self) -> tuple[Ints, Column]:
        """Each pooled text's index among the distinct cells, and those."""
        encoded = pa.chunked_array([piece.texts for piece in self.pieces]).dictionary_encode().chunks
        if not encoded:
            return np.empty(0, np.int32), Column()
        return np.concatenate([to_numpy(own.indices, np.int32) for own in encoded]), Column(
            Piece(encoded[0].dictionary)
        )

    @property
    def coded(self) -> tuple[Ints, Column]:
        """Each cell's index among the distinct cells, and those."""
        return self.spread(self._encoded[0]), self.distinct

    def by_distinct(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each distinct cell, one for each cell."""
        return self.spread(values[self._encoded[0]])

    def respelled(self, spellings: Column) -> Column:
        """With each distinct cell written as the one in its place among `spellings`."""
        written, ends = spellings.array, np.cumsum([len(piece.texts) for piece in self.pieces])
        places = zip(self.pieces, np.split(self._encoded[0], ends[:-1]), strict=True)
        return Column(*(Piece(written.take(to_arrow(own)), piece.picks) for piece, own in places))

    def rewritten(self, pattern: str, rewrite: Callable[[str], str]) -> Column:
        """With each cell that has a match rewritten. If none does, it is this same column."""

        def change() -> Column | None:
            if not len(found := np.flatnonzero(self.distinct.test("match_substring_regex", pattern))):
                return None
            return self.respelled(self.distinct.put(found, Column.of(map(rewrite, self.distinct.take(found).texts()))))

        return self.memo(("rewritten", pattern), change) or self

    @cached_property
    def sample(self) -> list[str]:
        """Up to 200 filled cells, spread over the column."""
        size = int(np.count_nonzero(self.filled))
        places = sampled(size, 200)
        rows = places if size == len(self) else np.flatnonzero(self.filled)[places]
        return self.take(rows).texts() if len(self.pieces) == 1 else list(map(self.__getitem__, rows.tolist()))

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that depends only on this column, done once and dropped with it."""
        if key not in self._memo:
            self._memo[key] = compute()
        return cast(T, self._memo[key])

    def recall(self, work: Callable[..., T], *arguments: object) -> T:
        """`work` of this column and the arguments, done again only if those are not what they were last time."""
        known, result = cast(tuple[tuple[object, ...] | None, T], self._memo.get(work, (None, None)))
        if known is None or not all(map(_is_same, known, arguments)):
            result = work(self, *arguments)
        self._memo[work] = arguments, result
        return result


def _is_same(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one is other or np.array_equal(one, other)
    return type(one) is type(other) and one == other


@lru_cache(32)
def scalar(text: str) -> pa.Scalar:
    """A text as an argument of Arrow's functions. Arrow itself imports pandas to make one."""
    return Column.of([text]).array[0]


def any_filled(columns: Sequence[Column]) -> Mask:
    """The rows that have a cell in any of these columns, of which there is at least one."""
    filled = columns[0].filled.copy()
    for column in columns[1:]:
        if filled.all():
            break
        filled |= column.filled
    return filled


def _may_be_padded(piece: Piece) -> bool:
    data, starts = piece.utf8()
    # As signed bytes, every space and every byte of a wider character is at most 32.
    signed = data.view(np.int8)
    return bool(signed.min(initial=127) <= 32 and signed.take(np.r_[starts, starts - 1], mode="wrap").min() <= 32)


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
