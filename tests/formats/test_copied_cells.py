import pytest

from percorrect.export.text import html_table
from percorrect.loading import files


@pytest.mark.parametrize(
    ("shown", "attribute", "read"),
    [
        ("$0.00", 'sdval="0.00449"', "$0.00449"),
        ("81%", 'x:num="0.8133"', "81.33%"),
        ("1.234,6 €", 'sdval="1234.567"', "1234,567 €"),
        ("$1,235", """data-sheets-value='{"1":3,"3":1234.5}'""", "$1234.5"),
        ("4.10", 'sdval="4.1"', "4.10"),
        ("02.01.2027", 'sdval="46389"', "02.01.2027"),
    ],
)
def test_a_spreadsheets_rounded_figure_is_read_in_full(shown, attribute, read):
    html = f"<meta content=LibreOffice><table><tr><td colspan=2>a<td {attribute}>{shown}</table>"
    assert files.copied_text(files.Copied(f"a\t\t{shown}\n", html)) == f"a\t\t{read}\n"


def test_copied_figures_tell_a_spreadsheet_their_values():
    html = "".join(html_table([["4.10", "86.7%", "-$1,234.50", "0,07"]], header=False, text_columns=[0]))
    assert [part.split('"')[0] for part in html.split('sdval="')[1:]] == ["0.867", "-1234.5"]
