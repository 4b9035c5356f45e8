"""The live preview beside an editor: what saving would do, worked out in the background."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame

from reader.messages import WinnowError, tr, trn
from reader.model.articles import Preview
from reader.model.automation import Filter, Rule
from ui.automation.log_list import Line, LogList, lines_of
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.empty_state import EmptyState
from ui.style.layout import column
from ui.style.widgets import heading, label

EDITING_PAUSE = 200


def essence(automation: Filter | Rule) -> Filter | Rule:
    """Without what makes no difference to a preview."""
    return replace(automation, name="", enabled=True)


class PreviewPane(QFrame):
    learned = Signal()  # `known` has grown

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._wanted: list[Filter | Rule] = []
        self._whole_history = False
        self._ticket = 0
        self.known: dict[Filter | Rule, Preview] = {}
        self.setProperty("role", "card")
        self.summary = label(role="muted", wrap=True)
        self.list = LogList(tr("Preview"))
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.empty = EmptyState.over(self.list)
        head = column(heading(tr("Preview")), self.summary, spacing=2, margin=(18, 12, 18, 2))
        self.setLayout(column(head, (self.list, 1), spacing=4, margin=(0, 0, 1, 6)))
        self.setMinimumWidth(300)
        self._pause = after(self, EDITING_PAUSE, self._compute)

    def preview(self, wanted: Sequence[Filter | Rule], whole_history: bool = False) -> None:
        """The first is shown. The rest are worked out after it, for comparison."""
        if whole_history != self._whole_history:
            self.known.clear()
            self._stop()
        if not set(map(essence, wanted)) <= {*self._wanted, *self.known}:
            self._stop()
        self._wanted, self._whole_history = [essence(each) for each in wanted], whole_history
        self._show()
        self._pause.start()

    def explain(self, problem: WinnowError | str) -> None:
        self._stop()
        self._wanted = []
        self._say("pencil", tr("Nothing to preview yet"), str(problem))

    def showEvent(self, event: QShowEvent) -> None:
        self._compute()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _stop(self) -> None:
        self._state.tasks.previews.drop(self._ticket)

    def _compute(self) -> None:
        tasks, missing = self._state.tasks, [each for each in self._wanted if each not in self.known]
        if missing and self.isVisible() and self._ticket not in tasks.expected:
            call = partial(self._state.library.automation.preview_each, missing, self._whole_history)
            self._ticket = tasks.previews.run(call, failed=self.explain, on_progress=self._learn, owner=self)

    def _learn(self, result: tuple[Filter | Rule, Preview]) -> None:
        self.known[result[0]] = result[1]
        self._show()
        self.learned.emit()

    def _say(self, icon: str, title: str, hint: str) -> None:
        self.summary.clear()
        self.empty.say(icon, title, hint)
        self.list.show_lines([])

    def _show(self) -> None:
        if not self._wanted:
            return
        preview = self.known.get(self._wanted[0])
        if preview is None:
            self.summary.setText(tr("Checking your articles…"))
            return
        is_rule = isinstance(self._wanted[0], Rule)
        if not (preview.hide or preview.release):
            hint = tr("New articles are checked on every refresh.")
            self._say("check", tr("No existing article matches") if is_rule else tr("Saving changes nothing now"), hint)
            return
        if is_rule:
            sentences = [trn("{n} existing article matches.", "{n} existing articles match.", preview.hide_count)]
        elif not (preview.hide_count or preview.release_count):
            sentences = [
                trn(
                    "Saving changes nothing; it hides {n} article.",
                    "Saving changes nothing; it hides {n} articles.",
                    preview.hidden_after,
                )
            ]
        else:
            hides = trn("Saving hides {n} article.", "Saving hides {n} articles.", preview.hide_count)
            releases = trn("Saving releases {n} article.", "Saving releases {n} articles.", preview.release_count)
            sentences = [hides if preview.hide_count else "", releases if preview.release_count else ""]
        self.summary.setText(" ".join(sentences).strip())
        released = [Line(article, "" if number else tr("Released")) for number, article in enumerate(preview.release)]
        hidden = list(lines_of(preview.hide))
        if released and hidden and not hidden[0].caption:
            hidden[0] = hidden[0]._replace(caption=tr("Hidden"))
        self.list.show_lines(released + hidden if preview.release_count > preview.hide_count else hidden + released)
