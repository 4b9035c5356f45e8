"""Arranging the tree of folders and feeds."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reader.library.account_rules import refuse, why_not_add_folder, why_not_move
from reader.library.removal import repair_tree
from reader.library.service import Service, check_depth, clean_name, require
from reader.library.undo import too_late
from reader.messages import Message, WinnowError
from reader.model.automation import Decided
from reader.model.catalog import Catalog
from reader.model.changes import Change, Changed, Position, UndoStep
from reader.model.subscriptions import Feed, Folder, Source, SourceKind
from reader.storage import catalog

if TYPE_CHECKING:
    from reader.library import Library


@dataclass(frozen=True)
class MoveBack(UndoStep):
    """Takes back moving or sorting feeds and folders."""

    positions: tuple[Position, ...]
    former: Decided | None = None

    def apply(self, library: "Library") -> Change:
        return library.tree.move_back(self)


class Tree(Service):
    """Adding, renaming, moving and sorting what the tree shows."""

    def add_folder(self, name: str, parent_id: int | None = None) -> Change:
        with self._db.writing():
            known = catalog.load()
            refuse(why_not_add_folder(known, parent_id))
            name = _free_name(known, name, parent_id)
            check_depth(len(known.lineage(parent_id)) + 1)
            return Change(id=catalog.add_folder(name, parent_id, catalog.next_position()), changed=Changed.CATALOG)

    def rename_folder(self, folder_id: int, name: str) -> Change:
        with self._db.writing():
            known = catalog.load()
            require(known, Source(SourceKind.FOLDER, folder_id))
            name = _free_name(known, name, known.folders[folder_id].parent_id, folder_id)
            catalog.rename_folder(folder_id, name)
        return Change(changed=Changed.CATALOG)

    def move(self, sources: Sequence[Source], parent_id: int | None, before: Source | None = None) -> Change:
        """Put feeds and folders into a folder, before one of its members or last."""

        def edit(known: Catalog) -> tuple[Position, ...]:
            _check_move(known, sources, parent_id)
            siblings = [node.source for node in known.children.get(parent_id, ())]
            index = siblings.index(before) if before in siblings else len(siblings)
            moved = set(sources)
            above, below = ([s for s in part if s not in moved] for part in (siblings[:index], siblings[index:]))
            order = [*above, *sources, *below]
            catalog.place(Position(source, parent_id, index) for index, source in enumerate(order))
            return tuple(_position(known, source) for source in order)

        done = self._restructure(edit)
        return replace(done.change, undo=MoveBack(done.result, done.former))

    def move_back(self, step: MoveBack) -> Change:
        def edit(known: Catalog) -> None:
            for place in (place for place in step.positions if known.has(place.source)):
                if place.parent_id != _position(known, place.source).parent_id:
                    _check_move_back(known, place)
            catalog.place(step.positions)
            repair_tree()

        return self._restructure(edit, restore=step.former).change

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

    def sort_by_name(self, folder_id: int | None = None) -> Change:
        """Order a folder and those within it alphabetically, folders before feeds."""
        with self._db.writing():
            known = catalog.load()
            nodes = list(known.below(folder_id))
            old = tuple(_position(known, node.source) for node in nodes)
            ordered = (_position(known, node.source) for node in sorted(nodes, key=_alphabetical))
            catalog.place(place._replace(position=index) for index, place in enumerate(ordered))
        return Change(changed=Changed.CATALOG, undo=MoveBack(old))


def _alphabetical(node: Feed | Folder) -> tuple[bool, str]:
    """A sort key: folders first, then by decomposed name, so that Č stands with C and not after Z."""
    name = node.title if isinstance(node, Feed) else node.name
    return isinstance(node, Feed), unicodedata.normalize("NFKD", name).casefold()


def _position(known: Catalog, source: Source) -> Position:
    node = known.feeds[source.id] if source.kind is SourceKind.FEED else known.folders[source.id]
    return Position(source, node.folder_id if isinstance(node, Feed) else node.parent_id, node.position)


def _free_name(known: Catalog, name: str, parent_id: int | None, folder_id: int = 0) -> str:
    name = clean_name(name)
    if any((f.name, f.parent_id) == (name, parent_id) and f.id != folder_id for f in known.folders.values()):
        raise WinnowError(Message("A folder named “{name}” is already there.", name=name))
    return name


def _check_move_back(known: Catalog, place: Position) -> None:
    """Refuse to undo a move if the old folder has been deleted, or put inside what would return to it."""
    above = [folder.source for folder in known.lineage(place.parent_id)]
    if (place.parent_id is not None and not above) or place.source in above:
        raise too_late()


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
    refuse(why_not_move(known, sources, parent_id))
