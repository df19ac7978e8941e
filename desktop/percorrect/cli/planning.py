"""The options for mixes, workloads and a budget."""

import argparse
from collections.abc import Callable
from dataclasses import replace

from percorrect.catalog.catalog import build
from percorrect.catalog.parts import parts_of
from percorrect.cli import lookup
from percorrect.cli.arguments import Money
from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.document.value import Document
from percorrect.edits.workloads import MOST_WORKLOADS
from percorrect.report.plan import Plan


def with_mix(document: Document, wanted: list[tuple[str, float]]) -> Document:
    """With these parts, by any part of their names."""
    if not wanted:
        return document
    if not (names := [part.name for part in parts_of(build(document.with_workload(mix=()))).values()]):
        raise InputError("--mix needs several benchmarks, categories or files, and there is only one.")
    mix = {names[lookup.find("--mix", name, names)]: share for name, share in wanted}
    if len(mix) < len(wanted) or abs(sum(mix.values()) - 1) > 0.011:
        raise InputError("--mix: give each part once, with percentages that add up to 100.")
    return document.with_workload(mix=tuple(mix.items()))


def with_plan(document: Document, given: argparse.Namespace, amount: Callable[[Money], float]) -> Document:
    """Each named workload is a saved one with new figures, or else like the first in all but those."""
    if not (given.workload or given.budget):
        return document
    is_in_answers = document.workload.basis == "correct" and document.workload.volume and not given.volume
    if given.basis == "correct" or (is_in_answers and not given.workload):
        raise InputError("A plan counts tasks. Use --basis task, and give --volume in tasks a month.")
    saved = {own.name.casefold(): own for own in document.workloads if own.name}
    if len({name.casefold() for name, _, _ in given.workload}) < len(given.workload):
        raise InputError("--workload: each needs a name of its own.")
    for name, tasks, wrong_cost in given.workload:
        like = saved.get(name.casefold(), document.workload)
        saved[name.casefold()] = replace(like, name=name, volume=tasks, wrong_cost=amount(wrong_cost))
    limits.check(len(saved), MOST_WORKLOADS, "workloads")
    workloads = tuple(replace(own, basis="task") for own in saved.values() or document.workloads)
    return replace(document, workloads=workloads, budget=amount(given.budget) if given.budget else document.budget)


def check(plan: Plan | None) -> None:
    """Refuse a plan that lacks something, or that the budget cannot pay for."""
    if plan and plan.lacking:
        lacks = " ".join(plan.sentences())
        raise InputError(f"There is no plan yet. {lacks} A workload is --workload NAME=TASKS@WRONG_COST.")
    if plan and not plan.ladder.fits(plan.budget):
        raise InputError(f"{plan.headline()}. Use a --budget of at least that.")
