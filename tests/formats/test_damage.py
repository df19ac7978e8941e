"""Whatever is done to a file, reading it ends in a report or a plain message. Warnings fail too."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import about, ranked, read
from percorrect.core.errors import InputError
from percorrect.export.text import as_json

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=30)

ROWS = [["Model", "Accuracy", "Tasks", "Total cost"], ["a", "88.0% ± 1", "225", "$29.08"], ["b", "9/10", "", "1,5 €"]]
LOG = [{"model": "a", "task_id": n // 2, "attempt": n % 2, "ok": n > 2, "cost": n / 4} for n in range(5)]
FILES = {
    "a.tsv": "\n".join(map("\t".join, ROWS)),
    "a.txt": "\n".join(map("   ".join, ROWS)),
    "pdf.txt": "\n".join(map(" ".join, ROWS)),
    "a.md": "\n".join(f"| {' | '.join(row)} |" for row in ROWS),
    "a.html": "<table>" + "".join("<tr><td>" + "<td colspan=1>".join(row) for row in ROWS),
    "a.yaml": "".join(f"- model: {row[0]}\n  accuracy: {row[1]}\n  cost: {row[3]}\n" for row in ROWS[1:]),
    "a.json": json.dumps({"a": LOG, "b": {"c": LOG}}),
    "a.jsonl": "\n".join(map(json.dumps, LOG)),
    "log.csv": "\n".join(",".join(map(str, row)) for row in [LOG[0], *(row.values() for row in LOG)]),
}
SAMPLES = {name: text.encode() for name, text in FILES.items()}
SAMPLES |= {path.name: path.read_bytes() for path in (Path(__file__).parent / "data").iterdir()}
SCRAPS = st.sampled_from(
    [b"", b"\n", b",", b'"', b"\t", b"|", b"0", b"-", b"1e308", b"{", b"]", b"\xff", b"\0", b"nan"]
)
CELLS = st.sampled_from(
    ["", "0", "1", "-1", "0.5", "1e300", "88%", "3/0", "$2", "1,234", "true", "a", "b", "2026-01-02"]
)
HEADERS = ["model", "task_id", "attempt", "run", "passed", "accuracy", "tasks", "cost", "input_tokens", "output_tokens"]


def survive(content, name):
    with suppress(InputError):
        as_json(read(content, name=name))


@pytest.mark.parametrize("name", sorted(SAMPLES))
@seeded
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 5, 10**6]), SCRAPS), min_size=1, max_size=3))
def test_a_damaged_file(name, edits):
    content = SAMPLES[name]
    for share, length, scrap in edits:
        place = int(share * len(content))
        content = content[:place] + scrap + content[place + length :]
    survive(content, name)


@settings(seeded, max_examples=100)
@given(st.lists(st.sampled_from(HEADERS), min_size=2, max_size=6), st.lists(st.lists(CELLS, min_size=6, max_size=6)))
def test_any_cells_under_any_headers(headers, rows):
    survive("\n".join("\t".join(row[: len(headers)]) for row in [headers, *rows]), "a.tsv")


@settings(seeded, max_examples=100)
@given(st.recursive(CELLS | st.none(), lambda own: st.lists(own) | st.dictionaries(st.sampled_from(HEADERS), own)))
def test_any_nesting(data):
    survive(json.dumps(data), "a.json")


@seeded
@given(
    st.lists(st.tuples(st.integers(11, 1000), st.integers(1, 10**6)), min_size=1, max_size=5),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), (" | ", "."), ("   ", ",")]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_board_survives_any_way_of_saving_it(figures, marks, ending, encoding):
    separator, point = marks
    rows = [[f"é{n}", f"{rate / 10}%", f"{cents / 100:.2f} €"] for n, (rate, cents) in enumerate(figures)]
    text = ending.join(map(separator.join, [["Model", "Accuracy", "Cost per task"], *rows])).replace(".", point)
    expected = {f"é{n}": (rate / 1000, cents / 100) for n, (rate, cents) in enumerate(figures)}
    assert ranked(read(text.encode(encoding))) == about(expected)
