"""The foot of a list: how many of its articles are hidden, and the switch that shows them."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from reader.messages import tr, trn
from ui.article_list.model import ArticleModel
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.controls import ElidedLabel
from ui.style.layout import column, row
from ui.style.widgets import button, rule

# Counting waits until the rows are painted, and runs once for a burst of changes.
PAUSE_MILLISECONDS = 120
SEARCH_PAUSE_MILLISECONDS = 400  # longer than between two keys, since it searches the whole index


class HiddenBar(QWidget):
    counted = Signal()

    def __init__(self, state: AppState, model: ArticleModel, switch: QAction) -> None:
        super().__init__()
        self._state = state
        self._model = model
        self._counting = 0
        self.count: int | None = None  # until it is known
        self.text = ElidedLabel(0.9, colour="muted")
        self.switch = button("", switch.trigger, "link")
        self.setLayout(column(rule(), row((self.text, 1), self.switch, margin=(16, 2, 8, 2)), spacing=0))
        self.hide()
        self._pause = after(self, PAUSE_MILLISECONDS, self._count)
        model.shown.connect(self._start_over)
        state.articles_changed.connect(lambda: self._pause.isActive() or self._pause.start())

    def _start_over(self) -> None:
        self.count = None
        self.text.clear()
        self._pause.setInterval(SEARCH_PAUSE_MILLISECONDS if self._model.query.search else PAUSE_MILLISECONDS)
        if self._model.rows:
            self._pause.start()
        else:
            self._count()

    def _count(self) -> None:
        if self._model.is_switching:  # it would compete with the rows, and is asked again once they are shown
            return
        count = partial(self._model.listing.count_hidden, self._state.library)
        self._counting = self._state.tasks.rereads.run(count, self._show, owner=self, replacing=self._counting)

    def _show(self, count: int) -> None:
        self.count, is_on = count, self._model.query.hidden
        if is_on:
            self.text.setText(trn("Showing {n} hidden article", "Showing {n} hidden articles", count))
        else:
            self.text.setText(trn("{n} article hidden", "{n} articles hidden", count))
        self.switch.setText(tr("Back to the list") if is_on else tr("Show"))
        self.switch.setAccessibleName(self.switch.text())
        self.setVisible(is_on or count > 0)
        self.counted.emit()
