"""Long JSON Lines of plain records, read at Arrow's speed where that gives the cells that Python's parser would."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from percorrect.core import cores, limits, progress
from percorrect.core.notices import Notice
from percorrect.core.pieces import TEXT
from percorrect.core.table import CUT_OFF, Column, Table, stack
from percorrect.formats import arrow_tables, colours
from percorrect.formats.text import Text, composed

# Arrow keeps a number's value and not its spelling, which would make one model of 4.1 and 4.10.
_SPARE_ZERO = r":\s*-?\d+\.\d+0\s*[,}]"
_LARGEST_EXACT = 2**53
# With more new keys than this after the first lines, keys are names, as of tests.
_MOST_NEW_COLUMNS = 50


class _Irregular(Exception):
    """The lines need Python's parser."""


def read(text: Text, head: bytes, sample: Table) -> Table | None:
    """The one table of all the lines, or None. `sample` is what Python's parser made of the first ones, in `head`."""
    notes: list[Notice] = []
    parts: list[Table] = []
    headers, lines = dict.fromkeys(sample.headers), 0
    try:
        first = _parsed(head, [])
        tabulate = partial(_table, texts=_text_fields(first.schema), transcripts=_transcripts(first))
        if not _agree(tabulate(head), sample):
            return None
        for _, part in cores.ahead(_whole_lines(text.pieces(), notes), tabulate):
            limits.check(lines := lines + len(part), limits.ROWS, "rows")
            progress.report(f"Reading line {lines:,}")
            parts.append(part)
            headers |= dict.fromkeys(part.headers)
            if len(headers) > len(sample.headers) + _MOST_NEW_COLUMNS:
                return None
    except (pa.ArrowException, _Irregular):
        return None
    whole = stack(parts)
    columns = dict(zip(whole.headers, whole.columns, strict=True))
    limits.check_shape(len(whole), len(columns))
    return Table(tuple(headers), tuple(map(columns.__getitem__, headers)), sample.name, tuple(notes), typed=True)


def _whole_lines(pieces: Iterator[bytes], notes: list[Notice]) -> Iterator[bytes]:
    """The pieces, without a last line that was cut off."""
    piece = next(pieces)
    for following in pieces:
        if following and not following.isspace():
            yield piece
            piece = following
    if not (piece := piece.rstrip()).endswith(b"}"):
        notes.append(CUT_OFF)
        piece = piece.rpartition(b"\n")[0]
    if piece:
        yield piece


def _parsed(piece: bytes, texts: list[pa.Field]) -> pa.Table:
    return pyarrow.json.read_json(
        pa.py_buffer(piece),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(piece) + 1),
        pyarrow.json.ParseOptions(explicit_schema=pa.schema(texts)),
    )


def _text_fields(fields: Iterable[pa.Field]) -> list[pa.Field]:
    """The fields that hold text, stated as such, since Arrow would respell those that look like dates."""
    found = []
    for field in fields:
        if pa.types.is_struct(field.type) and (inner := _text_fields(field.type)):
            found.append(field.with_type(pa.struct(inner)))
        elif pa.types.is_timestamp(field.type) or pa.types.is_string(field.type):
            found.append(field.with_type(pa.string()))
    return found


def _transcripts(table: pa.Table) -> set[str]:
    """The columns with lists of records."""
    columns = arrow_tables.flattened(table).items()
    return {name for name, own in columns if pa.types.is_list(own.type) and pa.types.is_nested(own.type.value_type)}


def _table(piece: bytes, texts: list[pa.Field], transcripts: set[str]) -> Table:
    """`texts` and `transcripts` are those of the first lines, where the lists of records were found to be no tables."""
    span = pa.py_buffer(np.array([0, len(piece)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, span, pa.py_buffer(piece)])
    if pc.match_substring_regex(whole, _SPARE_ZERO)[0].as_py():
        raise _Irregular
    table = _parsed(piece, texts)
    if any(pa.types.is_timestamp(own.type) for own in arrow_tables.flattened(table).values()):
        table = _parsed(piece, _text_fields(table.schema))
    if _transcripts(table) - transcripts:
        raise _Irregular
    columns = {}
    for name, values in arrow_tables.flattened(table).items():
        if name not in transcripts:
            cells = composed(colours.removed_from_cells(arrow_tables.as_text(_scalars(values))).trimmed())
            if not pa.types.is_list(values.type) or cells.filled.any():
                columns[name.strip()] = cells
    return Table(tuple(columns), tuple(columns.values()), typed=True)


def _scalars(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """With a list's items joined."""
    if pa.types.is_floating(values.type) and (pc.max(pc.abs(values)).as_py() or 0) >= _LARGEST_EXACT:
        raise _Irregular
    if not pa.types.is_list(values.type):
        return values
    if pc.list_flatten(values).null_count or pa.types.is_timestamp(values.type.value_type):
        raise _Irregular
    return pc.binary_join(values.cast(pa.large_list(TEXT)), Column.of([", "]).array[0])


def _agree(table: Table, sample: Table) -> bool:
    """Whether both have the same columns, and in them the same texts or numbers."""
    own = dict(zip(table.headers, table.columns, strict=True))
    if own.keys() != set(sample.headers) or len(table) != len(sample):
        return False
    for header, expected in zip(sample.headers, sample.columns, strict=True):
        rows = np.flatnonzero(own[header].test("not_equal", expected.array))
        one, other = own[header].take(rows).floats(), expected.take(rows).floats()
        if len(rows) and (one is None or other is None or (one != other).any()):
            return False
    return True
