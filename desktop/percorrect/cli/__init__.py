"""`percorrect rank`: the window's ranking, without Qt."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from percorrect import export
from percorrect.cli import arguments, options
from percorrect.core import limits, progress
from percorrect.core.errors import InputError
from percorrect.document.value import Document
from percorrect.export import text
from percorrect.interpret.notices import Level
from percorrect.loading import files
from percorrect.report import verdict
from percorrect.report.report import Report

NEEDS_INPUT = 2
_FORMATS = {"table": text.as_table, "csv": text.as_csv, "json": text.as_json, "markdown": text.as_markdown}


def main(words: Sequence[str]) -> int:
    """Run the command and give its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        given = arguments.parse(words)
        with progress.listening(_show_progress):
            output = _rank(given)
        _show_progress("")
        sys.stdout.write(output)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Whoever was reading has had enough; Python's own last flush must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        _show_progress("")
        message = str(error) if isinstance(error, InputError) else f"Something unexpected went wrong: {error!r}"
        print(f"percorrect: {text.one_line(message)}", file=sys.stderr)
        return NEEDS_INPUT if isinstance(error, InputError) else 1
    return 0


def _show_progress(step: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text.one_line(step)[:78]}", end="", file=sys.stderr, flush=True)


def _open(names: Sequence[str]) -> Document:
    if "-" not in names:
        return files.open_paths([Path(name) for name in names])
    piped = files.open_bytes(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "standard input")
    others = [name for name in names if name != "-"]
    return files.append(_open(others), piped) if others else piped


def _rank(given: argparse.Namespace) -> str:
    if given.output and any(Path(name).resolve() == given.output.resolve() for name in given.files):
        if given.output.suffix != ".percorrect":
            raise InputError(f"{given.output.name} is an input. Give -o another name.")
    report = options.apply(_open(given.files), given)
    _check(report)
    if given.output:
        export.write(report, given.output)
    return _FORMATS[given.format or "table"](report) if given.format or not given.output else ""


def _check(report: Report) -> None:
    """Refuse a ranking that rests on an open question."""
    assumed = report.assumptions
    needs_unit = report.priced or assumed.wrong_cost or assumed.volume or assumed.basis == "task"
    for notice in report.notices:
        if notice.level is Level.QUESTION or (notice.level is Level.UNIT and needs_unit):
            raise InputError(options.as_refusal(notice))
    if report.ranking.leader is None:
        hints = [f" Use {notice.option}." for notice in report.notices if notice.view == "prices" and notice.option]
        raise InputError(f"Nothing can be ranked. {verdict.why_nothing_ranks(report)}{''.join(hints[:1])}")
