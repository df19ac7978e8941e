"""The keys of `Candidates.extras`."""

DAY = "day"
VERSION = "version"
# For pooled runs: how many, and the standard deviation of their rates.
RUNS = "runs"
RATE_SPREAD = "rate_spread"
# For a cost printed as zero, the most that it could be, per task.
ROUNDED_AWAY = "rounded_away"

# 1 where the cost was not measured.
ESTIMATED = "estimated"
# For a cost that comes from a token price: its Quote, less any discount.
QUOTE = "quote"
# For an estimate per task: the fresh input, cached input and output tokens that its source prints, else NaN.
OWN_TOKENS = ("own_input_tokens", "own_cached_tokens", "own_output_tokens")
# 1 where the estimate is those tokens, or else the buyer's, at the quoted price and nothing more.
FROM_TOKENS = "from_tokens"

FIRST_TRY = "first_try_rate"
RETRIED = "retry_rate"
CACHED = "cached_share"
FAILED_SPEND = "failed_spend_share"
WASTED_SPEND = "empty_spend_share"
LATENCY = "latency"
# Costs below are multiples of the cost per task, so that a discount carries over to them.
DEAR_TASK = "dear_task"
# A `rollup.Categorised`, or None.
CATEGORIES = "categories"

DISCOUNT = "discount"
# 1 for a chain.
CHAIN = "chain"
# A chain's rate and cost by the check's miss rate, as `economics.chains.by_miss_rate` gives them.
BY_MISS_RATE = "by_miss_rate"
# The share of attempts whose cost was filled in, and 1 where all of those failed.
COSTS_MISSING, MISSING_ON_FAILURE = MISSING_COSTS = ("costs_missing", "missing_on_failure")
