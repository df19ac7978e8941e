"""Workbooks and Parquet."""

import io
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from helpers import about, ranked, read, workbook
from percorrect import formats

DATA = Path(__file__).parent / "data"


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_formats_give_the_scale_and_the_currency(ending):
    """Each file has a sheet of notes, then a title above 0.009 and 0.005 shown as percentages, and costs in euros."""
    report = read((DATA / f"formats.{ending}").read_bytes(), name=f"board.{ending}")
    assert ranked(report) == about({"a": (0.009, 0.125), "4.10": (0.005, 1234.5)})
    assert report.currency == "EUR"
    assert report.document.sources[0].table_names == ["Notes", "Results"]


def test_a_percent_sign_that_is_only_a_suffix_does_not_scale():
    content = workbook([["Model", "Score", "Avg. $"], ["a", 0.9, 1]], {"B2": '0.0"%"'})
    assert ranked(read(content)) == about({"a": (0.009, 1)})


def test_a_stored_number_has_a_decimal_point_whatever_the_text_beside_it():
    content = workbook([["Model", "Score", "Avg. cost"], ["a", "50,5 %", 1.234], ["b", "40,5 %", 987]])
    assert ranked(read(content)) == about({"a": (0.505, 1.234), "b": (0.405, 987)})


def test_merged_cells_name_every_row_that_they_cover():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook([["Model", "Effort", "Acc", "Avg $"], ["a", "low", 50, 1], [None, "high", 60, 2]]))
    )
    book.active.merge_cells("A2:A3")
    book.save(content := io.BytesIO())
    assert ranked(read(content.getvalue())) == about({"a (low)": (0.5, 1), "a (high)": (0.6, 2)})


def test_a_log_in_a_workbook():
    rows = [["model", "task_id", "passed", "cost"], ["a", 1, True, 0.5], ["a", 2, False, 1.5]]
    assert ranked(read(workbook(rows))) == {"a": (0.5, 1)}


def test_a_sheet_for_each_models_attempts():
    book = openpyxl.load_workbook(io.BytesIO(workbook([["task_id", "passed", "cost"], [1, True, 1], [2, False, 1]])))
    book.active.title, book.copy_worksheet(book.active).title = "a", "b"
    book.save(content := io.BytesIO())
    assert ranked(read(content.getvalue())) == {"a": (0.5, 1), "b": (0.5, 1)}


def test_parquet():
    table = pa.table(
        {
            "model": pa.array(["a", "a"]).dictionary_encode(),
            "task_id": [1, 2],
            "result": [{"passed": True, "cost": 1.5}, {"passed": False, "cost": None}],
            "messages": [["hello"], []],
        }
    )
    pyarrow.parquet.write_table(table, content := io.BytesIO())
    assert ranked(read(content.getvalue())) == {"a": (0.5, 1.5)}


def test_parquet_writes_a_time_in_milliseconds_in_full():
    pyarrow.parquet.write_table(pa.table({"time": [1746000000000.25, 1e10, 0.5, 1e300]}), packed := io.BytesIO())
    (table,) = formats.read_bytes(packed.getvalue())
    assert table.columns[0].texts() == ["1746000000000.25", "10000000000", "0.5", "1e+300"]
