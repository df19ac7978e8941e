"""What an update changed, in words."""

import math

from percorrect.core.figures import count, listing, percent, shorten
from percorrect.edits.changes import Changed, Changes
from percorrect.report import verdict
from percorrect.report.method import Entry
from percorrect.report.report import Report


def summary(changes: Changes) -> str:
    """How many models came, went and changed, and whether the leader moved."""
    rescored = sum(own.field == "success_rate" for own in changes.changed)
    counts = {
        "new": len(changes.added),
        "gone": len(changes.removed),
        "repriced": len(changes.changed) - rescored,
        "rescored": rescored,
    }
    found = listing([f"{number:,} {what}" for what, number in counts.items() if number]) or "no figure changed"
    lost = f" {count(len(changes.left_behind), 'thing')} could not be carried over." if changes.left_behind else ""
    return f"Updated: {found}. {_leader(changes)}".strip() + lost


def details(changes: Changes, report: Report) -> list[Entry]:
    """Each change, under what kind it is."""

    def step(own: Changed) -> str:
        write = percent if own.field == "success_rate" else report.money
        old, new = ("unknown" if math.isnan(value) else write(value) for value in (own.old, own.new))
        return f"{own.name}: from {old} to {new}{' a task' if own.field == 'cost_per_task' else ''}"

    return [
        *(("Not carried over", report.say(notice)) for notice in changes.left_behind),
        *(("New", f"{report.candidates.names[row]}, {_standing(report, row)}") for row in _best_first(changes, report)),
        *(("Gone", name) for name in changes.removed),
        *(("Repriced", step(own)) for own in changes.changed if own.field != "success_rate"),
        *(("Rescored", step(own)) for own in changes.changed if own.field == "success_rate"),
    ]


def _best_first(changes: Changes, report: Report) -> list[int]:
    added = set(changes.added)
    rows = [row for row, name in enumerate(report.candidates.names.tolist()) if name in added]
    return [rows[place] for place in report.ranking.rank[rows].argsort(kind="stable")]


def _standing(report: Report, row: int) -> str:
    if not report.field.is_ranked[row]:
        return f"not ranked: {report.reasons[row]}"
    return f"ranked {report.ranking.rank[row]:,.0f}, {verdict.accuracy(report, row)}"


def _leader(changes: Changes) -> str:
    if changes.leader is None:
        return ""
    leader = ("If wrong answers cost nothing, " if changes.depends else "") + shorten(changes.leader)
    if not changes.leader_moved:
        return f"{leader} still leads."
    return f"{leader} leads now" + (f", not {shorten(changes.previous_leader)}." if changes.previous_leader else ".")
