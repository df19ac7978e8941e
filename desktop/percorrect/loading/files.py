"""Opening files, folders and pasted text."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial, reduce
from pathlib import Path
from typing import NamedTuple

from percorrect import formats
from percorrect.core import limits, progress
from percorrect.core.content import Content, OnDisk
from percorrect.core.errors import InputError, NoTable, OnlyAnIndex
from percorrect.core.figures import count
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.table import Table
from percorrect.document import storage
from percorrect.document.sources import File, Source
from percorrect.document.value import Document
from percorrect.document.workload import Workload
from percorrect.edits import merge
from percorrect.formats import json_text
from percorrect.importers.pieces import Origin
from percorrect.importers.registry import Reader
from percorrect.interpret.source import worth
from percorrect.interpret.values.headers import look_like_models
from percorrect.loading import exported, file_names, sources, tool_logs, version_1
from percorrect.loading.folders import below_common_folder
from percorrect.loading.samples import Sample

ENDINGS = "csv tsv txt html htm md xlsx xlsm xls ods json jsonl ndjson yaml yml parquet eval".split()  # noqa: SIM905
PASTED = "Pasted table"
_LARGE = 4 * limits.MEGABYTE


class Copied(NamedTuple):
    """What the clipboard holds. Excel's own XML has its figures in full."""

    text: str = ""
    html: str = ""
    sheet_xml: bytes = b""


def open_paths(paths: Sequence[Path]) -> Document:
    """Files and folders as one document."""
    if len(paths) == 1 and not paths[0].is_dir():
        with _opened(paths[0]) as content:
            return open_bytes(content, paths[0].name, paths[0])
    if saved := [path for path in paths if path.suffix == storage.ENDING]:
        rest = [path for path in paths if path not in saved]
        documents = [open_paths([path]) for path in saved] + ([open_paths(rest)] if rest else [])
        return reduce(lambda first, second: merge.appended(first, second).as_noted(), documents)
    files = list(dict.fromkeys(file for path in paths for file in (_walk(path) if path.is_dir() else [path])))
    limits.check(len(files), limits.FILES, "files")
    root, names = below_common_folder([file.absolute() for file in files])
    if all(file.absolute().is_relative_to(root) for file in files):
        names = file_names.short_paths(files, paths, root)
    opened: dict[str, sources.Opened] = {}
    logged: dict[str, tool_logs.Logged] = {}
    beside = cache(_parsed)
    skipped, size = [], 0
    crowd, stems = Counter(name.parts[0] for name in names), Counter(name.stem for name in names)
    for number, (file, name) in enumerate(zip(files, names, strict=True), 1):
        progress.report(f"Reading file {number:,} of {len(files):,}")
        if file.suffix == storage.ENDING:
            raise InputError(f"{file.name} is a saved document, which opens on its own.")
        reader = Reader(Origin(name.as_posix(), partial(_beside, file, beside)))
        with _opened(file) as data:
            limits.check(size := size + len(data), limits.FILE_BYTES, "bytes")
            try:
                identity, tables = _read_file(data, reader)
            except NoTable as error:
                # A folder holds more than results; a file that the user named must be one.
                if file in paths and not isinstance(error, OnlyAnIndex):
                    raise
                skipped += [name.as_posix()] if not data[:_LARGE].strip() else []
                continue
        if reader.tool:
            tasks = [piece.task for piece in reader.pieces[:2]]
            label = (
                file_names.of_folder(name, root, tasks, crowd) if len(tasks) == 1 else file_names.of_file(name, stems)
            )
            own = tool_logs.Logged(identity, reader, label)
            skipped += [] if logged.setdefault(own.file.sha256, own) is own else [name.as_posix()]
            continue
        labels = (
            file_names.of_file(name, stems),
            file_names.of_folder(name, root, file_names.only_row(tables[0]), crowd),
        )
        one = sources.Opened(identity, tables, *labels)
        if opened.setdefault(one.file.sha256 if sources.is_self_contained(tables[0]) else str(name), one) is not one:
            skipped.append(name.as_posix())
    title = paths[0].resolve().name if len(paths) == 1 else count(len(opened) + len(logged), "file")
    with _naming(title):
        found, plain = tool_logs.make_sources(list(logged.values()), list(opened.values()), title)
    found += sources.make_sources(plain, title)
    named = {name.as_posix() for file, name in zip(files, names, strict=True) if file in paths}
    usable = [source for source in found if _is_of_use(source) or source.files[0].name in named]
    if not usable or not (named or any(sources.scores(source.sheet.cells.table) for source in usable)):
        raise InputError(f"{title}: No leaderboard or run log was found in it.")
    skipped += [source.name for source in found if source not in usable]
    note = Notice(Level.CAUTION, Code.FILES_LEFT_OUT, names=skipped)
    return Document((usable[0].noting([note] if skipped else []), *usable[1:]))


def _is_of_use(source: Source) -> bool:
    own = worth(source.sheet.cells.table)
    return own.has_scores or source.beside is not None or (own.names_models and (own.has_prices or own.has_costs))


def open_bytes(data: Content, name: str, path: Path | None = None) -> Document:
    """One file's content as a document. A saved document or an exported workbook brings its assumptions."""
    limits.check(len(data), limits.FILE_BYTES, "bytes")
    with _naming(name):
        if name.lower().endswith(storage.ENDING) or storage.is_document(data[:100]):
            return storage.read(data[:], version_1.Tables)
        if data[:2] == b"PK" and (document := exported.read(data[:], name)):
            return document
    reader = Reader(Origin(name, partial(_beside, path, _parsed)))
    file, tables = _read_file(data, reader)
    return _document(tables, reader, file, _model_named_by(path) or Path(name).stem)


def open_sample(sample: Sample) -> Document:
    """A sample as a document."""
    document = open_bytes(sample.read(), sample.file)
    workloads = tuple(
        Workload(name, wrong_cost, basis="task", volume=tasks) for name, tasks, wrong_cost in sample.workloads
    )
    document = replace(document, workloads=workloads or document.workloads, budget=sample.budget)
    return document.with_source(0, replace(document.sources[0], name=sample.title))


def open_pasted(copied: Copied) -> Document:
    """What the clipboard holds. A browser's HTML is intact where its text is not; a spreadsheet's is the reverse."""
    html, text = copied.html, copied.text
    with _naming("The clipboard"):
        use_html = (
            bool(html) and not (text.strip() and is_from_spreadsheet(html)) and ("<td" in html.lower() or not text)
        )
        content, name = (html, "pasted.html") if use_html else (copied_text(copied), "")
        limits.check(len(content), limits.FILE_BYTES, "characters")
        reader = Reader(Origin(PASTED, lambda _: None))
        tables = _noted(formats.read_text(content, name, reader), reader)
        # A page that shows code or a file lays its lines out as a table.
        if use_html and text.strip() and not reader.tool and not any(map(sources.scores, tables)):
            return open_pasted(Copied(text))
    return _document(tables, reader, File.of(PASTED, content.encode(errors="replace")), PASTED)


def copied_text(copied: Copied) -> str:
    """The clipboard's plain text, with a spreadsheet's figures unrounded."""
    if not (copied.sheet_xml or is_from_spreadsheet(copied.html)):
        return copied.text
    from percorrect.formats import copied_cells

    if 0 < len(copied.sheet_xml) <= limits.MARKUP_BYTES:
        return copied_cells.from_spreadsheet_xml(copied.sheet_xml, copied.text)
    return copied_cells.unrounded(copied.html, copied.text) if len(copied.html) <= limits.MARKUP_BYTES else copied.text


def is_from_spreadsheet(html: str) -> bool:
    """Whether clipboard HTML was written by Excel, LibreOffice or Google Sheets."""
    head = html[:4000].lower()
    return any(mark in head for mark in ("office:excel", "excel.sheet", "libreoffice", "google-sheets-html-origin"))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(str(error) if str(error).startswith(name) else f"{name}: {error}") from error


@contextmanager
def _opened(path: Path) -> Iterator[Content]:
    """A large file is read as it is needed. A pipe cannot be."""
    name = path.name or str(path)
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            with _naming(name):
                limits.check(size, limits.FILE_BYTES, "bytes")
            yield OnDisk(file, size) if size > _LARGE else file.read(-1 if path.is_file() else limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name}: {os.strerror(error.errno) if error.errno else error}.") from error


def _read_file(data: Content, reader: Reader) -> tuple[File, list[Table]]:
    """A large file's checksum is worked out meanwhile, on another core."""
    if len(data) <= _LARGE:
        return File.of(reader.origin.name, data), _tables(data, reader)
    beside = ThreadPoolExecutor(1)
    file = beside.submit(File.of, reader.origin.name, data)
    # If reading fails or is cancelled, closing the file ends that thread too.
    beside.shutdown(wait=False)
    tables = _tables(data, reader)
    with _naming(reader.origin.name):
        return file.result(), tables


def _model_named_by(path: Path | None) -> str:
    """The nearest of a file's name and its folders' that is a well-known model's, or ""."""
    names = [path.stem, *(folder.name for folder in path.absolute().parents[:3])] if path else []
    return next((name for name in names if look_like_models([name])), "")


def _document(tables: list[Table], reader: Reader, file: File, label: str) -> Document:
    if reader.tool:
        with _naming(file.name):
            return Document(tuple(tool_logs.make_sources([tool_logs.Logged(file, reader, label)], [], file.name)[0]))
    opened = sources.Opened(file, tables, label, label)
    return Document(tuple(sources.make_sources([opened], file.name)))


def _tables(data: Content, reader: Reader) -> list[Table]:
    """A file's tables. If it is a tool's, the reader has its content instead."""
    name = reader.origin.name
    progress.report(f"Reading {name}")
    with _naming(name):
        if name.lower().endswith(".eval"):
            from percorrect.importers import inspect_ai

            reader.tabulate(inspect_ai.unpack(data[:]))
            if not reader.tool:
                raise InputError("It is not an Inspect log: its header names no task and model.")
            return []
        return _noted(formats.read_bytes(data, name, reader), reader)


def _noted(tables: list[Table], reader: Reader) -> list[Table]:
    """The same tables, once the reader has seen whether they are a tool's export, and what was wrong with them."""
    reader.take_export(tables[0])
    reader.origin.notes += tables[0].notes
    return tables


def _beside(path: Path | None, parse: Callable[[Path], object], name: str) -> object:
    """What a tool records about a whole run, in a file beside a trial's or just above it."""
    nearby = (folder / name for folder in path.absolute().parents[:3]) if path else ()
    return next((parse(file) for file in nearby if file.is_file()), None)


def _parsed(path: Path) -> object:
    with _opened(path) as data:
        return json_text.parse(data[:].decode(errors="replace"))


def _walk(folder: Path) -> Iterator[Path]:
    """A folder's data files. A trial or run folder gives only its results, not its transcripts and settings."""
    for parent, folders, names in os.walk(folder):
        progress.report(f"Looking through {folder.name}")
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if "results.json" in names and ("run_metadata.json" in names or "panes" in folders):
            folders.clear()
            names = ["results.json"]
        elif "result.json" in names and ("config.json" in names or "agent" in folders):
            folders[:] = [name for name in folders if name not in {"agent", "verifier", "artifacts", "steps"}]
            names = ["result.json"]
        for name in sorted(names):
            ending = Path(name).suffix[1:].lower()
            if ending in ENDINGS and ending != "txt" and not name.startswith((".", "~$")):
                yield Path(parent, name)
