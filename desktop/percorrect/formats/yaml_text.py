"""YAML, loaded as plain text, lists and objects. No tag can build anything else."""

import re

import yaml

from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.formats import colours


class _TextLoader(yaml.CSafeLoader):
    """Leaves every scalar as written, apart from merge keys and an absent value."""


def _plain_text(loader: _TextLoader, node: yaml.ScalarNode) -> str:
    return colours.removed(loader.construct_scalar(node))


_TextLoader.yaml_implicit_resolvers = {}
_TextLoader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("^<<$"), ["<"])
_TextLoader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("^(?:~|null|)$"), ["~", "n", ""])
_TextLoader.add_constructor("tag:yaml.org,2002:str", _plain_text)


def parse(text: str) -> object:
    """The document, or a list if there are several."""
    limits.check(len(text), limits.MARKUP_BYTES, "characters of YAML")
    try:
        _check_size(text)
        documents = [document for document in yaml.load_all(text, _TextLoader) if document is not None]
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise InputError(f"It is not valid YAML{f' at line {mark.line + 1}' if mark else ''}: {cause}.") from error
    return documents[0] if len(documents) == 1 else documents


def _check_size(text: str) -> None:
    """Count the values that aliases expand to, before anything is built."""
    total = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _TextLoader):
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            sizes[event.anchor] = limits.YAML_VALUES  # an alias to an unfinished value never ends
            limits.check(len(opened), limits.NESTING, "levels of nesting")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        limits.check(total, limits.YAML_VALUES, "YAML values, with aliases expanded")
