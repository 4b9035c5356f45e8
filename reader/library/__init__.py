"""The one door for the window and the command line. Each command is one transaction and returns what changed.

Fetching and judging load their libraries on first use, so that opening a library stays quick.
"""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import platformdirs

from reader.library.accounts import Accounts
from reader.library.articles import Articles
from reader.library.automation import Automation
from reader.library.backups import Backups
from reader.library.data_folder import open_database
from reader.library.details import Details
from reader.library.discovery import Discovery
from reader.library.duplicates import Duplicates
from reader.library.exchange import Exchange
from reader.library.fetching import Fetching
from reader.library.kept import Kept
from reader.library.log import Log
from reader.library.media import Media
from reader.library.monitors import Monitors
from reader.library.removal import Removing
from reader.library.service import LibraryContext
from reader.library.stories import Stories
from reader.library.subscriptions import Subscriptions
from reader.library.tree import Tree
from reader.library.undo import Undoing
from reader.library.upkeep import Upkeep, note_retention
from reader.model.catalog import Catalog
from reader.model.changes import NO_CHANGE, Change, Changed
from reader.model.subscriptions import Settings
from reader.storage import catalog


def default_directory() -> Path:
    return platformdirs.user_data_path("Winnow", appauthor=False)


def system_clock() -> int:
    return int(time.time())


def in_sequence(commands: Sequence[Callable[[], Change]]) -> Change:
    """Run several commands as one, stopping at the first failure."""
    return sum((command() for command in commands), NO_CHANGE)


class _UpgradeProgress:
    """The share of an upgrade that is done: first the migration, then folding the latest articles into stories."""

    _SHARE_OF_MIGRATION = 0.8

    def __init__(self, on_progress: Callable[[float], None] | None) -> None:
        self._on_progress = on_progress or (lambda _: None)
        self._has_begun = False

    def migrating(self, share: float) -> None:
        self._has_begun = True
        self._on_progress(share * self._SHARE_OF_MIGRATION)

    def finish(self) -> None:
        if self._has_begun:
            self._on_progress(1)


class Library:
    """One data folder's feeds and articles, with a service for each subject, such as `articles` or `automation`."""

    def __init__(
        self,
        directory: Path,
        clock: Callable[[], int] = system_clock,
        on_progress: Callable[[float], None] | None = None,
    ) -> None:
        """Open or create the library. `on_progress` hears the share that is done if it has to be upgraded."""
        self.directory = directory.absolute()
        self.clock = clock
        upgrade = _UpgradeProgress(on_progress)
        self._db = open_database(self.directory, clock(), upgrade.migrating)
        context = LibraryContext(self._db, clock)
        self.accounts = Accounts(context)
        self.articles = Articles(context)
        self.automation = Automation(context)
        self.backups = Backups(context)
        self.details = Details(context)
        self.discovery = Discovery(context)
        self.duplicates = Duplicates(context)
        self.exchange = Exchange(context)
        self.fetching = Fetching(context)
        self.kept = Kept(context)
        self.log = Log(context)
        self.media = Media(context)
        self.monitors = Monitors(context)
        self.removal = Removing(context)
        self.stories = Stories(context)
        self.subscriptions = Subscriptions(context)
        self.tree = Tree(context)
        self.undo = Undoing(context, self)
        self.upkeep = Upkeep(context)
        self.stories.catch_up()
        upgrade.finish()

    def catalog(self) -> Catalog:
        with self._db.reading():
            return catalog.load()

    def save_settings(self, settings: Settings) -> Change:
        with self._db.writing():
            note_retention(catalog.settings().retention_days, settings.retention_days, self.clock())
            catalog.save_settings(settings)
        return Change(changed=Changed.CATALOG)

    def version(self) -> int:
        """A number that changes when another thread or process has written."""
        return self._db.version()

    def close(self) -> None:
        """Close this thread's connection. Each thread that used the library does so."""
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
