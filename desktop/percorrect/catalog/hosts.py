"""Whose price holds for a model that a log says was served by some host."""

import re

from percorrect.catalog.name_words import phrase, vocabulary
from percorrect.catalog.names import identify
from percorrect.catalog.vendors import vendor_named

# Only their makers and the clouds can run these, so any other address is a proxy in front of them.
_CLOSED = re.compile(r"(?<![a-z])(gpt(?!.?oss)|chatgpt|claude|gemini|grok|o[134](?!\d)|nova|sonar)")
_RESELLERS = {"azure", "bedrock", "vertex", "openrouter", "databricks", "copilot"}
_IN_ADDRESSES = {"aiplatform": "vertex", "x": "xai", "googleapis": "google"}


def as_sold(name: str, host: str) -> str:
    """A name that includes its host, unless that is the model's maker or says nothing of the price."""
    if not host or (identity := identify(name)).host:
        return name
    hosts = vocabulary().hosts
    if not ("." in host or host == "localhost" or host.startswith("[")):
        is_other = phrase(host) in hosts and vendor_named(host) != identity.vendor
        return f"{hosts[phrase(host)]}/{name}" if is_other else name
    words = [_IN_ADDRESSES.get(word, word) for word in re.split(r"[.-]", host)]
    seller = next((hosts[word] for word in words if word in hosts), "local")
    if seller not in _RESELLERS and (
        _CLOSED.search(identity.model) or identity.vendor in map(vendor_named, filter(None, words))
    ):
        return name
    # A tool writes any compatible service as OpenAI.
    return f"{seller}/{re.sub('^openai(/|:chat:|:)', '', name)}"
