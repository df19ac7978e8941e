"""Looking into parsed JSON whose layout is not guaranteed."""

from typing import Any

Row = dict[str, Any]


def dig(data: object, *path: str | int) -> Any:
    """The value at a path of keys and indexes, or None."""
    for step in path:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return None
    return data
