"""Queuing what filters have hidden as read on an account's server, and as unread again once it is released.

Another library on the same account sees only that an item is read, not who marked it. If each marked the copy that
the other shows, a story would vanish from the phone. `_is_safe` says when that cannot happen.
"""

from typing import NamedTuple

from peewee import JOIN, SQL, Case, Select, fn

from reader.model.accounts import Account, Mark
from reader.model.subscriptions import Rank
from reader.storage import outbox
from reader.storage.models.accounts import MarkedBy, OutboxRow, RemoteFeedRow, RemoteItemRow
from reader.storage.models.articles import HIDDEN, VISIBLE, ArticleRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import column, tuples, unindexed

_MARKED_BY_FILTER = RemoteItemRow.marked_by == SQL(f"{MarkedBy.FILTER:d}")  # a literal, for the partial index


class _Duplicate(NamedTuple):
    """A hidden item that is unread on the server, and its group's shown item there."""

    item_id: int
    remote_id: str
    rank: str
    shown_remote_id: str
    shown_rank: str
    shown_is_read: bool  # on the server, once the outbox is sent
    shown_is_gone: bool
    shown_marked_by: MarkedBy
    newest_when_shown_was_read: str


def queue_released(account: Account) -> None:
    """Make unread again exactly what was marked for being hidden, and is hidden no longer."""
    outbox.queue_items(released(account), Mark.READ, False, MarkedBy.NOBODY)


def queue_hidden(account: Account) -> None:
    """Call this only when the server's state has just been read, or a filter would take over the phone's marks."""
    outbox.queue_items(unmarked(account), Mark.READ, True, MarkedBy.FILTER)


def released(account: Account) -> list[int]:
    shown_here = RemoteItemRow.alias()
    shown_items = shown_here.select().where(
        (shown_here.article_id == HiddenRow.original_id) & unindexed(shown_here.remote_feed_id).in_(_feeds(account))
    )
    shown_elsewhere = HiddenRow.original_id.is_null(False) & ~fn.EXISTS(shown_items)
    items = (
        RemoteItemRow.select()
        .join(ArticleRow, on=ArticleRow.id == RemoteItemRow.article_id)
        .join(HiddenRow, JOIN.LEFT_OUTER, on=HiddenRow.article_id == ArticleRow.id)
        .where(_MARKED_BY_FILTER & unindexed(RemoteItemRow.remote_feed_id).in_(_feeds(account)) & ~ArticleRow.read)
        .where(VISIBLE | (HIDDEN & shown_elsewhere if account.marks_hidden_read else HIDDEN))
    )
    return column(items, RemoteItemRow.id)


def unmarked(account: Account) -> list[int]:
    """The hidden items that are unread on the server and may be marked there."""
    if not account.marks_hidden_read:
        return []
    queued = OutboxRow.select().where((OutboxRow.item_id == RemoteItemRow.id) & (OutboxRow.mark == Mark.READ))
    items = (
        RemoteItemRow.select()
        .join(HiddenRow, on=HiddenRow.article_id == RemoteItemRow.article_id)
        .where(unindexed(RemoteItemRow.remote_feed_id).in_(_feeds(account)))
        .where(~RemoteItemRow.read & ~RemoteItemRow.gone & (RemoteItemRow.marked_by == MarkedBy.NOBODY))
        .where(~fn.EXISTS(queued))
    )
    by_content = column(items.where(HiddenRow.original_id.is_null()), RemoteItemRow.id)
    return by_content + [duplicate.item_id for duplicate in _duplicates(items, account) if _is_safe(duplicate)]


def _is_safe(duplicate: _Duplicate) -> bool:
    """Whether the story stays unread on the server, or was read by a person and not by another library's filter."""
    if duplicate.shown_marked_by == MarkedBy.USER:
        return True
    if not duplicate.shown_is_read:
        return not duplicate.shown_is_gone
    if duplicate.newest_when_shown_was_read and duplicate.remote_id > duplicate.newest_when_shown_was_read:
        return True  # the shown one was read before this one existed
    # No library marks the first arrival, except in favour of a copy from a better-ranked feed.
    is_better = Rank(duplicate.rank).order < Rank(duplicate.shown_rank).order
    return duplicate.remote_id > duplicate.shown_remote_id and not is_better


def _duplicates(items: Select, account: Account) -> list[_Duplicate]:
    """Those of the items whose shown article is in the same account."""
    shown, shown_link, shown_feed = RemoteItemRow.alias(), RemoteFeedRow.alias(), FeedRow.alias()
    queued = OutboxRow.alias()
    rows = (
        items.select(
            RemoteItemRow.id,
            RemoteItemRow.remote_id,
            FeedRow.rank,
            shown.remote_id,
            shown_feed.rank,
            Case(None, [(queued.value.is_null(), shown.read)], queued.value),
            shown.gone,
            shown.marked_by,
            shown.newest_when_read,
        )
        .join(RemoteFeedRow, on=RemoteFeedRow.id == RemoteItemRow.remote_feed_id)
        .join(FeedRow, on=FeedRow.id == RemoteFeedRow.feed_id)
        .join(shown, on=shown.article_id == HiddenRow.original_id)
        .join(shown_link, on=shown_link.id == shown.remote_feed_id)
        .join(shown_feed, on=shown_feed.id == shown_link.feed_id)
        .join(queued, JOIN.LEFT_OUTER, on=(queued.item_id == shown.id) & (queued.mark == Mark.READ))
        .where(shown_link.account_id == account.id)
    )
    return list(map(_Duplicate._make, tuples(rows)))


def _feeds(account: Account) -> Select:
    return RemoteFeedRow.select(RemoteFeedRow.id).where(RemoteFeedRow.account_id == account.id)
