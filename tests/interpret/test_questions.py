"""A reading that decides a figure is proved by the table, or asked about."""

import shlex

import pytest

from helpers import about, choose, confirm, options_of, questions, ranked, read
from percorrect.cli import questions as asking
from percorrect.interpret.readings import Topic
from percorrect.report import readings

UNPROVED = {
    "two rates, two leaders": "Model,Accuracy,Success rate,Cost per task\na,90%,10%,$1\nb,10%,90%,$1\n",
    "a rate by its shape": "Model,Cleared,Cost per task\na,90%,$1\nb,10%,$1\n",
    "nearly all calls returned": "Model,Success rate,Quality,Cost per task\na,99%,40,$1\nb,100%,70,$1\n",
    "all but the rare class": "Model,Accuracy,F1,Cost per task\na,0.95,0.1,$1\nb,0.93,0.3,$1\n",
    "a mean score beside a share": "Model,Avg score,Green rate,Cost per task\na,1.8,0.1,$1\nb,1.2,0.9,$1\n",
    "marks": "Model,Score,Cost per task\na,9.6,$1\nb,8,$1\n",
    "a caption's unit": "Costs are per 100 calls.\n\n| Model | Accuracy | Avg cost |\n|-|-|-|\n| a | 50% | $2 |\n",
    "a price": "Model,Accuracy,Price\na,50%,$2\nb,60%,$3\n",
    "a thousand of what": "Model,Accuracy,Cost ($/1K)\na,50%,2\nb,60%,3\n",
    "an unknown language": "Malli,Tarkkuus,Hinta\nheron,90%,$2\nwren,50%,$1\n",
    "slices": "Model,Size,Accuracy,Tasks,Cost per task\na,s,90%,10,$1\na,l,10%,30,$1\nb,s,50%,10,$1\nb,l,50%,30,$1\n",
    "another benchmark's cost": "Model,GPQA,AIME score,AIME cost per task\na,80%,40%,$3\nb,20%,90%,$3\n",
    "everything at once": "Model,Tier,Mark,Spend\na,x,9.5,¥3\nb,x,7,¥1\na,y,5,¥3\nb,y,4,¥1\n",
}


@pytest.mark.parametrize("name", UNPROVED)
def test_what_is_unproved_is_asked_and_one_round_settles_it(name):
    report = read(UNPROVED[name])
    assert questions(report)
    assert readings.said_back(report)
    assert ranked(confirm(report))


@pytest.mark.parametrize("name", UNPROVED)
def test_every_option_that_the_command_names_is_one_that_it_takes(name):
    report = read(UNPROVED[name])
    for question in report.questions:
        for option in question.options:
            after = read(UNPROVED[name], *shlex.split(asking.as_typed(option)))
            assert after.document.sources[0].sheet is not report.document.sources[0].sheet


@pytest.mark.parametrize(
    "text",
    [
        "Model,Success rate,Accuracy,Cost per task\na,90%,80%,$1\nb,10%,20%,$1\n",
        "Model,Cleared,Correct,Tasks,Cost per task\na,90%,9,10,$1\nb,10%,1,10,$1\n",
        "Model,Score (out of 10),Cost per task\na,9,$1\nb,1,$1\n",
        "Model,Tier,Accuracy,Cost per task\na,gold,90%,$1\nb,tin,10%,$1\n",
        "Model,Accuracy,Max score,Cost per task\na,90,100,$1\nb,10,100,$1\nc,10,100,$1\n",
        "模型,准确率,每题成本（美元）\na,90%,1\nb,10%,1\n",
        "モデル,正解率,タスクあたりのコスト (USD)\na,90%,1\nb,10%,1\n",
        "Modell;Genauigkeit;Kosten pro Aufgabe\na;90%;1 €\nb;10%;1 €\n",
        "Modèle;Taux de réussite;Coût par tâche\na;90%;1 €\nb;10%;1 €\n",
        "Modelo;Precisión;Coste por tarea\na;90%;1 €\nb;10%;1 €\n",
        "Модель;Точность;Стоимость за задачу\na;90%;$1\nb;10%;$1\n",
    ],
)
def test_what_is_proved_ranks_at_once(text):
    found = ranked(read(text))
    assert (found["a"], found["b"]) == ((0.9, 1), (0.1, 1))


def test_printed_counts_outweigh_a_likelier_header():
    text = "Model,Score,Cleared,Correct,Tasks,Cost per task\na,95%,90%,9,10,$1\nb,20%,10%,1,10,$1\n"
    assert ranked(read(text))["a"] == (0.9, 1)


def test_tokens_and_prices_prove_a_costs_unit():
    text = "Model,Accuracy,Cost,Avg input tokens,Avg output tokens,Input $/1M,Output $/1M\na,50%,$20,1000,1000,5,15\n"
    assert ranked(read(text)) == about({"a": (0.5, 0.02)})


def test_what_costs_are_not_is_no_guess():
    text = (
        "Cost is the total for the suite, not the cost per task.\n\n| Model | Acc | Cost |\n|-|-|-|\n| a | 50% | $2 |\n"
    )
    assert next(iter(options_of(read(text), Topic.UNIT))) == "the total for a run"


def test_a_column_that_cannot_be_the_answer_is_not_offered():
    report = read(
        "Model,Rank,Cleared,Latency (s),Date,Cost per task\na,1,90%,3,2026-01-01,$1\nb,2,10%,4,2026-01-02,$1\n"
    )
    assert list(options_of(report, Topic.RATE)) == ["Cleared"]


def test_slices_are_pooled_picked_or_kept_apart():
    report = read(UNPROVED["slices"])
    assert ranked(choose(report, Topic.ROWS, "added up over Size"))["a"] == pytest.approx((0.3, 1))
    assert ranked(choose(report, Topic.ROWS, "only s"))["a"] == (0.9, 1)
    assert len(ranked(choose(report, Topic.ROWS, "kept apart"))) == 4


def test_a_row_for_each_metric_is_a_setting_that_can_be_undone():
    report = read("model,metric,value\na,accuracy,0.9\na,cost_per_task,2\nb,Accuracy.,0.5\nB,cost_per_task,3\n")
    assert ranked(report) == {"a": (0.9, 2), "b": (0.5, 3)}
    assert len(report.document.sources[0].sheet.cells) == 4
    assert choose(report, Topic.LAYOUT, "as written").sources[0].metric_columns is None


def test_cells_added_after_a_closing_text_shift_nothing():
    report = read("Model,Accuracy,Cost per task,File\na,50%,$1,a.log\nb,60%,$2,b.log,10,10\nc,70%,$2,059,c.log\n")
    assert ranked(report) == {"a": (0.5, 1), "b": (0.6, 2)}
