"""Zip archives, which hold workbooks, Inspect logs and saved documents."""

import io
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from percorrect.core import limits
from percorrect.core.errors import InputError

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

Archive = zipfile.ZipFile


@contextmanager
def opened(data: bytes, what: str) -> Iterator[Archive]:
    """The archive, unless it unpacks past the limit. Damage found while reading it is reported as damage to `what`."""
    try:
        with Archive(io.BytesIO(data)) as archive:
            limits.check(sum(item.file_size for item in archive.infolist()), limits.UNPACKED_BYTES, "bytes unpacked")
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        ZstdError,
        AttributeError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        SyntaxError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"It is not a whole {what}: the file is damaged or cut off.") from error


def unpacked(archive: Archive, name: str) -> bytes:
    """A member that may be large. `Archive.read` would copy it all in one call, for which the window waits."""
    with archive.open(name) as member, io.BytesIO() as whole:
        shutil.copyfileobj(member, whole, limits.MEGABYTE)
        return whole.getvalue()
