"""The tools whose files are known, and reading one file with them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from percorrect.core.errors import InputError
from percorrect.core.table import Column, Table
from percorrect.formats import records
from percorrect.importers import cost_benchmark
from percorrect.importers.pieces import Attempt, Origin, Tool

# Every tool's CSV export has such a header.
_EXPORTED = re.compile(r"id|(request|span|attempt)_id|\[.+\] .*", re.DOTALL)


@cache
def tools() -> tuple[Tool, ...]:
    """They are imported when a file could be theirs, so that a leaderboard does not wait for them."""
    from percorrect.importers import (
        braintrust,
        cost_per_task,
        deepeval,
        harbor,
        inspect_ai,
        langfuse,
        langsmith,
        litellm,
        promptfoo,
        pydantic_evals,
        tau2,
        terminal_bench,
    )

    harnesses = (promptfoo, inspect_ai, harbor, terminal_bench, tau2, deepeval, pydantic_evals)
    tracers = (langfuse, langsmith, braintrust, litellm, cost_per_task)
    return tuple(module.TOOL for module in (*harnesses, *tracers))


class Reader(records.Tabulator):
    """For one file. If it turns out to be a tool's, `tool` says whose, and `pieces` has what it holds."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.tool: Tool | None = None
        self.pieces: list[Attempt] = []
        # The first batch settles whose a long file is.
        self._is_plain = False

    def tabulate(self, data: object) -> list[Table]:
        """The tables in parsed JSON or YAML. A tool's file gives only a stand-in, which carries the format's notes."""
        for tool in [self.tool] if self.tool else () if self._is_plain else tools():
            if self._take(tool, data):
                return [Table(("tool",), (Column.of([tool.name]),))]
        if self.tool:
            raise InputError(f"It starts as a log from {self.tool.name}, but goes on as something else.")
        self._is_plain = True
        rows = cost_benchmark.without_answers(data)
        return [records.from_records(rows, "Attempts")] if rows else records.tables(data)

    def is_plain(self, data: object) -> bool:
        """Whether records are no tool's."""
        trial = Reader(Origin(self.origin.name, self.origin.beside))
        return not (any(trial._take(tool, data) for tool in tools()) or cost_benchmark.without_answers(data))

    def take_export(self, table: Table) -> None:
        """Read a table's rows as records, if it is a tool's CSV export."""
        if self.tool or self._is_plain or not (len(table) and any(map(_EXPORTED.fullmatch, table.headers))):
            return
        top = {header: column[0] for header, column in reversed([*zip(table.headers, table.columns, strict=True)])}
        if tool := next((tool for tool in tools() if tool.exports(top)), None):
            rows = zip(*(column.texts() for column in table.columns), strict=True)
            self._take(tool, [dict(zip(table.headers, row, strict=True)) for row in rows])

    def _take(self, tool: Tool, data: object) -> bool:
        with _blaming(tool):
            if (pieces := tool.read(data, self.origin)) is None:
                return False
            self.pieces += pieces
        self.tool = tool
        return True


@contextmanager
def _blaming(tool: Tool) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"It looks like a log from {tool.name}, but a record lacks {error}.") from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"It looks like a log from {tool.name}, but is not laid out as one.") from error
