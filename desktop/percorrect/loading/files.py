"""Opening files, folders and pasted text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from percorrect import formats
from percorrect.core import limits
from percorrect.core.content import Content
from percorrect.document import storage
from percorrect.document.sources import File
from percorrect.document.value import Document
from percorrect.document.workload import Workload
from percorrect.loading import gathering, reading, sources
from percorrect.loading.samples import Sample

PASTED = "Pasted table"


class Copied(NamedTuple):
    """What the clipboard holds. Excel's own XML has its figures in full."""

    text: str = ""
    html: str = ""
    sheet_xml: bytes = b""


def open_paths(paths: Sequence[Path], *, checksum: bool = True) -> Document:
    """Files and folders as one document. A lone file needs no `checksum` unless it is written out or meets another."""
    if len(paths) == 1 and not paths[0].is_dir():
        with reading.opened(paths[0]) as content:
            return open_bytes(content, paths[0].name, paths[0], checksum=checksum)
    if saved := [path for path in paths if path.suffix == storage.ENDING]:
        rest = [path for path in paths if path not in saved]
        return gathering.merged([open_paths([path]) for path in saved] + ([open_paths(rest)] if rest else []))
    return gathering.of_several(paths)


def open_bytes(data: Content, name: str, path: Path | None = None, *, checksum: bool = True) -> Document:
    """One file's content as a document. A saved document or an exported workbook brings its assumptions."""
    limits.check(len(data), limits.FILE_BYTES, "bytes")
    if (data[:2] == b"PK" or name.lower().endswith(storage.ENDING)) and (document := _own_file(data[:], name)):
        return document
    reader = reading.reader_of(name, path)
    file, tables = reading.read_file(data, reader, checksum=checksum)
    return gathering.of_one(tables, reader, file, gathering.model_named_by(path) or Path(name).stem)


def _own_file(data: bytes, name: str) -> Document | None:
    from percorrect.loading import exported, version_1

    with reading.naming(name):
        if name.lower().endswith(storage.ENDING) or storage.is_document(data):
            return storage.read(data, version_1.Tables)
        return exported.read(data, name)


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
    with reading.naming("The clipboard"):
        use_html = (
            bool(html) and not (text.strip() and is_from_spreadsheet(html)) and ("<td" in html.lower() or not text)
        )
        content, name = (html, "pasted.html") if use_html else (copied_text(copied), "")
        limits.check(len(content), limits.FILE_BYTES, "characters")
        reader = reading.reader_of(PASTED, None)
        tables = reading.noted(formats.read_text(content, name, reader), reader)
        # A page that shows code or a file lays its lines out as a table.
        if use_html and text.strip() and not reader.tool and not any(map(sources.scores, tables)):
            return open_pasted(Copied(text))
    return gathering.of_one(tables, reader, File.of(PASTED, content.encode(errors="replace")), PASTED)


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
