"""A report as text: for the terminal, the clipboard, CSV, Markdown and JSON."""

import html
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import orjson

from percorrect.core.figures import plain
from percorrect.core.notices import Notice
from percorrect.core.table import Ints
from percorrect.export import fitting, plan_text
from percorrect.report import changes, choice, columns, method, verdict, workings
from percorrect.report.column import Kind, Output
from percorrect.report.plan import plan_of
from percorrect.report.report import Report

REASON = "Not ranked because"
# Control characters, line separators, and the marks that reverse the direction of what follows.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FIGURE = re.compile(r"[-+]?(?:[$€£¥₹₩]|[A-Za-z]{2,3} )?[\d.,]*(?:(?<=\d)e[-+]?\d+)?%?")
_SHOWN_FIGURE = re.compile(r"(-?)([$€£¥₹₩]?)(\d+|[1-9]\d{0,2}(?:,\d{3})+(?=\.))(\.\d+)?([%×]?)")
_FORMULA = r"[\s\x00-\x1f]*[-=+@＝＋－＠]"
_STARTS_FORMULA = re.compile(_FORMULA)
# Where the list separator is a semicolon, Excel starts a new cell after one, even inside quotes.
_LATER_FORMULA = re.compile(rf';(?="*{_FORMULA})')
_MARKDOWN = re.compile(r"[\\|*_`<\[\]~&]|^[#>](?=.)|^[-+](?= )")
_EXCEL = "urn:schemas-microsoft-com:office:excel"
Rows = list[list[str]]


def one_line(text: str) -> str:
    """Text without line breaks or anything that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def inert(text: str) -> str:
    """Text that no spreadsheet will take for a formula."""
    return f"'{text}" if _STARTS_FORMULA.match(text) and not _FIGURE.fullmatch(text) else text


def shown_rows(report: Report, shown: Sequence[Output], rows: Ints | None = None) -> Rows:
    """The header and each row as people see them, with a last column of reasons if some are unranked."""
    rows = report.rows if rows is None else rows
    cells = _shown_columns(report, shown, rows)
    if not report.field.is_ranked[rows].all():
        cells.append([REASON, *report.reasons[rows].tolist()])
    return [list(row) for row in zip(*cells, strict=True)]


def _shown_columns(report: Report, shown: Sequence[Output], rows: Ints) -> Rows:
    return [[column.heading(report), *column.texts(report, rows, column.values(report))] for column in shown]


def delimited(rows: Iterable[Sequence[str]], separator: str) -> str:
    """Rows as CSV or TSV, with formulas made inert."""

    def field(cell: str) -> str:
        cell = _LATER_FORMULA.sub(";'", inert(cell)) if separator == "," and ";" in cell else inert(cell)
        return '"{}"'.format(cell.replace('"', '""')) if needs_quotes(cell) else cell

    # The csv module leaves a lone carriage return unquoted, where a spreadsheet would start a new row.
    needs_quotes = re.compile(rf'[{re.escape(separator)}"\r\n]').search
    return "".join(separator.join(map(field, row)) + "\n" for row in rows)


def html_table(rows: Rows, *, header: bool, text_columns: Iterable[int] = ()) -> str:
    """Rows as HTML for the clipboard. Cells in `text_columns` tell spreadsheets not to make 4.10 a number."""
    as_text = dict.fromkeys(text_columns, ' style="mso-number-format:\'\\@\'" sdnum="1033;0;@"')
    lines = []
    for number, row in enumerate(rows):
        tag = "th" if header and not number else "td"
        hints = (as_text.get(place) or _as_number(cell) for place, cell in enumerate(row))
        cells = (f"<{tag}{hint}>{html.escape(inert(cell))}</{tag}>" for hint, cell in zip(hints, row, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f'<html xmlns:x="{_EXCEL}"><meta charset="utf-8"><table>' + "\n".join(lines) + "</table></html>"


def _as_number(cell: str) -> str:
    """The attributes that make a spreadsheet take an amount or a percentage as a number, in any language."""
    if not (parts := _SHOWN_FIGURE.fullmatch(cell)):
        return ""
    minus, sign, digits, decimals, suffix = parts.groups("")
    value = plain(float(minus + digits.replace(",", "") + decimals) / (100 if suffix == "%" else 1))
    code = f"{f'[${sign}]' if sign else ''}#,##0{re.sub('[0-9]', '0', decimals)}{'%' if suffix == '%' else ''}"
    # Excel reads a format as CSS, in which every sign is escaped.
    style = "mso-number-format:'{}'".format(re.sub(r"[#,.$\[\]]", r"\\\g<0>", code))
    return f' x:num="{value}" style="{style}" sdval="{value}" sdnum="1033;1033;{_for_calc(code, decimals)}"'


def _for_calc(code: str, decimals: str) -> str:
    """Calc 7.4 drops any pasted format but a built-in one, so one of those is used if it hides no digit."""
    if code.endswith("%") and len(decimals) <= 3:
        return "0.00%" if decimals else "0%"
    return "[$$-409]#,##0.00;-[$$-409]#,##0.00" if code == "[$$]#,##0.00" else code


def as_table(report: Report, hint: Callable[[Notice], str] = lambda _: "", width: int | None = None) -> str:
    """The verdict, the first view and the notes, aligned for a terminal. `hint` gives the option for a note."""
    shown = columns.first_view(report)
    cells = _shown_columns(report, shown, report.ranking.order)
    if width:
        lines = fitting.ranking(shown, [list(map(one_line, own)) for own in cells], width)
    else:
        lines = ["  ".join(row).rstrip() for row in zip(*map(_aligned, shown, cells), strict=True)]
    unranked = [f"  {report.name(row)}: {report.reasons[row]}" for row in report.field.unranked]
    notes = [f"  {report.say(n)}{f' [{way}]' if (way := hint(n)) else ''}" for n in report.notices] + [
        f"  {method.INDEPENDENT}"
    ]
    blocks = [*plan_text.as_blocks(report, width), verdict.sentences(report), lines]
    updated = [f"  {kind}: {text}" for kind, text in changes.details(report.changes, report)] if report.changes else []
    blocks += [[changes.summary(report.changes), *updated]] if report.changes else []
    blocks += [[title, *own] for title, own in (("Not ranked:", unranked), ("Notes:", notes)) if own]
    if width:
        blocks = [[line for text in block for line in fitting.wrapped(one_line(text), width)] for block in blocks]
    return "\n\n".join("\n".join(one_line(text) for text in block) for block in blocks) + "\n"


def _aligned(column: Output, cells: list[str]) -> list[str]:
    if column.kind is not Kind.TEXT:
        width = max(map(len, cells))
        return [cell.rjust(width) for cell in cells]
    widths = list(map(fitting.width_of, cells))
    width = min(60, max(widths))
    return [cell + " " * (width - own) for cell, own in zip(cells, widths, strict=True)]


def as_markdown(report: Report) -> str:
    """The verdict, the first view and the notes."""

    def escaped(text: str) -> str:
        line = _MARKDOWN.sub(r"\\\g<0>", one_line(text))
        return re.sub(r"^(\d+)([.)] )", r"\1\\\2", line)

    shown = columns.first_view(report)
    header, *body = ([escaped(cell) for cell in row] for row in shown_rows(report, shown))
    rule = ["---" if column.kind is Kind.TEXT else "---:" for column in shown] + ["---"] * (len(header) - len(shown))
    table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
    wrong = f"Cost of a wrong answer: {method.wrong_cost(report)}"
    notes = [
        *([wrong] if report.priced else []),
        *(report.say(notice) for notice in report.notices),
        method.INDEPENDENT,
    ]
    blocks = plan_text.as_markdown(report, escaped)
    blocks += [escaped(" ".join(verdict.sentences(report))), table, "\n".join(f"- {escaped(note)}" for note in notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_csv(report: Report) -> str:
    """Every available column under its JSON key, unrounded, with the assumptions that each row rests on."""
    shown = [column for column in _data_columns() if column.applies(report) or column.key == "cost_per_task"]
    if not report.priced:
        shown.insert(shown.index(columns.SUCCESS_RATE) + 1, columns.LISTED_COST)
    rows, ranking = report.rows, report.ranking
    cells = [[column.key, *map(_csv_cell, _values(report, column, rows))] for column in shown]
    cells += [
        ["currency", *[report.currency] * len(rows)],
        ["wrong_cost", *[repr(float(ranking.wrong_cost))] * len(rows)],
        *([["review_cost", *[repr(ranking.review_cost)] * len(rows)]] if ranking.review_cost else []),
        ["basis", *[ranking.basis] * len(rows)],
        ["reason", *report.reasons[rows].tolist()],
    ]
    if report.catalog.rates:
        found = report.candidates
        own = [currency or report.currency for currency in found.currency[rows]]
        cells += [
            ["source_currency", *own],
            ["exchange_rate", *(_csv_cell(report.catalog.rates.get(code)) for code in own)],
        ]
    if workings.chain_assumption(report):
        cells.append(["assumption", *(workings.name(report, row) for row in rows.tolist())])
    return delimited(zip(*cells, strict=True), ",")


def _csv_cell(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def as_json(report: Report) -> str:
    """Unrounded numbers, null for what is unknown, and nothing that varies between runs."""
    shown = [column for column in _data_columns() if column.key in _ALWAYS_IN_JSON or column.applies(report)]
    keys, names = [column.key for column in shown], report.candidates.names
    ranking, chosen = report.ranking, choice.recommended(report)
    pilot = ranking.pilot if choice.has_wrong_cost(report) else None

    def figures_of(rows: Ints) -> list[dict[str, object]]:
        return [
            dict(zip(keys, row, strict=True))
            for row in zip(*(_values(report, own, rows) for own in shown), strict=True)
        ]

    content: dict[str, object] = {
        "wrong_cost": float(report.ranking.wrong_cost),
        "basis": report.ranking.basis,
        "currency": report.currency,
        "review_cost": float(ranking.review_cost),
        "recommended": None if chosen is None else names[chosen],
        "verdict": " ".join(verdict.sentences(report)),
        "ranking": figures_of(ranking.order),
        "baseline": None if ranking.baseline is None else figures_of(np.array([ranking.baseline]))[0],
        "pilot": pilot and pilot._asdict() | {"models": names[list(pilot.models)].tolist()},
        "unranked": [{"name": names[row], "reason": report.reasons[row]} for row in report.field.unranked],
        "winners": [
            {"name": names[band.winner], "from": band.start, "to": None if math.isinf(band.end) else band.end}
            for band in report.ranking.bands
        ],
        "notes": [report.say(notice) for notice in report.notices],
    }
    if plan := plan_of(report):
        content["plan"] = plan_text.as_data(plan)
    if report.catalog.rates:
        content["exchange"] = report.catalog.rates
    if report.changes:
        content["changes"] = {
            "added": report.changes.added,
            "removed": report.changes.removed,
            "changed": [
                {"name": own.name, "field": own.field, "from": own.old, "to": own.new} for own in report.changes.changed
            ],
            "previous_leader": report.changes.previous_leader,
        }
    return orjson.dumps(content, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY).decode() + "\n"


_ALWAYS_IN_JSON = {
    *("rank", "name", "success_rate", "tasks", "cost_per_task", "cost_per_correct", "cost_index", "all_in_cost"),
    *("attempts_to_confidence", "cost_to_confidence", "frontier", "marginal_cost", "marginal_cost_vs_baseline"),
    *("failed_spend_share", "measured_success", "rate_low", "rate_high", "ties_most_accurate", "chance_best"),
    *("discount_to_win", "monthly_cost", "monthly_saving", "vendor", "estimated"),
    *("monthly_spend", "yearly_spend", "monthly_cash_saving"),
}


def _data_columns() -> list[Output]:
    """Programs get the cost per task, not a cost whose unit depends on the source."""
    return [column for column in columns.COLUMNS if column is not columns.LISTED_COST]


def _values(report: Report, column: Output, rows: Ints) -> list[Any]:
    values = column.values(report)[rows]
    if values.dtype == object:
        values[values != values] = None  # only NaN differs from itself
        return list(values)
    known = np.isfinite(values)
    whole = column.kind is Kind.COUNT and not (values[known] % 1).any()
    typed = np.full(len(values), None, object)
    typed[known] = values[known].astype(bool if column.kind is Kind.YES_NO else np.int64 if whole else float)
    return list(typed)
