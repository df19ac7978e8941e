import csv
import io
import json
import math

import numpy as np
import orjson
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from export.workbooks import BOARD, UNSETTLED, deciding, opened, pilot
from percorrect.core.table import Column
from percorrect.document.value import Document
from percorrect.export import records as record_lines
from percorrect.export import text
from percorrect.report import columns
from percorrect.report.column import Kind
from percorrect.report.report import Report


def board_with(name):
    rows = [["Model", "Accuracy", "Cost per task"], [name, "80%", "$1"], ["other", "50%", "$2"]]
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return Report(opened(out.getvalue()))


def records(report):
    return list(csv.DictReader(io.StringIO(text.as_csv(report))))


@pytest.mark.parametrize("name", ["=1+1", "@cmd", "+A1", "-2+3", "-A1", "-e5", "＝1+1"])
def test_a_formula_is_inert_in_csv_and_on_the_clipboard(name):
    report = board_with(name)
    rows = text.shown_rows(report, [columns.NAME])
    assert records(report)[0]["name"] == f"'{name}"
    assert text.delimited(rows, "\t").splitlines()[1] == f"'{name}"
    assert f"<td>&#x27;{name}</td>" in "".join(text.html_table(rows, header=True))
    assert json.loads(text.as_json(report))["ranking"][0]["name"] == name


@pytest.mark.parametrize("figure", ["-0.5", "-1e-05", "-$1,234.50", "-CHF 3.00", "-₹12.00", "+4.5%", "-"])
def test_a_negative_figure_stays_a_number(figure):
    assert text.inert(figure) == figure


def test_no_separator_can_start_a_formula():
    assert text.delimited([["a\r=1+1", "\t=2", 'say "x"']], "\t") == '"a\r=1+1"\t"\'\t=2"\t"say ""x"""\n'
    assert text.delimited([["a;=1+1", "b;c"]], ",") == "a;'=1+1,b;c\n"


@given(st.lists(st.tuples(*[st.text("a1$=-+@ ＝\u2003\t\r\n\"'é", max_size=4)] * 3), min_size=1, max_size=5))
def test_columns_are_copied_as_their_rows_would_be(rows):
    copied = text.tab_separated(list(map(Column.of, zip(*rows, strict=True))))
    assert copied.decode() == text.delimited(rows, "\t")


def test_html_escapes_names_and_keeps_them_text():
    table = "".join(text.html_table([["<b>x</b>", "4.10"]], header=False, text_columns=[1]))
    assert "&lt;b&gt;x&lt;/b&gt;" in table
    assert table.count("mso-number-format") == 1


@pytest.mark.parametrize("name", ["a|b", "<img src=x>", "_a_ ~~b~~", "# big", "> quote", "- item", "1. first", "a\\"])
def test_markdown_shows_a_name_as_written(name):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text.as_markdown(board_with(name)))
    inline = [[(child.type, child.content) for child in token.children] for token in tokens if token.type == "inline"]
    assert tokens[0].type == "paragraph_open"
    assert inline[0][0][1].startswith(f"{name} is the best buy")
    assert [("text", name)] in inline


def test_the_terminal_gets_nothing_to_obey():
    assert text.one_line("a\x1b[2Jb\u202ec\nd") == "a [2Jb c d"
    table = text.as_table(Report(opened(BOARD)))
    assert table.startswith("The best buy depends")
    assert "  Hopeless: no correct answers" in table


def test_csv_is_unrounded_and_leaves_the_unknown_blank():
    report = Report(deciding())
    rows = {row["name"]: row for row in records(report)}
    assert float(rows["Solid"]["all_in_cost"]) == report.ranking.score[1]
    assert (rows["Premium"]["rank"], rows["Premium"]["reason"]) == ("", "excluded by you")
    assert (rows["Solid"]["wrong_cost"], rows["Solid"]["currency"]) == ("0.5", "USD")
    assert rows["Unmetered"]["ties_most_accurate"] == "true"


def test_csv_gives_the_listed_cost_while_the_unit_is_unsettled():
    first = records(Report(opened(UNSETTLED)))[0]
    assert (first["listed_cost"], first["cost_per_task"]) == ("138.64", "")


def test_every_format_states_a_chains_assumption():
    report = Report(pilot())
    for write in (text.as_table, text.as_markdown, text.as_csv, text.as_json):
        assert "misses 10% of them" in write(report)


@pytest.mark.parametrize("report", [Report(deciding()), Report(pilot()), board_with('a,\n  "b"'), Report(Document())])
def test_json_is_laid_out_as_one_whole(report):
    written = text.as_json(report)
    assert written == orjson.dumps(json.loads(written), option=orjson.OPT_INDENT_2).decode() + "\n"
    assert [row["name"] for row in json.loads(written)["ranking"]] == list(
        report.candidates.names[report.ranking.order]
    )


@pytest.mark.parametrize("write", [text.as_csv, text.as_json])
@pytest.mark.parametrize("document", [deciding(), pilot()])
def test_the_text_is_the_same_however_many_rows_are_written_at_once(monkeypatch, write, document):
    whole = write(Report(document))
    monkeypatch.setattr(record_lines, "_ROWS_AT_ONCE", 1)
    assert write(Report(document)) == whole


@given(st.lists(st.floats(), min_size=1))
@example([1e-4, 9.9e-5, 1e-7, 1e16, 9e15, -0.0, 5.0])
def test_csv_writes_a_number_as_python_does(numbers):
    field = record_lines.Field(np.array([*numbers, 1.0]), Kind.MONEY)
    written = "".join(record_lines.csv_lines([field], len(numbers) + 1, str)).splitlines()
    assert written[:-1] == [repr(number) if math.isfinite(number) else "" for number in numbers]
