"""Writing a file so that a failure leaves the old one whole."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from percorrect.core import progress
from percorrect.core.errors import InputError

# A draft is named after its file, and must still fit where a name has at most 255 bytes.
_NAME_LENGTH = 50
Stamp = tuple[int, int, int] | None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is completely on disk."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:_NAME_LENGTH]}.{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        progress.report(f"Writing {path.name}")
        draft.replace(target)
    except OSError as error:
        locked = "it is read-only, or open in another program such as Excel"
        cause = locked if isinstance(error, PermissionError) else (error.strerror or str(error)).lower()
        raise InputError(f"Could not write {path.name}: {cause}. Nothing was overwritten.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def drafts(folder: Path) -> dict[Path, Path]:
    """The half-written files in a folder, which a crash leaves behind, each with the file that it was to become."""
    named = ((draft, re.fullmatch(r"\.(.+)\.[0-9a-f]{12}\.tmp", draft.name)) for draft in folder.glob(".*.tmp"))
    return {draft: folder / name[1] for draft, name in named if name}


def stamp(path: Path) -> Stamp:
    """What changes whenever a file is written, or None if there is no such file."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
