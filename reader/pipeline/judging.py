"""The judge on a snapshot of the library, and the commit of what it decides."""

from collections.abc import Collection
from typing import NamedTuple

from reader.automation.judge import Judge
from reader.model.automation import Decided, Hiding
from reader.model.catalog import Catalog
from reader.model.changes import Change, Changed
from reader.storage import article_state, stories
from reader.storage.archive import StoredArchive


class Outcome(NamedTuple):
    """What the judge's verdicts change."""

    hidden: list[Hiding]  # of the articles that were not hidden before
    released: set[int]
    former: Decided  # what `Judge.restore` takes to undo it

    def change(self, also: Changed = Changed.NOTHING) -> Change:
        changed = also | Changed.LISTS if self.former else also
        return Change(hidden=len(self.hidden), released=len(self.released), changed=changed)


class Judging:
    """One use of the judge: let it decide in `Database.reading`, then `commit` in `Database.writing`.

    Hold the "judge" lock across both. Only marks can change in between, and the commit allows for them.
    """

    def __init__(
        self, catalog: Catalog, now: int, leaving: Collection[int] = (), returning: Collection[int] = ()
    ) -> None:
        self._now = now
        self.archive = StoredArchive(catalog, leaving, returning)
        self.judge = Judge(self.archive, catalog, now)

    def outcome(self) -> Outcome:
        """What the verdicts so far amount to. Call it before the snapshot ends."""
        decided, former = self.judge.verdicts.decided, self.judge.verdicts.former()
        hidden = [hiding for id, hiding in decided.items() if hiding and not former[id]]
        released = self.archive.present([id for id, hiding in former.items() if hiding and not decided[id]])
        return Outcome(hidden, released, {id: was for id, was in former.items() if was != decided[id]})

    def commit(self) -> None:
        self.archive.features.save()
        stories.take_places(self._replaced())
        article_state.write_verdicts(self.judge.verdicts.decided, self._now)

    def _replaced(self) -> dict[int, int]:
        """The copies that are about to be shown in place of their originals, each with that original."""
        verdicts, replaced = self.judge.verdicts, {}
        for id, hiding in verdicts.decided.items():
            if hiding and hiding.original_id and not verdicts.stored_hiding(id):
                was = verdicts.stored_hiding(hiding.original_id)
                if hiding.is_anchor or (was and was.original_id == id):  # a copy that has just arrived had no hiding
                    replaced[hiding.original_id] = id
        return replaced
