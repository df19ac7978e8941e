"""What the Decision page says. The workbook's first sheet and the PDF's first page are both drawn from this."""

import datetime
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from percorrect.catalog import extras
from percorrect.core.figures import count, exact_percent, listing, plain, shorten
from percorrect.export import live
from percorrect.export.blocks import Block, Cell, Heading, Sentence, Table, Tone
from percorrect.export.live import DASH, Live, first_of, is_known, when, words
from percorrect.export.settings import CHANGED, EDITED, settings
from percorrect.export.standing import Standing
from percorrect.export.sums import Sums
from percorrect.loading.exported import PER_TASK, Name
from percorrect.report import choice, columns, cover, method, sureness, verdict
from percorrect.report.choice import Hold
from percorrect.report.column import Kind, Output
from percorrect.report.report import Report
from percorrect.report.workings import chain_assumption

SHORTLIST = 4
_GAP = Cell(Live(""))
_STALE_BANDS = "Open this workbook in percorrect to see who wins when after these changes."
_MOST_WINNERS, _MOST_IN_STRIP, _SETTINGS_ACROSS = 10, 4, 3
_LIVE_TITLES = {"confidence": f'ROUND(100*{Name.CONFIDENCE},6)&"%"', "per": f'IF(Basis="{PER_TASK}","task","correct")'}


def blocks(standing: Standing, day: datetime.date) -> list[Block]:
    """The page. Until a wrong answer has a price, who wins when takes the place of the proposal and the shortlist."""
    report = standing.report
    sums = Sums(standing) if report.priced else None
    depends = choice.choice(report).hold is Hold.WRONG_COST
    page = list(_opening(standing, sums, day, with_payback=depends))
    if sums and depends:
        page += _who_wins_when(standing, sums)
    elif len(report.candidates):
        page += sums.table() if sums else ()
        page += _shortlist(standing, sums)
    page += _what_would_change(standing, with_strip=not depends)
    return [*page, *_assumptions(report), *_evidence(standing), signatures(report)]


def heading(report: Report, output: Output) -> Live:
    """A column's title, which may name an assumption."""
    parts = {name: f'"&{formula}&"' for name, formula in _LIVE_TITLES.items()}
    if not any(f"{{{name}}}" in output.title for name in parts):
        return Live(output.heading(report))
    return Live(output.heading(report), live.literal(output.title).format(**parts).removesuffix('&""'))


def _opening(standing: Standing, sums: Sums | None, day: datetime.date, *, with_payback: bool) -> Iterator[Block]:
    report = standing.report
    yield Sentence(Live(cover.strapline(report, day)), Tone.QUIET)
    yield Sentence(standing.headline, Tone.HEADLINE)
    if not sums:
        yield Sentence(Live(method.why_unpriced(report)), Tone.LEAD)
    else:
        summary = sums.summary()
        if with_payback:
            payback = sums.payback()
            summary = words(summary, when(payback.equals(""), "", words(" Payback on switching: ", payback, ".")))
        said = first_of(
            (standing.has_choice, summary),
            (
                standing.is_held(Hold.WRONG_COST),
                "No model is recommended until a wrong answer has a price. "
                "The more that a mistake costs, the more accuracy is worth paying for.",
            ),
            otherwise="No model is recommended.",
        )
        yield Sentence(said, Tone.LEAD, "word " * 36)
    questions = [f"{label}: {text}" for label, text in method.notices(report) if label == method.OPEN and report.priced]
    if warning := " ".join([*questions, chain_assumption(report)]).strip():
        yield Sentence(Live(warning), Tone.WARNING)


def _models(
    standing: Standing, sums: Sums | None, outputs: list[Output], rows: list[tuple[Live, list[Live]]], titles: list[str]
) -> list[list[Cell]]:
    """A header, and for each row its leading words, these columns and its bill. A row with no model is blank."""
    headings = [*(heading(standing.report, output) for output in outputs), *([Live(sums.bill_title)] if sums else [])]
    table = [[Cell(Live(title), tone=Tone.HEADER) for title in titles]]
    table[0] += [Cell(title, Kind.NUMBER, Tone.HEADER) for title in headings]
    for row, texts in rows:
        is_there, chosen = is_known(row), standing.is_chosen(row)
        cells = [Cell(when(is_there, text), chosen=chosen) for text in texts]
        for output in outputs:
            figure = standing.at(output, row)
            if output is columns.ALL_IN:
                figure = when(is_known(standing.wrong_cost), figure, DASH)
            elif output is columns.SUCCESS_RATE:
                figure = live.known(figure)
            kind = Kind.NUMBER if output.kind is Kind.TEXT else output.kind
            cells.append(Cell(when(is_there, figure), kind, chosen=chosen))
        if sums:
            cells.append(Cell(when(is_there, live.rough(sums.bill(row))), Kind.MONEY, is_rough=True, chosen=chosen))
        table.append(cells)
    return table


def _marked_name(standing: Standing, row: Live) -> Live:
    return words(standing.name(row), when(standing.is_estimated(row), " ≈"))


def _shortlist(standing: Standing, sums: Sums | None) -> Iterator[Block]:
    keys = ["cost_per_correct", "attempts_to_confidence", "marginal_cost", "all_in_cost"]
    keys = keys if sums else ["cost_index", "multiple_of_best", "attempts_to_confidence", "frontier"]
    outputs = [columns.SUCCESS_RATE, *(columns.BY_KEY[key] for key in keys)]
    rows = []
    for rank in range(1, min(SHORTLIST, len(standing.report.candidates)) + 1):
        row = standing.row_of_rank(rank)
        rows.append((row, [words(f"{rank}  ", _marked_name(standing, row))]))
    yield Heading("Shortlist")
    widths = [17, 5, 6, 7, 9, 8, 8] if sums else [20, 8, 8, 8, 8, 8]
    yield Table(widths, _models(standing, sums, outputs, rows, ["Model"]))


def _who_wins_when(standing: Standing, sums: Sums) -> Iterator[Block]:
    report, rows = standing.report, []
    slots = min(len(report.ranking.bands) + 1, len(report.candidates), _MOST_WINNERS)
    for number in range(1, slots + 1):
        winner = standing.winner(f"Band{number}", Live(number))
        rows.append((winner.row, [winner.span, _marked_name(standing, winner.row)]))
    if standing.today:
        rows.append((standing.today, [Live("Today's model"), _marked_name(standing, standing.today)]))
    outputs = [columns.SUCCESS_RATE, columns.BY_KEY["marginal_cost"]]
    outputs.insert(1, per_correct := columns.BY_KEY["cost_per_correct"])
    table = _models(standing, sums, outputs, rows, ["If a wrong answer costs", "The best buy is"])
    if today := standing.today:
        # The ranking has no such figure for a model that the terms rule out.
        figure = standing.at(standing.cost, today) / standing.at(columns.SUCCESS_RATE, today)
        table[-1][3] = replace(table[-1][3], content=figure, kind=per_correct.kind)
    yield Heading("Who wins when")
    yield Table([12, 18, 6, 7, 9, 8], table)
    more = when(standing.band_count > slots, "Further models win at higher amounts.")
    yield Sentence(when(is_known(standing.band_count), more, _STALE_BANDS), Tone.QUIET)


def _what_would_change(standing: Standing, *, with_strip: bool) -> Iterator[Block]:
    report = standing.report
    doubts = verdict.cautions(report) + [sureness.pilot(report)] * (choice.recommended(report) is not None)
    exported = " ".join(doubt for doubt in doubts if doubt and doubt != chain_assumption(report))
    again = "Open this workbook in percorrect to see how sure the ranking is after these changes."
    doubted = when(Live(False, CHANGED), again, words(standing.step("DoubtsAtExport", Live(exported))))
    rivals = _rivals(standing) if report.priced else Live("")
    yield Heading("What would change this")
    no_choice = when(standing.is_held(Hold.WRONG_COST), "A price on a wrong answer settles the choice. ")
    said = words(when(standing.has_choice, rivals, no_choice), doubted)
    yield Sentence(said, room=f"{'word ' * 30}{again}")
    slots = min(len(report.ranking.bands), _MOST_IN_STRIP)
    if with_strip and slots > 1:
        yield _strip(standing, slots)


def _rivals(standing: Standing) -> Live:
    """The models either side of the leader's band."""
    number = standing.leaders_band
    below, above = standing.winner("BandBelow", number - 1), standing.winner("BandAbove", number + 1)
    cheaper, dearer = (
        when(
            is_known(row), words(" to ", standing.name(row), " if a wrong answer costs ", test, standing.money(amount))
        )
        for row, test, amount in ((below.row, "under ", below.end), (above.row, "over ", above.start))
    )
    both = when(is_known(below.row + above.row), ", and")
    rivals = words(standing.name(standing.leader), " gives way", cheaper, both, dearer, ". ")
    alone = "It is the best buy whatever a wrong answer costs. "
    return when(is_known(number), when(standing.band_count > 1, rivals, alone))


def _strip(standing: Standing, slots: int) -> Table:
    """The bands round the leader's."""
    near, total = when(is_known(standing.leaders_band), standing.leaders_band, 1), standing.band_count
    start = max(1, min(near.value - slots // 2, total.value - slots + 1))
    pattern = f"MAX(1,MIN({{}}-{slots // 2},{{}}-{slots - 1}))"
    first = standing.step("FirstBandShown", live.derived(start, pattern, near, total))
    names, spans = [], []
    for slot in range(slots):
        winner = standing.winner(f"Shown{slot + 1}", first + slot)
        chosen = standing.is_chosen(winner.row)
        names.append(Cell(when(is_known(winner.row), standing.name(winner.row)), tone=Tone.BAND, chosen=chosen))
        spans.append(Cell(winner.span, tone=Tone.BAND, chosen=chosen))
    label = [Cell(Live(text), tone=Tone.QUIET) for text in ("Wrong answer", "Best buy")]
    return Table([8, *[52 / slots] * slots], [[label[0], *spans], [label[1], *names]], ruled=False)


def _assumptions(report: Report) -> Iterator[Block]:
    pairs = [
        [Cell(Live(own.label)), Cell(Live(math.nan if own.value is None else own.value), own.kind, setting=own), _GAP]
        for own in settings(report)
        if own.shown
    ]
    rows = [list(chain(*pairs[at : at + _SETTINGS_ACROSS])) for at in range(0, len(pairs), _SETTINGS_ACROSS)]
    yield Heading("Assumptions")
    yield Table([12, 7, 1] * _SETTINGS_ACROSS, rows, ruled=False)
    if said := " ".join(terms(report)):
        yield Sentence(Live(said))


def terms(report: Report) -> Iterator[str]:
    """What the buyer has settled with vendors."""
    given, found = report.document.terms, report.candidates
    if given.approved_vendors:
        yield f"Vendors: {listing(given.approved_vendors, 8)}."
    discounts = [f"{exact_percent(share)} off {vendor}" for vendor, share in given.vendor_discounts.items()]
    for entry, own in report.analysis.selection.model_terms.items():
        if own.discount and extras.DISCOUNT in found.extras and (row := report.analysis.row_of(entry)) is not None:
            discounts.append(f"{exact_percent(own.discount)} off {report.name(row)}")
    if discounts:
        yield f"Discounts: {listing(discounts)}."
    if rates := [f"1 {code} = {plain(rate)} {report.currency}" for code, rate in report.catalog.rates.items()]:
        yield f"Exchange rates at the export: {listing(rates)}."


def _evidence(standing: Standing) -> Iterator[Block]:
    report, size = standing.report, len(standing.report.candidates)
    tasks = report.candidates.tasks[report.field.ranked]
    ends = (
        dict.fromkeys(f"{end:,.0f}" for end in (tasks.min(), tasks.max())) if np.all(tasks > 0) and len(tasks) else {}
    )
    counted = f", on {' to '.join(ends)} tasks" if ends else ""
    edited = ", edited by hand" if method.is_edited(report) else ""
    source = standing.step("SourcesCited", Live(f"Source: {cover.cited(report)}{counted}{edited}. "))
    costs = "Costs are as measured there. "
    if columns.ESTIMATED_FROM.applies(report):
        costs = "A cost marked ≈ is an estimate, and models differ widely in the tokens that they use. "
    left_out = f"Filters left out {count(hidden, 'row')}. " if (hidden := report.analysis.filtered_out) else ""
    ranked = words(live.fixed(standing.ranked), f" of {count(size, 'model')} could be ranked on these terms")
    yield Heading("Evidence")
    said = words(
        source,
        when(Live(False, EDITED), "Inputs have been changed since the export. ", costs),
        left_out,
        ranked,
        when(standing.ranked < size, "; the ranking lists the rest, with reasons. ", ". "),
        "Each sum is rounded to three digits. " * report.priced,
        "A benchmark is not our workload, and prices age.",
    )
    yield Sentence(said)
    notes = cover.notes(report)
    if near := [row for row in (*report.ranking.order[:SHORTLIST].tolist(), report.ranking.baseline) if row in notes]:
        yield Sentence(
            Live("  ".join(f"Note on {report.name(row)}: {shorten(notes[row], 160)}" for row in dict.fromkeys(near)))
        )


def signatures(report: Report) -> Table:
    """The lines to sign on."""
    author = shorten(report.document.cover.prepared_by, 60)
    roles = (f"Prepared by {author}, date" if author else "Prepared by, date", "Reviewed by, date", "Approved by, date")
    lines = [Cell(Live(role), tone=Tone.SIGNATURE) for role in roles]
    return Table([19, 1, 19, 1, 20], [[lines[0], _GAP, lines[1], _GAP, lines[2]]], ruled=False)
