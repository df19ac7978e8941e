"""What Windows needs of the window and of its tests."""

from PySide6.QtGui import QFontDatabase

from helpers import write
from percorrect.ui.shell import launch


def test_the_tests_have_fonts(qapp):
    assert QFontDatabase.families()


def test_the_window_expands_a_pattern_too(tmp_path):
    write(tmp_path, {"b.csv": "", "a.csv": "", "c.txt": ""})
    assert launch.paths_of([str(tmp_path / "*.csv")]) == [tmp_path / "a.csv", tmp_path / "b.csv"]
    assert launch.paths_of([str(tmp_path / "*.xlsx")]) == [tmp_path / "*.xlsx"]
