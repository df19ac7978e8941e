"""Two ranked candidates against each other, on the ranking's own basis."""

from percorrect.core.figures import count
from percorrect.report import sureness
from percorrect.report.report import Report

_USUAL_VOLUME = 1000


def between(report: Report, one: int, other: int) -> str:
    """What the more accurate of the two costs and saves."""
    field, ranking = report.field, report.ranking
    low, high = sorted((one, other), key=lambda row: (field.rate[row], -field.cost[row]))
    volume = report.assumptions.volume or _USUAL_VOLUME
    fewer = round(volume * (ranking.lines.slope[low] - ranking.lines.slope[high]), 0 if volume > 500 else 1)
    extra = volume * (ranking.lines.start[high] - ranking.lines.start[low])
    wrong = f"{fewer:,.10g} fewer wrong answer{'' if fewer == 1 else 's'} than" if fewer else "as many wrong answers as"
    period = " a month" if report.assumptions.volume else ""
    text = f"For {count(volume, report.per)}{period}, {report.name(high)} gives {wrong} {report.name(low)}"
    gap = f" The gap in accuracy is {sureness.accuracy_gap(report, high, low)}." if fewer else ""
    if not report.priced:
        return f"{text}.{gap}"
    if abs(extra) < 1e-9 * volume * ranking.lines.start[low] or not extra:
        return f"{text}, at the same cost.{gap}"
    text += f", and costs {report.money(abs(extra))} {'more' if extra > 0 else 'less'}."
    if extra > 0 and fewer:
        each = extra / volume / (ranking.lines.slope[low] - ranking.lines.slope[high])
        text += f" That pays once a wrong answer costs {report.round_money(each)}."
    return text + gap
