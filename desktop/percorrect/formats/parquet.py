"""Parquet."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet

from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.core.table import Column, Table
from percorrect.formats import arrow_tables


def read(data: bytes) -> list[Table]:
    """The file's one table, with structs flattened and lists left out."""
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        limits.check(unpacked, limits.UNPACKED_BYTES, "bytes unpacked")
        columns = [
            (name, _cells(column))
            for name, column in arrow_tables.flattened(file.read()).items()
            if not (pa.types.is_nested(column.type) or "binary" in str(column.type))
        ]
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("It is a damaged or cut-off Parquet file.") from error
    return [Table(tuple(name for name, _ in columns), tuple(column for _, column in columns), typed=True)]


def _cells(values: pa.ChunkedArray) -> Column:
    cells = arrow_tables.as_text(values).trimmed()
    # Arrow gives an exponent to numbers as small as a time in milliseconds, which would then not read as a date.
    is_large = pa.types.is_floating(values.type) and cells.contains("+")
    return cells.rewritten(r"e\+1[0-5]$", lambda text: f"{Decimal(text):f}") if is_large else cells
