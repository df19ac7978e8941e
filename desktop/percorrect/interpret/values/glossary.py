"""The common words of other languages, put into English."""

import re
from functools import cache

from percorrect.core.resources import resource

# Chinese and Japanese are written without spaces, so their words match anywhere.
_UNSPACED = "\u3040"


@cache
def _entries() -> list[tuple[str, str]]:
    languages = resource("glossary.toml").values()
    pairs = [(word, english) for language in languages for english, words in language.items() for word in words]
    return sorted(pairs, key=lambda pair: -len(pair[0]))


def in_english(words: str) -> str:
    """Lower-case words with single spaces, with those that the glossary has replaced."""
    for word, english in _entries():
        if (stem := word.removesuffix("*")) in words:
            ending = r"\w*" if word != stem else r"\b"
            words = re.sub(stem if max(stem) >= _UNSPACED else rf"\b{stem}{ending}", f" {english} ", words)
    return " ".join(words.split())
