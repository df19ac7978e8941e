import numpy as np

from helpers import choose, notice, ranked, read, unranked
from percorrect.edits import editing
from percorrect.report.report import Report

MIXED = "Model,Accuracy,Cost per task\na,50%,$1\nb,60%,$2\nyen,80%,¥15\n"


def test_a_cost_typed_later_overrides_really_free():
    free = read("Model,Accuracy,Cost per task\na,50%,\nb,60%,$2\n", "--free", "a")
    assert ranked(free)["a"] == (0.5, 0)
    assert ranked(Report(editing.set_cells(free.document, 0, {(0, 2): "$500"})))["a"] == (0.5, 500)


def test_a_baseline_in_another_currency_is_not_compared():
    report = read(MIXED, "--baseline", "yen", "--volume", "100")
    assert np.isnan([*report.ranking.monthly_saving, *report.ranking.marginal_vs_baseline]).all()
    assert notice(report, "another currency")


def test_a_wrong_answer_cost_does_not_carry_over_to_another_currency():
    report = choose(read(MIXED, "--wrong-cost", "5"), "Different currencies", "Rank JPY")
    assert (report.currency, report.ranking.wrong_cost) == ("JPY", 0)


def test_a_chain_through_an_excluded_model_is_set_aside():
    log = "model,task_id,passed,cost\na,1,true,1\na,2,false,1\nb,1,true,5\nb,2,true,5\n"
    report = read(log, "--chain", "a>b", "--exclude", "a")
    assert unranked(report) == {"a": "excluded by you", "a → b": "a: excluded by you"}
