"""What the judge asks about stored articles. `reader.storage.archive` answers from one snapshot of a library."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from reader.automation.matching.pairs import Ints
from reader.model.automation import DuplicateFilter, Field, Filter, Hiding, Key, Member, Pool, Rule, Span, TextBatch
from reader.model.features import Feature, PairFeature


class Archive(Protocol):
    """The stored articles, as far as the judge may read them."""

    def times(self, ids: Collection[int]) -> dict[int, int]: ...
    def members(self, ids: Collection[int]) -> dict[int, Member]: ...
    def texts(self, ids: Collection[int], fields: Collection[Field]) -> Iterable[TextBatch]:
        """The texts that conditions look at, of these articles and perhaps of a few others."""

    def protected(self, as_duplicates: bool) -> set[int]:
        """Articles that no filter of this kind hides: starred, tagged, or released by the user."""

    def kept(self, ids: Collection[int]) -> set[int]:
        """Those that are starred or tagged."""

    def present(self, ids: Collection[int]) -> set[int]:
        """Those that have not left with their feed."""

    def visible(self, ids: Collection[int]) -> set[int]: ...
    def covered(self, by: Filter | Rule, ids: Collection[int]) -> set[int]:
        """Those that are present and in its source."""

    def visible_since(self, by: Filter | Rule, time: int | None) -> list[int]: ...
    def feeds_outside_newsfeed(self) -> set[int]: ...
    def times_between(self, filter: DuplicateFilter, spans: Sequence[Span]) -> tuple[Ints, Ints]:
        """The ids, ascending, and the times of the articles that `pool_between` would give, which is much quicker."""

    def pool_between(self, filter: DuplicateFilter, spans: Sequence[Span], key: Key | Feature) -> Pool:
        """All that the filter covers at these times, hidden or not."""

    def pool_of(self, ids: Collection[int], key: Key | Feature) -> Pool: ...
    def pair_values(self, feature: PairFeature, pairs: Sequence[tuple[int, int]], since: int) -> list[float]:
        """The value of each (earlier, later) pair. A missing one is NaN if the later article is older than `since`."""

    def hidden_by(self, filter_id: int) -> list[Hiding]: ...
    def hidden_behind(self, ids: Collection[int]) -> list[Hiding]: ...
    def hidings_of(self, ids: Collection[int]) -> list[Hiding]: ...
    def anchors_between(self, start: int, end: int) -> list[Hiding]: ...
