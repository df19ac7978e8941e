"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from percorrect.core.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is completely on disk."""
    target = path.resolve()
    draft = target.with_name(f".percorrect-{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        locked = "it is read-only, or open in another program such as Excel"
        cause = locked if isinstance(error, PermissionError) else (error.strerror or str(error)).lower()
        raise InputError(f"Could not write {path.name}: {cause}. Nothing was overwritten.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
