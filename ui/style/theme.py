"""Light and dark colours, and applying them to the application."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True, slots=True)
class Colours:
    base: str
    sidebar: str
    field: str
    raised: str  # the chosen one of several segments
    hover: str
    pressed: str
    selection: str
    line: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str  # for text and strokes
    fill: str  # under white
    fill_hover: str
    star: str
    danger: str
    mark: str


LIGHT = Colours(
    base="#ffffff",
    sidebar="#f5f6f6",
    field="#ffffff",
    raised="#ffffff",
    hover="#f3f4f5",
    pressed="#e6e9ea",
    selection="#dcefec",
    line="#e6e8ea",
    border="#cfd4d8",
    text="#1b2126",
    muted="#5f6972",
    faint="#98a1a9",
    accent="#0f766e",
    fill="#0f766e",
    fill_hover="#0c655e",
    star="#d99100",
    danger="#bf3a2b",
    mark="#fde9a9",
)
DARK = Colours(
    base="#1c1f22",
    sidebar="#16181b",
    field="#24282c",
    raised="#394046",
    hover="#272b30",
    pressed="#2e3338",
    selection="#1e3b39",
    line="#2c3035",
    border="#41474e",
    text="#e5e8ea",
    muted="#9ba4ac",
    faint="#69727a",
    accent="#4fd1c0",
    fill="#14857b",
    fill_hover="#18988c",
    star="#f5be3c",
    danger="#f28b7d",
    mark="#53461c",
)


def application() -> QApplication:
    return cast(QApplication, QApplication.instance())


@cache
def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


@cache
def _resources() -> Path:
    return Path(str(files("resources")))


def resource_path(*parts: str) -> Path:
    return _resources().joinpath(*parts)


@cache
def _template(name: str) -> Template:
    return Template(resource_path("styles", name).read_text(encoding="utf-8"))


def style_sheet(name: str, **values: object) -> str:
    return _template(name).substitute(asdict(colours()), **values)


def font(scale: float = 1, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """Relative to the system's font, so that its size setting is followed."""
    made = QApplication.font()
    made.setPointSizeF(made.pointSizeF() * scale)
    made.setWeight(weight)
    return made


def scaled(pixels: int) -> int:
    """A length that was chosen for a font of 12 pixels, grown to suit the system's font."""
    return max(pixels, pixels * QFontInfo(QApplication.font()).pixelSize() // 12)


def apply_theme(choice: str) -> None:
    """`choice` is "system", "light" or "dark"."""
    app = application()
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    if app.styleSheet() and chosen is colours():
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.field), QColor(chosen.base))
    for colour, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.base, (role.Base, role.ToolTipBase)),
        (chosen.faint, (role.PlaceholderText,)),
        (chosen.fill, (role.Highlight,)),
        (chosen.accent, (role.Link,)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    app.setPalette(palette)
    colours.cache_clear()
    app.setStyleSheet(style_sheet("widgets.qss", icons=resource_path("icons").as_posix()))
