"""Workbooks as other programs write them: the same cells in other XML."""

import io
import zipfile

import openpyxl
import pytest

from helpers import workbook
from percorrect import formats
from percorrect.core.errors import InputError
from percorrect.formats import number_formats, spreadsheet, xlsx_cells

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
BOARD = [["Model", "Score", "Cost"], ["a", 0.5, 2]]
# With these formats, the first style after the plain one is a percentage, and the second is euros.
STYLED = workbook(BOARD, {"B2": "0.0%", "C2": "0.00 [$€-407]"})
HEAD = "".join(f'<c t="inlineStr"><is><t>{header}</t></is></c>' for header in BOARD[0])
NAME = '<c t="inlineStr"><is><t>a</t></is></c>'


def columns(data: bytes) -> dict[str, list[str]]:
    (table,) = formats.read_bytes(data, "a.xlsx")
    return {header: column.texts() for header, column in zip(table.headers, table.columns, strict=True)}


def zipped(parts: dict[str, bytes | str]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def with_rows(rows: str, prefix: str = "") -> bytes:
    """The styled workbook, with this XML for its rows."""
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'
    if prefix:
        sheet = sheet.replace("<", f"<{prefix}:").replace(f"<{prefix}:/", f"</{prefix}:")
        sheet = sheet.replace("xmlns", f"xmlns:{prefix}")
    with zipfile.ZipFile(io.BytesIO(STYLED)) as book:
        return zipped({name: book.read(name) for name in book.namelist()} | {"xl/worksheets/sheet1.xml": sheet})


def saved(book: openpyxl.Workbook) -> bytes:
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("prefix", ["", "x"])
@pytest.mark.parametrize(
    "cells",
    [
        '<c r="B2" s="1"><v>0.5</v></c><c r="C2" s="2"><v>2</v></c>',
        '<c s="1" t="n" r="B2"><v>0.5</v></c><c t="n" s="2" r="C2"><v>2</v></c>',
        "<c r='B2' s='1'><v>0.5</v></c>\n<c\n  r='C2'\n  s='2'><v>2</v></c>",
        '<c s="1"><v>0.5</v></c><c s="2"><v>2</v></c>',
        '<c r="B2" s="1"><v>0.5</v></c><c s="2"><f>1+1</f><v>2</v></c><c r="XFD2" s="2"/>',
    ],
)
def test_formats_are_found_however_the_xml_is_spelled(cells, prefix):
    data = with_rows(f"<row>{HEAD}</row><row>{NAME}{cells}</row>", prefix)
    assert columns(data) == {"Model": ["a"], "Score": ["50%"], "Cost": ["2 €"]}


@pytest.mark.parametrize("block", [1, 13, 1000])
def test_a_table_away_from_the_corner_keeps_its_formats_in_every_block(monkeypatch, block):
    monkeypatch.setattr(spreadsheet, "_BLOCK_CELLS", block)
    rows = [[], [], *([None, None, *row] for row in [BOARD[0], *([f"m{n}", n / 10, n] for n in range(1, 6))])]
    assert columns(workbook(rows, {"D4": "0%", "E8": "0 [$€-407]"})) == {
        "Model": ["m1", "m2", "m3", "m4", "m5"],
        "Score": ["10%", "0.2", "0.3", "0.4", "0.5"],
        "Cost": ["1", "2", "3", "4", "5 €"],
    }


def test_rows_without_numbers_keep_their_places_in_a_long_sheet(monkeypatch):
    monkeypatch.setattr(xlsx_cells, "_BATCH_BYTES", 300)
    rows = "".join(f'<row>{NAME}<c><v>1</v></c><c s="{2 * (n % 3 == 0)}"><v>2</v></c></row>' for n in range(30))
    assert columns(with_rows(f'<row r="5">{HEAD}</row>{rows}'))["Cost"] == ["2 €", "2", "2"] * 10


@pytest.mark.parametrize(
    ("code", "sign"),
    [
        ("General", ""),
        ("0.0%", number_formats.SCALED_PERCENT),
        ('0.0"%"', "%"),
        ("[Red]0.00", ""),
        ("[$-409]0.00", ""),
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$"),
        ("#,##0.00\\ _€", ""),
        ("#,##0.00\\ \\z\\ł", "zł"),
        ('0.00"元"', "元"),
        ('"HK$"0.00', "HK$"),
        ("[$THB] 0.00", "THB"),
        ('0.0 "percent"', ""),
    ],
)
def test_the_sign_of_a_format(code, sign):
    assert number_formats.sign_of(code) == sign


def test_a_flag_is_not_the_figure_one():
    assert columns(workbook([["Model", "Result"], ["a", True], ["b", 1]]))["Result"] == ["true", "1"]


@pytest.mark.parametrize(
    "rows",
    [
        '<row r="1048576"><c r="AZ1048576" t="inlineStr"><is><t>x</t></is></c></row>',
        '<row r="1048576"><c r="Z1048576"><v>1</v></c></row>',
        '<row r="1048576"><c><v>1</v></c></row>',
        '<row r="900"><c r="XFD900"><v>1</v></c><c r="AA900"><v>1</v></c></row>',
    ],
)
def test_a_far_cell_is_refused_before_the_grid_is_built(rows):
    with pytest.raises(InputError, match="nearly empty"):
        columns(with_rows(f"<row>{HEAD}</row>{rows}"))


def test_a_wide_sheet_does_not_get_the_others_refused():
    book = openpyxl.load_workbook(io.BytesIO(STYLED))
    book.create_sheet("Embeddings", 0).append(range(2_500))
    assert columns(saved(book))["Cost"] == ["2 €"]
    book["Sheet"].delete_rows(2)
    with pytest.raises(InputError, match="2,000 columns"):
        columns(saved(book))


def test_a_stray_cell_far_to_the_right_does_not_make_a_sheet_too_wide():
    book = openpyxl.load_workbook(io.BytesIO(STYLED))
    book.active["XFD2"] = "x"
    assert columns(saved(book))["Cost"] == ["2 €"]


def test_an_ods_cell_that_is_merged_or_has_a_comment():
    def words(text, span=1):
        return (
            f'<table:table-cell office:value-type="string" table:number-rows-spanned="{span}">'
            f"<text:p>{text}</text:p></table:table-cell>"
        )

    figure = (
        '<table:table-cell office:value-type="float" office:value="2">'
        "<office:annotation><text:p>was €3</text:p></office:annotation><text:p>2</text:p></table:table-cell>"
    )
    rows = [words("Model") + words("Cost"), words("a", span=2) + figure, "<table:covered-table-cell/>" + figure]
    spaces = (f'xmlns:{own}="urn:oasis:names:tc:opendocument:xmlns:{own}:1.0"' for own in ("office", "table", "text"))
    content = (
        f'<office:document-content {" ".join(spaces)}><office:body><office:spreadsheet><table:table table:name="S">'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    assert columns(zipped(parts | {"content.xml": content})) == {"Model": ["a", "a"], "Cost": ["2", "2"]}


@pytest.mark.parametrize("in_euros", ["C2 C3 C4 C5", "C2 C3 B4 C5", "C2 C3 C4 C5 B5", "C3"])
@pytest.mark.parametrize("batch", [1, 150, 10_000])
def test_each_cell_has_its_own_format(monkeypatch, in_euros, batch):
    monkeypatch.setattr(xlsx_cells, "_BATCH_BYTES", batch)
    found = columns(workbook([BOARD[0], *[["a", 1, 1]] * 4], dict.fromkeys(in_euros.split(), "0 [$€]")))
    for letter, header in (("B", "Score"), ("C", "Cost")):
        assert found[header] == ["1 €" if f"{letter}{row}" in in_euros else "1" for row in range(2, 6)]
