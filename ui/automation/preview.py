"""The live preview beside an editor: what saving would do, worked out in the background."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QWidget

from reader.messages import WinnowError, tr, trn
from reader.model.articles import LogGroup, Preview
from reader.model.automation import Filter, Rule
from reader.model.changes import Change, Changed
from ui.automation.log_list import Line, LogList, lines_of
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.controls import ElidedLabel
from ui.style.empty_state import EmptyState
from ui.style.layout import STRETCH, column, row
from ui.style.widgets import heading, rule

EDITING_PAUSE = 200


def preview_key(automation: Filter | Rule) -> Filter | Rule:
    """What a preview is remembered under: the filter or rule without what makes no difference to it."""
    return replace(automation, name="", enabled=True)


class Saving(Enum):
    """What saving does with the filter. Its preview is always that of a filter that is on."""

    ON = auto()
    OFF = auto()
    DELETES = auto()


def _effect(preview: Preview, saving: Saving) -> str:
    hide, release, after = preview.hide_count, preview.release_count, preview.hidden_after
    if saving is Saving.DELETES:
        return tr("Saving will delete this filter and bring back what it hid.")
    if not (hide or release) and saving is Saving.OFF:
        return trn(
            "Switched off, it hides nothing more. {n} article stays hidden.",
            "Switched off, it hides nothing more. {n} articles stay hidden.",
            after,
        )
    if not (hide or release):
        return trn("This filter already hides {n} article.", "This filter already hides {n} articles.", after)
    if saving is Saving.ON:
        hides = trn("Saving will hide {n} article.", "Saving will hide {n} articles.", hide)
    else:
        hides = trn("Switched on, it would hide {n} article.", "Switched on, it would hide {n} articles.", hide)
    comes_back = trn("{n} hidden article will come back.", "{n} hidden articles will come back.", release)
    return " ".join(sentence for count, sentence in ((hide, hides), (release, comes_back)) if count)


def _captioned(lines: list[Line], caption: str) -> list[Line]:
    return [lines[0]._replace(caption=caption), *lines[1:]] if lines else []


class PreviewPane(QFrame):
    known_changed = Signal()

    def __init__(self, state: AppState, option: QWidget | None = None, legend: QWidget | None = None) -> None:
        """`option` stands beside the title, and `legend` under the list."""
        super().__init__()
        self._state = state
        self._wanted: list[Filter | Rule] = []
        self._whole_history = False
        self._ticket = 0
        self._saving = Saving.ON
        self._already_hidden: list[Line] = []
        self.known: dict[Filter | Rule, Preview] = {}
        self.setProperty("role", "card")
        self.summary = ElidedLabel(colour="muted")
        self.list = LogList(tr("Preview"), details_from=960)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.empty = EmptyState.over(self.list)
        title = row(heading(tr("Preview")), STRETCH, *([option] if option else []))
        head = column(title, self.summary, spacing=2, margin=(16, 12, 16, 8))
        foot = (rule(), 6, legend) if legend else (6,)
        self.setLayout(column(head, rule(), (self.list, 1), *foot, spacing=0))
        self.setMinimumWidth(300)
        self._pause = after(self, EDITING_PAUSE, self._compute)
        state.changed.connect(self._follow_change)

    def preview(self, wanted: Sequence[Filter | Rule], whole_history: bool = False) -> None:
        """The first is shown. The rest are worked out after it, for comparison."""
        if whole_history != self._whole_history:
            self.known.clear()
            self._stop()
        if not set(map(preview_key, wanted)) <= {*self._wanted, *self.known}:
            self._stop()
        self._wanted, self._whole_history = [preview_key(each) for each in wanted], whole_history
        self._show()
        self._pause.start()

    def set_saving(self, saving: Saving) -> None:
        self._saving = saving
        self._show()

    def set_already_hidden(self, groups: Sequence[LogGroup]) -> None:
        """What is listed when this filter has nothing to hide, because others got there first."""
        self._already_hidden = _captioned(list(lines_of(groups)), tr("Already hidden"))
        self._show()

    def explain(self, problem: WinnowError | str) -> None:
        self._stop()
        self._wanted = []
        self._say("pencil", tr("Nothing to preview yet."), str(problem))

    def showEvent(self, event: QShowEvent) -> None:
        self._compute()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _follow_change(self, change: Change) -> None:
        """Another filter can be edited, or an article released, while this one is open."""
        if change.changed & Changed.EVERYTHING:
            self._stop()
            self.known.clear()
            self.known_changed.emit()
            self._show()
            self._pause.start()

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
        self.known_changed.emit()

    def _say(self, icon: str, title: str, hint: str) -> None:
        self.summary.setText(title)
        self.empty.say(icon, "", hint)
        self.list.show_lines([])

    def _show(self) -> None:
        if not self._wanted:
            return
        preview = self.known.get(self._wanted[0])
        if preview is None:
            self.summary.setText(tr("Checking your articles…"))
            return
        is_rule = isinstance(self._wanted[0], Rule)
        if self._already_hidden and not (preview.hide or preview.release):
            self.summary.setText(tr("This filter finds nothing more to hide."))
            self.list.show_lines(self._already_hidden, keep_place=True)
            return
        if not (preview.hide or preview.release):
            hint = tr("New articles are checked on every refresh.")
            self._say(
                "check", tr("No existing article matches.") if is_rule else tr("Nothing to hide right now."), hint
            )
            return
        matches = trn("{n} existing article matches.", "{n} existing articles match.", preview.hide_count)
        self.summary.setText(matches if is_rule else _effect(preview, self._saving))
        released = _captioned([Line(article) for article in preview.release], tr("Will come back"))
        hidden = _captioned(list(lines_of(preview.hide)), tr("Will be hidden") if released else "")
        self.list.show_lines(released + hidden if preview.release_count > preview.hide_count else hidden + released)
