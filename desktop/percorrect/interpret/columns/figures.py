"""A column's figures, with its decimal mark settled and its unreadable cells marked."""

from percorrect.core.figures import shorten
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.reasons import Why
from percorrect.core.roles import COST_PART_ROLES, PRICE_ROLES, Role
from percorrect.core.table import Mask
from percorrect.interpret.columns.columns import Columns
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Standing, Topic
from percorrect.interpret.values import numbers
from percorrect.interpret.values.numbers import Numbers

_DECIMAL_ROLES = (Role.RATE, Role.ERROR_RATE, Role.COST, *COST_PART_ROLES, *PRICE_ROLES, Role.ERROR_BAR, Role.LATENCY)


def read_figures(columns: Columns, findings: Findings, which: int | Role, *, counts: bool = False) -> Numbers:
    """The figures in a column, given by id or by role. In `counts`, either mark can only group thousands."""
    column = columns.id(which) if isinstance(which, Role) else which
    mark = None if counts else decimal_mark(columns, findings, column)
    found = numbers.read_numbers(columns.grid.column(column), mark)
    if found.has("problem"):
        findings.problems.setdefault(column, found.part("problem"))
    return found


def peek(columns: Columns, column: int, *, counts: bool = False) -> Numbers:
    """The figures in a column that is only evidence, and so is neither marked nor asked about."""
    return read_figures(columns, Findings(), column, counts=counts)


def decimal_mark(columns: Columns, findings: Findings, column: int) -> str:
    """A column's decimal mark. Asks for it if figures depend on it and nothing proves it."""
    cells = columns.grid.column(column)
    neighbours = (columns[role] for role in _DECIMAL_ROLES if role in columns)
    mark = columns.sheet.decimal_mark or numbers.settle_mark(cells, neighbours, typed=columns.sheet.cells.table.typed)
    if not mark and (cell := numbers.first_unsure(cells)):
        question = Notice(Level.QUESTION, Code.WHICH_DECIMAL, column=columns.grid.title(column), cell=shorten(cell))
        marks = [columns.answers.setting(Answer.DECIMAL, own, decimal_mark=own) for own in ".,"]
        findings.decide(Topic.DECIMAL, Standing.OPEN, question, rivals=marks, column=column)
    return mark


def flag(columns: Columns, findings: Findings, role: Role, where: Mask, why: Why) -> None:
    """Mark a role's cells that are readable but impossible."""
    if role in columns:
        findings.flag(columns.id(role), columns[role], where, why)
