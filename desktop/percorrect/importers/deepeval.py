"""DeepEval's test runs. A case passes if all its metrics do, and `evaluationCost` is the judges'."""

from collections.abc import Iterable, Iterator
from typing import Any

from percorrect.core.failures import Failure
from percorrect.importers.nested import Row, amount, dig, first, has, mapping, task_of, words
from percorrect.importers.pieces import Attempt, Call, Origin, Tool, metered
from percorrect.importers.scores import scores
from percorrect.importers.settings import described


def _read(data: Any, origin: Origin) -> Iterable[Attempt] | None:
    run = dig(data, "testRunData") or data
    is_run = has(run, "testCases") and any(key in run for key in ("conversationalTestCases", "metricsScores"))
    return _attempts(run, origin) if is_run else None


def _attempts(run: Row, origin: Origin) -> Iterator[Attempt]:
    given = mapping(run.get("hyperparameters"))
    model = next((words(own) for key, own in given.items() if key.lower() in {"model", "model_name", "llm"}), "")
    configuration = described(given)
    for number, case in enumerate([*run["testCases"], *(run.get("conversationalTestCases") or ())]):
        call = Call(cost=metered(case.get("tokenCost")))
        call.counting(case.get("inputTokenCount"), case.get("outputTokenCount"))
        # A judge that broke down marks its case as failed, though nothing is known of the answer.
        failed = [metric for metric in case.get("metricsData") or () if not metric.get("success")]
        is_unjudged = bool(failed) and all(metric.get("error") for metric in failed)
        yield Attempt(
            f"{origin.name} {number}",
            model,
            "",
            *configuration,
            benchmark=words(run.get("datasetAlias")),
            task=task_of(first(case, "input", "scenario", "name")),
            scores=scores({"success": case.get("success")}),
            calls=[call] if call.is_counted or call.cost else _traced(case),
            error=Failure.OTHER if is_unjudged else None,
            is_lost=is_unjudged,
            seconds=amount(case.get("completionTime")),
        )


def _traced(case: Row) -> list[Call]:
    """The calls of an application that was traced, which carry their own prices."""
    calls = []
    for span in dig(case, "trace", "llmSpans") or ():
        call = Call(model=words(span.get("model")), requests=1)
        call.counting(span.get("inputTokenCount"), span.get("outputTokenCount"))
        sent, made = amount(span.get("costPerInputToken")), amount(span.get("costPerOutputToken"))
        if sent and made and call.is_counted:
            call.cost = sent * (call.input or 0) + made * (call.output or 0)
        calls.append(call)
    return calls


TOOL = Tool("DeepEval", _read)
