"""Every command as a record: what it is called, its keys, when it is enabled and what it does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

if TYPE_CHECKING:
    from percorrect.ui.shell.controller import Controller

_KEY = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    """`needs` names a state in `Controller.states`. A standard key brings each platform's own."""

    name: str
    title: str
    run: Callable[[Controller], object]
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    needs: str = ""

    def shortcuts(self) -> list[QKeySequence]:
        """The key sequences on this platform."""
        found = [QKeySequence.keyBindings(key) if isinstance(key, _KEY) else [QKeySequence(key)] for key in self.keys]
        return list({sequence.toString(): sequence for group in found for sequence in group}.values())


COMMANDS = (
    Command("new", "&New", lambda c: c.documents.new(), (_KEY.New,)),
    Command("new_window", "New &window", lambda c: c.window.open(), ("Ctrl+Shift+N",)),
    Command("open", "&Open…", lambda c: c.documents.open(c.ask_files()), (_KEY.Open,)),
    Command("open_folder", "Open a &folder of runs…", lambda c: c.documents.open(c.ask_folder()), ("Ctrl+Shift+O",)),
    Command("add", "A&ppend a file…", lambda c: c.documents.add(c.ask_files()), needs="document"),
    Command("save", "&Save", lambda c: c.documents.save(), (_KEY.Save,), "document"),
    Command("save_as", "Save &as…", lambda c: c.documents.save_as(), (_KEY.SaveAs, "Ctrl+Shift+S"), "document"),
    Command("export", "Export to &Excel…", lambda c: c.documents.export(".xlsx"), ("Ctrl+E",), "ranking"),
    Command("export_csv", "&CSV…", lambda c: c.documents.export(".csv"), needs="ranking"),
    Command("export_markdown", "&Markdown…", lambda c: c.documents.export(".md"), needs="ranking"),
    Command("export_json", "&JSON…", lambda c: c.documents.export(".json"), needs="ranking"),
    Command("copy_chart", "Copy the c&hart", lambda c: c.workspace.charts.copy(), needs="ranking"),
    Command("chart_png", "Chart as &PNG…", lambda c: c.workspace.charts.save(".png"), needs="ranking"),
    Command("chart_svg", "Chart as &SVG…", lambda c: c.workspace.charts.save(".svg"), needs="ranking"),
    Command("close", "&Close", lambda c: c.window.close(), (_KEY.Close,)),
    Command("quit", "&Quit", lambda c: c.window.close_all(), (_KEY.Quit, "Ctrl+Q")),
    Command("undo", "&Undo", lambda c: c.store.undo(), (_KEY.Undo,), "undo"),
    Command("redo", "&Redo", lambda c: c.store.redo(), (_KEY.Redo, "Ctrl+Y"), "redo"),
    Command("cut", "Cu&t", lambda c: c.cut(), (_KEY.Cut,), "document"),
    Command("copy", "&Copy", lambda c: c.copy(), (_KEY.Copy,), "document"),
    Command("copy_ranking", "Copy the &whole ranking", lambda c: c.copy_ranking(), ("Ctrl+Shift+C",), "document"),
    Command("paste", "&Paste", lambda c: c.paste(), (_KEY.Paste,)),
    Command("paste_table", "Paste as a t&able", lambda c: c.paste(as_table=True), ("Ctrl+Shift+V",)),
    Command("fill_down", "Fill &down", lambda c: c.sheets.view.fill_down(), ("Ctrl+D",), "document"),
    Command("insert_rows", "&Insert rows", lambda c: c.sheets.insert_rows(), ("Ctrl++", "Ctrl+="), "document"),
    Command("delete_rows", "De&lete rows", lambda c: c.sheets.delete_rows(), ("Ctrl+-",), "document"),
    Command("insert_column", "Insert a c&olumn", lambda c: c.sheets.insert_column(), needs="data"),
    Command("delete_columns", "Delete colu&mns", lambda c: c.sheets.delete_columns(), needs="data"),
    Command("find", "&Find…", lambda c: c.sheets.start_find(), (_KEY.Find,), "document"),
    Command("find_next", "Find &next", lambda c: c.sheets.find_next(), (_KEY.FindNext,), "document"),
    Command(
        "ranking", "&Ranking sheet", lambda c: c.sheets.tabs.setCurrentIndex(0), ("Ctrl+1", "Ctrl+PgUp"), "document"
    ),
    Command("data", "&Data sheet", lambda c: c.sheets.tabs.setCurrentIndex(1), ("Ctrl+2", "Ctrl+PgDown"), "document"),
    Command(
        "amount", "Type the &wrong-answer cost", lambda c: c.workspace.top.amount.setFocus(), ("Ctrl+K",), "ranking"
    ),
    Command("filter", "Filter &models", lambda c: c.window.filter.setFocus(), ("Ctrl+L",), "document"),
    Command("next_pane", "&Next pane", lambda c: c.workspace.next_pane(), ("F6",), "document"),
    Command("assumptions", "&Assumptions", lambda c: c.show_assumptions(), ("Ctrl+,",), "document"),
    Command("prices", "Token &prices…", lambda c: c.workspace.show_view("prices"), needs="tokens"),
    Command("chains", "C&hains…", lambda c: c.workspace.show_view("chains"), needs="tasks"),
    Command("method", "&Method", lambda c: c.show_help("method"), (_KEY.HelpContents,)),
    Command("shortcuts", "&Keyboard shortcuts", lambda c: c.show_help("shortcuts")),
    Command("about", "&About percorrect", lambda c: c.show_help("about")),
)

# Command names. None is a separator, and a name with a capital letter is a submenu.
MENUS: dict[str, tuple[str | None, ...]] = {
    "&File": (
        *("new", "new_window", "open", "open_folder", "add", "&Recent", "Sa&mples", None),
        *("save", "save_as", "&Export", None, "close", "quit"),
    ),
    "&Edit": (
        *("undo", "redo", None, "cut", "copy", "copy_ranking", "paste", "paste_table", "fill_down", None),
        *(
            "insert_rows",
            "delete_rows",
            "insert_column",
            "delete_columns",
            "&Selected models",
            None,
            "find",
            "find_next",
        ),
    ),
    "&View": (
        *("ranking", "data", "&Columns", "&Filter by a column", None),
        *("assumptions", "prices", "chains", None, "amount", "filter", "next_pane", None, "&Theme"),
    ),
    "&Help": ("method", "shortcuts", "about"),
}
EXPORT_MENU = ("export", "export_csv", "export_markdown", "export_json", None, "copy_chart", "chart_png", "chart_svg")
