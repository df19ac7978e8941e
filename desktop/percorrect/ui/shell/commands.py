"""Every command as a record: what it is called, its keys and when it is enabled. The controller carries it out."""

from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

_KEY = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    """`needs` names a state in `Controller.states`. A standard key brings each platform's own."""

    name: str
    title: str
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    needs: str = ""

    def shortcuts(self) -> list[QKeySequence]:
        """The key sequences on this platform."""
        found = [QKeySequence.keyBindings(key) if isinstance(key, _KEY) else [QKeySequence(key)] for key in self.keys]
        return list({sequence.toString(): sequence for group in found for sequence in group}.values())


COMMANDS = (
    Command("new", "&New", (_KEY.New,)),
    Command("new_window", "New &window", ("Ctrl+Shift+N",)),
    Command("open", "&Open…", (_KEY.Open,)),
    Command("open_folder", "Open a &folder of runs…", ("Ctrl+Shift+O",)),
    Command("add", "A&ppend a file…", needs="document"),
    Command("update", "&Update from a file…", needs="document"),
    Command("save", "&Save", (_KEY.Save,), "document"),
    Command("save_as", "Save &as…", (_KEY.SaveAs, "Ctrl+Shift+S"), "document"),
    Command("export", "Export to &Excel…", ("Ctrl+E",), "ranking"),
    Command("export_pdf", "Export to P&DF…", needs="ranking"),
    Command("cover", "&Title and sources…", needs="document"),
    Command("print", "&Print…", (_KEY.Print,), "ranking"),
    Command("export_csv", "&CSV…", needs="ranking"),
    Command("export_markdown", "&Markdown…", needs="ranking"),
    Command("export_json", "&JSON…", needs="ranking"),
    Command("copy_chart", "Copy the c&hart", needs="verdict"),
    Command("chart_png", "Chart as &PNG…", needs="verdict"),
    Command("chart_svg", "Chart as &SVG…", needs="verdict"),
    Command("close", "&Close", (_KEY.Close,)),
    Command("quit", "&Quit", (_KEY.Quit, "Ctrl+Q")),
    Command("undo", "&Undo", (_KEY.Undo,), "undo"),
    Command("redo", "&Redo", (_KEY.Redo, "Ctrl+Y"), "redo"),
    Command("cut", "Cu&t", (_KEY.Cut,), "cells"),
    Command("copy", "&Copy", (_KEY.Copy,), "document"),
    Command("copy_ranking", "Copy the &whole ranking", ("Ctrl+Shift+C",), "document"),
    Command("paste", "&Paste", (_KEY.Paste,)),
    Command("paste_table", "Paste as a t&able", ("Ctrl+Shift+V",)),
    Command("fill_down", "Fill &down", ("Ctrl+D",), "cells"),
    Command("insert_rows", "&Insert rows", ("Ctrl++", "Ctrl+="), "cells"),
    Command("delete_rows", "De&lete rows", ("Ctrl+-",), "cells"),
    Command("insert_column", "Insert a c&olumn", needs="data"),
    Command("formula", "Add a calc&ulated column", needs="document"),
    Command("delete_columns", "Delete colu&mns", needs="data"),
    Command("find", "&Find…", (_KEY.Find,), "document"),
    Command("find_next", "Find &next", (_KEY.FindNext,), "document"),
    Command("replace", "R&eplace…", (_KEY.Replace, "Ctrl+H"), "document"),
    Command("ranking", "&Ranking sheet", ("Ctrl+1", "Ctrl+PgUp"), "document"),
    Command("data", "&Data sheet", ("Ctrl+2", "Ctrl+PgDown"), "document"),
    Command("tasks", "Tas&ks sheet", ("Ctrl+3",), "task_sheet"),
    Command("zoom_in", "Zoom &in", ("Ctrl+Alt+=",), "document"),
    Command("zoom_out", "Zoom &out", ("Ctrl+Alt+-",), "document"),
    Command("zoom_reset", "&Normal size", ("Ctrl+0",), "document"),
    Command("amount", "Type the &wrong-answer cost", ("Ctrl+K",), "verdict"),
    Command("filter", "Filter &models", ("Ctrl+L",), "document"),
    Command("next_pane", "&Next pane", ("F6",), "document"),
    Command("assumptions", "&Assumptions", ("Ctrl+,",), "document"),
    Command("prices", "Token &prices…", needs="tokens"),
    Command("chains", "C&hains…", needs="tasks"),
    Command("mix", "Mi&x benchmarks…", needs="document"),
    Command("add_workload", "Add a w&orkload", ("Ctrl+T",), "document"),
    Command("budget", "Set a &budget…", needs="document"),
    Command("method", "&Method", (_KEY.HelpContents,)),
    Command("shortcuts", "&Keyboard shortcuts"),
    Command("about", "&About percorrect"),
)

# Command names. None is a separator, and a name with a capital letter is a submenu.
MENUS: dict[str, tuple[str | None, ...]] = {
    "&File": (
        *("new", "new_window", "open", "open_folder", "update", "add", "&Recent", "Sa&mples", None),
        *("save", "save_as", "&Export", "print", None, "close", "quit"),
    ),
    "&Edit": (
        *("undo", "redo", None, "cut", "copy", "copy_ranking", "paste", "paste_table", "fill_down", None),
        *(
            "insert_rows",
            "delete_rows",
            "insert_column",
            "formula",
            "delete_columns",
            "&Selected models",
            None,
            "find",
            "find_next",
            "replace",
        ),
    ),
    "&View": (
        *("ranking", "data", "tasks", "&Columns", "&Filter by a column", None),
        *("assumptions", "prices", "chains", None, "mix", "add_workload", "budget", None),
        *("amount", "filter", "next_pane", None, "&Zoom", "&Theme"),
    ),
    "&Help": ("method", "shortcuts", "about"),
}
# The submenus that do not depend on the document.
SUBMENUS = {
    "&Export": (
        *("export", "export_pdf", "cover", None, "export_csv", "export_markdown", "export_json", None),
        *("copy_chart", "chart_png", "chart_svg"),
    ),
    "&Zoom": ("zoom_in", "zoom_out", "zoom_reset"),
}
