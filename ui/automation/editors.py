"""The dialogs that edit one filter or rule."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCompleter, QMenu, QWidget

from reader.messages import WinnowError, tr
from reader.model.automation import ContentFilter, DuplicateFilter, Filter, Rule
from reader.model.catalog import Catalog
from reader.model.subscriptions import NEWSFEED, Feed, Source, SourceKind
from ui.automation.condition_editor import GroupEditor
from ui.automation.duplicate_editor import DuplicateEditor
from ui.automation.preview import PreviewPane
from ui.automation.suggestion import suggested_filter
from ui.dialogs.prompts import Dialog
from ui.feed_tree.rows import SOURCE_ICONS
from ui.state.app_state import AppState
from ui.style.controls import Choice, Segments
from ui.style.icons import icon
from ui.style.layout import STRETCH, Member, boxed, column, row
from ui.style.widgets import check_box, heading, label, line_edit, rule, scrolling
from ui.text.labels import source_label

WIDTH, HEIGHT = 1100, 600


def _source_choice(catalog: Catalog, current: Source) -> Choice[Source]:
    options = {
        source: source_label(catalog, source)
        for source in (NEWSFEED, *(Source(SourceKind.MONITOR, id) for id in catalog.monitors))
    }
    for node in catalog.below(None):
        options[node.source] = node.title if isinstance(node, Feed) else " / ".join(catalog.path(node.id))
    options.setdefault(current, tr("No longer followed"))  # a server has dropped its feed
    choice = Choice(tr("Source"), options, current)
    choice.narrow()
    drawn = {kind: icon(name) for kind, name in SOURCE_ICONS.items()}
    for number, source in enumerate(options):
        choice.setItemIcon(number, drawn[source.kind])
    return choice


class _Editor(Dialog):
    def __init__(self, parent: QWidget, state: AppState, title: str, automation: Filter | Rule) -> None:
        super().__init__(parent, title, tr("Save"))
        self._state = state
        self.name = line_edit(tr("Name"), automation.name, tr("Optional"))
        self.name.setMaxLength(200)
        self.source = _source_choice(state.catalog, automation.source)

    def value(self) -> Filter | Rule:
        raise NotImplementedError

    def _fill(self, body: Member) -> None:
        head = row(label(tr("Name")), (self.name, 1), 12, label(tr("Source")), (self.source, 1))
        self.fill(head, rule(), body, width=WIDTH, height=HEIGHT)

    def _save_filter(self, filter: Filter, whole_history: bool = False) -> None:
        save = partial(self._state.library.automation.save_filter, filter, whole_history)
        self.carry_out(self._state, save, self._state.announce_effect)


class DuplicateFilterDialog(_Editor):
    def __init__(self, parent: QWidget, state: AppState, filter: DuplicateFilter) -> None:
        super().__init__(parent, state, tr("Edit filter") if filter.id else tr("New duplicate filter"), filter)
        self.editor = DuplicateEditor(state, filter)
        self.source.currentIndexChanged.connect(lambda: self.editor.set_source(self.source.value()))
        self._fill((self.editor, 1))

    def value(self) -> DuplicateFilter:
        return replace(self.editor.value(), name=self.name.text().strip())

    def submit(self) -> None:
        self._save_filter(self.value(), self.editor.older.isChecked())


class _ConditionsEditor(_Editor):
    def __init__(self, parent: QWidget, state: AppState, title: str, automation: ContentFilter | Rule) -> None:
        super().__init__(parent, state, title, automation)
        self.conditions = GroupEditor(automation.conditions)
        self.preview = PreviewPane(state)

    def _fill_beside_preview(self, *parts: Member) -> None:
        options = scrolling(boxed(column(*parts, STRETCH, spacing=10, margin=(0, 0, 6, 0))))
        self._fill((row((options, 1), (self.preview, 1), spacing=14), 1))
        self.conditions.changed.connect(self._changed)
        self.source.currentIndexChanged.connect(self._changed)
        self._changed()

    def _changed(self) -> None:
        value = self.value()
        # A rule's actions make no difference to what it matches.
        previewed = (
            Rule(value.id, source=value.source, conditions=value.conditions, star=True)
            if isinstance(value, Rule)
            else value
        )
        try:
            self._state.library.automation.check(previewed)
        except WinnowError as error:
            self.preview.explain(error)
        else:
            self.preview.preview([previewed])


class ContentFilterDialog(_ConditionsEditor):
    def __init__(self, parent: QWidget, state: AppState, filter: ContentFilter) -> None:
        super().__init__(parent, state, tr("Edit filter") if filter.id else tr("New content filter"), filter)
        self._filter = filter
        self.keep = Segments({False: tr("Remove matching"), True: tr("Keep only matching")}, filter.keep)
        self.keep.changed.connect(self._changed)
        self._fill_beside_preview(self.keep, self.conditions)

    def value(self) -> ContentFilter:
        name, source = self.name.text().strip(), self.source.value()
        return replace(
            self._filter, name=name, source=source, conditions=self.conditions.value(), keep=self.keep.value()
        )

    def submit(self) -> None:
        self._save_filter(self.value())


class RuleDialog(_ConditionsEditor):
    def __init__(self, parent: QWidget, state: AppState, edited: Rule) -> None:
        super().__init__(parent, state, tr("Edit rule") if edited.id else tr("New rule"), edited)
        self._rule = edited
        self.mark_read, self.star = check_box(tr("Mark as read"), edited.mark_read), check_box(tr("Star"), edited.star)
        self.notify = check_box(tr("Notify on the desktop"), edited.notify)
        self.tagged, self.tag = check_box(tr("Tag"), bool(edited.tag)), line_edit(tr("Tag"), edited.tag)
        self.tag.setCompleter(QCompleter([tag.name for tag in state.catalog.tags.values()], self.tag))
        self.tag.textEdited.connect(lambda text: self.tagged.setChecked(bool(text)))
        actions = (self.mark_read, self.star, self.notify, row(self.tagged, self.tag, STRETCH))
        self._fill_beside_preview(
            heading(tr("When a new article matches")), self.conditions, heading(tr("Then")), *actions
        )

    def value(self) -> Rule:
        return replace(
            self._rule,
            name=self.name.text().strip(),
            source=self.source.value(),
            conditions=self.conditions.value(),
            mark_read=self.mark_read.isChecked(),
            star=self.star.isChecked(),
            notify=self.notify.isChecked(),
            tag=self.tag.text().strip() if self.tagged.isChecked() else "",
        )

    def submit(self) -> None:
        self.carry_out(self._state, partial(self._state.library.automation.save_rule, self.value()))


def edit(parent: QWidget, state: AppState, automation: Filter | Rule) -> Dialog:
    dialog: Dialog
    if isinstance(automation, DuplicateFilter):
        dialog = DuplicateFilterDialog(parent, state, automation)
    elif isinstance(automation, ContentFilter):
        dialog = ContentFilterDialog(parent, state, automation)
    else:
        dialog = RuleDialog(parent, state, automation)
    dialog.open()
    return dialog


def new_menu(parent: QWidget, state: AppState, source: Source, with_rule: bool) -> QMenu:
    menu = QMenu(parent)
    menu.addAction(tr("Duplicate filter…"), lambda: edit(parent, state, suggested_filter(source)))
    menu.addAction(tr("Content filter…"), lambda: edit(parent, state, ContentFilter(source=source)))
    if with_rule:
        menu.addAction(tr("Rule…"), lambda: edit(parent, state, Rule(source=source)))
    return menu
