import re
import unicodedata
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from percorrect.catalog.list_prices import listed_names
from percorrect.catalog.name_words import vocabulary
from percorrect.catalog.names import identify, same_model, same_offer, suggest, telling_words
from percorrect.core.model_id import ModelId

SEEDED = settings(derandomize=True, max_examples=300, deadline=None)

# Each list spells one model, and no two lists the same one.
MODELS = [
    [
        "gpt-5",
        "GPT 5",
        "ＧＰＴ－５",
        "gpt5",
        "OpenAI: GPT-5",
        "azure/gpt-5",
        "GPT-5 - OpenAI",
        "gpt-5/low",
        "🥇 **GPT-5**",
    ],
    ["gpt-5-mini", "GPT-5 (mini)", "gpt5mini", "Mini GPT-5", "openai:responses:gpt-5-mini", "gpt-5-mini_xhigh"],
    [
        "gpt-5.1",
        "gpt-5-1",
        "GPT-5.1 ¹",
        "GPT-5.1*",
        "GPT-5.1<sup>2</sup>",
        "gpt_5_1_2025_11_13",
        "gpt-5.1 (mini-agent)",
    ],
    ["gpt-5.1-codex", "GPT-5.1 Codex (max)"],
    ["gpt-5.1-codex-max", "gpt-5.1-codex-max-xhigh"],
    ["gpt-5-chat", "gpt-5-chat-latest"],
    ["gpt-4", "gpt-4-0613"],
    ["gpt-4-32k"],
    ["gpt-3.5-turbo"],
    ["gpt-3.5-turbo-instruct"],
    ["gpt-5.3"],
    ["o1", "OpenAI o1 (high)"],
    ["o1-preview", "o1 (Preview)"],
    ["claude-sonnet-4.6", "4.6 Sonnet", "Claude Sonnet (4.6)", "us.anthropic.claude-sonnet-4-6-v1:0", "Sonnet 4.6 Max"],
    ["claude-sonnet-4-0", "Claude 4 Sonnet 16K", "vertex_ai/claude-sonnet-4@20250514", "claude-4-sonnet-bedrock"],
    ["claude-opus-4.6", "claude-opus-4-6-thinking-auto", "claude-opus-4-6-base", "Claude Opus 4.6 [1m]"],
    ["claude-opus-4.6-fast", "Opus 4.6 (fast mode)"],
    ["gemini-1.5-pro-002", "Gemini Pro 1.5", "models/gemini-1.5-pro-latest", "Gemini 1.5 Pro ≤128k"],
    ["Gemini 1.5 Pro >128k", "gemini-1.5-pro (>128k tokens)"],
    ["deepseek-r1", "deepseek/r1", "us.deepseek.r1-v1:0", "DeepSeek: DeepSeek R1 0528"],
    ["deepseek-r1:free"],
    ["DeepSeek-R1-Distill-Qwen-32B", "DeepSeek R1 (Distill Qwen 32B)"],
    ["deepseek-v3.2", "accounts/fireworks/models/deepseek-v3p2", "DeepSeek 3.2 Reasoner", "DeepSeek Chat V3.2"],
    ["deepseek-v3.2-exp", "DeepSeek V3.2 (Experimental)"],
    ["deepseek-chat"],
    ["deepseek-reasoner"],
    ["grok-4.1", "Grok 4.1 Thinking"],
    ["grok-4.1-fast", "Grok 4.1 (Fast Reasoning)", "xai-org/grok-4-1-fast-non-reasoning"],
    ["qwen-max", "Qwen Max (high)"],
    ["qwen-plus"],
    ["qwen3-30b-a3b", "Qwen 3 30B (thinking)", "Qwen/Qwen3-30B-A3B-Instruct-2507"],
    ["Qwen3-30B-A3B-Thinking-2507", "Qwen3 30B 2507 (Reasoning)"],
    ["mistral-medium", "Mistral Medium (medium)"],
    ["mistral-large", "mistralai/mistral-large-latest"],
    ["Mistral Large 3", "mistral-large-2512", "Mistral-Large-3-675B-Instruct-2512", "Mistral Large (Dec 2025)"],
    ["Mistral Large 2.1", "mistralai/mistral-large-2411"],
    ["Mistral Small 3", "mistral-small-2501", "Mistral-Small-24B-Instruct-2501"],
    ["Ministral 3 8B", "ministral-8b-2512"],
    ["kimi-k2", "Kimi K-2 Instruct", "Kimi K2 (non-thinking)"],
    ["kimi-k2-thinking", "Kimi K2 (Thinking)"],
    ["llama-3.1-8b", "ollama/llama3.1:8b", "Meta-Llama-3.1-8B-Instruct-Turbo", "llama-v3p1-8b-instruct"],
    ["llama-3.1-70b", "Llama 3.1 (70B)"],
    ["llama-4-scout", "meta-llama/Llama-4-Scout-17B-16E-Instruct"],
    ["command-r-plus", "Cohere Command R+"],
    ["command-r"],
    ["glm-4.6", "z.ai/glm-4.6", "Z.AI: GLM 4.6", "Zhipu AI GLM-4.6"],
    ["Heron Large", "large_heron", "acme/heron-large", "Heron (Large)", "heron-large-high", "Heron Large 2026-01-05"],
    ["Heron Medium"],
    ["Heron Max"],
    ["Heron", "Heron (tools off)", "openrouter/heron"],
    ["Heron Reasoning Model"],
    ["Heron Model"],
    ["Plover 2", "plover2"],
    *(
        [name]
        for name in (
            "4.1",
            "4.10",
            "a",
            "b",
            "c",
            "c++",
            "c#",
            "high",
            "low",
            "模型甲",
            "模型乙",
            "Модель",
            "",
            "-",
            "?",
        )
    ),
    *([name] for name in ("model-0101", "model-2501", "model-12", "model-1-2", "team 1 run 2", "team 2 run 1", "🥇")),
    ["o3 (high) + gpt-4.1", "o3+GPT 4.1", "o3 → gpt-4.1"],
    ["gpt-4.1 + o3"],
]


@pytest.mark.parametrize("spellings", MODELS, ids=lambda spellings: ascii(spellings[0]))
def test_spellings_of_one_model_are_the_same_model(spellings):
    for other in spellings:
        assert same_model(identify(spellings[0]), identify(other)), other


def test_different_models_never_share_a_name():
    for first, second in combinations(MODELS, 2):
        assert identify(first[0]).model != identify(second[0]).model, (first[0], second[0])


@pytest.mark.parametrize(
    ("name", "identity"),
    [
        ("Heron Large", ModelId("", "heron-large")),
        ("Plover 2", ModelId("", "plover-2")),
        ("Grok 4 (Fast Reasoning)", ModelId("xAI", "grok-4-fast", setting="thinking")),
        ("Aider + groq/Kimi-K2-0905 (low)", ModelId("Moonshot", "kimi-k2", "--09-05", "low", "aider", "groq")),
        ("Gemini 3 Pro Preview (Nov '25)", ModelId("Google", "gemini-3-pro", "2025-11 preview")),
        ("google/claude-opus-4", ModelId("Anthropic", "claude-opus-4", host="vertex")),
        ("gateway/gpt-5", ModelId("OpenAI", "gpt-5", host="gateway")),
        ("GPT-5 (via OpenRouter)", ModelId("OpenAI", "gpt-5", host="openrouter")),
        ("claude-opus-4-thinking-1024", ModelId("Anthropic", "claude-opus-4", setting="1024")),
    ],
)
def test_a_name_is_taken_apart(name, identity):
    assert identify(name) == identity


@pytest.mark.parametrize(
    "name", ["GPT-5 (high)", "gpt-5-high", "GPT-5 (Thinking, High)", "gpt-5 reasoning_effort=high"]
)
def test_an_effort_column_is_the_same_as_an_effort_in_the_name(name):
    assert identify("gpt-5", effort="High") == identify(name) == identify(name, effort="high")


@pytest.mark.parametrize("cell", ["", "-", "—", "N/A"])
def test_a_blank_cell_adds_nothing(cell):
    assert identify("gpt-5", agent=cell, effort=cell) == identify("gpt-5")


@pytest.mark.parametrize(
    "name", ["Claude Code + Opus 4.5", "Claude Code (Opus 4.5)", "Opus 4.5 (Claude Code)", "claude-code-opus-4.5"]
)
def test_an_agent_column_is_the_same_as_an_agent_in_the_name(name):
    assert identify("Opus 4.5", agent="Claude Code") == identify(name) == identify(name, agent="claude-code")


def test_an_unknown_model_can_have_an_agent_and_an_effort():
    assert identify("m", agent="Codex", effort="low") == identify("Codex + m (low)") == identify("Codex + m-low")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("gpt-5 (FC)", "gpt-5 (Prompt)"),
        ("gpt-5 (tools)", "gpt-5 (no tools)"),
        ("gpt-5", "gpt-5†"),
        ("m (k=1, n=2)", "m (k=2, n=1)"),
        ("claude-opus-4.5-high-effort", "claude-opus-4.5-thinking-high-effort"),
        ("Opus 4 (thinking 8k)", "Opus 4 (thinking 16k)"),
        ("Claude 3.5 Sonnet (new)", "Claude 3.5 Sonnet (old)"),
        ("glm-4.6", "glm-4.6-fp8"),
        ("Codex + gpt-5", "gpt-5"),
        ("groq/kimi-k2", "together/kimi-k2"),
        ("o3 (high) + gpt-4.1", "o3 + gpt-4.1 (high)"),
    ],
)
def test_one_model_can_be_two_offers(first, second):
    assert same_model(identify(first), identify(second))
    assert not same_offer(identify(first), identify(second))


def test_an_offer_holds_where_only_one_name_has_a_host_or_a_date():
    assert same_offer(identify("azure/gpt-5-2025-08-07-high"), identify("GPT-5 (high)"))


def test_dates_agree_at_the_precision_that_both_have():
    dates = ["", "0528", "05-28", "2025-05-28", "20250528", "250528", "2505", "(May '25)", "(May 28, 2025)", "05-2025"]
    for first, second in combinations(dates, 2):
        assert same_model(identify(f"DeepSeek R1 {first}"), identify(f"DeepSeek R1 {second}")), (first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("deepseek-r1-0528", "DeepSeek R1 (January 2025)"),
        ("gpt-4o-2024-05-13", "gpt-4o-2025-05-13"),
        ("gemini-1.5-pro-001", "gemini-1.5-pro-002"),
        ("o3 + gpt-4o-2024-05-13", "o3 + gpt-4o-2024-08-06"),
        ("alice/heron", "bob/heron"),
        ("someone/llama-3-8b", "llama-3-8b"),
    ],
)
def test_dates_and_vendors_must_agree(first, second):
    assert not same_model(identify(first), identify(second))


@pytest.mark.parametrize("piece", ["a", "(", "a + ", "1-", "a/", "gpt-5 (high) "])
def test_a_very_long_name_is_still_its_own(piece):
    name = piece * (100_000 // len(piece))
    assert identify(name + "x") != identify(name + "y")


def test_the_data_file_spells_models_as_the_rules_do():
    for other, usual in vocabulary().same.items():
        assert identify(other).model == identify(usual).model == usual


def assert_holds_its_telling_words(name):
    folded = unicodedata.normalize("NFKC", name).casefold()
    assert [word for word in telling_words(identify(name)) if word not in folded] == [], name


PIECES = sorted(
    {piece for spellings in MODELS for name in spellings for piece in re.split(r"[ /-]", name)}
    | {*vocabulary().respellings, *vocabulary().same, *vocabulary().vendors, *vocabulary().families}
)
JOINED = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", "-", "/", " + ", " (", ") "])), max_size=5
)
NAMES = st.text(max_size=20) | JOINED.map(lambda pairs: "".join(piece + mark for piece, mark in pairs))


@SEEDED
@given(NAMES)
def test_any_name_holds_its_telling_words(name):
    assert_holds_its_telling_words(name)


def test_known_spellings_hold_their_telling_words():
    known = vocabulary()
    for name in [
        *(name for spellings in MODELS for name in spellings),
        *known.same,
        *known.respellings,
        *listed_names(),
    ]:
        assert_holds_its_telling_words(name)


def test_telling_words_narrow_a_search():
    assert telling_words(identify("Claude Sonnet 4.6 (high)")) == ["sonnet", "4", "6"]
    assert telling_words(identify("Plover 12345")) == ["plover", "12345"]


@SEEDED
@given(NAMES, NAMES)
def test_sameness_is_symmetric_and_implies_one_model(first, second):
    a, b = identify(first), identify(second)
    assert same_offer(a, a)
    assert same_model(a, b) == same_model(b, a)
    assert a.model == b.model or not same_model(a, b)


@SEEDED
@given(
    st.sampled_from(["claude sonnet 4.6", "gemini 2.5 flash lite", "qwen 3 coder 30b", "heron large 2"]).flatmap(
        lambda name: st.tuples(st.just(name), st.permutations(name.split()))
    ),
    st.sampled_from([" ", "-", "_"]),
    st.sampled_from([str.upper, str.title]),
    st.sampled_from(["", "openrouter/", "bedrock:"]),
    st.sampled_from(["", " (high)", "-2026-01-05", " (Jan '26, thinking)"]),
)
def test_case_separators_order_prefix_date_and_setting_keep_the_model(named, separator, case, prefix, suffix):
    name, words = named
    assert identify(prefix + case(separator.join(words)) + suffix).model == identify(name).model


@pytest.mark.parametrize(
    ("name", "likeliest"),
    [
        ("gtp-5-mini", "gpt-5-mini"),
        ("Claude Sonet 4.5", "claude-sonnet-4.5"),
        ("HeronLarge", "Heron Large"),
        ("Llama 3.1", "llama-3.1-70b"),
        ("gpt-5.9", None),
        ("Plover Large", None),
        ("house model", None),
        ("Heron Large", None),
        ("", None),
    ],
)
def test_only_a_close_name_is_suggested(name, likeliest):
    among = ["gpt-5", "gpt-5-mini", "claude-sonnet-4", "claude-sonnet-4.5", "Heron Large", "llama-3.1-70b"]
    assert suggest(name, among) == likeliest
    assert suggest(name, []) is None
