"""An article laid out as a text document, for the pane or for paper, with a slot for each of its pictures."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QImage,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextOption,
    QTextTable,
)

from reader.messages import tr
from ui.article_view.links import is_external
from ui.article_view.markup import FORMULA
from ui.article_view.page import Page
from ui.style.theme import Colours, style_sheet

PICTURE = "\ufffc"  # how a picture reads in the document's text
_LINE_BREAK = "\u2028"
_PICTURE_FILES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif")
_INDENT = 24
_CELL_PADDING = 30
_NARROWEST_PICTURE = 96
_TALLEST_IN_LINE = 4  # ems; a taller picture gets a line of its own
_LENGTHS = {  # in ems
    "leading": 1.6,
    "gap": 0.9,
    "small_gap": 0.4,
    "small": 0.86,
    "tiny": 0.76,
    "small_leading": 1.4,
    "title": 1.7,
    "title_leading": 2.1,
}


@dataclass(frozen=True, slots=True)
class Appearance:
    """The font, colours and resolution that an article is drawn in."""

    font: QFont  # with a size in pixels
    colours: Colours
    ratio: float  # device pixels to one of the layout's


@dataclass(slots=True)
class Slot:
    """Where one picture stands."""

    name: str  # its address, or a name in Page.sources
    cursor: QTextCursor  # just after it, following edits
    alt: str
    link: str
    stated_width: float  # by the publisher; 0 if not
    stated_height: float

    @property
    def links_to_picture(self) -> bool:
        """Whether its link leads to a picture file, and not to a wiki's page such as File:Map.png."""
        name = QUrl(self.link).fileName().lower()
        return name.endswith(_PICTURE_FILES) and ":" not in name


class ArticleDocument(QTextDocument):
    """A Page laid out, whose pictures are put in as they arrive."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.slots: list[Slot] = []
        self._appearance: Appearance
        self._placeholder = QImage(1, 1, QImage.Format.Format_ARGB32)
        self._placeholder.fill(QColor(128, 128, 128, 24))
        self.setUndoRedoEnabled(False)
        self.setDocumentMargin(0)
        self.setIndentWidth(_INDENT)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """A placeholder for any picture that is not there yet. Given nothing, Qt would read a local file."""
        return self._placeholder

    def set_page(self, page: Page, appearance: Appearance, wraps_code: bool = False, table_scale: float = 1) -> None:
        """Lay out a page. Wide tables reach beyond the text, and so does code unless it is wrapped."""
        self._appearance, self.slots = appearance, []
        self.clear()  # or it would keep every picture that it was ever given
        size = appearance.font.pixelSize()
        monospace = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        monospace.setPixelSize(round(size * _LENGTHS["small"]))
        option, modes = self.defaultTextOption(), QTextOption.WrapMode
        option.setWrapMode(modes.WordWrap if page.has_table else modes.WrapAtWordBoundaryOrAnywhere)
        option.setTabStopDistance(QFontMetricsF(monospace).horizontalAdvance("0000"))
        self.setDefaultTextOption(option)
        self.setDefaultFont(appearance.font)
        values = asdict(appearance.colours) | {name: round(size * ems) for name, ems in _LENGTHS.items()}
        values |= {"cell_padding": round(12 * table_scale**2)}
        code_wrap = "pre-wrap" if wraps_code else "pre"
        styles = style_sheet("article.css", monospace=monospace.family(), code_wrap=code_wrap, **values)
        if table_scale < 1:  # a quotation is a table cell too
            styles += f"td, th {{ font-size: {round(size * table_scale)}px }}"
            styles += f"td.quote p, td.quote div, td.quote li {{ font-size: {size}px }}"
        self.setDefaultStyleSheet(styles)
        self.setHtml(page.html)
        self.slots = list(self._find_slots())

    def room_for(self, slot: Slot, measure: int) -> int:
        """The greatest width of a picture, where lines of text are `measure` wide."""
        room, frame = measure, slot.cursor.currentFrame()
        while frame and frame is not self.rootFrame():
            if isinstance(frame, QTextTable):
                room = room // frame.columns() - _CELL_PADDING
            frame = frame.parentFrame()
        block, items = slot.cursor.blockFormat(), slot.cursor.currentList()
        room -= int(block.leftMargin() + block.rightMargin()) + _INDENT * (
            block.indent() + (items.format().indent() if items else 0)
        )
        room = max(room, _NARROWEST_PICTURE)
        # A publisher's size was meant for another page, so it counts only for small pictures.
        return int(slot.stated_width) if 0 < slot.stated_width <= room / 2 else room

    def reserve(self, slot: Slot, measure: int) -> None:
        """Keep room for a picture that is on its way, if its shape is known, so that the text does not jump."""
        if slot.stated_width and slot.stated_height:
            width = min(slot.stated_width, self.room_for(slot, measure))
            self._resize(slot, width, min(width * slot.stated_height / slot.stated_width, 2 * measure))
        elif slot.stated_width or slot.stated_height:
            self._resize(slot, 1, 1)

    def place(self, slot: Slot, image: QImage, measure: int) -> None:
        """Show a picture. In place of a null one go its description and a link."""
        if image.isNull():
            self._describe(slot)
            return
        self.set_image(slot.name, image)
        size = image.deviceIndependentSize()
        width = min(size.width(), self.room_for(slot, measure))
        height = size.height() * width / size.width()
        self._resize(slot, width, height)
        if height > _TALLEST_IN_LINE * self.defaultFont().pixelSize() and not slot.name.startswith(FORMULA):
            self._give_own_line(slot)

    def set_image(self, name: str, image: QImage) -> None:
        self.addResource(QTextDocument.ResourceType.ImageResource.value, QUrl(name), image)

    def _find_slots(self) -> Iterator[Slot]:
        found = QTextCursor(self)
        while not (found := self.find(PICTURE, found)).isNull():
            if found.charFormat().isImageFormat():
                picture, after = found.charFormat().toImageFormat(), QTextCursor(found)
                after.clearSelection()
                after.setKeepPositionOnInsert(True)
                alt = picture.stringProperty(QTextFormat.Property.ImageAltText)
                yield Slot(picture.name(), after, alt, picture.anchorHref(), picture.width(), picture.height())

    def _selected(self, slot: Slot) -> QTextCursor:
        cursor = QTextCursor(self)
        cursor.setPosition(slot.cursor.position() - 1)
        cursor.setPosition(slot.cursor.position(), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _resize(self, slot: Slot, width: float, height: float) -> None:
        cursor = self._selected(slot)
        picture = cursor.charFormat().toImageFormat()
        picture.setWidth(max(1, width))
        picture.setHeight(max(1, height))
        cursor.setCharFormat(picture)

    def _give_own_line(self, slot: Slot) -> None:
        """Break the lines around a picture. Qt cannot flow text around it, and would leave words at its foot."""
        block, end = slot.cursor.block(), slot.cursor.position()
        beside = (
            (end, range(end, block.position() + block.length() - 1)),
            (end - 1, range(end - 2, block.position() - 1, -1)),
        )
        for position, outwards in beside:
            neighbour = next((each for each in map(self.characterAt, outwards) if each not in " \xa0"), _LINE_BREAK)
            if neighbour not in (_LINE_BREAK, PICTURE):
                cursor = QTextCursor(self)
                cursor.setPosition(position)
                if position == end and self.characterAt(end) == " ":
                    cursor.setPosition(end + 1)
                cursor.insertText(_LINE_BREAK, QTextCharFormat())

    def _describe(self, slot: Slot) -> None:
        words = QTextCharFormat()
        if names := slot.cursor.charFormat().anchorNames():  # an empty list crashes Qt's PDF writer
            words.setAnchorNames(names)
        if slot.name.startswith(FORMULA):
            text = slot.alt
        else:
            text = f"[{slot.alt or tr('Picture')}]"
            target = slot.link or (slot.name if is_external(slot.name) else "")
            words.setAnchor(bool(target))
            words.setAnchorHref(target)
            words.setForeground(QColor(self._appearance.colours.accent if target else self._appearance.colours.muted))
            text += " " if self.characterAt(slot.cursor.position()).isalnum() else ""
        self._selected(slot).insertText(text, words)
        self.slots = [each for each in self.slots if each is not slot]
