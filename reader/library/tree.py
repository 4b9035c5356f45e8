"""Arranging the tree, removing things from it, and undo."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, count

from reader.library.service import Service, check_depth, clean_name, require
from reader.messages import Message, WinnowError
from reader.model.automation import Hiding
from reader.model.catalog import Catalog
from reader.model.changes import Change, Position, Removal, Undo
from reader.model.subscriptions import Feed, Monitor, Source, SourceKind
from reader.storage import catalog, marking, removal, search
from reader.storage.judge_queries import JudgeQueries


def checked_monitor(known: Catalog, monitor: Monitor) -> Monitor:
    name, query = clean_name(monitor.name), monitor.query.strip()
    if not search.has_terms(query):
        raise WinnowError(Message("A monitoring feed needs words to search for."))
    if any(other.name == name and other.id != monitor.id for other in known.monitors.values()):
        raise WinnowError(Message("A monitoring feed named “{name}” already exists.", name=name))
    return Monitor(monitor.id, name, query)


class Tree(Service):
    def add_folder(self, name: str, parent_id: int | None = None) -> Change:
        with self._db.writing():
            known = catalog.load(self._db)
            name = _free_name(known, name, parent_id)
            check_depth(len(known.lineage(parent_id)) + 1)
            return Change(id=catalog.add_folder(self._db, name, parent_id, catalog.next_position(self._db)))

    def rename_folder(self, folder_id: int, name: str) -> Change:
        with self._db.writing():
            known = catalog.load(self._db)
            require(known, Source(SourceKind.FOLDER, folder_id))
            name = _free_name(known, name, known.folders[folder_id].parent_id, folder_id)
            catalog.rename_folder(self._db, folder_id, name)
        return Change()

    def move(self, sources: Sequence[Source], parent_id: int | None, before: Source | None = None) -> Change:
        """Put feeds and folders into a folder, before one of its members or last."""
        with self._restructuring() as known:
            _check_move(known, sources, parent_id)
            siblings = [node.source for node in known.children.get(parent_id, ())]
            index = siblings.index(before) if before in siblings else len(siblings)
            moved = set(sources)
            above, below = ([s for s in part if s not in moved] for part in (siblings[:index], siblings[index:]))
            order = [*above, *sources, *below]
            old = tuple(_position(known, source) for source in order)
            catalog.place(self._db, (Position(source, parent_id, index) for index, source in enumerate(order)))
            feeds = [feed.id for source in sources for feed in known.feeds_in(source)]
            return self._reviewed(JudgeQueries(self._db).hidings_touching(feeds), Undo(positions=old))

    def shift(self, source: Source, by: int) -> Change:
        """One place up (-1) or down (1) within its folder."""
        known = self._catalog()
        require(known, source)
        parent_id = _position(known, source).parent_id
        siblings = [node.source for node in known.children[parent_id]]
        index = siblings.index(source) + by
        if not 0 <= index < len(siblings):
            return Change()
        return self.move([source], parent_id, [*siblings, None][index + (by > 0)])

    def save_monitor(self, monitor: Monitor) -> Change:
        with self._restructuring() as known:
            source = Source(SourceKind.MONITOR, catalog.save_monitor(self._db, checked_monitor(known, monitor)))
            filters = [filter.id for filter in known.filters.values() if filter.source == source]
            return replace(self._reviewed(self._hidden_by(filters), Undo()), id=source.id, undo=None)

    def remove(
        self, sources: Collection[Source] = (), filters: Collection[int] = (), rules: Collection[int] = ()
    ) -> Change:
        """Unsubscribe or delete. A folder takes its contents along, and a source its own filters and rules."""
        with self._restructuring() as known:
            for id in sorted(set(filters) - known.filters.keys()):
                raise WinnowError(Message("There is no filter {id}.", id=id))
            gone = {source for source in sources if known.has(source)}
            gone |= {node.source for s in gone if s.kind is SourceKind.FOLDER for node in known.below(s.id)}
            ids = {kind: tuple(source.id for source in gone if source.kind is kind) for kind in SourceKind}
            removed = Removal(
                feeds=ids[SourceKind.FEED],
                folders=ids[SourceKind.FOLDER],
                monitors=ids[SourceKind.MONITOR],
                filters=tuple(f.id for f in known.filters.values() if f.id in filters or f.source in gone),
                rules=tuple(r.id for r in known.rules.values() if r.id in rules or r.source in gone),
            )
            queries = JudgeQueries(self._db)
            touched = {h.article_id: h for h in queries.hidings_touching(removed.feeds)}
            touched |= {h.article_id: h for h in self._hidden_by(removed.filters)}
            removal.remove(self._db, removed, self._clock())
            tagged = tuple((known.tags[id].name, marking.delete_tag(self._db, id)) for id in ids[SourceKind.TAG])
            change = self._reviewed(queries.hidings_of(touched), Undo())
            return replace(change, undo=Undo(removal=removed, hidings=tuple(touched.values()), tagged=tagged))

    def undo(self, undo: Undo) -> Change:
        with self._restructuring():
            if not removal.can_bring_back(self._db, undo.removal):
                raise WinnowError(Message("This can no longer be undone."))
            marking.set_read(self._db, undo.unread, False)
            removal.bring_back(self._db, undo.removal)
            for name, article_ids in undo.tagged:
                marking.add_tag(self._db, article_ids, name)
            catalog.place(self._db, undo.positions)
            catalog.rescue_strays(self._db)
            known = self._with_distinct_folder_names()
            feeds = [feed.id for position in undo.positions for feed in known.feeds_in(position.source)]
            restored = {hiding.article_id for hiding in undo.hidings}
            since = [h for h in JudgeQueries(self._db).hidings_touching(feeds) if h.article_id not in restored]
            if not restored and not since:
                return Change()
            session = self._judge_session()
            session.judge.restore(undo.hidings)
            session.judge.review([h for h in since if h.article_id not in session.judge.verdicts], compare=False)
            return session.commit()

    def _with_distinct_folder_names(self) -> Catalog:
        """A folder that comes back may find its name taken."""
        taken = set()
        for folder in sorted(catalog.load(self._db).folders.values(), key=lambda folder: folder.id):
            names = chain([folder.name], (f"{folder.name} ({number})" for number in count(2)))
            name = next(name for name in names if (folder.parent_id, name) not in taken)
            taken.add((folder.parent_id, name))
            if name != folder.name:
                catalog.rename_folder(self._db, folder.id, name)
        return catalog.load(self._db)

    def _hidden_by(self, filter_ids: Collection[int]) -> list[Hiding]:
        return [hiding for id in filter_ids for hiding in JudgeQueries(self._db).hidden_by(id)]


def _position(known: Catalog, source: Source) -> Position:
    node = known.feeds[source.id] if source.kind is SourceKind.FEED else known.folders[source.id]
    return Position(source, node.folder_id if isinstance(node, Feed) else node.parent_id, node.position)


def _free_name(known: Catalog, name: str, parent_id: int | None, folder_id: int = 0) -> str:
    name = clean_name(name)
    if any((f.name, f.parent_id) == (name, parent_id) and f.id != folder_id for f in known.folders.values()):
        raise WinnowError(Message("A folder named “{name}” is already there.", name=name))
    return name


def _check_move(known: Catalog, sources: Sequence[Source], parent_id: int | None) -> None:
    if parent_id is not None:
        require(known, Source(SourceKind.FOLDER, parent_id))
    above = [folder.source for folder in known.lineage(parent_id)]
    for source in sources:
        require(known, source)
        if source in above:
            raise WinnowError(Message("A folder cannot be moved into itself."))
        if source.kind is SourceKind.FOLDER:
            _free_name(known, known.folders[source.id].name, parent_id, source.id)
            inside = [source.id, *(node.id for node in known.below(source.id) if not isinstance(node, Feed))]
            check_depth(len(above) + max(len(known.lineage(id)) for id in inside) - len(known.lineage(source.id)) + 1)
