"""The rows of CSV and JSON, a column at a time: a large ranking has millions of cells, too many for a loop.

Each cell is written with the comma that follows it, which lets orjson's list of numbers serve as a column as it is.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from percorrect.core import progress
from percorrect.core.pieces import TEXT
from percorrect.core.table import Column, scalar
from percorrect.report.column import Kind, are_known

JSON_OPTIONS = orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY
_ROWS_AT_ONCE = 4000
# Outside this range Python writes a float with an exponent, and orjson does so differently.
_SMALLEST_PLAIN, _LARGEST_PLAIN = 1e-4, 1e16
# Before a record of a list, and before a key of such a record.
_RECORD, _KEY = "\n    ", "\n      "


class Field:
    """One key's unrounded values. Yes or no is true or false, and counts are whole unless one of them is not."""

    def __init__(self, values: NDArray[Any], kind: Kind = Kind.TEXT) -> None:
        self._kind, self._is_known = kind, are_known(values)
        if values.dtype == object:
            self._values = np.where(self._is_known, values, np.array(None))
        else:
            numbers = np.where(self._is_known, values, 0)
            is_whole = kind is Kind.COUNT and not (numbers % 1).any()
            self._values = numbers.astype(bool if kind is Kind.YES_NO else np.int64 if is_whole else float)

    def in_json(self, part: slice) -> Column | str:
        """Some rows' cells, or the one that they all have."""
        values, is_known = self._values[part], self._is_known[part]
        if not is_known.any():
            return "null,"
        if self._kind is Kind.PERCENTS:
            lists = (orjson.dumps(own, option=JSON_OPTIONS).decode() for own in values)
            return Column.of(own.replace("\n", _KEY) + "," for own in lists)
        if values.dtype == object:
            # A text can hold a comma, but its line breaks are escaped.
            lines = orjson.dumps([*values.tolist(), None], option=JSON_OPTIONS).decode().split("\n  ")
            return Column.of(lines[1:-1])
        return _or_else(_numbers(values), is_known, "null,")

    def in_csv(self, part: slice, quoted: Callable[[str], str]) -> Column | str:
        """The same, with texts passed through `quoted`."""
        values, is_known = self._values[part], self._is_known[part]
        if not is_known.any():
            return ","
        if self._kind is Kind.PERCENTS:
            return Column.of(" ".join(map(str, shares or ())) + "," for shares in values)
        if values.dtype == object:
            texts = values.tolist()
            written = {text: quoted(text or "") + "," for text in set(texts)}
            return Column.of(map(written.__getitem__, texts))
        cells = _numbers(values)
        if values.dtype == float:
            odd = np.flatnonzero((values != 0) & ((abs(values) < _SMALLEST_PLAIN) | (abs(values) >= _LARGEST_PLAIN)))
            cells = cells.put(odd, Column.of(f"{number!r}," for number in values[odd].tolist()))
        return _or_else(cells, is_known, ",")


def csv_lines(fields: Sequence[Field | str], size: int, quoted: Callable[[str], str]) -> Iterator[str]:
    """The lines under the header, many at a time. A text in place of a field is the same on every line."""
    for part in _parts(size):
        cells = [quoted(field) + "," if isinstance(field, str) else field.in_csv(part, quoted) for field in fields]
        yield _joined([*cells[:-1], _without_comma(cells[-1]), "\n"])


def json_list(fields: Mapping[str, Field], size: int) -> Iterator[str]:
    """A list of records in pieces, laid out as orjson does when it is a value of the outermost object."""
    yield "["
    for part in _parts(size):
        keyed = [own for key, field in fields.items() for own in (f'{_KEY}"{key}": ', field.in_json(part))]
        records = _joined([f",{_RECORD}{{", *keyed[:-1], _without_comma(keyed[-1]), f"{_RECORD}}}"])
        yield records if part.start else records.removeprefix(",")
    yield "\n  ]" if size else "]"


def _parts(size: int) -> Iterator[slice]:
    for start in range(0, size, _ROWS_AT_ONCE):
        progress.report(f"Writing row {start + 1:,} of {size:,}")
        yield slice(start, start + _ROWS_AT_ONCE)


def _numbers(values: NDArray[Any]) -> Column:
    listed = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    offsets = np.zeros(len(values) + 1, np.int64)
    offsets[1:] = np.flatnonzero(np.frombuffer(listed, np.uint8) == ord(",")) + 1
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(listed)]
    return Column.of_arrow(pa.Array.from_buffers(TEXT, len(values), buffers))


def _without_comma(cells: Column | str) -> Column | str:
    return cells[:-1] if isinstance(cells, str) else cells.apply("utf8_slice_codeunits", 0, -1)


def _or_else(cells: Column, is_known: NDArray[np.bool_], unknown: str) -> Column:
    rows = np.flatnonzero(~is_known)
    return cells.put(rows, Column.repeat(unknown, len(rows)))


def _joined(parts: Sequence[Column | str]) -> str:
    """Each row's parts end to end, and the rows likewise. At least one part is a column."""
    arguments, constant = [], ""
    for part in parts:
        if isinstance(part, str):
            constant += part
        else:
            arguments += [scalar(constant), part.array] if constant else [part.array]
            constant = ""
    rows = pc.binary_join_element_wise(*arguments, scalar(constant), scalar(""))
    _, offsets, data = rows.buffers()
    return str(memoryview(data)[: np.frombuffer(offsets, np.int64)[len(rows)]], "utf-8")
