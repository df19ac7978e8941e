"""What to call the files that are opened together, and the models that only their paths name."""

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from percorrect.core.table import Table
from percorrect.interpret.values.headers import look_like_models


def short_paths(files: Sequence[Path], given: Sequence[Path], root: Path) -> list[Path]:
    """The files' paths from `root`, without the folders above the given paths that tell nothing apart."""
    tops = [path.absolute().relative_to(root).parts for path in given if root in path.absolute().parents]
    # A path keeps its own name and its folder's, which may name its model.
    alike = Counter(top[-2:] for top in set(tops))
    telling = {top: _telling_step(top, tops) if alike[top[-2:]] > 1 else -1 for top in tops}
    names = []
    for parts in (file.absolute().relative_to(root).parts for file in files):
        top = next((parts[:n] for n in range(1, len(parts) + 1) if parts[:n] in telling), ())
        kept = {telling.get(top), *(n for n, part in enumerate(top) if look_like_models([part]))}
        names.append(Path(*(part for n, part in enumerate(parts) if n >= len(top) - 2 or n in kept)))
    # Where no one folder tells two files apart, a number does.
    seen: Counter[Path] = Counter()
    for place, name in enumerate(names):
        seen[name] += 1
        names[place] = name if seen[name] == 1 else Path(f"{name.parts[0]} {seen[name]}", *name.parts[1:])
    return names


def _telling_step(top: tuple[str, ...], tops: list[tuple[str, ...]]) -> int:
    """The place of the nearest folder in which a path differs from those that end as it does."""
    alike = [other for other in tops if other[-2:] == top[-2:]]
    back = next(n for n in itertools.count(3) if len({other[-n:] for other in alike}) > 1)
    return len(top) - back


def of_file(name: Path, stems: Counter[str]) -> str:
    """What to call the model of a file that does not say: the file, or its folder if other files have its name."""
    if not name.parent.parts:
        return name.stem
    is_generic = stems[name.stem] > 1 and not look_like_models([name.stem])
    return name.parent.as_posix() if is_generic else name.with_suffix("").as_posix()


def only_row(table: Table) -> list[str]:
    """The cells of a table that has just one row."""
    return [column[0] for column in table.columns] if len(table) == 1 else []


def of_folder(name: Path, root: Path, cells: list[str], crowd: Counter[str]) -> str:
    """The same for a file that is one attempt: the outermost folder, unless that is only the task's."""
    outermost = name.parts[0] if name.parent.parts else name.stem
    is_task = outermost in cells
    return outermost if look_like_models([outermost]) or (crowd[outermost] > 1 and not is_task) else root.name
