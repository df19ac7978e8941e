"""Long JSON Lines give the same tables, whichever parser reads them."""

import json
import unicodedata

import pytest

from helpers import ranked, read
from percorrect import formats
from percorrect.core.errors import InputError
from percorrect.core.table import CUT_OFF
from percorrect.formats import json_lines, json_text


@pytest.fixture
def by_arrow(monkeypatch):
    """Every file counts as long. Gives whether Arrow took each that it was offered."""
    taken, read_lines = [], json_lines.read
    monkeypatch.setattr(json_text, "_LONG", 0)
    monkeypatch.setattr(json_text, "_SAMPLE_LINES", 5)
    monkeypatch.setattr(formats.text, "_PIECE", 700)
    monkeypatch.setattr(json_lines, "read", lambda *given: taken.append(read_lines(*given)) or taken[-1])
    return taken


def log(late: dict | str, **each: object) -> str:
    """Forty attempts, of which the thirtieth has something more."""
    rows = [{"model": "a", "task_id": f"t{n}", "passed": n % 2 == 0, "cost": 0.25, **each} for n in range(40)]
    lines = [json.dumps(row) for row in rows]
    lines[30] = (
        f"{lines[30][:-1]}, {late}}}" if isinstance(late, str) else json.dumps(rows[30] | late, ensure_ascii=False)
    )
    return "\n".join(lines) + "\n"


def cells(text: str) -> dict[str, list[str]]:
    table = formats.read_text(text, "a.jsonl")[0]
    return {header: column.texts() for header, column in zip(table.headers, table.columns, strict=True)}


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(log({}), id="flat"),
        pytest.param(log('"version": 4.10, "seed": 18446744073709551615, "rate": 1e-05'), id="spellings"),
        pytest.param(log({"temperature": 1}, temperature=0.0, time=1746000000000.25), id="whole and large numbers"),
        pytest.param(log({"error": {"type": "timeout"}, "tags": []}, error=None, tags=None), id="null at first"),
        pytest.param(log({"error": "timed out", "cost": None}), id="a late key and a null"),
        pytest.param(log({"cost": 2}, usage={"input": 5, "more": {"cached": 1}}), id="nested"),
        pytest.param(log({"ended": "2026-01-02"}, time="2026-01-01T10:00:00Z", at={"day": "2026-01-01"}), id="dates"),
        pytest.param(log({"tags": []}, tags=["a", "b"], none=[]), id="lists"),
        pytest.param(log({}, messages=[{"role": "user", "content": "Hello"}]), id="transcripts"),
        pytest.param(log({"model": " \x1b[1ma\x1b[0m "}), id="colours and spaces"),
        pytest.param(log({"model": unicodedata.normalize("NFD", "é")}), id="a loose accent"),
        pytest.param(log({}).replace("\n", "\r\n\r\n"), id="blank lines"),
    ],
)
def test_plain_records(text, request):
    expected = cells(text)
    taken = request.getfixturevalue("by_arrow")
    assert [own for own in cells(text).items() if any(own[1])] == [own for own in expected.items() if any(own[1])]
    assert all(taken) and taken


@pytest.mark.parametrize(
    ("late", "header", "cell"),
    [
        ('"usage": {"cost": 0.50}', "usage.cost", "0.50"),
        ('"score": NaN', "score", "NaN"),
        ('"note": "a\tb"', "note", "a\tb"),
        ({"task_id": 7}, "task_id", "7"),
        ({"tags": ["a", None, "b"]}, "tags", "a, , b"),
    ],
)
def test_what_arrow_would_read_otherwise(by_arrow, late, header, cell):
    assert cells(log(late))[header][30] == cell
    assert by_arrow == [None]


def test_tables_inside_the_records_are_still_found(by_arrow):
    attempts = [{"passed": False, "cost": 1}, {"passed": True, "cost": 1}]
    text = "".join(json.dumps({"task_id": n, "attempts": attempts}) + "\n" for n in range(40))
    assert ranked(read(text)) == {"pilot": (1, 2)}


def test_a_tools_log_is_left_to_its_importer(by_arrow):
    step = {"step_id": 0, "provider": "openai", "model": "gpt-5", "input_tokens": 10**6, "output_tokens": 0}
    rows = [{"task_id": f"t{n}", "attempt_id": str(n), **step, "outcome_label": "pass"} for n in range(40)]
    table = read("".join(json.dumps(row) + "\n" for row in rows)).document.sources[0].sheet.cells.table
    assert (len(table), by_arrow) == (40, [])


@pytest.mark.parametrize("lost", [2, 20])
def test_a_last_line_that_was_cut_off(by_arrow, lost):
    (table,) = formats.read_text(log({})[:-lost], "a.jsonl")
    assert (len(table), table.notes) == (39, (CUT_OFF,))
    assert all(by_arrow)


def test_damage_is_placed_by_its_line_in_the_whole_file(by_arrow):
    with pytest.raises(InputError, match="line 31, column"):
        formats.read_text(log('"a": ,'), "a.jsonl")


def test_one_document_over_many_pieces(by_arrow):
    rows = [{"model": f"m{n}", "accuracy": n} for n in range(100)]
    assert cells(json.dumps(rows, indent=1))["accuracy"] == [str(n) for n in range(100)]


def test_a_key_that_is_null_only_in_the_first_lines(by_arrow, monkeypatch):
    monkeypatch.setattr(formats.text, "_PIECE", 10_000)
    assert cells(log({"error": {"type": "timeout"}}, error=None))["error.type"][30] == "timeout"
    assert all(by_arrow)
