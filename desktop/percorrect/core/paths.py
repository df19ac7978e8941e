"""What to call files without saying where on this computer they are."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path


def short_names(files: Sequence[Path], chosen: Sequence[Path]) -> list[Path]:
    """Each file's name below the file or folder that was `chosen`, with one folder more where that is ambiguous."""
    starts = _distinct([path.absolute() for path in dict.fromkeys(chosen)])
    names = []
    for file in (file.absolute() for file in files):
        start = next(place for place in (file, *file.parents) if place in starts)
        below = file.relative_to(start)
        names.append(below if len(starts) == 1 and below.parts else starts[start] / below)
    return names


def _distinct(paths: list[Path]) -> dict[Path, Path]:
    """Namesakes go by the nearest folder in which they differ, or by a number if that would be someone's home."""
    namesakes = defaultdict(list)
    for path in paths:
        namesakes[path.name].append(path)
    found: dict[Path, Path] = {}
    for name, own in namesakes.items():
        folders = [list(map(_label, path.parents)) for path in own]
        levels = (level for level in zip(*folders, strict=False) if all(level) and len(set(level)) == len(own))
        labels = [""] if len(own) == 1 else next(levels, [str(number) for number in range(1, len(own) + 1)])
        found |= {path: Path(label, name) for path, label in zip(own, labels, strict=True)}
    return found


def _label(folder: Path) -> str:
    is_private = folder == Path.home() or folder.parent.name.lower() in ("home", "users")
    return "" if is_private else folder.name
