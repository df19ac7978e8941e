"""What an importer makes of a tool's records: calls, and pieces of attempts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from percorrect.core.failures import Failure
from percorrect.core.notices import Notice
from percorrect.importers.nested import Row, amount

# The fields of a call that add up.
TOKENS = ("input", "cached", "written", "written_for_an_hour", "output", "reasoning")
AMOUNTS = (*TOKENS, "searches", "requests", "cost")


@dataclass(slots=True)
class Call:
    """One request, or the sum of several. None is unknown."""

    # The same id in two records, or two files, is the same spend.
    id: str = ""
    # "" is the attempt's own model.
    model: str = ""
    # The input includes what was read from the cache and written to it, and the output includes the reasoning.
    input: float | None = None
    cached: float | None = None
    written: float | None = None
    written_for_an_hour: float | None = None
    output: float | None = None
    reasoning: float | None = None
    searches: float | None = None
    requests: float | None = None
    # In US dollars.
    cost: float | None = None
    tier: str = ""
    # It was made for a grader or a simulated user.
    is_grading: bool = False
    # It adds up whatever calls stand below it in its trace.
    is_sum: bool = False
    # It came from the tool's own cache. Calls with the same `request` asked the same thing.
    is_replayed: bool = False
    request: str = ""

    @property
    def is_counted(self) -> bool:
        """Whether its tokens are known."""
        return self.input is not None and self.output is not None

    def counting(
        self,
        given: object,
        output: object,
        *,
        cached: object = None,
        written: object = None,
        reasoning: object = None,
        total: object = None,
        cache_is_apart: bool = False,
        reasoning_is_apart: bool = False,
    ) -> "Call":
        """Take a tool's token counts. Whatever its total has beyond them is thinking, and is billed as output."""
        sent, made = amount(given), amount(output)
        self.cached, self.written, self.reasoning = amount(cached), amount(written), amount(reasoning)
        cache, thought = (self.cached or 0) + (self.written or 0), self.reasoning or 0
        # Tools write zeros where nothing was metered.
        if sent is None or made is None or not sent + made + cache:
            self.cached = self.written = self.reasoning = None
            return self
        surplus = (amount(total) or 0) - sent - made
        if cache_is_apart or cache > sent or (cache != thought and surplus in (cache, cache + thought)):
            sent, surplus = sent + cache, surplus - cache
        if surplus > 0:
            made, self.reasoning = made + surplus, max(thought, surplus)
        elif reasoning_is_apart or thought > made:
            made += thought
        self.input, self.output = sent, made
        return self


def metered(cost: object) -> float | None:
    """A logged cost. Tools write zero for a model that they have no price for."""
    return amount(cost) or None


def never_made() -> Call:
    """A call that did not reach the model, and so cost nothing."""
    return Call(input=0, output=0, requests=0, cost=0)


@dataclass(slots=True)
class Attempt:
    """What one record says of an attempt. Pieces with the same key are put together."""

    key: str
    # If it is "", the calls show which model it was.
    model: str = ""
    agent: str = ""
    effort: str = ""
    host: str = ""
    # Whatever else was set, as `settings.described` gives it.
    settings: dict[str, str] = field(default_factory=dict)
    # The experiment or run that it is part of.
    run: str = ""
    benchmark: str = ""
    category: str = ""
    task: str = ""
    # By scorer.
    scores: dict[str, Any] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    # In a trace: each span's parent, and the spans that grade.
    parents: dict[str, str] = field(default_factory=dict)
    graders: tuple[str, ...] = ()
    error: Failure | None = None
    # It is paid for, but says nothing of the model.
    is_lost: bool = False
    seconds: float | None = None
    stop: str = ""
    date: str = ""
    # The name of its file, and what to call its model if nothing else does.
    file: str = ""
    label: str = ""


@dataclass
class Origin:
    """The file that is being read. A long one comes in several batches."""

    name: str
    # The content of a JSON file of this name, in the same folder or just above it, or None.
    beside: Callable[[str], Any]
    notes: list[Notice] = field(default_factory=list)
    # Whatever an importer must remember from one batch to the next.
    memory: dict[Any, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Tool:
    """How to read one tool's files."""

    name: str
    # The pieces in parsed JSON, or None if it is not this tool's.
    read: Callable[[Any, Origin], Iterable[Attempt] | None]
    # Whether a CSV file with this first row is the tool's. Its rows are then read as records.
    exports: Callable[[Row], bool] = lambda _: False
    # What is left to do once every file has been read and the pieces are joined.
    finish: Callable[[list[Attempt]], None] = lambda _: None
