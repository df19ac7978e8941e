"""Parquet."""

import pyarrow as pa
import pyarrow.parquet

from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.core.table import Table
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
            (name, arrow_tables.as_text(column).trimmed())
            for name, column in arrow_tables.flattened(file.read()).items()
            if not (pa.types.is_nested(column.type) or "binary" in str(column.type))
        ]
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("It is a damaged or cut-off Parquet file.") from error
    return [Table(tuple(name for name, _ in columns), tuple(column for _, column in columns), typed=True)]
