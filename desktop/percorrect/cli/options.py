"""Options as changes to a document."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from percorrect.core.errors import InputError
from percorrect.core.figures import listing
from percorrect.document.value import Document
from percorrect.economics.chains import MOST_STEPS
from percorrect.interpret.columns.view import View, table_names
from percorrect.interpret.notices import Level, Notice
from percorrect.interpret.values import headers
from percorrect.report import chains
from percorrect.report.report import Report


def apply(document: Document, given: argparse.Namespace) -> Report:
    """The report for a document under the options. Names are looked up in what has been read so far."""
    document = _read_as(document, given).with_logs(**_given(given, "pass_mark", "common_tasks", "reprice"))
    document = document.assuming(**_given(given, "wrong_cost", "basis", "confidence", "volume", "switching_cost"))
    check = replace(document.choices.check, **_given(given, "miss_rate", cost="check_cost"))
    document = document.choosing(**_given(given, "min_rate", "currency"), check=check)
    if given.price:
        views = [View(source, place) for place, source in enumerate(document.sources)]
        models = list(dict.fromkeys(name for view in views for name in view.token_models()))
        if not models:
            raise InputError("--price needs a table with input and output token counts, and this has none.")
        prices = {models[_find("--price", name, models)]: price for name, price in given.price}
        document = document.with_logs(prices={**document.logs.prices, **prices})
    report = Report(document)
    if any(notice.level is Level.QUESTION for notice in report.notices):
        return report
    for name in given.free:
        if report.candidates.listed_cost[_find("--free", name, report.candidates.names.tolist())] > 0:
            raise InputError(f"--free: “{name}” has a cost. To waive it, use --discount '{name}=100'.")
    choices = document.choices
    document = document.choosing(
        discounts={**choices.discounts, **{_key("--discount", name, report): share for name, share in given.discount}},
        free=choices.free | {_key("--free", name, report) for name in given.free},
    )
    document = chains.with_chains(document, [_chain(text, report) for text in given.chain])
    report = Report(document, report.analysis)
    document = document.choosing(
        excluded=choices.excluded | {_key("--exclude", name, report) for name in given.exclude}
    )
    if given.baseline:
        document = document.assuming(baseline=_key("--baseline", given.baseline, report))
    report = Report(document, report.analysis)
    if given.find_chains:
        offers = chains.find(report)
        report = Report(chains.with_chains(document, [offer.keys for offer in offers]), report.analysis)
        told = [offer.sentence for offer in offers] or ["No chain improves the frontier."]
        report.notices = [*report.notices, *(Notice(Level.NOTE, text) for text in told)]
    return report


def as_refusal(notice: Notice) -> str:
    """A question, without what the window does meanwhile and with the option that settles it."""
    question = re.sub(r" (?:Until then|Showing).*", "", notice.text)
    columns = (
        f" ({listing([choice.label for choice in notice.choices], 12)})"
        if "HEADER" in notice.option and notice.choices
        else ""
    )
    return f"{question} Use {notice.option}{columns}." if notice.option else question


def _given(given: argparse.Namespace, *names: str, **renamed: str) -> dict[str, Any]:
    values = {setting: getattr(given, name) for setting, name in {**{name: name for name in names}, **renamed}.items()}
    return {setting: value for setting, value in values.items() if value is not None}


def _read_as(document: Document, given: argparse.Namespace) -> Document:
    settings = _given(given, "tasks", "rate_out_of", "tries", "error_bar", cost_unit="cost_is")
    if given.decimal:
        settings["decimal_mark"] = "." if given.decimal == "point" else ","
    for place, source in enumerate(document.sources):
        if given.table and (len(source.sheets) > 1 or len(document.sources) == 1):
            document = document.with_source(
                place, chosen=_find("--table", given.table, table_names(source), numbered=True)
            )
        document = document.with_sheet(place, **settings)
    for role, header in given.column:
        for place, column in _columns("--column", header, document):
            document = document.with_role(place, column, role.value)
    wanted: dict[tuple[int, int], tuple[str, ...]] = {}
    for header, value in given.where:
        for found in _columns("--where", header, document):
            wanted[found] = (*wanted.get(found, ()), value)
    matched = False
    for (place, column), values in wanted.items():
        document = document.with_filter(place, column, values)
        present = View(document.sources[place]).values(column)
        matched = (matched and place > 0) or not {v.casefold() for v in values}.isdisjoint(map(str.casefold, present))
        if not matched and place == max(place for place, _ in wanted):
            title = document.sources[place].sheet.cells.title(column)
            raise InputError(f"--where: no row has “{values[0]}” under “{title}”. It has {listing(list(present), 12)}.")
    return document


def _columns(option: str, header: str, document: Document) -> list[tuple[int, int]]:
    """Each source that has a column with this header or position, and the column's id."""
    found, titles = [], []
    for place, source in enumerate(document.sources):
        cells = source.sheet.cells
        titles = [cells.title(column) for column in cells.columns]
        for spell in (str, str.casefold, headers.words, lambda title: headers.words(headers.last_level(title))):
            wanted = header if spell is str else spell(header)
            if wanted and wanted in (spelt := [spell(title) for title in titles]):
                found.append((place, cells.columns[spelt.index(wanted)]))
                break
        else:
            if header.isdecimal() and 1 <= int(header) <= len(titles):
                found.append((place, cells.columns[int(header) - 1]))
    if not found:
        raise InputError(f"{option}: there is no column “{header}”. The columns are {listing(titles, 20)}.")
    return found


def _find(option: str, wanted: str, names: Sequence[str], *, numbered: bool = False) -> int:
    """The index of the name meant: the same name, or else the only one that ends in it or holds it."""
    if numbered and wanted not in names and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    folded = wanted.casefold()
    for fits in (
        lambda name: name == wanted,
        lambda name: name.casefold() == folded,
        lambda name: name.casefold().endswith((f"/{folded}", f":{folded}")),
        lambda name: folded in name.casefold(),
    ):
        found = [place for place, name in enumerate(names) if fits(name)]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{option}: “{wanted}” could be {listing([names[place] for place in found], 8)}.")
    raise InputError(f"{option}: nothing is called “{wanted}”. There are {listing(names, 12)}.")


def _key(option: str, name: str, report: Report) -> str:
    return str(report.candidates.keys[_find(option, name, report.candidates.names.tolist())])


def _chain(text: str, report: Report) -> tuple[str, ...]:
    steps = tuple(_key("--chain", name.strip(), report) for name in re.split("->|→|>", text))
    if not 2 <= len(set(steps)) == len(steps) <= MOST_STEPS:
        raise InputError(f"--chain: “{text}” must name two or three different models, as in 'A>B'.")
    if any(report.candidates.results[report.field.find(step)] is None for step in steps):
        raise InputError(f"--chain: {chains.NEEDS_TASKS}")
    return steps
