"""What was read from files, as one document."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from pathlib import Path

from percorrect.core import limits, progress
from percorrect.core.errors import InputError, NoTable, OnlyAnIndex
from percorrect.core.figures import count
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.table import Table
from percorrect.document import storage
from percorrect.document.sources import File, Source
from percorrect.document.value import Document
from percorrect.edits import merge
from percorrect.importers.registry import Reader
from percorrect.interpret.source import worth
from percorrect.interpret.values.headers import look_like_models
from percorrect.loading import file_names, reading, sources, tool_logs
from percorrect.loading.folders import below_common_folder


def model_named_by(path: Path | None) -> str:
    """The nearest of a file's name and its folders' that is a well-known model's, or ""."""
    names = [path.stem, *(folder.name for folder in path.absolute().parents[:3])] if path else []
    return next((name for name in names if look_like_models([name])), "")


def of_one(tables: list[Table], reader: Reader, file: File, label: str) -> Document:
    """What was read from one file. `label` names its model if nothing in it does."""
    if reader.tool:
        with reading.naming(file.name):
            return Document(tuple(tool_logs.make_sources([tool_logs.Logged(file, reader, label)], [], file.name)[0]))
    opened = sources.Opened(file, tables, label, label)
    return Document(tuple(sources.make_sources([opened], file.name)))


def merged(documents: Sequence[Document]) -> Document:
    """Several documents as one."""
    return reduce(lambda first, second: merge.appended(first, second).as_noted(), documents)


def of_several(paths: Sequence[Path]) -> Document:
    """Files, and those in folders, none of them a saved document."""
    files = list(dict.fromkeys(file for path in paths for file in (_walk(path) if path.is_dir() else [path])))
    limits.check(len(files), limits.FILES, "files")
    root, names = below_common_folder([file.absolute() for file in files])
    if all(file.absolute().is_relative_to(root) for file in files):
        names = file_names.short_paths(files, paths, root)
    opened: dict[str, sources.Opened] = {}
    logged: dict[str, tool_logs.Logged] = {}
    beside = cache(reading.parsed)
    skipped, size = [], 0
    crowd, stems = Counter(name.parts[0] for name in names), Counter(name.stem for name in names)
    for number, (file, name) in enumerate(zip(files, names, strict=True), 1):
        progress.report(f"Reading file {number:,} of {len(files):,}")
        if file.suffix == storage.ENDING:
            raise InputError(f"{file.name} is a saved document, which opens on its own.")
        reader = reading.reader_of(name.as_posix(), file, beside)
        with reading.opened(file) as data:
            limits.check(size := size + len(data), limits.FILE_BYTES, "bytes")
            try:
                identity, tables = reading.read_file(data, reader)
            except NoTable as error:
                # A folder holds more than results; a file that the user named must be one.
                if file in paths and not isinstance(error, OnlyAnIndex):
                    raise
                skipped += [name.as_posix()] if not data[: reading.LARGE].strip() else []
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
    with reading.naming(title):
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
            if ending in reading.ENDINGS and ending != "txt" and not name.startswith((".", "~$")):
                yield Path(parent, name)
