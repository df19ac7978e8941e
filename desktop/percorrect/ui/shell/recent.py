"""Recently used files."""

import json
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings

_MOST = 10


def paths() -> list[Path]:
    """The newest first."""
    return [Path(name) for name in json.loads(str(QSettings().value("recent", "[]")))]


def remember(used: Sequence[Path]) -> None:
    """Put these at the top."""
    names = dict.fromkeys(str(path.absolute()) for path in [*used[:1], *paths()])
    QSettings().setValue("recent", json.dumps(list(names)[:_MOST]))


def forget() -> None:
    """Empty the list."""
    QSettings().remove("recent")
