"""What the bundle is made of. packaging/check_installer.py tries the result."""

import importlib.util
import pkgutil
import tomllib
from pathlib import Path

import numpy
import pytest
from PySide6.QtGui import QImage

import percorrect


@pytest.fixture(scope="module")
def bundle():
    found = importlib.util.spec_from_file_location("bundle", Path(__file__).parents[1] / "packaging/bundle.py")
    found.loader.exec_module(module := importlib.util.module_from_spec(found))
    return module


def test_every_module_and_data_file_is_collected(bundle):
    installed = {module.name for module in pkgutil.walk_packages(percorrect.__path__, "percorrect.")}
    copied = {folder.replace("/", ".") for path, folder in bundle.data() if path.endswith("__init__.py")}
    assert installed - set(bundle.modules()) - copied == {"percorrect.__main__"}
    data = {f"{folder}/{Path(path).name}" for path, folder in bundle.data()}
    assert {"percorrect/resources/style.qss", "percorrect/sample_data/aider_polyglot.csv"} <= data


def test_what_the_window_needs_is_not_trimmed(bundle):
    needed = ["Qt6PrintSupport.dll", "Qt6Svg.dll", r"plugins\platforms\qwindows.dll", r"plugins\imageformats\qsvg.dll"]
    assert all(bundle.is_used(f"PySide6\\{name}") for name in needed)
    assert not any(map(bundle.is_used, [r"PySide6\opengl32sw.dll", r"pyarrow\arrow_flight.dll", "ucrtbase.dll"]))


@pytest.mark.parametrize("kind", ["windows_icon", "mac_icon"])
def test_qt_reads_the_icon_back(bundle, qapp, kind):
    image = QImage.fromData(getattr(bundle, kind)(), "ico" if kind == "windows_icon" else "icns")
    assert image.pixelColor(image.width() * 7 // 8, image.height() // 4).name() == "#0b62c4"


def test_licences_are_those_of_what_is_bundled(bundle, tmp_path):
    bundle.write_licences([numpy.__file__], tmp_path / "licences")
    names = {path.name.split("-")[0] for path in (tmp_path / "licences").iterdir()}
    assert {"numpy", "python", "Qt", "percorrect.txt"} <= names
    assert "pandas" not in names


def test_a_library_without_a_licence_stops_the_build(bundle, tmp_path, monkeypatch):
    library = bundle._comparable(tmp_path / "bare.py")
    monkeypatch.setattr(bundle, "_wheels", lambda: [bundle.Component("bare-1.0", {library}, {})])
    with pytest.raises(SystemExit, match=r"bare-1\.0 would be bundled"):
        bundle.write_licences([library], tmp_path / "licences")


def test_the_wheel_lists_every_package():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    found = {module.name for module in pkgutil.walk_packages(percorrect.__path__, "percorrect.") if module.ispkg}
    assert found <= set(project["tool"]["setuptools"]["packages"])
