"""How a table was read, said back to the buyer."""

import math

import numpy as np

from percorrect.core import figures
from percorrect.core.figures import count, listing, percent
from percorrect.interpret.readings import Answer, Reading, Topic
from percorrect.interpret.values import units
from percorrect.report import prices, wording
from percorrect.report.report import Report


def title(reading: Reading) -> str:
    """What a reading is about."""
    return str(wording.message("titles", reading.topic))


def chosen(report: Report, reading: Reading) -> str:
    """What a reading came to, in a few words."""
    taken = reading.taken
    if taken is None:
        if reading.topic is Topic.EXCHANGE and reading.entry:
            return f"1 {reading.entry.about[0]} in {report.currency}"
        values = reading.notice.details.get("values") if reading.notice and not reading.is_question else None
        return f"only {listing(values, 2)}" if values else title(reading).lower()
    if taken.kind is Answer.UNIT and taken.value == "total":
        counts = [
            own.taken for own in report.analysis.readings if own.topic is Topic.TASKS and own.source == reading.source
        ]
        return f"total for {count(counts[0].value, 'task')}" if counts and counts[0] else "total for a run"
    return f"{wording.answer(taken)} tokens" if taken.kind is Answer.TOKENS else wording.answer(taken)


def headline(report: Report) -> str:
    """What stands in the verdict's place while a question is open."""
    if _asks_only_for_tokens(report):
        return "How many tokens does one of your tasks use?"
    if not any(question.taken for question in report.questions):
        return "One thing must be settled first" if len(report.questions) == 1 else "A few things must be settled first"
    return "Is this how the table reads?"


def under_headline(report: Report) -> str:
    """The open questions, or where the headline is the only one, how to answer it."""
    if _asks_only_for_tokens(report):
        return (
            "There is no cost per task, so it is estimated from token prices. "
            "The yellow menu below has typical tasks, and takes your own counts."
        )
    return asked(report)


def _asks_only_for_tokens(report: Report) -> bool:
    return {question.topic for question in report.questions} == {Topic.TOKENS}


def said_back(report: Report) -> str:
    """The best guess as one plain sentence about the most accurate model, in its table's own unit."""
    found = report.candidates
    known = np.flatnonzero((found.rate > 0) & (found.listed_cost > 0))
    known = known if len(known) else np.flatnonzero(found.rate > 0)
    if not len(known):
        return ""
    row = int(known[np.argmax(found.rate[known])])
    right = f"{report.name(row)} gets {percent(found.rate[row]).replace('.0%', '%')} right"
    if not found.listed_cost[row] > 0:
        return f"{right}."
    amount, unit, tasks = (
        figures.round_money(found.listed_cost[row], found.currency[row] or report.currency),
        found.unit[row],
        found.tasks[row],
    )
    if (quote := prices.quotes(report)[row]) and unit == "task":
        return f"{right}, and at {prices.in_and_out(quote.price)} per million tokens a task would cost {amount}."
    size = tasks if unit == "total" else units.tasks_in(unit)
    if size and not math.isnan(size):
        return f"{right}, and {'one task costs' if size == 1 else count(size, 'task') + ' cost'} {amount}."
    what = {"total": "a whole run costs", units.PER_CORRECT: "a correct answer costs"}.get(unit, "its cost is")
    return f"{right}, and {what} {amount}."


def asked(report: Report) -> str:
    """Every open question."""
    return " ".join(report.say(question.notice) for question in report.questions if question.notice)
