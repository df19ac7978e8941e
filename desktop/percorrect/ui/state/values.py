"""A column's values, of which the worded ones are slow to write and are kept."""

from typing import Any
from weakref import WeakKeyDictionary

from numpy.typing import NDArray

from percorrect.economics.field import Field
from percorrect.report.column import Kind, Output
from percorrect.report.report import Report

_worded: WeakKeyDictionary[Field, dict[Output, NDArray[Any]]] = WeakKeyDictionary()


def values_of(output: Output, report: Report) -> NDArray[Any]:
    """Words describe a candidate, whatever is assumed, so they are written once for a field, on any thread."""
    if output.kind is not Kind.TEXT or output.assumes:
        return output.values(report)
    known = _worded.setdefault(report.field, {})
    if output not in known:
        known[output] = output.values(report)
    return known[output]
