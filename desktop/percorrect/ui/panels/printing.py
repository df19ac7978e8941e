"""Printing the Decision page and the ranking."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from percorrect.report.report import Report
from percorrect.ui.state.store import Store


def ask_printer(store: Store, parent: QWidget) -> Callable[[], None] | None:
    """Ask for a printer. Gives the job, for any thread, that prints the pages that the PDF has."""
    # Finding the printers is slow, and most documents are never printed.
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    from percorrect.export import pdf

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    is_accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    document, known = store.document, store.report.analysis
    return (lambda: pdf.draw(Report(document, known), printer, printer.abort)) if is_accepted else None
