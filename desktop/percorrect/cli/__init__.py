"""`percorrect rank`: the window's ranking, without Qt."""

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from percorrect import export
from percorrect.cli import arguments, options, planning, questions, terminal
from percorrect.core import limits, progress, wildcards
from percorrect.core.errors import InputError
from percorrect.document.value import Document
from percorrect.export import text
from percorrect.loading import files, gathering
from percorrect.report.plan import plan_of

NEEDS_INPUT = 2


def main(words: Sequence[str]) -> int:
    """Run the command and give its exit status."""
    terminal.prepare_streams()
    steps = terminal.ProgressLine()
    try:
        given = arguments.parse(words)
        given.files, given.update = wildcards.expand(given.files), wildcards.expand(given.update)
        with progress.listening(steps.show):
            output = _rank(given)
        steps.show("")
        sys.stdout.writelines(output)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Whoever was reading has had enough; Python's own last flush must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        steps.show("")
        message = str(error) if isinstance(error, InputError) else f"Something unexpected went wrong: {error!r}"
        for line in error.lines if isinstance(error, questions.Unanswered) else [message]:
            print(f"percorrect: {text.one_line(line)}", file=sys.stderr, flush=True)
        return NEEDS_INPUT if isinstance(error, InputError) else 1
    return 0


def _open(names: Sequence[str], *, checksum: bool = True) -> Document:
    if "-" not in names:
        return files.open_paths([Path(name) for name in names], checksum=checksum)
    piped = files.open_bytes(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "standard input")
    others = [name for name in names if name != "-"]
    return gathering.merged([_open(others), piped]) if others else piped


def _rank(given: argparse.Namespace) -> Iterable[str]:
    if given.output and any(Path(name).resolve() == given.output.resolve() for name in given.files + given.update):
        if given.output.suffix != ".percorrect":
            raise InputError(f"{given.output.name} is an input. Give -o another name.")
    document = _open(given.files, checksum=bool(given.output or given.update))
    if given.output and given.update:
        export.refuse_source(document, given.output)
    report = options.apply(document, given, [_open([name]) for name in given.update])
    questions.check(report)
    planning.check(plan_of(report))
    if given.output:
        export.write(report, given.output)
    if given.format in (None, "table"):
        hint = partial(questions.hint, report)
        return [text.as_table(report, hint, terminal.table_width())] if given.format or not given.output else []
    return text.FORMATS[given.format](report)
