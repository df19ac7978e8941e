"""What one source says, typed. A source need not be complete: `catalog/` joins and prices what is here.

Arrays have an entry for each entrant, or in a log for each attempt. NaN is unknown.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from percorrect.core.model_id import ModelName
from percorrect.core.reasons import Reasons
from percorrect.core.table import Column, Days, Floats, Ints, Mask, Texts

# The rows of an array of token counts, which do not overlap.
FRESH, CACHED, WRITTEN, VISIBLE, REASONING = range(5)
# The currency of an amount without a sign, in a column that has several.
UNCLEAR = "?"


@dataclass(frozen=True, eq=False)
class Entrants:
    """Whom the facts are about, as the source writes them. `catalog/roster.py` knows them by ModelId."""

    names: list[str]
    # None where the source does not tell rows apart by these.
    agents: list[str] | None
    efforts: list[str] | None
    # What each is shown as. No two are alike.
    labels: list[str]
    # From a column, with "" where it is blank.
    vendors: list[str] | None = None
    # What tells each namesake from the others.
    marks: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    # The texts in an entrant's row.
    cells: Callable[[int], list[str]] = lambda _: []

    def __len__(self) -> int:
        return len(self.names)

    def name(self, index: int) -> ModelName:
        """An entrant's name, without its marks."""
        agent, effort = (None if part is None else part[index] for part in (self.agents, self.efforts))
        return ModelName(self.names[index], agent, effort)


@dataclass(frozen=True, eq=False)
class Scores:
    """How well each did."""

    rate: Floats
    tasks: Floats
    # The number of independent trials that the rate is worth.
    trials: Floats


@dataclass(frozen=True, eq=False)
class Costs:
    """What each was measured to cost."""

    # In `unit` and `currency`.
    amount: Floats
    # One of `units.UNITS`, another batch, per correct answer, or "" if that is open.
    unit: Texts
    currency: Texts
    # Half the last printed digit, and the standard error between runs, both as shares of the amount.
    rounding: Floats
    error: Floats
    # The source itself calls the figure rough.
    rough: Mask
    # For a cost printed as zero: the most that could have been rounded to that.
    below: Floats


@dataclass(frozen=True, eq=False)
class TokenUse:
    """The tokens that each used, in `unit`."""

    # Five rows, of which the first three are NaN if the input is unknown, and the others if the output is.
    counts: Floats
    # Input and output together, for a source that does not split them.
    total: Floats
    unit: str


@dataclass(frozen=True, eq=False)
class Prices:
    """Money per million tokens."""

    input: Floats
    output: Floats
    cached: Floats
    currency: Texts


@dataclass(frozen=True, eq=False)
class Pools:
    """For entrants that stand for several rows."""

    rows: Floats
    # How many runs, and the standard deviation of their rates.
    runs: Floats
    rate_spread: Floats


@dataclass(frozen=True, eq=False)
class Board:
    """A leaderboard, a table of costs or a price list, for one benchmark."""

    entrants: Entrants
    # The id of each entrant's row, or of the first of its rows. The columns are those that have the roles.
    row_ids: Ints
    reasons: Reasons
    # Whether it says how well anything did. If not, `scores` can still have task counts.
    is_scored: bool
    scores: Scores
    costs: Costs | None
    tokens: TokenUse | None
    prices: Prices | None
    days: Days | None
    versions: Texts | None
    pools: Pools | None = None
    # The header of a score that may not be a share of tasks, or "".
    score_name: str = ""


@dataclass(frozen=True, eq=False)
class Attempts:
    """Arrays that a log does not give are NaN, and take no memory."""

    # Indexes into the log's entrants, tasks and categories.
    entrant: Ints
    task: Ints
    category: Ints
    # A sample is one repeat, or one whole chain of retries, known by its first row. `try_number` counts from 0 in it.
    sample: Ints
    try_number: Ints
    passed: Mask
    cost: Floats
    # 1 where the answer was empty or cut off.
    wasted: Floats
    latency: Floats
    input_tokens: Floats
    cached_tokens: Floats


@dataclass(frozen=True)
class LogEntrant:
    """What a log says of one candidate as a whole."""

    name: str
    agent: str | None
    effort: str | None
    vendor: str
    day: np.datetime64
    # Its tasks have ids, so it can be compared task by task.
    paired: bool
    # Who served it, and how else it was set up, where the log says.
    host: str = ""
    settings: str = ""


@dataclass(frozen=True, eq=False)
class Requests:
    """What a price depends on besides the tokens, for each line."""

    # Indexes into the models that were called, of which "" is the entrant's own, and into the service tiers.
    model: Ints
    models: list[str]
    tier: Ints
    tiers: list[str]
    count: Floats
    # The tokens stand in a provider's own record of usage, as they do for a single request.
    is_reply: bool
    # A line's requests are known to be of one price, so their mean size stands for them all.
    are_alike: Mask
    # What the buyer has said of the others.
    are_short: Mask
    are_long: Mask
    searches: Floats
    written_for_an_hour: Floats


@dataclass(frozen=True, eq=False)
class Lines:
    """The rows of a log as the lines of a bill. What only pricing needs is worked out when it is asked for."""

    entrant: Ints
    # As logged, with an index into the currencies.
    cost: Floats
    currency: Ints
    currencies: list[str]
    # Its calls never reached the model.
    is_free: Mask
    # The others are calls at another price, or attempts that were lost.
    is_attempt: Mask
    is_lost: Mask
    # The index of the attempt that pays for each, or -1 for all its entrant's alike. None if all are attempts.
    payer: Ints | None
    tokens: Callable[[], Floats] | None
    # The same for a few lines, which is quicker.
    tokens_in: Callable[[Ints], Floats]
    requests: Callable[[], Requests]
    days: Callable[[Ints], Days]


@dataclass(frozen=True, eq=False)
class Log:
    """A run table."""

    attempts: Attempts
    entrants: list[LogEntrant]
    tasks: Column
    categories: list[str]
    lines: Lines
    # For each line.
    prices: Prices | None
