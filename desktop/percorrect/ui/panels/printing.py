"""Printing the Decision page and the ranking."""

from PySide6.QtWidgets import QDialog, QWidget

from percorrect.core.errors import InputError
from percorrect.report.report import Report
from percorrect.ui.state.store import Store


def ask_to_print(store: Store, parent: QWidget) -> None:
    """Ask for a printer, and print the pages that the PDF has."""
    # Finding the printers is slow, and most documents are never printed.
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    from percorrect.export import pdf

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    try:
        if dialog.exec() == QDialog.DialogCode.Accepted:
            pdf.draw(Report(store.document, store.report.analysis), printer)
    except InputError as error:
        store.failed.emit(str(error))
    finally:
        dialog.deleteLater()
