"""Reading a small table as a user would, and looking at what came of it."""

import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from percorrect.cli import arguments, options
from percorrect.document.value import Document
from percorrect.interpret.notices import Level, Notice
from percorrect.loading import files
from percorrect.report.report import Report


def read(content: str | bytes | Document | list | dict, *words: str, name: str = "pilot") -> Report:
    """The report for a file's content, under these command-line options. A list or dict is written as JSON."""
    if isinstance(content, list | dict):
        content = json.dumps(content)
    if isinstance(content, str):
        content = content.encode()
    document = content if isinstance(content, Document) else files.open_bytes(content, name)
    return options.apply(document, arguments.parse(["rank", name, *words]))


def workbook(rows: list[list], formats: dict[str, str] | None = None) -> bytes:
    """An xlsx file with these rows, and with number formats by cell."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, code in (formats or {}).items():
        book.active[cell].number_format = code
    book.save(content := io.BytesIO())
    return content.getvalue()


def write(folder: Path, contents: dict) -> Path:
    """A folder with these files in it."""
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content) if isinstance(content, list | dict) else content
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def read_folder(folder: Path, contents: dict, *words: str) -> Report:
    """The report for a folder with these files in it."""
    return read(files.open_paths([write(folder, contents)]), *words)


def ranked(report: Report) -> dict[str, tuple[float, float | None]]:
    """Each ranked name's success rate and cost per task, once no question is open."""
    assert not questions(report), questions(report)
    found = report.candidates
    return {
        found.names[row]: (float(found.rate[row]), None if np.isnan(found.cost[row]) else float(found.cost[row]))
        for row in report.ranking.order
    }


def about(expected: dict[str, tuple]) -> dict:
    """What `ranked` should give, to within rounding."""
    return {name: pytest.approx(figures, rel=1e-6) for name, figures in expected.items()}


def unranked(report: Report) -> dict[str, str]:
    """Each unranked name's reason."""
    return {report.candidates.names[row]: report.field.reasons[row] for row in report.field.unranked}


def questions(report: Report) -> list[str]:
    """What must be answered before there is a ranking."""
    return [notice.text for notice in report.notices if notice.level is Level.QUESTION]


def notice(report: Report, words: str) -> Notice:
    """The notice that has these words."""
    found = [notice for notice in report.notices if words in notice.text]
    assert found, [notice.text for notice in report.notices]
    return found[0]


def choose(report: Report, words: str, label: str) -> Report:
    """The report after clicking one of a notice's answers."""
    choices = {choice.label: choice for choice in notice(report, words).choices}
    return Report(choices[label].change(report.document))
