"""What the buyer says of a model stays with that model."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import about, notice, ranked, read, said, unranked
from percorrect.core.model_id import ModelName
from percorrect.core.roles import Role
from percorrect.document import editing
from percorrect.edits import cells, terms
from percorrect.edits.merge import appended
from percorrect.report.report import Report

HEADER = "Model,Accuracy,Cost per task\n"
ROWS = [
    ("heron", "90%", "8"),
    ("plover", "70%", "4"),
    ("wren", "50%", "1"),
    ("finch", "60%", "2"),
    ("tern", "80%", "6"),
]
BOARD = HEADER + "".join(",".join(row) + "\n" for row in ROWS)
TERMS = ("--discount", "heron=50", "--exclude", "wren", "--baseline", "plover")


def table(report):
    return report.document.sources[0].sheet.cells


def rows_of(report):
    own = table(report)
    return [[own.text(row, column) for column in own.columns] for row in own.row_ids().tolist()]


def changed(report, document):
    return Report(document, report.analysis, palette=report.palette)


def pasted(report, rows, at=0):
    block = {(at + row, column): text for row, own in enumerate(rows) for column, text in enumerate(own)}
    return changed(
        report,
        cells.write_data(report.document, report.analysis, 0, table(report).row_ids(), table(report).columns, block),
    )


def moved(report, place):
    rows = rows_of(report)
    return pasted(pasted(report, [["", "", ""]], place), [rows[place]], len(rows))


def holds(report, names):
    found = ranked(report)
    assert found[names["heron"]] == (0.9, 4)
    assert [cost for name, (_, cost) in found.items() if name != names["heron"]] == pytest.approx([2, 4, 6])
    assert unranked(report) == {names["wren"]: "excluded by you"}
    assert report.name(report.ranking.baseline) == names["plover"]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(["shuffle", "move", "rename", "insert"]), st.integers(0, 4), st.randoms())))
def test_terms_and_colours_survive_any_edits(steps):
    report, names = read(BOARD, *TERMS), {row[0]: row[0] for row in ROWS}
    for number, (step, place, draw) in enumerate(steps[:8]):
        rows = rows_of(report)
        filled = [index for index, row in enumerate(rows) if row[0]]
        colours = colours_of(report)
        if step == "shuffle":
            report = pasted(report, draw.sample(rows, len(rows)))
        elif step == "move":
            report = moved(report, filled[place])
        elif step == "insert":
            report = changed(report, editing.insert_rows(report.document, 0, place)[0])
        else:
            old = rows[filled[place]][0]
            names = {first: f"bird {'abcdefgh'[number]}" if now == old else now for first, now in names.items()}
            report, colours = pasted(report, [[f"bird {'abcdefgh'[number]}"]], filled[place]), {}
        holds(report, names)
        now = colours_of(report)
        assert all(now[name] == colour for name, colour in colours.items() if name in now)


def colours_of(report):
    return {report.name(row): colour for row, colour in report.palette.colours(report.analysis).items()}


def test_terms_outlive_a_pooled_models_first_seed():
    text = "Model,Seed,Accuracy,Cost per task\na,1,50%,1\na,2,50%,1\nb,1,50%,2\nb,2,50%,2\n"
    document = editing.delete_rows(read(text, "--exclude", "a").document, 0, np.array([0]))
    assert list(ranked(Report(document))) == ["b"]


def test_terms_hold_in_another_tier():
    text = "Model,Tier,Accuracy,Cost per task\na,easy,90%,1\nb,easy,90%,2\na,hard,50%,1\nb,hard,50%,2\n"
    document = read(text, "--where", "Tier=easy", "--exclude", "a").document
    assert ranked(read(document, "--where", "Tier=hard")) == {"b": (0.5, 2)}


def test_terms_hold_when_a_column_becomes_the_effort():
    text = "model,lane,task_id,passed,cost\na,x,1,true,1\na,y,2,true,1\nb,x,1,true,2\nb,y,2,true,2\n"
    document = read(text, "--exclude", "a").document.with_role(0, 1, Role.EFFORT)
    assert set(ranked(Report(document))) == {"b (x)", "b (y)"}


def test_a_term_for_one_effort_leaves_the_others():
    text = "Model,Accuracy,Cost per task\ngpt-5 (high),90%,2\ngpt-5 (low),80%,1\n"
    assert list(ranked(read(text, "--exclude", "gpt-5 (low)"))) == ["gpt-5 (high)"]


def test_a_term_follows_another_spelling():
    document = read(HEADER + "anthropic/claude-sonnet-4.5,90%,2\nb,50%,9\n").document
    report = Report(document.with_model_terms([ModelName("Claude 4.5 Sonnet (20250929)")], discount=0.5))
    assert ranked(report)["anthropic/claude-sonnet-4.5"] == (0.9, 1)


def test_a_term_that_matches_nothing_is_listed_and_kept():
    report = read(BOARD, *TERMS)
    gone = Report(editing.delete_rows(report.document, 0, np.array([2])))
    assert notice(gone, "wren")
    assert unranked(pasted(gone, [ROWS[2]], 4)) == {"wren": "excluded by you"}


def test_one_of_two_namesakes_can_be_excluded():
    report = read("Model,Date,Accuracy,Cost per task\na,2026-01-01,40%,1\na,2026-02-01,60%,1\n")
    document = terms.said_of(report.document, report.analysis, [1], excluded=True)
    assert list(ranked(Report(document))) == ["a [2026-01-01]"]


def test_a_discount_on_a_chain_is_one_on_its_cost():
    log = "model,task_id,passed,cost\na,1,true,1\na,2,false,1\nb,1,true,5\nb,2,true,5\n"
    full = ranked(read(log, "--chain", "a>b"))["a → b"][1]
    assert ranked(read(log, "--chain", "a>b", "--discount", "a → b=50"))["a → b"] == pytest.approx((1, full / 2))


def test_the_count_below_the_minimum_is_of_the_filtered_models():
    report = Report(replace(read(BOARD, "--min-rate", "75").document, name_filter="n"))
    assert set(unranked(report)) == {"wren", "finch"}
    assert [sentence for sentence in said(report) if "minimum" in sentence and "2 models" in sentence]


def test_a_model_in_a_log_and_on_a_board_has_two_names():
    log = read("model,task_id,passed,cost\nwren,1,true,3\nwren,2,false,3\n", name="log.csv").document
    both = Report(appended(read(BOARD, name="board.csv").document, log).document)
    assert {name: own for name, own in ranked(both).items() if "wren" in name} == about(
        {"wren [board.csv]": (0.5, 1), "wren [log.csv]": (0.5, 3)}
    )
