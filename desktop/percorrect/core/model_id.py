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
