"""A colour for each model on the frontier, which it keeps whatever happens to the others."""

from collections import Counter
from collections.abc import Hashable

from percorrect.catalog.analysis import Analysis

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
SERIES = ("#0072b2", "#009e73", "#56b4e9", "#e69f00", "#cc79a7", "#8a6fb0", "#d55e00", "#8c8c2e")


class Palette:
    """Remembers every model that it has given a colour."""

    def __init__(self) -> None:
        self._by_model: dict[Hashable, str] = {}
        # Who last stood in each row, so that a corrected name keeps its colour.
        self._in_row: dict[tuple[int, int], tuple[Hashable, str]] = {}
        self._last: tuple[Analysis, dict[int, str]] | None = None

    def colours(self, analysis: Analysis) -> dict[int, str]:
        """By row. A newcomer gets the colour that is least in use, the most accurate choosing first."""
        if self._last is None or self._last[0] is not analysis:
            keys = {row: _key(analysis, row) for row in analysis.field.hull[::-1].tolist()}
            self._follow_renames(analysis, keys)
            shown = Counter(self._by_model[key] for key in keys.values() if key in self._by_model)
            ever = Counter(self._by_model.values())
            for key in keys.values():
                if key not in self._by_model:
                    colour = self._by_model[key] = min(SERIES, key=lambda own: (shown[own], ever[own]))
                    shown[colour] += 1
                    ever[colour] += 1
            self._last = analysis, {row: self._by_model[key] for row, key in keys.items()}
        return self._last[1]

    def _follow_renames(self, analysis: Analysis, keys: dict[int, Hashable]) -> None:
        found, before, present = analysis.field.candidates, self._in_row, set(keys.values())
        self._in_row = {}
        for row, key in keys.items():
            if place := analysis.cell_row(row):
                figures = f"{found.rate[row]} {found.listed_cost[row]}"
                self._in_row[place] = key, figures
                old, old_figures = before.get(place, (key, ""))
                if key not in self._by_model and old not in present and old_figures == figures:
                    self._by_model[key] = self._by_model[old]


def _key(analysis: Analysis, row: int) -> Hashable:
    roster, entry = analysis.catalog.roster, int(analysis.field.candidates.entries[row])
    if entry >= len(roster):
        return analysis.model(row)
    block, index = roster.locate(entry)
    return roster.identity(entry), block.directory.entrants.marks.get(index)
