"""What a workload can be mixed from: benchmarks, categories and whole sources."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from percorrect.catalog.catalog import Catalog
from percorrect.core.roles import Role
from percorrect.core.table import FILE
from percorrect.document.value import Document
from percorrect.interpret.readings import Answer, Option, Topic
from percorrect.interpret.source import Interpretation
from percorrect.interpret.values import headers

MOST_PARTS = 40


class Part(NamedTuple):
    """The sources that hold a part, each with the answer that narrows it to that, if it needs one."""

    name: str
    sources: dict[int, Option | None]

    def narrowed(self, document: Document) -> Document:
        """A document whose sources are read for this part."""
        for option in filter(None, self.sources.values()):
            document = option.change(document)
        return document


def parts_of(catalog: Catalog) -> dict[str, Part]:
    """By name, without regard to case. Sources that have a benchmark or a category in common share that part."""
    scored = [own for own in catalog.sources if own.facts and own.index not in catalog.supplements]
    found: dict[str, Part] = {}
    for source in scored:
        for name, option in islice(_inside(source), MOST_PARTS):
            found.setdefault(name.casefold(), Part(name, {})).sources.setdefault(source.index, option)
    for source in scored if len(scored) > 1 else ():
        name = _stem(catalog.labels[source.index])
        found.setdefault(name.casefold(), Part(name, {source.index: None}))
    return found


def _inside(source: Interpretation) -> Iterator[tuple[str, Option]]:
    columns, readings = source.columns, source.findings.readings
    for reading in (own for own in readings if own.topic in (Topic.BENCHMARK, Topic.ROWS)):
        for option in (own for own in reading.options if own.kind in (Answer.GROUP, Answer.KEEP) and own.value):
            yield (_stem(option.value) if option.about == FILE else option.value), option
    files = [column for column, title in columns.grid.titles.items() if title == FILE]
    for column in [*columns.holding(Role.CATEGORY), *files] if columns.roles.is_run else ():
        for value in filter(None, columns.grid.values(column)):
            yield (_stem(value) if column in files else value), columns.answers.keep(column, value, benchmark=False)
    if Role.RATE in columns and not columns.roles.groups:
        rates = dict.fromkeys([columns.id(Role.RATE), *columns.roles.others.get(Role.RATE, ())])
        scores = [own for own in rates if headers.subject(columns.grid.titles[own]) and _is_a_score(source, own)]
        for column in scores if len(scores) > 1 else ():
            yield columns.grid.title(column), columns.answers.column(Role.RATE, column)


def _is_a_score(source: Interpretation, column: int) -> bool:
    columns = source.columns
    return columns.roles.of(column) in (None, Role.RATE) and not headers.rules_out(
        Role.RATE, columns.grid.titles[column]
    )


def _stem(name: str) -> str:
    path = PurePosixPath(name)
    return path.stem if path.suffix[1:].isalpha() else name
