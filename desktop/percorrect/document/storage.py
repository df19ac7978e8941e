"""The `.percorrect` file: a zip of one JSON description and a Parquet file for each table."""

import json
from functools import cache, partial
from pathlib import Path

import pyarrow as pa

from percorrect.core import archive, atomic, cores, limits, progress
from percorrect.core.errors import InputError
from percorrect.core.pieces import TEXT
from percorrect.core.table import Column
from percorrect.document import migrations, schema
from percorrect.document.schema import VERSION, Columns
from percorrect.document.value import Document
from percorrect.formats import arrow_tables

ENDING = ".percorrect"
_DESCRIPTION = "percorrect.json"
_GROUP_ROWS = 250_000


def is_document(data: bytes) -> bool:
    """Whether these bytes start as a saved document does."""
    return data.startswith(b"PK") and data.startswith(_DESCRIPTION.encode(), 30)


def write(document: Document, path: Path) -> None:
    """Write a document as it is, all or nothing. `edits.saving.write` first takes out what must not be saved."""
    tables: dict[Columns, int] = {}
    described = schema.describe(document, lambda columns: tables.setdefault(columns, len(tables)))
    description = {"format": "percorrect", "version": VERSION, "document": described}
    with atomic.replacing(path) as file, archive.Archive(file, "w") as saved:
        saved.writestr(_DESCRIPTION, json.dumps(description, allow_nan=False))
        for columns, number in tables.items():
            saved.writestr(f"tables/{number}.parquet", memoryview(_packed(columns, path.name)).cast("B"))


def _packed(columns: Columns, name: str) -> pa.Buffer:
    import pyarrow.parquet

    fields, packed = pa.schema([(str(n), TEXT) for n in range(len(columns))]), pa.BufferOutputStream()
    size = len(columns[0]) if columns else 0

    def group(start: int) -> list[pa.ChunkedArray]:
        return [column.chunks(start, start + _GROUP_ROWS) for column in columns]

    with pyarrow.parquet.ParquetWriter(packed, fields, compression="zstd", write_statistics=False) as writer:
        for _, cells in cores.ahead(range(0, size, _GROUP_ROWS), group):
            progress.report(f"Saving {name}")
            writer.write_table(pa.Table.from_arrays(cells, schema=fields))
    return packed.getvalue()


def read(data: bytes, interpreter: migrations.Interpreter) -> Document:
    """The document in a saved file of any version so far."""
    with archive.opened(data, "percorrect document") as saved:
        description = json.loads(saved.read(_DESCRIPTION))
        version, fetch = description["version"], cache(partial(_columns, saved))
        if version > VERSION:
            raise InputError(
                f"It was saved by a newer percorrect (format {version}; this one reads up to {VERSION}). "
                "Upgrade to open it."
            )
        try:
            if version == 1:
                return migrations.from_version_1(description["document"], fetch, interpreter)
            return schema.build(description["document"], fetch)
        except pa.ArrowException as error:
            raise ValueError from error


def _columns(saved: archive.Archive, number: int) -> Columns:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.BufferReader(saved.read(f"tables/{number}.parquet")))
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    if any(kind != TEXT for kind in file.schema_arrow.types):
        raise TypeError(Column)
    groups: list[list[Column]] = []
    for group in range(file.num_row_groups):
        progress.report("Reading the saved tables")
        arrays = file.read_row_group(group).columns
        if any(array.null_count for array in arrays):
            raise TypeError(Column)
        groups.append(list(map(arrow_tables.as_text, arrays)))
    return tuple(Column.concat([own[place] for own in groups]) for place in range(file.metadata.num_columns))
