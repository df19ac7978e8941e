"""XlsxWriter's worksheet, with its own way of writing a formula."""

from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell_fast
from xlsxwriter.worksheet import CellFormulaTuple, Worksheet


class FormulaSheet(Worksheet):  # type: ignore[misc]
    """XlsxWriter searches each formula for newer functions, which none here has, and that takes a third of an export.

    It would also store a result of "" as a number, and a model called #N/A as an error.
    """

    def put_formula(self, row: int, column: int, formula: str, format: Any, value: str | float) -> None:
        """Write a formula with its result, on a sheet that is held in memory. One in braces is an array formula."""
        self._check_dimensions(row, column)
        self.table[row][column] = CellFormulaTuple(formula, format, value)

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        if type(cell) is not CellFormulaTuple:
            super()._write_cell(row, column, cell)
            return
        formula, format, value = cell
        kind, style = "", f' s="{format._get_xf_index()}"' if format else ""
        if isinstance(value, str):
            kind, value = ' t="str"', _escaped(self._escape_control_characters(value) if "_x" in value else value)
        elif isinstance(value, bool):
            kind, value = ' t="b"', int(value)
        address = xl_rowcol_to_cell_fast(row, column)
        array, formula = (f' t="array" ref="{address}"', formula[1:-1]) if formula[0] == "{" else ("", formula)
        self.fh.write(f'<c r="{address}"{style}{kind}><f{array}>{_escaped(formula)}</f><v>{value}</v></c>')


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
