import pytest

from helpers import read
from percorrect.core import figures
from percorrect.core.model_id import ModelName
from percorrect.loading import files
from percorrect.loading.samples import samples
from percorrect.report import columns, comparison, sureness, verdict, yearly
from percorrect.report.categories import by_category
from percorrect.report.choice import recommended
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


@pytest.mark.parametrize(
    ("amount", "text"), [(263_658.7, "$264,000"), (1_440_000.4, "$1.44M"), (999_600, "$1M"), (4.5, "$4.50"), (0, "$0")]
)
def test_yearly_sums_have_three_digits(amount, text):
    assert figures.rough_money(amount, "USD") == text


def test_there_is_no_choice_before_a_wrong_answer_has_a_price():
    unset = report()
    assert (recommended(unset), unset.ranking.wrong_cost, unset.name(unset.ranking.leader)) == (None, 0, "small")
    assert verdict.sentences(unset) == [
        "The best buy depends on what a wrong answer costs you.",
        "If nothing: small, 50% correct, $0.200 per correct answer. At $10: large, 80%. From $86: posh, 81%.",
    ]
    assert recommended(report(wrong_cost=0)) == 0


def test_a_model_that_wins_everywhere_needs_no_price():
    assert recommended(report("Model,Accuracy,Cost per task\na,90%,$1\nb,60%,$2\n")) == 0


def test_the_verdict_names_the_leader_its_accuracy_its_range_and_the_next():
    dear = report(wrong_cost=1)
    assert verdict.headline(dear) == "large is the best buy, at $0.750 all-in per correct answer"
    assert verdict.facts(dear) == [
        "80% correct.",
        "It leads while a wrong answer costs $0.40 to $86.",
        "Next is small, 60% dearer.",
    ]
    assert verdict.headline(report(wrong_cost=0)) == "small is the best buy, at $0.200 per correct answer"


def test_a_gap_that_could_be_none_is_not_called_a_tie():
    assert sureness.dearer_rival(report(wrong_cost=1)) == (
        "posh costs 3.7 times as much, and its edge in accuracy is −7 to +9 points: too few tasks to tell."
    )
    assert sureness.dearer_rival(report(BOARD.replace(",200", ",20000"), wrong_cost=1)) == ""
    level = BOARD.replace(",200", ",20000").replace("81%", "80.1%")
    assert sureness.dearer_rival(report(level, wrong_cost=1)).endswith("as good as level.")


def test_a_lead_at_a_switch_point_is_too_close_to_call():
    assert sureness.chance(report(wrong_cost=0.4)).startswith("Too close to call against small")
    assert sureness.chance(report(wrong_cost=0)).endswith("is over 99%.")
    assert "cannot be told" in sureness.chance(report("Model,Accuracy,Cost per task\na,50%,$1\nb,60%,$2\n"))


def test_the_other_basis_is_named_where_it_has_another_leader():
    assert "If each task is tried only once, small leads." in verdict.cautions(report(wrong_cost=0.7))
    assert not [own for own in verdict.cautions(report(wrong_cost=5)) if own.startswith("If ")]


def test_a_review_is_part_of_the_all_in_cost_and_not_of_the_bill():
    reviewed = report(wrong_cost=0, review_cost=1, volume=1000)
    assert reviewed.ranking.all_in[:2] == pytest.approx([2.2, 1.75])
    assert reviewed.ranking.monthly_spend[:2] == pytest.approx([200, 500])
    assert [band.winner for band in reviewed.ranking.bands] == [1, 2]


def test_a_year_keeps_cash_apart_from_estimates():
    assumed = report(wrong_cost=1, volume=1000, switching_cost=900, baseline="small")
    assert yearly.figures(assumed) == [
        ("Vendor bill a year", "$6,000", "today $2,400"),
        ("Wrong answers a year", "3,000", "today 12,000"),
        ("Their cost, estimated", "$3,000", "today $12,000"),
    ]
    assert yearly.saving(assumed, 1) == (
        "Against small, the bill is $3,600 a year higher, and the estimated all-in saving is $5,400. "
        "The switch pays back in 2.0 months all-in."
    )


@pytest.mark.parametrize(("months", "text"), [(0.01, "under a day"), (0.5, "15 days"), (14.26, "14.3 months")])
def test_a_payback_is_never_no_months(months, text):
    assert yearly.duration(months) == text


@pytest.mark.parametrize(
    ("basis", "text"),
    [
        (
            "correct",
            "For 1,000 correct answers, large gives 750 fewer wrong answers than small, and costs $300.00 more. ",
        ),
        ("task", "For 1,000 tasks, large gives 300 fewer wrong answers than small, and costs $300.00 more. "),
    ],
)
def test_a_comparison_keeps_to_one_basis(basis, text):
    compared = report(basis=basis)
    switch = compared.round_money(compared.ranking.bands[1].start)
    assert comparison.between(compared, 1, 0).startswith(f"{text}That pays once a wrong answer costs {switch}.")


def test_equal_rates_are_compared_on_cost_alone():
    equal = report("Model,Accuracy,Cost per task\na,50%,$1\nb,50%,$2\n", basis="task")
    assert (
        comparison.between(equal, 0, 1)
        == "For 1,000 tasks, a gives as many wrong answers as b, and costs $1,000.00 less."
    )


def test_the_verdict_says_when_most_models_have_no_cost():
    few = report("Model,Accuracy,Cost per task\na,50%,$1\nb,60%,\nc,70%,\n")
    assert "Only 1 of 3 models could be compared: the rest have no cost." in verdict.facts(few)


def test_a_score_that_may_not_be_a_share_keeps_its_name():
    scored = report("Model,Quality,Cost per task\na,71,$1\n")
    assert (verdict.facts(scored)[0], columns.SUCCESS_RATE.heading(scored)) == ("71% on “Quality”.", "Quality")


def attempts(missing, passed):
    rows = [f"cheap,{n},{n < 120},{'' if n in missing else 1}\ndear,{n},{n < passed},2\n" for n in range(200)]
    return "model,task_id,passed,cost\n" + "".join(rows)


@pytest.mark.parametrize(
    ("missing", "choice"),
    [(range(0), 0), (range(115, 125), 0), (range(105, 135), None), (range(190, 200), None)],
    ids=["none", "a few", "over a tenth", "only failures"],
)
def test_the_choice_is_withheld_while_a_contenders_costs_are_missing(missing, choice):
    assert recommended(report(attempts(missing, 120), wrong_cost=0)) == choice


def test_missing_costs_of_a_model_that_cannot_win_withhold_nothing():
    assert recommended(report(attempts(range(105, 135), 200), wrong_cost=50)) == 1


def test_a_pilot_is_recommended_only_where_it_pays():
    pilots = [report(wrong_cost=0.4, volume=volume).ranking.pilot for volume in (10, 100_000)]
    assert (pilots[0].tasks, set(pilots[1].models)) == (0, {0, 1})
    assert pilots[1].cost == pytest.approx(pilots[1].tasks * 0.5)
    assert pilots[1].cost < pilots[1].value < pilots[1].value_of_certainty
    assert sureness.pilot(report(wrong_cost=0.4, volume=100_000)).startswith("A pilot of ")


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


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.title)
def test_every_sample_ranks_and_every_cell_explains_itself(sample):
    document = files.open_sample(sample)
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


def test_todays_model_is_placed_without_a_volume():
    assert "Today's model is posh, at 2.7 times the cost." in verdict.facts(report(baseline="posh", wrong_cost=1))
    assert "It is today's model." in verdict.facts(report(baseline="large", wrong_cost=1))
    assert " ".join(verdict.facts(report(baseline="small", wrong_cost=1))).count("small") == 1


def test_an_estimated_bill_is_marked_and_its_price_is_given():
    board = "Model,Accuracy,Input $/1M,Output $/1M\nheron,90%,2,10\nwren,50%,1,5\n"
    found = read(board, "--tokens", "1000,0", "--wrong-cost", "1", "--volume", "9000", "--baseline", "wren")
    assert yearly.figures(found)[0][1:] == ("≈$240", "today ≈$216")
    said = " ".join(verdict.sentences(found))
    assert "bill is an estimated $240 a year" in said
    assert "bill is an estimated $24 a year higher" in said
    assert "at $2 / $10 per million (the table)" in " ".join(verdict.cautions(found))


def test_with_a_volume_the_verdict_always_says_whether_to_pilot():
    clear = report("Model,Accuracy,Cost per task,Tasks\na,90%,$0.100,900\nb,20%,$4.00,900\n", wrong_cost=1, volume=99)
    assert verdict.by_topic(clear)["Pilot"] == ["No pilot would pay."]


def test_models_that_share_no_task_say_so_first():
    rows = [f"{model},{model}{task},{task > 0},{cost}" for model, cost in (("a", 1), ("b", 9)) for task in range(9)]
    apart = report("\n".join(["model,task_id,passed,cost", *rows]), wrong_cost=1)
    assert verdict.cautions(apart)[0] == "The models were run on different tasks, and share none."


def test_no_saving_comes_of_the_arithmetics_rounding():
    board = "Model,Accuracy,Cost per task\nheron,90%,$0.036\nwren,70%,$0.028\n"
    level = report(board, "wren", 500, wrong_cost=1, volume=50_000)
    assert level.ranking.monthly_cash_saving.tolist() == [0, 0]
    assert "the bill is the same" in yearly.saving(level, 0)
