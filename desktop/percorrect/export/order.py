"""The formulas that put models in order, or say why one has no place. A ranking and a plan both use them."""

from dataclasses import replace

from percorrect.core.reasons import COSTLESS, Reason, Why
from percorrect.economics.frontier import tie_key
from percorrect.export.live import Live, Term, filled, literal
from percorrect.loading.exported import YES
from percorrect.report import columns, wording
from percorrect.report.column import Kind, Output

# What the formulas call the columns of the models that are ranked together, and those columns' keys.
RANGES = {"Ranks": "rank", "ScoreKeys": "score_key", "RateKeys": "rate_key"}
# The reasons that `reason` finds again in any workbook.
FOUND_AGAIN = (*COSTLESS, Why.NO_RATE, Why.BELOW_MINIMUM, Why.NO_CORRECT_ANSWERS)
ABOUT_REASONS = "An unknown cost or rate is never taken as zero: the model is listed last, with the reason."


def usual_for_no_cost() -> str:
    """What is said of a model whose cost is blank."""
    return wording.because(Reason(Why.NO_COST))


def reason(no_cost: str, *, currency: str = "", minimum: str = "", unsettled: Why | None = None) -> str:
    """Why a row is not ranked, or "", tested in the app's order.

    Each of the options adds a test: for a rate of exchange into `currency`, for the `minimum` rate that a formula
    gives, and for a cost that cannot be had per task.
    """
    tests = [
        ('{aside}<>""', "{aside}"),
        (f'AND(NOT({{has_cost}}),NOT({{has_price}}),{{free}}<>"{YES}")', literal(no_cost)),
    ]
    if currency:
        tests.append(("{lacks_rate}", _said(Why.NO_EXCHANGE_RATE, other=Live("", "{currency}"), currency=currency)))
    tests.append(("NOT(ISNUMBER({success_rate}))", _said(Why.NO_RATE)))
    tests.append(("ABS({success_rate}-0.5)>0.5", '"its success rate is not between 0% and 100%"'))
    if minimum:
        percentage = Live("", f'FIXED(100*{minimum},1)&"%"')
        tests.append((f"{{success_rate}}<{minimum}-1E-12", _said(Why.BELOW_MINIMUM, minimum=percentage)))
    if unsettled:
        tests.append(("NOT(ISNUMBER({cost}))", _said(unsettled)))
    tests.append(("{success_rate}=0", _said(Why.NO_CORRECT_ANSWERS)))
    return "".join(f"IF({test},{said}," for test, said in tests) + '""' + ")" * len(tests)


def _said(why: Why, **details: Term) -> str:
    return filled(wording.message("reasons", why), **details).code


def place(*, divided: bool) -> str:
    """A row's line in the order. The unranked follow as they are on Inputs, under a line of their own if `divided`."""
    unranked = "SUMPRODUCT((Ranks={unknown})*(ROW(Ranks)<=ROW({rank})))"
    return f"IF({{ranked}},{{rank}},COUNT(Ranks){'+1' * divided}+{unranked})"


def _key(cell: str) -> str:
    """`tie_key` in Excel's words."""
    return f"IF({cell}>0,ROUND({cell},9-INT(LOG10({cell}))),0)"


RANK = replace(
    columns.RANK,
    formula="RANK({score_key},ScoreKeys,1)+SUMPRODUCT((ScoreKeys={score_key})"
    "*((RateKeys>{rate_key})+(RateKeys={rate_key})*(ROW(ScoreKeys)<ROW({score_key}))))",
)
_ROUNDED = "to ten significant digits, so that figures which differ only by binary rounding tie."
SORTING = (
    Output(
        "score_key",
        "Cost for sorting",
        Kind.MONEY,
        f"The ranked cost {_ROUNDED}",
        lambda r: tie_key(r.ranking.score),
        _key("{score}"),
    ),
    Output(
        "rate_key",
        "Rate for sorting",
        Kind.PERCENT,
        f"The success rate {_ROUNDED}",
        lambda r: tie_key(r.field.rate),
        _key("{success_rate}"),
    ),
)
