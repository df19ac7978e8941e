"""What a Linux machine needs for a window. Qt aborts the process if it is missing, so it is checked first."""

import ctypes
import os
import sys

# Shared libraries, and the Debian and Ubuntu packages that hold them.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
}
_XCB = (
    "cursor0",
    "icccm4",
    "image0",
    "keysyms1",
    "randr0",
    "render-util0",
    "shape0",
    "sync1",
    "xfixes0",
    "xkb1",
    "util1",
)
_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    **{f"libxcb-{part[:-1]}.so.{part[-1]}": f"libxcb-{part}" for part in _XCB},
}


def missing_packages(*, x11: bool) -> list[str]:
    """The packages to install for Qt, with or without a real X11 window."""
    missing = []
    for library, package in (_ALWAYS | _X11 if x11 else _ALWAYS).items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def obstacle() -> str:
    """Why no window can open here, or ""."""
    if not sys.platform.startswith("linux"):
        return ""
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if missing := missing_packages(x11=platform == "xcb"):
        return (
            f"Qt needs system libraries that are missing. On Debian or Ubuntu:\n  sudo apt install {' '.join(missing)}"
        )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no screen to open a window on. Use “percorrect rank FILE” here."
    return ""
