"""The Help pages, made from the same declarations as the grid and the menus."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from percorrect import __version__
from percorrect.loading.samples import samples
from percorrect.report import columns, method
from percorrect.report.report import Report
from percorrect.ui.controls.widgets import html_table
from percorrect.ui.shell.commands import COMMANDS

_IN_PLACE = (
    ("Arrows, Home, End, wheel", "Move the slider"),
    ("Page Up, Page Down", "Move the slider to the next winner"),
    ("Type, or F2", "Replace or edit a cell; = starts arithmetic"),
    ("Enter, Tab, Escape", "Keep the edit and move on, or drop it"),
    ("Delete", "Clear the selected cells"),
    ("Ctrl+arrows", "Jump to the edge of the filled cells; with Shift, select"),
    ("Shift+Space, Ctrl+Space", "Select the row or the column"),
    ("Ctrl+click a second row", "Compare two models"),
    ("Menu key", "Today's model, exclude, discount, sort, column roles"),
)


def _method(report: Report) -> str:
    intro = (
        "A model has a success rate <i>p</i> and a cost per task <i>c</i>, and a wrong answer costs you <i>W</i>. "
        "Per correct answer, the all-in cost is (<i>c</i> + (1 − <i>p</i>) <i>W</i>) ÷ <i>p</i>. Per task, it is "
        "<i>c</i> + (1 − <i>p</i>) <i>W</i>. A missing or zero cost is unknown, never free."
    )
    terms = list({output.heading(report): output.explanation for output in columns.COLUMNS}.items())
    limits = "".join(f"<li>{escape(limit)}</li>" for limit in method.LIMITS)
    return f"<h2>Method</h2><p>{intro}</p><h3>Limits</h3><ul>{limits}</ul><h3>Columns</h3>{html_table(terms)}"


def _shortcuts(_: Report) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (c.shortcuts()[0].toString(native), c.title.replace("&", "").rstrip("…")) for c in COMMANDS if c.shortcuts()
    ]
    return f"<h2>Keyboard shortcuts</h2>{html_table([*keys, *_IN_PLACE])}"


def _about(_: Report) -> str:
    return (
        f"<h2>percorrect {__version__}</h2><p>Rank AI models by what a correct answer costs. MIT licence. "
        "It never uses the network. List prices come from the genai-prices package.</p>"
        f"<h3>Samples</h3>{html_table([(sample.title, sample.credit) for sample in samples()])}"
    )


def show(page: str, report: Report, parent: QWidget) -> None:
    """Open "method", "shortcuts" or "about" beside the window."""
    dialog, text = QDialog(parent), QTextBrowser()
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("percorrect help")
    text.setAccessibleName("Help")
    text.document().setDocumentMargin(16)
    text.setHtml({"method": _method, "shortcuts": _shortcuts, "about": _about}[page](report))
    layout = QVBoxLayout(dialog)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(text)
    dialog.resize(720, 560)
    dialog.show()
