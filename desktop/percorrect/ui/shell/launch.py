"""Starting the application."""

import builtins
import importlib
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from percorrect.core import wildcards
from percorrect.core.errors import InputError
from percorrect.ui.shell import system


def main(words: Sequence[str]) -> int:
    """Open the window on these files, and run until it closes."""
    if options := [word for word in words if word.startswith("-")]:
        obstacle = f"The window takes only files. For {options[0]}, use “percorrect rank”."
    else:
        obstacle = system.obstacle()
    if obstacle:
        print(f"percorrect: {obstacle}", file=sys.stderr)
        return 2
    import_qt()
    from percorrect.ui.shell.application import Application
    from percorrect.ui.shell.finder import Finder
    from percorrect.ui.shell.window import Window

    application = Application(words)
    window = Window.open(paths_of(words))
    application.file_opened.connect(Finder(application, None if words else window).take)
    return application.exec()


def import_qt() -> None:
    """PySide hooks `import` to read each later module's source, for a `__feature__` that nothing here uses."""
    plain = builtins.__import__
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = plain


def paths_of(words: Sequence[str]) -> list[Path]:
    """The files that the words name. A pattern that matches none stays, so that the window says it is missing."""
    with suppress(InputError):
        words = wildcards.expand(words)
    return [Path(word) for word in words]
