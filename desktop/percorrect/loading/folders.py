"""Naming several files by as little of their paths as tells them apart."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePath


def below_common_folder(files: Sequence[PurePath]) -> tuple[Path, list[Path]]:
    """The nearest folder that holds all these absolute paths, and each one's name within it.

    Files on two of Windows' drives share no folder. Each drive's are then named within their own nearest folder, and
    the drive comes first only where two names would be the same.
    """
    roots: dict[PurePath, PurePath] = {}
    for file in files:
        root = roots.get(drive := file.parents[-1], file.parent)
        roots[drive] = next(folder for folder in (root, *root.parents) if file.is_relative_to(folder))
    names = [Path(*file.relative_to(roots[file.parents[-1]]).parts) for file in files]
    if len(roots) > 1 and len(set(names)) < len(names):
        drives = (re.sub(r"[\\:?]+", " ", file.drive).strip() for file in files)
        names = [Path(drive, name) for drive, name in zip(drives, names, strict=True)]
    return Path(*next(iter(roots.values()), Path()).parts), names
