"""Single cells."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from percorrect.core.table import Column
from percorrect.interpret.values.cells import read_amount, read_figure, read_name
from percorrect.interpret.values.numbers import Numbers
from percorrect.report import wording

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("88.0%", {"value": 88, "percent": True, "decimals": 1}),
        ("83.8% ± 1.2", {"value": 83.8, "margin": 1.2}),
        ("83.8±1.2%", {"value": 83.8, "percent": True}),
        ("83.8 +1.1/-1.3", {"value": 83.8, "margin": 1.3}),
        (r"\textbf{83.8}\% $\pm$ 1.2", {"value": 83.8, "margin": 1.2}),
        ("83.8% ↑2.1", {"value": 83.8}),
        ("198/225", {"correct": 198, "total": 225}),
        ("1,198 / 1,225", {"correct": 1198, "total": 1225}),
        ("57% (40/70)", {"value": 57, "correct": 40, "total": 70}),
        ("40/70 (57%)", {"correct": 40, "total": 70}),
        ("$2,059.19", {"value": 2059.19, "currency": "USD"}),
        ("2.059,19 €", {"value": 2059.19, "currency": "EUR"}),
        ("CHF 2'059.19", {"value": 2059.19, "currency": "CHF"}),
        ("2\u202f059,19 zł", {"value": 2059.19, "currency": "PLN"}),
        ("0,07 €", {"value": 0.07}),
        ("$0.125", {"value": 0.125}),
        ("1.25¢", {"value": 1.25, "currency": "¢"}),
        ("$1.2k", {"value": 1200}),
        ("~$0.34 (preview)", {"value": 0.34, "estimated": True}),
        ("$4 per 1k tasks", {"value": 4, "unit": "per-1k"}),
        ("🥇 **[88%](http://x)**†", {"value": 88}),
        ("$0.50 (€0.46)", {"value": 0.5, "currency": "USD"}),
        ("$51²", {"value": 51}),
        ("８８％", {"value": 88, "percent": True}),
    ],
)
def test_figures(text, fields):
    figure = read_figure(text)
    assert {name: getattr(figure, name) for name in fields} == fields


@pytest.mark.parametrize("text", ["1.2.3", "$1 / $5", "12 34", "2026-01-02", "1e999", "###"])
def test_what_is_not_one_figure_has_a_reason(text):
    figure = read_figure(text)
    assert math.isnan(figure.value)
    assert text in wording.because(figure.problem)


@pytest.mark.parametrize(("text", "value"), [("$1,250", 1250), ("0,5", 0.5), ("25¢", 0.25), ("10k", 10_000)])
def test_typed_amounts(text, value):
    assert read_amount(text) == value


@pytest.mark.parametrize(
    ("text", "name"),
    [("🥇 **gpt-5**†", "gpt-5"), ("[o3](http://x) 🆕", "o3"), ("a_b_c", "a_b_c"), ("m <i> z", "m <i> z"), ("A*", "A*")],
)
def test_names(text, name):
    assert read_name(text) == name


@seeded
@given(st.integers(0, 10**11), st.sampled_from([(".", ","), (",", "."), (",", " "), (".", "'"), (".", "")]))
def test_an_amount_survives_any_spelling(cents, marks):
    text = f"{cents / 100:,.2f}".translate({ord("."): marks[0], ord(","): marks[1]})
    assert read_figure(f"{text} €", "").value == cents / 100


@seeded
@given(st.lists(st.text("0123456789.,$%-+e/ k", max_size=7), max_size=6), st.sampled_from([".", ",", ""]))
def test_a_column_reads_as_its_cells_do(cells, mark):
    values = Numbers(Column.of(cells), mark).value
    assert values.tolist() == pytest.approx([read_figure(cell, mark).value for cell in cells], nan_ok=True)
