"""Which entries of a fetch are articles that the feed already has.

No hash can be trusted alone: any of them may be missing, shared by many entries, reused or rewritten. So:

1. An entry is the article that it equals in every hash, in all that a careless publisher leaves alone, or in all but
   its addresses.
2. Otherwise the hashes vote. One that agrees counts only if it is unique: if no other entry or article has it.
   One that differs counts against, but hardly if it has changed throughout the feed.
3. Some changes always mean a new article (`_is_reuse`, `_is_successor`).

A tie makes a new article, because losing one is worse than showing one twice.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from operator import itemgetter
from typing import NamedTuple

from reader.model.fetching import Fingerprint
from reader.model.subscriptions import DAY

GUID, LINK, TITLE, DATE, CONTENT = KINDS = range(5)  # those that vote
PATH, WORDS = 5, 6

_FOR = Fingerprint(guid=5, link=5, title=3, date=4, content=4)
_AGAINST = Fingerprint(guid=4, link=4, title=2, date=2, content=2)
# A feed of one item cannot show that its link and title belong to an article, and not to the feed.
_FOR_LONE_ITEM = _FOR._replace(link=1, title=2)
_AGAINST_STEADY_GUID = 7
_AGAINST_BULK_CHANGE = 1
_LONGEST_REVISION = 180 * DAY  # a rewrite that is dated later than this is another article


class Identified(NamedTuple):
    """By position in the fetch. A position in neither repeats another of the same file."""

    new: list[int]
    known: dict[int, int]  # the article's id


def identify(fetched: Sequence[Fingerprint], held: Mapping[int, Fingerprint], listed: Set[int]) -> Identified:
    """`held` has the articles that share a hash with an entry, and `listed` the ids that the last fetch contained."""
    matching = _Matching(_without_repeats(fetched, held.values()), held, listed)
    matching.pair_equal(KINDS)
    if matching.entries and matching.articles:
        matching.pair_changed()
    return Identified(list(matching.entries), matching.known)


def _without_repeats(fetched: Sequence[Fingerprint], held: Iterable[Fingerprint]) -> dict[int, Fingerprint]:
    """The entries by position. Of those that differ at most in their GUIDs, the held one stays, or the first."""
    held_guids = {hashes.guid for hashes in held}
    chosen: dict[Fingerprint, int] = {}
    for position, hashes in enumerate(fetched):
        needs_guid = sum(map(bool, (hashes.link, hashes.date, hashes.content))) < 2
        key = hashes if needs_guid else hashes._replace(guid=0)
        if key not in chosen or (hashes.guid in held_guids and fetched[chosen[key]].guid not in held_guids):
            chosen[key] = position
    return {position: fetched[position] for position in sorted(chosen.values())}


class _Matching:
    def __init__(self, fetched: Mapping[int, Fingerprint], held: Mapping[int, Fingerprint], listed: Set[int]) -> None:
        self._fetched, self._held, self._listed = fetched, held, listed
        self.entries, self.articles = dict(fetched), dict(held)  # those without a partner so far
        self.known: dict[int, int] = {}

    def pair_changed(self) -> None:
        unique_pairs = [self._unique_pairs(kind) for kind in KINDS]
        if len(unique_pairs[GUID]) > 1 and all(self._is_unrelated(*pair) for pair in unique_pairs[GUID]):
            unique_pairs[GUID] = set()  # they number the places in the file
        candidates = {pair for kind in (GUID, LINK, TITLE, CONTENT) for pair in unique_pairs[kind]} | self.known.items()
        steady_guids = not unique_pairs[GUID].isdisjoint(
            {*unique_pairs[TITLE], *unique_pairs[CONTENT], *self.known.items()}
        )
        against = list(_AGAINST)
        for kind in (GUID, LINK):
            if self._changed_throughout(kind, candidates):
                against[kind] = _AGAINST_BULK_CHANGE
        if steady_guids:
            against[GUID] = _AGAINST_STEADY_GUID
        else:
            self.pair_equal((LINK, TITLE, DATE, CONTENT))
        # Where every date is rewritten, a new one does not show that an entry has returned as a rerun.
        dated_anew = self._changed_throughout(DATE, candidates)
        self.pair_equal((GUID, LINK, TITLE, CONTENT), unique=True, only_listed=not dated_anew)
        self.pair_equal((LINK, TITLE, DATE), unique=True, needs=(LINK, TITLE, DATE))
        self.pair_equal((GUID, LINK, DATE), unique=True, needs=(GUID, LINK, DATE), only_listed=True)
        self._pair_readdressed()
        self._pair_by_vote(candidates, unique_pairs, against)

    def _changed_throughout(self, kind: int, pairs: Set[tuple[int, int]]) -> bool:
        return len(pairs) > 1 and all(self._fetched[position][kind] != self._held[id][kind] for position, id in pairs)

    def _pair_readdressed(self) -> None:
        """Pair what differs only in addresses: by a session token, a corrected slug or a new domain."""
        self.pair_equal((TITLE, DATE, WORDS), unique=True, needs=(TITLE, DATE))
        self.pair_equal((TITLE, DATE, WORDS), unique=True, needs=(WORDS, DATE))
        self.pair_equal((PATH, DATE, WORDS), unique=True, needs=(PATH, DATE, WORDS))
        # A corrected title may change the slug too. A lone item cannot show that its text is not boilerplate.
        if len(self._fetched) > 1:
            for position, id in self._unique_pairs(DATE) & self._unique_pairs(WORDS):
                if position in self.entries and id in self.articles and id in self._listed:
                    self._pair(position, id)
        # Without dates, such an entry could as well be the next instalment, unless the whole feed has changed so.
        same_path = self._unique_pairs(PATH)
        if len(same_path) > 1 and all(self._fetched[position] != self._held[id] for position, id in same_path):
            self.pair_equal((PATH, TITLE, DATE, WORDS), unique=True, needs=(PATH,))

    def _pair_by_vote(
        self, candidates: Set[tuple[int, int]], unique_pairs: Sequence[Set[tuple[int, int]]], against: Sequence[int]
    ) -> None:
        votes = {
            (position, id): self._vote(
                position, id, {kind for kind in KINDS if (position, id) in unique_pairs[kind]}, against
            )
            for position, id in candidates
            if position in self.entries and id in self.articles
        }
        for position, id in sorted(votes, key=lambda pair: (-votes[pair], pair)):
            if votes[position, id] > 0 and position in self.entries and id in self.articles:
                self._pair(position, id)

    def pair_equal(
        self, kinds: Iterable[int], *, unique: bool = False, needs: Sequence[int] = (), only_listed: bool = False
    ) -> None:
        """Pair what agrees in these hashes. They may have to be `unique` in the fetch, and not lack its `needs`."""
        if not (self.entries and self.articles):
            return
        key_of = itemgetter(*kinds)
        counts = Counter(map(key_of, self._fetched.values() if unique else ()))
        waiting: dict[tuple[int, ...], list[int]] = {}
        for id in sorted(self.articles, key=lambda id: (id in self._listed, id)):  # the likeliest last
            if id in self._listed or not only_listed:
                waiting.setdefault(key_of(self.articles[id]), []).append(id)
        for position, hashes in list(self.entries.items()):
            key = key_of(hashes)
            if waiting.get(key) and counts[key] <= 1 and all(hashes[kind] for kind in needs):
                self._pair(position, waiting[key].pop())

    def _pair(self, position: int, id: int) -> None:
        self.known[position] = id
        del self.entries[position], self.articles[id]

    def _is_unrelated(self, position: int, id: int) -> bool:
        """Whether title and content both differ, and nothing but the GUID agrees."""
        both = [kind for kind in (LINK, TITLE, DATE, CONTENT) if self._fetched[position][kind] and self._held[id][kind]]
        return {TITLE, CONTENT} <= set(both) and all(self._fetched[position][k] != self._held[id][k] for k in both)

    def _unique_pairs(self, kind: int) -> set[tuple[int, int]]:
        """The (position, id) pairs that have a value of this hash to themselves."""
        entries, articles = _sole_owners(self._fetched, kind), _sole_owners(self._held, kind)
        return {(position, articles[value]) for value, position in entries.items() if value in articles}

    def _vote(self, position: int, id: int, agreeing: Set[int], against: Sequence[int]) -> int:
        entry, article = self._fetched[position], self._held[id]
        changed = {kind for kind in KINDS if entry[kind] and article[kind] and entry[kind] != article[kind]}
        is_new = _is_reuse if GUID in agreeing else _is_successor
        if is_new(entry, article, changed, id in self._listed):
            return 0
        lone = len(self._fetched) == 1 and not agreeing & {GUID, DATE, CONTENT}
        weights = _FOR_LONE_ITEM if lone else _FOR
        return sum(weights[kind] for kind in agreeing) - sum(against[kind] for kind in changed)


def _is_reuse(entry: Fingerprint, article: Fingerprint, changed: Set[int], still_listed: bool) -> bool:
    """Whether a GUID has been given to another article, as when a guide is written anew years later."""
    if not changed >= {TITLE, DATE} or (entry.content and entry.content == article.content):
        return False
    return not still_listed or abs(entry.date - article.date) > _LONGEST_REVISION


def _is_successor(entry: Fingerprint, article: Fingerprint, changed: Set[int], still_listed: bool) -> bool:
    """Whether this is how the next instalment of a recurring item differs from the last."""
    if LINK in changed:
        return bool(changed & {DATE, CONTENT}) or not entry.date
    return DATE in changed and (changed >= {GUID, CONTENT} or not still_listed)


def _sole_owners(owners: Mapping[int, Fingerprint], kind: int) -> dict[int, int]:
    counts = Counter(hashes[kind] for hashes in owners.values())
    return {hashes[kind]: owner for owner, hashes in owners.items() if hashes[kind] and counts[hashes[kind]] == 1}
