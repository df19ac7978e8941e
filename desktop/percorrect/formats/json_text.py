"""JSON and JSON Lines. Numbers stay as they were written, so that a model named 4.10 keeps its zero."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from percorrect.core import limits, progress
from percorrect.core.errors import InputError
from percorrect.core.notices import Notice
from percorrect.core.table import CUT_OFF, Table, stack
from percorrect.formats import colours

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_SPACE = re.compile(r"\s*")
_BATCH = 10_000


def parse(text: str) -> object:
    """One JSON document."""
    return next(_documents(text, []), None)


def read(text: str, tabulate: Callable[[object], list[Table]]) -> list[Table]:
    """The tables of one document, or of a document on each line."""
    notes: list[Notice] = []
    documents = _documents(text, notes)
    batch = list(islice(documents, _BATCH))
    if len(batch) < _BATCH:
        tables = tabulate(batch[0] if len(batch) == 1 and not notes else batch)
        return [replace(table, notes=(*table.notes, *notes)) for table in tables]
    outermost: list[Table] = []
    inner: dict[tuple[str, str], list[Table]] = defaultdict(list)
    lines = 0
    for documents_in_batch in _batches(batch, documents):
        limits.check(lines := lines + len(documents_in_batch), limits.ROWS, "rows")
        progress.report(f"Reading line {lines:,}")
        tables = tabulate(documents_in_batch)
        outermost += tables[:1]
        for table in tables[1:]:
            inner[table.family, table.name].append(table)
    wholes = [replace(stack(parts), family=parts[0].family) for parts in (outermost, *inner.values()) if parts]
    return [replace(table, notes=tuple(notes)) for table in wholes]


def _batches(first: list[object], rest: Iterator[object]) -> Iterator[list[object]]:
    """A short last batch joins the one before, because few records are tabulated otherwise than many."""
    batch = first
    while len(following := list(islice(rest, _BATCH))) == _BATCH:
        yield batch
        batch = following
    yield batch + following


def _documents(text: str, notes: list[Notice]) -> Iterator[object]:
    text = colours.removed_from_json(text)
    position, found = 0, 0
    while (gap := _SPACE.match(text, position)) and (position := gap.end()) < len(text):
        try:
            document, position = _DECODER.raw_decode(text, position)
        except RecursionError:
            limits.check(limits.NESTING + 1, limits.NESTING, "levels of nesting")
        except json.JSONDecodeError as error:
            ended = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
            last = text[position:].rstrip()
            if found and "\n" not in last and (ended or not last.endswith("}")):
                notes.append(CUT_OFF)
                return
            cause = "it ends too soon, as if cut off" if ended else error.msg.lower()
            raise InputError(f"It is not valid JSON at line {error.lineno}, column {error.colno}: {cause}.") from error
        found += 1
        yield document
