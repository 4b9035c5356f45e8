"""The options of a duplicate filter with their preview: one widget for Feed Properties and the Filters page."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QListWidget, QListWidgetItem, QWidget

from reader.messages import tr, trn
from reader.model.automation import PERIODS, DuplicateFilter, Method, Precision
from reader.model.subscriptions import Source, SourceKind
from ui.automation.log_list import legend
from ui.automation.method_card import MethodCard
from ui.automation.preview import PreviewPane, Saving, preview_key
from ui.dialogs.prompts import Dialog
from ui.state.app_state import AppState
from ui.style.controls import Choice, Segments
from ui.style.layout import STRETCH, boxed, column, row
from ui.style.widgets import button, check_box, form, heading, label, named, search_box
from ui.text.labels import duration_label, precision_label

OPTIONS_WIDTH = 360
METHODS = Method.STORY, Method.SIMILAR, Method.TITLE, Method.URL  # the slowest to preview comes first


class DuplicateEditor(QWidget):
    edited = Signal()

    def __init__(self, state: AppState, filter: DuplicateFilter) -> None:
        super().__init__()
        self._state = state
        self._filter = filter
        self.methods = {method: MethodCard(method) for method in METHODS}
        self.precision = Segments({each: precision_label(each) for each in Precision}, filter.precision)
        self.precision.setToolTip(tr("Strict hides only sure matches. Loose hides more, with more mistakes."))
        periods = {seconds: duration_label(seconds) for seconds in PERIODS.values()}
        self.period = Choice(tr("Comparison period"), periods, filter.period)
        self.period.setToolTip(tr("Two articles are compared only if they appeared at most this far apart."))
        self.ignore_tracking = check_box(tr("Ignore tracking parameters"), filter.ignore_tracking)
        self.older = check_box(tr("Also check older articles"), not filter.id)
        self.older.setToolTip(tr("Otherwise, saving checks only the articles within the comparison period."))
        self.exceptions = button("", self._choose_exceptions, "link")
        self.preview = PreviewPane(state, self.older, legend())

        group = QButtonGroup(self)
        for card in self.methods.values():
            group.addButton(card)
        self.methods[filter.method].setChecked(True)
        self._fields = form(
            (tr("Precision"), self.precision),
            (tr("Comparison period"), self.period),
            (tr("Except these feeds"), boxed(row(self.exceptions, STRETCH))),
        )
        self._fields.setVerticalSpacing(6)
        advanced = column(heading(tr("Advanced options")), self._fields, self.ignore_tracking, spacing=6)
        cards = [(card, 3) for card in self.methods.values()]
        options = boxed(column(*cards, 12, advanced, STRETCH, spacing=0))
        options.setFixedWidth(max(OPTIONS_WIDTH, options.minimumSizeHint().width()))
        self.setLayout(row(options, (self.preview, 1), spacing=22))

        group.buttonToggled.connect(lambda _, on: self._changed() if on else None)
        for signal in (
            self.precision.changed,
            self.period.currentIndexChanged,
            self.ignore_tracking.toggled,
            self.older.toggled,
        ):
            signal.connect(self._changed)
        self.preview.set_saving(Saving.ON if filter.enabled else Saving.OFF)
        self.preview.known_changed.connect(self._show_counts)
        self._changed()

    def value(self) -> DuplicateFilter:
        return replace(
            self._filter,
            method=next(method for method, radio in self.methods.items() if radio.isChecked()),
            precision=self.precision.value(),
            period=self.period.value(),
            ignore_tracking=self.ignore_tracking.isChecked(),
        )

    def set_source(self, source: Source) -> None:
        self._filter = replace(self._filter, source=source)
        self._changed()

    def _changed(self) -> None:
        filter = self.value()
        self.precision.setEnabled(filter.method.has_precision)
        self.ignore_tracking.setEnabled(filter.method is Method.URL)
        self._fields.setRowVisible(2, filter.source.kind is not SourceKind.FEED)
        excepted = len(filter.except_feeds & self._state.catalog.feeds.keys())
        self.exceptions.setText(trn("{n} feed", "{n} feeds", excepted) if excepted else tr("Choose…"))
        others = [replace(filter, method=method) for method in reversed(METHODS) if method is not filter.method]
        self.preview.preview([filter, *others], self.older.isChecked())
        self._show_counts()
        self.edited.emit()

    def _show_counts(self) -> None:
        for method, card in self.methods.items():
            known = self.preview.known.get(preview_key(replace(self.value(), method=method)))
            card.show_count(known.hidden_after if known else None)

    def _choose_exceptions(self) -> None:
        feeds = sorted(self._state.catalog.feeds_in(self._filter.source), key=lambda feed: feed.title.casefold())
        search, listing = search_box(tr("Find a feed")), named(QListWidget(), tr("Except these feeds"))
        items = {feed.id: QListWidgetItem(feed.title, listing) for feed in feeds}
        for id, item in items.items():
            item.setCheckState(Qt.CheckState.Checked if id in self._filter.except_feeds else Qt.CheckState.Unchecked)

        def narrow(text: str) -> None:
            for item in items.values():
                item.setHidden(text.casefold() not in item.text().casefold())

        def take() -> None:
            chosen = frozenset(id for id, item in items.items() if item.checkState() == Qt.CheckState.Checked)
            self._filter = replace(self._filter, except_feeds=chosen)
            self._changed()

        search.textChanged.connect(narrow)
        dialog = Dialog(self, tr("Except these feeds"), tr("Done"))
        hint = label(tr("Articles of the ticked feeds are neither hidden nor used as originals."), "muted", wrap=True)
        dialog.fill(hint, search, listing, height=480)
        dialog.accepted.connect(take)
        dialog.open()
