"""The one judge: what arrival, preview, save, edit, delete, unsubscribe and undo hide and release.

It reads through an Archive and writes nothing. Its verdicts lie over what is stored until they are committed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from reader.automation.conditions import Findings, needs_body
from reader.automation.originals import Comparison, find_duplicates
from reader.messages import Message
from reader.model.automation import ArticleText, ContentFilter, DuplicateFilter, Filter, Hiding, Method, Pool, Rule

Span = tuple[int, int]


class Archive(Protocol):
    def times(self, ids: Collection[int]) -> dict[int, int]: ...
    def protected(self, as_duplicates: bool) -> set[int]:
        """Articles that no filter of this kind hides: starred, tagged, or released by the user."""

    def article_texts(self, ids: Collection[int], with_body: bool) -> Iterable[ArticleText]: ...
    def covered(self, by: Filter | Rule, ids: Collection[int]) -> set[int]: ...
    def visible(self, ids: Collection[int]) -> set[int]: ...
    def visible_since(self, by: Filter | Rule, time: int | None) -> list[int]: ...
    def pool_between(self, filter: DuplicateFilter, spans: Sequence[Span]) -> Pool: ...
    def pool_of(self, filter: DuplicateFilter, ids: Collection[int]) -> Pool: ...
    def hidden_by(self, filter_id: int) -> list[Hiding]: ...
    def hidden_behind(self, ids: Collection[int]) -> list[Hiding]: ...
    def hidings_of(self, ids: Collection[int]) -> list[Hiding]: ...


class Judge:
    def __init__(self, archive: Archive, filters: Iterable[Filter], now: int) -> None:
        self._archive = archive
        self._filters = {filter.id: filter for filter in filters}
        self._now = now
        self.verdicts: dict[int, Hiding | None] = {}  # None: visible
        self.before: dict[int, Hiding] = {}  # the stored hidings that verdicts replace

    def admit(self, ids: Collection[int], without: Filter | None = None) -> None:
        """Articles that are not on show pass every filter. None that is on show gives way to them."""
        self.verdicts.update(dict.fromkeys(ids))
        self._apply([f for f in self._filters.values() if f.enabled and f is not without], ids)

    def save(self, filter: Filter, whole_history: bool = False) -> None:
        """Release what a new or edited filter no longer matches, then let it check its source."""
        old, self._filters[filter.id] = self._filters.get(filter.id, filter), filter
        matches_otherwise = replace(old, name=filter.name, enabled=filter.enabled, source=filter.source) != filter
        released = self._lapsed(self._archive.hidden_by(filter.id), compare=matches_otherwise)
        self.admit(released, without=filter)
        if not filter.enabled:
            return
        since = self._now - filter.period if isinstance(filter, DuplicateFilter) and not whole_history else None
        checked = [id for id in {*self._archive.visible_since(filter, since), *released} if not self.verdicts.get(id)]
        self._apply([filter], checked)
        self._rehome_groups_of([id for id in checked if self.verdicts.get(id)])

    def review(self, hidings: Iterable[Hiding], compare: bool) -> None:
        """Judge again those whose filter, source or original is gone and, with `compare`, those that differ now."""
        self.admit(self._lapsed(hidings, compare))

    def release(self, hidings: Collection[Hiding]) -> None:
        self.before.update({hiding.article_id: hiding for hiding in hidings})
        self.admit([hiding.article_id for hiding in hidings])

    def reconsider(self, edited: Collection[int]) -> None:
        """Their publishers changed these articles, so their groups are judged again."""
        own = self._archive.hidings_of(edited)
        self.review([*own, *self._archive.hidden_behind(edited)], compare=True)

    def restore(self, hidings: Collection[Hiding]) -> None:
        """Put hidings back as they were, where they still can be."""
        protected = {kind: self._archive.protected(as_duplicates=kind) for kind in (False, True)}
        restored = [h for h in self._still_covered(hidings) if h.article_id not in protected[h.original_id is not None]]
        # Either article may have been edited since. A story's score also drifts, which must not spoil an undo.
        stories = {f.id for f in self._filters.values() if isinstance(f, DuplicateFilter) and f.method is Method.STORY}
        others = self._still_matching([hiding for hiding in restored if hiding.filter_id not in stories])
        restored = [hiding for hiding in restored if hiding.filter_id in stories] + others
        self.verdicts.update({hiding.article_id: hiding for hiding in restored})
        self._rehome_groups_of([hiding.article_id for hiding in restored])

    def matches(self, rules: Sequence[Rule], ids: Collection[int]) -> list[tuple[Rule, dict[int, Message]]]:
        """For each rule, the articles that it matches among those that stay visible, and why."""
        visible = [id for id in ids if not self.verdicts.get(id)]
        findings, covered = self._findings(rules, visible)
        return [
            (rule, {id: findings.deciding(rule.conditions, id) for id in mine & findings.meeting(rule.conditions)})
            for rule, mine in zip(rules, covered, strict=True)
        ]

    def newly_hidden(self) -> list[Hiding]:
        return [hiding for id, hiding in self.verdicts.items() if hiding and id not in self.before]

    def released(self) -> list[int]:
        return [id for id in self.before if not self.verdicts[id]]

    def _apply(self, filters: Sequence[Filter], ids: Collection[int]) -> None:
        if not filters or not ids:
            return
        if by_content := [filter for filter in filters if isinstance(filter, ContentFilter)]:
            removed = self._removed(by_content, set(ids) - self._archive.protected(as_duplicates=False))
            for id, (filter_id, reason) in removed.items():
                self._hide(id, filter_id, None, reason)
            ids = [id for id in ids if id not in removed]
        if by_likeness := [filter for filter in filters if isinstance(filter, DuplicateFilter)]:
            self._hide_duplicates(by_likeness, self._archive.times(ids))

    def _hide_duplicates(self, filters: Sequence[DuplicateFilter], times: dict[int, int]) -> None:
        shown = np.array([id for id, hiding in self.verdicts.items() if not hiding], np.int64)
        hidden = np.array([id for id, hiding in self.verdicts.items() if hiding], np.int64)
        comparisons = []
        for filter in filters:
            if covered := self._archive.covered(filter, times):
                pool = self._archive.pool_between(filter, _spans([times[id] for id in covered], filter.period))
                comparisons.append(Comparison(filter, pool))
                comparisons[-1].overrule(shown, hidden)
        immune = np.fromiter(self._archive.protected(as_duplicates=True), np.int64)
        for duplicate in find_duplicates(comparisons, np.fromiter(times, np.int64), immune):
            self._hide(*duplicate)

    def _hide(self, id: int, filter_id: int, original_id: int | None, reason: Message) -> None:
        # An article that only changes originals was not removed today.
        at = self.before[id].at if id in self.before and self.before[id].filter_id == filter_id else self._now
        self.verdicts[id] = Hiding(id, filter_id, original_id, reason, at)

    def _rehome_groups_of(self, gone: Collection[int]) -> None:
        """Originals were hidden, so their duplicates are judged again."""
        stored = [h for h in self._archive.hidden_behind(gone) if h.article_id not in self.verdicts]
        self.before.update({hiding.article_id: hiding for hiding in stored})
        originals = set(gone)
        hidings = [*stored, *filter(None, self.verdicts.values())]
        self.admit([hiding.article_id for hiding in hidings if hiding.original_id in originals])

    def _findings(self, users: Sequence[ContentFilter | Rule], ids: Collection[int]) -> tuple[Findings, list[set[int]]]:
        by_source = {user.source: user for user in users}
        covered = {source: self._archive.covered(user, ids) for source, user in by_source.items()}
        groups = [user.conditions for user in users]
        article_texts = self._archive.article_texts(set().union(*covered.values()), needs_body(groups))
        return Findings(groups, article_texts), [covered[user.source] for user in users]

    def _removed(self, filters: Sequence[ContentFilter], ids: Collection[int]) -> dict[int, tuple[int, Message]]:
        """The first content filter that removes each article, and why."""
        findings, covered = self._findings(filters, ids)
        removed: dict[int, tuple[int, Message]] = {}
        for filter, mine in zip(filters, covered, strict=True):
            meeting = findings.meeting(filter.conditions)
            for id in (mine - meeting if filter.keep else mine & meeting).difference(removed):
                removed[id] = filter.id, findings.deciding(filter.conditions, id)
        return removed

    def _lapsed(self, hidings: Iterable[Hiding], compare: bool) -> list[int]:
        """The articles whose hidings hold no longer. Those that hold get their reasons renewed."""
        before = {hiding.article_id: hiding for hiding in hidings}
        holding = self._still_covered(before.values())
        if compare:
            holding = self._still_matching(holding)
        for hiding in holding:
            if hiding == before[hiding.article_id]:
                del before[hiding.article_id]
            else:
                self.verdicts[hiding.article_id] = hiding
        self.before.update(before)
        return [id for id in before if not self.verdicts.get(id)]

    def _still_covered(self, hidings: Iterable[Hiding]) -> list[Hiding]:
        """Those whose filter exists and covers both articles, and whose original is visible."""
        holding = []
        for filter_id, group in _by_filter(hidings).items():
            if filter_id in self._filters:
                originals = {hiding.original_id for hiding in group if hiding.original_id}
                visible = self._archive.visible(originals)
                present = [hiding.article_id for hiding in group]
                present += [
                    id for id in originals if (self.verdicts[id] is None if id in self.verdicts else id in visible)
                ]
                covered = {None, *self._archive.covered(self._filters[filter_id], present)}
                holding += [h for h in group if h.article_id in covered and h.original_id in covered]
        return holding

    def _still_matching(self, hidings: Iterable[Hiding]) -> list[Hiding]:
        return [
            hiding._replace(reason=reason)
            for filter_id, group in _by_filter(hidings).items()
            for hiding, reason in zip(group, self._reasons(self._filters[filter_id], group), strict=True)
            if reason
        ]

    def _reasons(self, filter: Filter, hidings: Sequence[Hiding]) -> list[Message | None]:
        if isinstance(filter, ContentFilter):
            removed = self._removed([filter], [hiding.article_id for hiding in hidings])
            return [removed[h.article_id][1] if h.article_id in removed else None for h in hidings]
        pairs = [(hiding.article_id, hiding.original_id or 0) for hiding in hidings]
        members = {id for pair in pairs for id in pair}
        if filter.method is Method.STORY:  # it weighs words by how rare they are in the articles around
            spans = _spans(list(self._archive.times(members).values()), filter.period)
            return Comparison(filter, self._archive.pool_between(filter, spans)).reasons(pairs)
        return Comparison(filter, self._archive.pool_of(filter, members)).reasons(pairs)


def _by_filter(hidings: Iterable[Hiding]) -> dict[int, list[Hiding]]:
    groups = defaultdict(list)
    for hiding in hidings:
        groups[hiding.filter_id].append(hiding)
    return groups


def _spans(times: list[int], period: int) -> list[Span]:
    """The stretches of time within the period of any of these moments."""
    ordered = np.sort(times)
    gaps = np.flatnonzero(np.diff(ordered) > 2 * period)
    starts, ends = ordered[[0, *gaps + 1]] - period, ordered[[*gaps, -1]] + period
    return list(zip(starts.tolist(), ends.tolist(), strict=True))
