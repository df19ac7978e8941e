"""Patterns such as `logs\\*.csv`, which Windows' shells hand to a program as they were typed."""

import glob
from collections.abc import Iterable
from pathlib import Path

from percorrect.core.errors import InputError


def expand(names: Iterable[str]) -> list[str]:
    """The names, with each pattern replaced by the files that it matches."""
    return [match for name in names for match in _matches(name)]


def _matches(name: str) -> list[str]:
    # The question mark of Windows' prefix for long paths is no wildcard.
    if not {"*", "?"} & set(name.removeprefix("\\\\?\\")) or Path(name).exists():
        return [name]
    # Brackets are ordinary in Windows' names, and Excel keeps a ~$ file beside each open workbook.
    found = glob.glob(name.replace("[", "[[]"))  # noqa: PTH207
    if matches := sorted(match for match in found if not Path(match).name.startswith("~$")):
        return matches
    raise InputError(f"{name}: No file matches it.")
