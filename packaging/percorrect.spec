# PyInstaller's description of the folder that runs without Python. Build it with `python3 run.py bundle`.
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import bundle

found = Analysis(
    [str(bundle.ROOT / "desktop/percorrect/__main__.py")],
    pathex=[str(bundle.ROOT / "desktop")],
    # chardet is compiled, so what it imports cannot be seen.
    hiddenimports=[*bundle.modules(), *collect_submodules("chardet"), "PySide6.QtPrintSupport", "PySide6.QtSvg"],
    datas=[*bundle.data(), *collect_data_files("chardet"), *copy_metadata("genai_prices")],
    excludes=[
        # Tools of development, which libraries import if they find them.
        *("_pytest", "hypothesis", "mypy", "openpyxl", "pygments", "pytest", "scipy", "setuptools", "tkinter"),
        *("sqlite3", "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick"),
        *("pyarrow._flight", "pyarrow._substrait", "pyarrow.flight", "pyarrow.substrait", "pyarrow.tests"),
    ],
)
files = [entry for entry in found.binaries + found.datas if bundle.is_used(entry[0])]
code = PYZ(found.pure)
licences = Path(workpath, "licences")
bundle.write_licences([source for _, source, _ in (*files, *found.pure, *found.scripts) if source], licences)


def program(name, **options):
    return EXE(code, found.scripts, exclude_binaries=True, name=name, upx=False, **options)


def windows_program(name, description, console):
    from PyInstaller.utils.win32 import versioninfo as info

    icon = Path(DISTPATH, "percorrect.ico")
    icon.write_bytes(bundle.windows_icon())
    numbers = (*map(int, bundle.VERSION.split(".")), 0)
    words = {
        "ProductName": "percorrect",
        "FileDescription": description,
        "OriginalFilename": f"{name}.exe",
        "ProductVersion": bundle.VERSION,
        "FileVersion": bundle.VERSION,
    }
    english = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    version = info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [info.StringFileInfo([english]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 0x4B0])])],
    )
    return program(name, console=console, icon=str(icon), version=version)


if sys.platform == "win32":
    # A Windows program has a console or has none, so there are two, named as Python's are.
    window = windows_program("percorrectw", "percorrect", console=False)
    command = windows_program("percorrect", "percorrect command line", console=True)
    COLLECT(window, command, files, name="percorrect")
elif sys.platform == "darwin":
    icon = Path(workpath, "percorrect.icns")
    icon.write_bytes(bundle.mac_icon())
    document, texts = "percorrect.document", [path for path in licences.rglob("*") if path.is_file()]
    files += [(str(path.relative_to(workpath)), str(path), "DATA") for path in texts]
    BUNDLE(
        COLLECT(program("percorrect", console=False), files, name="percorrect"),
        name="percorrect.app",
        icon=str(icon),
        version=bundle.VERSION,
        bundle_identifier="percorrect.app",
        info_plist={
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": document,
                    "UTTypeDescription": "percorrect document",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["percorrect"]},
                }
            ],
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": name, "CFBundleTypeRole": role, "LSHandlerRank": rank, "LSItemContentTypes": kinds}
                for name, role, rank, kinds in (
                    ("percorrect document", "Editor", "Owner", [document]),
                    ("Table or log", "Viewer", "None", ["public.data", "public.folder"]),
                )
            ],
        },
    )
else:
    COLLECT(program("percorrect"), files, name="percorrect")
if sys.platform != "darwin":
    shutil.copytree(licences, Path(DISTPATH, "percorrect/licences"))
