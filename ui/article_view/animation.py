"""Playing a moving picture. Each frame is decoded on another thread, and only while it can be seen."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from ui.article_view.picture_files import Picture
from ui.state.tasks import Lane
from ui.state.timers import after
from ui.style.pictures import Frame, with_backdrop

_UNSEEN_MILLISECONDS = 300  # between looks at whether it has come into view
_SHORTEST_MILLISECONDS = 10


def _next_frame(picture: Picture) -> Frame | None:
    frame = picture.animation.next_frame() if picture.animation else None
    return frame._replace(image=with_backdrop(frame.image, picture.backdrop)) if frame and picture.backdrop else frame


class Player(QObject):
    """Hands the frames of one animation to `show`, each at its time."""

    def __init__(
        self,
        parent: QObject,
        lane: Lane,
        picture: Picture,
        show: Callable[[QImage], object],
        is_in_view: Callable[[], bool],
    ) -> None:
        super().__init__(parent)
        self._lane = lane
        self._picture = picture
        self._show = show
        self._is_in_view = is_in_view
        self._ticket = 0
        self._timer = after(self, 0, self._advance)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._lane.drop(self._ticket)
        self.deleteLater()

    def _advance(self) -> None:
        if self._is_in_view():
            take = partial(self._take, time.monotonic())
            self._ticket = self._lane.run(partial(_next_frame, self._picture), take, owner=self)
        else:
            self._timer.start(_UNSEEN_MILLISECONDS)

    def _take(self, asked: float, frame: Frame | None) -> None:
        if frame:
            self._show(frame.image)
            decoding = round(1000 * (time.monotonic() - asked))  # the next one will take about as long
            self._timer.start(max(_SHORTEST_MILLISECONDS, frame.milliseconds - decoding))
