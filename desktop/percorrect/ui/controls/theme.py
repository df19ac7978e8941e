"""Light and dark colours, following the system unless the user chooses."""

from importlib.resources import files
from string import Template

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

# Light, then dark.
_COLOURS = {
    "window": ("#f3f4f6", "#191c22"),
    "base": ("#ffffff", "#22262e"),
    "computed": ("#f6f8fa", "#272c35"),
    "header": ("#eff1f4", "#2c313b"),
    "hover": ("#e4e7ec", "#333945"),
    "grid": ("#e9ebef", "#31363f"),
    "line": ("#dcdfe5", "#373d48"),
    "edge": ("#bcc2cc", "#4f5765"),
    "text": ("#1b2130", "#e7eaf0"),
    "muted": ("#5c6575", "#a3acbb"),
    "faint": ("#949cab", "#727b8a"),
    "dot": ("#b9c0cb", "#626b7a"),
    "accent": ("#0b62c4", "#6cb1ff"),
    "button": ("#0b62c4", "#1f6fd0"),
    "button_hover": ("#0a54a8", "#3381e0"),
    "selection": ("#260b62c4", "#306cb1ff"),
    "bar": ("#d6e5f6", "#2d4361"),
    "winner": ("#e0f4ea", "#203d34"),
    "notice": ("#fff7df", "#38321f"),
    "asking": ("#d99a00", "#c99a2e"),
    "offer": ("#e6f0fc", "#22344d"),
    "error": ("#fde7e5", "#4a2626"),
    "bad": ("#b3261e", "#ff9a91"),
    "edited": ("#c76a00", "#f2a744"),
}
# Drawn in colours that show on both schemes, as the style's own black ones do not.
_PICTURES = ("arrow", "tick", "back", "forward", "up", "clear")
SCHEMES = ("system", "light", "dark")

# The colours in force. Painting code reads this, so a change of theme needs only a repaint.
colours: dict[str, QColor] = {}


def install(application: QApplication) -> None:
    """Style the application now, and again whenever the system changes."""
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(apply)
    apply()


def chosen() -> str:
    """One of SCHEMES."""
    return str(QSettings().value("theme", "system"))


def choose(scheme: str) -> None:
    """Use and remember one of SCHEMES."""
    QSettings().setValue("theme", scheme)
    apply()


def apply() -> None:
    """Put the chosen scheme in force."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if chosen() == "system" else chosen() == "dark"
    names = {name: pair[dark] for name, pair in _COLOURS.items()}
    colours.update({name: QColor(code) for name, code in names.items()})
    palette, role = QPalette(colours["header"], colours["window"]), QPalette.ColorRole
    for name, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "base": (role.Base, role.ToolTipBase),
        "computed": (role.AlternateBase,),
        "faint": (role.PlaceholderText,),
        "accent": (role.Link, role.LinkVisited),
        "button": (role.Highlight, role.Accent),
    }.items():
        for each in roles:
            palette.setColor(each, colours[name])
    palette.setColor(role.HighlightedText, QColor("white"))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colours["faint"])
    application.setPalette(palette)
    resources = files("percorrect.resources")
    sheet = Template((resources / "style.qss").read_text(encoding="utf-8"))
    pictures = {name: str(resources / f"{name}.svg").replace("\\", "/") for name in _PICTURES}
    application.setStyleSheet(sheet.safe_substitute(names | pictures))


def font(scale: float = 1, *, bold: bool = False) -> QFont:
    """The system's font, larger or smaller."""
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setBold(bold)
    return scaled


def ink_on(background: QColor) -> QColor:
    """Black or white, whichever reads better on a colour."""
    light = 0.299 * background.redF() + 0.587 * background.greenF() + 0.114 * background.blueF() > 0.52
    return QColor("#10141c" if light else "white")
