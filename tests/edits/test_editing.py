import numpy as np
import pytest

from percorrect.core.errors import InputError
from percorrect.core.model_id import ModelName
from percorrect.core.roles import Role
from percorrect.document import editing
from percorrect.document.cells import HEADER
from percorrect.edits import merge
from percorrect.edits.cells import write_ranking
from percorrect.edits.typed import calculate, entered, typed_in
from percorrect.loading import files
from percorrect.report.report import Report


def opened(text):
    return files.open_bytes(text.encode(), "board.csv")


def typed(document, row, role, text):
    analysis = Report(document).analysis
    last = [
        place
        for place in range(len(analysis.field.candidates))
        if analysis.cell_row(place)[0] == len(document.sources) - 1
    ]
    return Report(write_ranking(document, analysis, np.array(last), [role], {(row, 0): text})).candidates


@pytest.mark.parametrize(
    ("formula", "value"),
    [("=29.08*0.8", 23.264), ("=$40*(1-15%)", 34), ("=2^3/4", 2), ("=1,200+0,5", 1200.5), ("=-(-2)", 2)],
)
def test_arithmetic(formula, value):
    assert calculate(formula) == pytest.approx(value)


@pytest.mark.parametrize("formula", ["=1/0", "=A1+1", "=len('x')", "=9^9^9", "=", "=(1", "=" + "(" * 500, "=True"])
def test_anything_else_is_refused(formula):
    with pytest.raises(InputError, match="cannot be worked out"):
        calculate(formula)


def test_a_name_that_looks_like_a_formula_stays_text():
    assert entered("=1+1", Role.NAME) == entered("'=1+1", Role.NAME) == "=1+1"


@pytest.mark.parametrize("text", ["81.3%", "81.3", "0.813", "183/225", "=183/225"])
def test_a_rate_is_taken_as_people_type_it(text):
    found = typed(opened("Model,Accuracy,Tasks,Avg cost\na,0.5,225,1\nb,0.6,225,1\n"), 0, Role.RATE, text)
    assert found.rate.tolist() == pytest.approx([183 / 225, 0.6])


def test_a_result_with_three_decimals_is_not_a_thousand_among_decimal_commas():
    found = typed(opened("Model;Accuracy;Avg cost\na;50%;29,08\nb;60%;1,5\n"), 0, Role.COST, "=29.08*0.8")
    assert found.cost.tolist() == pytest.approx([23.264, 1.5])


def test_a_rate_typed_over_an_error_rate_or_a_count():
    assert typed(opened("Model,Error rate,Avg cost\na,10%,1\n"), 0, Role.RATE, "75").rate.tolist() == [0.75]
    counted = opened("Model,Passed,Tasks,Avg cost\na,10,20,1\nb,5,20,1\n")
    assert typed(counted, 0, Role.RATE, "75").rate.tolist() == [0.75, 0.25]


def test_a_cost_typed_per_task_goes_into_a_table_of_totals_with_its_unit():
    both = merge.appended(
        opened("Model,Accuracy,Cost per task\nquote,50%,$2\n"),
        opened("Model,Accuracy,Tasks,Total cost\na,50%,100,$50\n"),
    ).document
    assert typed(both, 0, Role.COST, "0.25").cost.tolist() == [2, 0.25]


@pytest.mark.parametrize("header", ["¢ / task", "Cost per task ($K)"])
def test_a_cost_typed_in_the_ranking_is_in_whole_units_whatever_the_source_counts_in(header):
    assert typed(opened(f"Model,Accuracy,{header}\na,50%,3\n"), 0, Role.COST, "0.25").cost.tolist() == [0.25]


def test_edits_share_the_table_and_forget_a_cell_that_is_put_back():
    document = opened("Model,Accuracy,Avg cost\na,50%,1\nb,60%,2\n")
    edited = editing.set_cells(document, 0, {(1, 2): "3", (HEADER, 0): "Name"})
    cells, table = edited.sources[0].sheet.cells, document.sources[0].sheet.cells.table
    assert cells.table is table
    assert cells.column(1) is table.columns[1]
    assert (cells.column(2).texts(), cells.original(1, 2), cells.title(0)) == (["1", "3"], "2", "Name")
    assert not editing.set_cells(edited, 0, {(1, 2): "2", (HEADER, 0): "Model"}).sources[0].sheet.cells.edits


def test_a_choice_stays_with_its_model_as_rows_come_and_go():
    document = opened("Model,Accuracy,Avg cost\na,50%,1\nb,60%,2\nc,70%,3\n")
    document = document.with_terms(baseline=ModelName("c"))
    document = editing.delete_rows(editing.insert_rows(document, 0, 0, 2)[0], 0, np.array([1]))
    report = Report(document)
    assert report.candidates.names.tolist() == ["a", "c"]
    assert report.name(report.ranking.baseline) == "c"


def test_a_share_worked_out_among_bare_percentages_is_a_share():
    columns = Report(opened("Model,Accuracy,Avg cost\na,90.5,1\nb,70,1\n")).sources[0].columns
    assert [typed_in(columns, 1)(text) for text in ("=3/4", "=70+5", "0.9")] == ["75%", "75", "0.9"]


def test_a_formula_keeps_its_currency():
    found = typed(opened("Model,Accuracy,Avg cost\na,50%,$1\nb,60%,$1\nc,70%,$1\n"), 0, Role.COST, "=€0.1*0.8")
    assert (found.currency.tolist(), found.listed_cost[0]) == (["EUR", "USD", "USD"], pytest.approx(0.08))


def test_a_currency_typed_among_bare_costs_is_a_question():
    report = Report(editing.set_cells(opened("Model,Accuracy,Avg cost\na,50%,1\nb,60%,1\n"), 0, {(0, 2): "0.2 EUR"}))
    assert report.questions
