"""What a column can be for."""

from enum import StrEnum


class Role(StrEnum):
    """What a column is for. The values are what `--column` and saved documents use."""

    NAME = "name"
    AGENT = "agent"
    EFFORT = "effort"
    VENDOR = "vendor"
    RATE = "rate"
    ERROR_RATE = "error_rate"
    CORRECT = "correct"
    TASKS = "tasks"
    COST = "cost"
    INPUT_COST = "input_cost"
    OUTPUT_COST = "output_cost"
    CURRENCY = "currency"
    ERROR_BAR = "error_bar"
    DATE = "date"
    BENCHMARK = "benchmark"
    VERSION = "version"
    RUN = "run"
    TASK = "task"
    CATEGORY = "category"
    ATTEMPT = "attempt"
    OUTCOME = "outcome"
    LATENCY = "latency"
    ERROR = "error"
    STOP = "stop"
    INPUT_TOKENS = "input_tokens"
    CACHED_TOKENS = "cached_tokens"
    WRITE_TOKENS = "write_tokens"
    OUTPUT_TOKENS = "output_tokens"
    REASONING_TOKENS = "reasoning_tokens"
    TOTAL_TOKENS = "total_tokens"
    INPUT_PRICE = "input_price"
    OUTPUT_PRICE = "output_price"
    CACHED_PRICE = "cached_price"
    PRICE = "price"
    HOST = "host"
    SETTINGS = "settings"
    HOUR_WRITE_TOKENS = "hour_write_tokens"
    REQUESTS = "requests"
    SEARCHES = "searches"
    SERVICE_TIER = "service_tier"
    BILLED_MODEL = "billed_model"
    COUNTS_AS = "counts_as"
    TOOL = "tool"
    METRIC = "metric"
    VALUE = "value"
    IGNORE = "ignore"

    @property
    def label(self) -> str:
        """The role in a buyer's words."""
        return _LABELS.get(self, self.replace("_", " ").capitalize())


_LABELS = {
    Role.NAME: "Model name",
    Role.EFFORT: "Effort or prompt",
    Role.RATE: "Success rate",
    Role.CORRECT: "Correct count",
    Role.TASKS: "Task count",
    Role.VERSION: "Harness version",
    Role.RUN: "Run or trial",
    Role.TASK: "Task id",
    Role.ATTEMPT: "Attempt number",
    Role.STOP: "Stop reason",
    Role.WRITE_TOKENS: "Cache-write tokens",
    Role.HOUR_WRITE_TOKENS: "Cache-write tokens, one hour",
    Role.REQUESTS: "Number of requests",
    Role.SEARCHES: "Web searches",
    Role.BILLED_MODEL: "Other model called",
    Role.COUNTS_AS: "Attempt, or only spend",
    Role.TOOL: "Tool that logged it",
    Role.INPUT_COST: "Cost of the input",
    Role.OUTPUT_COST: "Cost of the output",
    Role.INPUT_PRICE: "Input token price",
    Role.OUTPUT_PRICE: "Output token price",
    Role.CACHED_PRICE: "Cached token price",
    Role.PRICE: "Token price, blended or in/out",
    Role.METRIC: "Metric's name",
    Role.VALUE: "Metric's value",
    Role.IGNORE: "Not used",
}

# Any of these says how well a leaderboard's row did.
SCORE_ROLES = frozenset({Role.RATE, Role.ERROR_RATE, Role.CORRECT})
# Together they name a candidate.
NAME_ROLES = (Role.NAME, Role.AGENT, Role.EFFORT)
COST_PART_ROLES = (Role.INPUT_COST, Role.OUTPUT_COST)
PRICE_ROLES = (Role.INPUT_PRICE, Role.OUTPUT_PRICE, Role.CACHED_PRICE, Role.PRICE)
TOKEN_ROLES = (
    Role.INPUT_TOKENS,
    Role.CACHED_TOKENS,
    Role.WRITE_TOKENS,
    Role.OUTPUT_TOKENS,
    Role.REASONING_TOKENS,
    Role.TOTAL_TOKENS,
)
RUN_ROLES = (
    *(Role.OUTCOME, Role.TASK, Role.CATEGORY, Role.ATTEMPT, Role.LATENCY, Role.ERROR, Role.STOP),
    *(Role.HOST, Role.SETTINGS, Role.HOUR_WRITE_TOKENS, Role.REQUESTS, Role.SEARCHES, Role.SERVICE_TIER),
    *(Role.BILLED_MODEL, Role.COUNTS_AS, Role.TOOL),
)
