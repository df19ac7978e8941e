"""What there is to tell or ask, as codes with details. `report/wording.py` puts these into words."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import Any


class Level(IntEnum):
    """How much a notice matters, most first."""

    # There is no verdict until it is answered.
    QUESTION = 0
    # The cost index ranks, but a wrong answer cannot be priced until it is answered.
    UNIT = 1
    ASSUMPTION = 2
    CAUTION = 3
    # For the record.
    NOTE = 4


class Code(StrEnum):
    """The values are the keys under `[notices]` in `resources/messages.toml`. A table's notes are saved by them."""

    # Opening a file
    OWN_WORDS = auto()
    CUT_OFF = auto()
    SUMMARY_ROW = auto()
    SHEETS_LEFT_OUT = auto()
    FILES_LEFT_OUT = auto()
    CONTENT_LEFT_OUT = auto()
    GRADER_TOKENS = auto()
    # Which table, columns and rows
    TABLE_SHOWN = auto()
    ROW_FOR_EACH_METRIC = auto()
    GROUP_SHOWN = auto()
    WHICH_GROUP = auto()
    BENCHMARK_SHOWN = auto()
    WHICH_BENCHMARK = auto()
    FILTERED = auto()
    WHICH_NAME = auto()
    NAMES_FROM = auto()
    VARIANTS_FROM = auto()
    NAMES_RECUR = auto()
    KEPT_APART = auto()
    RUNS_POOLED = auto()
    SLICES_POOLED = auto()
    SLICES_AVERAGED = auto()
    WHICH_DECIMAL = auto()
    RIVAL = auto()
    RIVAL_LEADS = auto()
    # The rate
    WHICH_RATE = auto()
    NO_RATE_COLUMN = auto()
    RATE_FROM = auto()
    RATE_BY_COUNTS = auto()
    RATE_BY_SHAPE = auto()
    RATE_NEAR_FULL = auto()
    ERROR_RATE = auto()
    READ_AS_COUNT = auto()
    OUT_OF_HOW_MANY = auto()
    COUNT_DISAGREES = auto()
    TASKS_BY_SUM = auto()
    FRACTIONS = auto()
    LOW_PERCENTAGE = auto()
    TINY_PERCENTAGES = auto()
    WHICH_SCALE = auto()
    WHICH_SCALE_SAID = auto()
    BAR_IS_ERROR = auto()
    BAR_IS_INTERVAL = auto()
    # The cost
    COST_FROM = auto()
    COST_BY_SHAPE = auto()
    COST_PER_CORRECT = auto()
    COST_OR_PRICE = auto()
    COST_OF_OTHER_BENCHMARK = auto()
    COST_IN_PARTS = auto()
    PARTS_OR_PRICES = auto()
    MULTIPLIED = auto()
    NOT_TIMES_TRIES = auto()
    UNIT_IS = auto()
    UNIT_IS_TOTAL = auto()
    WHICH_UNIT = auto()
    UNIT_IN_TEXT = auto()
    UNIT_AGAINST_TOKENS = auto()
    HOW_MANY_TASKS = auto()
    CURRENCY_TAKEN = auto()
    WHICH_CURRENCY = auto()
    BARE_BESIDE_OTHER = auto()
    WHICH_SIGN = auto()
    BARE_AMONG_SIGNS = auto()
    WHICH_RATE_OF_EXCHANGE = auto()
    CONVERTED = auto()
    CURRENCY_LEFT_OUT = auto()
    # Tokens and prices
    TOKENS_ARE = auto()
    HOW_MANY_TOKENS = auto()
    TOKENS_PER_TASK = auto()
    ONE_PRICE = auto()
    BLENDED_PRICE = auto()
    PRICE_PER = auto()
    WHICH_PRICE_UNIT = auto()
    TABLE_PRICES = auto()
    PRICES_JOINED = auto()
    COSTS_JOINED = auto()
    TOKENS_JOINED = auto()
    LIST_PRICES = auto()
    REPRICED = auto()
    PRICED_AS = auto()
    PRICED_AS_GIVEN = auto()
    NO_PRICES = auto()
    PERHAPS_SAME = auto()
    LONG_REQUESTS = auto()
    REQUESTS_AS_SAID = auto()
    ESTIMATED = auto()
    # Run tables
    PASSES_FROM = auto()
    PASSES_BY_SHAPE = auto()
    STATUS_AS_OUTCOME = auto()
    SCORERS_DISAGREE = auto()
    NO_OUTCOMES = auto()
    NEVER_SCORED = auto()
    SCORES_WITHOUT_CALLS = auto()
    LOST_ATTEMPTS = auto()
    ALL_ATTEMPTS_LOST = auto()
    TIER_NOT_LISTED = auto()
    SEARCHES_NOT_LISTED = auto()
    SEARCHES_IN_PRICE = auto()
    COST_GAP = auto()
    LOGGED_COSTS = auto()
    NAMELESS_ATTEMPTS = auto()
    STRAY_ROWS = auto()
    FLAWED_ATTEMPTS = auto()
    NO_TASK_IDS = auto()
    PARTIAL_CREDIT = auto()
    UNSCORED_ATTEMPTS = auto()
    ERRORED_ATTEMPTS = auto()
    FREE_FAILURES = auto()
    RETRIES = auto()
    RUNS_STOP_AT_PASS = auto()
    RETRIES_IN_TRIALS = auto()
    REPEATS = auto()
    COSTS_FILLED = auto()
    DIFFERENT_TASKS = auto()
    COMMON_TASKS_ONLY = auto()
    NO_COMMON_TASKS = auto()
    # The buyer's terms
    DISCOUNTS = auto()
    MIXED_VENDORS = auto()
    MARKED_FREE = auto()
    EXCLUDED = auto()
    BELOW_MINIMUM = auto()
    APPROVED = auto()
    UNKNOWN_VENDORS = auto()
    UNMATCHED_VENDORS = auto()
    UNMATCHED_TERMS = auto()
    UNMATCHED_PRICES = auto()
    NO_BASELINE = auto()
    SEVERAL_BASELINES = auto()
    NAME_FILTER = auto()
    CHAIN_CHECK = auto()
    CHAIN_LEFT_OUT = auto()
    CHAIN_ON_FEWER_TASKS = auto()
    CHAIN_FOUND = auto()
    CHAIN_FOUND_NO_BETTER = auto()
    CHAIN_HELD_OUT = auto()
    NO_CHAIN_FOUND = auto()
    # Like with like
    COSTLESS = auto()
    FAULTY_ROWS = auto()
    TABLES_TOGETHER = auto()
    PRICES_AGE = auto()
    MIXED_VERSIONS = auto()
    MIXED_TASK_COUNTS = auto()
    NO_UNCERTAINTY = auto()
    SOME_UNCERTAINTY = auto()
    MIXED = auto()
    NO_SUCH_PART = auto()
    # Updating and merging
    EDIT_OUTDATED = auto()
    EDIT_HOMELESS = auto()
    ROW_NOW_LISTED = auto()
    ROW_UNFITTING = auto()
    SETTING_HOMELESS = auto()
    TERM_OVERRULED = auto()


@dataclass(frozen=True, init=False)
class Notice:
    """A code, and the details that its sentence needs."""

    level: Level
    code: Code
    details: Mapping[str, Any] = field(hash=False)
    # The index of the source that it is about.
    source: int | None = None

    def __init__(self, level: Level, code: Code, /, **details: object) -> None:
        object.__setattr__(self, "level", level)
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "details", details)

    def about(self, source: int | None) -> "Notice":
        """The same, said of a source."""
        notice = copy.copy(self)
        object.__setattr__(notice, "source", source)
        return notice
