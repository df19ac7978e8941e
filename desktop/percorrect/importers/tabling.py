"""Whole attempts as a run table: a row for each, and a further row for spend that is priced otherwise."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from percorrect.core import limits, run_table
from percorrect.core.addresses import public_names
from percorrect.core.figures import shorten
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import FILE, Column, Table
from percorrect.formats import records
from percorrect.importers.pieces import AMOUNTS, Attempt, Call

_ROLES = {
    "input": Role.INPUT_TOKENS,
    "cached": Role.CACHED_TOKENS,
    "written": Role.WRITE_TOKENS,
    "written_for_an_hour": Role.HOUR_WRITE_TOKENS,
    "output": Role.OUTPUT_TOKENS,
    "reasoning": Role.REASONING_TOKENS,
    "searches": Role.SEARCHES,
    "requests": Role.REQUESTS,
    "cost": Role.COST,
}
# The input sizes above which some seller charges more. Requests on different sides of one are not added together.
_LONG_REQUESTS = (32_000, 100_000, 128_000, 200_000, 256_000, 272_000, 512_000)
_MOST_SCORERS = 50

Cells = dict[str, object]


def as_table(tool: str, attempts: list[Attempt], notes: list[Notice]) -> Table:
    """If any attempt has a score, those that nobody scored are no part of the evaluation, and are left out."""
    if any(map(_is_scored, attempts)):
        kept = [own for own in attempts if _is_scored(own) or own.is_lost or own.error]
        if unscored := len(attempts) - len(kept):
            notes = [*notes, Notice(Level.CAUTION, Code.NEVER_SCORED, attempts=unscored)]
        attempts = kept
    scorers = _scorer_headers(attempts)
    rows = list(_rows(attempts, scorers))
    headers = []
    for role, header in run_table.HEADERS.items():
        headers += list(dict.fromkeys(scorers.values())) or [header] if role is Role.OUTCOME else [header]
    headers += [FILE] if len({own.file for own in attempts}) > 1 else []
    limits.check_shape(len(rows), len(headers))
    columns = {header: Column.of([_text(row.get(header)) for row in rows]) for header in headers}
    columns[run_table.HEADERS[Role.TOOL]] = Column.repeat(tool, len(rows))
    columns = {key: own for key, own in columns.items() if own.filled.any() or key == run_table.HEADERS[Role.OUTCOME]}
    return Table(tuple(columns), tuple(columns.values()), f"{tool} attempts", tuple(dict.fromkeys(notes)), typed=True)


def _is_scored(attempt: Attempt) -> bool:
    return any(score is not None for score in attempt.scores.values())


def _scorer_headers(attempts: list[Attempt]) -> dict[str, str]:
    """A header for each scorer. If no benchmark has more than one, they share a column."""
    used = dict.fromkeys(
        (own.benchmark, name) for own in attempts for name, score in own.scores.items() if score is not None
    )
    if len(used) == len({benchmark for benchmark, _ in used}):
        return {name: run_table.HEADERS[Role.OUTCOME] for _, name in used}
    names = list(dict.fromkeys(name for _, name in used))[:_MOST_SCORERS]
    return {name: run_table.SCORER + shorten(name, 60) for name in names}


def _rows(attempts: list[Attempt], scorers: dict[str, str]) -> Iterator[Cells]:
    trials: Counter[tuple[str, ...]] = Counter()
    given = (name for own in attempts for name in (own.model, own.agent, own.benchmark, *(c.model for c in own.calls)))
    names = list(dict.fromkeys(given))
    safe = {"": "", **dict(zip(names, public_names(names), strict=True))}
    for attempt in attempts:
        settings = run_table.SETTINGS_SEPARATOR.join(f"{key}={own}" for key, own in sorted(attempt.settings.items()))
        whose = {
            Role.NAME: safe[attempt.model],
            Role.AGENT: safe[attempt.agent],
            Role.EFFORT: attempt.effort,
            Role.SETTINGS: settings,
            Role.HOST: attempt.host,
            Role.BENCHMARK: safe[attempt.benchmark],
            Role.TASK: attempt.task,
        }
        trials[key := tuple(whose.values())] += 1
        shared = _headed({**whose, Role.RUN: trials[key], Role.CATEGORY: attempt.category, Role.DATE: attempt.date})
        own = _headed({Role.LATENCY: attempt.seconds, Role.STOP: attempt.stop, Role.ERROR: attempt.error})
        if not attempt.is_lost:
            own |= {
                scorers[name]: score for name, score in attempt.scores.items() if name in scorers and score is not None
            }
        for place, calls in enumerate(_priced_alike(attempt)):
            spend: dict[Role, object] = {_ROLES[name]: _sum(calls, name) for name in AMOUNTS}
            spend[Role.SERVICE_TIER] = calls[0].tier
            spend[Role.BILLED_MODEL] = "" if calls[0].model == attempt.model else safe[calls[0].model]
            spend[Role.COUNTS_AS] = run_table.LOST if attempt.is_lost else run_table.MORE_SPEND if place else ""
            yield {**shared, **({} if place else own), **_headed(spend), FILE: attempt.file}


def _priced_alike(attempt: Attempt) -> list[list[Call]]:
    """The solver's calls in groups that one price covers, those to the attempt's own model first."""
    solving = [call for call in attempt.calls if not call.is_grading]
    groups = defaultdict(list)
    for call in [call for call in solving if call.requests != 0] or solving or [Call()]:
        size = bisect_left(_LONG_REQUESTS, (call.input or 0) / call.requests) if call.requests else -1
        model = "" if call.model == attempt.model else call.model
        call.tier = call.tier or ("" if model else _tier_asked_for(attempt.settings))
        groups[model, call.tier, size, not call.is_counted, call.cost is None].append(call)
    return [groups[key] for key in sorted(groups)]


def _tier_asked_for(settings: dict[str, str]) -> str:
    if any(key.partition(".")[0] == "batch" and value != "false" for key, value in settings.items()):
        return "batch"
    return next((value for key, value in settings.items() if key.rpartition(".")[2] in {"service_tier", "speed"}), "")


def _sum(calls: list[Call], name: str) -> float | None:
    given = [value for call in calls if (value := getattr(call, name)) is not None]
    return sum(given) if given else None


def _headed(cells: dict[Role, object]) -> Cells:
    return {run_table.HEADERS[role]: value for role, value in cells.items() if value not in (None, "")}


def _text(value: object) -> str:
    return f"{value:.12f}".rstrip("0").rstrip(".") if isinstance(value, float) else records.text(value)
