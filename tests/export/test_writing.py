import errno
import os
from pathlib import Path

import pytest

from export.workbooks import BOARD, opened
from percorrect import export
from percorrect.core import progress
from percorrect.core.errors import InputError
from percorrect.report.report import Report

REPORT = Report(opened(BOARD))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.XLSX", b"PK"),
        ("a.csv", b"\xef\xbb\xbfrank,"),
        ("a.pdf", b"%PDF"),
        ("a.json", b"{"),
        ("a.md", b"The best buy"),
        ("a.percorrect", b"PK"),
    ],
)
@pytest.mark.usefixtures("qapp")
def test_the_ending_chooses_the_format(tmp_path, name, start):
    export.write(REPORT, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("name", "message"), [("a.docx", "end its name with"), ("gone/a.xlsx", "Could not write a.xlsx")]
)
def test_an_unusable_name_is_explained(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        export.write(REPORT, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["old.xlsx", "old.csv"])
@pytest.mark.parametrize(
    ("owner", "step", "code", "message"),
    [(os, "fsync", errno.ENOSPC, "no space left"), (Path, "replace", errno.EACCES, "open in another program")],
)
def test_a_failure_leaves_the_old_file_whole(monkeypatch, tmp_path, name, owner, step, code, message):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    (tmp_path / name).write_bytes(b"last week's")
    monkeypatch.setattr(owner, step, fail)
    with pytest.raises(InputError, match=message):
        export.write(REPORT, tmp_path / name)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"last week's"]


@pytest.mark.parametrize(
    ("name", "step"),
    [
        *(("old.xlsx", step) for step in ("Working out", "Laying out", "Writing Inputs", "Packing", "Saving")),
        ("old.pdf", "Drawing page 2"),
        ("old.csv", "Writing row"),
        ("old.json", "Writing row"),
        ("old.md", "Saving"),
    ],
)
@pytest.mark.usefixtures("qapp")
def test_cancelling_at_any_step_leaves_the_old_file_and_no_other(tmp_path, name, step):
    def cancel(reached):
        if reached.startswith(step):
            raise progress.Cancelled

    (tmp_path / name).write_bytes(b"last week's")
    with pytest.raises(progress.Cancelled), progress.listening(cancel):
        export.write(REPORT, tmp_path / name)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"last week's"]
