"""llm-cost-per-task-benchmark's attempts, which are a run table already once their answers are taken out."""

from typing import Any

from percorrect.importers.nested import Row, dig


def without_answers(data: Any) -> list[Row] | None:
    """Its records, if this is such a log. An empty answer is noted in the stop reason."""
    if not all(dig(data, 0, key) is not None for key in ("model_id", "item_id", "attempt", "ok")):
        return None
    return [_row(attempt) for attempt in data if isinstance(attempt, dict)]


def _row(attempt: Row) -> Row:
    kept = {key: value for key, value in attempt.items() if key not in {"output", "reason"}}
    is_empty = isinstance(attempt.get("output"), str) and not attempt["output"].strip()
    return kept | {"stop_reason": f"{attempt.get('stop_reason') or ''} (empty)".lstrip()} if is_empty else kept
