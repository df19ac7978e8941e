"""Starting the application."""

import sys
from collections.abc import Sequence
from pathlib import Path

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
    from percorrect.ui.shell.application import Application
    from percorrect.ui.shell.window import Window

    application = Application()
    Window.open([Path(word) for word in words])
    return application.exec()
