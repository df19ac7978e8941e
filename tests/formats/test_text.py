"""One small table, written in every way that text can hold it."""

import json

import pytest

from helpers import about, confirm, ranked, read, unranked
from percorrect.core.errors import InputError

EXPECTED = about({"Modèle A": (0.88, 0.125), "Gemini 2.5": (0.5, 2.5)})
CSV = "Model,Accuracy,Cost per task\nModèle A,88.0%,$0.125\nGemini 2.5,50.0%,$2.50\n"
HEAD = "<tr><th>Model<th>Accuracy<th>Cost per task"
BODY = "<tr><td>Modèle A<td>88.0%<td>$0.125<tr><td>Gemini 2.5<td>50.0%<td>$2.50"
MARKDOWN = (
    "| Model | Accuracy | Cost per task |\n|---|--:|:-:|\n| Modèle A | 88% | $0.125 |\n| Gemini 2.5 | 50% | $2.5 |\n"
)
RECORDS = [
    {"model": "Modèle A", "accuracy": 0.88, "cost_per_task": 0.125},
    {"model": "Gemini 2.5", "accuracy": 0.5, "cost_per_task": 2.5},
]
KEYED = {row["model"]: {"accuracy": row["accuracy"], "cost_per_task": row["cost_per_task"]} for row in RECORDS}
COLUMNS = {key: [row[key] for row in RECORDS] for key in RECORDS[0]}

SAVED = {
    "clean": CSV,
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "windows-1252": CSV.encode("cp1252"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no last newline": CSV.strip(),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "decimal commas": "Model;Accuracy;Cost per task\nModèle A;88,0 %;0,125\nGemini 2.5;50,0 %;2,50\n",
    "title": "Our pilot, round 2\nExported,2026-03-01\n\n" + CSV,
    "empty rows and columns": ",,,,\n" + "".join(f",{line},\n,,,,\n" for line in CSV.splitlines()),
    "stray spaces": CSV.replace(",", " ,  "),
    "upper-case header": CSV.replace("Model,Accuracy,Cost per task", "MODEL,ACCURACY,COST PER TASK"),
    "repeated header": CSV.replace("Gemini", "Model,Accuracy,Cost per task\nGemini"),
    "closing rows": CSV + "Average of 2 models,69%,$1.31\nTotal,,$2.63\nSource: our pilot\n",
    "subtotal": CSV.replace("Gemini", "Subtotal,88%,$0.125\nGemini"),
    "section titles": CSV.replace("Modèle", "Open\nModèle").replace("Gemini", "Closed\nGemini"),
    "row of units": "Model,Accuracy,Cost\n,%,USD/task\nModèle A,88,0.125\nGemini 2.5,50,2.5\n",
    "two header rows": ",Quality,,Money\nModel,Accuracy,Time,Cost per task\nModèle A,88,1,0.125\nGemini 2.5,50,2,2.5\n",
    "data frame index": ",model,accuracy,cost_per_task\n0,Modèle A,0.88,0.125\n1,Gemini 2.5,0.5,2.5\n",
    "models across": "Metric,Modèle A,Gemini 2.5\nAccuracy,88%,50%\nLatency,3,4\nCost per task,$0.125,$2.50\n",
    "tabs typed to line up": "Model\t\tAccuracy\tCost per task\nModèle A\t88%\t\t$0.125\nGemini 2.5\t50%\t$2.50\n",
}
ALIGNED = {
    "terminal": "Model        Accuracy   Cost per task\n-----------  --------   ----\n"
    "Modèle A        88.0%          $0.125\nGemini 2.5      50.0%           $2.50\n",
    "coloured": "\x1b[1mModel       Accuracy  Cost/task\x1b[0m\nModèle A    88.0%     $0.125\n"
    "Gemini 2.5  50.0%     $2.50\n",
    "data frame": "        model  accuracy  cost_per_task\n0    Modèle A      0.88          0.125\n"
    "1  Gemini 2.5      0.50          2.500\n",
    "boxed": "┏━━━━━━━┳━━━━━━━━━━┳━━━━━━━━━━┓\n┃ Model ┃ Accuracy ┃ Cost per task ┃\n┡━━━━━━━╇━━━━━━━━━━╇━━━━┩\n"
    "│ Modèle A │ 88% │ $0.125 │\n├───┼───┼───┤\n│ Gemini 2.5 │ 50% │ $2.50 │\n└───┴───┴───┘\n",
    "boxed with a wrapped header": "+--+--+--+\n|       |          | Cost per |\n"
    "| Model | Accuracy | task |\n+==+==+==+\n"
    "| Modèle A | 88% | $0.125 |\n| Gemini 2.5 | 50% | $2.50 |\n+--+--+--+\n",
    "psql": " model | accuracy | cost_per_task\n-------+----------+------\n Modèle A | 0.88 | 0.125\n"
    " Gemini 2.5 | 0.5 | 2.5\n(2 rows)\n",
    "pdf": "Table 3: Results.\nModel Accuracy (%) Cost per task ($)\nModèle A 88.0 0.125\nGemini 2.5 50.0 2.50\n",
    "pdf in title case": "Model Error Rate Cost Per Task\nModèle A 12.0% $0.125\nGemini 2.5 50.0% $2.50\n",
    "pdf with ranks": "Rank Model Success rate Avg. cost\n1 Modèle A 88.0 ± 1.2 0.125\n2 Gemini 2.5 50.0 ± 2.0 2.50\n",
    "pdf with decimal commas": "Model Accuracy Cost/task\nModèle A 88,0 % 0,125 €\nGemini 2.5 50,0 % 2,50 €\n",
    "typed": "model accuracy cost per task\nModèle A 88% $0.125\nGemini 2.5  50%   $2.50\n",
    "typed with bullets": "- Modèle A 88% $0.125/task\n- Gemini 2.5 50% $2.50/task\n",
    "hard spaces": "Model       Accuracy  Cost/task\nModèle A    88.0%\xa0\xa0\xa0\xa0\xa0$0.125\n"
    "Gemini 2.5  50.0%     $2.50\n",
    "a cell a line": "Model\nAccuracy\nCost per task\nModèle A\n88%\n$0.125\nGemini 2.5\n50%\n$2.50\n",
    "browser's text": "\tModel\tAccuracy\tAvg. $\tOrg\tDate\n\t\n🆕\nModèle A\n88.0\t$0.125\t\n\n2025-11-24\n"
    "\t\nGemini 2.5\n50.0\t$2.50\t\n\n2025-11-18\n",
}
MARKUP = {
    "page": f"<!doctype html><title>x</title><table><tr><td>Home<td>About</table><table>{HEAD}{BODY}</table>",
    "rows alone": HEAD + BODY,
    "header in its own table": f"<table>{HEAD}</table><table>{BODY}</table>",
    "footer first": f"<table><thead>{HEAD}<tfoot><tr><td>Average<td>69%<td>$1.31<tbody>{BODY}</table>",
    "spans": "<table><tr><th rowspan=2>Model<th colspan=2>Result<tr><th>Accuracy<th>Cost per task" + BODY,
    "marks and badges": f"<table>{HEAD}<tr><td colspan=3>Open models<tr><td>Modèle A<span class=badge>New</span>"
    "<td>88.0%<sup>1</sup><td><del>$9</del> $0.125<a href='#fn2'>2</a><tr style='display: none'><td>x<td>1%<td>$1"
    "<tr><td><b>Gemini 2.5</b><td>50<sub>1.2</sub><td>$2.50<span style='vertical-align:super'>3</span>",
    "roles": "<div role=table>"
    + "".join(
        "<div role=row>" + "".join(f"<div role=cell>{cell}</div>" for cell in line.split(",")) + "</div>"
        for line in CSV.splitlines()
    ),
    "markdown": MARKDOWN,
    "markdown with short rules": "Model | Accuracy | Avg. cost\n-|-|-\nModèle A | 88% | 0,125\n"
    "Gemini 2.5 | 50% | 2,5\n",
    "readme": "# Tool\n\nRun `a | b`, then:\n\n| Flag | Use |\n|---|---|\n| -x | Exit |\n\n"
    f"## Results\n{MARKDOWN}\nBye.",
    "readme that opens with html": f"<p align=center><img src=x></p>\n\n{MARKDOWN}",
    "quoted markdown": "".join(f"> {line}\n" for line in MARKDOWN.splitlines()),
    "fenced": f"```csv\n{CSV}```",
    "decorated markdown": MARKDOWN.replace("Modèle A", "🥇 **[Modèle A](http://x/a_(b))**[^1]").replace(
        "88%", "**88%**†"
    ),
}
NESTED = {
    "records": RECORDS,
    "deep": {"about": {"tags": ["a"]}, "links": [{"url": "x"}], "data": {"board": {"rows": RECORDS}}},
    "nested keys": [{"model": {"name": name}, "metrics": own} for name, own in KEYED.items()],
    "keyed": KEYED,
    "keyed beside metadata": {"version": "1", "generated": "today", **KEYED},
    "by column": COLUMNS,
    "by column and index": {key: dict(enumerate(cells)) for key, cells in COLUMNS.items()},
    "headers and rows": {"headers": list(COLUMNS), "data": [list(row.values()) for row in RECORDS]},
    "list of lists": [list(COLUMNS), *(list(row.values()) for row in RECORDS)],
    "lines": "\n".join(map(json.dumps, RECORDS)),
    "yaml": "title: Pilot\nmodels:\n- model: Modèle A\n  accuracy: 88%\n  cost per task: $0.125\n"
    "- model: Gemini 2.5\n  accuracy: 50%\n  cost per task: 2.5\n",
    "keyed yaml": "Modèle A:\n  accuracy: .88\n  avg_cost: .125\nGemini 2.5:\n  accuracy: .5\n  avg_cost: 2.5\n",
}
FORMS = SAVED | ALIGNED | MARKUP | NESTED


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_figures(form):
    report = read(FORMS[form])
    # Without headers, only their shape says that the percentages are the rate.
    report = confirm(report) if form == "typed with bullets" else report
    assert ranked(report) == EXPECTED
    assert not unranked(report)


@pytest.mark.parametrize(
    "text",
    [
        "Model,Accuracy,Cost per task\n4.10,80%,1\nNone,70%,1\nno,60%,1\n",
        '[{"model": 4.10, "acc": 0.8, "avg_cost": 1}, {"model": "None", "acc": 0.7, "avg_cost": 1},'
        '{"model": "no", "acc": 0.6, "avg_cost": 1}]',
        "".join(f"- model: {name}\n  acc: 0.5\n  avg_cost: 1\n" for name in ("4.10", "None", "no")),
    ],
)
def test_names_stay_as_written(text):
    assert list(ranked(read(text))) == ["4.10", "None", "no"]


def test_a_name_in_capitals_is_not_a_figure():
    report = read("Metric,GPT-5,GLM 4.5\nAccuracy,80%,50%\nCost per task,1,2\n")
    assert ranked(report) == {"GPT-5": (0.8, 1), "GLM 4.5": (0.5, 2)}


def test_names_that_all_end_in_a_figure_keep_it():
    text = "Model Accuracy Cost/task\nGemini 2.5 88.0 0.10\nClaude 4.5 50.0 0.20\n"
    assert ranked(read(text)) == about({"Gemini 2.5": (0.88, 0.1), "Claude 4.5": (0.5, 0.2)})


def test_a_row_that_lacks_a_cell_does_not_borrow_its_names_figure():
    report = read("Model Accuracy Cost/task\nGPT 5 88% $0.13\nGPT 4 $0.20\nClaude 70% $1\n")
    assert unranked(report) == {"GPT 4": "no success rate"}


def test_a_cell_that_spans_rows_names_each():
    text = "<table><tr><th>Model<th>Effort<th>Acc<th>Avg $<tr><td rowspan=2>a<td>low<td>50<td>1<tr><td>high<td>60<td>2"
    assert ranked(read(text)) == about({"a (low)": (0.5, 1), "a (high)": (0.6, 2)})


def test_a_raised_exponent_is_not_a_footnote():
    text = "<table><tr><th>Model<th>Pass<sup>4</sup><th>Pass<sup>1</sup><th>Avg $ (10<sup>-3</sup>)"
    text += "<tr><td>a<td>20<td>50<td>2"
    assert ranked(read(text)) == about({"a": (0.5, 0.002)})


@pytest.mark.parametrize(
    "text",
    [
        "Model,Accuracy,Cost per task\na,50%,$1\nb,60%,$2,059.19\n",
        "Model,Accuracy,Cost per task,Notes\na,50%,$1,\nb,60%,$2,059.19,\nc,0%,$1,\n",
        "| Model | Accuracy | Cost per task |\n|---|---|---|\n| a | 50% | $1 |\n| b | 3 | 60% | $2 |\n",
        "a,50%,$1/task\nb,60%,$2,059/task\nc,0%,$1/task\n",
    ],
)
def test_a_row_with_surplus_cells_is_not_ranked(text):
    report = confirm(read(text, "--cost-is", "task"))
    assert list(ranked(report)) == ["a"]
    assert "wrong columns" in unranked(report)["b"]


def test_a_second_table_is_not_read_in_the_units_of_the_first():
    text = CSV + "\nLast year\nModel,Accuracy,Tasks,Total cost\nold,40%,10,$50\nolder,30%,10,$20\n"
    assert ranked(confirm(read(text))) == EXPECTED
    assert ranked(read(text, "--table", "Last year")) == about({"old": (0.4, 5), "older": (0.3, 2)})


@pytest.mark.parametrize(
    "text",
    [
        "Model,Acc,Avg $\nEasy,,\na,90,1\nb,80,1\nHard,,\na,30,2\nb,20,2\n",
        "Easy\nModel,Acc,Avg $\na,90,1\nb,80,1\n\nHard\nModel,Acc,Avg $\na,30,2\nb,20,2\n",
        "<table><tr><th>Model<th>Acc<th>Avg $<tr><td colspan=3>Easy<tr><td>a<td>90<td>1<tr><td>b<td>80<td>1"
        "<tr><td colspan=3>Hard<tr><td>a<td>30<td>2<tr><td>b<td>20<td>2",
    ],
)
def test_sections_that_list_the_same_models_are_separate_tables(text):
    report = read(text, "--table", "Hard")
    assert report.document.sources[0].table_names == ["Easy", "Hard"]
    assert ranked(report) == about({"a": (0.3, 2), "b": (0.2, 2)})
    assert not unranked(report)


def test_a_row_without_figures_starts_no_table():
    report = read("model,task,passed,cost\na,t1,passed,1\n\nb,t1,passed,\nb,t2,failed,2\n")
    assert ranked(report) == {"a": (1, 1), "b": (0.5, 2)}


def test_max_alone_is_an_effort_and_not_a_summary():
    text = "Setting,Acc,Avg $\nlow,50,1\nmax,60,2\n"
    assert list(ranked(read(text))) == ["low", "max"]
    assert list(ranked(read(text.replace("max", "high,70,3\nMin,50,1\nMax")))) == ["low", "high"]


def test_other_tables_are_offered_by_their_headings():
    report = read(MARKUP["readme"])
    assert report.document.sources[0].table_names == ["Tool", "Results"]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.csv", "empty"),
        (b" \n\n", "a.json", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a.png", "binary"),
        (b"%PDF-1.7", "a.pdf", "copy it"),
        (b"Hello there.", "a.txt", "No table"),
        (b'[{"model": "a", "acc', "a.json", "cut off"),
        (b'{"a": 1}\n{"a": \n{"a": 2}\n{"a": 3}\n', "a.jsonl", "line 4"),
        (b'{"a": 1}\n{"a": 2 "b": 3}\n', "a.jsonl", "line 2"),
        (b"- a: [1\n- b", "a.yaml", "not valid YAML"),
        (b"- !!python/object/apply:os.getcwd []", "a.yaml", "not valid YAML"),
        (b'Model,Acc\n"a,1\nb,2\n', "a.csv", "never closed"),
        (b"PK\x03\x04\0\0", "a.xlsx", "damaged"),
        (b"PAR1\0\0", "a.parquet", "damaged"),
    ],
)
def test_unusable_files_get_a_plain_message(content, name, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(content, name=name)
