"""The one writer of an article's state: read, starred and visible.

A change records its cause, and its time as `purgeable_since`, from which retention waits a week. What a server did not
cause is queued for the article's account in the same transaction. The cause of a hidden article is its HiddenRow.
"""

from collections.abc import Collection, Mapping
from functools import lru_cache

from peewee import Case, ColumnBase, fn

from reader.messages import Message
from reader.model.accounts import Mark
from reader.model.automation import Choices, Hiding
from reader.model.causes import Cause
from reader.storage import outbox
from reader.storage.models.articles import HIDDEN, KEPT, LEFT_WITH_FEED, PENDING, VISIBLE, ArticleRow, State
from reader.storage.models.automation import HiddenRow
from reader.storage.queries import among, column, columns, insert_rows, large_cache, tuples, update_rows

stored_reason = lru_cache(1024)(Message.to_json)  # thousands of hidings share a few reasons
_CHOICES = [getattr(ArticleRow, name) for name in Choices._fields]


def set_read(ids: Collection[int], read: bool, cause: Cause, now: int) -> list[int]:
    """Mark articles as read or unread. Returns those that changed."""
    return set_read_where(among(ArticleRow.id, ids), read, cause, now)


@large_cache()
def set_read_where(which: ColumnBase, read: bool, cause: Cause, now: int) -> list[int]:
    """`set_read` for the articles that meet a condition on ArticleRow."""
    changed = sorted(_ids(which & (ArticleRow.read != read)))
    ArticleRow.update(read=read, read_by=cause, purgeable_since=now).where(among(ArticleRow.id, changed)).execute()
    if cause is not Cause.SERVER:
        outbox.queue(changed, Mark.READ, read)
    return changed


def set_starred(ids: Collection[int], starred: bool, cause: Cause, now: int) -> list[int]:
    """Star or unstar articles. Returns those that changed. Starring a hidden one releases it."""
    changed = _ids(among(ArticleRow.id, ids) & (ArticleRow.starred != starred))
    ArticleRow.update(starred=starred, starred_by=cause).where(among(ArticleRow.id, changed)).execute()
    if cause is not Cause.SERVER:
        outbox.queue(changed, Mark.STARRED, starred)
    if starred:
        release(changed)
    else:
        postpone_purge(changed, now)
    return changed


def postpone_purge(ids: Collection[int], now: int) -> None:
    """Start retention's wait anew, as when an article loses a tag or is opened."""
    ArticleRow.update(purgeable_since=now).where(among(ArticleRow.id, ids)).execute()


def all_exist(ids: Collection[int]) -> bool:
    """Whether none of these distinct articles has been purged."""
    return bool(ArticleRow.select().where(among(ArticleRow.id, ids)).count() == len(ids))


def hidden_among(ids: Collection[int]) -> list[int]:
    return _ids(among(ArticleRow.id, ids) & HIDDEN)


def unread_among(ids: Collection[int]) -> list[int]:
    return _ids(among(ArticleRow.id, ids) & ~ArticleRow.read)


def choices(ids: Collection[int]) -> dict[int, Choices]:
    rows = ArticleRow.select(ArticleRow.id, *_CHOICES).where(among(ArticleRow.id, ids))
    return {id: Choices(*map(bool, values)) for id, *values in tuples(rows)}


def set_choices(by_article: Mapping[int, Choices]) -> None:
    update_rows([ArticleRow.id, *_CHOICES], ((id, *values) for id, values in by_article.items()))


def release(ids: Collection[int]) -> None:
    """Show articles that have just been starred or tagged, without the judge. Copies that matched one follow it."""
    theirs = among(HiddenRow.article_id, ids)
    groups = column(HiddenRow.select().where(theirs), HiddenRow.original_id)
    if groups:
        HiddenRow.delete().where(theirs).execute()
        _set_state(among(ArticleRow.id, ids) & HIDDEN, State.VISIBLE)
        _follow_matches(among(HiddenRow.original_id, set(groups) - {None}))
    _set_state(among(ArticleRow.id, ids) & LEFT_WITH_FEED & KEPT, State.VISIBLE)


@large_cache()
def write_verdicts(verdicts: Mapping[int, Hiding | None], now: int) -> None:
    """Hide each article as its Hiding says, and show those that have None."""
    hidings = {id: hiding for id, hiding in verdicts.items() if hiding}
    # The user may have starred or tagged one since the judge looked.
    hideable = ArticleRow.select().where(among(ArticleRow.id, hidings) & ~KEPT & ~LEFT_WITH_FEED)
    times = dict(zip(*columns(hideable, ArticleRow.id, ArticleRow.time), strict=True))
    reasons = {id(hiding.reason): hiding.reason for hiding in hidings.values()}  # many share one
    stored = {key: stored_reason(reason) for key, reason in reasons.items()}
    former = HiddenRow.select().where(among(HiddenRow.article_id, verdicts) & HiddenRow.original_id.is_null(False))
    # A member that leaves its group may have been all that kept the group, or itself, from retention.
    postpone_purge(set().union(*columns(former, HiddenRow.article_id, HiddenRow.original_id)), now)
    HiddenRow.delete().where(among(HiddenRow.article_id, verdicts)).execute()
    rows = [
        (h.article_id, h.filter_id or None, h.original_id, stored[id(h.reason)], h.at, h.matched_id, h.is_anchor, time)
        for h, time in zip(map(hidings.__getitem__, times), times.values(), strict=True)
    ]
    insert_rows([getattr(HiddenRow, name) for name in (*Hiding._fields, "time")], rows)
    newly_hidden = among(ArticleRow.id, times) & ~HIDDEN
    ArticleRow.update(state=State.HIDDEN, purgeable_since=now).where(newly_hidden).execute()
    _set_state(among(ArticleRow.id, verdicts.keys() - times.keys()) & (PENDING | HIDDEN), State.VISIBLE)
    _follow_matches(among(HiddenRow.article_id, (id for id, hiding in hidings.items() if hiding.matched_id)))


@large_cache()
def leave_with_feeds(feed_ids: Collection[int], now: int) -> None:
    """Take the articles of removed feeds out of every list. Starred and tagged ones stay."""
    if not feed_ids:
        return
    theirs = among(ArticleRow.feed_id, feed_ids)
    HiddenRow.delete().where(among(HiddenRow.article_id, _ids(theirs & HIDDEN))).execute()
    state = Case(None, [(PENDING, State.LEFT_PENDING)], State.LEFT_WITH_FEED)
    ArticleRow.update(state=state, purgeable_since=now).where(theirs & ~LEFT_WITH_FEED & ~KEPT).execute()
    _set_state(theirs & PENDING, State.VISIBLE)
    # The judge has moved the duplicates of these articles, unless one lost its star or tag since it looked.
    left = ArticleRow.select(ArticleRow.id).where(theirs & ~VISIBLE)
    orphans = column(HiddenRow.select().where(HiddenRow.original_id.in_(left)), HiddenRow.article_id)
    HiddenRow.delete().where(among(HiddenRow.article_id, orphans)).execute()
    _set_state(among(ArticleRow.id, orphans), State.PENDING)


@large_cache()
def return_with_feeds(feed_ids: Collection[int], as_new: bool = False) -> None:
    """Bring back the articles that left with these feeds. With `as_new`, they all wait for the judge."""
    if feed_ids:
        theirs = among(ArticleRow.feed_id, feed_ids)
        _set_state(theirs & (LEFT_WITH_FEED if as_new else ArticleRow.state == State.LEFT_PENDING), State.PENDING)
        _set_state(theirs & LEFT_WITH_FEED, State.VISIBLE)


def _ids(which: ColumnBase) -> list[int]:
    return column(ArticleRow.select().where(which), ArticleRow.id)


def _set_state(which: ColumnBase, state: State) -> None:
    ArticleRow.update(state=state).where(which).execute()


def _follow_matches(which: ColumnBase) -> None:
    """Put these hidden articles in the group of the member that each matched, which a star may have split off."""
    ids = column(HiddenRow.select().where(which & HiddenRow.matched_id.is_null(False)), HiddenRow.article_id)
    if not ids:
        return
    theirs, matched = among(HiddenRow.article_id, ids), HiddenRow.alias()
    its_group = matched.select(matched.original_id).where(matched.article_id == HiddenRow.matched_id)
    shown = fn.coalesce(its_group, HiddenRow.matched_id)
    while HiddenRow.update(original_id=shown).where(theirs & (HiddenRow.original_id != shown)).execute():
        pass  # each pass reaches one step further along a chain of matches
    HiddenRow.update(matched_id=None).where(theirs & (HiddenRow.matched_id == HiddenRow.original_id)).execute()
