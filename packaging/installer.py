"""Pack a Windows bundle into an installer, beside it: `installer.py FOLDER`, where FOLDER holds `percorrect`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import bundle

MOST_BYTES = 80_000_000


def path_in(folder: Path) -> Path:
    """This version's installer."""
    return folder / f"percorrect-{bundle.VERSION}-setup.exe"


def find_nsis() -> str:
    """NSIS's compiler, which its own installer does not put on the PATH."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")
    if not (program := shutil.which("makensis") or shutil.which("makensis", path=usual)):
        sys.exit("The installer is built with NSIS 3, which is not installed.")
    return program


def build(folder: Path) -> None:
    """Write the installer, and stop if it is too large."""
    installer = path_in(folder)
    values = {"VERSION": bundle.VERSION, "FOLDER": folder, "INSTALLER": installer}
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    if status := subprocess.call([find_nsis(), "-V2", "-WX", *definitions, bundle.ROOT / "packaging/installer.nsi"]):
        sys.exit(status)
    size = installer.stat().st_size
    print(f"Wrote {installer}: {size / 1e6:.1f} MB.")
    if size >= MOST_BYTES:
        sys.exit(f"The installer must stay under {MOST_BYTES / 1e6:.0f} MB.")


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
