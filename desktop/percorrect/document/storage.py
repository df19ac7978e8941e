"""The `.percorrect` file: a zip of one JSON description and a Parquet file for each table."""

import json
from functools import cache, partial
from pathlib import Path

import pyarrow as pa

from percorrect.core import archive, atomic, limits, progress
from percorrect.core.errors import InputError
from percorrect.core.table import TEXT, Column
from percorrect.document import migrations, schema
from percorrect.document.schema import VERSION, Columns
from percorrect.document.value import Document

ENDING = ".percorrect"
_DESCRIPTION = "percorrect.json"


def is_document(data: bytes) -> bool:
    """Whether these bytes start as a saved document does."""
    return data.startswith(b"PK") and data.startswith(_DESCRIPTION.encode(), 30)


def write(document: Document, path: Path) -> None:
    """Write a document as it is, all or nothing. `edits.saving.write` first takes out what must not be saved."""
    import pyarrow.parquet

    tables: dict[Columns, int] = {}
    described = schema.describe(document, lambda columns: tables.setdefault(columns, len(tables)))
    description = {"format": "percorrect", "version": VERSION, "document": described}
    with atomic.replacing(path) as file, archive.Archive(file, "w") as saved:
        saved.writestr(_DESCRIPTION, json.dumps(description, allow_nan=False))
        for columns, number in tables.items():
            progress.report(f"Saving {path.name}")
            table = pa.Table.from_arrays([column.array for column in columns], [str(n) for n in range(len(columns))])
            packed = pa.BufferOutputStream()
            pyarrow.parquet.write_table(table, packed, compression="zstd", write_statistics=False)
            saved.writestr(f"tables/{number}.parquet", memoryview(packed.getvalue()).cast("B"))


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
    columns = [column.combine_chunks() for column in file.read().columns]
    if any(column.type != TEXT or column.null_count for column in columns):
        raise TypeError(Column)
    return tuple(map(Column, columns))
