"""The buyer's edits of an older table, made again in a newer one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from percorrect.catalog import join
from percorrect.catalog.names import identify
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.document import editing
from percorrect.document.cells import HEADER, renumbered
from percorrect.document.sources import Sheet, Source
from percorrect.document.value import Document
from percorrect.interpret.source import columns_of

# With the names, these say which row is which.
_ROW_ROLES = (Role.AGENT, Role.EFFORT, Role.RUN, Role.TASK, Role.ATTEMPT)


def carry_edits(old: Sheet, new: Sheet, columns: Mapping[int, int], notices: list[Notice]) -> Sheet:
    """`columns` gives the new id of each old column. What cannot be carried over is added to `notices`."""
    cells, size, columns = old.cells, len(old.cells.table), dict(columns)
    present = cells.row_ids()
    deleted, added = np.setdiff1d(np.arange(size), present).tolist(), present[present >= size].tolist()
    edited = sorted({row for own in cells.edits.values() for row in own if HEADER < row < size})
    name = columns_of(old)[2].roles.columns.get(Role.NAME)
    rows = _row_map(old, new, columns, [*edited, *deleted, *added])
    document = Document((Source("", (), (new,)),))
    for column in (own for own in cells.columns if own >= len(cells.table.columns)):
        document, columns[column] = editing.insert_column(document, 0, len(document.sources[0].sheet.cells.columns))
        document = document.with_role(0, columns[column], old.roles[column]) if column in old.roles else document
        document = document.with_filter(0, columns[column], old.where.get(column))
    formulas = {columns[column]: renumbered(formula, columns) for column, formula in cells.formulas.items()}
    document = document.with_sheet(0, cells=replace(document.sources[0].sheet.cells, formulas=formulas))

    def tell(code: Code, row: int, **details: str) -> None:
        label = cells.text(row, name) if name is not None else ""
        notices.append(Notice(Level.CAUTION, code, name=label or f"row {row + 1}", **details))

    texts = {(HEADER, columns[c]): own[HEADER] for c, own in cells.edits.items() if HEADER in own and c in columns}
    for column, own in cells.edits.items():
        for row, text in ((row, text) for row, text in own.items() if HEADER < row < size):
            about = {"column": cells.title(column), "text": text}
            if row not in rows or column not in columns:
                tell(Code.EDIT_HOMELESS, row, **about)
                continue
            was, now = cells.original(row, column), new.cells.original(rows[row], columns[column])
            if now in (was, text) or column == name:
                texts[rows[row], columns[column]] = text
            else:
                tell(Code.EDIT_OUTDATED, row, old=was, new=now, **about)
    for row in added:
        typed = {column: text for column in cells.columns if (text := cells.text(row, column))}
        if row in rows or not typed.keys() <= columns.keys():
            tell(Code.ROW_NOW_LISTED if row in rows else Code.ROW_UNFITTING, row)
        elif typed:
            document, (fresh,) = editing.insert_rows(document, 0, len(document.sources[0].sheet.cells))
            texts |= {(fresh, columns[column]): text for column, text in typed.items()}
    document = editing.set_cells(document, 0, texts)
    document = editing.delete_rows(document, 0, np.array([rows[row] for row in deleted if row in rows], np.intp))
    gone = {moved for column, moved in columns.items() if column not in cells.columns}
    kept = [column for column in document.sources[0].sheet.cells.columns if column not in gone]
    return editing.arrange_columns(document, 0, kept).sources[0].sheet


def _row_map(old: Sheet, new: Sheet, columns: Mapping[int, int], wanted: list[int]) -> dict[int, int]:
    """The new id of each of these rows that is there again, and can be told from its namesakes."""
    _, metric, read = columns_of(old)
    if not wanted or Role.NAME not in read or read.id(Role.NAME) not in columns:
        return {}
    import pandas as pd

    name, table = read.id(Role.NAME), old.cells.table
    keys = [name, *read.holding(*_ROW_ROLES), *read.roles.groupings, *old.pooled, *old.where, *(metric or ())[:1]]
    keys = [column for column in dict.fromkeys(keys) if column in columns]
    added = [row for row in wanted if row >= len(table)]
    before = pd.DataFrame(
        {c: [*table.columns[c].texts(), *(old.cells.text(row, c) for row in added)] for c in columns},
        [*range(len(table)), *added],
        dtype=str,
    )
    after = pd.DataFrame({c: new.cells.table.columns[moved].texts() for c, moved in columns.items()}, dtype=str)
    before[name] = before[name].replace(
        _respelt(
            before.loc[wanted, name].unique().tolist(), before[name].unique().tolist(), after[name].unique().tolist()
        )
    )
    left, right = (
        frame[keys].apply(lambda own: own.str.casefold()).rename_axis("row").reset_index() for frame in (before, after)
    )
    is_repeated = left.duplicated(keys, keep=False).set_axis(left["row"])
    pairs = left[left["row"].isin(wanted)].merge(right, on=keys, suffixes=("", " now"))
    # Among namesakes, a row is the one that it has most cells in common with.
    same = before.loc[pairs["row"]].to_numpy() == after.loc[pairs["row now"]].to_numpy()
    pairs = pairs.assign(same=same.sum(axis=1), repeated=is_repeated[pairs["row"]].to_numpy())
    pairs = pairs[pairs["same"] == pairs.groupby("row")["same"].transform("max")]
    pairs = pairs[~pairs["repeated"] | (pairs["same"] > len(keys)) | (pairs["row"] >= len(table))]
    pairs = pairs.drop_duplicates("row", keep=False).drop_duplicates("row now", keep=False)
    return dict(zip(pairs["row"].tolist(), pairs["row now"].tolist(), strict=True))


def _respelt(wanted: list[str], before: list[str], after: list[str]) -> dict[str, str]:
    """The new spelling of each wanted name that has one. A name that both tables have stands for itself."""
    old, new = ({name.casefold() for name in names} for names in (before, after))
    lost, fresh = (
        [name for name in wanted if name and name.casefold() not in new],
        [name for name in after if name.casefold() not in old],
    )
    if not lost:
        return {}
    matches = join.match_measures(
        list(map(identify, lost)), list(map(identify, fresh)), np.arange(len(fresh), dtype=float)[:, None]
    )
    return {name: fresh[match] for name, match in zip(lost, matches, strict=True) if match >= 0}
