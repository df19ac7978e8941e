"""Costs from tokens and prices, and facts joined by model."""

import pytest

from helpers import about, confirm, notice, questions, ranked, read, read_folder, unranked
from percorrect.report import prices, verdict

TOKENS = ("--tokens", "1000,500")


@pytest.mark.parametrize(
    ("headers", "cells", "cost"),
    [
        ("Input $/1M,Output $/1M", "2,12", 0.008),
        ("Price", "$2/$12", 0.008),
        ("Blended price ($/1M)", "4", 0.006),
        ("Input price per 1K tokens,Output price per 1K tokens", "0.002,0.012", 0.008),
        ("输入价格（美元/百万tokens）,输出价格（美元/百万tokens）", "2,12", 0.008),
        ("Price", "$4/1M tokens", 0.006),
    ],
)
def test_a_board_with_token_prices_asks_only_for_tokens(headers, cells, cost):
    text = f"Model,Accuracy,{headers}\nheron,50%,{cells}\n"
    assert len(questions(read(text))) == 1
    report = read(text, *TOKENS)
    assert ranked(report) == about({"heron": (0.5, cost)})
    assert report.is_estimated.all()
    assert "estimated" in " ".join(verdict.sentences(report))


def test_round_multiples_show_that_input_and_output_costs_are_prices():
    text = "Model,Accuracy,Input Cost,Output Cost\na,50%,3,15\nb,50%,2.5,10\nc,50%,0.15,0.6\n"
    assert ranked(read(text, *TOKENS))["a"] == pytest.approx((0.5, 0.0105))


def test_a_cost_in_two_parts_is_their_sum():
    text = "Model,Accuracy,Input cost per task,Output cost per task\na,50%,$0.31,$0.12\n"
    assert ranked(read(text)) == about({"a": (0.5, 0.43)})


def test_the_first_price_found_is_used():
    text = "Model,Accuracy,Price\ngpt-4o,50%,$1/$2\ngpt-4o-mini,50%,\no3,50%,$1/$2\nours,50%,\n"
    report = read(text, *TOKENS, "--price", "o3=10,20")
    assert ranked(report) == about({"gpt-4o": (0.5, 0.002), "gpt-4o-mini": (0.5, 0.00045), "o3": (0.5, 0.02)})
    assert prices.estimated_from(report).tolist() == ["the table", "list", "yours", ""]
    assert unranked(report) == {"ours": "no price for its tokens"}


def test_a_price_holds_for_every_setting_of_its_model():
    report = read("Model,Accuracy\nours (high),90%\nours (low),50%\n", *TOKENS, "--price", "ours=2,4")
    assert ranked(report) == about({"ours (high)": (0.9, 0.004), "ours (low)": (0.5, 0.004)})


def test_printed_tokens_come_before_the_buyers():
    text = "Model,Accuracy,Avg input tokens,Avg output tokens\ngpt-4o,50%,2000,1000\n"
    assert ranked(read(text)) == ranked(read(text, *TOKENS)) == about({"gpt-4o": (0.5, 0.015)})


def test_the_most_that_a_model_can_write_is_not_what_it_wrote():
    text = "Model,Accuracy,Context,Output tokens\ngpt-4o,50%,128000,16384\n"
    assert ranked(read(text, *TOKENS)) == about({"gpt-4o": (0.5, 0.0075)})


def test_an_estimate_fills_gaps_only_when_asked_and_never_replaces_a_cost():
    text = "Model,Accuracy,Cost per task\ngpt-4o,50%,$1\ngpt-4o-mini,50%,\n"
    assert list(ranked(read(text))) == ["gpt-4o"]
    report = read(text, *TOKENS)
    assert ranked(report) == about({"gpt-4o-mini": (0.5, 0.00045), "gpt-4o": (0.5, 1)})
    assert report.is_estimated.tolist() == [False, True]


def test_the_verdict_says_how_many_more_tokens_the_leader_could_use():
    report = read("Model,Accuracy,Price\na,50%,$1/$1\nb,50%,$3/$3\n", *TOKENS, "--wrong-cost", "0")
    assert "3.0 times as many tokens" in " ".join(verdict.sentences(report))


def test_a_near_miss_is_suggested_and_never_taken():
    text = "Model,Accuracy\ngpt-4o,50%\ngpt-4o-mni,60%\n"
    report = read(text, *TOKENS)
    assert list(unranked(report)) == ["gpt-4o-mni"]
    assert next(line for line in prices.listing(report) if not line.quote).suggestion.endswith("gpt-4o-mini")
    assert len(ranked(read(text, *TOKENS, "--same", "gpt-4o-mni=gpt-4o-mini"))) == 2


def test_a_pages_tables_are_joined_by_model():
    text = (
        "# Scores\n| Model | Right | Of | Accuracy |\n|-|-|-|-|\n"
        "| GPT-5 mini | 45 | 50 | 90% |\n| GPT-5 | 35 | 50 | 70% |\n"
        "# Spend\n| Model | Cost per task |\n|-|-|\n| openai/gpt-5 | $2 |\n| gpt-5-mini | $1 |\n"
    )
    report = read(text)
    assert ranked(report) == {"GPT-5 mini": (0.9, 1), "GPT-5": (0.7, 2)}
    assert report.candidates.tasks.tolist() == [50, 50]


def test_files_are_joined_by_model(tmp_path):
    contents = {
        "scores.csv": "Model,Accuracy\nheron (high),90%\nwren,50%\n",
        "prices.csv": "Model,Input $/1M,Output $/1M\nWren,1,2\nHeron,2,12\n",
    }
    assert ranked(read_folder(tmp_path, contents, *TOKENS)) == about(
        {"wren": (0.5, 0.002), "heron (high)": (0.9, 0.008)}
    )


def test_a_measured_cost_holds_for_one_setting(tmp_path):
    contents = {
        "scores.csv": "Model,Accuracy\ngpt-5 (high),90%\ngpt-5 (low),50%\n",
        "costs.csv": "Model,Cost per task\ngpt-5 (low),$1\no3,$2\n",
    }
    report = read_folder(tmp_path, contents)
    assert (ranked(report), list(unranked(report))) == ({"gpt-5 (low)": (0.5, 1)}, ["gpt-5 (high)"])
    assert notice(report, "no cost")


def test_rounding_that_could_change_the_leader_is_told():
    close = read("Model,Accuracy,Cost per task\na,60%,$0.01\nb,55%,$0.01\nc,90%,$0.25\n", "--wrong-cost", "0")
    clear = read("Model,Accuracy,Cost per task\na,60%,$0.0101\nb,55%,$0.0149\n", "--wrong-cost", "0")
    assert ["round" in " ".join(verdict.sentences(confirm(own))) for own in (close, clear)] == [True, False]


@pytest.mark.parametrize(
    "names", [("Mistral Large 3", "mistral-large-2512"), ("mistral-large-2512", "Mistral Large 3")]
)
def test_a_version_is_priced_by_its_month_of_release_and_the_reverse(tmp_path, names):
    tables = {
        "scores.csv": f"Model,Accuracy\n{names[0]},80%\n",
        "prices.csv": f"Model,Input $/1M,Output $/1M\n{names[1]},700,1\nmistral-large-2411,900,1\n",
    }
    assert ranked(read_folder(tmp_path, tables, "--tokens", "1000,0")) == about({names[0]: (0.8, 0.7)})


TUNED = "Model,Accuracy\nZephyr (Mistral 7B),60%\nMistral 7B,50%\nOpenHands + Mistral 7B,55%\n"


def test_a_fine_tune_does_not_take_its_base_models_price_from_a_table(tmp_path):
    prices = "Model,Input $/1M,Output $/1M\nmistral-7b,1,1\n"
    report = read_folder(tmp_path, {"scores.csv": TUNED, "prices.csv": prices}, "--tokens", "1000000,0")
    assert ranked(report) == about({"Mistral 7B": (0.5, 1), "OpenHands + Mistral 7B": (0.55, 1)})
    assert ranked(read(report.document, "--same", "Zephyr (Mistral 7B)=Mistral 7B"))["Zephyr (Mistral 7B)"] == (0.6, 1)


def test_the_buyers_price_for_a_fine_tune_is_not_its_base_models():
    plain = ranked(read(TUNED, "--tokens", "1000000,0"))
    priced = ranked(read(TUNED, "--tokens", "1000000,0", "--price", "Zephyr (Mistral 7B)=9,9"))
    assert priced == {**plain, "Zephyr (Mistral 7B)": (0.6, 9)}
