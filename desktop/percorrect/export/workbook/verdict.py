"""The recommendation as formulas."""

from percorrect.core.currencies import symbol
from percorrect.export.workbook.cells import literal
from percorrect.export.workbook.layout import Layout
from percorrect.export.workbook.settings import CHANGED, EDITED
from percorrect.loading.exported import PER_TASK
from percorrect.report import columns

# Names that Method and Sensitivity define.
HEADLINE, AS_EXPORTED = "ExportedHeadline", "ExportedVerdict"
BAND_STARTS = {"correct": "CorrectBandStarts", "task": "TaskBandStarts"}
BAND_WORDS = {"correct": "CorrectBands", "task": "TaskBands"}


def _money(layout: Layout, amount: str) -> str:
    """FIXED follows the reader's separators, where a TEXT pattern would be misread in many locales."""
    decimals = f"IF({amount}>0,MEDIAN(2,12,2-INT(LOG10({amount}/0.9995))),2)"
    return f"{literal(symbol(layout.report.currency))}&FIXED({amount},{decimals})"


def _at(cells: str, rank: int) -> str:
    return f"INDEX({cells},MATCH({rank},Ranks,0))"


def _name(rank: int) -> str:
    name = _at("Models", rank)
    return f'IF(LEN({name})>90,LEFT({name},89)&"…",{name})'


def headline(layout: Layout) -> str:
    """Who is cheapest."""
    amount = _money(layout, "BestScore")
    if layout.report.priced:
        if columns.ESTIMATED_FROM.applies(layout.report):
            amount = f'IF({_at(layout.cells(columns.ESTIMATED_FROM.key), 1)}<>"","an estimated ","")&{amount}'
        claim = f'" leads, at "&{amount}&" all-in per "&IF(Basis="{PER_TASK}","task","correct answer")'
    else:
        claim = f'" has the lowest cost index, "&{amount}'
    live = f'IF(COUNT(Ranks)=0,"Nothing is ranked yet",{_name(1)}&{claim})&"."'
    return f"IF({CHANGED},{live},{HEADLINE})"


def detail(layout: Layout) -> str:
    """The app's own sentences until something changes, and then as much of them as formulas can tell."""
    report, parts = layout.report, []
    if report.priced:
        parts.append('IF(WrongAnswerCost=0,"Wrong answers are left out. ","")')
    if report.ranking.bands:
        # A switch point belongs to the band that it starts, even if it was stored a hair too high.
        task, correct = (
            f"LOOKUP(WrongAnswerCost*(1+1E-9),{BAND_STARTS[b]},{BAND_WORDS[b]})" for b in ("task", "correct")
        )
        band = f'IF(Basis="{PER_TASK}",{task},{correct})'
        parts.append(f'IF({EDITED},"","It leads while a wrong answer costs "&{band}&". ")')
    parts.append(f'IF(COUNT(Ranks)>1,"Next is "&{_name(2)}&", at "&{_money(layout, "SecondScore")}&". ","")')
    if report.priced and report.assumptions.volume:
        parts.append(f'"The leader costs "&{_money(layout, "(MonthlyVolume*BestScore)")}&" a month. "')
        if report.ranking.baseline is not None:
            saving = f"N({_at(layout.cells('monthly_saving'), 1)})"
            parts.append(f'IF({saving}>0,"That saves "&{_money(layout, saving)}&" a month over the baseline.","")')
    return f'IF({CHANGED},IFERROR(TRIM({"&".join(parts)}),""),{AS_EXPORTED}&"")'
