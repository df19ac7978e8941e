"""The command in a terminal, and under Windows' shells."""

import io
import json
import os
import re
import shlex
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from helpers import write
from percorrect import cli
from percorrect.export.fitting import width_of

AIDER = str(files("percorrect.sample_data") / "aider_polyglot.csv")
PLAN = "--workload Support=1000@1 --workload Search=20000@0.1 --budget 1500"


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def fileno(self):
        return 1


@pytest.fixture
def terminal(monkeypatch):
    def attach(stream, columns):
        monkeypatch.setattr(os, "get_terminal_size", lambda _: os.terminal_size((columns, 24)))
        monkeypatch.setattr(sys, stream, screen := Terminal())
        return screen

    return attach


@pytest.fixture
def printed(capsys, monkeypatch):
    def run(columns, options="", file=AIDER):
        monkeypatch.setenv("COLUMNS", str(columns))
        assert cli.main(["rank", str(file), "--wrong-cost", "1", *shlex.split(options)]) == 0
        return capsys.readouterr().out

    return run


def widest(text):
    return max(map(width_of, text.splitlines()))


@pytest.mark.parametrize("options", ["", "--baseline o3-pro --volume 1000", PLAN])
@pytest.mark.parametrize("columns", [40, 60, 80, 120])
def test_everything_fits(printed, columns, options):
    assert widest(printed(columns, options)) <= columns < widest(printed("", options))


@pytest.mark.parametrize("columns", [40, 60, 80, 120])
def test_rank_model_rate_and_ranked_cost_always_stay(printed, columns):
    assert re.search(r"^ 1  gpt-5 \(medium\) +86\.7% .*\$0\.245", printed(columns), re.MULTILINE)


def test_what_is_left_out_is_named_and_monthly_sums_go_last(printed):
    text = printed(80, "--baseline o3-pro --volume 1000")
    assert re.search(r"\$0\.245 +\$244\.56 +\$699\.52\n", text)
    assert re.search("No room for: Run cost; .* Rank by accuracy", " ".join(text.split()))


def test_headings_wrap_before_a_column_goes(printed):
    text = printed(120)
    assert "No room" not in text
    assert re.search(r"\$17\.69 +\$0\.245 +\$0\.0907 +1\.14 +\$0\.610 +2\n", text)


def test_a_board_without_task_counts_keeps_its_cost_index(printed, tmp_path):
    write(tmp_path, {"a.csv": "Model,Accuracy,Total cost\na rather long name,50%,$10\nanother,80%,$40\n"})
    assert re.search(r"50\.0% +\$20\.00\n", printed(40, "--wrong-cost 0", tmp_path / "a.csv"))


@pytest.mark.parametrize("name", ["通义千问" * 12, "maker/" + "very-long-" * 9 + "name", "x" * 90])
def test_a_long_name_wraps_and_loses_nothing(printed, tmp_path, name):
    write(tmp_path, {"a.csv": f"Model,Accuracy,Cost per task\n{name},50%,$1\n"})
    text = printed(50, file=tmp_path / "a.csv")
    first, *rest = re.search(r"^1  .*?\n\n", text, re.MULTILINE | re.DOTALL)[0].strip().splitlines()
    assert "".join([first.split()[1], *map(str.strip, rest)]) == name
    assert widest(text) <= 50


@pytest.mark.parametrize("columns", ["0", "wide", "-5", "1000"])
def test_a_pipe_gets_the_whole_table_unless_columns_is_narrower(printed, columns):
    assert printed(columns) == printed("")


@pytest.mark.parametrize("kind", ["csv", "json", "markdown"])
def test_other_formats_are_never_fitted(printed, kind):
    assert printed(40, f"--format {kind}") == printed("", f"--format {kind}")


def test_a_terminal_is_asked_for_its_width(terminal):
    screen = terminal("stdout", 70)
    assert cli.main(["rank", AIDER, "--wrong-cost", "1"]) == 0
    assert 60 < widest(screen.getvalue()) <= 70


def test_progress_has_no_escape_codes_and_leaves_a_blank_line(terminal):
    screen = terminal("stderr", 30)
    assert cli.main(["rank", AIDER]) == 0
    assert "Reading aider_polyglot.csv" in screen.getvalue()
    line = ""
    for written in screen.getvalue().split("\r"):
        assert written.isprintable() and len(written) < 30
        line = written + line[len(written) :]
    assert line.isspace()


def test_a_windowed_program_exports_without_any_stream(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert cli.main(["rank", AIDER, "-o", str(tmp_path / "out.json")]) == 0
    assert len(json.loads((tmp_path / "out.json").read_bytes())["ranking"]) == 10


@pytest.fixture
def logs(tmp_path, monkeypatch):
    log = "model,task_id,passed,cost\n{0},t1,1,1\n{0},t2,0,1\n"
    contents = {"a.csv": log.format("a"), "b.csv": log.format("b"), "c.txt": log.format("c"), "~$a.csv": b"\x05lock\0"}
    monkeypatch.chdir(tmp_path)
    return write(Path("logs [new]"), contents)


@pytest.mark.parametrize("pattern", ["*.csv", "?.csv"])
def test_a_pattern_is_expanded(logs, capsys, pattern):
    assert cli.main(["rank", str(logs / pattern), "--format", "json"]) == 0
    assert [row["name"] for row in json.loads(capsys.readouterr().out)["ranking"]] == ["a", "b"]


def test_a_pattern_that_matches_nothing_is_named(logs, capsys):
    assert cli.main(["rank", str(logs / "*.xlsx")]) == 2
    assert "*.xlsx: No file matches it." in capsys.readouterr().err


def test_a_file_that_a_pattern_matched_is_not_written_over(logs):
    before = (logs / "a.csv").read_bytes()
    assert cli.main(["rank", str(logs / "*.csv"), "-o", str(logs / "a.csv")]) == 2
    assert (logs / "a.csv").read_bytes() == before
