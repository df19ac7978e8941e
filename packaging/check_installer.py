"""Use the installer as a buyer would: `check_installer.py FOLDER`, on Windows, where FOLDER holds the installer.

It installs for this user and takes over the keyboard and the clipboard, so it is meant for Wine or a test machine.
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import wintypes
from pathlib import Path

import bundle
import installer

assert sys.platform == "win32", "This check runs on Windows."

import winreg  # noqa: E402

import openpyxl  # type: ignore[import-untyped]  # noqa: E402

HOME = Path(os.environ["LOCALAPPDATA"], "Programs/percorrect")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/percorrect.lnk")
APPS_ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\percorrect"
ENDING, DOCUMENT = r"Software\Classes\.percorrect", r"Software\Classes\percorrect.Document"
# small is the best buy until a wrong answer costs $0.40, and large from there to $4.40.
BOARD = "Model\tAccuracy\tTotal cost\tTasks\r\nhuge\t90%\t$200\t200\r\nlarge\t80%\t$80\t200\r\nsmall\t50%\t$20\t200\r\n"
VERDICT = "large is the best buy"
PATIENCE_SECONDS = 120
SHIFT, CONTROL, ENTER, END = 0x10, 0x11, 0x0D, 0x23
KEY_UP, WM_CLOSE, UNICODE_TEXT, MOVABLE = 2, 0x10, 13, 2

user, kernel = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
user.FindWindowW.restype = wintypes.HWND
kernel.GlobalAlloc.restype = kernel.GlobalLock.restype = ctypes.c_void_p


def wait_for(what: str, has_happened: Callable[[], object]) -> None:
    """Wait, and stop if it does not happen."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not has_happened():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}.")
        time.sleep(0.2)


def registered(key: str, name: str = "") -> object:
    """A value in this user's registry, or None."""
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


def copy(text: str) -> None:
    """Put text on the clipboard."""
    content = f"{text}\0".encode("utf-16-le")
    memory = ctypes.c_void_p(kernel.GlobalAlloc(MOVABLE, len(content)))
    ctypes.memmove(kernel.GlobalLock(memory), content, len(content))
    kernel.GlobalUnlock(memory)
    wait_for("the clipboard", lambda: user.OpenClipboard(None))
    user.EmptyClipboard()
    user.SetClipboardData(UNICODE_TEXT, memory)
    user.CloseClipboard()


def press(*keys: int | str) -> None:
    """Hold these keys down together."""
    codes = [ord(key) if isinstance(key, str) else key for key in keys]
    for code, flags in [*((code, 0) for code in codes), *((code, KEY_UP) for code in reversed(codes))]:
        user.keybd_event(code, user.MapVirtualKeyW(code, 0), flags, 0)
        time.sleep(0.1)
    time.sleep(1)


def focus(title: str) -> wintypes.HWND:
    """Wait for the window with this title, and give it the keyboard."""
    wait_for(f"a window called {title!a}", lambda: user.IsWindowVisible(wintypes.HWND(user.FindWindowW(None, title))))
    window = wintypes.HWND(user.FindWindowW(None, title))
    user.SetForegroundWindow(window)
    time.sleep(2)
    return window


def choose_file(dialog: str, path: Path) -> None:
    """Answer a dialog that asks where to write, and wait for the file."""
    focus(dialog)
    copy(str(path))
    # Wine's dialog does not select the name that it suggests.
    press(SHIFT, END)
    press(CONTROL, "V")
    press(ENTER)
    wait_for(path.name, path.exists)


def rank(*words: str | Path) -> str:
    """What the installed command prints."""
    return subprocess.check_output([HOME / "percorrect.exe", "rank", *words], encoding="utf-8")


def verdicts(workbook: Path) -> list[str]:
    """The cells of a workbook that name a best buy."""
    sheets = openpyxl.load_workbook(workbook, data_only=True)
    return [str(cell) for sheet in sheets for row in sheet.values for cell in row if "is the best buy" in str(cell)]


@contextmanager
def started(file: Path) -> Iterator[None]:
    """Open the shortcut, or a document by its registered command, and see that no window of it stays behind."""
    if file == SHORTCUT:
        os.startfile(file)
    else:
        # Wine 8's shell does not look among one user's own file types.
        command = registered(rf"Software\Classes\{registered(ENDING)}\shell\open\command")
        subprocess.Popen(str(command).replace("%1", str(file)))
    yield
    wait_for("the program to end", is_closed)


def is_closed() -> bool:
    """Windows lets nobody write to a running program."""
    try:
        (HOME / "percorrectw.exe").open("ab").close()
    except PermissionError:
        return False
    return True


def check_installation(setup: Path) -> None:
    """The programs, their entries and the licences are there, and an older version's files are not."""
    subprocess.check_call([setup, "/S"])
    (stale := HOME / "_internal/stale.dll").touch()
    subprocess.check_call([setup, "/S"])
    assert not stale.exists()
    assert registered(APPS_ENTRY, "DisplayVersion") == bundle.VERSION
    for program in ("percorrect.exe", "percorrectw.exe"):
        content = (HOME / program).read_bytes()
        assert bundle.VERSION.encode("utf-16-le") in content, f"{program} has no version"
        assert bundle.windows_icon()[-500:] in content, f"{program} lacks the icon"
    for name in ("percorrect.txt", "Qt/LGPL-3.0.txt", "python-3*/*", "numpy-*/*", "pyarrow-*/NOTICE.txt"):
        assert list(HOME.glob(f"licences/{name}")), f"no licence text {name}"
    for name in ("QtPrintSupport.pyd", "QtSvg.pyd"):
        assert (HOME / "_internal/PySide6" / name).exists(), f"no {name}"


def check_command(folder: Path) -> None:
    """It expands a pattern, prices tokens from the bundled list, and writes what it can read back."""
    for model in ("gpt-4o", "gpt-4o-mini"):
        log = f"model,task_id,passed,input_tokens,output_tokens\n{model},a,1,1000,100\n{model},b,0,1000,100\n"
        (folder / f"{model}.csv").write_text(log)
    ranking = json.loads(rank(folder / "*.csv", "--format", "json"))["ranking"]
    assert [row["name"] for row in ranking] == ["gpt-4o-mini", "gpt-4o"], ranking
    (board := folder / "board.tsv").write_bytes(BOARD.encode())
    for name in ("command.xlsx", "command.percorrect"):
        rank(board, "--wrong-cost", "1", "-o", folder / name)
        assert rank(folder / name).startswith(VERDICT)
    rank(board, "-o", folder / "command.pdf")
    assert (folder / "command.pdf").read_bytes().startswith(b"%PDF")
    russian = "Model,Accuracy,Cost per task,Notes\nБольшая модель,50%,$1,Это лучшая модель для наших задач\n"
    (folder / "old.txt").write_bytes(russian.encode("cp1251"))
    assert "Большая модель" in rank(folder / "old.txt")
    # Each of these formats needs a library that is imported only then.
    pages = {
        "board.html": "<table><tr><th>Model<th>Accuracy<th>Cost per task<tr><td>only<td>50%<td>$1</table>",
        "board.md": "| Model | Accuracy | Cost per task |\n|-|-|-|\n| only | 50% | $1 |\n",
        "board.yaml": "- {model: only, accuracy: 50%, cost_per_task: 1}\n",
    }
    for name, content in pages.items():
        (folder / name).write_text(content)
        assert json.loads(rank(folder / name, "--format", "json"))["ranking"][0]["cost_per_correct"] == 2


def check_window(folder: Path, setup: Path) -> None:
    """From the Start menu it takes a paste, ranks at a typed amount, exports and saves. The document opens it again."""
    workbook, document = folder / "window.xlsx", folder / "Zoë's choice.percorrect"
    with started(SHORTCUT):
        window = focus("percorrect")
        copy(BOARD)
        press(CONTROL, "V")
        focus("Pasted table* – percorrect")
        for keys in ((CONTROL, "K"), ("1",), (ENTER,), (CONTROL, "E")):
            press(*keys)
        choose_file("Export", workbook)
        assert any(VERDICT in cell for cell in verdicts(workbook)), verdicts(workbook)
        focus("Pasted table* – percorrect")
        press(CONTROL, "S")
        choose_file("Save", document)
        focus(f"{document.name} – percorrect")
        assert subprocess.call([setup, "/S"]) == 2, "the installer did not notice the running program"
        user.PostMessageW(window, WM_CLOSE, 0, 0)
    with started(document):
        user.PostMessageW(focus(f"{document.name} – percorrect"), WM_CLOSE, 0, 0)


def check_removal() -> None:
    """Nothing is left but what the user put there."""
    (own := HOME / "mine.percorrect").touch()
    subprocess.check_call([HOME / "uninstall.exe", "/S"])
    wait_for("the uninstaller", lambda: list(HOME.iterdir()) == [own])
    assert not SHORTCUT.exists()
    assert [registered(ENDING), registered(DOCUMENT), registered(APPS_ENTRY, "DisplayName")] == [None] * 3
    own.unlink()


def main(setup: Path) -> None:
    """Run each check, with no Python on the PATH for the bundle to borrow from."""
    os.environ["PATH"] = str(Path(os.environ["WINDIR"], "system32"))
    os.environ.pop("WINEPATH", None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        check_installation(setup)
        print("It installs, and installs over itself.", flush=True)
        check_command(Path(temporary))
        print("The command ranks and exports.", flush=True)
        check_window(Path(temporary), setup)
        print("The window pastes, ranks, exports and saves, and a document opens it.", flush=True)
        check_removal()
        print("It uninstalls.")


if __name__ == "__main__":
    main(installer.path_in(Path(sys.argv[1]).resolve()))
