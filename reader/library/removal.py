"""Unsubscribing and deleting, and bringing back what was removed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import TYPE_CHECKING

from reader.library.service import Service
from reader.messages import Message, WinnowError
from reader.model.automation import Hiding
from reader.model.catalog import Catalog
from reader.model.changes import Change, Position, Removal, Undo, UndoStep
from reader.model.subscriptions import Source, SourceKind
from reader.storage import catalog, marking, removal
from reader.storage.judge_queries import JudgeQueries

if TYPE_CHECKING:
    from reader.library import Library


@dataclass(frozen=True)
class PutBack(UndoStep):
    removal: Removal = field(default_factory=Removal)
    positions: tuple[Position, ...] = ()
    hidings: tuple[Hiding, ...] = ()
    tagged: tuple[tuple[str, Sequence[int]], ...] = ()  # deleted tags, with their articles

    def apply(self, library: "Library") -> Change:
        return library.removal.put_back(self)


class Removing(Service):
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
            return replace(change, undo=PutBack(removal=removed, hidings=tuple(touched.values()), tagged=tagged))

    def put_back(self, undo: PutBack) -> Change:
        with self._restructuring():
            if not removal.can_bring_back(self._db, undo.removal):
                raise WinnowError(Message("This can no longer be undone."))
            removal.bring_back(self._db, undo.removal)
            for name, article_ids in undo.tagged:
                marking.add_tag(self._db, article_ids, name)
            catalog.place(undo.positions)
            catalog.lift_out_of_removed_folders()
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
        for folder in sorted(catalog.load().folders.values(), key=lambda folder: folder.id):
            names = chain([folder.name], (f"{folder.name} ({number})" for number in count(2)))
            name = next(name for name in names if (folder.parent_id, name) not in taken)
            taken.add((folder.parent_id, name))
            if name != folder.name:
                catalog.rename_folder(folder.id, name)
        return catalog.load()

    def _hidden_by(self, filter_ids: Collection[int]) -> list[Hiding]:
        return [hiding for id in filter_ids for hiding in JudgeQueries(self._db).hidden_by(id)]
