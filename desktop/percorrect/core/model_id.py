"""What a model is called, and what it is."""

from typing import NamedTuple


class ModelId(NamedTuple):
    """One thing to buy, whatever its spelling. A part that a name does not give is "".

    `catalog/names.py` parses these and says which of them are the same.
    """

    vendor: str
    # Without date, setting or host: what a price holds for.
    model: str
    date: str = ""
    # Effort, thinking budget or prompt.
    setting: str = ""
    agent: str = ""
    host: str = ""


class ModelName(NamedTuple):
    """A model as the buyer saw it when they said something of it.

    Documents keep these rather than parsed ids, so that better parsing in a later release cannot orphan a term.
    """

    name: str
    # The cells of those columns, or None where the table did not tell rows apart by them.
    agent: str | None = None
    effort: str | None = None
    # Only for a row with a namesake: texts that its cells, or its source's name, must hold.
    marks: tuple[str, ...] = ()
    # Only for rows that are alike in every cell: which of them, from 0.
    twin: int | None = None
    # Its table had the same model under another date or host too, so only its own date and host will do.
    exact: bool = False
    # For a chain, its steps. Its name is then empty.
    steps: tuple["ModelName", ...] = ()
