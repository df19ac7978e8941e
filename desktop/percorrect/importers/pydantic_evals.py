"""A pydantic-evals report. A case passes if all its assertions hold. Its input count includes the cache."""

from collections.abc import Iterable, Iterator
from typing import Any

from percorrect.core.failures import INFRASTRUCTURE, Failure, failure
from percorrect.importers.nested import Row, amount, dig, first, has, is_true, mapping, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered
from percorrect.importers.scores import scores
from percorrect.importers.settings import described


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    is_report = has(data, "name", "cases") and (
        has(dig(data, "cases", 0), "assertions", "task_duration") or has(dig(data, "failures", 0), "error_stacktrace")
    )
    return _attempts(data, origin) if is_report else None


def _attempts(report: Row, origin: Origin) -> Iterator[Attempt]:
    metadata, name = mapping(report.get("experiment_metadata")), words(report["name"])
    model = words(first(metadata, "model", "model_name"))
    configuration = described(metadata, {"experiment": name if model else None})
    for number, case in enumerate([*report["cases"], *(report.get("failures") or ())]):
        metrics = mapping(case.get("metrics"))
        call = Call(cost=metered(metrics.get("cost")), requests=amount(metrics.get("requests")) or None).counting(
            metrics.get("input_tokens"),
            metrics.get("output_tokens"),
            cached=first(metrics, "cache_read_tokens", "cache_read.input_tokens", "cache_read_input_tokens"),
            written=first(metrics, "cache_write_tokens", "cache_creation.input_tokens", "cache_creation_input_tokens"),
            reasoning=first(metrics, "reasoning_tokens", "thoughts_tokens"),
        )
        graded = scores({scorer: dig(own, "value") for scorer, own in mapping(case.get("scores")).items()})
        if assertions := mapping(case.get("assertions")):
            graded = {"assertions": float(all(is_true(dig(own, "value")) for own in assertions.values())), **graded}
        error = failure(case.get("error_message"))
        # With an evaluator missing, a case that has not failed yet has not passed either.
        is_unjudged = bool(case.get("evaluator_failures")) and graded.get("assertions", 1) == 1
        yield Attempt(
            f"{origin.name} {number}",
            model or name,
            "",
            *configuration,
            benchmark=words(report.get("dataset_name")),
            task=words(first(case, "source_case_name", "name")),
            scores=graded,
            calls=[call],
            error=error or (Failure.OTHER if is_unjudged else None),
            is_lost=is_unjudged or error in INFRASTRUCTURE,
            seconds=amount(case.get("task_duration")),
        )


TOOL = Tool("pydantic-evals", _read)
