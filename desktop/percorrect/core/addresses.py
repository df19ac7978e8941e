"""Names without what is private in them: a URL's query and credentials, and the folders of a local path."""

import re
from collections import Counter

_URL = re.compile(r"\b((?:https?|wss?)://)(?:[^\s/?#]*@)?([^\s/?#]*)([^\s?#]*)\S*", re.IGNORECASE)
# Where a local path starts: after "file://", at the start of a word, or after a provider's own slash.
_ROOT = r"(?<![^\s:=(])(?:~|\.\.?|[A-Za-z]:)?[/\\](?![/\s])|(?<=\w/)/"
_FOLDER = r"[^/\\:=\n]*[/\\]"
_FOLDERS = re.compile(rf"file://(?:/?[A-Za-z]:)?(?:{_FOLDER})*|(?:{_ROOT})(?:{_FOLDER})+")
# A step of a URL's path that is long enough to be a key or an account's id.
_OPAQUE = re.compile(r"/(?=[^/]*\d)(?:\w{24,}|sk-[\w-]{8,}|[0-9a-f-]{36})(?![^/])")


def public(name: str) -> str:
    """A model's or a provider's name, fit to be saved and sent on."""
    if "/" not in name and "\\" not in name:
        return name
    if _URL.search(name):
        return _URL.sub(lambda url: url[1] + url[2] + _OPAQUE.sub("/…", url[3]), name)
    # A model that is loaded from a folder is self-hosted, and must not pass for the one that its maker sells.
    return _FOLDERS.sub(lambda path: "local/" if _is_loaded(name, path) else "", name)


def _is_loaded(name: str, path: re.Match[str]) -> bool:
    return not path[0].startswith("file:") and not name[: path.start()].endswith(":")


def public_names(names: list[str]) -> list[str]:
    """The same for distinct names, which stay distinct: two that differ only in what is private are numbered."""
    seen: Counter[str] = Counter(name for name in names if public(name) == name)
    shown = []
    for name in names:
        if (own := public(name)) != name:
            seen[own] += 1
            own = own if seen[own] == 1 else f"{own} #{seen[own]}"
        shown.append(own)
    return shown


def host_of(url: object) -> str:
    """The machine that a URL names, without its port, or ""."""
    found = _URL.search(str(url or ""))
    return re.sub(r":\d+$", "", found[2]).lower() if found else ""
