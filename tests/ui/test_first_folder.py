"""Where the file dialogs start."""

from pathlib import Path

import pytest
from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog

from helpers import write


@pytest.mark.parametrize(("last", "offered"), [(None, "Documents"), ("unplugged", "Documents"), ("Work", "Work")])
def test_an_export_starts_in_the_last_folder_or_else_in_documents(app, tmp_path, monkeypatch, last, offered):
    write(tmp_path, {"Documents/any.txt": "", "Work/any.txt": ""})
    places = {QStandardPaths.StandardLocation.DocumentsLocation: str(tmp_path / "Documents")}
    monkeypatch.setattr(QStandardPaths, "writableLocation", places.get)
    if last:
        QSettings().setValue("folder", str(tmp_path / last))
    asked = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: asked.append(given[2]) or ("", ""))
    app.press("Ctrl+E")
    assert [Path(name).parent for name in asked] == [tmp_path / offered]
