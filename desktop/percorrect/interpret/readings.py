"""A reading is one decision about a source, with its evidence and its rivals. Boards and logs share this."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any

from percorrect.core.notices import Notice
from percorrect.document.value import Change, Document


class Topic(StrEnum):
    """What is decided, in the order in which it is shown and asked."""

    TABLE = auto()
    LAYOUT = auto()
    BENCHMARK = auto()
    FILTER = auto()
    NAME = auto()
    VARIANT = auto()
    ROWS = auto()
    RATE = auto()
    OUTCOME = auto()
    SCALE = auto()
    PASS_MARK = auto()
    TRIES = auto()
    COMMON_TASKS = auto()
    COST = auto()
    UNIT = auto()
    TASKS = auto()
    PRICE = auto()
    PRICE_UNIT = auto()
    TOKENS = auto()
    REQUESTS = auto()
    REPRICE = auto()
    CURRENCY = auto()
    EXCHANGE = auto()
    DECIMAL = auto()
    ERROR_BAR = auto()


class Standing(Enum):
    """How far a reading can be relied on."""

    # Proved by the table, or confirmed by the buyer.
    SETTLED = auto()
    # It stands unless one of its rivals gives another leader.
    CONTESTED = auto()
    # Unanswered, but the cost index ranks without it.
    INDEXED = auto()
    # There is no verdict until it is answered.
    OPEN = auto()


class Answer(StrEnum):
    """The kinds of answer. `report/` words them, and `cli/` knows the option for each."""

    COLUMN = auto()
    TABLE = auto()
    GROUP = auto()
    KEEP = auto()
    ALL_ROWS = auto()
    POOL = auto()
    APART = auto()
    AS_WRITTEN = auto()
    PARTS = auto()
    TOKEN_PRICES = auto()
    UNIT = auto()
    TASKS = auto()
    OUT_OF = auto()
    PRICE_PER = auto()
    TOKENS = auto()
    CURRENCY = auto()
    EXCHANGE = auto()
    LEAVE_OUT = auto()
    DECIMAL = auto()
    ERROR_BAR = auto()
    TRIES = auto()
    PASS_MARK = auto()
    COMMON_TASKS = auto()
    REQUESTS = auto()
    REPRICE = auto()


@dataclass(frozen=True, eq=False)
class Option:
    """One way to decide. `about` is the role, column or name that the value belongs to."""

    kind: Answer
    value: Any
    change: Change
    about: Any = None
    # The id of the column that it would use.
    column: int | None = None


@dataclass(frozen=True)
class Entry:
    """A way to decide that takes a positive number."""

    kind: Answer
    change: Callable[[Document, float], Document]
    about: Any = None


@dataclass(frozen=True)
class Reading:
    """`taken` is what the figures rest on, if anything. Applying its change confirms it."""

    topic: Topic
    standing: Standing
    # The evidence, or the question. None where the table leaves nothing to say.
    notice: Notice | None = None
    taken: Option | None = None
    # The options that the table gives some reason to believe, and the rest that are possible.
    rivals: tuple[Option, ...] = ()
    others: tuple[Option, ...] = ()
    entry: Entry | None = None
    # The index of the source, and the id of the column, that it is about.
    source: int | None = None
    column: int | None = None

    @property
    def options(self) -> tuple[Option, ...]:
        """Every option, the best guess first."""
        return (*filter(None, [self.taken]), *self.rivals, *self.others)

    @property
    def is_question(self) -> bool:
        """Whether it waits for the buyer."""
        return self.standing in (Standing.OPEN, Standing.INDEXED)
