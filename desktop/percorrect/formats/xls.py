"""The formats and merged cells of an Excel 97 workbook's sheets."""

import io

import xlrd

from percorrect.core.errors import InputError
from percorrect.formats import number_formats
from percorrect.formats.sheet_facts import Facts, Merge, gather_signs


def sheets(data: bytes) -> dict[str, Facts]:
    """The facts of each sheet. The format itself keeps a sheet within the limits."""
    found = {}
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
        styles = [number_formats.sign_of(book.format_map[style.format_key].format_str or "") for style in book.xf_list]
        for sheet in book.sheets():
            signs = gather_signs(
                (row, column, sign)
                for row in range(sheet.nrows)
                for column in range(sheet.ncols)
                if (sign := styles[sheet.cell_xf_index(row, column)])
            )
            merges = [Merge(left, range(top, end)) for top, end, left, _ in sheet.merged_cells]
            found[sheet.name] = Facts(signs.copy, merges)
    except Exception as error:  # xlrd has no one error type for a damaged file
        raise InputError("It is not a readable workbook: it is damaged, cut off or protected by a password.") from error
    return found
