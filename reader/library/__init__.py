"""The one door for the window and the command line. Each command is one transaction and returns what changed.

Services, and the libraries for fetching and judging, are loaded on first use, so that opening a library stays quick.
"""

import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Self, TypeVar, cast

import platformdirs

from reader.library.data_folder import open_database
from reader.library.service import LibraryContext, Service
from reader.model.catalog import Catalog
from reader.model.changes import NO_CHANGE, Change, Changed
from reader.model.subscriptions import Settings
from reader.storage import catalog, folding

if TYPE_CHECKING:
    from reader.library.accounts import Accounts
    from reader.library.articles import Articles
    from reader.library.automation import Automation
    from reader.library.backups import Backups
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
    from reader.library.stories import Stories
    from reader.library.subscriptions import Subscriptions
    from reader.library.tree import Tree
    from reader.library.undo import Undoing
    from reader.library.upkeep import Upkeep

S = TypeVar("S", bound=Service)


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


class _OnFirstUse(Generic[S]):
    """A service, made when it is first asked for. Its class is in the module that has the attribute's name."""

    def __init__(self, class_name: str) -> None:
        self._class_name = class_name

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, library: "Library", owner: type) -> S:
        service_class = getattr(import_module(f"{__name__}.{self._name}"), self._class_name)
        service = service_class(LibraryContext(library._db, library.clock, library))
        return cast(S, vars(library).setdefault(self._name, service))  # threads that race all get the first


class Library:
    """One data folder's feeds and articles, with a service for each subject, such as `articles` or `automation`."""

    accounts: "_OnFirstUse[Accounts]" = _OnFirstUse("Accounts")
    articles: "_OnFirstUse[Articles]" = _OnFirstUse("Articles")
    automation: "_OnFirstUse[Automation]" = _OnFirstUse("Automation")
    backups: "_OnFirstUse[Backups]" = _OnFirstUse("Backups")
    details: "_OnFirstUse[Details]" = _OnFirstUse("Details")
    discovery: "_OnFirstUse[Discovery]" = _OnFirstUse("Discovery")
    duplicates: "_OnFirstUse[Duplicates]" = _OnFirstUse("Duplicates")
    exchange: "_OnFirstUse[Exchange]" = _OnFirstUse("Exchange")
    fetching: "_OnFirstUse[Fetching]" = _OnFirstUse("Fetching")
    kept: "_OnFirstUse[Kept]" = _OnFirstUse("Kept")
    log: "_OnFirstUse[Log]" = _OnFirstUse("Log")
    media: "_OnFirstUse[Media]" = _OnFirstUse("Media")
    monitors: "_OnFirstUse[Monitors]" = _OnFirstUse("Monitors")
    removal: "_OnFirstUse[Removing]" = _OnFirstUse("Removing")
    stories: "_OnFirstUse[Stories]" = _OnFirstUse("Stories")
    subscriptions: "_OnFirstUse[Subscriptions]" = _OnFirstUse("Subscriptions")
    tree: "_OnFirstUse[Tree]" = _OnFirstUse("Tree")
    undo: "_OnFirstUse[Undoing]" = _OnFirstUse("Undoing")
    upkeep: "_OnFirstUse[Upkeep]" = _OnFirstUse("Upkeep")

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
        self._catch_up_on_stories()
        upgrade.finish()

    def catalog(self) -> Catalog:
        with self._db.reading():
            return catalog.load()

    def save_settings(self, settings: Settings) -> Change:
        from reader.library.upkeep import note_retention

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

    def _catch_up_on_stories(self) -> None:
        """Give an upgraded library the stories of its last week."""
        with self._db.reading():
            is_behind = folding.is_behind()
        if is_behind:
            from reader.pipeline.stories import fold_arrivals

            fold_arrivals(self._db, self.clock())
