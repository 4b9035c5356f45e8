"""Which entries of a fetch are articles that the feed already has.

No mark can be trusted alone: any of them may be missing, shared by many entries, reused or rewritten. So:

1. An entry is the article that it equals in every mark, or in all that a careless publisher leaves alone.
2. Otherwise the marks vote. One that agrees counts only if it is telling, that is, if no other entry or article has it.
   One that differs counts against, but hardly if it has changed throughout the feed.
3. Unless the GUID vouches for them, some changes always mean a new article (`_is_successor`).

A tie makes a new article, because losing one is worse than showing one twice.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from operator import itemgetter
from typing import NamedTuple

from reader.model.fetching import Fingerprint

GUID, LINK, TITLE, DATE, CONTENT = KINDS = range(5)

_FOR = Fingerprint(guid=5, link=5, title=3, date=4, content=4)
_AGAINST = Fingerprint(guid=4, link=4, title=2, date=2, content=2)
# A feed of one item cannot show that its link and title belong to an article, and not to the feed.
_FOR_LONE_ITEM = _FOR._replace(link=1, title=2)
_AGAINST_STEADY_GUID = 7
_AGAINST_BULK_CHANGE = 1


class Identified(NamedTuple):
    """By position in the fetch. A position in neither repeats another of the same file."""

    new: list[int]
    known: dict[int, int]  # the article's id


def identify(fetched: Sequence[Fingerprint], held: Mapping[int, Fingerprint], listed: Set[int]) -> Identified:
    """`held` has the articles that share a mark with an entry, and `listed` the ids that the last fetch contained."""
    first_positions: dict[Fingerprint, int] = {}
    for position, marks in enumerate(fetched):
        first_positions.setdefault(marks, position)
    matching = _Matching({position: marks for marks, position in first_positions.items()}, held, listed)
    matching.pair_equal(KINDS)
    if matching.entries and matching.articles:
        matching.pair_changed()
    return Identified(list(matching.entries), matching.known)


class _Matching:
    def __init__(self, fetched: Mapping[int, Fingerprint], held: Mapping[int, Fingerprint], listed: Set[int]) -> None:
        self._fetched, self._held, self._listed = fetched, held, listed
        self.entries, self.articles = dict(fetched), dict(held)  # those without a partner so far
        self.known: dict[int, int] = {}

    def pair_changed(self) -> None:
        telling = [self._telling(kind) for kind in KINDS]
        if len(telling[GUID]) > 1 and all(self._is_unrelated(*pair) for pair in telling[GUID]):
            telling[GUID] = set()  # they number the places in the file
        candidates = {pair for kind in (GUID, LINK, TITLE, CONTENT) for pair in telling[kind]} | self.known.items()
        steady_guids = not telling[GUID].isdisjoint({*telling[TITLE], *telling[CONTENT], *self.known.items()})
        against = list(_AGAINST)
        for kind in (GUID, LINK):
            if len(candidates) > 1 and all(self._fetched[p][kind] != self._held[id][kind] for p, id in candidates):
                against[kind] = _AGAINST_BULK_CHANGE
        if steady_guids:
            against[GUID] = _AGAINST_STEADY_GUID
        else:
            self.pair_equal((LINK, TITLE, DATE, CONTENT))
        self.pair_equal((GUID, LINK, TITLE, CONTENT), unique=True, among=self._listed)
        self.pair_equal((LINK, TITLE, DATE), unique=True, complete=True)
        votes = [
            (
                -self._vote(position, id, {kind for kind in KINDS if (position, id) in telling[kind]}, against),
                position,
                id,
            )
            for position, id in candidates
            if position in self.entries and id in self.articles
        ]
        for negated_vote, position, id in sorted(votes):
            if negated_vote < 0 and position in self.entries and id in self.articles:
                self._pair(position, id)

    def pair_equal(
        self, kinds: Iterable[int], *, unique: bool = False, complete: bool = False, among: Set[int] | None = None
    ) -> None:
        """Pair what agrees in these marks, which may have to be `unique` in the fetch, or `complete` (none missing)."""
        key_of = itemgetter(*kinds)
        counts = Counter(map(key_of, self._fetched.values() if unique else ()))
        waiting: dict[tuple[int, ...], list[int]] = {}
        for id in sorted(self.articles, key=lambda id: (id in self._listed, id)):  # the likeliest last
            if among is None or id in among:
                waiting.setdefault(key_of(self.articles[id]), []).append(id)
        for position, marks in list(self.entries.items()):
            key = key_of(marks)
            if waiting.get(key) and counts[key] <= 1 and (all(key) or not complete):
                self._pair(position, waiting[key].pop())

    def _pair(self, position: int, id: int) -> None:
        self.known[position] = id
        del self.entries[position], self.articles[id]

    def _is_unrelated(self, position: int, id: int) -> bool:
        """Whether title and content both differ, and nothing but the GUID agrees."""
        both = [kind for kind in (LINK, TITLE, DATE, CONTENT) if self._fetched[position][kind] and self._held[id][kind]]
        return {TITLE, CONTENT} <= set(both) and all(self._fetched[position][k] != self._held[id][k] for k in both)

    def _telling(self, kind: int) -> set[tuple[int, int]]:
        """The (position, id) pairs that have a value of this mark to themselves."""
        entries, articles = _sole_owners(self._fetched, kind), _sole_owners(self._held, kind)
        return {(position, articles[value]) for value, position in entries.items() if value in articles}

    def _vote(self, position: int, id: int, agreeing: Set[int], against: Sequence[int]) -> int:
        entry, article = self._fetched[position], self._held[id]
        changed = {kind for kind in KINDS if entry[kind] and article[kind] and entry[kind] != article[kind]}
        if GUID not in agreeing and _is_successor(changed, id in self._listed):
            return 0
        lone = len(self._fetched) == 1 and not agreeing & {GUID, DATE, CONTENT}
        weights = _FOR_LONE_ITEM if lone else _FOR
        return sum(weights[kind] for kind in agreeing) - sum(against[kind] for kind in changed)


def _is_successor(changed: Set[int], still_listed: bool) -> bool:
    """Whether this is how the next instalment of a recurring item differs from the last."""
    if LINK in changed:
        return bool(changed & {DATE, CONTENT})
    return DATE in changed and (changed >= {GUID, CONTENT} or not still_listed)


def _sole_owners(owners: Mapping[int, Fingerprint], kind: int) -> dict[int, int]:
    counts = Counter(marks[kind] for marks in owners.values())
    return {marks[kind]: owner for owner, marks in owners.items() if marks[kind] and counts[marks[kind]] == 1}
