import datetime
import subprocess
import sys

import pytest

from percorrect.catalog.list_prices import list_price, listed_names
from percorrect.catalog.name_words import vocabulary
from percorrect.catalog.tariffs import tariff


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("openai:chat:gpt-4o-mini", "openai/gpt-4o-mini"),
        ("Aider + GPT-4o mini (high)", "openai/gpt-4o-mini"),
        ("GPT-5 Codex", "openai/gpt-5"),
        ("4.6 Sonnet", "anthropic/claude-sonnet-4-6"),
        ("Grok 4.1 (Fast, non-reasoning)", "x-ai/grok-4-1-fast-non-reasoning"),
        ("Mistral Small", "mistral/mistral-small-2603"),
        ("Mistral Large 3", "mistral/mistral-large-2512"),
        ("ft:gpt-4o-2024-08-06:acme::a1b2", "openai/ft:gpt-4o"),
        # A snapshot with a price of its own
        ("GPT-4o", "openai/gpt-4o"),
        ("GPT-4o (May 2024)", "openai/gpt-4o-2024-05-13"),
        ("Gemini 2.5 Flash", "google/gemini-2.5-flash"),
        ("Gemini 2.5 Flash (2025-04-17)", "google/gemini-2.5-flash-preview"),
        # Hosts
        ("groq/llama-3.3-70b", "groq/llama-3.3-70b-versatile"),
        ("openrouter/GPT 4.1", "openrouter/openai/gpt-4.1"),
        ("azure/gpt-4o", "azure/gpt-4o"),
        ("us.anthropic.claude-sonnet-4-6", "aws/regional.anthropic.claude-sonnet-4-6-v1:0"),
        ("bedrock/global.anthropic.claude-sonnet-4-6", "aws/global.anthropic.claude-sonnet-4-6-v1:0"),
        # Open models that their makers do not sell
        ("Llama 3.1 405B", "openrouter/meta-llama/llama-3.1-405b-instruct"),
        ("OpenHands + Gemma 3 12B (FC)", "openrouter/google/gemma-3-12b-it"),
        ("Gemma 3 12B", "openrouter/google/gemma-3-12b-it"),
        ("DeepSeek-R1-Distill-Qwen-32B", "openrouter/deepseek/deepseek-r1-distill-qwen-32b"),
    ],
)
def test_a_name_finds_its_own_entry(name, entry):
    assert list_price(name, None).model == entry


@pytest.mark.parametrize(
    "name",
    [
        "gpt-5-nano-ultra",
        "gemini-2.5-pro-ours",
        "mistral-large-2402",
        "Opus",
        "Prism",
        "o3 + gpt-4.1",
        "groq/gpt-5",
        "gateway/gpt-5",
        "ollama/qwen3:32b",
        "vllm/openai/gpt-oss-20b",
        "hf/Qwen/Qwen3-32B",
        "qwen3-32b.Q4_K_M.gguf",
        "Qwen3-32B (AWQ)",
        "someone/qwen3-32b",
        "Zephyr (Mistral 7B)",
        "Acme + Qwen3 32B",
        "Qwen3 32B (Acme)",
        "groq/llama-3.3-70b (Acme)",
        "openrouter/deepseek/deepseek-r1:free",
        "",
    ],
)
def test_no_other_entry_stands_in(name):
    assert list_price(name, None) is None


def test_the_price_is_that_of_the_day():
    assert list_price("o3", datetime.date(2025, 5, 1)).price.input == 10
    assert list_price("o3", datetime.date(2025, 7, 1)).price.input == 2


def test_a_dearer_tier_for_long_requests_is_noted():
    day = datetime.date(2025, 7, 1)
    assert tariff(list_price("Gemini 2.5 Pro", day), day, "").bands.tolist() == [200_000]
    assert tariff(list_price("gpt-4o", None), None, "").bands.tolist() == []


def test_every_listed_name_has_a_price():
    names = listed_names()
    assert "gpt-5-mini" in names
    assert len(names) == len(set(names))
    assert all(list_price(name, None) for name in names)


def test_the_data_file_agrees_with_the_list():
    from genai_prices.data_snapshot import get_snapshot

    known = vocabulary()
    sellers = {*known.host_seller.values(), *(seller for each in known.vendor_sellers.values() for seller in each)}
    assert sellers <= {provider.id for provider in get_snapshot().providers}
    assert [name for name in known.sold_as if not list_price(name, None)] == []


def test_the_list_is_not_loaded_until_it_is_needed():
    code = "import sys, percorrect.catalog.list_prices; sys.exit('genai_prices' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
