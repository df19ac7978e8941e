"""A column in pieces that share their texts behaves as the list of its cells."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from percorrect.core import arrays, pieces, table
from percorrect.core.reasons import Reason, Why
from percorrect.core.table import Column

TEXTS = st.sampled_from(["", "1", "2.5", "a", "a,b", " é ", "secret"])
PARTS = st.lists(st.tuples(st.lists(TEXTS, max_size=12), st.booleans()), min_size=1, max_size=4)


@pytest.fixture(autouse=True, scope="module")
def _short_pieces():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "FEW", 3)
        yield


def built(parts):
    def part(cells, is_shared):
        return Column.of_arrow(pa.array(cells, pa.string()).dictionary_encode()) if is_shared else Column.of(cells)

    return Column.concat([part(*own) for own in parts]), [cell for cells, _ in parts for cell in cells]


def check(column, cells):
    assert column.texts() == cells == [column[row] for row in range(len(column))]
    assert column.chunks(2, 15).to_pylist() == cells[2:15]
    codes, distinct = column.coded
    assert distinct.texts() == list(dict.fromkeys(cells))
    assert [distinct[code] for code in codes] == cells
    assert set(column.pooled().texts()) == set(cells)
    assert column.pooled().take(column.pooled_at(np.arange(len(cells)))).texts() == cells
    assert column.filled.tolist() == [bool(cell) for cell in cells]
    assert column.contains(",") == ("a,b" in cells)
    assert column.trimmed().texts() == [cell.strip() for cell in cells]
    assert column.test("starts_with", "a").tolist() == [cell.startswith("a") for cell in cells]
    assert column.test("equal", Column.of(cells[::-1]).array).tolist() == list(map(str.__eq__, cells, cells[::-1]))
    assert column.rewritten("^a", str.upper).texts() == [c.upper() if c.startswith("a") else c for c in cells]
    numbers = column.floats()
    assert numbers.tolist() == list(map(float, cells)) if set(cells) <= {"1", "2.5"} else numbers is None


@settings(max_examples=150)
@given(PARTS, st.data())
def test_taking_and_putting(parts, data):
    column, cells = built(parts)
    for _ in range(3):
        check(column, cells)
        rows = data.draw(st.lists(st.integers(0, len(cells) - 1), max_size=20)) if cells else []
        act = data.draw(st.sampled_from(["take", "filter", "slice", "put"]))
        if act == "put":
            new = {row: data.draw(TEXTS) for row in rows}
            column = column.put(np.array(list(new), np.intp), Column.of(new.values()))
            cells = [new.get(row, cell) for row, cell in enumerate(cells)]
        else:
            rows = sorted(set(rows)) if act == "filter" else rows
            rows = list(range(min(rows), max(rows))) if act == "slice" and rows else rows
            column, cells = column.take(np.array(rows, np.intp)), [cells[row] for row in rows]
    check(column, cells)


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 30_000, 2**31 - 1])] * 3), min_size=1, max_size=30))
def test_rows_sort_by_their_codes_whatever_their_size(rows):
    key = arrays.combined(*np.array(rows, np.int32).T)
    assert np.arange(len(rows))[arrays.stable_order(key)].tolist() == sorted(range(len(rows)), key=rows.__getitem__)


@pytest.mark.parametrize("unset", [[], [0], [0, 1, 69_999], [5], slice(None)])
def test_the_rows_of_a_long_mask(unset):
    mask = np.ones(70_000, bool)
    mask[unset] = False
    assert np.array_equal(arrays.rows_where(mask), np.flatnonzero(mask))


def test_only_none_is_not_given():
    assert arrays.is_given(table.texts([None, "", 0, None, ()])[::-1]).tolist() == [True, False, True, True, False]


def test_reasons_about_different_cells_do_not_share_a_hash():
    """If they did, a column of unreadable cells would take the square of its length to word."""
    reasons = [Reason(Why.BAD_CELL, problem=Reason(Why.NOT_A_NUMBER, cell=f"ask {n}")) for n in [*range(100), 0]]
    assert len(set(map(hash, reasons))) == len(set(reasons)) == 100
