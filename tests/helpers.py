"""Reading a small table as a user would, and looking at what came of it."""

import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from percorrect.cli import arguments, options
from percorrect.document.value import Document
from percorrect.edits import terms
from percorrect.interpret.readings import Option, Topic
from percorrect.loading import files
from percorrect.report import wording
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
    return {report.candidates.names[row]: report.reason(row) for row in report.field.unranked}


def questions(report: Report) -> list[str]:
    """What must be answered before there is a ranking."""
    return [report.say(question.notice) for question in report.questions]


def said(report: Report) -> list[str]:
    """Every notice."""
    return list(map(report.say, report.notices))


def notice(report: Report, words: str) -> str:
    """The notice that has these words."""
    found = [sentence for sentence in said(report) if words in sentence]
    assert found, said(report)
    return found[0]


def options_of(report: Report, topic: Topic) -> dict[str, Option]:
    """A reading's answers by their labels, the best guess first."""
    reading = next(own for own in report.analysis.readings if own.topic is topic)
    return {wording.answer(option): option for option in reading.options}


def choose(report: Report, topic: Topic, label: str) -> Report:
    """The report after picking one of a reading's answers."""
    return Report(options_of(report, topic)[label].change(report.document))


def confirm(report: Report) -> Report:
    """The report after taking every best guess."""
    return Report(terms.confirmed(report.document, report.questions))


# Planted wherever a log can hold a prompt, an answer, a key or an error's text.
SECRET = "SECRET"


def assert_no_secret(report: Report) -> None:
    """That nothing planted has reached a table."""
    for source in report.document.sources:
        for table in (sheet.cells.table for sheet in source.sheets):
            cells = [*table.headers, *(cell for column in table.columns for cell in column.texts())]
            assert [cell for cell in cells if SECRET.casefold() in cell.casefold()] == []


def lines(records: list[dict]) -> str:
    """As JSON Lines."""
    return "\n".join(map(json.dumps, records))
