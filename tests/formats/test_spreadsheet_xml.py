"""Cells copied from Excel for Windows, whose XML holds the figures that its text rounds."""

import pytest

from helpers import about, ranked, read
from percorrect.formats.copied_cells import from_spreadsheet_xml

SS = "urn:schemas-microsoft-com:office:spreadsheet"
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


def clipboard(table: str, code: str = "General") -> bytes:
    """A copy in which the style "own" inherits the format `code`."""
    return (
        f'<?xml version="1.0"?>\r\n<?mso-application progid="Excel.Sheet"?>\r\n<Workbook xmlns="{SS}" xmlns:ss="{SS}">'
        '<Styles><Style ss:ID="Default"><NumberFormat/></Style>'
        '<Style ss:ID="share"><NumberFormat ss:Format="Percent"/></Style>'
        f"<Style ss:ID='base'><NumberFormat ss:Format='{code}'/></Style>"
        '<Style ss:ID="own" ss:Parent="base"><Font ss:Bold="1"/></Style></Styles>'
        f'<Worksheet ss:Name="Sheet1"><Table>{table}</Table></Worksheet></Workbook>\r\n\0'
    ).encode()


def cell(value: str | float, attributes: str = 'ss:StyleID="own"') -> str:
    kind = "String" if isinstance(value, str) else "Number"
    return f'<Cell {attributes}><Data ss:Type="{kind}">{value}</Data></Cell>'


def row(*cells: str, attributes: str = "") -> str:
    return f"<Row {attributes}>{''.join(cells)}</Row>"


@pytest.mark.parametrize(
    ("shown", "stored", "code", "in_full"),
    [
        ("$0.01", 0.0051000000000000004, "Currency", "$0.0051"),
        ("$0.00 ", 0.0044, ACCOUNTING, "$0.0044 "),
        ("$.00", 0.0044, "$#.00", "$0.0044"),
        ("($0.01)", -0.0051, ACCOUNTING, "($0.0051)"),
        (" $ -   ", 0.0044, ACCOUNTING, "$0.0044"),
        ("####", 1234.5, "0.00 [$€-407]", "1234.5 €"),
        ("####", -2.5, "0.00", "-2.5"),
        ("##", 0.8133, "Percent", "81.33 %"),
        ("81%", 0.8133, "0%", "81.33%"),
        ("0%", 0.4, '0"%"', "0.4%"),
        ("1.234,57 €", 1234.567, "Currency", "1234,567 €"),
        ("$1.2K", 1234.5, '$0.0,"K"', "$1.2345K"),
        ("5E-03", 0.0051, "General", "0.0051"),
        ("4.10", 4.1, "0.00", "4.10"),
        ("1/3", 1 / 3, "# ?/?", "1/3"),
        ("$7.00", 0.5, "Currency", "$7.00"),
    ],
)
def test_a_figure_in_full(shown, stored, code, in_full):
    xml = clipboard(row(cell("a"), cell(stored)), code)
    assert from_spreadsheet_xml(xml, f"a\t{shown}\n") == f"a\t{in_full}\n"


def test_a_hidden_figure_takes_the_sign_and_the_decimal_mark_of_the_others():
    xml = clipboard(row(cell(0.5)) + row(cell(1234.5)), "Currency")
    assert from_spreadsheet_xml(xml, "0,50 €\r\n####\r\n") == "0,50 €\n1234,5 €\n"


def test_a_board_with_gaps_merges_and_rich_text():
    rich = (
        '<Cell ss:MergeDown="1"><ss:Data ss:Type="String" xmlns="http://www.w3.org/TR/REC-html40"><B>a</B>&#10;1'
        "</ss:Data><Comment><ss:Data>check</ss:Data></Comment></Cell>"
    )
    day = '<Cell><Data ss:Type="DateTime">2026-03-01T00:00:00.000</Data></Cell>'
    xml = clipboard(
        '<Column ss:Index="3" ss:StyleID="share"/>'
        + row(cell("Name", 'ss:MergeAcross="1"'), cell("Score"), cell("Date"))
        + row(rich, cell(0.8133, 'ss:Index="3"'), day, attributes='ss:Index="3"')
        + row(cell(0.504, 'ss:Index="3"'), day)
    )
    text = 'Name\t\tScore\tDate\r\n\t\t\t\r\n"a\n1"\t\t81%\t1-Mar\r\n\t\t50%\t#####\r\n'
    expected = 'Name\t\tScore\tDate\n\t\t\t\n"a\n1"\t\t81.33%\t1-Mar\n\t\t50.4%\t2026-03-01\n'
    assert from_spreadsheet_xml(xml, text) == expected


def test_a_hidden_row_that_the_text_leaves_out():
    xml = clipboard(row(cell("a"), cell(0.001), attributes='ss:Hidden="1"') + row(cell("b"), cell(0.004)))
    assert from_spreadsheet_xml(xml, "b\t0.00\n") == "b\t0.004\n"


def test_costs_below_a_cent_are_ranked():
    header = row(cell("Model"), cell("Accuracy"), cell("Cost per task"))
    costs = {"a": 0.0051, "b": 0.000044}
    body = "".join(row(cell(name), cell(0.5, 'ss:StyleID="share"'), cell(cost)) for name, cost in costs.items())
    text = "Model\tAccuracy\tCost per task\r\na\t50%\t$0.01\r\nb\t50%\t$0.00\r\n"
    in_full = from_spreadsheet_xml(clipboard(header + body, "Currency"), text)
    assert ranked(read(in_full)) == about({name: (0.5, cost) for name, cost in costs.items()})


@pytest.mark.parametrize(
    "xml",
    [
        pytest.param(b"", id="empty"),
        pytest.param(b"<html/>", id="other XML"),
        pytest.param(clipboard(row(cell("a"), cell(0.004)))[:-30], id="cut off"),
        pytest.param(clipboard(row(cell("b"), cell(0.004))), id="other cells"),
        pytest.param(clipboard(row(cell("a"), cell(0.004, 'ss:Index="9"'))), id="wider"),
        pytest.param(clipboard(row(cell("a"), cell(0.004, 'ss:Index="x"'))), id="bad index"),
        pytest.param(clipboard(row(cell("a"), cell(float("nan")))), id="no number"),
        pytest.param(
            clipboard(row(cell("&e;"), cell(0.004))).replace(b"<Workbook", b'<!DOCTYPE d [<!ENTITY e "a">]><Workbook'),
            id="entities",
        ),
    ],
)
def test_unusable_xml_leaves_the_text_alone(xml):
    assert from_spreadsheet_xml(xml, "a\t0.00\r\n") == "a\t0.00\r\n"
