"""Tokens to money, whichever way a provider counts them."""

import pytest

from helpers import about, notice, ranked, read, unranked
from percorrect.catalog.list_prices import list_price

# 600 fresh and 400 cached tokens in, 50 visible and 150 reasoning tokens out, at 10, 1 and 100 per million.
COST = (600 * 10 + 400 * 1 + 200 * 100) / 1e6
USAGE = {
    "gpt-chat": {
        "prompt_tokens": 1000,
        "prompt_tokens_details": {"cached_tokens": 400},
        "completion_tokens": 200,
        "completion_tokens_details": {"reasoning_tokens": 150},
    },
    "gpt-responses": {"input_tokens": 1000, "input_tokens_details": {"cached_tokens": 400}, "output_tokens": 200},
    "claude": {"input_tokens": 600, "cache_read_input_tokens": 400, "output_tokens": 200},
    "claude-by-proxy": {"prompt_tokens": 1000, "cache_read_input_tokens": 400, "completion_tokens": 200},
    "gemini": {
        "promptTokenCount": 1000,
        "cachedContentTokenCount": 400,
        "candidatesTokenCount": 50,
        "thoughtsTokenCount": 150,
    },
    "deepseek": {"prompt_tokens": 1000, "prompt_cache_hit_tokens": 400, "completion_tokens": 200},
    "by-total": {
        "input_tokens": 600,
        "cached_tokens": 400,
        "output_tokens": 50,
        "reasoning_tokens": 150,
        "total_tokens": 1200,
    },
}


def priced(models, **more):
    rows = [{"model": model, "task_id": 1, "passed": True, **more, "usage": USAGE[model]} for model in models]
    return ranked(read(rows, *(word for model in models for word in ("--price", f"{model}=10,100,1"))))


@pytest.mark.parametrize("model", USAGE)
def test_each_token_is_paid_for_once(model):
    assert priced([model]) == about({model: (1, COST)})


def test_one_log_can_hold_every_providers_layout():
    assert priced(USAGE) == about(dict.fromkeys(USAGE, (1, COST)))


def test_a_judges_tokens_are_not_the_models():
    assert priced(["claude"], judge={"input_tokens": 9, "output_tokens": 9}) == about({"claude": (1, COST)})


def test_list_prices_are_those_of_the_day_of_the_run():
    text = "model,task_id,passed,input_tokens,output_tokens,date\no3,t1,1,1000000,0,2025-05-01\n"
    assert ranked(read(text)) == about({"o3": (1, 10)})
    assert ranked(read(text, "--reprice")) == about({"o3": (1, list_price("o3", None).price.input)})


def test_a_logged_cost_stands_until_the_user_gives_a_price():
    text = "model,task_id,passed,input_tokens,output_tokens,cost\no3,t1,1,1000000,1000000,7\n"
    assert ranked(read(text)) == {"o3": (1, 7)}
    assert ranked(read(text, "--price", "o3=1,2")) == {"o3": (1, 3)}


def test_a_logs_own_prices_are_used():
    text = (
        "model,task_id,passed,input_tokens,output_tokens,input_price_per_1m,output_price_per_1m\nx,t,1,500,100,2,10\n"
    )
    assert ranked(read(text)) == about({"x": (1, 0.002)})


def test_an_unknown_model_waits_for_a_price():
    report = read("model,task_id,passed,input_tokens,output_tokens\nours,t1,1,100,100\n")
    assert unranked(report) == {"ours": "no price for its tokens"}
    assert notice(report, "No list price")


@pytest.mark.parametrize("name", ["openai/gpt-4o-mini", "openai:chat:gpt-4o-mini", "GPT-4o mini", "GPT-4o mini (high)"])
def test_names_are_matched_as_tools_and_boards_write_them(name):
    assert list_price(name, None).model == "openai/gpt-4o-mini"
