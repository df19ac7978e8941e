"""An amount in another currency is converted or asked about, and never taken at face value."""

import pytest

from helpers import about, choose, questions, ranked, read, unranked
from percorrect.core.errors import InputError
from percorrect.edits import terms
from percorrect.edits.merge import appended
from percorrect.export.text import as_markdown
from percorrect.interpret.readings import Topic
from percorrect.report.report import Report

HEADER = "Model,Accuracy,Cost per task\n"
MIXED = HEADER + "a,50%,$1\nb,50%,$2\nc,50%,€0.50\n"


def test_a_mixed_table_asks_for_the_rate():
    assert "EUR" in questions(read(MIXED))[0]
    assert ranked(read(MIXED, "--exchange", "EUR=1.2")) == about({"c": (0.5, 0.6), "a": (0.5, 1), "b": (0.5, 2)})


def test_everything_is_reported_in_the_buyers_currency_with_the_rate():
    report = read(MIXED, "--currency", "EUR", "--exchange", "USD=0.8")
    assert ranked(report) == about({"c": (0.5, 0.5), "a": (0.5, 0.8), "b": (0.5, 1.6)})
    assert "1 USD = 0.8 EUR" in as_markdown(report)


def test_a_currency_can_be_left_out_on_purpose():
    assert list(unranked(choose(read(MIXED), Topic.EXCHANGE, "EUR left out"))) == ["c"]


def test_a_wrong_answer_cost_in_another_currency():
    with pytest.raises(InputError, match="--exchange EUR=RATE"):
        read(HEADER + "a,50%,$1\n", "--wrong-cost", "€18")
    assert read(HEADER + "a,50%,$1\n", "--wrong-cost", "€18", "--exchange", "EUR=1.5").workload.wrong_cost == 27


def test_an_appended_document_keeps_its_currency():
    euros = read(HEADER + "e,50%,1\n", "--currency", "EUR").document
    report = Report(appended(read(HEADER + "a,50%,$1\n").document, euros).document)
    assert questions(report)
    assert ranked(read(report.document, "--exchange", "EUR=2")) == {"a": (0.5, 1), "e": (0.5, 2)}


def test_changing_the_currency_converts_the_buyers_own_amounts():
    before = read(HEADER + "a,50%,2\n", "--wrong-cost", "10")
    after = Report(terms.reported_in(before.document, before.analysis, "EUR", 0.5))
    assert (ranked(after), after.workload.wrong_cost, after.currency) == ({"a": (0.5, 1)}, 5, "EUR")


@pytest.mark.parametrize(("cell", "code"), [("¥15", "CNY"), ("15 kr", "NOK")])
def test_a_shared_sign_is_a_question(cell, code):
    report = read(HEADER + f"a,50%,{cell}\n")
    assert questions(report)
    assert choose(report, Topic.CURRENCY, code).currency == code
