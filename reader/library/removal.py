"""Unsubscribing and deleting, and bringing back what was removed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import TYPE_CHECKING

from reader.library.account_rules import refuse, why_not_remove
from reader.library.service import Service
from reader.library.undo import too_late
from reader.messages import Message, WinnowError
from reader.model.automation import Decided
from reader.model.catalog import Catalog
from reader.model.changes import Change, Removal, UndoStep
from reader.model.subscriptions import Source, SourceKind
from reader.storage import catalog, removal, tags

if TYPE_CHECKING:
    from reader.library import Library

DeletedTags = dict[str, Sequence[int]]  # each name with the articles that had it


@dataclass(frozen=True)
class PutBack(UndoStep):
    """Takes back unsubscribing or deleting."""

    removed: Removal
    deleted_tags: DeletedTags
    former: Decided

    def apply(self, library: "Library") -> Change:
        return library.removal.put_back(self)


class Removing(Service):
    """Removing feeds, folders, tags, monitoring feeds, filters and rules, in a way that can be undone."""

    def remove(
        self, sources: Collection[Source] = (), filters: Collection[int] = (), rules: Collection[int] = ()
    ) -> Change:
        """Unsubscribe or delete. A folder takes its contents along, and a source its own filters and rules."""

        def edit(known: Catalog) -> tuple[Removal, DeletedTags]:
            refuse(why_not_remove(known, sources))
            removed, now = with_contents(known, sources, filters, rules), self._clock()
            removal.remove(removed, now)
            tag_ids = {source.id for source in sources if source.kind is SourceKind.TAG} & known.tags.keys()
            return removed, {known.tags[id].name: tags.delete(id, now) for id in tag_ids}

        done = self._restructure(edit)
        return replace(done.change, undo=PutBack(*done.result, done.former))

    def put_back(self, step: PutBack) -> Change:
        def edit(known: Catalog) -> None:
            tagged = {id for ids in step.deleted_tags.values() for id in ids}
            if not removal.can_bring_back(step.removed, tagged):
                raise too_late()
            removal.bring_back(step.removed)
            for name, article_ids in step.deleted_tags.items():
                tags.add(article_ids, name)
            repair_tree()

        return self._restructure(edit, restore=step.former).change


def with_contents(
    known: Catalog, sources: Collection[Source], filters: Collection[int] = (), rules: Collection[int] = ()
) -> Removal:
    """All that goes when these are removed."""
    for id in sorted(set(filters) - known.filters.keys()):
        raise WinnowError(Message("There is no filter {id}.", id=id))
    gone = {source for source in sources if known.has(source)}
    gone |= {node.source for source in gone if source.kind is SourceKind.FOLDER for node in known.below(source.id)}
    ids = {kind: tuple(source.id for source in gone if source.kind is kind) for kind in SourceKind}
    return Removal(
        feeds=ids[SourceKind.FEED],
        folders=ids[SourceKind.FOLDER],
        monitors=ids[SourceKind.MONITOR],
        filters=tuple(each.id for each in known.filters.values() if each.id in filters or each.source in gone),
        rules=tuple(each.id for each in known.rules.values() if each.id in rules or each.source in gone),
    )


def repair_tree() -> None:
    """Mend the tree after Undo, since what it puts back may find its folder gone or its name taken."""
    catalog.lift_out_of_removed_folders()
    taken = set()
    for folder in sorted(catalog.load().folders.values(), key=lambda folder: folder.id):
        names = chain([folder.name], (f"{folder.name} ({number})" for number in count(2)))
        name = next(name for name in names if (folder.parent_id, name) not in taken)
        taken.add((folder.parent_id, name))
        if name != folder.name:
            catalog.rename_folder(folder.id, name)
