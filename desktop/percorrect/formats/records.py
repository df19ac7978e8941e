"""Tables in nested data: lists of records and objects keyed by name, at any depth."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from percorrect.core import layout_words, limits
from percorrect.core.table import Column, Table
from percorrect.formats import layout, sections

# The header of the column that holds an object's keys.
KEY = "key"
# The header of the key that a table's own key stands under, as a model's name above each task's attempts.
OUTER_KEY = "outer key"
_LABELS = ("name", "title", "id")
_SETTINGS = re.compile(layout_words.pattern("settings_keys"))
_IDENTIFYING = re.compile(layout_words.pattern("identifying_keys"))
_MEASURED = re.compile(layout_words.pattern("measured_keys"), re.I)
_MOST_FIELDS = 60
# From this many records on, the tables inside them are built as one: a table for each would be too slow.
_MANY = 2_000
_SAMPLE = 50
# An object that gives more columns than this, over all the records, has names among its keys.
_MOST_NESTED_COLUMNS = 500
# In a path, the step at which sibling tables differ.
_ANY = "*"

Record = Mapping[str, Any]
Labelled = Sequence[tuple[str, Record]]


@dataclass(frozen=True)
class _Spot:
    """Where a value stands in a document."""

    name: str = ""
    path: str = ""
    # The plain fields of the objects above, which hold for every row below them.
    inherited: Record = field(default_factory=dict)
    depth: int = 0

    def inheriting(self, fields: Record) -> "_Spot":
        return replace(self, inherited={**self.inherited, **fields})

    def child(self, name: str, step: str) -> "_Spot":
        return _Spot(name, f"{self.path}/{step}", self.inherited, self.depth + 1)


class Tabulator:
    """Turns parsed JSON or YAML into tables. A subclass knows some layouts."""

    def tabulate(self, data: object) -> list[Table]:
        """Its tables."""
        return tables(data)

    def is_plain(self, data: object) -> bool:
        """Whether it is in none of those layouts. Asking changes nothing."""
        return True


def one_table(rows: list[Any]) -> Table | None:
    """The table of some records, unless a long run of their like would have further tables inside."""
    if not all(isinstance(row, dict) for row in rows):
        return None
    inside = _inside_many([(_label(row), row) for row in rows], "", 1)
    return None if next(inside, None) is not None else from_records(rows)


def tables(data: object) -> list[Table]:
    """Every table in parsed JSON or YAML, outermost first."""
    found = list(_find(data, _Spot()))
    # The document itself is a record too, unless its many keys have been read as the names of rows.
    if isinstance(data, dict) and not _is_keyed(data) and not (found and len(data) > _MOST_NESTED_COLUMNS):
        found.append(from_records([data]))
    return sorted(found, key=lambda table: table.family.count(_ANY))


def from_records(rows: Sequence[Record], name: str = "") -> Table:
    """A row for each record, with nested keys joined by dots."""
    columns = dict(_flatten(rows, "", 0))
    limits.check_shape(len(rows), len(columns))
    return Table(tuple(columns), tuple(columns.values()), name, typed=True)


def text(value: object) -> str:
    """A value as a cell."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return ", ".join(text(item) for item in value if not isinstance(item, dict | list))
    return str(value)


def _flatten(rows: Sequence[Record], prefix: str, depth: int) -> Iterator[tuple[str, Column]]:
    limits.check(depth, limits.NESTING, "levels of nesting")
    keys = _field_keys(rows, _MOST_NESTED_COLUMNS if depth else limits.COLUMNS)
    limits.check(len(keys), limits.COLUMNS, "columns")
    for key in keys:
        values: list[Any] = [row.get(key) for row in rows]
        kinds = set(map(type, values))
        if dict in kinds:
            inner = [value if isinstance(value, dict) else {} for value in values]
            if not any(len(value) > _MOST_FIELDS or (len(value) > 8 and _is_keyed(value)) for value in inner):
                yield from _flatten(inner, f"{prefix}{key}.", depth + 1)
            values = [None if isinstance(value, dict) else value for value in values]
        column = Column.of(values if kinds == {str} else map(text, values)).trimmed()
        if not kinds & {dict, list} or column.filled.any():
            yield f"{prefix}{key}".strip(), column


def _field_keys(rows: Sequence[Record], most_columns: int) -> list[str]:
    """The records' keys. Where they are too many, those that few records share are names, as of tests, and left out."""
    shapes = Counter(map(tuple, rows))
    keys = list(dict.fromkeys(key for shape in shapes for key in shape))
    members = (value for row in rows[:_SAMPLE] for value in row.values())
    columns_each = statistics.median_low([len(value) if isinstance(value, dict) else 1 for value in members] or [1])
    if len(keys) * max(1, columns_each) <= most_columns:
        return keys
    having: Counter[str] = Counter()
    for shape, times in shapes.items():
        having.update(dict.fromkeys(shape, times))
    least = min(len(rows), max(2, len(rows) // 10))
    return [key for key in keys if having[key] >= least or _MEASURED.fullmatch(str(key))]


def _is_keyed(data: Record) -> bool:
    """Whether an object's values are records of one kind, so that its keys are names and not fields."""
    values = [value for value in data.values() if value is not None]
    if not values or not all(isinstance(value, dict) for value in values):
        return False
    first: set[object] = next((set(value) for value in values if value), set())
    return 2 * sum(not first.isdisjoint(value) for value in values[:50]) > len(values[:50])


def _holds_tables(value: object) -> bool:
    """Whether a value is a table, or an object of nothing but lists of records."""
    if isinstance(value, dict):
        return _is_keyed(value) or (bool(value) and all(map(_is_records, value.values())))
    return _is_records(value)


def _is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _find(data: object, spot: _Spot) -> Iterator[Table]:
    """The tables in a value, and in the values inside it."""
    limits.check(spot.depth, limits.NESTING, "levels of nesting")
    if isinstance(data, list):
        yield from _in_list(data, spot)
    elif isinstance(data, dict):
        yield from _in_object(data, spot)


def _in_list(items: list[Any], spot: _Spot) -> Iterator[Table]:
    """A list is a table if it holds records, or rows of cells."""
    rows = [item for item in items if isinstance(item, dict)]
    if rows:
        yield _placed(from_records(rows, spot.name), spot)
        yield from _inside_records([(_label(row), row) for row in rows], spot)
    elif items and all(isinstance(item, list) for item in items):
        for table in sections.from_rows([list(map(text, item)) for item in items], spot.name, typed=True):
            yield replace(table, context="")


def _in_object(data: Record, spot: _Spot) -> Iterator[Table]:
    """An object is a table's columns, a group of tables, a table's rows by name, or just the way to a table."""
    inner = {str(key): value for key, value in data.items() if isinstance(value, dict | list) and value}
    if table := _by_column(data):
        yield replace(table, name=spot.name)
    elif inner and all(map(_holds_tables, inner.values())):
        yield from _in_group(inner, spot.inheriting(_fields(data)))
    elif _is_keyed(data) or (len(inner) > 1 and _is_keyed(inner)):
        named = [(key, row) for key, row in inner.items() if isinstance(row, dict)]
        table = from_records([{KEY: key, **row} for key, row in named], spot.name)
        yield _placed(table, spot.inheriting(_fields(data)))
        yield from _inside_records(named, spot)
    else:
        for key, value in inner.items():
            yield from _find(value, spot.inheriting(_fields(data, but=key)).child(key, step=key))


def _in_group(members: Record, spot: _Spot) -> Iterator[Table]:
    """The tables that stand side by side in an object, each under its own key."""
    is_sibling = spot.path.endswith(_ANY)
    if is_sibling:
        spot = spot.inheriting({OUTER_KEY: spot.name})
    for key, value in members.items():
        # The key above a lone list, such as "results", is part of the layout. Any other is a name.
        is_name = is_sibling or len(members) > 1 or not _is_records(value)
        yield from _find(value, spot.child(key, step=_ANY if is_name else key))


def _inside_records(labelled: Labelled, spot: _Spot) -> Iterator[Table]:
    """The tables that a table's own records hold, each named by its record's label."""
    # Tables inside one sibling's records are no family with those inside another's.
    path = f"{spot.path}/{spot.name}" if _ANY in spot.path else spot.path
    if len(labelled) >= _MANY:
        yield from _inside_many(labelled, path, spot.depth + 1)
    else:
        yield from _inside_each(labelled, None, path, spot.depth + 1)


def _inside_each(labelled: Labelled, only: str | None, path: str, depth: int) -> Iterator[Table]:
    """The tables under every key of each record, or under `only` that key."""
    for label, record in labelled:
        for key, value in record.items():
            if only in (None, key) and _is_inner_table(value):
                yield from _find(
                    value, _Spot(label or str(key), f"{path}/{_ANY}/{key}", _fields(record, but=key), depth)
                )


def _inside_many(labelled: Labelled, path: str, depth: int) -> Iterator[Table]:
    """For each key, one table of the rows under it in all the records. Transcripts are passed over, to save time."""
    limits.check(depth, limits.NESTING, "levels of nesting")
    sample = [record for _, record in labelled[:: max(1, len(labelled) // _SAMPLE)]]
    for key in dict.fromkeys(key for record in sample for key, value in record.items() if _is_inner_table(value)):
        examples = [record[key] for record in sample if _is_inner_table(record.get(key))]
        if not (_only_wraps(sample[0]) or _has_figures(examples)):
            continue
        if any(isinstance(example, dict) and all(map(_holds_tables, example.values())) for example in examples):
            yield from _inside_each(labelled, key, path, depth)
            continue
        rows = []
        for label, record in labelled:
            inherited = {**_fields(record, but=key), **({OUTER_KEY: label} if label else {})}
            rows += [{**inherited, **row} for row in _rows_in(record.get(key))]
        spot = _Spot(str(key), f"{path}/{_ANY}/{key}", depth=depth)
        yield from _in_list(rows, spot)


def _is_inner_table(value: object) -> bool:
    """Whether a record's value holds tables. An object with one member is just a nested field."""
    return _holds_tables(value) and not (isinstance(value, dict) and len(value) == 1)


def _rows_in(value: object) -> list[Record]:
    """The records of a list, or of an object keyed by name."""
    if isinstance(value, dict):
        return [{KEY: key, **row} for key, row in value.items() if isinstance(row, dict)]
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def _has_figures(value: object, depth: int = 0) -> bool:
    """Whether there is a figure or a flag anywhere in a value."""
    limits.check(depth, limits.NESTING, "levels of nesting")
    if isinstance(value, dict | list):
        return any(_has_figures(own, depth + 1) for own in (value.values() if isinstance(value, dict) else value))
    return layout.is_value(text(value))


def _label(record: Record) -> str:
    return next((text(record[key]) for key in _LABELS if key in record), "")


def _only_wraps(record: Record) -> bool:
    """Whether a record has no figures of its own, so that whatever it measures lies in the tables inside it."""
    named = {*_fields(record), *_LABELS}
    return all(key in named or _holds_tables(value) for key, value in record.items())


def _fields(record: Record, but: str = "") -> Record:
    """The fields that say whose rows these are. Figures about the whole would be misread as each row's."""
    settings = {
        f"{key}.{name}": value
        for key, inner in record.items()
        if key != but and isinstance(inner, dict) and _SETTINGS.fullmatch(str(key))
        for name, value in inner.items()
    }
    return {
        key: value
        for key, value in {**record, **settings}.items()
        if isinstance(value, str) and len(value) < 200 and key not in _LABELS
        if not layout.is_value(value) or _IDENTIFYING.search(str(key))
    }


def _placed(table: Table, spot: _Spot) -> Table:
    """A table with its family, and with a column for each field that it inherits."""
    extra = {str(key): value for key, value in spot.inherited.items() if key not in table.headers}
    return replace(
        table,
        headers=(*table.headers, *extra),
        columns=(*table.columns, *(Column.repeat(value, len(table)) for value in extra.values())),
        family=spot.path if _ANY in spot.path else "",
    )


def _by_column(data: Record) -> Table | None:
    """A table stored as its columns, or as headers beside rows, as data frames write them."""
    headers = data.get("columns", data.get("headers"))
    rows = data.get("data", data.get("rows"))
    if isinstance(headers, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return from_records([dict(zip(map(text, headers), row, strict=False)) for row in rows])
    columns = [list(v.values()) if isinstance(v, dict) and list(v)[:1] == ["0"] else v for v in data.values()]
    if len(columns) > 1 and all(isinstance(c, list) and c and not isinstance(c[0], dict | list) for c in columns):
        if len(set(map(len, columns))) == 1:
            return from_records([dict(zip(data, row, strict=True)) for row in zip(*columns, strict=True)])
    return None
