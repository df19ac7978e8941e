"""Telling a block of values on the clipboard from a table."""

import re

from percorrect.core.roles import PRICE_ROLES, Role
from percorrect.document import editing
from percorrect.formats import delimited, layout
from percorrect.interpret.values import headers
from percorrect.loading import files
from percorrect.loading.files import Copied

_NAMED_ROLES = (
    Role.NAME,
    Role.AGENT,
    Role.RATE,
    Role.CORRECT,
    Role.OUTCOME,
    Role.COST,
    Role.TASKS,
    Role.TASK,
    *PRICE_ROLES[:2],
)


def block_of(copied: Copied) -> list[list[str]] | None:
    """The cells of a block of values; None for a table with a header, or anything else that a reader should take."""
    html, text = copied.html, copied.text
    from_page = "<th" in html.replace("<thead", "").lower() and not files.is_from_spreadsheet(html)
    if not text or from_page or text.count("\t") + text.count("\n") > editing.MOST_CELLS:
        return None
    rows = [row or [""] for row in delimited.split(files.copied_text(copied), "\t")]
    if len(rows) == 1:
        return None if re.match(r'\s*(?:\[\s*)?\{\s*"|\s*<table', text) else rows
    if all(len(row) == 1 for row in rows):
        structured = sum(
            not layout.is_value(cell) and bool(re.search(r"[,;|│:{<]|  |\d%", cell)) for (cell,) in rows[:20]
        )
        return None if 2 * structured >= len(rows[:20]) else rows
    for row in rows[:5]:
        named = [cell for cell in row if any(headers.rank(role, cell) is not None for role in _NAMED_ROLES)]
        if len(named) > 1 and not any(map(layout.is_value, named)):
            return None
    return rows
