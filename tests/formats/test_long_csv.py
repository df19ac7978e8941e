import csv
import hashlib
import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from percorrect import formats
from percorrect.core.content import OnDisk
from percorrect.core.errors import InputError
from percorrect.formats import delimited
from percorrect.loading import files, reading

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


@pytest.fixture
def short_pieces(monkeypatch):
    monkeypatch.setattr(formats.text, "_PIECE", 500)
    monkeypatch.setattr(reading, "LARGE", 500)


LONG = "Model,Accuracy,Cost per task\n" + "".join(f"modèle {n},{n % 90 + 1}%,€{n + 1}\n" for n in range(400))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_that_is_read_from_the_disk_in_pieces(short_pieces, tmp_path, encoding, line_end):
    (path := tmp_path / "a.csv").write_bytes(data := LONG.replace("\n", line_end).encode(encoding))
    (source,) = files.open_paths([path]).sources
    assert source.sheet.cells.table.columns[0].texts() == [f"modèle {n}" for n in range(400)]
    assert source.files[0].sha256 == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize(
    ("written", "name"),
    [("mode\u0300le".encode(), "modèle"), (b"mod\xffle", "mod\ufffdle"), (b'5" disk', '5" disk'), (b' "a"', "a")],
)
def test_an_odd_cell_far_down(short_pieces, written, name):
    text = formats.text.Text(LONG.encode().replace("modèle 300".encode(), written))
    (table,) = delimited.read(text)
    assert table.columns[0].texts()[299:302] == ["modèle 299", name, "modèle 301"]


def test_a_quotation_mark_far_down_that_is_never_closed(short_pieces):
    with pytest.raises(InputError, match="Row 302 opens a quotation mark"):
        formats.read_text(LONG.replace("modèle 300", '"modèle 300'))


def test_a_file_that_shrinks_while_it_is_read():
    with pytest.raises(InputError, match="got shorter"):
        formats.read_bytes(OnDisk(io.BytesIO(LONG.encode()), len(LONG.encode()) + 1))


@pytest.mark.parametrize("piece", range(300, 330))
def test_a_stray_quotation_mark_among_cells_of_several_lines(monkeypatch, piece):
    monkeypatch.setattr(formats.text, "_PIECE", piece)
    answers = ['27" screen' if n % 7 == 3 else '"first\nsecond,2,b\nthird,3,c"' for n in range(260)]
    text = "Model,Score,Answer\n" + "".join(f"m{n},{n},{answer}\n" for n, answer in enumerate(answers))
    assert formats.read_text(text)[0].columns[0].texts() == [f"m{n}" for n in range(260)]


def test_most_lines_can_be_inside_cells():
    text = "Model,Score,Answer\n" + "".join(f'm{n},{n},"one\ntwo\nthree\nfour"\n' for n in range(400))
    assert formats.read_text(text)[0].columns[2].texts() == ["one\ntwo\nthree\nfour"] * 400


def test_a_prompt_with_loose_accents_has_one_spelling_throughout(short_pieces):
    prompt = "Résume ce texte. " * 40
    rows = "".join(f"m{n},{n},{unicodedata.normalize('NFD', prompt)}\n" for n in range(230))
    assert set(formats.read_text(f"Model,Score,Prompt\n{rows}")[0].columns[2].texts()) == {prompt.strip()}
