"""Tagging by typing: a few letters find a tag or name a new one, and Enter puts it on or takes it off."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from reader.library.service import MAX_NAME_LENGTH
from reader.messages import tr
from reader.model.articles import Article
from reader.text import without_accents
from ui.state.app_state import AppState
from ui.style.icons import icon
from ui.style.layout import column
from ui.style.widgets import line_edit, named

NAME = Qt.ItemDataRole.UserRole
WIDTH = 260
MOST_IN_VIEW = 8


class TagPopup(QFrame):
    def __init__(self, parent: QWidget, state: AppState) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._state = state
        self._articles: Sequence[Article] = ()
        self.field = line_edit(tr("Tag"), placeholder=tr("Find or create a tag"))
        self.field.setMaxLength(MAX_NAME_LENGTH)
        self.choices = named(QListWidget(), tr("Tags"))
        self.choices.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setProperty("role", "card")
        self.setLayout(column(self.field, self.choices, spacing=6, margin=8))
        self.setFixedWidth(WIDTH)
        self.field.textChanged.connect(self._offer)
        self.choices.itemClicked.connect(self._toggle)

    def open_at(self, point: QPoint, articles: Sequence[Article]) -> None:
        self._articles = articles
        self.field.clear()
        self._offer()
        room = self.screen().availableGeometry()
        self.move(min(point.x(), room.right() - WIDTH), min(point.y(), room.bottom() - self.height()))
        self.show()
        self.field.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The field passes on the keys that it has no use for."""
        choices = self.choices
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and choices.count():
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            choices.setCurrentRow(max(0, min(choices.currentRow() + step, choices.count() - 1)))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if choices.currentRow() >= 0:
                self._toggle(choices.currentItem())
            self.close()
        else:
            super().keyPressEvent(event)

    def _offer(self) -> None:
        """The tag of that very name first, then those that begin with it, then those that contain it."""
        typed = " ".join(self.field.text().split())
        wanted = typed.casefold()
        known = {tag.name for tag in self._state.catalog.tags.values()} | {t for a in self._articles for t in a.tags}
        found = [name for name in known if without_accents(wanted) in without_accents(name.casefold())]
        found.sort(
            key=lambda name: (name.casefold() != wanted, not name.casefold().startswith(wanted), name.casefold())
        )
        self.choices.clear()
        for name in found:
            self._add(name, name, *(("check", "accent") if self._is_on(name) else ("tag", "faint")))
        if typed and wanted not in map(str.casefold, found):
            self._add(typed, tr("Create “{name}”", name=typed), "plus", "muted")
        self.choices.setCurrentRow(0 if typed else -1)
        self.choices.setVisible(self.choices.count() > 0)
        self.choices.setFixedHeight(min(self.choices.count(), MOST_IN_VIEW) * self.choices.sizeHintForRow(0) + 12)
        self.adjustSize()

    def _add(self, name: str, text: str, picture: str, colour: str) -> None:
        item = QListWidgetItem(icon(picture, colour), text, self.choices)
        item.setData(NAME, name)

    def _is_on(self, name: str) -> bool:
        return all(name in article.tags for article in self._articles)

    def _toggle(self, item: QListWidgetItem) -> None:
        name, state = item.data(NAME), self._state
        is_on = not self._is_on(name)
        state.write(partial(state.library.articles.set_tagged, [a.id for a in self._articles], name, is_on))
        self._articles = [
            article._replace(tags=tuple(sorted({*article.tags, name} if is_on else {*article.tags} - {name})))
            for article in self._articles
        ]
        state.marked.emit(self._articles)
        self.field.clear()
        self._offer()
