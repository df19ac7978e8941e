"""The run table that the importers write. Its headers state their roles, so that nothing about it is guessed."""

from percorrect.core.roles import Role
from percorrect.core.table import LEVEL

# Saved documents hold these, so they must not change. The input includes the cache, and the output the reasoning.
HEADERS = {
    Role.NAME: "model",
    Role.AGENT: "agent",
    Role.EFFORT: "effort",
    Role.SETTINGS: "settings",
    Role.HOST: "host",
    Role.BENCHMARK: "benchmark",
    Role.CATEGORY: "category",
    Role.TASK: "task id",
    Role.RUN: "trial",
    Role.OUTCOME: "score",
    Role.COST: "cost (USD)",
    Role.INPUT_TOKENS: "prompt tokens",
    Role.CACHED_TOKENS: "cached tokens",
    Role.WRITE_TOKENS: "cache write tokens",
    Role.HOUR_WRITE_TOKENS: "cache write 1h tokens",
    Role.OUTPUT_TOKENS: "completion tokens",
    Role.REASONING_TOKENS: "reasoning tokens",
    Role.REQUESTS: "requests",
    Role.SEARCHES: "web searches",
    Role.SERVICE_TIER: "service tier",
    Role.BILLED_MODEL: "billed model",
    Role.COUNTS_AS: "counts as",
    Role.LATENCY: "latency (s)",
    Role.STOP: "stop reason",
    Role.ERROR: "error",
    Role.DATE: "date",
    Role.TOOL: "logged by",
}
# Where there are several scorers, each one's header is this and its name.
SCORER = HEADERS[Role.OUTCOME] + LEVEL
# Under "counts as", rows that are paid for but are no answer: more of an attempt's calls, and an attempt that was lost.
MORE_SPEND, LOST = "more spend", "lost attempt"
# The tools whose count of requests is of any sizes. The others' requests share a row only if they share a price.
SUMMING_TOOLS = frozenset({"promptfoo", "pydantic-evals", "tau2"})
# In any log, the column in which the buyer says what a row's requests were, and its cells.
REQUEST_LENGTH, SHORT, LONG = "requests billed as", "short", "long"
# Between the entries under "settings".
SETTINGS_SEPARATOR = "; "
