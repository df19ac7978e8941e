"""What goes into the bundle: percorrect's own files, its icons, and the licences of everything else."""

import json
import os
import re
import runpy
import shutil
import struct
import sys
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
VERSION: str = runpy.run_path(str(ROOT / "desktop/percorrect/__init__.py"))["__version__"]
_CODE = ROOT / "desktop/percorrect"
# These are packages of percorrect's too, but lie where PyInstaller cannot find them as such. They are copied whole.
_DATA = (ROOT / "resources", ROOT / "sample_data")
_LICENCE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_UNUSED = re.compile(
    r"""
    # Part of Windows 10.
    ^(ucrtbase|api-ms-win-.*)\.dll$
    # The charts are painted without OpenGL, and the window speaks English.
    | ^PySide6/(opengl32sw\.dll|(Qt/)?translations/)
    # Plugins whose libraries are not bundled, or that read pictures that percorrect never opens.
    | /plugins/(generic|tls|networkinformation)/ | (qpdf|qtiff|qwebp|qdirect2d|qtvirtualkeyboardplugin)\.\w+$
    # Arrow's files for compiling against it, and its network protocols.
    | ^pyarrow/(include/|includes/|src/|tests/|.*\.(lib|pyx|pxd|pxi)$|.*(flight|substrait))
    """,
    re.IGNORECASE | re.VERBOSE,
)


def _files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts]


def modules() -> list[str]:
    """All of percorrect's modules, since some are imported only by name."""
    names = (".".join(path.relative_to(_CODE.parent).with_suffix("").parts) for path in sorted(_CODE.rglob("*.py")))
    return [name.removesuffix(".__init__") for name in names if name != "percorrect.__main__"]


def data() -> list[tuple[str, str]]:
    """All of percorrect's other files, each with its folder in the bundle."""
    places = {path: path.relative_to(_CODE) for path in _files(_CODE) if path.suffix != ".py"}
    places |= {path: path.relative_to(ROOT) for folder in _DATA for path in _files(folder)}
    return [(str(path), ("percorrect" / place.parent).as_posix()) for path, place in places.items()]


def is_used(name: str) -> bool:
    """Whether a file that PyInstaller found is worth its room."""
    return not _UNUSED.search(name.replace("\\", "/"))


def _png(side: int) -> bytes:
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImage, QImageWriter, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image, buffer = QImage(side, side, QImage.Format.Format_ARGB32), QBuffer()
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icon.svg")).render(painter)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def windows_icon() -> bytes:
    """The icon as an .ico file."""
    pictures = {side: _png(side) for side in (16, 20, 24, 32, 48, 64, 256)}
    directory, offset = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for side, picture in pictures.items():
        directory += struct.pack("<4B2H2I", side % 256, side % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    return directory + b"".join(pictures.values())


def mac_icon() -> bytes:
    """The icon as an .icns file."""

    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    sides = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}
    return chunk(b"icns", b"".join(chunk(kind, _png(side)) for kind, side in sides.items()))


class Component(NamedTuple):
    """Someone else's work: its installed files, and its licence texts by the names to give them."""

    name: str
    files: set[str]
    licences: dict[str, Path]


def _comparable(path: str | Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def _wheels() -> Iterator[Component]:
    for wheel in metadata.distributions():
        home, files = Path(_comparable(str(wheel.locate_file("")))), wheel.files or []
        texts = [file for file in files if _LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc")]
        licences = {"/".join(part for part in file.parts[1:] if part != "licenses"): home / file for file in texts}
        if wheel.name != "percorrect":
            yield Component(f"{wheel.name}-{wheel.version}", {os.path.normcase(home / own) for own in files}, licences)


def _interpreter() -> Iterator[Component]:
    """conda ships Python's libraries as separate packages. Python's own installers have one licence for them all."""
    home = Path(_comparable(sys.base_prefix))
    for record in sorted(home.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        folder = Path(package["extracted_package_dir"], "info/licenses")
        licences = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        files = {os.path.normcase(home / own) for own in package["files"]}
        yield Component(f"{package['name']}-{package['version']}", files, licences)
    if not (home / "conda-meta").exists():
        texts = [path for path in (home / "LICENSE.txt", Path(os.__file__).with_name("LICENSE.txt")) if path.exists()]
        yield Component(f"python-{sys.version.split()[0]}", {_comparable(os.__file__)}, {"LICENSE.txt": texts[0]})


def write_licences(bundled: Iterable[str], folder: Path) -> None:
    """Fill a folder with the licences of whatever these files belong to. Stop if one of them has none."""
    files = {_comparable(path) for path in (*bundled, os.__file__)}
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "packaging/licences", folder)
    shutil.copy(ROOT / "LICENSE", folder / "percorrect.txt")
    shutil.copy(ROOT / "sample_data/samples.toml", folder / "samples.txt")
    for component in (*_wheels(), *_interpreter()):
        if files.isdisjoint(component.files):
            continue
        files -= component.files
        if not component.licences:
            sys.exit(f"{component.name} would be bundled, and has no licence text.")
        for name, path in component.licences.items():
            (folder / component.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / component.name / name)
    home = Path(_comparable(sys.base_prefix))
    for path in sorted(map(Path, files)):
        if re.search(r"\.(dll|dylib|so)\b", path.name) and not path.is_relative_to(home):
            print(f"No licence text is known for {path}.", file=sys.stderr)
