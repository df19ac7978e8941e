"""Parquet."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.core.table import TEXT, Column, Table


def read(data: bytes) -> list[Table]:
    """The file's one table, with structs flattened and lists left out."""
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        limits.check(unpacked, limits.UNPACKED_BYTES, "bytes unpacked")
        table = file.read()
        while any(pa.types.is_struct(kind) for kind in table.schema.types):
            table = table.flatten()
        blank = Column.of([""]).array[0]
        columns = [
            (name, Column(pc.coalesce(pc.cast(column, TEXT).combine_chunks(), blank)).trimmed())
            for name, column in zip(table.column_names, table.columns, strict=True)
            if not (pa.types.is_nested(column.type) or "binary" in str(column.type))
        ]
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("It is a damaged or cut-off Parquet file.") from error
    return [Table(tuple(name for name, _ in columns), tuple(column for _, column in columns), typed=True)]
