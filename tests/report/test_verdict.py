import pytest

from percorrect.core import figures
from percorrect.core.model_id import ModelName
from percorrect.loading import files
from percorrect.loading.samples import samples
from percorrect.report import columns, verdict
from percorrect.report.categories import by_category
from percorrect.report.report import Report
from percorrect.report.spending import spending

BOARD = "Model,Accuracy,Cost per task,Tasks\nsmall,50%,$0.100,200\nlarge,80%,$0.400,200\nposh,81%,$1.480,200\n"
LOG = (
    "model,category,task_id,passed,cost,stop_reason\n"
    "a,easy,1,true,1,stop\na,hard,2,true,1,stop\na,hard,3,false,2,length\na,hard,4,false,1,stop\n"
    "b,easy,1,true,3,stop\nb,hard,2,true,3,stop\nb,hard,3,true,3,stop\nb,hard,4,true,3,stop\n"
)


def report(text=BOARD, baseline=None, switching_cost=None, **work):
    document = files.open_bytes(text.encode(), "board.csv").with_workload(**work)
    return Report(document.with_terms(baseline=baseline and ModelName(baseline), switching_cost=switching_cost))


@pytest.mark.parametrize(
    ("amount", "text"),
    [
        (0.090718, "$0.0907"),
        (0.2446, "$0.245"),
        (2059.186, "$2,059.19"),
        (0.99996, "$1.00"),
        (0, "$0.00"),
        (-3, "-$3.00"),
    ],
)
def test_money_has_three_digits_or_cents(amount, text):
    assert figures.money(amount, "USD") == text


def test_the_verdict_names_the_leader_its_range_and_the_next():
    free, dear = report(), report(wrong_cost=1)
    assert verdict.headline(free) == "small is cheapest, at $0.200 per correct answer"
    assert verdict.detail(free).startswith(
        "Wrong answers are being counted as free. It leads while a wrong answer costs under $0.40."
    )
    assert verdict.detail(dear) == "It leads while a wrong answer costs $0.40 to $86. Next is small, 60% dearer."
    assert verdict.tie(dear) == "Its accuracy is statistically tied with posh, which costs 3.7 times as much."


def test_a_lead_at_a_switch_point_is_too_close_to_call():
    assert verdict.sureness(report(wrong_cost=0.4)).startswith("Too close to call")
    assert verdict.sureness(report()).endswith("is over 99%.")
    assert "cannot be told" in verdict.sureness(report("Model,Accuracy,Cost per task\na,50%,$1\nb,60%,$2\n"))


def test_saving_and_payback_over_the_baseline():
    assumed = report(wrong_cost=1, volume=1000, switching_cost=900, baseline="small")
    assert verdict.saving(assumed) == (
        "It costs $750.00 a month ($500.00 for the model, $250.00 for wrong answers), or $9,000.00 a year. "
        "That saves $450.00 a month over small, and pays for the switch in 2.0 months."
    )


def test_two_models_compared():
    assert verdict.comparison(report(), 1, 0) == (
        "Over 1,000 tasks, large gets 300 more right than small for $300.00 more: $1.00 each. "
        "It pays once a wrong answer costs $0.40. The gap in accuracy is real."
    )
    assert verdict.sentences(report(baseline="large"))[-1] == verdict.comparison(report(), 1, 0)
    assert verdict.comparison(report(), 1, 2).endswith("could be chance.")


def test_a_tooltip_works_the_sum_with_the_rows_own_numbers():
    tooltip = columns.ALL_IN.tooltip(report(wrong_cost=1), 1)
    assert "($0.400 per task + 20.0% wrong × $1) ÷ 80.0% = $0.750" in tooltip


def test_categories_have_their_own_winners_at_the_wrong_answer_cost():
    def winners(wrong_cost):
        ranked = report(LOG, wrong_cost=wrong_cost, basis="task")
        matrix = by_category(ranked)
        return dict(zip(matrix.names, ranked.candidates.names[matrix.rows[matrix.winners]], strict=True))

    assert winners(0) == {"easy": "a", "hard": "a"}
    assert winners(10) == {"easy": "a", "hard": "b"}
    assert by_category(report(LOG)).ratio.ravel().tolist() == pytest.approx([1, 4 / 3, 3, 1])


def test_spending_adds_up_to_cost_per_correct():
    assert [part[0] for part in spending(report(LOG)).values()] == pytest.approx([1, 0.5, 1])


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.file)
def test_every_sample_ranks_and_every_cell_explains_itself(sample):
    document = files.open_bytes(sample.read(), sample.file)
    ranked = Report(
        document.with_workload(
            wrong_cost=1,
            volume=100,
        ).with_terms(switching_cost=5, baseline=Report(document).analysis.model(0))
    )
    assert len(ranked.ranking.order) == len(ranked.rows) > 1
    for output in columns.available(ranked):
        for row, value in enumerate(output.values(ranked).tolist()):
            assert output.explanation in output.tooltip(ranked, row)
            assert "nan" not in f"{output.text(ranked, row, value)} {output.tooltip(ranked, row)}".replace(
                "dominan", ""
            )
