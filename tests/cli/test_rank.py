"""`percorrect rank`, as a script would call it."""

import hashlib
import io
import json
import shlex
import subprocess
import sys

import pytest

from helpers import write
from percorrect import cli
from percorrect.loading.files import open_paths

FILES = {
    "board.csv": "Model,Accuracy,Tasks,Total cost\nsmall,50%,100,$10\nsmall pro,80%,100,$40\n"
    "large,90%,100,$90\nlocal,60%,100,\n",
    "open.csv": "Model,Acc,Other,Cost\na,50 ± 2,25,10\n",
    "tiers.csv": "Model,Tier,Score,Avg. $\na,easy,90,1\na,hard,40,2\n",
    "marks.tsv": "Model\tAccuracy\tAvg. cost\na\t50\t1,250\n",
    "two.md": "# One\n| Model | Acc | Avg $ |\n|-|-|-|\n| a | 50 | 1 |\n# Two\n"
    "| Model | Acc | Avg $ |\n|-|-|-|\n| b | 50 | 2 |\n",
    "log.csv": "model,task_id,score,cost,input_tokens,output_tokens\n"
    "a,t1,1,1,1000000,0\na,t2,0.5,1,1000000,0\na,t2,0,1,1000000,0\nb,t1,0,4,1000000,0\n"
    "b,t2,1,4,1000000,0\nb,t3,1,4,1000000,0\n",
    "pair.csv": "model,task_id,passed,cost\n" + "".join(f"a,{n},{n % 2},1\nb,{n},1,10\n" for n in range(100)),
    "tokens.csv": "model,task_id,passed,input_tokens,output_tokens\nours,t1,1,10,10\n",
    "header.csv": "Model,Accuracy,Cost\n",
    "empty.csv": "",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write(tmp_path, FILES))

    def run(command):
        return cli.main(["rank", *shlex.split(command)]), *capsys.readouterr()

    return run


@pytest.fixture
def rank(run):
    def rank(command):
        status, out, err = run(f"{command} --format json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return rank


def test_the_json(rank, tmp_path):
    result = rank(f"{shlex.quote(str(tmp_path / 'board.csv'))} --wrong-cost 1")
    assert set(result) >= {"wrong_cost", "basis", "currency", "ranking", "unranked", "winners", "notes"}
    assert (result["recommended"], result["baseline"], result["pilot"]) == ("small pro", None, None)
    assert result["verdict"].startswith("small pro is the best buy")
    assert [row["name"] for row in result["ranking"]] == ["small pro", "large", "small"]
    assert result["ranking"][0]["monthly_cost"] is None
    assert result["unranked"] == [{"name": "local", "reason": "no cost"}]
    assert result["winners"][0] == {"name": "small", "from": 0, "to": pytest.approx(0.4)}
    assert tmp_path.name not in json.dumps(result)


@pytest.mark.parametrize(
    ("command", "name", "key", "value"),
    [
        ("board.csv", "small", "cost_per_correct", 0.2),
        ("board.csv --wrong-cost $1,000", "small", "all_in_cost", 1000.2),
        ("board.csv --wrong-cost 0,5 --basis task", "small", "all_in_cost", 0.35),
        ("board.csv --confidence 75%", "small", "attempts_to_confidence", 2),
        ("board.csv --baseline small", "large", "marginal_cost_vs_baseline", 2),
        ("board.csv --baseline LARGE --volume 1k --switching-cost 9", "small", "monthly_saving", 800),
        ("board.csv --min-rate 85", "large", "rank", 1),
        ("board.csv --discount pro=50", "small pro", "cost_per_task", 0.2),
        ("board.csv --free local", "local", "cost_per_correct", 0),
        ("board.csv --exclude small", "small pro", "rank", 1),
        ("board.csv --tasks 50", "small", "cost_per_task", 0.2),
        ("open.csv", "a", "cost_index", 20),
        ("open.csv --cost-is task", "a", "cost_per_task", 10),
        ("open.csv --cost-is total --tasks 20", "a", "cost_per_task", 0.5),
        ("open.csv --cost-is per-100", "a", "cost_per_task", 0.1),
        ("open.csv --cost-is per-1k", "a", "cost_per_task", 0.01),
        ("open.csv --cost-is per-1m", "a", "cost_per_task", 0.00001),
        ("open.csv --column rate=other", "a", "success_rate", 0.25),
        ("open.csv --column error-rate=3", "a", "success_rate", 0.75),
        ("open.csv --error-bar ci95", "a", "rate_high", 0.52),
        ("tiers.csv --where tier=HARD --rate-out-of 100", "a", "success_rate", 0.4),
        ("marks.tsv --decimal comma", "a", "cost_per_task", 1.25),
        ("two.md --table two", "b", "cost_per_task", 2),
        ("two.md --table 2", "b", "cost_per_task", 2),
        ("log.csv --no-common-tasks --pass-mark 100", "a", "cost_per_task", 1.5),
        ("log.csv --no-common-tasks --pass-mark 100 --tries repeats", "a", "cost_per_task", 1),
        ("log.csv --no-common-tasks --pass-mark 50 --tries retries", "a", "success_rate", 1),
        ("log.csv --pass-mark 100 --common-tasks", "b", "success_rate", 0.5),
        ("log.csv --no-common-tasks --pass-mark 100 --price b=2,8,1", "b", "cost_per_task", 2),
        ("log.csv --no-common-tasks --pass-mark 100 --chain 'a>b'", "a → b", "cost_per_task", 3.5),
        ("log.csv --no-common-tasks --pass-mark 100 --chain 'a>b' --check-cost 1", "a → b", "cost_per_task", 4.5),
        ("log.csv --no-common-tasks --pass-mark 100 --chain 'a>b' --miss-rate 50", "a → b", "success_rate", 0.75),
        ("pair.csv --find-chains", "a → b", "success_rate", 1),
        ("board.csv log.csv", "b", "cost_per_task", 4),
    ],
)
def test_options(rank, command, name, key, value):
    assert {row["name"]: row for row in rank(command)["ranking"]}[name][key] == pytest.approx(value, rel=1e-3)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", "FILE"),
        ("nowhere.csv", "nowhere.csv: No such file"),
        ("empty.csv", "It is empty"),
        ("header.csv", "no rows"),
        ("open.csv --wrong-cost 1", "--cost-is"),
        ("open.csv --cost-is total --wrong-cost 1", "--tasks"),
        ("tiers.csv", "--where Tier=easy"),
        ("tiers.csv --where Tier=medium", "It has easy and hard"),
        ("tiers.csv --where Level=easy", "no column “Level”"),
        ("marks.tsv", "--decimal"),
        ("tokens.csv", "--price NAME=IN,OUT"),
        ("two.md --table 3", "There are One and Two"),
        ("board.csv --wrong-cost=-1", "zero or more"),
        ("board.csv --wrong-cost 5%", "not an amount"),
        ("board.csv --tasks 2.5", "whole number"),
        ("board.csv --confidence 0.9", "such as 90"),
        ("board.csv --column speed=2", "not a role"),
        ("board.csv --baseline al", "could be small, small pro and local"),
        ("board.csv --baseline huge", "nothing is called “huge”"),
        ("board.csv --min-rate 99", "Nothing can be ranked"),
        ("board.csv --price small=1,2", "token counts"),
        ("log.csv --no-common-tasks --pass-mark 100 --price a=1", "NAME=IN,OUT"),
        ("board.csv --chain 'small>large'", "--chain"),
        ("log.csv --no-common-tasks --pass-mark 100 --chain a", "two or three"),
        ("board.csv -o board.csv", "is an input"),
        ("board.csv -o out.docx", ".xlsx"),
        ("board.csv -o nowhere/out.csv", "out.csv"),
        ("board.csv --colour", "--colour"),
    ],
)
def test_a_refusal_names_the_cause(run, command, words):
    status, out, err = run(command)
    assert (status, out) == (2, "")
    assert all(line.startswith("percorrect: ") for line in err.splitlines())
    assert words in err


@pytest.mark.parametrize(
    ("option", "mark"), [("", "small pro  "), ("--format csv", ",small pro,"), ("--format markdown", "| small pro")]
)
def test_text_formats(run, option, mark):
    status, out, _ = run(f"board.csv {option}")
    assert status == 0
    assert mark in out


@pytest.mark.parametrize("ending", ["csv", "json", "md"])
def test_writing_a_file(run, tmp_path, ending):
    assert run(f"board.csv -o out.{ending}") == (0, "", "")
    assert "small pro" in (tmp_path / f"out.{ending}").read_text(encoding="utf-8")


def test_a_saved_document_keeps_its_options(run, rank):
    options = "--wrong-cost 1 --discount large=10 --currency eur --exchange USD=0.9"
    run(f"board.csv {options} -o saved.percorrect")
    assert rank("saved.percorrect") == rank(f"board.csv {options}")


def test_a_saved_document_has_its_files_checksum(run, tmp_path):
    run("board.csv -o saved.percorrect")
    (file,) = open_paths([tmp_path / "saved.percorrect"]).sources[0].files
    assert file.sha256 == hashlib.sha256((tmp_path / "board.csv").read_bytes()).hexdigest()


def test_standard_input(rank, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES["board.csv"].encode("utf-16"))))
    assert rank("-") == rank("board.csv")


def test_ranking_a_leaderboard_loads_neither_qt_nor_pandas(tmp_path):
    script = (
        "import sys; from percorrect.cli import main; status = main(sys.argv[1:]);"
        "sys.exit(status or ' '.join({'PySide6', 'pyqtgraph', 'pandas'} & set(sys.modules)) or 0)"
    )
    command = [sys.executable, "-c", script, "rank", write(tmp_path, FILES) / "board.csv"]
    done = subprocess.run(command, capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
