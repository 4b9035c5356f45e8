"""The "180 new" marker, and which of the articles that arrived in an open list have yet to be seen."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton

from reader.model.articles import Article
from ui.article_list import captions
from ui.article_list.laid_out_view import LaidOutView
from ui.style.icons import set_icon
from ui.style.widgets import button

MARGIN = 8


class Arrivals:
    """An arrival has been seen once the user has scrolled to or past its row, or has clicked the marker."""

    def __init__(self, view: LaidOutView, on_click: Callable[[], object]) -> None:
        self._view = view
        self._model = view.articles
        self._seen: set[int] = set()
        self._unseen: dict[int, list[Article]] = {}  # by row
        self._in_view = range(0)
        self._for_front_page = 0  # arrivals that its ranking does not reflect yet
        self.marker: QPushButton = button("", on_click, "primary", "arrow-up")
        self.marker.setParent(view)
        self.marker.setStyleSheet("border-radius: 12px; padding: 4px 12px;")
        self.marker.hide()

    def unseen(self) -> list[Article]:
        return [article for articles in self._unseen.values() for article in articles]

    def unseen_rows(self) -> set[int]:
        """The rows that hold nothing else."""
        rows, in_view = self._model.rows, self._view.rows_in_view()
        whole = {number for number, articles in self._unseen.items() if len(articles) == len(rows[number].articles)}
        return whole.difference(in_view)

    def start_over(self) -> None:
        self._seen, self._unseen = set(), {}

    def follow_rows(self) -> None:
        holds, seen = self._model.horizon.holds, self._seen
        self._unseen = {}
        for number, row in enumerate(self._model.rows):
            if not row.is_member:
                arrived = [a for a in row.articles if not (holds(a.id) or a.read or a.id in seen)]
                if arrived:
                    self._unseen[number] = arrived
        if self._model.listing.is_ranked:
            self._for_front_page = sum(not holds(a.id) for story in self._model.stories for a in story.articles)
        self._in_view = self._view.rows_in_view()
        self.follow_view()

    def see_all(self) -> None:
        self._seen.update(article.id for article in self.unseen())
        self.follow_rows()

    def follow_view(self) -> None:
        before, in_view = self._in_view, self._view.rows_in_view()
        self._in_view, passed = in_view, range(min(before.start, in_view.start), max(before.stop, in_view.stop))
        for number in [number for number in self._unseen if number in passed]:
            self._seen.update(article.id for article in self._unseen.pop(number))
        listing, first = self._model.listing, self.first_unseen()
        count = sum(map(len, self._unseen.values())) + self._model.unloaded_arrivals
        count = self._for_front_page if listing.is_ranked else count
        points_down = listing.is_oldest_first and (first is None or first >= in_view.stop)
        self.marker.setVisible(count > 0)
        if count:
            self._show(captions.new_count(count), points_down)

    def first_unseen(self) -> int | None:
        return min(self._unseen, default=None)

    def _show(self, text: str, points_down: bool) -> None:
        marker, view = self.marker, self._view.viewport()
        if marker.accessibleName() != text or marker.property("pointsDown") != points_down:
            marker.setText(f" {text}")
            marker.setAccessibleName(text)
            marker.setProperty("pointsDown", points_down)
            set_icon(marker, "arrow-down" if points_down else "arrow-up", "white")
            marker.adjustSize()
        top = view.height() - marker.height() - MARGIN if points_down else MARGIN
        marker.move((view.width() - marker.width()) // 2, top)
