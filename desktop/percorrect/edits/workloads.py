"""Adding, removing and mixing workloads."""

from dataclasses import replace
from itertools import count

from percorrect.core import limits
from percorrect.core.errors import InputError
from percorrect.document.value import Document
from percorrect.document.workload import Mix, Workload

MOST_WORKLOADS = 30


def in_tasks(document: Document, leading_rate: float | None) -> Document:
    """With the one workload counted in tasks, as a plan needs. Correct answers become the leader's tasks for them."""
    work = document.workload
    if work.basis == "task":
        return document
    volume = round(work.volume / leading_rate) if work.volume and leading_rate else None
    return document.with_workload(basis="task", volume=volume)


def added(document: Document) -> Document:
    """With a new workload in front. It is on the same benchmarks as the last, and its amounts are yet to be given."""
    limits.check(len(document.workloads) + 1, MOST_WORKLOADS, "workloads")
    names, work = document.workload_names, document.workload
    name = next(own for number in count(len(names) + 1) if (own := f"Workload {number}") not in names)
    new = Workload(name=name, basis="task", confidence=work.confidence, tokens=work.tokens, mix=work.mix)
    named = (replace(own, name=title) for own, title in zip(document.workloads, names, strict=True))
    return replace(document, workloads=(*named, new), active=len(names))


def removed(document: Document, index: int) -> Document:
    """Without one of several workloads."""
    kept = (*document.workloads[:index], *document.workloads[index + 1 :])
    return replace(document, workloads=kept, active=min(document.active - (document.active > index), len(kept) - 1))


def renamed(document: Document, index: int, name: str) -> Document:
    """With another name for a workload."""
    name, others = " ".join(name.split()), [own.casefold() for own in document.workload_names]
    if not name or name.casefold() in others[:index] + others[index + 1 :]:
        raise InputError("Each workload needs a name of its own.")
    return replace(replace(document, active=index).with_workload(name=name), active=document.active)


def reweighed(mix: Mix, name: str, share: float) -> Mix:
    """With one part at a share of the whole. The others share the rest as they did, or evenly if they had none."""
    others = {own: weight for own, weight in mix if own != name}
    total = sum(others.values())
    rest = {own: (1 - share) * (weight / total if total else 1 / len(others)) for own, weight in others.items()}
    return tuple((own, rest.get(own, share if others else 1.0)) for own, _ in mix)
