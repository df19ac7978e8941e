"""promptfoo's JSON and JSONL output. A candidate is a provider, as configured, with a prompt."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from percorrect.core.addresses import public
from percorrect.core.errors import NoTable
from percorrect.core.failures import INFRASTRUCTURE, Failure, failure
from percorrect.core.figures import shorten
from percorrect.importers.nested import Row, amount, dig, digest, first, is_true, listed, mapping, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered, never_made
from percorrect.importers.settings import Described, described

# The value of `failureReason` for an error, as against a failed assertion.
_ERRORED = "2"
_OPENING_WORDS = 3
# Ends the label of a prompt that has no name but its own text.
_FROM_TEXT = re.compile(r".*… (#\w{4})")


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    results = first(dig(data, "results"), "results", "outputs") or listed(data, "results")
    if not (dig(results, 0, "provider") and dig(results, 0, "prompt") and dig(results, 0, "success") is not None):
        return None
    configured, date = _configured(data), words(dig(data, "results", "timestamp"))
    return (_attempt(result, configured, date, origin) for result in results)


def _configured(data: Any) -> dict[str, Described]:
    """By the index of each column of promptfoo's table. Providers with one name stand there in the order given."""
    configs: dict[str, list[object]] = {}
    for entry in listed(dig(data, "config", "providers")):
        if isinstance(entry, dict) and len(entry) == 1 and "id" not in entry:
            entry = {"id": next(iter(entry)), **mapping(next(iter(entry.values())))}
        configs.setdefault(words(first(entry, "label", "id") or entry), []).append(dig(entry, "config"))
    seen: Counter[tuple[str, ...]] = Counter()
    found = {}
    for index, prompt in enumerate(dig(data, "results", "prompts") or ()):
        column = tuple(words(prompt.get(key)) for key in ("provider", "id", "label"))
        found[str(index)] = described(dig(configs, column[0], seen[column]), prompt.get("config"))
        seen[column] += 1
    return found


def _attempt(result: Row, configured: dict[str, Described], date: str, origin: Origin) -> Attempt:
    model, label = words(dig(result, "provider", "id") or result["provider"]), words(dig(result, "provider", "label"))
    column, prompt = words(result.get("promptIdx")), _prompt(result)
    effort, host, settings = configured.get(column) or described()
    candidate = repr((model, label, prompt, effort, host, settings))
    if origin.memory.setdefault(candidate, column) != column:
        # Two columns that differ in something that the file does not show.
        settings = settings | {"column": str(int(column) + 1)}
    test = {key: dig(result, "testCase", key) for key in ("vars", "assert", "description")}
    task = "test " + digest(test if any(test.values()) else result.get("vars") or result.get("testIdx"))
    error = (failure(result.get("error")) or Failure.OTHER) if words(result.get("failureReason")) == _ERRORED else None
    origin.memory["results"] = number = origin.memory.get("results", 0) + 1
    key = words(result.get("id")) or f"{origin.name} {number}"
    call = _call(result, key, request=candidate + task)
    is_unanswered = error and not (call.is_counted or call.cost or dig(result, "response", "output"))
    return Attempt(
        key,
        model,
        label,
        ", ".join(filter(None, (effort, prompt))),
        host,
        settings,
        category=words(dig(result, "testCase", "metadata", "category"))[:60],
        task=task,
        scores={"success": float(is_true(result.get("success")))},
        calls=[never_made() if is_unanswered and error is not Failure.TIMEOUT else call],
        error=error,
        is_lost=error in INFRASTRUCTURE,
        seconds=None if call.is_replayed else (amount(result.get("latencyMs")) or 0) / 1000 or None,
        stop=words(dig(result, "response", "finishReason")),
        date=date,
    )


def _call(result: Row, key: str, request: str) -> Call:
    usage, is_replayed = mapping(dig(result, "response", "tokenUsage")), is_true(dig(result, "response", "cached"))
    details = mapping(usage.get("completionDetails"))
    cost = metered(result.get("cost")) or metered(dig(result, "response", "cost"))
    requests = amount(usage.get("numRequests")) or 1
    return Call(key, cost=cost, requests=requests, is_replayed=is_replayed, request=request).counting(
        usage.get("prompt"),
        usage.get("completion"),
        # In a replayed answer, "cached" counts what promptfoo's own cache held.
        cached=details.get("cacheReadInputTokens") or (None if is_replayed else usage.get("cached")),
        written=details.get("cacheCreationInputTokens"),
        reasoning=details.get("reasoning"),
        total=usage.get("total"),
    )


def _prompt(result: Row) -> str:
    """A prompt's name. One that has none is labelled with its text, of which only the opening words are kept."""
    label = words(first(result["prompt"], "label", "display") or result.get("promptId"))
    is_text = "{{" in label or "\n" in label or label == dig(result, "prompt", "raw")
    if not is_text and len(label) <= 40:
        return public(label)
    return f"{shorten(' '.join(public(label).split()[:_OPENING_WORDS]), 30).rstrip('…')}… #{digest(label, 4)}"


def _finish(attempts: list[Attempt]) -> None:
    """Words of a prompt are kept only to tell it from another."""
    if len({found[1] if (found := _FROM_TEXT.fullmatch(own.effort)) else own.effort for own in attempts}) == 1:
        for attempt in attempts:
            attempt.effort = re.sub(r"^((?:[\w.-]+, )?).*… (#\w{4})$", r"\1prompt \2", attempt.effort)


def _exports(row: Row) -> bool:
    columns = [cell for header, cell in row.items() if re.match(r"\[[^\]]+\] ", header)]
    if columns and ("Grader Reason" in row or re.match(r"\[(PASS|FAIL|ERROR)\]", columns[0])):
        raise NoTable("promptfoo's CSV has no costs or tokens. Export the evaluation as JSON: -o results.json.")
    return False


TOOL = Tool("promptfoo", _read, _exports, _finish)
