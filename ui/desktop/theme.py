"""Colours, light and dark, and the style sheet that is made from them."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

RESOURCES = Path(str(files("tickwell.resources")))


@dataclass(frozen=True)
class Colours:
    """A plain name is for text; its `_soft` goes behind that text; its `_fill` is for shapes."""

    window: str = "#f4f5f9"
    card: str = "#ffffff"
    hover: str = "#f0f2f6"
    line: str = "#e2e5ec"
    control: str = "#ccd1db"
    text: str = "#1a1f2e"
    muted: str = "#5f6879"
    muted_soft: str = "#eceef2"
    faint: str = "#9aa2b1"
    accent: str = "#2452d0"
    accent_soft: str = "#e7edfc"
    accent_fill: str = "#2f5fe0"
    accent_hover: str = "#2650c4"
    good: str = "#176d39"
    good_soft: str = "#e1f4e8"
    good_fill: str = "#3ca661"
    bad: str = "#b3261e"
    bad_soft: str = "#fde7e5"
    bad_fill: str = "#dc443b"
    warn: str = "#855700"
    warn_soft: str = "#fdf1d6"
    warn_fill: str = "#e0a020"


LIGHT = Colours()
DARK = Colours(
    window="#14171e",
    card="#1d212b",
    hover="#272c38",
    line="#2e3442",
    control="#444c5e",
    text="#e7eaf0",
    muted="#a3abba",
    muted_soft="#2e3442",
    faint="#6d7689",
    accent="#8fadff",
    accent_soft="#253156",
    accent_fill="#3d6cec",
    accent_hover="#517cf0",
    good="#74d598",
    good_soft="#1b3829",
    bad="#ff9b93",
    bad_soft="#452323",
    warn="#f0c66c",
    warn_soft="#3c321a",
)


def colours() -> Colours:
    """Ask when painting, so that a change of scheme shows at once."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def colour(name: str) -> QColor:
    return QColor(getattr(colours(), name))


def sized(font: QFont, scale: float = 1, *, bold: bool = False) -> QFont:
    """Sizes follow the system's font."""
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def _palette(chosen: Colours) -> QPalette:
    palette, role = QPalette(QColor(chosen.card), QColor(chosen.window)), QPalette.ColorRole
    for roles, value in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), chosen.text),
        ((role.Base, role.Button, role.ToolTipBase), chosen.card),
        ((role.AlternateBase,), chosen.hover),
        ((role.Highlight, role.Accent), chosen.accent_fill),
        ((role.HighlightedText,), "white"),
        ((role.Link,), chosen.accent),
        ((role.PlaceholderText,), chosen.faint),
    ):
        for each in roles:
            palette.setColor(each, QColor(value))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    return palette


def apply_theme(theme: str) -> None:
    """The theme is light, dark or system. Does nothing when that is on show already."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    scheme = theme if theme != "system" else "dark" if system_is_dark else "light"
    if application.property("scheme") == scheme:
        return
    if not application.property("scheme"):
        application.setStyle("Fusion")
    application.setProperty("scheme", scheme)
    application.setPalette(_palette(DARK if scheme == "dark" else LIGHT))


@cache
def _style_sheet(chosen: Colours) -> str:
    scheme, icons = "dark" if chosen is DARK else "light", (RESOURCES / "icons").as_posix()
    pictures = {"down_arrow": f"{icons}/down-{scheme}.svg", "tick": f"{icons}/tick.svg"}
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    return sheet.safe_substitute(asdict(chosen) | pictures)


def style_window(window: QWidget) -> None:
    """Each window with no parent needs this.

    With the sheet on the application, Qt would restyle each part of a page that is being built
    every time that it is nested, which doubles the time to open the page.
    """
    if (sheet := _style_sheet(colours())) != window.styleSheet():
        window.setStyleSheet(sheet)
