"""The codes that colour a terminal's output, which end up in whatever is saved from it."""

import re

from percorrect.core.table import Column

_CODE = r"\[[0-9;]*m"
_RAW = re.compile(f"\x1b{_CODE}")
# An escaped backslash is matched too, so that its second half is not taken for the start of a code.
_ESCAPED = re.compile(rf"(\\\\)|\\u001[bB]{_CODE}")


def removed(text: str) -> str:
    """Text without them."""
    return _RAW.sub("", text) if "\x1b" in text else text


def removed_from_bytes(data: bytes) -> bytes:
    """The same for UTF-8."""
    return re.sub(_RAW.pattern.encode(), b"", data) if b"\x1b" in data else data


def removed_from_cells(cells: Column) -> Column:
    """The same for a column."""
    return cells.apply("replace_substring_regex", _RAW.pattern, "") if cells.contains("\x1b") else cells


def removed_from_json(text: str) -> str:
    """JSON without those in its strings."""
    return _ESCAPED.sub(r"\1", text) if "\\" in text and "\\u001" in text else text
