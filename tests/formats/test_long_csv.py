import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from percorrect import formats

notes = st.sampled_from(["plain", "a,b", 'say "hi"', "two\nlines", "", None])


@settings(max_examples=40)
@given(st.lists(notes, min_size=1, max_size=40), st.integers(1, 120), st.sampled_from(["\n", "\r\n"]))
def test_reading_piece_by_piece_gives_the_rows_that_were_written(tail, piece, line_end):
    rows = [[f"m{n}", str(n), *([] if note is None else [note])] for n, note in enumerate(["plain"] * 200 + tail)]
    csv.writer(text := io.StringIO(), lineterminator=line_end).writerows([["Model", "Score", "Note"], *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(formats.text, "_PIECE", piece)
        (table,) = formats.read_text(text.getvalue())
    assert [column.texts() for column in table.columns] == [[[*row, ""][place] for row in rows] for place in range(3)]
