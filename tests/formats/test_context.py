"""The text round a table, which may give its units."""

import pytest

from helpers import workbook
from percorrect import formats
from percorrect.core.table import stack

CSV = "Model,Score,Cost\na,9,1\nb,8,2\n"
MARKDOWN = "| Model | Score |\n|---|---|\n| a | 9 |\n"
HTML = "<tr><th>Model<th>Score<tr><td>a<td>9"


def contexts(text: str, name: str) -> list[list[str]]:
    return [table.context.splitlines() for table in formats.read_text(text, name)]


def test_markdown():
    text = (
        "# Board\n\nAn [introduction](https://example.org/x).\n\n## Results\n\nFar above.\n\n"
        "```sh\n# no heading\nrun --per 5\n```\n\n    indented code\n\nMarked **out of\n10**, see https://example.org/5\n\n"
        f"{MARKDOWN}\n- Costs are per 100.\n- Far below.\n\n[x]: ./target\n\nOlder\n-----\n\n<table>{HTML}</table>\n\n"
        "[^1]: A footnote.\n\n## Licence\n\nMIT"
    )
    first, second = contexts(text, "a.md")
    near = ["Marked out of 10, see", "Costs are per 100.", "Far above.", "Far below."]
    assert first == ["Results", *near, "An introduction."]
    assert second[:3] == ["Older", "A footnote.", "An introduction."]
    assert not {"MIT", "Costs are per 100."} & set(second)


def test_html():
    text = (
        "<title>Tab</title><nav>Home</nav><h1>Board</h1><p>An introduction.<h2>Results</h2><pre>code</pre>"
        "<div>Marked <a href='https://example.org'>out of</a> 10<sup>1</sup></div><script>x</script>"
        f"<table><caption>Table 1</caption><tr><td colspan=2>In euros{HTML}<tr><td colspan=2>* Per 100</table>"
        f"Between.<table>{HTML}</table><h2>Licence</h2><p>MIT"
    )
    first, second = contexts(text, "a.html")
    assert first == [
        "Table 1",
        "In euros",
        "* Per 100",
        "Results",
        "Marked out of 10 1",
        "Between.",
        "An introduction.",
    ]
    assert second[:2] == ["Results", "Between."]
    assert "MIT" not in second


def test_a_header_in_a_table_of_its_own_keeps_the_prose_above():
    text = "<p>Out of 10<table><tr><th>Model<th>Score</table><table><tr><td>a<td>9</table>"
    assert contexts(text, "a.html") == [["Out of 10"]]


@pytest.mark.parametrize("footnote", ["Note: per 100", "Costs are per 100 summaries.", "Costs are per 100, in euros."])
def test_titles_and_footnotes_are_context_and_no_rows(footnote):
    (table,) = formats.read_text(f"Our pilot\nMarked out of 10\n\n{CSV}Mean,8.5,1.5\n\n{footnote}\n", "a.csv")
    assert table.context.splitlines() == ["Marked out of 10", footnote, "Our pilot"]
    assert table.columns[0].texts() == ["a", "b"]


def test_a_few_lone_words_may_be_a_model_or_a_footnote():
    (table,) = formats.read_bytes(workbook([["Model", "Score"], ["a", 9], ["Mean", 9], ["Out of 10"]]))
    assert table.context == "Out of 10"
    assert table.columns[0].texts() == ["a", "Out of 10"]


def test_stacked_tables_keep_their_own_titles():
    first, second = contexts(f"Per task\n{CSV}* Out of 10\n\nPer run\n{CSV.replace('Cost', 'Total')}", "a.csv")
    assert first == ["Per task", "* Out of 10"]
    assert second[0] == "Per run"


def test_long_prose_is_cut_between_words_and_leaves_room_for_the_other_side():
    (table,) = formats.read_text(f"{'per 1000 ' * 500}\n\n{MARKDOWN}\nOut of 10\n\n{'per 1000 x ' * 500}", "a.md")
    assert len(table.context) <= 1_500
    assert "Out of 10" in table.context.splitlines()
    assert set(table.context.split()) == {"per", "1000", "x", "Out", "of", "10"}


def test_nested_data_has_none():
    assert contexts('[["Our pilot"], ["Model", "Score"], ["a", 9]]', "a.json") == [[]]


def test_stacking_keeps_each_line_once():
    tables = [formats.read_text(f"Out of 10\n{CSV}* {day}\n", "a.csv")[0] for day in ("Monday", "Friday")]
    assert stack(tables).context == "Out of 10\n* Monday\n* Friday"


def test_a_row_with_a_remark_for_its_figures_is_no_footnote():
    (table,) = formats.read_text(f"{CSV}Claude Opus,Did not finish.,\n", "a.csv")
    assert table.columns[0].texts() == ["a", "b", "Claude Opus"]
