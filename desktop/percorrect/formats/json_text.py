"""JSON and JSON Lines. Numbers stay as they were written, so that a model named 4.10 keeps its zero."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from percorrect.core import limits, progress
from percorrect.core.errors import InputError
from percorrect.core.notices import Notice
from percorrect.core.table import CUT_OFF, Table, stack
from percorrect.formats import colours, records
from percorrect.formats.records import Tabulator
from percorrect.formats.text import Text, decoded


def _pause(record: dict[str, object]) -> dict[str, object]:
    """Calling any Python function lets other threads run, which the parser alone would keep waiting until its end."""
    return record


_DECODER = json.JSONDecoder(object_hook=_pause, parse_float=str, parse_int=str, parse_constant=str, strict=False)
_SPACE = re.compile(r"\s*")
_BATCH = 10_000
_LONG = 2 * limits.MEGABYTE
_SAMPLE_LINES = 500


def parse(text: str) -> object:
    """One JSON document."""
    return next(_documents(iter([text]), []), None)


def read(text: Text, tabulator: Tabulator) -> list[Table]:
    """The tables of one document, or of a document on each line."""
    if len(text) > _LONG and (table := _regular_lines(text, tabulator)):
        return [table]
    notes: list[Notice] = []
    documents = _documents(map(decoded, text.pieces()), notes)
    batch = list(islice(documents, _BATCH))
    if len(batch) < _BATCH:
        tables = tabulator.tabulate(batch[0] if len(batch) == 1 and not notes else batch)
        return [replace(table, notes=(*table.notes, *notes)) for table in tables]
    outermost: list[Table] = []
    inner: dict[tuple[str, str], list[Table]] = defaultdict(list)
    lines = 0
    for documents_in_batch in _batches(batch, documents):
        limits.check(lines := lines + len(documents_in_batch), limits.ROWS, "rows")
        progress.report(f"Reading line {lines:,}")
        tables = tabulator.tabulate(documents_in_batch)
        outermost += tables[:1]
        for table in tables[1:]:
            inner[table.family, table.name].append(table)
    wholes = [replace(stack(parts), family=parts[0].family) for parts in (outermost, *inner.values()) if parts]
    return [replace(table, notes=tuple(notes)) for table in wholes]


def _regular_lines(text: Text, tabulator: Tabulator) -> Table | None:
    """The table of a long file whose first lines are each a plain record, unless the others turn out not to be."""
    lines = text.start.split("\n", _SAMPLE_LINES)[:-1]
    try:
        sample = [_DECODER.decode(colours.removed_from_json(line)) for line in lines if line.strip()]
    except (ValueError, RecursionError):
        return None
    if len(sample) < 2 or not tabulator.is_plain(sample) or (table := records.one_table(sample)) is None:
        return None
    from percorrect.formats import json_lines

    return json_lines.read(text, "\n".join(lines).encode(), table)


def _batches(first: list[object], rest: Iterator[object]) -> Iterator[list[object]]:
    """A short last batch joins the one before, because few records are tabulated otherwise than many."""
    batch = first
    while len(following := list(islice(rest, _BATCH))) == _BATCH:
        yield batch
        batch = following
    yield batch + following


def _documents(pieces: Iterator[str], notes: list[Notice]) -> Iterator[object]:
    """The documents in pieces of whole lines. Where one runs on past a piece, all the rest is taken at once."""
    pieces = map(colours.removed_from_json, pieces)
    found, lines_before = 0, 0
    for text in pieces:
        position = 0
        while (gap := _SPACE.match(text, position)) and (position := gap.end()) < len(text):
            try:
                document, position = _DECODER.raw_decode(text, position)
            except RecursionError:
                limits.check(limits.NESTING + 1, limits.NESTING, "levels of nesting")
            except json.JSONDecodeError as error:
                if rest := list(pieces):
                    text = "".join([text, *rest])
                    del rest
                    continue
                ended = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
                last = text[position:].rstrip()
                if found and "\n" not in last and (ended or not last.endswith("}")):
                    notes.append(CUT_OFF)
                    return
                cause = "it ends too soon, as if cut off" if ended else error.msg.lower()
                place = f"line {lines_before + error.lineno}, column {error.colno}"
                raise InputError(f"It is not valid JSON at {place}: {cause}.") from error
            found += 1
            yield document
        lines_before += text.count("\n")
