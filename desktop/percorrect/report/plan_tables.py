"""The plan as tables of text, for the window and the terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from percorrect.core.figures import percent
from percorrect.report.plan import Plan


class Table(NamedTuple):
    """The first few columns are `texts`, and the others figures."""

    headings: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    texts: int = 1


def tables(plan: Plan) -> list[Table]:
    """Each workload's model, the bill by vendor, and the other ways to buy the same work."""
    money, rows = plan.report.rough_money, []
    for index, (name, report, own) in enumerate(zip(plan.names, plan.reports, plan.allotments, strict=True)):
        tasks, wrong_cost = report.workload.volume or 1, report.round_money(report.ranking.wrong_cost)
        figures = (
            f"{tasks:,.0f}",
            wrong_cost,
            percent(1 - own.wrong_answers / tasks),
            money(own.spend),
            money(own.cost),
        )
        rows.append((name, plan.models(index), *figures))
    total = plan.total
    ways = [(own.name, money(own.spend), money(own.cost), _against(plan, own.cost)) for own in plan.alternatives()]
    return [
        Table(("Workload", "Model", "Tasks", "If wrong", "Correct", "Bill", "All-in"), rows, texts=2),
        Table(
            ("Vendor", "Share", "Bill"),
            [(name, percent(bill / (total.spend or 1), 0), money(bill)) for name, bill in plan.by_vendor.items()],
        ),
        Table(("A month of all the work", "Bill", "All-in", "Against the plan"), ways),
    ]


def _against(plan: Plan, cost: float) -> str:
    gap = cost - plan.total.cost
    return "" if abs(gap) <= 1e-9 * cost else f"{'+' if gap > 0 else '−'}{plan.report.rough_money(abs(gap))}"
