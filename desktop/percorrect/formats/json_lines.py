"""Long JSON Lines of plain records, read at Arrow's speed where that gives the cells that Python's parser would."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from percorrect.core import cores, limits, progress
from percorrect.core.notices import Notice
from percorrect.core.pieces import TEXT, to_arrow, to_numpy
from percorrect.core.table import CUT_OFF, Column, Table, scalar, stack
from percorrect.formats import arrow_tables, colours
from percorrect.formats.text import Text, composed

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
    # A key that is null at first can turn out to hold objects, and then has no column of its own.
    order = tuple(header for header in headers if header in columns)
    return Table(order, tuple(map(columns.__getitem__, order)), sample.name, tuple(notes), typed=True)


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
    table = _parsed(piece, texts)
    if any(pa.types.is_timestamp(own.type) for own in arrow_tables.flattened(table).values()):
        table = _parsed(piece, _text_fields(table.schema))
    if _transcripts(table) - transcripts:
        raise _Irregular
    columns = {}
    for name, values in arrow_tables.flattened(table).items():
        if name not in transcripts:
            cells = _as_written(piece, name, values) if pa.types.is_floating(values.type) else _cells(values)
            if not pa.types.is_list(values.type) or cells.filled.any():
                columns[name.strip()] = cells
    return Table(tuple(columns), tuple(columns.values()), typed=True)


def _cells(values: pa.ChunkedArray) -> Column:
    """With a list's items joined."""
    if pa.types.is_primitive(values.type):
        return arrow_tables.as_text(values)
    if pa.types.is_list(values.type):
        items = pc.list_flatten(values)
        if items.null_count or pa.types.is_timestamp(items.type) or pa.types.is_floating(items.type):
            raise _Irregular
        values = pc.binary_join(values.cast(pa.large_list(TEXT)), scalar(", "))
    return composed(colours.removed_from_cells(arrow_tables.as_text(values)).trimmed())


def _as_written(piece: bytes, name: str, values: pa.ChunkedArray) -> Column:
    """Arrow keeps a number's value only, which would make one model of 4.1 and 4.10. So its spelling is looked up."""
    key = re.escape(name.rpartition(".")[2].encode())
    found = re.findall(rb'"%b"\s*:\s*(-?\d[\d.eE+-]*)' % key, piece)
    listed = Column.of([b" ".join(found).decode()]).array
    written, numbers = pc.split_pattern(listed, " ").flatten(), values.combine_chunks()
    # The same key may stand elsewhere in the records too.
    if not written.cast(pa.float64()).equals(numbers.drop_null()):
        raise _Irregular
    if numbers.null_count:
        is_given = to_numpy(numbers.is_valid().cast(pa.uint8()), np.bool_)
        written = pa.concat_arrays([Column.of([""]).array, written]).take(to_arrow(np.cumsum(is_given) * is_given))
    return arrow_tables.as_text(pa.chunked_array([written]))


def _agree(table: Table, sample: Table) -> bool:
    """Whether both have the same cells under the same headers."""
    own = dict(zip(table.headers, table.columns, strict=True))
    expected = zip(sample.headers, sample.columns, strict=True)
    return own.keys() == set(sample.headers) and all(own[name].array.equals(cells.array) for name, cells in expected)
