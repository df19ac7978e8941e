"""The sum, mean and count of a selection."""

from collections.abc import Sequence

from percorrect.core import figures
from percorrect.ui.grid.model import Amounts


def totals(parts: Sequence[Amounts]) -> str:
    """A line for the status bar. Amounts in different currencies are only counted."""
    cells, numbers = sum(part.cells for part in parts), sum(len(part.numbers) for part in parts)
    signs = {sign for part in parts if len(part.numbers) for sign in part.signs}
    if cells < 2:
        return ""
    if not numbers or len(signs - {"", "%"}) > 1:
        return f"Count {cells:,}"
    total, sign = sum(float(part.numbers.sum()) for part in parts), signs.pop() if len(signs) == 1 else ""

    def written(number: float) -> str:
        if sign:
            return figures.percent(number) if sign == "%" else figures.money(number, sign)
        return f"{number:,.2f}".removesuffix(".00") if abs(number) >= 1000 else f"{number:.6g}"

    return f"Sum {written(total)}  ·  Mean {written(total / numbers)}  ·  Count {cells:,}"
