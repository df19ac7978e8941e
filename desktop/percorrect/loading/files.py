"""Opening files, folders and pasted text."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from percorrect import formats
from percorrect.core import limits, progress
from percorrect.core.errors import InputError, NoTable
from percorrect.core.figures import count, listing
from percorrect.core.table import Table
from percorrect.document import storage
from percorrect.document.value import Document, File, Logs, Source
from percorrect.formats import json_text
from percorrect.importers import inspect_log, tools
from percorrect.interpret.values.headers import look_like_models
from percorrect.loading import exported, sources

ENDINGS = "csv tsv txt html htm md xlsx xlsm xls ods json jsonl ndjson yaml yml parquet eval".split()  # noqa: SIM905
PASTED = "Pasted table"
_RUN_METADATA = "run_metadata.json"


def open_paths(paths: Sequence[Path]) -> Document:
    """Files and folders as one document."""
    if len(paths) == 1 and not paths[0].is_dir():
        return open_bytes(_read(paths[0]), paths[0].name, paths[0])
    files = list(dict.fromkeys(file for path in paths for file in (_walk(path) if path.is_dir() else [path])))
    limits.check(len(files), limits.FILES, "files")
    root = Path(os.path.commonpath([file.absolute().parent for file in files])) if files else Path()
    names = [file.absolute().relative_to(root) for file in files]
    opened: dict[str, sources.Opened] = {}
    skipped, size = [], 0
    crowd, stems = Counter(name.parts[0] for name in names), Counter(name.stem for name in names)
    for number, (file, name) in enumerate(zip(files, names, strict=True), 1):
        progress.report(f"Reading file {number:,} of {len(files):,}")
        data = _read(file)
        limits.check(size := size + len(data), limits.FILE_BYTES, "bytes")
        if file.suffix == storage.ENDING:
            raise InputError(f"{file.name} is a saved document, which opens on its own.")
        try:
            tables = _tables(data, name.as_posix(), file)
        except NoTable:
            # A folder holds more than results; a file that the user named must be one.
            if file in paths:
                raise
            skipped += [name.as_posix()] if not data.strip() else []
            continue
        labels = _file_label(name, stems), _folder_label(name, root, tables[0], crowd)
        one = sources.Opened(File.of(name.as_posix(), data), tables, *labels)
        if opened.setdefault(one.file.sha256 if sources.is_self_contained(tables[0]) else str(name), one) is not one:
            skipped.append(name.as_posix())
    title = paths[0].resolve().name if len(paths) == 1 else count(len(opened), "file")
    found = sources.make_sources(list(opened.values()), title)
    named = {name.as_posix() for file, name in zip(files, names, strict=True) if file in paths}
    usable = [source for source in found if sources.scores(source.sheet.cells.table) or source.files[0].name in named]
    if not usable:
        raise InputError(f"{title}: No leaderboard or run log was found in it.")
    skipped += [source.name for source in found if source not in usable]
    note = f"Left out as a copy, or for having no results: {listing(skipped)}."
    return Document((_with_note(usable[0], note) if skipped else usable[0], *usable[1:]))


def open_bytes(data: bytes, name: str, path: Path | None = None) -> Document:
    """One file's content as a document. A saved document or an exported workbook brings its assumptions."""
    limits.check(len(data), limits.FILE_BYTES, "bytes")
    with _naming(name):
        if name.lower().endswith(storage.ENDING) or storage.is_document(data):
            return storage.read(data)
        if document := exported.read(data, name):
            return document
    # The checksum is worked out meanwhile, on another core.
    with ThreadPoolExecutor(1) as beside:
        file = beside.submit(File.of, name, data)
        return _document(_tables(data, name, path), file.result())


def open_pasted(html: str, text: str) -> Document:
    """What the clipboard holds. A browser's HTML is intact where its text is not; a spreadsheet's is the reverse."""
    with _naming("The clipboard"):
        use_html = (
            bool(html) and not (text.strip() and is_from_spreadsheet(html)) and ("<td" in html.lower() or not text)
        )
        content, name = (html, "pasted.html") if use_html else (copied_text(html, text), "")
        limits.check(len(content), limits.FILE_BYTES, "characters")
        tables = formats.read_text(content, name, tools.tabulate)
        # A page that shows code or a file lays its lines out as a table.
        if use_html and text.strip() and not any(map(sources.scores, tables)):
            return open_pasted("", text)
    return _document(tables, File.of(PASTED, content.encode(errors="replace")))


def copied_text(html: str, text: str) -> str:
    """The clipboard's plain text, with a spreadsheet's figures unrounded."""
    if not is_from_spreadsheet(html) or len(html) > limits.MARKUP_BYTES:
        return text
    from percorrect.formats import copied_cells

    return copied_cells.unrounded(html, text)


def is_from_spreadsheet(html: str) -> bool:
    """Whether clipboard HTML was written by Excel, LibreOffice or Google Sheets."""
    head = html[:4000].lower()
    return any(mark in head for mark in ("office:excel", "excel.sheet", "libreoffice", "google-sheets-html-origin"))


def append(document: Document, addition: Document) -> Document:
    """A document with another's tables beside its own, each read in its own units."""
    own = addition.choices
    brought = {
        "discounts": own.discounts,
        "excluded models": own.excluded,
        "models marked as free": own.free,
        "chains": own.chains,
        "token prices or run settings": addition.logs not in (Logs(), document.logs),
    }
    if lost := [name for name, held in brought.items() if held]:
        raise InputError(f"Appending this document would lose its {listing(lost)}. Open it first, then add the other.")
    return replace(document, sources=(*document.sources, *addition.sources))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(str(error) if str(error).startswith(name) else f"{name}: {error}") from error


def _read(path: Path) -> bytes:
    with _naming(path.name or str(path)):
        try:
            limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
            with path.open("rb") as file:
                return file.read() if path.is_file() else file.read(limits.FILE_BYTES + 1)
        except OSError as error:
            raise InputError(f"{error.strerror}.") from error


def _document(tables: list[Table], file: File) -> Document:
    opened = sources.Opened(file, tables, Path(file.name).stem, Path(file.name).stem)
    return Document(tuple(sources.make_sources([opened], file.name)))


def _tables(data: bytes, name: str, path: Path | None) -> list[Table]:
    progress.report(f"Reading {name}")
    with _naming(name):
        if name.lower().endswith(".eval"):
            if tables := tools.tabulate(inspect_log.unpack(data)):
                return tables
            raise NoTable("The Inspect log has no samples.")
        return formats.read_bytes(data, name, partial(tools.tabulate, run=_run_metadata(path)))


def _run_metadata(path: Path | None) -> object:
    """What terminal-bench records about a run, which its trials' files leave out."""
    if path and path.name == "results.json":
        for folder in path.absolute().parents[:3]:
            if (folder / _RUN_METADATA).is_file():
                return json_text.parse(_read(folder / _RUN_METADATA).decode(errors="replace"))
    return None


def _walk(folder: Path) -> Iterator[Path]:
    """A folder's data files. A trial or run folder gives only its results, not its transcripts and settings."""
    for parent, folders, names in os.walk(folder):
        progress.report(f"Looking through {folder.name}")
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if "results.json" in names and (_RUN_METADATA in names or "panes" in folders):
            folders.clear()
            names = ["results.json"]
        elif "result.json" in names and ("config.json" in names or "agent" in folders):
            folders[:] = [name for name in folders if name not in {"agent", "verifier", "artifacts", "steps"}]
            names = ["result.json"]
        for name in sorted(names):
            ending = Path(name).suffix[1:].lower()
            if ending in ENDINGS and ending != "txt" and not name.startswith((".", "~$")):
                yield Path(parent, name)


def _file_label(name: Path, stems: Counter[str]) -> str:
    """What to call the model of a file that does not say: the file, or its folder if other files have its name."""
    if not name.parent.parts:
        return name.stem
    is_generic = stems[name.stem] > 1 and not look_like_models([name.stem])
    return name.parent.as_posix() if is_generic else name.with_suffix("").as_posix()


def _folder_label(name: Path, root: Path, table: Table, crowd: Counter[str]) -> str:
    """The same for a file that is one attempt: the outermost folder, unless that is only the task's."""
    outermost = name.parts[0] if name.parent.parts else name.stem
    is_task = len(table) == 1 and any(column[0] == outermost for column in table.columns)
    return outermost if look_like_models([outermost]) or (crowd[outermost] > 1 and not is_task) else root.name


def _with_note(source: Source, note: str) -> Source:
    cells = source.sheet.cells
    sheet = replace(source.sheet, cells=replace(cells, table=replace(cells.table, notes=(*cells.table.notes, note))))
    return replace(source, sheets=tuple(sheet if own is source.sheet else own for own in source.sheets))
