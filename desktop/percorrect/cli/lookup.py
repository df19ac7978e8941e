"""Finding what an option's words name."""

from collections.abc import Callable, Hashable, Sequence

from percorrect.core.errors import InputError
from percorrect.core.figures import listing
from percorrect.document.sources import Source
from percorrect.document.value import Document
from percorrect.interpret.columns import metrics
from percorrect.interpret.columns.grid import Grid
from percorrect.interpret.values import headers


def find(option: str, wanted: str, names: Sequence[str], same: Callable[[int], Hashable] = lambda index: index) -> int:
    """The index of the name meant: the same name, or else the only one that ends in it or holds it.

    Names for which `same` agrees count as one.
    """
    folded = wanted.casefold()
    for fits in (
        lambda name: name == wanted,
        lambda name: name.casefold() == folded,
        lambda name: name.casefold().startswith(f"{folded} ["),
        lambda name: name.casefold().endswith((f"/{folded}", f":{folded}")),
        lambda name: folded in name.casefold(),
    ):
        found = [index for index, name in enumerate(names) if fits(name)]
        if len(found) == 1 or len(set(map(same, found[:8]))) == 1:
            return found[0]
        if found:
            raise InputError(f"{option}: “{wanted}” could be {listing([names[index] for index in found], 8)}.")
    raise InputError(f"{option}: nothing is called “{wanted}”. There are {listing(names, 12)}.")


def columns(header: str, document: Document) -> list[tuple[int, int]]:
    """Each source that has a column with this header or position, and the column's id."""
    found = []
    for index, source in enumerate(document.sources):
        titles = titles_of(source)
        for spell in (str, str.casefold, headers.words, lambda title: headers.words(headers.last_level(title))):
            if fitting := [column for column, title in titles.items() if spell(title) == spell(header) != ""]:
                found.append((index, fitting[0]))
                break
        else:
            if header.isdecimal() and 1 <= int(header) <= len(titles) and source.beside is None:
                found.append((index, list(titles)[int(header) - 1]))
    return found


def some_columns(option: str, header: str, document: Document) -> list[tuple[int, int]]:
    """The same, of which there must be one."""
    if not (found := columns(header, document)):
        titles = [title for source in document.sources for title in titles_of(source).values()]
        raise InputError(f"{option}: there is no column “{header}”. The columns are {listing(titles, 20)}.")
    return found


def titles_of(source: Source) -> dict[int, str]:
    """The titles of a source's columns as they are read, and then of any that reshaping took apart."""
    grid = Grid.of(source.sheet.cells)
    long = metrics.find(grid, source.sheet)
    shaped = metrics.pivot(grid, source.sheet, *long) if long else grid
    return {column: own.title(column) for own in (shaped, grid) for column in own.titles}
