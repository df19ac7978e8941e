"""The assumptions that have a cell of their own."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from percorrect.catalog import extras
from percorrect.core.table import Mask
from percorrect.loading.exported import PER_CORRECT, PER_TASK, Name
from percorrect.report.column import Kind
from percorrect.report.report import Report

# Named cells: whether a model's figures differ from the export, and whether they or any assumption does.
EDITED, CHANGED = "InputsEdited", "AnythingChanged"

Rule = dict[str, Any]
AMOUNT: Rule = {"validate": "decimal", "criteria": ">=", "value": 0, "error_message": "Enter a number, 0 or more."}
POSITIVE: Rule = AMOUNT | {"criteria": ">", "error_message": "Enter a number above 0."}
SHARE: Rule = {
    "validate": "decimal",
    "criteria": "between",
    "minimum": 0,
    "maximum": 1,
    "error_message": "Enter a percentage from 0% to 100%.",
}
_OPEN_SHARE = SHARE | {
    "minimum": 1e-6,
    "maximum": 1 - 1e-6,
    "error_message": "Enter a percentage above 0%, below 100%.",
}


def one_of(*choices: str) -> Rule:
    """A drop-down list."""
    return {"validate": "list", "source": list(choices), "error_message": f"Enter {' or '.join(choices)}."}


@dataclass(frozen=True)
class Setting:
    """One that is not `shown` has no part in this ranking, and is only kept for the app to read back."""

    name: str
    label: str
    kind: Kind
    value: float | str | None
    rule: Rule
    shown: bool


def is_from_tokens(report: Report) -> Mask:
    """The candidates whose cost is, or would be, a formula of tokens and prices."""
    marked: Mask = report.candidates.extras.get(extras.FROM_TOKENS, np.zeros(len(report.candidates))) == 1
    return marked


def settings(report: Report) -> list[Setting]:
    """Every setting, in the order shown."""
    given, floor, priced = report.assumptions, report.workload.min_rate, report.priced
    basis = PER_TASK if given.basis == "task" else PER_CORRECT
    monthly = priced and bool(given.volume)
    switching = monthly and bool(given.switching_cost) and report.ranking.baseline is not None
    tokens = report.workload.tokens
    estimates = bool(tokens and is_from_tokens(report).any())
    return [
        Setting(Name.WRONG_COST, "A wrong answer costs", Kind.MONEY, report.workload.wrong_cost, AMOUNT, priced),
        Setting(
            Name.REVIEW_COST,
            "A review costs",
            Kind.MONEY,
            given.review_cost,
            AMOUNT,
            priced and bool(given.review_cost),
        ),
        Setting(Name.BASIS, "Basis", Kind.TEXT, basis, one_of(PER_CORRECT, PER_TASK), priced),
        Setting(Name.CONFIDENCE, "Confidence", Kind.PERCENT, given.confidence, _OPEN_SHARE, True),
        Setting(Name.VOLUME, "Volume a month", Kind.COUNT, given.volume, POSITIVE, monthly),
        Setting(Name.SWITCHING_COST, "Cost of switching", Kind.MONEY, given.switching_cost, AMOUNT, switching),
        Setting(Name.MIN_RATE, "Minimum correct", Kind.PERCENT, floor, SHARE, bool(floor)),
        Setting(Name.TOKENS_IN, "Tokens in, a task", Kind.COUNT, tokens.input if tokens else None, AMOUNT, estimates),
        Setting(
            Name.TOKENS_CACHED, "Cached tokens in", Kind.COUNT, tokens.cached if tokens else None, AMOUNT, estimates
        ),
        Setting(
            Name.TOKENS_OUT, "Tokens out, a task", Kind.COUNT, tokens.output if tokens else None, AMOUNT, estimates
        ),
    ]
