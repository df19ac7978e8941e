"""A report as a file."""

from pathlib import Path

from percorrect.core import atomic
from percorrect.core.errors import InputError
from percorrect.document import storage
from percorrect.export import text
from percorrect.report.report import Report

_TEXT_FORMATS = {".csv": text.as_csv, ".json": text.as_json, ".md": text.as_markdown}
ENDINGS = (".xlsx", *_TEXT_FORMATS, storage.ENDING)


def write(report: Report, path: Path) -> None:
    """Write the format that the name's ending asks for, all or nothing."""
    ending = path.suffix.lower()
    if ending not in ENDINGS:
        raise InputError(f"Cannot tell what to write to {path.name}: end its name with one of {', '.join(ENDINGS)}.")
    if ending == storage.ENDING:
        storage.write(report.document, path)
        return
    if report.questions:
        raise InputError("Nothing is exported while a question about the table is open. Answer it first.")
    if ending == ".xlsx":
        from percorrect.export import workbook

        content = workbook.build(report)
    else:
        # Without the byte-order mark, Excel reads a CSV in the local code page.
        content = _TEXT_FORMATS[ending](report).encode("utf-8-sig" if ending == ".csv" else "utf-8", "replace")
    with atomic.replacing(path) as file:
        file.write(content)
