"""Pieces made into whole attempts: calls and scores joined by id, across files, each counted once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from percorrect.importers.pieces import Attempt, Call

_FIRST_GIVEN = ("model", "agent", "effort", "host", "run", "benchmark", "category", "task", "error", "seconds", "stop")


def joined(pieces: Iterable[Attempt]) -> list[Attempt]:
    """An attempt for each key. A later score replaces an earlier one of the same name."""
    attempts: dict[str, Attempt] = {}
    for piece in pieces:
        if (whole := attempts.setdefault(piece.key, piece)) is not piece:
            _add(whole, piece)
    _keep_each_call_once(attempts.values())
    for attempt in attempts.values():
        if attempt.parents:
            _follow_trace(attempt)
    _restore_replayed(attempts.values())
    return list(attempts.values())


def name_models(attempts: list[Attempt]) -> None:
    """Where a tool does not say whose attempt it was, the model that spent the most names it.

    A run that gave each task to one model only is a single candidate, which picks its model task by task.
    """
    runs = defaultdict(list)
    for attempt in attempts:
        if not attempt.model:
            runs[attempt.run or attempt.key].append(attempt)
    for members in runs.values():
        mains, overall = [_main_model([own]) for own in members], _main_model(members)
        tried = {(own.task, main) for own, main in zip(members, mains, strict=True) if main}
        compares_models = len(tried) > len({task for task, _ in tried})
        for attempt, main in zip(members, mains, strict=True):
            is_in_it = any(call.model == overall for call in attempt.calls if not call.is_grading)
            attempt.model = main if compares_models and main and not is_in_it else overall
    by_file = defaultdict(set)
    for attempt in (own for own in attempts if own.model):
        by_file[attempt.file].add(attempt.model)
    for attempt in (own for own in attempts if not own.model):
        # An attempt that failed before its first call is still its file's model's, if the file has just one.
        known = by_file[attempt.file]
        attempt.model = next(iter(known)) if len(known) == 1 else attempt.label


def _add(whole: Attempt, piece: Attempt) -> None:
    for name in _FIRST_GIVEN:
        if not getattr(whole, name):
            setattr(whole, name, getattr(piece, name))
    if piece.calls and not whole.calls:
        whole.file, whole.label = piece.file, piece.label
    whole.date = min(filter(None, (whole.date, piece.date)), default="")
    whole.settings = piece.settings | whole.settings
    whole.scores = whole.scores | {name: score for name, score in piece.scores.items() if score is not None}
    whole.calls += piece.calls
    whole.parents |= piece.parents
    whole.graders += piece.graders
    whole.is_lost |= piece.is_lost


def _keep_each_call_once(attempts: Iterable[Attempt]) -> None:
    """Of two records of one call, the one with its tokens is kept."""
    best: dict[str, Call] = {}
    for call in (call for attempt in attempts for call in attempt.calls if call.id):
        if call.id not in best or call.is_counted > best[call.id].is_counted:
            best[call.id] = call
    for attempt in attempts:
        attempt.calls = [call for call in attempt.calls if not call.id or best[call.id] is call]


def above(span: str, parents: dict[str, str]) -> Iterator[str]:
    """The spans that one stands under, the nearest first."""
    for _ in parents:
        if not (span := parents.get(span, "")):
            return
        yield span


def _follow_trace(attempt: Attempt) -> None:
    """Mark the calls that graders made, and drop those that only repeat what stands below them."""
    calls, graders, repeating = {call.id: call for call in attempt.calls}, set(attempt.graders), set()
    for call in attempt.calls:
        spans = list(above(call.id, attempt.parents))
        call.is_grading |= not graders.isdisjoint([call.id, *spans])
        for outer in (calls[span] for span in spans if span in calls):
            if (
                outer.is_sum
                or not (outer.is_counted or outer.cost)
                or (outer.input, outer.output) == (call.input, call.output)
            ):
                repeating.add(outer.id)
    attempt.calls = [call for call in attempt.calls if call.id not in repeating]


def _restore_replayed(attempts: Iterable[Attempt]) -> None:
    """A replayed answer costs what it cost to make, which the first request for it shows."""
    made = {call.request: call for own in attempts for call in own.calls if call.request and not call.is_replayed}
    for attempt in attempts if made else ():
        attempt.calls = [
            replace(made[call.request], id=call.id) if call.is_replayed and call.request in made else call
            for call in attempt.calls
        ]


def _main_model(attempts: list[Attempt]) -> str:
    calls = [call for attempt in attempts for call in attempt.calls if call.model and not call.is_grading]
    by_cost = all(call.cost is not None for call in calls)
    spent: Counter[str] = Counter()
    for call in calls:
        spent[call.model] += round(1e9 * (call.cost or 0) if by_cost else (call.input or 0) + (call.output or 0))
    return spent.most_common(1)[0][0] if spent else ""
