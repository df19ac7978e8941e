"""Leaderboards: which column is which, in what unit, and what may be ranked together."""

import pytest

from helpers import about, choose, confirm, notice, questions, ranked, read, unranked
from percorrect.catalog import extras
from percorrect.core.roles import Role
from percorrect.interpret.readings import Topic
from percorrect.report.report import Report


def board(headers, *rows, words=()):
    return read("\n".join(line.replace(" | ", "\t") for line in (headers, *rows)) + "\n", *words)


@pytest.mark.parametrize(
    ("headers", "first", "second"),
    [
        ("Accuracy", "0.8", "0.45"),
        ("Accuracy", "80", "45"),
        ("Accuracy", "80%", "0.45"),
        ("Accuracy", "8e-1", "4.5E-01"),
        ("% Resolved", "0.8", "0.45"),
        ("Resolved", "80", "45"),
        ("Score/20", "16", "9"),
        ("Score (out of 10)", "8", "4.5"),
        ("Score (0-1000)", "800", "450"),
        ("Passed", "16/20", "9 of 20"),
        ("Score", "72 (80%)", "40.5 (45%)"),
        ("Solved/500", "400", "225"),
        ("Correct (of 20)", "16", "9"),
        ("Accuracy (n=200)", "80", "45"),
        ("Accuracy (95% CI)", "80 (75–85)", "45 [40, 50]"),
        ("Accuracy ± std error", "80 ± 1", "45 ± 2"),
        ("Accuracy (high effort)", "80", "45"),
        ("Error rate", "20%", "55%"),
        ("Errors (%)", "20", "55"),
        ("WER", "0.2", "0.55"),
        ("Tasks | Passed", "20 | 16", "20 | 9"),
        ("Tasks | Success", "20 | 16", "20 | 9"),
        ("Tasks | Success", "500 | 80", "500 | 45"),
        ("Tasks | Correct", "20 | 80", "20 | 45"),
        ("Tasks | Correct", "2.000 | 1.600", "2.000 | 900"),
        ("Tasks | Correct", "2,000 | 1,600", "2.000E+03 | 900"),
        ("Score | Out of", "16 | 20", "9 | 20"),
        ("Attempts | Successes", "20 | 16", "40 | 18"),
        ("Pass | Fail", "16 | 4", "9 | 11"),
        ("Pass@4 | Pass^4 | Pass@1", "95 | 20 | 80", "90 | 10 | 45"),
        ("pass_at_10 | pass_at_1", "0.9 | 0.8", "0.9 | 0.45"),
        ("Top-5 accuracy | Top-1 accuracy", "99 | 80", "98 | 45"),
        ("Valid JSON % | Format compliance | Tasks solved (%)", "99 | 98 | 80", "99 | 98 | 45"),
        ("Completion rate | Accuracy", "99% | 80%", "98% | 45%"),
        ("Accuracy (std) | Accuracy (mean)", "2 | 80", "3 | 45"),
        ("Score | Win rate", "1400 | 80%", "1300 | 45%"),
        ("Cache hit % | MMLU", "10% | 80%", "20% | 45%"),
        ("Status | Correct | Tasks", "ok | 16 | 20", "failed | 9 | 20"),
        ("Accuracy | 32K", "80% | 20%", "45% | 10%"),
        ("Passed | Accuracy", "yes | 80%", "no | 45%"),
    ],
)
def test_rates(headers, first, second):
    report = board(f"Model | {headers} | Cost per task", f"a | {first} | 1", f"b | {second} | 2")
    assert ranked(report) == about({"a": (0.8, 1), "b": (0.45, 2)})


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("Avg. $", "0.25"),
        ("costPerTask", "0.25"),
        ("Cost per prompt", "0.25"),
        ("Cost per API call", "0.25"),
        ("Cost", "$0.25/task"),
        ("Cost", "$50 total"),
        ("Total cost", "50"),
        ("Total", "$50"),
        ("Total cost ($K)", "0.05"),
        ("Total cost", "$0.05k"),
        ("Cost for 50 tasks", "12.50"),
        ("Cost per 100 tasks", "25"),
        ("Cost per hundred tasks", "25"),
        ("$/1k queries", "250"),
        ("Cost per 1,000 tasks", "250"),
        ("Cost per 1.000 tasks", "250"),
        ("Cost per 2.5k tasks", "625"),
        ("Microsoft cost per task (K=4)", "0.25"),
        ("Total cost ($000)", "0.05"),
        ("Total cost", "$50 ($0.25/task)"),
        ("Avg. cost", "$0.25 (€0.22)"),
        ("Cost", "$12.50 for 50 tasks"),
        ("Cost per step | Cost/Acc | Total cost", "$0.01 | $1 | $50"),
        ("USD per million requests", "250,000.00"),
        ("Cost per task (cents)", "25"),
        ("¢ / Page", "25¢"),
        ("avg_cost_micro_usd", "250000"),
        ("Cost per correct | Cost per task", "0.5 | 0.25"),
        ("$ / solved | Cost per completed task | Total cost", "0.5 | 0.5 | 50"),
        ("Input $/1M | Output $/1M | Avg. cost", "3 | 15 | 0.25"),
        ("Price ($/M) | Total cost", "3 | 50"),
        ("Min cost | Median cost | Mean cost", "0.1 | 0.2 | 0.25"),
        ("Avg input tokens | Avg output tokens | Input $/1M | Output $/1M", "50,000 | 10,000 | 3 | 10"),
        (
            "Total input tokens (M) | Total output tokens (M) | Input price per 1M | Output price per 1M",
            "10 | 2 | 3 | 10",
        ),
    ],
)
def test_costs(headers, cells):
    assert ranked(board(f"Model | Accuracy | Tasks | {headers}", f"a | 50% | 200 | {cells}")) == about(
        {"a": (0.5, 0.25)}
    )


@pytest.mark.parametrize("header", ["Cost", "Cost per run", "Avg. total cost"])
def test_a_cost_of_unknown_unit_ranks_by_index_until_it_is_settled(header):
    report = board(f"Model | Accuracy | {header}", "a | 50% | 10")
    assert ranked(report) == {"a": (0.5, None)}
    assert notice(report, "per task, or the total")
    assert ranked(choose(report, Topic.UNIT, "per task")) == {"a": (0.5, 10)}


@pytest.mark.parametrize(
    "header", ["Price per 1M tokens", "$/MTok", "Price ($/1M)", "Blended price", "Input $/M", "Cost per 1k characters"]
)
def test_token_prices_are_not_a_cost_per_task(header):
    report = board(f"Model | Accuracy | {header}", "a | 50% | $3.00")
    assert questions(report)
    assert Role.COST not in report.sources[0].columns


@pytest.mark.parametrize(("header", "cell"), [("Cost per success", "$2"), ("Cost per 1,000 correct", "$2,000")])
def test_a_cost_per_success_is_used_only_when_asked(header, cell):
    report = board(f"Model | Accuracy | {header}", f"a | 50% | {cell}")
    assert ranked(confirm(report)) == about({"a": (0.5, 1)})


def test_a_cost_that_is_ruled_out_is_still_offered():
    report = board("Model | Accuracy | Median cost per task", "a | 50% | $2")
    assert ranked(choose(report, Topic.COST, "Median cost per task")) == {"a": (0.5, 2)}


@pytest.mark.parametrize("cell", ["", "0", "$0.00", "N/A", "free", "subscription", "—"])
def test_an_unknown_cost_is_never_zero(cell):
    report = board("Model | Accuracy | Avg. $", "a | 50% | 1", f"b | 90% | {cell}")
    assert list(ranked(report)) == ["a"]
    assert unranked(report)["b"].startswith("no cost")


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ("140% | 1", "not between 0% and 100%"),
        ("3/0 | 1", "not between 0% and 100%"),
        ("30/20 | 1", "not between 0% and 100%"),
        ("50.5 / 70.2 | 1", "not a single number"),
        ("88.0%1 | 1", "not a single number"),
        ("50% | -1", "negative"),
        ("50% | <$0.01", "only a bound"),
        ("50% | $1–2", "not a single number"),
        ("50% | $20/month", "not an amount per task"),
        ("50% | #DIV/0!", "not a number"),
        ("0% | 1", "no correct answers"),
    ],
)
def test_a_bad_cell_costs_only_its_row(cells, reason):
    report = board("Model | Accuracy | Avg. $", "a | 50% | 1", f"b | {cells}")
    assert ranked(report) == {"a": (0.5, 1)}
    assert reason in unranked(report)["b"]


def test_a_printed_rate_gives_the_whole_count_that_it_rounds_from():
    report = board("Model | Accuracy | Tasks | Avg. $", "a | 81.3% | 225 | 1", "b | 81.1% | 225 | 1")
    assert ranked(report) == about({"a": (183 / 225, 1), "b": (0.811, 1)})


def test_a_task_count_in_a_header_divides_a_total():
    assert ranked(board("Model | Accuracy | Total cost (200 tasks)", "a | 50% | 50")) == {"a": (0.5, 0.25)}
    assert ranked(board("Model | Pass@1 (n=5) | Total cost", "a | 50% | 50")) == {"a": (0.5, None)}


def test_a_count_without_a_total_is_a_question():
    report = board("Model | Correct | Avg. $", "a | 40 | 1")
    assert "Out of how many tasks?" in questions(report)[0]
    assert ranked(read(report.document, "--column", "rate=Correct")) == {"a": (0.4, 1)}


@pytest.mark.parametrize("header", ["Resolved", "Score"])
def test_a_scale_that_the_printed_cost_per_correct_contradicts_is_a_question(header):
    report = board(f"Model | {header} | Avg. $ | Cost per resolved", "a | 90 | 0.6 | 2.00", "b | 60 | 1 | 5.00")
    (question,) = questions(report)
    assert "What is a perfect score?" in question
    assert ranked(confirm(report)) == about({"a": (0.3, 0.6), "b": (0.2, 1)})


@pytest.mark.parametrize(
    ("header", "first", "second"), [("Cost per resolved", "0.67", "1.67"), ("Cost per 1,000 correct", "667", "1667")]
)
def test_a_printed_cost_per_correct_that_fits_percentages_asks_nothing(header, first, second):
    report = board(f"Model | Score | Avg. $ | {header}", f"a | 90 | 0.6 | {first}", f"b | 60 | 1 | {second}")
    assert ranked(report) == about({"a": (0.9, 0.6), "b": (0.6, 1)})


def test_fractions_with_a_percent_sign_are_pointed_out():
    assert notice(board("Model | Accuracy | Avg. $", "a | 0.8% | 1", "b | 0.7% | 1"), "above 1%")


def test_a_fraction_among_percentages_is_pointed_out():
    assert notice(board("Model | Accuracy | Avg. $", "a | 80 | 1", "b | 70 | 1", "c | 0.85 | 1"), "0.85 is 0.85%")


@pytest.mark.parametrize(("first", "second"), [("1,234", "987"), ("1.234", "987"), ("1.234 €", "2.345 €")])
def test_an_open_decimal_mark_is_a_question(first, second):
    report = board("Model | Accuracy | Avg. cost", f"a | 50 | {first}", f"b | 50 | {second}")
    costs = {ranked(choose(report, Topic.DECIMAL, label))["a"][1] for label in ("decimal point", "decimal comma")}
    assert costs == {1.234, 1234}


@pytest.mark.parametrize(("rate", "cost"), [("50,5", 1.234), ("50.5", 1234)])
def test_other_columns_settle_the_decimal_mark(rate, cost):
    assert ranked(board("Model | Accuracy | Avg. cost", f"a | {rate} | 1,234")) == about({"a": (0.505, cost)})


def test_a_bare_amount_beside_cents_is_not_taken_as_cents():
    report = board("Model | Accuracy | Avg. cost", "a | 50% | 50¢", "b | 50% | 1.20")
    assert questions(report)
    assert ranked(choose(report, Topic.CURRENCY, "USD")) == {"a": (0.5, 0.5), "b": (0.5, 1.2)}


def test_another_rate_is_one_click_away_and_brings_its_own_cost():
    report = board("Model | GPQA score | GPQA avg cost | AIME score | AIME avg cost", "a | 80% | 1 | 40% | 3")
    assert ranked(confirm(report)) == {"a": (0.8, 1)}
    assert ranked(choose(report, Topic.BENCHMARK, "AIME")) == {"a": (0.4, 3)}


@pytest.mark.parametrize("header", ["Overall", "Error rate"])
def test_a_doubtful_rate_offers_the_other_scores(header):
    report = board(f"Model | {header} | Tables | Avg. $", "a | 80.5% | 40.0% | 1")
    assert ranked(choose(report, Topic.RATE, "Tables")) == {"a": (0.4, 1)}


def test_half_a_cost_is_not_offered_as_the_cost():
    assert (
        "parts of what the tasks cost"
        in questions(board("Model | Accuracy | Input cost | Output cost", "a | 50% | $3 | $15"))[0]
    )


def test_a_cost_per_attempt_beside_retries_is_pointed_out():
    assert notice(board("Model | Accuracy | Avg attempts | Cost per attempt", "a | 50% | 1.3 | 1"), "its retries")


def test_pass_at_4_alone_is_a_question():
    assert questions(board("Model | Pass@4 | Avg. $", "a | 80% | 1")) == ["Which column is the success rate?"]


def test_rows_without_a_header():
    report = board("a | 88.0% | $29 | run a | 91.6%", "b | 50.0% | $10 | run b | 99.0%", words=["--cost-is", "task"])
    assert "Is “Column 2” the share of answers" in questions(report)[0]
    assert ranked(confirm(report)) == {"a": (0.88, 29), "b": (0.5, 10)}


@pytest.mark.parametrize("header", ["Benchmark", "Dataset", "Tier", "Task", "Difficulty"])
@pytest.mark.parametrize("name", ["Model", "Provider"])
def test_benchmarks_are_never_ranked_together(name, header):
    rows = ("a | easy | 100% | 1", "b | easy | 100% | 2", "a | hard | 100% | 3", "b | hard | 95% | 4")
    report = board(f"{name} | {header} | Accuracy | Avg. $", *rows)
    assert ranked(choose(report, Topic.BENCHMARK, "only hard")) == {"a": (1, 3), "b": (0.95, 4)}


def test_a_task_count_given_for_one_benchmark_is_asked_again_for_the_next():
    first = board("Model | Benchmark | Accuracy | Total cost", "a | x | 50% | 10", "a | y | 50% | 10")
    counted = Report(first.document.with_sheet(0, tasks=10))
    assert counted.priced
    assert not choose(counted, Topic.BENCHMARK, "only y").priced


def test_a_benchmark_under_an_unknown_header_is_a_question():
    rows = ("a | x | 90% | 1", "b | x | 80% | 2", "a | y | 30% | 3", "b | y | 20% | 4")
    report = board("Model | Arena | Accuracy | Avg. $", *rows)
    assert "differ by “Arena”" in questions(report)[0]
    assert ranked(choose(report, Topic.ROWS, "only y")) == {"a": (0.3, 3), "b": (0.2, 4)}


def test_agents_and_efforts_give_telling_names():
    rows = ("m | Codex | high | 9% | 1", "m | Codex | low | 8% | 1", "m | Pi | - | 7% | 1")
    names = list(ranked(board("Model | Agent | Effort | Accuracy | Avg. $", *rows)))
    assert names == ["Codex + m (high)", "Codex + m (low)", "Pi + m"]


def test_a_model_column_under_a_longer_header_is_not_lost_to_the_agent():
    rows = ("Pi | m | 9% | 1", "Codex | n | 8% | 1")
    assert list(ranked(board("Scaffold | Primary Model | Accuracy | Avg. $", *rows))) == ["Pi + m", "Codex + n"]


def test_runs_are_pooled_with_their_spread():
    rows = ("a | 1 | 40% | 10 | 10", "a | 2 | 60% | 10 | 30", "b | 1 | 50% | 10 | 40")
    report = board("Model | Seed | Accuracy | Tasks | Total cost", *rows)
    assert ranked(report) == about({"a": (0.5, 2), "b": (0.5, 4)})
    assert report.candidates.extras[extras.RATE_SPREAD][0] == pytest.approx(0.02**0.5)
    assert len(ranked(choose(report, Topic.ROWS, "kept apart"))) == 3


def test_other_namesakes_stay_apart():
    report = board("Model | Date | Accuracy | Avg. $", "a | 2026-01-01 | 40% | 1", "a | 2026-02-01 | 60% | 1")
    assert set(ranked(report)) == {"a [2026-01-01]", "a [2026-02-01]"}


@pytest.mark.parametrize(
    ("header", "first", "second", "words"),
    [
        ("Date", "2025-01-31", "2025-09-15", "7 months apart"),
        ("Date", "31.01.2025", "15.09.2025", "7 months apart"),
        ("Date", "1/31/25", "9/15/25", "7 months apart"),
        ("Date", "Jan 31, 2025", "15 September 2025", "7 months apart"),
        ("Harness version", "1.0", "2.0", "2 harness versions"),
        ("Tasks", "100", "200", "mix task counts"),
    ],
)
def test_unlike_rows_are_pointed_out(header, first, second, words):
    assert notice(
        board(f"Model | Accuracy | Avg. $ | {header}", f"a | 50% | 1 | {first}", f"b | 60% | 1 | {second}"), words
    )


def test_estimated_costs_are_pointed_out():
    assert notice(board("Model | Accuracy | Avg. $", "a | 50% | ~$0.34 (preview)"), "estimated for a")


def test_known_boards():
    aider = board("Model | Percent correct | Cost | Correct edit format", "a | 88.0% | $45 | 91.6%")
    assert ranked(aider) == about({"a": (0.88, 0.2)})
    assert notice(aider, "the total for 225 tasks (Aider polyglot)")
    data = board(
        "model | pass_rate_1 | pass_rate_2 | pass_num_2 | total_tests | total_cost", "a | 20 | 50 | 5 | 10 | 4"
    )
    assert ranked(data) == {"a": (0.5, 0.4)}
    assert ranked(choose(data, Topic.RATE, "pass_rate_1")) == {"a": (0.2, 0.4)}
    terminal = board("Rank | Agent | Model | Effort | Accuracy | Cost", "1 | Pi | a | high | 80% ± 1% | $500")
    assert notice(terminal, "Of how many tasks?")


def test_a_known_boards_unit_is_not_lent_to_another_column():
    rows = ("name | resolved | instance_cost | cost", "a | 50 | 0.5 | 250", "b | 40 | 0.2 | 100")
    assert ranked(board(*rows))["a"] == (0.5, 0.5)
    assert ranked(board(*rows, words=["--column", "cost=cost"]))["a"] == (0.5, None)
