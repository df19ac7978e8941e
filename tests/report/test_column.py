"""A whole column is written as its cells are, one by one."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from export.workbooks import TIES, UNSETTLED, deciding, estimated, opened, pilot
from percorrect.core import figures
from percorrect.core.model_id import ModelName
from percorrect.report import column, columns
from percorrect.report.column import Kind
from percorrect.report.report import Report

# Where a last digit is rounded up or down, or a decimal is gained.
EDGES = [float(f"{digits}e{power}") for digits in (1, 1.005, 1.25, 1.245, 5, 9.995) for power in range(-15, 18)]
NEAR_EDGES = [own for edge in EDGES for own in (math.nextafter(edge, 0), edge, math.nextafter(edge, math.inf))]
FIGURES = [kind for kind in Kind if kind not in (Kind.TEXT, Kind.PERCENTS)]


def test_money_has_three_significant_digits_or_cents():
    wanted = [min(12, max(2, 2 - int(f"{amount:.2e}".partition("e")[2]))) for amount in NEAR_EDGES]
    assert [figures.money_decimals(-amount) for amount in NEAR_EDGES] == wanted
    assert figures.decimals_of_each(np.array([*NEAR_EDGES, 0, math.nan])).tolist() == [*wanted, 2, 2]


@pytest.mark.parametrize("kind", FIGURES)
def test_figures_either_side_of_a_rounding_keep_their_own_texts(kind):
    values = [0.0, -0.0, *NEAR_EDGES, *(-own for own in NEAR_EDGES)]
    assert column.write_each(kind, np.array(values), "EUR").cells() == [column.write(kind, v, "EUR") for v in values]


@given(st.sampled_from(FIGURES), st.lists(st.floats(-2, 2) | st.floats(allow_nan=False, allow_infinity=False)))
def test_any_figures_are_written_as_they_are_alone(kind, values):
    assert column.write_each(kind, np.array(values), "USD").cells() == [column.write(kind, v, "USD") for v in values]


@pytest.mark.parametrize(
    "document",
    [deciding(), pilot(), estimated(), opened(UNSETTLED), opened(TIES).with_terms(baseline=ModelName("Twin"))],
)
def test_every_column_has_the_texts_of_its_cells(document):
    report = Report(document)
    for output in columns.available(report):
        values = output.values(report).tolist()
        wanted = [output.text(report, row, values[row]) for row in report.rows.tolist()]
        assert output.written(report, report.rows).cells() == wanted, output.key
