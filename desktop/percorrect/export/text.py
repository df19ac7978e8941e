"""A report as text: for the terminal, the clipboard, CSV, Markdown and JSON."""

import html
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np
import orjson

from percorrect.core.figures import plain
from percorrect.core.notices import Notice
from percorrect.core.pieces import Piece
from percorrect.core.table import Column, Ints, scalar, texts
from percorrect.export import fitting, plan_text, records
from percorrect.export.records import Field
from percorrect.report import changes, choice, columns, method, verdict, workings
from percorrect.report.column import Kind, Output, Written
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
_NOT_PLAIN = r'^[^0-9A-Za-z$]|["\t\r\n]'
_MARKDOWN_SIGNS = "\\|*_`<[]~&"
# What Markdown would take for a heading, a quotation or a list, up to the sign that makes it one.
_MARKDOWN_START = re.compile(r"\n(?:(?=[#>].|[-+] )|\d++(?=[.)] ))")
# Stands for the ranking among the rest of the JSON, which has no raw control characters.
_RANKING = "\0"
_EXCEL = "urn:schemas-microsoft-com:office:excel"
Rows = list[list[str]]


def one_line(text: str) -> str:
    """Text without line breaks or anything that a terminal would obey."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def _each_on_one_line(cells: Sequence[str]) -> list[str]:
    return list(cells) if "".join(cells).isprintable() else list(map(one_line, cells))


def inert(text: str) -> str:
    """Text that no spreadsheet will take for a formula."""
    return f"'{text}" if _STARTS_FORMULA.match(text) and not _FIGURE.fullmatch(text) else text


def shown_rows(report: Report, shown: Sequence[Output], rows: Ints | None = None) -> Rows:
    """The header and each row as people see them, with a last column of reasons if some are unranked."""
    headings, cells = _with_reasons(report, shown, report.rows if rows is None else rows)
    return [headings, *map(list, zip(*map(Written.cells, cells), strict=True))]


def _with_reasons(report: Report, shown: Sequence[Output], rows: Ints) -> tuple[list[str], list[Written]]:
    headings, cells = [column.heading(report) for column in shown], [column.written(report, rows) for column in shown]
    if report.field.is_ranked[rows].all():
        return headings, cells
    return [*headings, REASON], [*cells, Written.of(report.reasons[rows].tolist())]


def delimited(rows: Iterable[Sequence[str]], separator: str) -> str:
    """Rows as CSV or TSV, with formulas made inert."""
    field = _quoting(separator)
    return "".join(separator.join(map(field, row)) + "\n" for row in rows)


def tab_separated(columns: Sequence[Column]) -> bytes:
    """The same from columns, at Arrow's speed. Only a cell that could need it is looked at on its own."""
    first, *others = (column.rewritten(_NOT_PLAIN, _quoting("\t")) for column in columns)
    lines = first.apply("binary_join_element_wise", *(own.array for own in others), scalar("\t"))
    ended = lines.apply("binary_join_element_wise", scalar(""), scalar("\n"))
    return Piece(ended.array).utf8()[0].tobytes()


def _quoting(separator: str) -> Callable[[str], str]:
    def field(cell: str) -> str:
        cell = _LATER_FORMULA.sub(";'", inert(cell)) if separator == "," and ";" in cell else inert(cell)
        # The csv module leaves a lone carriage return unquoted, where a spreadsheet would start a new row.
        needs_quotes = separator in cell or '"' in cell or "\r" in cell or "\n" in cell
        return '"{}"'.format(cell.replace('"', '""')) if needs_quotes else cell

    return field


def html_table(rows: Iterable[Sequence[str]], *, header: bool, text_columns: Iterable[int] = ()) -> Iterator[str]:
    """Rows as pieces of HTML for the clipboard. Cells in `text_columns` tell spreadsheets not to make 4.10 a number."""
    as_text = dict.fromkeys(text_columns, ' style="mso-number-format:\'\\@\'" sdnum="1033;0;@"')

    @cache
    def written(cell: str, tag: str, hint: str | None) -> str:
        return f"<{tag}{hint or _as_number(cell)}>{html.escape(inert(cell))}</{tag}>"

    yield f'<html xmlns:x="{_EXCEL}"><meta charset="utf-8"><table>'
    for number, row in enumerate(rows):
        tag = "th" if header and not number else "td"
        yield f"<tr>{''.join(written(cell, tag, as_text.get(place)) for place, cell in enumerate(row))}</tr>\n"
    yield "</table></html>"


def _as_number(cell: str) -> str:
    """The attributes that make a spreadsheet take an amount or a percentage as a number, in any language."""
    if not (parts := _SHOWN_FIGURE.fullmatch(cell)):
        return ""
    minus, sign, digits, decimals, suffix = parts.groups("")
    value = plain(float(minus + digits.replace(",", "") + decimals) / (100 if suffix == "%" else 1))
    for_excel, for_calc = _formats(sign, len(decimals), is_percent=suffix == "%")
    return f' x:num="{value}" style="{for_excel}" sdval="{value}" sdnum="1033;1033;{for_calc}"'


@cache
def _formats(sign: str, length: int, *, is_percent: bool) -> tuple[str, str]:
    """`length` is that of the decimals with their point."""
    decimals = ".".ljust(length, "0") if length else ""
    code = f"{f'[${sign}]' if sign else ''}#,##0{decimals}{'%' * is_percent}"
    # Excel reads a format as CSS, in which every sign is escaped.
    return "mso-number-format:'{}'".format(re.sub(r"[#,.$\[\]]", r"\\\g<0>", code)), _for_calc(code, decimals)


def _for_calc(code: str, decimals: str) -> str:
    """Calc 7.4 drops any pasted format but a built-in one, so one of those is used if it hides no digit."""
    if code.endswith("%") and len(decimals) <= 3:
        return "0.00%" if decimals else "0%"
    return "[$$-409]#,##0.00;-[$$-409]#,##0.00" if code == "[$$]#,##0.00" else code


def as_table(report: Report, hint: Callable[[Notice], str] = lambda _: "", width: int | None = None) -> str:
    """The verdict, the first view and the notes, aligned for a terminal. `hint` gives the option for a note."""
    shown = {column: _for_terminal(report, column) for column in columns.first_view(report)}
    lines = fitting.ranking(shown, width) if width else fitting.unfitted(list(shown.values()))
    rest = report.field.unranked
    unranked = [f"  {report.name(row)}: {why}" for row, why in zip(rest.tolist(), report.reasons[rest], strict=True)]
    notes = [f"  {report.say(n)}{f' [{way}]' if (way := hint(n)) else ''}" for n in report.notices] + [
        f"  {method.INDEPENDENT}"
    ]
    blocks = [*plan_text.as_blocks(report, width), verdict.sentences(report), lines]
    updated = [f"  {kind}: {text}" for kind, text in changes.details(report.changes, report)] if report.changes else []
    blocks += [[changes.summary(report.changes), *updated]] if report.changes else []
    blocks += [[title, *own] for title, own in (("Not ranked:", unranked), ("Notes:", notes)) if own]
    blocks = [own if own is lines else _fitted(own, width) for own in blocks]
    return "\n".join(chain.from_iterable([*block, ""] for block in blocks))


def _for_terminal(report: Report, column: Output) -> fitting.Column:
    written = column.written(report, report.ranking.order)
    cells = Written(_each_on_one_line(written.texts), written.places)
    return fitting.Column(one_line(column.heading(report)), cells, column.kind is Kind.TEXT)


def _fitted(block: list[str], width: int | None) -> list[str]:
    block = _each_on_one_line(block)
    return fitting.within(block, width) if width else block


def _in_markdown(cells: Sequence[str]) -> list[str]:
    """Texts that show as they are written. They are escaped as the lines of one text, which is far quicker."""
    lines = "\n".join(["", *_each_on_one_line(cells)])
    for sign in _MARKDOWN_SIGNS:
        lines = lines.replace(sign, f"\\{sign}")
    return _MARKDOWN_START.sub(r"\g<0>\\", lines).split("\n")[1:]


def as_markdown(report: Report) -> str:
    """The verdict, the first view and the notes."""

    def escaped(text: str) -> str:
        return _in_markdown([text])[0]

    shown = columns.first_view(report)
    headings, cells = _with_reasons(report, shown, report.rows)
    rule = ["---" if column.kind is Kind.TEXT else "---:" for column in shown] + ["---"] * (len(headings) - len(shown))
    body = zip(*(Written(_in_markdown(own.texts), own.places).cells() for own in cells), strict=True)
    table = "| " + " |\n| ".join(map(" | ".join, chain([_in_markdown(headings), rule], body))) + " |"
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
    """`csv_pieces` as one text."""
    return "".join(csv_pieces(report))


def csv_pieces(report: Report) -> Iterator[str]:
    """Every available column under its JSON key, unrounded, with the assumptions that each row rests on."""
    shown = [column for column in _data_columns() if column.applies(report) or column.key == "cost_per_task"]
    if not report.priced:
        shown.insert(shown.index(columns.SUCCESS_RATE) + 1, columns.LISTED_COST)
    rows, ranking = report.rows, report.ranking
    fields: dict[str, Field | str] = {
        **_fields(report, shown, rows),
        "currency": report.currency,
        "wrong_cost": repr(float(ranking.wrong_cost)),
        **({"review_cost": repr(ranking.review_cost)} if ranking.review_cost else {}),
        "basis": ranking.basis,
        "reason": Field(report.reasons[rows]),
    }
    if rates := report.catalog.rates:
        codes = [currency or report.currency for currency in report.candidates.currency[rows].tolist()]
        fields["source_currency"] = Field(texts(codes))
        fields["exchange_rate"] = Field(np.array(list(map(rates.get, codes)), float), Kind.EXACT)
    if workings.chain_assumption(report):
        fields["assumption"] = Field(texts([workings.name(report, row) for row in rows.tolist()]))
    yield delimited([list(fields)], ",")
    yield from records.csv_lines(list(fields.values()), len(rows), _quoting(","))


def as_json(report: Report) -> str:
    """`json_pieces` as one text."""
    return "".join(json_pieces(report))


def json_pieces(report: Report) -> Iterator[str]:
    """Unrounded numbers, null for what is unknown, and nothing that varies between runs."""
    shown = [column for column in _data_columns() if column.key in _ALWAYS_IN_JSON or column.applies(report)]
    names, ranking, chosen = report.candidates.names, report.ranking, choice.recommended(report)
    pilot = ranking.pilot if choice.has_wrong_cost(report) else None
    unranked = zip(names[report.field.unranked].tolist(), report.reasons[report.field.unranked].tolist(), strict=True)

    def figures_of(rows: Ints) -> Iterator[str]:
        return records.json_list(_fields(report, shown, rows), len(rows))

    baseline = None if ranking.baseline is None else orjson.loads("".join(figures_of(np.array([ranking.baseline]))))[0]
    content: dict[str, object] = {
        "wrong_cost": float(report.ranking.wrong_cost),
        "basis": report.ranking.basis,
        "currency": report.currency,
        "review_cost": float(ranking.review_cost),
        "recommended": None if chosen is None else names[chosen],
        "verdict": " ".join(verdict.sentences(report)),
        "ranking": orjson.Fragment(_RANKING),
        "baseline": baseline,
        "pilot": pilot and pilot._asdict() | {"models": names[list(pilot.models)].tolist()},
        "unranked": [{"name": name, "reason": reason} for name, reason in unranked],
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
    before, after = orjson.dumps(content, option=records.JSON_OPTIONS).decode().split(_RANKING)
    yield before
    yield from figures_of(ranking.order)
    yield after + "\n"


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


def _fields(report: Report, shown: Sequence[Output], rows: Ints) -> dict[str, Field]:
    return {column.key: Field(column.values(report)[rows], column.kind) for column in shown}


# Each format as pieces of text, so that a large ranking is never in memory whole.
FORMATS: dict[str, Callable[[Report], Iterable[str]]] = {
    "csv": csv_pieces,
    "json": json_pieces,
    "markdown": lambda report: [as_markdown(report)],
}
