"""The sheets of a plan: Decision, a ranking for each workload, and the one long table that they are worked out in."""

import datetime
import re
from functools import partial

from xlsxwriter.utility import xl_col_to_name

from percorrect.core.figures import exact_percent
from percorrect.export import hull, order, ranking_page
from percorrect.export.live import DASH, Live, writable
from percorrect.export.plan import decision
from percorrect.export.plan.rows import ARRAYS, INPUTS, KEYS, SHORTHANDS, WORKINGS, Column, Rows
from percorrect.export.settings import AMOUNT, CHANGED, SHARE
from percorrect.export.workbook import blocks, layout, method, ranking, record, styles
from percorrect.export.workbook.cells import Series
from percorrect.export.workbook.page import HOW_TO_PRINT, Page, Writer
from percorrect.loading.exported import EXPORTED, Name, numbered
from percorrect.report import cover, verdict
from percorrect.report import method as facts
from percorrect.report.plan import Plan

# Counted from 1: under a title, an introduction, a gap and the header.
_FIRST_ROW = 5
_COLUMNS = {layout.INPUTS: INPUTS, layout.WORKINGS: (*INPUTS[:2], *WORKINGS)}
_HOMES = {own.key: (sheet, at) for sheet, columns in reversed(_COLUMNS.items()) for at, own in enumerate(columns)}
_BY_KEY = {own.key: own for own in (*INPUTS, *WORKINGS)}
_TYPED = {"rate": SHARE, "cost": AMOUNT, "estimated": None, "free": None, "aside": None}
_RANKING = ("rank", "model", "rate", "cost", "per_correct", "attempts", "marginal", "score", "share", "bill", "reason")
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\']")
_LONGEST_NAME = 31
_CAVEAT = "An exported plan has each workload's rates and costs, but not its mix or its task counts."
_INTRODUCTIONS = {
    layout.INPUTS: "Each workload's models, after its mix, edits and discounts. Type over a yellow cell and the plan "
    "follows. To drop a model, give a reason under “Set aside because” rather than deleting or sorting rows.",
    layout.WORKINGS: "The steps from Inputs to the plan, on the same rows. Method defines every column.",
}


def sheets(plan: Plan, first: str, day: datetime.date) -> dict[str, Writer]:
    """Each sheet's name, and what writes it."""
    book = _Book(Rows(plan))
    found: dict[str, Writer] = {first: partial(blocks.write, layout=book, blocks=decision.blocks(book.rows, day))}
    last: dict[str, Writer] = dict.fromkeys(_COLUMNS, book.write_table)
    last |= {method.NAME: partial(book.write_method, day=day), record.NAME: book.write_record}
    for index, name in enumerate(plan.names):
        title = _fitted(_NOT_IN_A_NAME.sub(" ", writable(name)), _LONGEST_NAME)
        # Excel keeps "History" for itself.
        if not title or title.casefold() in {own.casefold() for own in (*found, *last, "History")}:
            title = f"{_fitted(title, _LONGEST_NAME - 6)} ({index + 1})".strip()
        found[title] = partial(book.write_ranking, index=index, day=day)
    return found | last


def _fitted(text: str, length: int) -> str:
    """Excel counts in UTF-16."""
    return text.strip().encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").strip()


class _Book:
    live = True

    def __init__(self, rows: Rows) -> None:
        self.rows, self.plan = rows, rows.plan
        self._settings = [decision.settings(self.plan, index) for index in range(len(rows.spans))]
        # Gnumeric's INDEX and MATCH need more than one cell.
        self._everyone = range(max(rows.spans[-1].stop, 2))

    def formula(self, content: Live) -> str:
        """A live figure's formula with addresses."""
        whole = layout.REFERENCE.sub(lambda own: self._cells(own[1]) if own[1] else own[0], content.formula)
        return whole and f'IFERROR({whole},"{DASH}")'

    def _cells(self, key: str, span: range | None = None) -> str:
        (sheet, place), span = _HOMES[key], span or self._everyone
        letters = xl_col_to_name(place)
        return f"{sheet}!${letters}${_FIRST_ROW + span[0]}:${letters}${_FIRST_ROW + span[-1]}"

    def _addressed(self, formula: str, index: int) -> str:
        """For one workload, with a character that no text can hold for the row's number."""
        words = {key: own.name if own.shown else EXPORTED + own.name for key, own in self._settings[index].items()}
        words |= {"unknown": f'"{DASH}"', "first": str((index + 1) * KEYS)}

        def address(found: re.Match[str]) -> str:
            if not (key := found[1]):
                return found[0]
            if key in SHORTHANDS:
                return self._addressed(SHORTHANDS[key], index)
            if key in _HOMES:
                return f"{_HOMES[key][0]}!${xl_col_to_name(_HOMES[key][1])}\0"
            return words.get(key) or self._cells(key[4:], self.rows.spans[index] if key.startswith("our_") else None)

        for name, key in (hull.RANGES | order.RANGES).items():
            formula = formula.replace(name, f"{{our_{key}}}")
        return layout.REFERENCE.sub(address, formula).replace(f"{layout.WORKINGS}!", "")

    def _formulas(self, column: Column) -> list[str]:
        found = []
        for index, span in enumerate(self.rows.spans):
            own = self.rows.measured(index) if column.key == "attempts" else {}
            made = {text: self._addressed(text, index) for text in (column.formula, *own.values())}
            for line in span:
                formula = made[own.get(line, column.formula)].replace("\0", str(_FIRST_ROW + line))
                found.append(f"{{{formula}}}" if column.key in ARRAYS else formula)
        return found

    def write_table(self, page: Page) -> None:
        columns, table = _COLUMNS[page.name], []
        for own in columns:
            style = styles.INPUT if own.key in _TYPED else {}
            formulas = self._formulas(own) if own.formula else ()
            table.append(Series(own.title, own.kind, self.rows.values[own.key], formulas, style=style))
        page.fit(table)
        page.text(page.name, styles.TITLE)
        page.text(f"{_INTRODUCTIONS[page.name]} {self.rows.left_out()} {HOW_TO_PRINT}".replace("  ", " "))
        page.gap()
        rows = page.table(table, main=True)
        for place, own in enumerate(columns if page.name == layout.INPUTS else ()):
            page.define(str(own.name), page.address(rows[0], place, rows[-1]))
            if rule := _TYPED.get(own.key):
                page.sheet.data_validation(rows[0], place, rows[-1], place, dict(rule))

    def write_ranking(self, page: Page, index: int, day: datetime.date) -> None:
        report, span = self.plan.reports[index], self.rows.spans[index]
        titles = {"rank": "#", "attempts": f"Attempts to {exact_percent(report.workload.confidence)}"}
        lines = [self.rows.find("key", (index + 1) * KEYS + place) for place in range(1, len(span) + 1)]
        table = []
        for key in _RANKING:
            cells = [self._shown(key, line) for line in lines]
            own, values = _BY_KEY[key], [cell.value for cell in cells]
            table.append(Series(titles.get(key, own.title), own.kind, values, list(map(self.formula, cells))))
        page.print_with_the_book()
        ranking.fit(page, table)
        page.text(cover.strapline(report, day))
        page.text(self.plan.names[index], styles.HEADLINE)
        page.text("In order of all-in cost. The plan buys the shaded models; a budget can keep it from the first.")
        rows = page.table(table, main=True, sorting=True)
        share = f"${xl_col_to_name(_RANKING.index('share'))}{rows.start + 1}"
        page.mark(rows, range(len(table)), f"ISNUMBER({share})", styles.WINNER)
        page.mark(rows, range(len(table)), f'$A{rows.start + 1}="{DASH}"', styles.SMALL)
        page.gap()
        page.text(f"{ranking_page.FOOTNOTE} A cost marked ≈ is an estimate. {self.rows.left_out()}".strip())

    def _shown(self, key: str, line: Live) -> Live:
        """A cell of a ranking. The workings have 0 where a reader must see a dash or a blank."""
        cell, place = self.rows.at(key, line), line.value - 1

        def only_if(test: str, holds: object, otherwise: str) -> Live:
            return Live(cell.value if holds else otherwise, f'IF({test},{cell.code},"{otherwise}")')

        if key in ("rate", "cost"):
            return only_if(f"ISNUMBER({cell.code})", cell.value is not None, DASH)
        if key == "model":
            mark = f'IF({self.rows.at("estimated", line).code}&""="",""," ≈")'
            return Live(cell.value + " ≈" * bool(self.rows.values["estimated"][place]), f"{cell.code}&{mark}")
        if key in ("score", "share", "bill"):
            test = self.rows.at("sure" if key == "score" else "pick", line)
            return only_if(f"{test.code}>0", test.value, DASH if key == "score" else "")
        return cell

    def write_method(self, page: Page, day: datetime.date) -> None:
        plan, report = self.plan, self.plan.report
        method.start(page, day)
        method.section(
            page, "The plan at the export", [("Verdict", plan.headline()), ("Detail", " ".join(plan.sentences()))]
        )
        for name, own in zip(plan.names, plan.reports, strict=True):
            alone = "With no budget", ". ".join(said.rstrip(".") for said in verdict.sentences(own)) + "."
            method.section(page, name, [alone, *facts.assumptions(own), *facts.notices(own)])
        method.provenance(page, report)
        method.section(page, "Definitions", ((own.title, own.about) for own in (*INPUTS, *WORKINGS) if own.about))
        usage = [
            (
                "Yellow cells",
                "These are yours to change, on Decision and on Inputs. The plan and every ranking follow.",
            ),
            ("One model, one vendor", "These were worked out at the export, and show a dash after any change."),
            (
                "Back in percorrect",
                "This workbook opens there with its workloads and budget, each mix as one benchmark.",
            ),
        ]
        method.section(page, "Using this workbook", usage)

    def write_record(self, page: Page) -> None:
        plan = self.plan
        page.set_widths([170] * len(_TYPED))
        given = [decision.budget(plan), *(own for settings in self._settings for own in settings.values())]
        record.describe(page, plan.report, "task", _CAVEAT, given)
        record.put(page, Name.TODAY, plan.today.name if plan.today else "")
        for index, name in enumerate(plan.names):
            record.put(page, numbered(Name.WORKLOADS, index), name)
        ready = [
            f"SUM({own['tasks'].name})>0,ISNUMBER({own['wrong_cost'].name}),MAX({self._cells('sure', span)})>0"
            for own, span in zip(self._settings, self.rows.spans, strict=True)
        ]
        record.put(page, Name.READY, True, f"IFERROR(AND({','.join(ready)}),FALSE)")
        rows = page.table([Series(key, _BY_KEY[key].kind, self.rows.values[key]) for key in _TYPED])
        copies = (page.address(rows[0], place, rows[-1]) for place in range(len(_TYPED)))
        tests = [f"SUMPRODUCT(--({_BY_KEY[key].name}<>{copy}))>0" for key, copy in zip(_TYPED, copies, strict=True)]
        # One cell for each workload keeps the formula within Excel's length.
        for settings in ([given[0]], *(own.values() for own in self._settings)):
            tests.append(page.address(page.row, 0))
            page.put(
                0, False, styles.UNFORMATTED, f"OR({','.join(record.differs(own) for own in settings if own.shown)})"
            )
            page.end_row()
        record.put(page, CHANGED, False, f"IFERROR(OR({','.join(tests)}),TRUE)")
