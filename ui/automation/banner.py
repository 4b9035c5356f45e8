"""The one offer of a first filter, made when a refresh brings copies."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame

from reader.messages import tr, trn
from reader.model.articles import Preview
from ui.automation.suggestion import suggested_filter
from ui.state.app_state import AppState
from ui.style.layout import STRETCH, column, row
from ui.style.widgets import button, icon_button, label

SUGGESTED = suggested_filter()


class CopiesBanner(QFrame):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.setProperty("role", "banner")
        self.text = label(wrap=True)
        self.preview = button(tr("Preview a filter"), self._preview, "link")
        self.dismiss = icon_button("x", tr("Dismiss"), self._dismiss)
        sentence = row((self.text, 1), self.dismiss, margin=(9, 0, 0, 0))
        self.setLayout(column(sentence, row(self.preview, STRETCH), spacing=0, margin=(4, 6, 6, 6)))
        self.hide()
        state.catalog_changed.connect(lambda: self.setVisible(not self.isHidden() and self._is_wanted()))

    def look_for_copies(self) -> None:
        if self._is_wanted():
            preview = partial(self._state.library.automation.preview_filter, SUGGESTED)
            self._state.tasks.previews.run(preview, self._offer, failed=lambda _: None)

    def _preview(self) -> None:
        from ui.automation.editors import edit

        edit(self.window(), self._state, SUGGESTED)

    def _is_wanted(self) -> bool:
        return self._state.catalog.settings.offer_filter and not self._state.catalog.filters

    def _offer(self, preview: Preview) -> None:
        count = preview.hide_count
        self.text.setText(trn("{n} recent article repeats another.", "{n} recent articles repeat others.", count))
        self.setVisible(count > 0 and self._is_wanted())

    def _dismiss(self) -> None:
        self.hide()
        settings = replace(self._state.catalog.settings, offer_filter=False)
        self._state.write(partial(self._state.library.save_settings, settings))
