"""A workload's weighted mix of benchmarks, categories or sources."""

import pytest

from helpers import about, confirm, notice, questions, ranked, read, read_folder, unranked
from percorrect.core.errors import InputError
from percorrect.edits.workloads import reweighed
from percorrect.report.report import Report

HALVES = ("--mix", "code=75", "--mix", "prose=25")
EXPECTED = about({"a": (0.7, 1.5), "b": (0.55, 2)})
LONG = "Model,Benchmark,Accuracy,Cost per task\na,code,80%,$1\nb,code,50%,$2\na,prose,40%,$3\nb,prose,70%,$2\n"


def attempts(model, category, passes, cost):
    return "".join(f"{model},{category},{category}{n},{n < passes},{cost}\n" for n in range(10))


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "Model,code score,code cost per task,prose score,prose cost per task\na,80%,$1,40%,$3\nb,50%,$2,70%,$2\n",
        "Model,Slice,Accuracy,Cost per task\na,code,80%,$1\nb,code,50%,$2\na,prose,40%,$3\nb,prose,70%,$2\n",
        "model,category,task_id,passed,cost\n"
        + "".join(
            attempts(*own)
            for own in [("a", "code", 8, 1), ("a", "prose", 4, 3), ("b", "code", 5, 2), ("b", "prose", 7, 2)]
        ),
    ],
    ids=["rows", "columns", "slices", "categories"],
)
def test_rates_and_costs_are_weighted_means(text):
    assert ranked(read(text, *HALVES)) == EXPECTED


@pytest.mark.parametrize("header", ["Model,Accuracy,Cost per task", "Name,Pass rate,Avg cost"])
def test_files_are_mixed_by_their_stems_and_matched_by_model(tmp_path, header):
    contents = {
        "code.csv": "Model,Accuracy,Cost per task\na,80%,$1\nb,50%,$2\n",
        "prose.csv": f"{header}\nB,70%,$2\nA,40%,$3\n",
    }
    assert ranked(read_folder(tmp_path, contents, *HALVES)) == EXPECTED


def test_scores_that_share_one_price_are_mixed_as_estimates():
    report = read(
        "Model,GPQA,MMLU,Price\na,80,40,$1/$2\n", "--mix", "gpqa=75", "--mix", "mmlu=25", "--tokens", "1000,500"
    )
    assert ranked(report) == about({"a": (0.7, 0.002)})
    assert report.is_estimated.all()


def test_a_model_missing_from_one_part_is_never_averaged_over_the_rest():
    report = read(LONG + "c,code,99%,$0.01\nd,code,99%,$1\nd,prose,99%,\n", *HALVES)
    assert unranked(report) == {"c": "it has no figure for “prose”", "d": "no cost"}
    assert "c" in ranked(Report(report.document.with_workload(mix=(("code", 1), ("prose", 0))), report.analysis))


def test_no_correct_answers_in_one_part_is_still_a_figure():
    assert ranked(read(LONG.replace("40%", "0%"), *HALVES))["a"] == pytest.approx((0.6, 1.5))


def test_uncertainty_follows_the_weights():
    text = "Model,Benchmark,Accuracy,Tasks,Cost per task\na,code,50%,10,$1\na,prose,50%,1000,$1\n"
    mixed = read(text, *HALVES).candidates
    assert mixed.trials[0] == pytest.approx(1 / (0.75**2 / 10 + 0.25**2 / 1000))
    assert (mixed.cost_error[0] ** 2 + 1 / mixed.tasks[0]) == pytest.approx(0.75**2 / 10 + 0.25**2 / 1000)


def test_terms_hold_in_a_mix():
    report = read(LONG, *HALVES, "--discount", "a=50", "--exclude", "b")
    assert (ranked(report), list(unranked(report))) == (about({"a": (0.7, 0.75)}), ["b"])


def test_a_parts_questions_are_asked_once():
    report = read(LONG.replace("Accuracy", "Cleared"), *HALVES)
    assert len(questions(report)) == 1
    assert ranked(confirm(report)) == EXPECTED


def test_totals_need_their_task_counts_in_a_mix():
    assert questions(read(LONG.replace("Cost per task", "Total cost"), *HALVES))


def test_a_part_that_has_gone_unranks_everyone():
    report = Report(read(LONG).document.with_workload(mix=(("code", 0.5), ("maths", 0.5))))
    assert set(unranked(report).values()) == {"it has no figure for “maths”"}
    assert notice(report, "No source has “maths”")


@pytest.mark.parametrize(
    ("words", "cause"), [(("--mix", "code=75"), "add up to 100"), (("--mix", "maths=100"), "code")]
)
def test_a_wrong_mix_is_refused(words, cause):
    with pytest.raises(InputError, match=cause):
        read(LONG, *words)


def test_moving_one_weight_keeps_the_others_in_proportion():
    assert dict(reweighed((("a", 0.5), ("b", 0.4), ("c", 0.1)), "a", 0)) == pytest.approx({"a": 0, "b": 0.8, "c": 0.2})
    assert dict(reweighed((("a", 1), ("b", 0), ("c", 0)), "a", 0.5)) == {"a": 0.5, "b": 0.25, "c": 0.25}
