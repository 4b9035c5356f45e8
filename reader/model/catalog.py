"""Everything in a library but its articles, read in one go."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from reader.model.accounts import Account
from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.subscriptions import NEWSFEED, Feed, Folder, Monitor, Settings, Source, SourceKind, Tag


@dataclass(frozen=True)
class Catalog:
    """All of a library but its articles. Each mapping is by id, in the order that the user sees."""

    folders: dict[int, Folder] = field(default_factory=dict)
    feeds: dict[int, Feed] = field(default_factory=dict)
    monitors: dict[int, Monitor] = field(default_factory=dict)
    tags: dict[int, Tag] = field(default_factory=dict)
    filters: dict[int, Filter] = field(default_factory=dict)
    rules: dict[int, Rule] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    accounts: dict[int, Account] = field(default_factory=dict)
    generation: int = 0  # changes when a backup is restored, after which ids may mean other things

    @cached_property
    def children(self) -> dict[int | None, list[Feed | Folder]]:
        """What each folder holds, in order; None is the top of the tree."""
        children: dict[int | None, list[Feed | Folder]] = {}
        nodes: list[Feed | Folder] = [*self.folders.values(), *self.feeds.values()]
        for node in sorted(nodes, key=lambda node: node.position):
            children.setdefault(node.folder_id if isinstance(node, Feed) else node.parent_id, []).append(node)
        return children

    def below(self, folder_id: int | None) -> Iterator[Feed | Folder]:
        """Everything in a folder and its subfolders, in the order of the tree."""
        for node in self.children.get(folder_id, ()):
            yield node
            if isinstance(node, Folder):
                yield from self.below(node.id)

    def lineage(self, folder_id: int | None) -> list[Folder]:
        """A folder and those above it, outermost first."""
        folders: list[Folder] = []
        while folder_id in self.folders:
            folders.insert(0, self.folders[folder_id])
            folder_id = folders[0].parent_id
        return folders

    def path(self, folder_id: int | None) -> tuple[str, ...]:
        return tuple(folder.name for folder in self.lineage(folder_id))

    def account_of(self, folder_id: int | None) -> Account | None:
        """The account that holds a folder. An account is a folder at the top of the tree."""
        top = [folder.id for folder in self.lineage(folder_id)[:1]]
        return next((account for account in self.accounts.values() if account.folder_id in top), None)

    def has(self, source: Source) -> bool:
        known = {
            SourceKind.FEED: self.feeds.keys(),
            SourceKind.FOLDER: self.folders.keys(),
            SourceKind.MONITOR: self.monitors.keys(),
            SourceKind.TAG: self.tags.keys(),
        }
        return source.kind not in known or source.id in known[source.kind]

    def enclosing(self, source: Source) -> list[Source]:
        """A source and those that hold all of it, outermost first."""
        if source.kind is SourceKind.FEED:
            parent_id = self.feeds[source.id].folder_id
        elif source.kind is SourceKind.FOLDER:
            parent_id = self.folders[source.id].parent_id
        else:
            return list(dict.fromkeys([NEWSFEED, source]))
        return [NEWSFEED, *(Source(SourceKind.FOLDER, folder.id) for folder in self.lineage(parent_id)), source]

    def feeds_in(self, source: Source) -> list[Feed]:
        """The feeds whose articles can appear in a source."""
        if source.kind is SourceKind.FEED:
            return [self.feeds[source.id]] if source.id in self.feeds else []
        if source.kind is SourceKind.FOLDER:
            return [node for node in self.below(source.id) if isinstance(node, Feed)]
        return list(self.feeds.values())

    def duplicate_filters(self) -> list[DuplicateFilter]:
        """Those that are switched on."""
        return [each for each in self.filters.values() if isinstance(each, DuplicateFilter) and each.enabled]

    def touches(self, automation: Filter | Rule, source: Source) -> bool:
        """Whether a filter or rule works on this source's articles, as its own or from further out."""
        excepted = automation.except_feeds if isinstance(automation, DuplicateFilter) else frozenset()
        if source.kind is SourceKind.FEED and source.id in excepted:
            return False
        if automation.source.kind is SourceKind.MONITOR and source.kind is not SourceKind.MONITOR:
            return True
        return automation.source in self.enclosing(source)
