"""One file's bytes as tables, or as a tool's attempts."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from percorrect import formats
from percorrect.core import limits, progress
from percorrect.core.content import Content, OnDisk
from percorrect.core.errors import InputError
from percorrect.core.table import Table
from percorrect.document.sources import File
from percorrect.formats import json_text
from percorrect.importers.pieces import Origin
from percorrect.importers.registry import Reader

ENDINGS = "csv tsv txt html htm md xlsx xlsm xls ods json jsonl ndjson yaml yml parquet eval".split()  # noqa: SIM905
LARGE = 4 * limits.MEGABYTE


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Start each complaint with the name of what it is about."""
    try:
        yield
    except InputError as error:
        raise type(error)(str(error) if str(error).startswith(name) else f"{name}: {error}") from error


@contextmanager
def opened(path: Path) -> Iterator[Content]:
    """A large file is read as it is needed. A pipe cannot be."""
    name = path.name or str(path)
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            with naming(name):
                limits.check(size, limits.FILE_BYTES, "bytes")
            yield OnDisk(file, size) if size > LARGE else file.read(-1 if path.is_file() else limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name}: {os.strerror(error.errno) if error.errno else error}.") from error


def read_file(data: Content, reader: Reader, *, checksum: bool = True) -> tuple[File, list[Table]]:
    """A large file's checksum is worked out meanwhile, on another core."""
    if not checksum:
        return File(reader.origin.name, ""), _tables(data, reader)
    if len(data) <= LARGE:
        return File.of(reader.origin.name, data), _tables(data, reader)
    beside = ThreadPoolExecutor(1)
    file = beside.submit(File.of, reader.origin.name, data)
    # If reading fails or is cancelled, closing the file ends that thread too.
    beside.shutdown(wait=False)
    tables = _tables(data, reader)
    with naming(reader.origin.name):
        return file.result(), tables


def _tables(data: Content, reader: Reader) -> list[Table]:
    """A file's tables. If it is a tool's, the reader has its content instead."""
    name = reader.origin.name
    progress.report(f"Reading {name}")
    with naming(name):
        if name.lower().endswith(".eval"):
            from percorrect.importers import inspect_ai

            reader.tabulate(inspect_ai.unpack(data[:]))
            if not reader.tool:
                raise InputError("It is not an Inspect log: its header names no task and model.")
            return []
        return noted(formats.read_bytes(data, name, reader), reader)


def noted(tables: list[Table], reader: Reader) -> list[Table]:
    """The same tables, once the reader has seen whether they are a tool's export, and what was wrong with them."""
    reader.take_export(tables[0])
    reader.origin.notes += tables[0].notes
    return tables


def reader_of(name: str, path: Path | None, parse: Callable[[Path], object] | None = None) -> Reader:
    """For a file that goes by this name. `parse` gives the content of a JSON file near it."""
    return Reader(Origin(name, partial(_beside, path, parse or parsed)))


def _beside(path: Path | None, parse: Callable[[Path], object], name: str) -> object:
    """What a tool records about a whole run, in a file beside a trial's or just above it."""
    nearby = (folder / name for folder in path.absolute().parents[:3]) if path else ()
    return next((parse(file) for file in nearby if file.is_file()), None)


def parsed(path: Path) -> object:
    """A JSON file's content."""
    with opened(path) as data:
        return json_text.parse(data[:].decode(errors="replace"))
