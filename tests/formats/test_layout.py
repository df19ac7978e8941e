"""Telling figures from labels, and a table from what stands round it."""

import pytest

from percorrect import formats
from percorrect.formats.layout import is_value


@pytest.mark.parametrize(
    "cell", ["$1", "HK$ 2", "SEK 12", "kr 12", "12 kr", "0,5 zł", "0.1元", "1,2 руб.", "0.05 USD/task", "3 of 4", "N/A"]
)
def test_figures(cell):
    assert is_value(cell)


@pytest.mark.parametrize("cell", ["GPT-5", "GLM 4.5", "Zar-7", "o3", "7B", "Cost ($)"])
def test_labels(cell):
    assert not is_value(cell)


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("a 88 $ 1 $ 2", ["a", "88", "$ 1", "$ 2"]),
        ("a 88 € 1 € 2", ["a", "88", "€ 1", "€ 2"]),
        ("a 88 1 € 2 €", ["a", "88", "1 €", "2 €"]),
        ("a 88 1 ₽ 2 ₽", ["a", "88", "1 ₽", "2 ₽"]),
        ("a 88 €1 €2", ["a", "88", "€1", "€2"]),
        ("a 1,5 € 88 70", ["a", "1,5 €", "88", "70"]),
    ],
)
def test_a_sign_set_apart_stays_with_its_figure(line, cells):
    (table,) = formats.read_text(f"Model Score Input Output\n{line}\n{line.replace('a', 'b')}\n")
    assert [column[0].replace("\u00a0", " ") for column in table.columns] == cells


def test_a_row_of_units_can_hold_any_currency():
    (table,) = formats.read_text("Model,Accuracy,Cost\n,%,CHF/task\na,88,0.125\nb,50,2.5\n")
    assert table.headers == ("Model", "Accuracy (%)", "Cost (CHF/task)")
