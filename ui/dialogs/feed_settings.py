"""The General tab of Feed Properties, for one feed or several."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from reader.library.account_rules import why_not_edit_address
from reader.messages import tr
from reader.model.changes import Change
from reader.model.subscriptions import DAY, HOUR, Feed, Rank
from ui.dialogs.add_feed import password_edit
from ui.dialogs.prompts import folder_choice
from ui.state.app_state import AppState
from ui.style.controls import Choice, Segments
from ui.style.layout import STRETCH, column
from ui.style.theme import scaled
from ui.style.widgets import align_labels, check_box, label, line_edit, section
from ui.text import dates
from ui.text.labels import duration_label

INTERVALS = (HOUR // 4, HOUR // 2, HOUR, 2 * HOUR, 4 * HOUR, 12 * HOUR, DAY, 7 * DAY)
RETENTION_DAYS = (7, 30, 90, 180, 365)
MIXED = -1
WIDEST = 860  # pixels; the dialog is wider, for the preview on its other tab


def interval_options() -> dict[int, str]:
    return {seconds: duration_label(seconds) for seconds in INTERVALS}


def retention_options() -> dict[int, str]:
    return {0: tr("For ever")} | {days: duration_label(days * DAY) for days in RETENTION_DAYS}


class FeedSettings(QWidget):
    def __init__(self, state: AppState, feeds: Sequence[Feed]) -> None:
        super().__init__()
        self._state = state
        self.feeds = feeds
        first, settings = feeds[0], state.catalog.settings
        self.title = line_edit(tr("Title"), first.custom_title, first.own_title)
        self.address = line_edit(tr("Address"), first.url)
        self.address.setCursorPosition(0)
        self.username = line_edit(tr("User name"), first.username)
        self.password = password_edit(tr("Kept in the system keyring"))
        self.user_agent = line_edit("User-Agent", first.user_agent, tr("Winnow’s own"))
        self.folder = folder_choice(state.catalog, first.folder_id, [first.source])
        self.choices = {
            "interval": self._choice("interval", tr("Check every"), interval_options(), settings.interval),
            "retention_days": self._choice(
                "retention_days", tr("Keep read articles"), retention_options(), settings.retention_days
            ),
        }
        ranks = {Rank.PREFER: tr("Prefer"), Rank.NORMAL: tr("Normal"), Rank.AVOID: tr("Avoid")}
        self.rank = Segments(ranks, None if self._differ("rank") else first.rank)
        self.flags = {
            "in_newsfeed": check_box(tr("Show in the Newsfeed"), first.in_newsfeed),
            "full_text": check_box(tr("Fetch the full text when an article is opened"), first.full_text),
            "paused": check_box(tr("Pause checking"), first.paused),
        }
        for name, box in self.flags.items():
            if self._differ(name):
                box.setCheckState(Qt.CheckState.PartiallyChecked)
        self._lay_out()

    def _lay_out(self) -> None:
        interval, retention, flags = self.choices["interval"], self.choices["retention_days"], self.flags
        rank_hint = tr("Of the same news, a preferred feed’s article is the one shown.")
        reading = section(
            tr("Reading"),
            (tr("Rank"), self.rank),
            ("", label(rank_hint, "small")),
            (retention.accessibleName(), retention),
            ("", label(tr("A shorter time takes effect after a week."), "small")),
            ("", flags["in_newsfeed"]),
            ("", flags["full_text"]),
        )
        checking: list[tuple[str, QWidget]] = [(interval.accessibleName(), interval), ("", flags["paused"])]
        if len(self.feeds) == 1:
            login = (tr("User name"), self.username), (tr("Password"), self.password), ("User-Agent", self.user_agent)
            checking += login
        reasons = [why_not_edit_address(self._state.catalog, feed.id) for feed in self.feeds]
        if all(reasons):
            self.address.setEnabled(False)
            checking = [("", label(str(reasons[0]), "muted", wrap=True))]
        if len(self.feeds) == 1:
            checking.append(("", self._status(self.feeds[0])))
        sections = [reading, section(tr("Checking"), *checking)]
        if len(self.feeds) == 1:
            own = (tr("Title"), self.title), (tr("Address"), self.address), (tr("Folder"), self.folder)
            sections.insert(0, section(tr("Feed"), *own))
        self.setLayout(column(*sections, STRETCH, spacing=18, margin=(0, 16, 0, 0)))
        self.setMaximumWidth(scaled(WIDEST))
        align_labels(self)

    def _differ(self, name: str) -> bool:
        return len({getattr(feed, name) for feed in self.feeds}) > 1

    def _choice(self, name: str, title: str, options: dict[int, str], default: int) -> Choice[int | None]:
        head: dict[int | None, str] = {MIXED: tr("Leave as they are")} if self._differ(name) else {}
        head[None] = tr("Default ({value})", value=options.get(default, "").lower())
        return Choice(
            title, dict([*head.items(), *options.items()]), MIXED if MIXED in head else getattr(self.feeds[0], name)
        )

    def _status(self, feed: Feed) -> QWidget:
        if feed.error:
            return label(str(feed.error), "error", wrap=True)
        return label(
            tr("Last checked {time}", time=dates.short(feed.last_success)) if feed.last_success else "", "small"
        )

    @property
    def has_new_address(self) -> bool:
        typed = self.address.text().strip(), self.username.text().strip(), self.password.text()
        return typed != (self.feeds[0].url, self.feeds[0].username, "")

    @property
    def has_moved(self) -> bool:
        return self.folder.value() != self.feeds[0].folder_id

    def commands(self) -> list[Callable[[], Change]]:
        """What saving must do."""
        library, first = self._state.library, self.feeds[0]
        values: dict[str, Any] = {name: c.value() for name, c in self.choices.items() if c.value() != MIXED}
        decided = {name: box for name, box in self.flags.items() if box.checkState() != Qt.CheckState.PartiallyChecked}
        values |= {name: box.isChecked() for name, box in decided.items()}
        if self.rank.has_value and {feed.rank for feed in self.feeds} != {self.rank.value()}:
            values["rank"] = self.rank.value()
        if len(self.feeds) == 1:
            values |= {
                "custom_title": " ".join(self.title.text().split()),
                "user_agent": self.user_agent.text().strip(),
            }
        commands = [partial(library.subscriptions.configure, [feed.id for feed in self.feeds], values)]
        if self.has_new_address:
            login = self.username.text().strip(), self.password.text()
            commands.append(partial(library.subscriptions.set_address, first.id, self.address.text(), *login))
        if self.has_moved:
            commands.append(partial(library.tree.move, [first.source], self.folder.value()))
        return list(commands)
