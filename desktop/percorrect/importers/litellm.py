"""LiteLLM's spend logs. A session is an attempt. `status` says only that a call returned, so there is no outcome."""

from collections.abc import Iterable
from typing import Any

from percorrect.core.addresses import host_of
from percorrect.core.failures import Failure, failure
from percorrect.importers.nested import Row, amount, dig, first, has, is_true, listed, mapping, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered, never_made
from percorrect.importers.scores import scores


def _is_spend(record: object) -> bool:
    # A log that someone has added outcomes to is a run table of their own.
    is_scored = any(has(record, key) for key in ("passed", "correct", "score", "outcome", "reward"))
    return has(record, "request_id", "spend", "call_type") and not is_scored


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    records = listed(data, "data")
    return map(_piece, records) if records and _is_spend(records[0]) else None


def _piece(record: Row) -> Attempt:
    key, metadata = words(record["request_id"]), mapping(record.get("metadata"))
    usage = mapping(metadata.get("usage_object")) or mapping(metadata.get("additional_usage_values"))
    sent, own = mapping(usage.get("prompt_tokens_details")), mapping(metadata.get("spend_logs_metadata"))
    # An answer from LiteLLM's own cache keeps its tokens, and is priced by them.
    cost = None if is_true(record.get("cache_hit")) else metered(record["spend"])
    call = Call(key, words(first(record, "model", "model_group")), cost=cost, requests=1).counting(
        record.get("prompt_tokens"),
        record.get("completion_tokens"),
        cached=sent.get("cached_tokens") or usage.get("cache_read_input_tokens"),
        written=first(sent, "cache_creation_tokens", "cache_write_tokens") or usage.get("cache_creation_input_tokens"),
        reasoning=dig(usage, "completion_tokens_details", "reasoning_tokens"),
        total=record.get("total_tokens"),
    )
    call.written_for_an_hour = amount(dig(sent, "cache_creation_token_details", "ephemeral_1h_input_tokens"))
    call.searches = amount(dig(usage, "server_tool_use", "web_search_requests") or sent.get("web_search_requests"))
    call.tier = words(usage.get("service_tier") or dig(metadata, "cost_breakdown", "service_tier"))
    provider, error = words(record.get("custom_llm_provider")), None
    if record.get("status") == "failure":
        error = failure(dig(metadata, "error_information", "error_class")) or Failure.OTHER
        if not (call.is_counted or call.cost):
            model, call = call.model, never_made()
            call.id, call.model = key, model
    return Attempt(
        words(record.get("session_id")) or key,
        # Any compatible service is "openai", so there only the address tells.
        host=(host_of(record.get("api_base")) if provider in {"", "openai"} else "") or provider,
        task=words(own.get("task_id")),
        scores=scores({name: own.get(name) for name in ("passed", "correct", "score")}),
        calls=[call],
        stop=error or "",
        date=words(record.get("startTime")),
    )


TOOL = Tool("LiteLLM", _read, _is_spend)
