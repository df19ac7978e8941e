"""Several files, folders and the clipboard."""

import pytest

from helpers import notice, questions, ranked, read, read_folder
from percorrect.core.errors import InputError
from percorrect.loading import files

NAMELESS = "task_id,passed,cost\nt1,true,{0}\nt2,false,{0}\n"
BOARD = "Model\tAccuracy\tAvg. $\na\t50%\t{0}\n"
PASS, FAIL = {"passed": True, "cost": 1}, {"passed": False, "cost": 1}


@pytest.mark.parametrize("pattern", ["{}.csv", "{}/results.csv"])
def test_a_file_without_a_model_column_takes_its_name(tmp_path, pattern):
    contents = {pattern.format("a"): NAMELESS.format(1), pattern.format("b"): NAMELESS.format(2)}
    report = read_folder(tmp_path, {**contents, "README.md": "# Our pilot", "config.yaml": "seed: 1", "x.py": "1"})
    assert ranked(report) == {"a": (0.5, 1), "b": (0.5, 2)}
    assert len(report.document.sources) == 1


def test_a_file_for_each_attempt(tmp_path):
    attempts = {"t1": PASS, "t2": PASS, "t3": FAIL, "t4": {"passed": None, "cost": 1}}
    contents = {f"{model}/{task}.json": {"task_id": task, **own} for model in "ab" for task, own in attempts.items()}
    assert ranked(read_folder(tmp_path, contents)) == {"a": (0.5, 1), "b": (0.5, 1)}


def test_task_folders_are_not_models(tmp_path):
    contents = {"t1/result.json": PASS, "t2/result.json": PASS, "t3/result.json": FAIL, "t4/result.json": FAIL}
    assert ranked(read_folder(tmp_path / "ours", contents)) == {"ours": (0.5, 1)}


def test_a_summary_file_for_each_model(tmp_path):
    contents = {"a.json": {"accuracy": 0.5, "avg_cost": 1}, "b.json": {"accuracy": 0.25, "avg_cost": 2}}
    assert ranked(read_folder(tmp_path, contents)) == {"a": (0.5, 1), "b": (0.25, 2)}


def test_a_log_goes_on_in_a_file_with_other_columns(tmp_path):
    contents = {
        "1.csv": "model,task_id,attempt,passed,cost\na,t1,1,false,1\na,t2,1,true,1\n",
        "2.csv": "task_id,model,attempt,cost,passed,error\nt1,a,2,2,true,\n",
    }
    assert ranked(read_folder(tmp_path, contents)) == {"a": (1, 2)}


def test_the_same_tasks_in_two_files_are_repeats(tmp_path):
    text = "model,task_id,passed,cost\na,t1,true,1\na,t2,{},1\n"
    assert ranked(read_folder(tmp_path, {"mon.csv": text.format(0), "tue.csv": text.format(1)})) == {"a": (0.75, 1)}


def test_logs_in_different_layouts_rank_together(tmp_path):
    contents = {"a.csv": NAMELESS.format(1), "b.json": [{"id": "t1", "ok": 1, "cost_cents": 50}]}
    assert ranked(read_folder(tmp_path, contents)) == {"a": (0.5, 1), "b": (1, 0.5)}


def test_benchmarks_in_different_files_are_kept_apart(tmp_path):
    contents = {
        "1.csv": "model,benchmark,task_id,passed,cost\na,x,t1,true,1\n",
        "2.csv": "model,benchmark,task_id,passed,cost,note\nb,y,t1,true,1,\n",
    }
    assert "never ranked together" in questions(read_folder(tmp_path, contents))[0]


def test_a_copy_is_not_counted_twice(tmp_path):
    text = "model,task_id,passed,cost\na,t1,false,1\na,t2,true,1\n"
    report = read_folder(tmp_path, {"log.csv": text, "log (1).csv": text})
    assert ranked(report) == {"a": (0.5, 1)}
    assert notice(report, "as a copy")


def test_leaderboards_keep_their_own_units(tmp_path):
    contents = {"1.tsv": BOARD.format(1), "2.csv": "Model,Score,Tasks,Total cost\nb,0.5,10,20\n"}
    report = read_folder(tmp_path, contents)
    assert ranked(report) == {"a": (0.5, 1), "b": (0.5, 2)}
    assert notice(report, "2 tables are ranked together")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [({"notes.md": "Hello"}, "No leaderboard or run log"), ({"a.csv": NAMELESS, "b.json": "[{"}, "b.json: .*JSON")],
)
def test_an_unusable_folder(tmp_path, contents, cause):
    with pytest.raises(InputError, match=cause):
        read_folder(tmp_path, contents)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<table><tr><th>Model<th>Accuracy<th>Avg. $<tr><td>a<td>50%<td>2<sup>1</sup>", BOARD.format(21)),
        ("<meta content=Excel.Sheet><table><tr><td>Model<td>Accuracy<tr><td>a<td>###", BOARD.format(2)),
        ("<pre>whatever</pre>", BOARD.format(2)),
        ("<table><tr><td>1<td>Model Accuracy<tr><td>2<td>a</table>", BOARD.format(2)),
        ("", BOARD.format(2)),
    ],
)
def test_the_clipboards_intact_half_is_read(html, text):
    assert ranked(read(files.open_pasted(files.Copied(text, html)))) == {"a": (0.5, 2)}
