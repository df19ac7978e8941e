"""Inspect's `.eval` and `.json` logs as attempts, without what the graders used."""

from collections.abc import Iterator
from typing import Any

from percorrect.core import archive, progress
from percorrect.core.figures import plain
from percorrect.core.notices import Code, Level, Notice
from percorrect.formats import json_text
from percorrect.importers.nested import Row, dig

_GRADES = {"C": "1", "I": "0", "P": "0.5", "N": "0"}
_WITHOUT_A_MODEL = {"match", "includes", "pattern", "answer", "choice", "exact", "f1"}
_USAGE = (
    "input_tokens",
    "input_tokens_cache_read",
    "input_tokens_cache_write",
    "output_tokens",
    "reasoning_tokens",
    "total_tokens",
    "total_cost",
)


def unpack(data: bytes) -> Row:
    """An `.eval` archive in the layout of a `.json` log."""
    with archive.opened(data, "Inspect log") as log:
        names = log.namelist()

        def read(name: str) -> Any:
            progress.report("Reading the Inspect log")
            return json_text.parse(log.read(name).decode())

        header = read("header.json" if "header.json" in names else "_journal/start.json")
        scorers = {str(dig(scorer, "name")).rpartition("/")[2] for scorer in dig(header, "eval", "scorers") or [None]}
        # Summaries are quicker to read, but only whole samples show a model grading itself.
        summaries: Any = read("summaries.json") if "summaries.json" in names and scorers <= _WITHOUT_A_MODEL else None
        if dig(summaries, 0, "model_usage") is None:
            summaries = map(
                read, (name for name in dict.fromkeys(names) if name.startswith("samples/") and name[-1] != "/")
            )
        model = dig(header, "eval", "model")
        return {
            "eval": dig(header, "eval"),
            "plan": dig(header, "plan"),
            "samples": [_essentials(sample, model) for sample in summaries],
        }


def attempts(data: Any) -> Iterator[Row] | None:
    """A row for each sample and epoch, if this is an Inspect log."""
    model = dig(data, "eval", "model")
    if not (model and dig(data, "eval", "task")):
        return None
    about = data["eval"]
    effort = dig(about, "model_generate_config", "reasoning_effort") or dig(data, "plan", "config", "reasoning_effort")

    def row(sample: Row) -> Row:
        grades = [_grade(dig(score, "value")) for score in (sample.get("scores") or {}).values()]
        usage = dig(sample, "model_usage", model) or {}
        return {
            "model": model,
            "effort": effort,
            "benchmark": about["task"],
            "task id": sample.get("id"),
            "epoch": sample.get("epoch"),
            "score": grades[0] if grades else None,
            **{f"scorer {place}": grade for place, grade in enumerate(grades[1:], 2)},
            **{kind: usage.get(kind) for kind in _USAGE},
            "latency (s)": sample.get("total_time"),
            "stop reason": sample.get("stop_reason"),
            "error": "error" if sample.get("error") else None,
            "date": about.get("created"),
        }

    return (row(_essentials(sample, model)) for sample in data.get("samples") or ())


def notes(data: Any) -> tuple[Notice, ...]:
    """Which models' tokens a log has besides the evaluated one's. They are usually graders, but could be helpers."""
    used = {name for sample in dig(data, "samples") or () for name in dig(sample, "model_usage") or ()}
    others = sorted(used - {dig(data, "eval", "model")})
    return (Notice(Level.CAUTION, Code.GRADER_TOKENS, names=others),) if others else ()


def _grade(value: object) -> object:
    while isinstance(value, dict):
        value = next(iter(value.values()), None)
    return _GRADES.get(value, value) if isinstance(value, str) else value


def _essentials(sample: Any, model: str) -> Row:
    """A sample without its transcript, and with only the usage of the model while it was solving."""
    usage, grading = dig(sample, "model_usage", model) or {}, _grading_usage(sample, model)
    solving = {kind: plain(float(usage[kind]) - grading[kind]) for kind in _USAGE if usage.get(kind) is not None}
    return {
        **{key: dig(sample, key) for key in ("id", "epoch", "scores", "total_time", "error")},
        "stop_reason": dig(sample, "stop_reason") or dig(sample, "output", "choices", 0, "stop_reason"),
        "model_usage": {**{other: {} for other in dig(sample, "model_usage") or ()}, model: solving},
    }


def _grading_usage(sample: Any, model: str) -> dict[str, float]:
    used = dict.fromkeys(_USAGE, 0.0)
    scoring = False
    for event in dig(sample, "events") or ():
        scoring |= dig(event, "event") in {"span_begin", "step"} and dig(event, "type") in {"scorer", "scorers"}
        if (
            dig(event, "event") == "model"
            and event.get("model") == model
            and (scoring or event.get("role") == "grader")
        ):
            for kind in _USAGE:
                used[kind] += float(dig(event, "output", "usage", kind) or 0)
    return used
