"""JSON and JSON Lines. Numbers stay as they were written, so that a model named 4.10 keeps its zero."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from percorrect.core import limits, progress
from percorrect.core.errors import InputError
from percorrect.core.table import CUT_OFF, Table, stack

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_SPACE = re.compile(r"\s*")
_BATCH = 10_000


def parse(text: str) -> object:
    """One JSON document."""
    return next(_documents(text, []), None)


def read(text: str, tabulate: Callable[[object], list[Table]]) -> list[Table]:
    """The tables of one document, or of a document on each line."""
    notes: list[str] = []
    documents = _documents(text, notes)
    batch = list(islice(documents, _BATCH))
    if len(batch) < _BATCH:
        tables = tabulate(batch[0] if len(batch) == 1 and not notes else batch)
        return [replace(table, notes=(*table.notes, *notes)) for table in tables]
    parts: list[Table] = []
    while batch:
        parts += tabulate(batch)[:1]
        limits.check(len(parts) * _BATCH, limits.ROWS, "rows")
        progress.report(f"Reading line {len(parts) * _BATCH:,}")
        batch = list(islice(documents, _BATCH))
    return [replace(stack(parts), notes=tuple(notes))] if parts else []


def _documents(text: str, notes: list[str]) -> Iterator[object]:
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
