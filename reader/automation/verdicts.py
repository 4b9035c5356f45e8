"""The judge's decisions so far, laid over what is stored, so that each step sees the result of the last."""

from collections.abc import Collection, Iterable

from reader.automation.archive import Archive
from reader.model.automation import Decided, Hiding


class Verdicts:
    """Which articles the judge has decided to hide or show, and what was stored for them."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._stored: dict[int, Hiding] = {}  # those read so far
        self.decided: Decided = {}

    def show(self, ids: Iterable[int]) -> None:
        self.decided.update(dict.fromkeys(ids))

    def hide(self, hidings: Iterable[Hiding]) -> None:
        self.decided.update({hiding.article_id: hiding for hiding in hidings})

    def hidings(self) -> list[Hiding]:
        return [hiding for hiding in self.decided.values() if hiding]

    def hidden_ids(self) -> list[int]:
        return [id for id, hiding in self.decided.items() if hiding]

    def stored_hiding(self, id: int) -> Hiding | None:
        """An article's hiding before any decision, if it has been read."""
        return self._stored.get(id)

    def former(self) -> Decided:
        """What the decisions replace."""
        self._undecided(self._archive.hidings_of(self.decided.keys() - self._stored.keys()))
        return {id: self._stored.get(id) for id in self.decided}

    def hidings_of(self, ids: Collection[int]) -> list[Hiding]:
        stored = self._undecided(self._archive.hidings_of(ids))
        return [*stored, *filter(None, map(self.decided.get, ids))]

    def hidden_by(self, filter_id: int) -> list[Hiding]:
        stored = self._undecided(self._archive.hidden_by(filter_id))
        return stored + [hiding for hiding in self.hidings() if hiding.filter_id == filter_id]

    def hidden_behind(self, originals: set[int]) -> list[Hiding]:
        stored = self._undecided(self._archive.hidden_behind(originals))
        return stored + [hiding for hiding in self.hidings() if hiding.original_id in originals]

    def anchors_between(self, start: int, end: int) -> list[Hiding]:
        stored = self._undecided(self._archive.anchors_between(start, end))
        return stored + [hiding for hiding in self.hidings() if hiding.is_anchor]

    def visible(self, ids: set[int]) -> set[int]:
        shown = [id for id in ids if id in self.decided and not self.decided[id]]
        return self._archive.visible(ids - self.decided.keys()) | self._archive.present(shown)

    def current(self, stored: Iterable[Hiding]) -> list[Hiding]:
        """Hidings that were read from the archive, less those that a decision has replaced."""
        return self._undecided(list(stored))

    def _undecided(self, stored: list[Hiding]) -> list[Hiding]:
        self._stored.update({hiding.article_id: hiding for hiding in stored})
        return [hiding for hiding in stored if hiding.article_id not in self.decided]
