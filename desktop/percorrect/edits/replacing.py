"""Find and replace on the Data sheet."""

from collections.abc import Mapping

import numpy as np

from percorrect.core import progress
from percorrect.core.table import Ints
from percorrect.document import editing
from percorrect.document.cells import Cell
from percorrect.interpret.columns.grid import Grid


def replacements(grid: Grid, scope: Mapping[int, Ints], old: str, new: str, *, whole: bool) -> dict[Cell, str]:
    """The new text of each cell that changes. `scope` has the positions of the rows to look at, by column id."""
    pattern = "".join(own if own.isalnum() else rf"\x{{{ord(own):x}}}" for own in old)
    pattern = f"(?i)^{pattern}$" if whole else f"(?i){pattern}"
    texts: dict[Cell, str] = {}
    for column in scope.keys() - grid.cells.formulas.keys():
        progress.report("Replacing")
        cells = grid.column(column).take(scope[column])
        found = np.flatnonzero(cells.test("match_substring_regex", pattern))
        editing.check_size(len(texts) + len(found))
        changed = cells.take(found).apply("replace_substring_regex", pattern, new.replace("\\", "\\\\"))
        rows = grid.ids[scope[column][found]].tolist()
        texts |= {(row, column): text.strip() for row, text in zip(rows, changed.texts(), strict=True)}
    return texts
