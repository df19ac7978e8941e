"""The `.percorrect` file: a zip of one JSON description and a Parquet file for each table.

`docs/documents.md` specifies it. A change to what is written needs a new VERSION and a migration here.
"""

import dataclasses
import json
import math
import types
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from percorrect.core import archive, atomic, limits, progress
from percorrect.core.errors import InputError
from percorrect.core.roles import Role
from percorrect.core.table import TEXT, Column, Table
from percorrect.document.value import Cells, Document

ENDING = ".percorrect"
VERSION = 1
_DESCRIPTION = "percorrect.json"


def is_document(data: bytes) -> bool:
    """Whether these bytes start as a saved document does."""
    return data.startswith(b"PK") and data.startswith(_DESCRIPTION.encode(), 30)


def write(document: Document, path: Path) -> None:
    """Save a document, all or nothing."""
    import pyarrow.parquet

    tables: list[tuple[Column, ...]] = []
    description = {"format": "percorrect", "version": VERSION, "document": _plain(document, tables)}
    with atomic.replacing(path) as file, archive.Archive(file, "w") as saved:
        saved.writestr(_DESCRIPTION, json.dumps(description, allow_nan=False))
        for number, columns in enumerate(tables):
            progress.report(f"Saving {path.name}")
            table = pa.Table.from_arrays([column.array for column in columns], [str(n) for n in range(len(columns))])
            packed = pa.BufferOutputStream()
            pyarrow.parquet.write_table(table, packed, compression="zstd", write_statistics=False)
            saved.writestr(f"tables/{number}.parquet", memoryview(packed.getvalue()).cast("B"))


def read(data: bytes) -> Document:
    """The document in a saved file."""
    with archive.opened(data, "percorrect document") as saved:
        description = json.loads(saved.read(_DESCRIPTION))
        try:
            if description["version"] > VERSION:
                raise InputError(
                    f"It was saved by a newer percorrect (format {description['version']}; this one reads up to "
                    f"{VERSION}). Upgrade to open it."
                )
            document: Document = _build(Document, description["document"], saved)
            _check(document)
        except (TypeError, AttributeError, pa.ArrowException) as error:
            raise ValueError from error
    return document


def _plain(value: Any, tables: list[tuple[Column, ...]]) -> Any:
    """A value as JSON's types. A table's cells go to `tables`, and their index stands in for them."""
    if dataclasses.is_dataclass(value):
        parts = {item.name: getattr(value, item.name) for item in dataclasses.fields(value)}
        if isinstance(value, Table):
            parts["columns"] = len(tables)
            tables.append(value.columns)
        return {name: _plain(part, tables) for name, part in parts.items()}
    if isinstance(value, Mapping):
        return {str(key): _plain(part, tables) for key, part in value.items()}
    if isinstance(value, tuple | frozenset):
        return [_plain(part, tables) for part in (value if isinstance(value, tuple) else sorted(value))]
    return value


def _build(kind: Any, value: Any, saved: archive.Archive) -> Any:
    """The value that the annotation `kind` describes. Anything else in the file is a TypeError."""
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if kind == tuple[Column, ...]:
        return _columns(saved.read(f"tables/{value:d}.parquet"))
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        return kind(**{name: _build(hints[name], part, saved) for name, part in value.items()})
    if origin in (types.UnionType, typing.Union):
        return None if value is None else _build(args[0], value, saved)
    if origin is Mapping:
        return {args[0](key): _build(args[1], part, saved) for key, part in value.items()}
    if origin in (tuple, frozenset) and isinstance(value, list):
        return origin(_build(args[0], part, saved) for part in value)
    if origin is typing.Literal and value in args:
        return value
    if kind is float and isinstance(value, int | float) and math.isfinite(value):
        return float(value)
    if kind is not float and type(value) is kind:
        return value
    raise TypeError(kind)


def _columns(packed: bytes) -> tuple[Column, ...]:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.BufferReader(packed))
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    columns = [column.combine_chunks() for column in file.read().columns]
    if any(column.type != TEXT or column.null_count for column in columns):
        raise TypeError(Column)
    return tuple(map(Column, columns))


def _check(document: Document) -> None:
    """Refuse parts that have the right types but do not fit together."""
    given = document.assumptions
    sound = bool(document.sources) and given.wrong_cost >= 0 and 0 < given.confidence < 1
    for source in document.sources:
        sound &= 0 <= source.chosen < len(source.sheets)
        sound &= all(_fits(sheet.cells) and all(map(Role, sheet.roles.values())) for sheet in source.sheets)
    if not sound:
        raise ValueError


def _fits(cells: Cells) -> bool:
    rows, columns = cells.size
    limits.check_shape(rows, len(cells.columns))
    return (
        len(cells.table.headers) == len(cells.table.columns) <= columns
        and len(cells.table) <= rows
        and len(cells) <= rows
        and all(0 <= start < stop <= rows for start, stop in cells.rows)
        and all(0 <= column < columns for column in cells.columns)
        and all(-1 <= row < rows for edits in cells.edits.values() for row in edits)
    )
