"""The menu that tags articles."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from reader.messages import tr
from reader.model.articles import Article
from ui.dialogs.prompts import ask_name
from ui.state.app_state import AppState
from ui.style.widgets import without_mnemonic


class TagMenu(QMenu):
    def __init__(self, parent: QWidget, state: AppState, articles: Callable[[], Sequence[Article]]) -> None:
        super().__init__(parent)
        self._parent = parent
        self._state = state
        self._articles = articles
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        articles = self._articles()

        def set_tagged(name: str, tagged: bool = True) -> None:
            self._state.write(partial(self._state.library.articles.set_tagged, [a.id for a in articles], name, tagged))

        for tag in self._state.catalog.tags.values():
            action = self.addAction(without_mnemonic(tag.name))
            action.setCheckable(True)
            action.setChecked(all(tag.name in article.tags for article in articles))
            action.toggled.connect(partial(set_tagged, tag.name))
        self.addSeparator()
        self.addAction(tr("New tag…"), lambda: ask_name(self._parent, tr("New tag"), "", set_tagged))
