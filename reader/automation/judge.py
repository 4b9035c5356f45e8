"""The one judge: what arrival, preview, save, edit, delete, unsubscribe, the user's word and undo hide and release.

It reads through an Archive and writes nothing. Its verdicts lie over what is stored until they are committed.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from reader.automation import filtering, groups
from reader.automation.archive import Archive
from reader.automation.closeness import closer_to_other
from reader.automation.filtering import Occasion
from reader.automation.matching.methods import needs_of
from reader.automation.verdicts import Verdicts
from reader.codes import automation as codes
from reader.messages import Message
from reader.model.automation import BY_USER, ContentFilter, Decided, DuplicateFilter, Filter, Hiding, Rule
from reader.model.catalog import Catalog
from reader.model.subscriptions import Rank


class Judge:
    """Every public method that decides leaves each group with exactly one visible member."""

    def __init__(self, archive: Archive, catalog: Catalog, now: int) -> None:
        self._archive = archive
        self._filters = dict(catalog.filters)
        has_ranks = any(feed.rank is not Rank.NORMAL for feed in catalog.feeds.values())
        self._may_show_later_copies = has_ranks or bool(catalog.accounts)
        self._now = now
        self._exempt: dict[bool, set[int]] = {False: set(), True: set()}  # from duplicate filters, or the other kind
        self._reviewed: set[int] = set()  # originals whose groups are checked although no verdict touches them
        self.verdicts = Verdicts(archive)

    def admit(self, ids: Collection[int]) -> None:
        """Let new articles pass every filter."""
        self.verdicts.show(ids)
        self._apply([filter for filter in self._filters.values() if filter.enabled], ids, Occasion.ARRIVAL)
        self._conclude()

    def save(self, filter: Filter, whole_history: bool = False) -> None:
        """Release what a new or edited filter no longer matches, then let it check its source."""
        old, self._filters[filter.id] = self._filters.get(filter.id, filter), filter
        matches_otherwise = replace(old, name=filter.name, enabled=filter.enabled, source=filter.source) != filter
        released = self._judge_again(self._lapsed(self.verdicts.hidden_by(filter.id), matches_otherwise), filter)
        if filter.enabled:
            checked = self._checked_on_saving(filter, whole_history, released)
            self._apply([filter], checked, Occasion.SAVE)
            self._judge_followers_again(checked.intersection(self.verdicts.hidden_ids()))
        self._conclude()

    def review(self, hidings: Iterable[Hiding], compare: bool = False) -> None:
        """Judge again the stored hidings that have lost their filter, source or original, or with `compare` differ."""
        current = self.verdicts.current(hidings)
        self._reviewed |= groups.originals_of(current)
        self._judge_again(self._lapsed(current, compare))
        self._conclude()

    def review_edited(self, ids: Collection[int]) -> None:
        """Judge again the groups of articles that their publishers have changed."""
        if ids:
            edited, own = set(ids), self._archive.hidings_of(ids)
            around = self._archive.hidden_behind(edited | groups.originals_of(own))
            linked = [hiding for hiding in around if hiding.partner_id in edited]
            self.review(groups.by_article([*own, *linked]).values(), compare=True)

    def release(self, hiding: Hiding) -> None:
        """Not a duplicate, or Restore: no filter of that kind hides the article. Its own copies follow it."""
        self._exempt[hiding.original_id is not None].add(hiding.article_id)
        if hiding.original_id:
            self._divide_group(hiding.original_id, hiding.article_id)
        self._pass_filters([hiding.article_id])
        self._conclude(by_rank=False)

    def join(self, id: int, original_id: int) -> None:
        """Duplicate of: hide an article, with the copies that matched it, behind a visible one."""
        self.verdicts.hidings_of([id])
        self.verdicts.hide([Hiding(id, BY_USER, original_id, codes.MARKED_BY_USER(), self._now)])
        self._conclude(by_rank=False)

    def show_instead(self, hiding: Hiding) -> None:
        """Make a duplicate its group's original. A starred or tagged original stays visible beside it."""
        originals = groups.originals_of([hiding])
        self._swap(hiding.article_id, groups.by_article(self.verdicts.hidden_behind(originals)))
        self.verdicts.show(self._archive.kept(originals))
        self._conclude(by_rank=False)

    def restore(self, former: Decided) -> None:
        """Put articles back as they were before earlier verdicts, where they still can be."""
        now_hidden = self.verdicts.hidings_of(former)
        hidings = self._still_matching(self._still_covered(self._unprotected(former.values())), by_pair_only=True)
        self.verdicts.show(h.article_id for h in now_hidden if h.original_id and not former[h.article_id])
        self.verdicts.hide(hidings)
        self._judge_followers_again([hiding.article_id for hiding in hidings], sparing=former.keys())
        self._conclude(by_rank=False)

    def rule_matches(self, rules: Sequence[Rule], ids: Collection[int]) -> list[dict[int, Message]]:
        """For each rule, the articles that it matches among those that stay visible, and why."""
        return filtering.rule_matches(self._archive, rules, [id for id in ids if not self.verdicts.decided.get(id)])

    def _pass_filters(self, ids: Collection[int], except_filter: Filter | None = None) -> None:
        """Judge articles that have been released. None that is on show is hidden behind them."""
        self.verdicts.show(ids)
        self._apply([f for f in self._filters.values() if f.enabled and f is not except_filter], ids, Occasion.RELEASE)

    def _apply(self, filters: Sequence[Filter], ids: Collection[int], occasion: Occasion) -> None:
        removed = self._removed_by_content(filters, ids)
        self._hide(Hiding(id, filter_id, None, reason, 0) for id, (filter_id, reason) in removed.items())
        by_likeness = [filter for filter in filters if isinstance(filter, DuplicateFilter)]
        if by_likeness and (ids := [id for id in ids if id not in removed]):
            immune = self._protected(as_duplicates=True)
            self._hide(filtering.duplicates_among(self._archive, self.verdicts, by_likeness, ids, immune, occasion))

    def _removed_by_content(self, filters: Iterable[Filter], ids: Collection[int]) -> dict[int, tuple[int, Message]]:
        by_content = [filter for filter in filters if isinstance(filter, ContentFilter) and filter.enabled]
        if not by_content or not ids:
            return {}
        protected = self._protected(as_duplicates=False)
        removed = filtering.removed_by_content(self._archive, by_content, ids)
        return {id: why for id, why in removed.items() if id not in protected}

    def _protected(self, as_duplicates: bool) -> set[int]:
        return self._archive.protected(as_duplicates) | self._exempt[as_duplicates]

    def _hide(self, hidings: Iterable[Hiding]) -> None:
        """Hide articles as of now. One that only changes originals keeps its date, as it was not removed today."""
        for hiding in hidings:
            stored = self.verdicts.stored_hiding(hiding.article_id)
            at = stored.at if stored and stored.filter_id == hiding.filter_id else self._now
            self.verdicts.decided[hiding.article_id] = hiding._replace(at=at)

    def _checked_on_saving(self, filter: Filter, whole_history: bool, released: Iterable[int]) -> set[int]:
        since = self._now - filter.period if isinstance(filter, DuplicateFilter) and not whole_history else None
        checked = {*self._archive.visible_since(filter, since), *released}
        if isinstance(filter, DuplicateFilter):  # where a group has an anchor, that is compared and not its original
            anchors = groups.by_article(self.verdicts.anchors_between(0, 1 << 62))
            checked -= groups.originals_of(anchors[id] for id in self._archive.covered(filter, anchors))
        checked.difference_update(self.verdicts.hidden_ids())
        return checked

    def _judge_again(self, lapsed: Collection[Hiding], except_filter: Filter | None = None) -> set[int]:
        """Let articles whose hidings hold no longer pass the filters, with those that were hidden for matching them."""
        ids = {hiding.article_id for hiding in lapsed}
        if originals := groups.originals_of(lapsed):
            ids |= groups.followers(ids, self.verdicts.hidden_behind(originals))
        self._pass_filters(ids, except_filter)
        return ids

    def _judge_followers_again(self, newly_hidden: Collection[int], sparing: Collection[int] = ()) -> None:
        """Originals were hidden, so what filters hid behind them is judged again."""
        behind = [h for h in self.verdicts.hidden_behind(set(newly_hidden)) if h.article_id not in sparing]
        self._pass_filters(groups.followers(newly_hidden, behind))

    def _lapsed(self, hidings: Collection[Hiding], compare: bool) -> list[Hiding]:
        """The hidings that hold no longer. With `compare`, those that hold get their reasons renewed."""
        holding = groups.by_article(self._still_covered(hidings))
        if compare:
            covered, holding = holding, groups.by_article(self._still_matching(holding.values()))
            self.verdicts.hide(hiding for id, hiding in holding.items() if hiding != covered[id])
        return [hiding for hiding in hidings if hiding.article_id not in holding]

    def _still_covered(self, hidings: Iterable[Hiding]) -> list[Hiding]:
        """Those whose filter exists and covers the article and its partner."""
        holding = []
        for filter_id, theirs in groups.by_filter(hidings).items():
            if filter_id == BY_USER or filter_id in self._filters:
                ids, filter = list(groups.members_of(theirs)), self._filters.get(filter_id)
                covered = {None, *(self._archive.covered(filter, ids) if filter else self._archive.present(ids))}
                holding += [h for h in theirs if h.article_id in covered and h.partner_id in covered]
        return holding

    def _still_matching(self, hidings: Iterable[Hiding], by_pair_only: bool = False) -> list[Hiding]:
        """Those that their filters confirm. `by_pair_only` trusts methods that also weigh the articles around."""
        holding = []
        for filter_id, theirs in groups.by_filter(hidings).items():
            filter = self._filters.get(filter_id)
            if not filter or (by_pair_only and isinstance(filter, DuplicateFilter) and needs_of(filter).lookback):
                holding += theirs
            else:
                reasons = filtering.reasons_now(self._archive, filter, theirs)
                holding += [h._replace(reason=reason) for h, reason in zip(theirs, reasons, strict=True) if reason]
        return holding

    def _unprotected(self, verdicts: Iterable[Hiding | None]) -> list[Hiding]:
        """The hidings whose articles the user has not starred, tagged or released since."""
        hidings = groups.by_article(filter(None, verdicts))
        kept, protected = self._archive.kept(hidings), {kind: self._protected(kind) for kind in (False, True)}
        return [
            hiding
            for id, hiding in hidings.items()
            if id not in (kept if hiding.filter_id == BY_USER else protected[hiding.original_id is not None])
        ]

    def _divide_group(self, original_id: int, leaving_id: int) -> None:
        """Give each copy to the member that leaves or to the rest, whichever of the two it matches more closely."""
        group = groups.by_article(self.verdicts.hidden_behind({original_id}))
        rest_id = next((id for id, h in group.items() if h.is_anchor and id != leaving_id), original_id)
        other = {rest_id: leaving_id, leaving_id: rest_id}
        moved = [
            groups.linked(hiding, other[hiding.partner_id], original_id)
            for id, hiding in group.items()
            if id not in other and hiding.partner_id in other and hiding.filter_id != BY_USER
        ]
        matching = groups.by_article(self._still_matching(self._still_covered(moved)))
        pairs = {id: (group[id].partner_id or 0, hiding.partner_id or 0) for id, hiding in matching.items()}
        self.verdicts.hide(matching[id] for id in closer_to_other(self._archive, pairs))

    def _swap(self, id: int, group: groups.Hidings) -> None:
        self.verdicts.hide(groups.showing(id, group))
        self.verdicts.show([id])

    def _conclude(self, by_rank: bool = True) -> None:
        """Bring the groups that the verdicts touch into order."""
        while True:
            hidings = self._touched_groups()
            lapsed = self._follow_partners(hidings)
            if not lapsed:
                break
            self._judge_again(lapsed)
        if by_rank and (self._may_show_later_copies or any(hiding.is_anchor for hiding in hidings.values())):
            self._show_best_ranked(self._touched_groups())

    def _touched_groups(self) -> dict[int, Hiding]:
        decided = self.verdicts.decided
        originals = self._reviewed | groups.originals_of(
            [*decided.values(), *map(self.verdicts.stored_hiding, decided)]
        )
        originals.update(id for id, hiding in decided.items() if hiding)
        return groups.by_article(self.verdicts.hidden_behind(originals))

    def _follow_partners(self, hidings: groups.Hidings) -> list[Hiding]:
        """Put each duplicate behind the article that its partners lead to. Returns those that it cannot hide."""
        roots = {id: groups.root_of(hiding, hidings) for id, hiding in hidings.items()}
        visible = self.verdicts.visible(set(roots.values()))
        lapsed = {id for id, root in roots.items() if root not in visible}
        if self._archive.feeds_outside_newsfeed():
            members = self._archive.members([*roots, *roots.values()])
            lapsed |= {id for id in roots.keys() - lapsed if members[id].in_newsfeed > members[roots[id]].in_newsfeed}
        # A duplicate whose partner lapses too shares its fate, which the next pass shows. A circle has no such start.
        first = [id for id in lapsed if hidings[id].partner_id not in lapsed or roots[id] in hidings]
        if not first:
            self.verdicts.hide(
                groups.linked(hiding._replace(is_anchor=False), hiding.partner_id, roots[id])
                for id, hiding in hidings.items()
                if hiding.original_id != roots[id]
            )
        return [hidings[id] for id in first]

    def _show_best_ranked(self, hidings: groups.Hidings) -> None:
        members = self._archive.members([*hidings, *groups.originals_of(hidings.values())])
        protected, all_groups = self._protected(as_duplicates=True), groups.by_original(hidings.values())
        better = {
            id: groups.better_members(id, group, members) for id, group in all_groups.items() if id not in protected
        }
        # A copy may have been hidden before a content filter was saved that would remove it.
        removed = self._removed_by_content(self._filters.values(), [id for ids in better.values() for id in ids])
        for original_id, ids in better.items():
            if best := next((id for id in ids if id not in removed), None):
                self._swap(best, all_groups[original_id])
