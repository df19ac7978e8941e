"""Whose price holds for a model that a log says was served by some host."""

import re

from percorrect.catalog.names import identify
from percorrect.catalog.vendors import vendor_named

# Only their makers and the clouds can run these, so any other address is a proxy in front of them.
_CLOSED = re.compile(r"(?<![a-z])(gpt(?!.?oss)|chatgpt|claude|gemini|grok|o[134](?!\d)|nova|sonar)")
_IN_ADDRESSES = {"amazonaws": "bedrock", "aiplatform": "vertex", "x": "xai", "googleapis": "google"}


def as_sold(name: str, host: str) -> str:
    """A name that includes its host, unless that is the model's maker or says nothing of the price."""
    if not host:
        return name
    identity, is_address = identify(name), "." in host or host == "localhost" or host.startswith("[")
    words = [_IN_ADDRESSES.get(word, word) for word in re.split(r"[.-]", host)] if is_address else [host]
    if identity.host:
        return name
    # A tool may write any compatible service as "openai/…".
    bare = name.removeprefix("openai/").removeprefix("openai:chat:") if is_address else name
    for word in words:
        if identify(sold := f"{word}/{bare}").host:
            return sold
    is_makers = any(vendor_named(word) == identity.vendor for word in words)
    return f"local/{bare}" if is_address and not is_makers and not _CLOSED.search(identity.model) else name
