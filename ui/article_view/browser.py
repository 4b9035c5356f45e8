"""The text of an article, at a comfortable measure, with pictures loaded off the GUI thread."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtGui import (
    QDesktopServices,
    QFontInfo,
    QImage,
    QResizeEvent,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QWheelEvent,
)
from PySide6.QtWidgets import QTextBrowser

from reader.library import Library
from reader.messages import tr
from ui.article_view.page import ARTICLE_SCHEME, article_style
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.pictures import decode
from ui.style.theme import font
from ui.style.widgets import tooltip

MEASURE = 40  # in ems
MARGIN = 28
ZOOM_STEPS = range(-4, 13)


def open_link(url: str | QUrl) -> None:
    """Any other scheme could start a program or show a local file."""
    if QUrl(url).scheme() in ("http", "https", "mailto"):
        QDesktopServices.openUrl(QUrl(url))


def _picture(library: Library, url: str, feed_url: str, width: int, ratio: float) -> QImage:
    return decode(library.fetching.image(url, feed_url), width, ratio)


class ArticleBrowser(QTextBrowser):
    article_requested = Signal(int)

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._html = self._feed_url = ""
        self._pictures: dict[str, QImage] = {}
        self._requests: dict[str, int] = {}
        self._picture_width = 0
        self._blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        self._blank.fill(Qt.GlobalColor.transparent)
        self.setAccessibleName(tr("Article"))
        self.setOpenLinks(False)
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(24)
        self._relayout = after(self, 50, self._place_pictures)
        bar = self.verticalScrollBar()  # always there, so that the text keeps its width; unseen when not needed
        bar.rangeChanged.connect(lambda _, maximum: bar.setEnabled(maximum > 0))
        bar.setEnabled(False)
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(self._show_target)
        state.preferences.changed.connect(self._follow_zoom)

    def show_page(self, html: str, feed_url: str, keep_position: bool) -> None:
        if html == self._html and keep_position:
            return
        self._html, self._feed_url = html, feed_url
        if not keep_position:
            self._forget_pictures()
            self._pictures.clear()
        self._render(keep_position)

    def scroll_on(self) -> bool:
        """A screenful down. False at the end."""
        bar = self.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + bar.pageStep() * 9 // 10)
        return bar.value() != before

    def zoom(self, by: int) -> None:
        """0 returns to the normal size."""
        step = self._state.preferences.zoom + by if by else 0
        if step in ZOOM_STEPS:
            self._state.preferences.zoom = step

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Always an image: given nothing, Qt would look for a local file."""
        url = QUrl(name)
        key = url.toString(QUrl.ComponentFormattingOption.FullyEncoded)  # type: ignore[arg-type,unused-ignore]
        is_allowed = url.scheme() in ("http", "https") and self._state.preferences.remote_images
        if is_allowed and key not in self._requests:
            self._request(key)
        return self._pictures.get(key, self._blank)

    def _size(self) -> int:
        return round(max(15, QFontInfo(font(1.15)).pixelSize()) * 1.1**self._state.preferences.zoom)

    def _measure(self) -> int:
        return max(120, min(MEASURE * self._size(), self.viewport().width() - 2 * MARGIN))

    def _render(self, keep_position: bool = True) -> None:
        position = self.verticalScrollBar().value()
        text_font = font()
        text_font.setPixelSize(self._size())
        self.document().clear()  # or it would keep every picture that it was ever given
        self.document().setDefaultFont(text_font)
        self.document().setDefaultStyleSheet(article_style(self._size()))
        self.setHtml(self._html)
        self._free_picture_sizes()
        self._centre()
        if keep_position and position:
            self.document().size()  # finishes the layout, so that the old position exists
        self.verticalScrollBar().setValue(position if keep_position else 0)

    def _centre(self) -> None:
        root = self.document().rootFrame()
        margins, side = root.frameFormat(), (self.viewport().width() - self._measure()) // 2
        margins.setLeftMargin(side)
        margins.setRightMargin(side)
        margins.setTopMargin(10)
        margins.setBottomMargin(48)
        root.setFrameFormat(margins)

    def _free_picture_sizes(self) -> None:
        """Pictures arrive fitted to the measure, so a publisher's sizes count only where they are smaller."""
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        while not (found := self.document().find("\ufffc", cursor)).isNull():
            cursor = found
            picture = cursor.charFormat().toImageFormat()
            picture.clearProperty(QTextFormat.Property.ImageHeight)
            if picture.width() > self._measure() / 2:
                picture.clearProperty(QTextFormat.Property.ImageWidth)
            cursor.setCharFormat(picture)
        cursor.endEditBlock()

    def _request(self, url: str) -> None:
        def take(image: QImage) -> None:
            if not image.isNull():
                self._pictures[url] = image
                self.document().addResource(QTextDocument.ResourceType.ImageResource.value, QUrl(url), image)
                if not self._relayout.isActive():
                    self._relayout.start()

        self._picture_width = self._measure()
        load = partial(_picture, self._state.library, url, self._feed_url, self._measure(), self.devicePixelRatioF())
        self._requests[url] = self._state.tasks.images.run(load, take, failed=lambda _: None, owner=self)

    def _forget_pictures(self) -> None:
        for ticket in self._requests.values():
            self._state.tasks.images.drop(ticket)
        self._requests = {}

    def _place_pictures(self) -> None:
        if self._picture_width != self._measure():
            urls = list(self._requests)
            self._forget_pictures()
            for url in urls:
                self._request(url)
        self.document().markContentsDirty(0, self.document().characterCount())

    def _follow(self, url: QUrl) -> None:
        if url.scheme() == ARTICLE_SCHEME:
            self.article_requested.emit(int(url.path()))
        else:
            open_link(url)

    def _show_target(self, url: QUrl) -> None:
        self.setToolTip(tooltip(url.toDisplayString()) if url.scheme() != ARTICLE_SCHEME else "")

    def _follow_zoom(self, preference: str) -> None:
        if preference == "zoom":
            self._render()
            self._relayout.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._centre()
            self._relayout.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._html:
            self._render()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.angleDelta().y():
            self.zoom(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)
