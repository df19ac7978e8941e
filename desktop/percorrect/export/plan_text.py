"""The plan for a terminal, for Markdown and for JSON."""

import sys
from collections.abc import Callable

from percorrect.export import fitting
from percorrect.report import plan_tables
from percorrect.report.column import Written
from percorrect.report.plan import NEXT, Plan, Total, plan_of
from percorrect.report.report import Report


def as_blocks(report: Report, width: int | None = None) -> list[list[str]]:
    """Paragraphs of lines for a terminal, the last of which introduces the ranking. None without a plan."""
    if (plan := plan_of(report)) is None:
        return []
    blocks = [[f"{plan.headline()}.", *plan.sentences()]]
    for table in [] if plan.lacking else plan_tables.tables(plan):
        cells = enumerate(zip(table.headings, *table.rows, strict=True))
        parts = [fitting.Column(own[0], Written.of(own[1:]), place < table.texts) for place, own in cells]
        blocks.append(fitting.table(parts, width or sys.maxsize))
    return [*blocks, [_lead_in(plan)]]


def as_markdown(report: Report, escaped: Callable[[str], str]) -> list[str]:
    """The same as Markdown blocks."""
    if (plan := plan_of(report)) is None:
        return []
    blocks = [escaped(" ".join([f"{plan.headline()}.", *plan.sentences()]))]
    for table in [] if plan.lacking else plan_tables.tables(plan):
        rule = ["---" if place < table.texts else "---:" for place in range(len(table.headings))]
        rows = (table.headings, rule, *(map(escaped, row) for row in table.rows))
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return [*blocks, escaped(_lead_in(plan))]


def _lead_in(plan: Plan) -> str:
    return f"The ranking for {plan.names[plan.report.document.active]}, before any budget:"


def as_data(plan: Plan) -> dict[str, object] | None:
    """Unrounded monthly sums, or None while the plan lacks something."""
    if plan.lacking:
        return None

    def total(own: Total | None) -> dict[str, object] | None:
        return own and {"name": own.name, "monthly_spend": own.spend, "monthly_cost": own.cost}

    spent, removed = plan.ladder.return_on(plan.total.spend, NEXT)
    return {
        "monthly_spend": plan.total.spend,
        "monthly_cost": plan.total.cost,
        "budget": plan.budget,
        "least_spend": plan.ladder.least,
        "next_step": {"spend": spent, "wrong_cost_removed": removed},
        "workloads": [
            {
                "name": name,
                "monthly_spend": own.spend,
                "monthly_cost": own.cost,
                "models": [{"name": report.candidates.names[row], "share": share} for row, share in own.shares.items()],
            }
            for name, report, own in zip(plan.names, plan.reports, plan.allotments, strict=True)
        ],
        "vendors": plan.by_vendor,
        "today": total(plan.today),
        "one_model": total(plan.one_model),
        "one_vendor": total(plan.one_vendor),
    }
