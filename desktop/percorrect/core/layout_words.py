"""The words that readers go by to find a table's parts, kept in `resources/layout_words.toml`."""

import tomllib
from functools import cache
from importlib.resources import files


def pattern(name: str) -> str:
    """The regular expression for one kind of word, as a group."""
    return f"(?:{_entries()[name]})"


@cache
def _entries() -> dict[str, str]:
    return tomllib.loads(files("percorrect.resources").joinpath("layout_words.toml").read_text(encoding="utf-8"))
