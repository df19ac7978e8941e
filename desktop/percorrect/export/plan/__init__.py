"""A plan on paper and in a workbook."""

from percorrect.core.errors import InputError
from percorrect.report.plan import Plan, plan_of
from percorrect.report.report import Report


def exportable(report: Report) -> Plan | None:
    """A document's plan, if it has one. One that lacks something is refused."""
    if (plan := plan_of(report)) and plan.lacking:
        raise InputError(f"The plan cannot be exported yet. {plan.lacking[0][1]}")
    return plan
