"""Run percorrect's Windows jobs on Linux, with Windows' own Python under Wine.

    test [PYTEST OPTIONS]   run the tests
    installer               build the installer
    check                   install it, paste, rank and export, and uninstall it
    all                     those three, in that order

The first job prepares Wine, which takes a few minutes. Nothing is written to the checkout.
"""

import argparse
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON_VERSION = "3.11"
FONTS = Path("/usr/share/fonts/truetype/dejavu")
MINGW = "x86_64-w64-mingw32"
# Programs, and the Debian packages that hold them.
PROGRAMS = {
    "wine": "wine wine64 fonts-wine",
    f"{MINGW}-ld": "binutils-mingw-w64-x86-64",
    "makensis": "nsis",
    "xvfb-run": "xvfb xauth",
    "git": "git",
}


def run(*command: str | Path, cwd: Path | None = None) -> None:
    """Run a Linux program, and stop if it fails."""
    if status := subprocess.call(command, cwd=cwd):
        sys.exit(status)


def on_drive_z(path: Path) -> str:
    """A Linux path as Wine's programs see it."""
    return "Z:" + str(path).replace("/", "\\")


def check_programs() -> None:
    """Name whatever has to be installed first."""
    missing = [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    missing += [] if FONTS.is_dir() else ["fonts-dejavu-core"]
    if missing:
        sys.exit(f"Some programs are missing. On Debian:\n  sudo apt install {' '.join(missing)}")
    if not shutil.which("micromamba"):
        sys.exit("micromamba is missing. It fetches Python for Windows from conda-forge.")


class Wine:
    """A folder that holds a Wine prefix, a Python for Windows and a copy of the checkout."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.source, self.home, self.output = folder / "source", folder / "python", folder / "output"
        self.system = folder / "prefix/drive_c/windows/system32"
        self.environment = os.environ | {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "LC_ALL": "C.UTF-8",
            # No offers of Mono and Gecko, no entries in the Linux menu, and our two libraries before Wine's.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase,mscms=n,b",
            # Where conda keeps the libraries that Python's own modules link to.
            "WINEPATH": on_drive_z(self.home / "Library/bin"),
            # Wine would otherwise link its Documents and Desktop to the user's own.
            "HOME": str(folder / "prefix"),
        }

    def run(self, *command: str | Path) -> None:
        """Run a Windows program, and stop if it fails. Python under Wine cannot write to a Linux file, only a pipe."""
        with subprocess.Popen(
            ["wine", *command],
            cwd=self.source,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            assert process.stdout
            while chunk := os.read(process.stdout.fileno(), 4096):
                sys.stdout.buffer.write(chunk)
                sys.stdout.flush()
        if process.returncode:
            sys.exit(process.returncode)

    def python(self, *words: str) -> None:
        """Run Python for Windows in the copy of the checkout."""
        self.run(self.home / "python.exe", *words)

    def stop(self) -> None:
        """End this prefix's programs, and no others."""
        subprocess.call(["wineserver", "--kill"], env=self.environment)

    def prepare(self) -> None:
        """Bring the folder up to date with the checkout."""
        self._copy_checkout()
        if not (ready := self.folder / "ready").exists():
            print(f"Preparing Wine in {self.folder}.", flush=True)
            self._fetch_python()
            self.run("wineboot", "--init")
            self.run("winecfg", "-v", "win10")
            debugger = r"HKCU\Software\Wine\WineDbg"
            self.run("reg", "add", debugger, "/v", "ShowCrashDialog", "/t", "REG_DWORD", "/d", "0", "/f")
            self._complete_windows()
            venv.create(self.folder / "tools", with_pip=True, symlinks=True)
            run(self.folder / "tools/bin/pip", "install", "--quiet", "uv")
            ready.touch()
        self._install_project()

    def _copy_checkout(self) -> None:
        shutil.rmtree(self.source, ignore_errors=True)
        listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
            if (ROOT / name).is_file():
                (self.source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(ROOT / name, self.source / name)

    def _conda(self, target: Path, *packages: str) -> None:
        shutil.rmtree(target, ignore_errors=True)
        channel = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        run("micromamba", "create", "-qy", "-r", self.folder / "mamba", "-p", target, *channel, *packages)

    def _fetch_python(self) -> None:
        self._conda(self.home, f"python={PYTHON_VERSION}", "ucrt")
        # micromamba lays pure-Python packages out as for Linux, and to Wine “lib” and “Lib” are one name.
        for stray in ("lib", "bin"):
            shutil.rmtree(self.home / stray, ignore_errors=True)

    def _complete_windows(self) -> None:
        """Add what Windows 10 has and Wine 8 lacks. It goes in system32, from which PyInstaller takes nothing."""
        shutil.copytree(FONTS, self.system.parent / "Fonts", dirs_exist_ok=True)

        # NumPy needs the C runtime's complex functions.
        (self.system / "ucrtbase.dll").unlink()
        shutil.copy(self.home / "ucrtbase.dll", self.system)

        # Qt needs ICU's converters, under names without ICU's version.
        self._conda(self.folder / "icu", "--no-deps", "icu")
        libraries = self.folder / "icu/Library/bin"
        (common,) = libraries.glob("icuuc[0-9]*.dll")
        version = common.stem.removeprefix("icuuc")
        for library in (common, libraries / f"icudt{version}.dll"):
            shutil.copy(library, self.system)
        headers = subprocess.check_output([f"{MINGW}-objdump", "-p", common], text=True)
        converters = re.findall(rf"\b(ucnv_\w+)_{version}\b", headers, re.IGNORECASE)
        self._add_library("icuuc", {name: f"{common.stem}.{name}_{version}" for name in converters})

        # Wheels written in Rust take their random numbers from here.
        self._add_library("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})

        # Qt asks for each screen's colour profile, and accepts that there is none.
        profiles = ("OpenColorProfileW", "CloseColorProfile", "GetColorProfileFromHandle", "WcsCreateIccProfile")
        self._add_library("mscms", dict.fromkeys(profiles, "return_zero"))

    def _add_library(self, name: str, exports: dict[str, str]) -> None:
        """Make a DLL whose functions each pass on to another DLL's, or to `return_zero`."""
        code, compiled, definition = (self.folder / f"library.{ending}" for ending in ("s", "o", "def"))
        code.write_text(".globl return_zero\nreturn_zero:\n    xorl %eax, %eax\n    ret\n")
        definition.write_text("EXPORTS\n" + "".join(f"{own}={target}\n" for own, target in exports.items()))
        library = self.system / f"{name}.dll"
        library.unlink(missing_ok=True)
        run(f"{MINGW}-as", "-o", compiled, code)
        run(f"{MINGW}-ld", "--shared", "--entry=0", "-o", library, compiled, definition)

    def _install_project(self) -> None:
        # Unlike pip, uv judges a requirement's markers by the platform that it installs for.
        install: list[str | Path] = [self.folder / "tools/bin/uv", "pip", "install", "--quiet"]
        install += ["--python", self.folder / "tools/bin/python", "--target", self.home / "Lib/site-packages"]
        install += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION]
        project, stamp = self.source / "pyproject.toml", self.folder / "installed"
        wanted = hashlib.sha256(project.read_bytes()).hexdigest()
        if not (stamp.exists() and stamp.read_text() == wanted):
            run(*install, "--only-binary", ":all:", "-r", project, "--extra", "test", "--extra", "bundle")
            stamp.write_text(wanted)
        run(*install, "--no-deps", "--reinstall", self.source)

    def test(self, *options: str) -> None:
        """Run the tests against the installed wheel."""
        self.python("-m", "pytest", "-q", *options)

    def installer(self) -> None:
        """Bundle under Wine, and pack with Linux's NSIS."""
        bundle = ["--distpath", on_drive_z(self.output), "--workpath", on_drive_z(self.output / "build")]
        self.python("-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *bundle, "packaging/percorrect.spec")
        run(sys.executable, self.source / "packaging/installer.py", self.output)

    def check(self) -> None:
        """Try the installer that was last built."""
        self.python("packaging/check_installer.py", on_drive_z(self.output))


def main() -> None:
    """Do the job that the command line names."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(
        prog="run.py wine", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--folder", type=Path, default=cache / "percorrect-wine", help="default: %(default)s")
    parser.add_argument("job", choices=["test", "installer", "check", "all"])
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for pytest")
    given = parser.parse_args()
    check_programs()
    if not os.environ.get("PERCORRECT_OWN_SCREEN"):
        # On a screen of its own, the check neither takes the user's keys nor replaces their clipboard.
        os.environ["PERCORRECT_OWN_SCREEN"] = "1"
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24", sys.executable, *sys.argv])
    wine = Wine(given.folder.resolve())
    wine.folder.mkdir(parents=True, exist_ok=True)
    try:
        fcntl.flock(os.open(wine.folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(f"Another job is using {wine.folder}.")
    try:
        wine.prepare()
        if given.job in ("test", "all"):
            wine.test(*given.options)
        if given.job in ("installer", "all"):
            wine.installer()
        if given.job in ("check", "all"):
            wine.check()
    finally:
        wine.stop()


if __name__ == "__main__":
    main()
