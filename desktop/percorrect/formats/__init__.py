"""Bytes to tables of text, one module a format. Nothing here knows of models or money.

Each reader is imported when its format turns up, so that a CSV does not wait for the others' libraries.
"""

import re
from pathlib import PurePath

from percorrect.core import limits
from percorrect.core.content import Content
from percorrect.core.errors import InputError, NoTable
from percorrect.core.table import Table
from percorrect.formats import broken_rows, decoding, delimited, sections
from percorrect.formats.records import Tabulator
from percorrect.formats.text import Text

_PLAIN = Tabulator()
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_FENCED = re.compile(r"\A\s*```[\w ]*\r?\n((?:(?!```).)*)```\s*\Z", re.DOTALL)
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_YAML_LINE = re.compile(r"""\s*+(?:- +)?["']?[\w ./()%@$-]++["']?:(?: |$)""")
_PIPED = re.compile(r"^[^\n\t|│┃║]*[|│┃║][^\n\t]*\n[^\n\t|│┃║]*(?:[|│┃║]|[-=─━═+┼]{3})", re.MULTILINE)


def read_bytes(data: Content, name: str = "", tabulator: Tabulator = _PLAIN) -> list[Table]:
    """Every table in a file. The content decides the format; the name's ending settles doubts."""
    start = data[:64]
    if start.startswith(b"PAR1"):
        from percorrect.formats import parquet

        return parquet.read(data[:])
    if start.startswith((b"PK", b"\xd0\xcf\x11\xe0")) and (b"\0" in start or _ending(name) in _WORKBOOKS):
        from percorrect.formats import spreadsheet

        return spreadsheet.read(data[:])
    if start.startswith(b"%PDF"):
        raise InputError("This is a PDF. Select the table in your PDF viewer, copy it, and paste it here.")
    return _read(Text(data, decoding.encoding_of(data)), name, tabulator)


def read_text(text: str, name: str = "", tabulator: Tabulator = _PLAIN) -> list[Table]:
    """Every table in some text."""
    return _read(Text(text.encode(errors="replace")), name, tabulator)


def _read(text: Text, name: str, tabulator: Tabulator) -> list[Table]:
    if len(text) < limits.MEGABYTE and (fenced := _FENCED.match(text.whole)):
        text = Text(fenced[1].encode())
    head = text.start[:4096].replace("\r\n", "\n").replace("\r", "\n")
    if not (text.start.strip() or text.whole.strip()):
        raise NoTable("It is empty.")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", head)) > max(2, len(head) // 50):
        raise InputError("It is binary data, not a table. Save it as CSV (UTF-8), xlsx, JSON or HTML.")
    if tables := [table for table in _parse(text, head, _ending(name), tabulator) if table.columns]:
        return tables
    raise NoTable("No table was found in it. It should have a row of headers, and rows of figures below.")


def _parse(text: Text, head: str, ending: str, tabulator: Tabulator) -> list[Table]:
    if _JSON.match(head) or ending in {".json", ".jsonl", ".ndjson"}:
        from percorrect.formats import json_text

        return json_text.read(text, tabulator)
    if ending not in {".csv", ".tsv"}:
        if ending in {".yaml", ".yml"} or (ending != ".md" and _is_yaml(head)):
            from percorrect.formats import yaml_text

            return tabulator.tabulate(yaml_text.parse(text.whole))
        if ending in {".html", ".htm"} or (ending != ".md" and re.match(r"\s*<[!?a-zA-Z]", head)):
            from percorrect.formats import html

            if (tables := html.read(text.whole)) or ending:
                return tables
        if ending == ".md" or _is_markdown(text.start, head):
            from percorrect.formats import markdown

            if tables := markdown.read(text.whole):
                return tables
    if rows := broken_rows.rejoin(text.start):
        return sections.from_rows(rows)
    if delimited.separates(head):
        return delimited.read(text)
    from percorrect.formats import aligned

    return aligned.read(text.whole)


def _is_yaml(head: str) -> bool:
    """Whether nearly every line gives a key, and some are nested under others."""
    lines = [line for line in head.splitlines() if line.strip(" -") and not line.lstrip().startswith("#")]
    keyed = list(filter(_YAML_LINE.match, lines))
    return 3 * len(keyed) > 2 * len(lines) and any(line.startswith(" ") for line in keyed)


def _is_markdown(text: str, head: str) -> bool:
    ruled = re.search(r"(?m)^[> ]*+\|? *+:?-+:? *+\| *+:?-|^ *+<table\b", text)
    # A log's answers can hold Markdown tables, but then its first line is a header.
    return bool((ruled and not _starts_as_log(head)) or (_PIPED.search(head) and not delimited.separates(head, "\t;,")))


def _starts_as_log(head: str) -> bool:
    return bool(re.match(r'(?:"?\w+"?[,\t]){3}', head))


def _ending(name: str) -> str:
    return PurePath(name).suffix.lower()
