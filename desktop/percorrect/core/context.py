"""The text round a table, as `Table.context` holds it: one piece a line, the nearest first."""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

MOST_CHARACTERS = 1_500


def joined(pieces: Iterable[str]) -> str:
    """As many of the pieces' lines as fit, each once. The last may be cut, between words."""
    lines: dict[str, None] = {}
    room = MOST_CHARACTERS
    for line in (" ".join(line.split()) for piece in pieces for line in piece.splitlines()):
        if not line or line in lines:
            continue
        if len(line) > room:
            lines[start_of(line, room)] = None
            break
        lines[line] = None
        room = max(0, room - len(line) - 1)
    return "\n".join(lines).strip()


def in_turn(above: Iterable[str], below: Iterable[str]) -> Iterator[str]:
    """Pieces from both sides by turns, each side given nearest first."""
    return chain.from_iterable(zip_longest(above, below, fillvalue=""))


def start_of(line: str, length: int) -> str:
    """The start of a line, without half a word: "per 1000" must not become "per 10"."""
    if len(line) <= length:
        return line
    return line[: length + 1].rpartition(" ")[0] if " " in line else line[:length].rstrip("0123456789.,")
