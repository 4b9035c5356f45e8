"""The text of an article, at a comfortable measure, with its links, footnotes and pictures."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl, Signal
from PySide6.QtGui import QContextMenuEvent, QFontInfo, QMouseEvent, QResizeEvent, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QTextBrowser, QWidget

from reader.messages import tr
from ui.article_view.document import PICTURE, Appearance, ArticleDocument, Slot
from ui.article_view.links import Action, is_external, open_link
from ui.article_view.markup import FORMULA, WORD_BREAK
from ui.article_view.page import Page
from ui.article_view.picture_files import PictureFiles
from ui.article_view.picture_loader import PictureLoader
from ui.article_view.picture_viewer import PictureActions
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.theme import colours, font
from ui.style.widgets import button, keep_scroll_bar, tooltip

MARGIN = 28
ZOOM_STEPS, ZOOM_FACTOR = range(-4, 13), 1.1
WHEEL_NOTCH = 120  # eighths of a degree; a trackpad sends a few at a time


class ArticleBrowser(QTextBrowser):
    """Shows a Page, and handles clicks, menus, zoom and copying in it."""

    action_requested = Signal(object, int)  # an Action, and its link's number

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._page = Page()
        self._document = ArticleDocument(self)
        self._pictures = PictureLoader(self._document, state.tasks, self._is_in_view, self.viewport().update)
        self._wheel_turn = 0
        self._before_jump = 0
        self._refit = after(self, 50, self._fill_pictures)
        self.setDocument(self._document)
        self.setAccessibleName(tr("Article"))
        self.setOpenLinks(False)
        self.setCornerWidget(QWidget())  # or the style draws a frame between the scroll bars
        self.setTabChangesFocus(True)
        keep_scroll_bar(self)
        self.way_back = button(tr("Back to the text"), self._jump_back, icon="undo-2")
        self.way_back.setParent(self)
        self.way_back.hide()
        self.horizontalScrollBar().rangeChanged.connect(self._follow_overflow)
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(self._show_target)
        state.preferences.changed.connect(self._follow_preference)

    def show_page(self, page: Page, keep_position: bool) -> None:
        if page != self._page or not keep_position:
            if not keep_position or page.sources != self._page.sources:
                self._pictures.forget()
            self._page = page
            self._render(keep_position)

    def scroll_on(self) -> bool:
        """Scroll a screenful down. False at the end."""
        bar = self.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + bar.pageStep() * 9 // 10)
        return bar.value() != before

    def zoom(self, by: int) -> None:
        """Change the size of the text by some steps. 0 returns to the normal size."""
        step = self._state.preferences.zoom + by if by else 0
        self._state.preferences.zoom = max(ZOOM_STEPS[0], min(step, ZOOM_STEPS[-1]))

    def _appearance(self) -> Appearance:
        preferences, text_font = self._state.preferences, font()
        if preferences.article_font:
            text_font.setFamilies([preferences.article_font])
        text_font.setPixelSize(round(max(15, QFontInfo(font(1.15)).pixelSize()) * ZOOM_FACTOR**preferences.zoom))
        return Appearance(text_font, colours(), self.devicePixelRatioF())

    def _files(self) -> PictureFiles:
        return PictureFiles(self._state.library, self._page, self._state.preferences.remote_images)

    def _measure(self) -> int:
        room = self.viewport().width() - 2 * MARGIN
        return max(120, min(self._state.preferences.line_width * self._appearance().font.pixelSize() or room, room))

    def _side_margin(self) -> int:
        return (self.viewport().width() - self._measure()) // 2

    def _render(self, keep_position: bool = True) -> None:
        position = self.verticalScrollBar().value()
        self.way_back.hide()
        self._document.set_page(self._page, self._appearance())
        self.setTextCursor(QTextCursor(self._document))
        self._centre()
        self._fill_pictures()
        if keep_position and position:
            self._document.size()  # finishes the layout, so that the old position exists
        self.verticalScrollBar().setValue(position if keep_position else 0)
        self.horizontalScrollBar().setValue(0)

    def _centre(self) -> None:
        root = self._document.rootFrame()
        margins = root.frameFormat()
        margins.setLeftMargin(self._side_margin())
        margins.setRightMargin(self._side_margin())
        margins.setTopMargin(10)
        margins.setBottomMargin(48)
        root.setFrameFormat(margins)

    def _fill_pictures(self) -> None:
        self._pictures.fill(self._files(), self._appearance(), self._measure())

    def _follow_overflow(self, _: int, overflow: int) -> None:
        """Show the horizontal scroll bar, unless what is too wide only reaches into the margin."""
        policies = Qt.ScrollBarPolicy
        is_cut = overflow > self._side_margin()
        self.setHorizontalScrollBarPolicy(policies.ScrollBarAsNeeded if is_cut else policies.ScrollBarAlwaysOff)

    def _is_in_view(self, name: str) -> bool:
        if not self.isVisible() or self.window().isMinimized():
            return False
        lines = (self.cursorRect(slot.cursor) for slot in self._document.slots if slot.name == name)
        return any(line.bottom() > 0 and line.top() < self.viewport().height() for line in lines)

    def _picture_at(self, point: QPoint) -> Slot | None:
        scrolled = QPointF(point + QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value()))
        name = self._document.documentLayout().imageAt(scrolled)
        slots = [slot for slot in self._document.slots if slot.name == name and not name.startswith(FORMULA)]
        return next((slot for slot in slots if slot.link == self.anchorAt(point)), None)

    def _actions_on(self, slot: Slot) -> PictureActions:
        return PictureActions(self, self._state, self._files(), self._appearance(), slot)

    def _enlargeable_at(self, point: QPoint) -> Slot | None:
        slot = self._picture_at(point)
        return slot if slot and (not slot.link or slot.links_to_picture) else None

    def _follow(self, url: QUrl) -> None:
        if url.scheme() in set(Action):
            self.action_requested.emit(Action(url.scheme()), int(url.path()))
        elif url.isRelative():
            self._jump(url.fragment(QUrl.ComponentFormattingOption.FullyDecoded))
        else:
            open_link(url)

    def _jump(self, place: str) -> None:
        """Scroll to a footnote and offer the way back, for which it may have no link."""
        bar = self.verticalScrollBar()
        before = bar.value()
        self._document.size()
        self.scrollToAnchor(place)
        self._before_jump = before
        self.way_back.setVisible(bar.value() > before)
        self._place_way_back()

    def _jump_back(self) -> None:
        self.verticalScrollBar().setValue(self._before_jump)
        self.way_back.hide()

    def _place_way_back(self) -> None:
        self.way_back.adjustSize()
        self.way_back.move(self.viewport().rect().bottomRight() - self.way_back.rect().bottomRight() - QPoint(10, 10))

    def _show_target(self, url: QUrl) -> None:
        self.setToolTip(tooltip(url.toDisplayString()) if is_external(url) else "")

    def _follow_preference(self, preference: str) -> None:
        if preference in ("zoom", "article_font", "line_width", "remote_images"):
            self._restyle()

    def _restyle(self) -> None:
        if self._page.html:
            self._pictures.forget()
            self._render()

    def createMimeDataFromSelection(self) -> QMimeData:
        """What Copy takes: formulas as their text, and long words without their break points."""
        selection: QTextCursor = self.textCursor()
        start, end = selection.selectionStart(), selection.selectionEnd()
        slots = (slot for slot in self._document.slots if start < slot.cursor.position() <= end)
        words = (slot.alt if slot.name.startswith(FORMULA) else "" for slot in slots)
        first, *others = selection.selection().toPlainText().replace(WORD_BREAK, "").split(PICTURE)
        data = QMimeData()
        data.setText(first + "".join(next(words, "") + text for text in others))
        data.setHtml(selection.selection().toHtml().replace(WORD_BREAK, ""))
        return data

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if slot := self._picture_at(event.pos()):
            actions = self._actions_on(slot)
            menu.addAction(tr("Enlarge picture"), lambda: actions.enlarge())
            menu.addAction(tr("Copy picture"), lambda: actions.copy())
            menu.addAction(tr("Save picture…"), lambda: actions.save())
            menu.addSeparator()
        if is_external(url := self.anchorAt(event.pos())):
            menu.addAction(tr("Open in browser"), lambda: open_link(url))
            menu.addAction(tr("Copy link"), lambda: QApplication.clipboard().setText(url))
            menu.addSeparator()
        menu.addAction(tr("Copy"), self.copy).setEnabled(self.textCursor().hasSelection())
        menu.addAction(tr("Select all"), self.selectAll)
        menu.popup(event.globalPos())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint()
        is_clickable = self.anchorAt(point) or self._enlargeable_at(point)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_clickable else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if is_click and (slot := self._enlargeable_at(event.position().toPoint())):
            self._actions_on(slot).enlarge()
        else:
            super().mouseReleaseEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_way_back()
        if event.size().width() != event.oldSize().width():
            self._centre()
            self._refit.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._wheel_turn += event.angleDelta().y()
        if notches := int(self._wheel_turn / WHEEL_NOTCH):
            self._wheel_turn -= notches * WHEEL_NOTCH
            self.zoom(notches)
