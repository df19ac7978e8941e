"""What a column can be for."""

from enum import StrEnum


class Role(StrEnum):
    """What a column is for. The values are what `--column` and saved documents use."""

    NAME = "name"
    AGENT = "agent"
    EFFORT = "effort"
    RATE = "rate"
    ERROR_RATE = "error_rate"
    CORRECT = "correct"
    TASKS = "tasks"
    COST = "cost"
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
    Role.INPUT_PRICE: "Input price per 1M",
    Role.OUTPUT_PRICE: "Output price per 1M",
    Role.IGNORE: "Not used",
}
