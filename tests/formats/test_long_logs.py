"""Nested logs of the sizes that real runs have."""

import json

import pytest

from helpers import lines, ranked, read
from percorrect import formats

PASS, FAIL = {"passed": True, "cost": 1}, {"passed": False, "cost": 1}


def tasks(count: int, key: str = "task_id") -> list[dict]:
    """Every other task passes at its second attempt, and the rest never do."""
    return [{key: n, "difficulty": n % 5, "attempts": [FAIL, PASS if n % 2 else FAIL]} for n in range(count)]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(tasks(20), id="few"),
        pytest.param(tasks(2_002), id="many"),
        pytest.param(tasks(2_002, "id"), id="labelled"),
        pytest.param({f"q{task.pop('task_id')}": task for task in tasks(2_002)}, id="keyed"),
        pytest.param(lines(tasks(10_002, "id")), id="lines"),
        pytest.param(lines(tasks(20_002)), id="more lines"),
    ],
)
def test_tasks_with_a_figure_beside_their_attempts(content):
    assert ranked(read(content)) == {"pilot": (0.5, 2)}


@pytest.mark.parametrize("count", [20, 2_002])
@pytest.mark.parametrize("wrap", [lambda attempt: attempt, lambda attempt: [attempt]], ids=["one", "listed"])
def test_tasks_with_a_result_for_each_model(count, wrap):
    results = [{"gpt-5": wrap(PASS), "o3": wrap(PASS if n % 2 else FAIL)} for n in range(count)]
    data = [{"task_id": n, "difficulty": 3, "results": own} for n, own in enumerate(results)]
    assert ranked(read(data)) == {"gpt-5": (1, 1), "o3": (0.5, 1)}


def test_many_transcripts_make_no_tables():
    records = [{"task_id": n, **PASS, "messages": [{"role": "user", "content": "Hello"}]} for n in range(2_002)]
    assert len(formats.read_text(json.dumps(records))) == 1


@pytest.mark.parametrize(
    "place",
    [
        pytest.param(lambda tests: {"tests": tests}, id="nested"),
        pytest.param(lambda tests: {"tests": {name: {"log": "x", "took": 1} for name in tests}}, id="objects"),
        pytest.param(lambda tests: tests, id="beside the fields"),
    ],
)
def test_names_of_tests_are_not_columns(place):
    records = [
        {"model": "a", "task_id": n, **(PASS if n % 2 else FAIL), **place({f"test_{n}_{k}": "ok" for k in range(6)})}
        for n in range(400)
    ]
    assert ranked(read(lines(records))) == {"a": (0.5, 1)}


def test_thousands_of_tests_beside_a_models_name():
    data = {"model": "a", **{f"test_{n}": PASS if n % 2 else FAIL for n in range(3_000)}}
    assert ranked(read(data)) == {"a": (0.5, 1)}


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
def test_colour_codes_inside_strings(name):
    text = json.dumps([{"status": "\x1b[32mpassed\x1b[0m", "path": "c:\\u001b[0m"}])
    (table,) = formats.read_text(text if name == "a.json" else f"- {text[1:-1]}", name)
    assert [column[0] for column in table.columns] == ["passed", "c:\\u001b[0m"]


def test_a_rare_count_among_thousands_of_names():
    records = [{"task_id": n, **PASS, **{f"test_{n}_tokens_{k}": "ok" for k in range(6)}} for n in range(400)]
    records[7]["cached_tokens"] = 5
    assert formats.read_text(lines(records))[0].headers == ("task_id", "passed", "cost", "cached_tokens")
