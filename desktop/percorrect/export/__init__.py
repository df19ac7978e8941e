"""A report as a file."""

import codecs
import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from percorrect.core import atomic, progress
from percorrect.core.errors import InputError
from percorrect.document import storage
from percorrect.document.value import Document
from percorrect.edits import saving
from percorrect.export import text
from percorrect.report.report import Report

_TEXT_FORMATS = {".csv": "csv", ".json": "json", ".md": "markdown"}
ENDINGS = (".xlsx", ".pdf", *_TEXT_FORMATS, storage.ENDING)


def write(report: Report, path: Path) -> None:
    """Write the format that the name's ending asks for, all or nothing."""
    ending = path.suffix.lower()
    if ending not in ENDINGS:
        raise InputError(f"Cannot tell what to write to {path.name}: end its name with one of {', '.join(ENDINGS)}.")
    if ending == storage.ENDING:
        saving.write(report.document, path)
        return
    refuse_source(report.document, path)
    if report.questions:
        raise InputError("Nothing is exported while a question about the table is open. Answer it first.")
    content = _content(report, ending)
    with atomic.replacing(path) as file:
        file.writelines(content)
        # The last chance to cancel.
        progress.report(f"Saving {path.name}")


def _content(report: Report, ending: str) -> Iterable[bytes]:
    if ending == ".xlsx":
        from percorrect.export import workbook

        return [workbook.build(report)]
    if ending == ".pdf":
        # Qt is slow to load, and nothing else here needs it.
        from percorrect.export import pdf

        return [pdf.build(report)]
    # Without the byte-order mark, Excel reads a CSV in the local code page.
    encoding = "utf-8-sig" if ending == ".csv" else "utf-8"
    return codecs.iterencode(text.FORMATS[_TEXT_FORMATS[ending]](report), encoding, "replace")


def refuse_source(document: Document, path: Path) -> None:
    """Refuse to write over a file that the document was read from, under whatever name it is reached."""
    checksums = {file.sha256 for source in document.sources for file in source.files}
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() in checksums:
                    raise SourceInTheWay(path)


class SourceInTheWay(InputError):
    """An export would replace the file that it comes from."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} is an input of this ranking, and was not overwritten. Choose another name.")
