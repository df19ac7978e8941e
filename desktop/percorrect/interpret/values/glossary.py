"""The common words of other languages, put into English."""

import re
from functools import cache

from percorrect.core.resources import resource

# Chinese and Japanese are written without spaces, so their words match anywhere.
_UNSPACED = "\u3040"


@cache
def _entries() -> list[tuple[str, str, str]]:
    """Each word's stem, its pattern, and the English for it, the longest first."""
    languages = resource("glossary.toml").values()
    pairs = [(word, english) for language in languages for english, words in language.items() for word in words]
    entries = []
    for word, english in sorted(pairs, key=lambda pair: -len(pair[0])):
        stem, ending = word.removesuffix("*"), r"\w*" if word.endswith("*") else r"\b"
        entries.append((stem, stem if max(stem) >= _UNSPACED else rf"\b{stem}{ending}", english))
    return entries


def in_english(words: str) -> str:
    """Lower-case words with single spaces, with those that the glossary has replaced."""
    for stem, pattern, english in _entries():
        if stem in words:
            words = re.sub(pattern, f" {english} ", words)
    return " ".join(words.split())
