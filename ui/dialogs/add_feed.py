"""Add feed: takes what people paste, and asks only what it must."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from reader.library.discovery import BROWSER_USER_AGENT, AgentRefusedError
from reader.library.subscriptions import check_user_agent, login_for
from reader.messages import WinnowError, tr
from reader.model.failures import LoginNeededError
from reader.model.subscriptions import Subscription
from ui.dialogs.prompts import Dialog, folder_choice
from ui.state.app_state import AppState
from ui.style.controls import Choice
from ui.style.widgets import form, label, line_edit


def password_edit(placeholder: str = "") -> QLineEdit:
    edit = line_edit(tr("Password"), placeholder=placeholder)
    edit.setEchoMode(QLineEdit.EchoMode.Password)
    return edit


class AddFeedDialog(Dialog):
    def __init__(self, parent: QWidget, state: AppState, folder_id: int | None, added: Callable[[int], object]) -> None:
        super().__init__(parent, tr("Add feed"), tr("Add"))
        self._state = state
        self._added = added
        self._found: list[Subscription] = []
        self._search = 0
        self.address = line_edit(tr("Address"), placeholder=tr("A feed’s address, or just a website’s"))
        self.folder = folder_choice(state.catalog, folder_id)
        self.username, self.password = line_edit(tr("User name")), password_edit()
        self.user_agent = line_edit("User-Agent", placeholder=tr("Winnow’s own"))
        self.feed = Choice(tr("Feed"), {0: ""}, 0)
        self.feed.narrow()
        self.note = label(role="muted", wrap=True)
        self._form = form(
            (tr("Address"), self.address),
            (tr("Feed"), self.feed),
            (tr("User name"), self.username),
            (tr("Password"), self.password),
            ("User-Agent", self.user_agent),
            (tr("Folder"), self.folder),
        )
        self._reveal(False, self.feed, self.username, self.password, self.user_agent)
        self.fill(self._form, self.note, width=520)
        self.address.textEdited.connect(self._start_over)
        self.finished.connect(self._start_over)
        self.address.setFocus()

    def submit(self) -> None:
        if self._found:
            self._subscribe(self._found[self.feed.value()])
            return
        user_agent = self.user_agent.text().strip()
        try:
            check_user_agent(user_agent)
        except WinnowError as error:
            self.show_error(error)
            return
        self.show_busy()
        self.note.setText(tr("Looking for a feed…"))
        discover = partial(self._state.library.discovery.discover, *self._typed(), user_agent)
        self._search = self._state.tasks.web.run(discover, self._take, failed=self._fail, owner=self)

    def _typed(self) -> tuple[str, str, str]:
        return self.address.text(), self.username.text().strip(), self.password.text()

    def _reveal(self, visible: bool, *fields: QWidget) -> None:
        for field in fields:
            self._form.setRowVisible(field, visible)

    def _start_over(self) -> None:
        self._state.tasks.web.drop(self._search)
        self._found = []
        self.user_agent.clear()
        self._reveal(False, self.feed, self.user_agent)
        self.note.clear()
        self.show_error("")

    def _fail(self, error: WinnowError) -> None:
        self.note.clear()
        if isinstance(error, LoginNeededError):
            self._reveal(True, self.username, self.password)
            self.username.setFocus()
        elif isinstance(error, AgentRefusedError) and not self.user_agent.text():
            self.user_agent.setText(BROWSER_USER_AGENT)
            self.user_agent.setCursorPosition(0)
            self._reveal(True, self.user_agent)
            self.note.setText(tr("Some sites let in only web browsers. Add again to introduce Winnow as one."))
        self.show_error(error)

    def _take(self, found: list[Subscription]) -> None:
        self.note.clear()
        if len(found) == 1:
            self._subscribe(found[0])
            return
        self._found = found
        self.feed.set_options({number: feed.title or feed.url for number, feed in enumerate(found)}, 0)
        self._reveal(True, self.feed)
        self.note.setText(tr("This site has several feeds. Choose one."))
        self.show_error("")
        self.feed.setFocus()

    def _subscribe(self, found: Subscription) -> None:
        new = replace(found, title="", folder=self._state.catalog.path(self.folder.value()))
        add = partial(self._state.library.subscriptions.add, new, *login_for(found.url, *self._typed()))
        self.carry_out(self._state, add, lambda change: self._added(change.id))
