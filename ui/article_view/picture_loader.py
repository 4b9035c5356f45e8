"""Filling an article's picture slots from other threads, and keeping its animations moving."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage, QTextCursor

from ui.article_view.animation import Player
from ui.article_view.document import Appearance, ArticleDocument
from ui.article_view.picture_files import Picture, PictureFiles
from ui.state.tasks import Lane, Tasks
from ui.state.timers import after

MAX_ANIMATIONS = 12  # later ones stand still
_GATHERING_MILLISECONDS = 40  # pictures that arrive within this time share one layout


class PictureLoader(QObject):
    """Asks for the pictures of a document, and places them as they arrive."""

    def __init__(
        self, document: ArticleDocument, tasks: Tasks, is_in_view: Callable[[str], bool], repaint: Callable[[], object]
    ) -> None:
        super().__init__(document)
        self._document = document
        self._downloading = tasks.images
        self._drawing = Lane(tasks)  # what needs no download must not wait behind a slow server
        self._is_in_view = is_in_view
        self._repaint = repaint
        self._files: PictureFiles
        self._appearance: Appearance
        self._measure = 0
        self._images: dict[str, QImage] = {}
        self._widths: dict[str, int] = {}  # that each was asked for
        self._tickets: dict[str, int] = {}
        self._players: dict[str, Player] = {}
        self._arrived: set[str] = set()
        self._gathering = after(self, _GATHERING_MILLISECONDS, self._place_arrived)

    def forget(self) -> None:
        """Drop all pictures, because the article or its appearance has changed."""
        for ticket in self._tickets.values():
            self._downloading.drop(ticket)
        for player in self._players.values():
            player.stop()
        self._images, self._widths, self._tickets, self._players, self._arrived = {}, {}, {}, {}, set()

    def fill(self, files: PictureFiles, appearance: Appearance, measure: int) -> None:
        """Place or ask for every picture, because the document has a new page or a new width."""
        self._files, self._appearance, self._measure = files, appearance, measure
        widths: dict[str, int] = {}
        edit = QTextCursor(self._document)
        edit.beginEditBlock()
        for slot in self._document.slots:
            if files.is_remote(slot.name) and not files.allows_remote:
                self._document.place(slot, QImage(), measure)
                continue
            widths[slot.name] = max(widths.get(slot.name, 0), self._document.room_for(slot, measure))
            if slot.name in self._images:
                self._document.place(slot, self._images[slot.name], measure)
            else:
                self._document.reserve(slot, measure)
        edit.endEditBlock()
        for name, width in widths.items():
            if not self._is_loaded_for(name, width):
                self._request(name, width)

    def _is_loaded_for(self, name: str, width: int) -> bool:
        """Whether a picture suits this width: it was asked for at it, or is narrower than both widths."""
        asked, image = self._widths.get(name, 0), self._images.get(name)
        return asked == width or (image is not None and image.deviceIndependentSize().width() < min(asked, width) - 1)

    def _request(self, name: str, width: int) -> None:
        self._widths[name] = width
        lane = self._downloading if self._files.is_remote(name) else self._drawing
        self._tickets[name] = lane.run(
            partial(self._files.load, name, width, self._appearance),
            partial(self._take, name),
            owner=self,
            replacing=self._tickets.get(name, 0),
        )

    def _take(self, name: str, picture: Picture) -> None:
        self._images[name] = picture.image
        self._arrived.add(name)
        if name in self._players:
            self._players.pop(name).stop()
        if picture.animation and len(self._players) < MAX_ANIMATIONS:
            show, is_in_view = partial(self._show_frame, name), partial(self._is_in_view, name)
            self._players[name] = Player(self, self._drawing, picture, show, is_in_view)
        if not self._gathering.isActive():
            self._gathering.start(_GATHERING_MILLISECONDS + len(self._document.slots))  # many take longer to lay out

    def _place_arrived(self) -> None:
        edit = QTextCursor(self._document)
        edit.beginEditBlock()
        for slot in self._document.slots:
            if slot.name in self._arrived:
                self._document.place(slot, self._images[slot.name], self._measure)
        edit.endEditBlock()
        self._arrived.clear()
        self._repaint()

    def _show_frame(self, name: str, image: QImage) -> None:
        self._document.set_image(name, image)
        self._repaint()
