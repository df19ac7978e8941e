"""Approved vendors, and their discounts."""

from dataclasses import replace

import pytest

from helpers import about, notice, ranked, read, unranked
from percorrect.report.report import Report

BOARD = (
    "Model,Accuracy,Cost per task\ngpt-5 (high),90%,$4\nclaude-sonnet-4,80%,$4\nGemini 2.5 Pro,70%,$4\n"
    "DeepSeek R1,60%,$4\no3 + claude-sonnet-4,95%,$4\no3 + DeepSeek V3,85%,$4\nours,50%,$4\n"
)
APPROVED = ("--vendor", "OpenAI", "--vendor", "anthropic", "--vendor", "Google")


def test_only_approved_vendors_are_ranked_and_a_combination_needs_all_of_its_own():
    report = read(BOARD, *APPROVED)
    assert set(ranked(report)) == {"gpt-5 (high)", "claude-sonnet-4", "Gemini 2.5 Pro", "o3 + claude-sonnet-4"}
    assert "DeepSeek" in unranked(report)["o3 + DeepSeek V3"]
    assert "vendor is unknown" in unranked(report)["ours"]


def test_the_buyer_corrects_a_vendor():
    assert "ours" in ranked(read(BOARD, *APPROVED, "--vendor-of", "ours=Google"))


def test_a_column_comes_before_the_name():
    text = "Model,Vendor,Accuracy,Cost per task\ngpt-oss-120b,Groq,50%,$1\ngpt-5,,50%,$2\n"
    assert list(ranked(read(text, "--vendor", "Groq"))) == ["gpt-oss-120b"]
    assert list(ranked(read(text, "--vendor", "OpenAI"))) == ["gpt-5"]


def test_the_name_filter_finds_vendors():
    assert set(ranked(Report(replace(read(BOARD).document, name_filter="Google, DeepSeek")))) >= {
        "Gemini 2.5 Pro",
        "DeepSeek R1",
    }


@pytest.mark.parametrize(("own", "cost"), [((), 3), (("--discount", "gpt-5 (high)=50"), 2)])
def test_a_vendors_discount_gives_way_to_a_models_own(own, cost):
    found = ranked(read(BOARD, "--vendor-discount", "openai=25", *own))
    assert {name: found[name] for name in ("gpt-5 (high)", "DeepSeek R1")} == about(
        {"gpt-5 (high)": (0.9, cost), "DeepSeek R1": (0.6, 4)}
    )


def test_unequal_discounts_are_noted_only_for_a_combination_that_is_ranked():
    assert notice(read(BOARD, *APPROVED, "--vendor-discount", "OpenAI=10"), "smallest").endswith(
        ": o3 + claude-sonnet-4."
    )
