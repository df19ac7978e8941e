"""Set percorrect up in .venv, if it is not yet, and then do one of these:

python3 run.py [FILE ...]    open the window
python3 run.py rank ...      rank on the command line
python3 run.py test          run the tests
python3 run.py lint          run ruff, mypy and import-linter
python3 run.py benchmark     time percorrect and its peers
python3 run.py bundle        build dist/percorrect, which runs without Python
python3 run.py installer     on Windows: build the installer, in dist
python3 run.py wine JOB      on Linux: test on Windows' Python, or build the installer, under Wine
python3 run.py desktop       add percorrect to the Linux applications menu
"""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def run(*command, cwd=ROOT) -> None:
    if status := subprocess.call(command, cwd=cwd):
        sys.exit(status)


def install(extra: str = "") -> None:
    """Install the project and an extra, unless that was done for this very pyproject.toml."""
    stamp = ROOT / ".venv" / f"installed-{extra}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. This takes a minute, once.", file=sys.stderr, flush=True)
    venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".")
    stamp.write_text(wanted)


def install_qt_libraries(*, x11: bool) -> None:
    """On Linux, install what Qt needs if this user may, or else name it."""
    if sys.platform.startswith("linux"):
        missing = runpy.run_path(str(ROOT / "desktop/percorrect/ui/shell/system.py"))["missing_packages"](x11=x11)
        if missing and os.geteuid() == 0 and shutil.which("apt-get"):
            run("apt-get", "update", "-qq")
            run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing)
        elif missing:
            sys.exit(f"Qt needs system libraries. On Debian or Ubuntu:\n  sudo apt install {' '.join(missing)}")


def add_to_menu() -> None:
    share = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    entry = (ROOT / "resources/percorrect.desktop").read_text(encoding="utf-8")
    for path, content in (
        ("applications/percorrect.desktop", entry.replace("Exec=percorrect", f'Exec="{PROGRAMS / "percorrect"}"')),
        ("icons/hicolor/scalable/apps/percorrect.svg", (ROOT / "resources/icon.svg").read_text(encoding="utf-8")),
    ):
        (share / path).parent.mkdir(parents=True, exist_ok=True)
        (share / path).write_text(content, encoding="utf-8")
        print(f"Wrote {share / path}")


def main(job: str = "", *rest: str) -> None:
    if job == "wine":
        run(sys.executable, ROOT / "scripts/wine.py", *rest, cwd=None)
        return
    if job == "installer" and os.name != "nt":
        sys.exit("The installer is built on Windows. On Linux, use “python3 run.py wine installer”.")
    install("bundle" if job == "installer" else job if job in {"test", "lint", "benchmark", "bundle"} else "")
    if job not in {"rank", "lint", "desktop"}:
        install_qt_libraries(
            x11=job != "test" and not (os.environ.get("QT_QPA_PLATFORM") or os.environ.get("WAYLAND_DISPLAY"))
        )
    if job == "test":
        run(PYTHON, "-m", "pytest", *rest)
    elif job == "lint":
        for program, *words in (
            ["ruff", "check"],
            ["ruff", "format", "--check"],
            ["mypy", "--strict"],
            ["lint-imports"],
        ):
            run(PROGRAMS / program, *words)
    elif job == "benchmark":
        run(PYTHON, "benchmarks/run.py", *rest)
    elif job in {"bundle", "installer"}:
        run(PYTHON, "-m", "PyInstaller", "--noconfirm", "packaging/percorrect.spec")
        if job == "installer":
            run(PYTHON, "packaging/installer.py", "dist")
    elif job == "desktop":
        add_to_menu()
    elif os.name == "nt":
        run(PYTHON, "-m", "percorrect", *sys.argv[1:], cwd=None)
    else:
        # In this process's place, so that Ctrl+C and kill reach the app itself.
        os.execv(PYTHON, [PYTHON, "-m", "percorrect", *sys.argv[1:]])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("percorrect needs Python 3.11 or newer.")
    main(*sys.argv[1:])
