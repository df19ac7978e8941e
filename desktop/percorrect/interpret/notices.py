"""What the reading of a table wants to tell or ask, each with its fix."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from percorrect.document.value import Document


class Level(IntEnum):
    """How much a notice matters, most first."""

    # There is no sound ranking until it is answered.
    QUESTION = 0
    # The cost index ranks, but a wrong answer cannot be priced until it is answered.
    UNIT = 1
    ASSUMPTION = 2
    CAUTION = 3
    # For the record: exported and printed, but not worth the notice bar.
    NOTE = 4


@dataclass(frozen=True)
class Choice:
    """An answer that takes one click."""

    label: str
    change: Callable[[Document], Document]


@dataclass(frozen=True)
class Entry:
    """An answer that is a positive number."""

    label: str
    change: Callable[[Document, float], Document]


@dataclass(frozen=True)
class Notice:
    """A sentence for the user. `option` settles it on the command line, and `view` is where the window shows more."""

    level: Level
    text: str
    choices: tuple[Choice, ...] = ()
    entry: Entry | None = None
    option: str = ""
    view: str = ""
