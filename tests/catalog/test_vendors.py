import pytest

from percorrect.catalog.name_words import vocabulary
from percorrect.catalog.vendors import vendor_named, vendors_of

MAKERS = {
    "o3 (high) + gpt-4.1": ("OpenAI",),
    "DeepSeek R1 + claude-3-5-sonnet": ("DeepSeek", "Anthropic"),
    "GPT-5 (falls back to Claude 4)": ("OpenAI", "Anthropic"),
    "gpt-5 + mystery-7b": ("OpenAI", ""),
    "mystery-7b + gpt-5": ("", "OpenAI"),
    "Codex + GPT-5.5": ("OpenAI",),
    "Claude Code + GLM-4.6": ("Z.ai",),
    "mini-SWE-agent + Claude 4 Sonnet": ("Anthropic",),
    "Browser Agent (Gemini 2.5 Pro (June 2025))": ("Google",),
    "Sonnet 4.6": ("Anthropic",),
    "ＧＰＴ－５": ("OpenAI",),
    "Deep Seek V3": ("DeepSeek",),
    "openai/gpt-oss-120b": ("OpenAI",),
    "openai/claude-sonnet-4": ("Anthropic",),
    "bedrock/meta.llama3-1-8b-instruct-v1:0": ("Meta",),
    "OpenHands (Qwen3 32B)": ("Alibaba",),
    "HAL Generalist Agent (DeepSeek R1)": ("DeepSeek",),
    "DeepSeek Chat V3 (prev)": ("DeepSeek",),
    "GLM-4.6 (T=1)": ("Z.ai",),
    "Llama-4-Maverick-17B-128E-Instruct-FP8 (FC)": ("Meta",),
    "Acme (GPT-4o)": ("OpenAI",),
    "Qwen2.5-Math-7B": ("Alibaba",),
    "deepseek-math-7b": ("DeepSeek",),
    "Llama-3.2-11B-Vision": ("Meta",),
    "Llama Guard 3 8B": ("Meta",),
    "GLM-9 Ultra": ("Z.ai",),
    "QwQ-32B": ("Alibaba",),
    "Devstral Small": ("Mistral",),
    "Kimi K2": ("Moonshot",),
    "grok-4": ("xAI",),
    "google/something-new": ("Google",),
    "Llama-3.1-Nemotron-70B": ("NVIDIA",),
    "DeepSeek-R1-Distill-Qwen-32B": ("DeepSeek",),
    "Hermes-3-Llama-3.1-405B": ("Nous Research",),
}


@pytest.mark.parametrize(("name", "makers"), MAKERS.items())
def test_each_model_in_a_name_has_its_maker(name, makers):
    assert vendors_of(name) == makers


@pytest.mark.parametrize(
    "name",
    [
        "someone/llama-3-tuned",
        "someone/Qwen3-8B",
        "SWE-Llama 7B",
        "Mistral-7B-OpenOrca",
        "R1-Distill-Qwen-32B",
        "Qwen3-27B-Claude-4.6-Opus-Distilled",
        "Llama 3 8B (fine-tuned)",
        "our-finetune (Llama 3 8B)",
        "gpt-4o-finetuned",
        "Zephyr (Mistral 7B)",
        "Acme + Llama 3 8B",
        "Acme - DeepSeek V3",
        "Llama 3 8B (acme-legal)",
        "Qwen3-8B w/ GRPO",
        "gpt-oss-acme",
        "Acme (gpt-oss-20b)",
        "Med42-Llama3-8B",
        "deepseek-r1-1776",
        "Llama-3-8B-Math",
        "Llama-3.1-8B-Omni",
        "Mistral-7B-Code",
        "gemma-2-9b-coder",
        "Qwen3-8B-Math",
    ],
)
def test_a_fine_tune_is_not_given_to_the_base_models_maker(name):
    assert vendors_of(name) == ("",)


@pytest.mark.parametrize(
    "name",
    [
        "Quasar Alpha",
        "",
        "模型甲",
        "Nova 2",
        "Step 1",
        "gpt-j-6b",
        "opus-mt",
        "openai/ours",
        "Amazon Q",
        "m (GPT-4 judge)",
    ],
)
def test_a_doubtful_maker_is_unknown(name):
    assert vendors_of(name) == ("",)


def test_every_vendor_is_found_by_each_of_its_names():
    for name, vendor in vocabulary().vendors.items():
        assert vendor_named(name) == vendor
        if vendor != "OpenAI":
            assert vendors_of(f"{name}/heron") == (vendor,), name


@pytest.mark.parametrize(
    ("text", "vendor"),
    [
        ("anthropic", "Anthropic"),
        ("Google DeepMind", "Google"),
        ("x-ai", "xAI"),
        ("Qwen", "Alibaba"),
        ("Zhipu AI", "Z.ai"),
        ("OpenAI, Inc.", "OpenAI"),
        ("阿里巴巴", "Alibaba"),
        ("  Acme Labs, Inc. ", "Acme Labs, Inc."),
        ("Meta Robotics", "Meta Robotics"),
        ("", ""),
    ],
)
def test_a_vendor_gets_its_usual_name(text, vendor):
    assert vendor_named(text) == vendor
