"""Input past a limit is refused with the limit's figure."""

import io
import zipfile

import pytest

from helpers import read, workbook
from percorrect.core import limits
from percorrect.core.errors import InputError

BOARD = "Model,Accuracy,Avg. $\n" + "".join(f"m{number},50%,1\n" for number in range(10))
ALIASES = "a0: &a0 [x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("content", "name", "what"),
    [
        pytest.param("[" * 100_000, "a.json", "levels of nesting", id="json lists"),
        pytest.param('{"a":' * 200 + "1" + "}" * 200, "a.json", "levels of nesting", id="json objects"),
        pytest.param("[" * 100_000, "a.yaml", "levels of nesting", id="yaml lists"),
        pytest.param(ALIASES, "a.yaml", "YAML values", id="yaml aliases"),
        pytest.param("&a [*a, *a]", "a.yaml", "YAML values", id="yaml loop"),
        pytest.param("<table><tr><td>" + "<b>" * 500 + "x", "a.html", "levels of nesting", id="html"),
        pytest.param("<table><tr><td>a<td colspan=99999>b", "a.html", "columns", id="span"),
        pytest.param("a," * 5_000, "a.csv", "columns", id="csv"),
        pytest.param("a " * 20_000, "a.txt", "characters in a line", id="aligned"),
        pytest.param(workbook([["a"], *[[]] * 50_000, {"ALL": 1}]), "a.xlsx", "cells", id="a far cell"),
    ],
)
def test_small_files_that_would_grow_without_bound(content, name, what):
    with pytest.raises(InputError, match=f"the limit is [\\d,]+ {what}"):
        read(content, name=name)


@pytest.mark.parametrize(
    ("limit", "content", "name"),
    [
        ("FILE_BYTES", BOARD, "a.csv"),
        ("ROWS", BOARD, "a.csv"),
        ("CANDIDATES", BOARD, "a.csv"),
        ("MARKUP_BYTES", "<table><tr><td>a", "a.html"),
        ("MARKUP_BYTES", "| a | b |\n|---|---|", "a.md"),
        ("UNPACKED_BYTES", workbook([["a"]]), "a.xlsx"),
        ("SHEET_CELLS", workbook([["a"]] * 9), "a.xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
def test_sizes(monkeypatch, limit, content, name):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match="the limit is 5 "):
        read(content, name=name)


def test_an_archive_that_is_no_workbook():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("board.csv", BOARD)
    with pytest.raises(InputError, match="Unpack it"):
        read(content.getvalue())
