"""What is private in a log does not get past opening it."""

import pytest

from helpers import SECRET, assert_no_secret, ranked, read, write
from percorrect.core.addresses import public
from percorrect.core.failures import failure
from percorrect.loading import files


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("https://me:pw@lab.example:8080/v1/chat?key=1#top", "https://lab.example:8080/v1/chat"),
        ("webhook:https://lab.example/hooks/a1b2c3d4e5f6a7b8c9d0e1f2a3", "webhook:https://lab.example/hooks/…"),
        ("file:///home/ann/providers/ours.js", "ours.js"),
        ("python:/home/ann/my work/ours.py:call", "python:ours.py:call"),
        ("/home/ann/models/llama-3-8b", "local/llama-3-8b"),
        ("openai//home/ann/llama-3-8b", "openai/local/llama-3-8b"),
        ("C:\\Users\\ann\\ours.gguf", "local/ours.gguf"),
        ("fireworks_ai/accounts/fireworks/models/deepseek-r1", "fireworks_ai/accounts/fireworks/models/deepseek-r1"),
        ("gpt-5 / high", "gpt-5 / high"),
        ("gpt-5 /no_think", "gpt-5 /no_think"),
    ],
)
def test_names(name, shown):
    assert public(name) == shown


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Error code: 429 - slow down", "rate limit"),
        ("Incorrect API key provided: sk-1", "access denied"),
        ("EnvironmentStartTimeoutError", "sandbox"),
        ("AgentTimeoutError", "timeout"),
        ("expected 500 apples", "error"),
        (f"Request: {'x' * 200} connection {'x' * 400} BadRequestError", "error"),
    ],
)
def test_kinds_of_error(text, kind):
    assert failure(text) == kind


def test_a_plain_log():
    rows = [
        {"model": f"https://lab.example/v1?key={SECRET}{n}", "task_id": task, "passed": not error, "cost": 1}
        | {"error": error, "traceback": error, "abs_error": 0.25}
        for n in (1, 2)
        for task, error in (("t1", ""), ("t2", f"Timeout at /home/{SECRET}"))
    ]
    report = read(rows)
    assert ranked(report) == {"https://lab.example/v1": (0.5, 1), "https://lab.example/v1 #2": (0.5, 1)}
    assert report.document.sources[0].sheet.cells.table.columns[-1].texts() == ["0.25"] * 4
    assert_no_secret(report)


def test_files_of_one_name_are_told_apart_without_their_whole_paths(tmp_path):
    names = [f"{SECRET}/work/first/out/results.csv", f"mnt/{SECRET}/second/out/results.csv"]
    write(tmp_path, {name: f"task_id,passed,cost\nt1,1,{n}\nt2,0,{n}\n" for n, name in enumerate(names, 1)})
    report = read(files.open_paths([tmp_path / name for name in names]))
    assert list(ranked(report)) == ["first/out", "second/out"]
    assert [file.name for file in report.document.sources[0].files] == [
        "first/out/results.csv",
        "second/out/results.csv",
    ]
    assert_no_secret(report)
