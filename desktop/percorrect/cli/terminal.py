"""The command's own streams: their encoding, their width and the line of progress."""

import io
import os
import sys
from typing import TextIO

from percorrect.export import fitting
from percorrect.export.text import one_line

_USUAL_WIDTH = 80


def prepare_streams() -> None:
    """Write UTF-8. Windows gives a windowed program no streams, and there the words go nowhere."""
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def table_width() -> int | None:
    """The width that the table must fit, or None if it goes to a file or a pipe and COLUMNS is not set."""
    asked = os.environ.get("COLUMNS", "")
    width = (int(asked) if asked.isdecimal() else 0) or _width(sys.stdout)
    return max(width, fitting.NARROWEST) if width else None


def _width(stream: TextIO) -> int:
    """How much a line can hold, or 0 if this is no terminal."""
    try:
        columns = os.get_terminal_size(stream.fileno()).columns if stream.isatty() else 0
    except OSError:
        return 0
    # Windows' console starts a new line as soon as the last cell is written.
    return max(columns - 1, 0) if sys.platform == "win32" else columns


class ProgressLine:
    """One line on a terminal, which each step overwrites with spaces: Windows' console prints escape codes raw."""

    def __init__(self) -> None:
        self._taken = 0

    def show(self, step: str) -> None:
        """Put this in the last step's place, or nothing for ""."""
        if sys.stderr.isatty() and (step or self._taken):
            line = fitting.wrapped(one_line(step), max((_width(sys.stderr) or _USUAL_WIDTH) - 1, 2))[0]
            print(f"\r{' ' * self._taken}\r{line}", end="", file=sys.stderr, flush=True)
            self._taken = fitting.width_of(line)
