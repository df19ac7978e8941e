"""What makes two runs of one model different candidates, in words that are safe to keep."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from percorrect.core.addresses import host_of
from percorrect.importers.nested import digest, mapping, words

_EFFORT = re.compile(r"(.*\.)?(reasoning_?)?effort|(.*\.)?thinking_?level")
_ADDRESS = re.compile(r"(.*\.)?(api_?)?(base_?url|api_base|api_?host|url|endpoint)")
_SECRET = re.compile(
    r"secret|password|credential|authoriz|header|cookie|organi[sz]ation"
    r"|(^|[._])((api)?keys?|auth|env|token)($|[._](?!limit|budget))"
)
# These change how a run is carried out or priced, and not what is asked of the model.
_INCIDENTAL = re.compile(
    r"seed|retr(y|ies)|timeout|connections|concurren|(^|\.)stream|delay|cost(?!_limit)|price|(^|[._])(log|logs|dir|debug|verbose)($|[._])"
    r"|(^|\.)(cache|epochs|limit|shuffle|model|model_name|model_info|user|metadata)($|\.)|grader|judge|scorer"
)
# Text under any other key could be a prompt.
_NAMING = re.compile(
    r"(.*[._])?(verbosity|tier|speed|mode|type|solver|variant|version|subset|split|level|difficulty|language|strategy"
    r"|experiment|role)"
)
_FIGURE = re.compile(r"-?\d{1,9}(\.\d{1,9})?|true|false", re.IGNORECASE)
_WORD = re.compile(r"[\w./+-]{1,40}")


class Described(NamedTuple):
    """The fields are an attempt's."""

    effort: str
    host: str
    settings: dict[str, str]


def described(*groups: object) -> Described:
    """Objects of settings, of which the later override the earlier."""
    effort, host, settings = "", "", {}
    for key, value in (entry for group in groups for entry in _entries(mapping(group), "")):
        folded, text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower().replace(" ", "_"), words(value)
        if _SECRET.search(folded) or _INCIDENTAL.search(folded):
            continue
        if _EFFORT.fullmatch(folded) and _WORD.fullmatch(text):
            effort = text
        elif _ADDRESS.fullmatch(folded) and host_of(text if "//" in text else f"https://{text}"):
            host = host_of(text if "//" in text else f"https://{text}")
        else:
            settings[folded if _WORD.fullmatch(folded) else f"setting #{digest(key, 4)}"] = _shown(folded, value)
    return Described(effort, host, settings)


def _entries(group: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in group.items():
        if isinstance(value, dict) and prefix.count(".") < 3:
            yield from _entries(value, f"{prefix}{key}.")
        elif value not in (None, "", []):
            yield f"{prefix}{key}", value


def _shown(key: str, value: object) -> str:
    text = words(value)
    if _FIGURE.fullmatch(text):
        return text.lower() if text.isalpha() else f"{float(text):.12g}"
    if _NAMING.fullmatch(key) and _WORD.fullmatch(text) and not text.startswith(("/", ".")):
        return text
    return f"#{digest(_as_text(value), 6)}"


def _as_text(value: object) -> object:
    """One reader gives numbers as numbers and another as text, and both must give one digest."""
    if isinstance(value, dict):
        return {key: _as_text(inner) for key, inner in value.items()}
    return list(map(_as_text, value)) if isinstance(value, list) else str(value)
