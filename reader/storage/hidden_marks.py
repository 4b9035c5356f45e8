"""Queuing what filters have hidden as read on an account's server, and as unread again once it is released.

Another library on the same account sees only that an item is read, not who marked it. If each marked the copy that
the other shows, a story would vanish from the phone. So a duplicate is marked only if no library can have marked its
shown copy in its favour, or else while that copy is unread, which is checked again after marking.
"""

from collections.abc import Collection
from typing import NamedTuple

from peewee import JOIN, SQL, Select, fn

from reader.model.accounts import Account, Mark
from reader.model.subscriptions import Rank
from reader.storage import outbox
from reader.storage.models.accounts import MarkedBy, OutboxRow, RemoteFeedRow, RemoteItemRow
from reader.storage.models.articles import HIDDEN, VISIBLE, ArticleRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import among, column, tuples, unindexed

_WAS_HIDDEN = RemoteItemRow.marked_by >= SQL(f"{MarkedBy.FILTER:d}")  # a literal, for the partial index
_MARKED_BY_FILTER = _WAS_HIDDEN & (RemoteItemRow.marked_by == MarkedBy.FILTER)


class _Duplicate(NamedTuple):
    """A hidden item, and its group's shown item in the same account."""

    item_id: int
    article_id: int
    remote_id: str
    rank: str
    is_users_choice: bool
    shown_remote_id: str
    shown_rank: str
    shown_is_unread: bool  # on the server, once the outbox is sent
    shown_marked_by: MarkedBy
    newest_when_shown_was_read: str

    @property
    def is_always_safe(self) -> bool:
        """Whether it may be marked even if the shown copy is read, because no filter did that in its favour."""
        if self.shown_marked_by == MarkedBy.USER:
            return True
        if "" < self.newest_when_shown_was_read < self.remote_id:
            return True  # the shown one was read before this one existed
        is_later = self.remote_id > self.shown_remote_id
        return is_later and Rank(self.rank).order >= Rank(self.shown_rank).order  # so every library hides this one

    @property
    def is_hidden_only_here(self) -> bool:
        """Whether another library would show it, and mark the copy that is shown here."""
        is_better = (Rank(self.rank).order, self.remote_id) < (Rank(self.shown_rank).order, self.shown_remote_id)
        return is_better and not self.is_users_choice

    @property
    def is_safe(self) -> bool:
        return self.is_always_safe or (self.shown_is_unread and not self.is_hidden_only_here)


def queue_released(account: Account) -> None:
    """Make unread again exactly what was marked for being hidden, and is hidden no longer."""
    outbox.queue_items(released(account), Mark.READ, False, MarkedBy.NOBODY)


def queue_hidden(account: Account) -> None:
    """Call this only when the server's state has just been read, or a filter would take over the phone's marks."""
    is_hidden = fn.EXISTS(HiddenRow.select().where(HiddenRow.article_id == RemoteItemRow.article_id))
    declined = _WAS_HIDDEN & (RemoteItemRow.marked_by == MarkedBy.DECLINED)
    RemoteItemRow.update(marked_by=MarkedBy.NOBODY).where(declined & ~is_hidden).execute()
    outbox.queue_items(unmarked(account), Mark.READ, True, MarkedBy.FILTER)


def relying_on_unread(account: Account) -> dict[int, str]:
    """The queued duplicates whose marks hold only if their shown copies are still unread, with those copies' ids."""
    queued = OutboxRow.select(OutboxRow.item_id).where((OutboxRow.mark == Mark.READ) & OutboxRow.value)
    items = _hidden_items(account).where(RemoteItemRow.id.in_(queued) & (RemoteItemRow.marked_by == MarkedBy.FILTER))
    return {each.item_id: each.shown_remote_id for each in _duplicates(items, account) if not each.is_always_safe}


def withdraw(item_ids: Collection[int]) -> None:
    """Take back the filter's marks on these items."""
    still_the_filters = RemoteItemRow.select().where(among(RemoteItemRow.id, item_ids) & _MARKED_BY_FILTER)
    outbox.queue_items(column(still_the_filters, RemoteItemRow.id), Mark.READ, False, MarkedBy.NOBODY)


def hidden_only_here(account: Account) -> list[int]:
    """The unread articles that cannot be marked because other libraries show them, as after Move to account."""
    unread = _hidden_items(account).where(~RemoteItemRow.read & ~RemoteItemRow.gone & FeedRow.in_newsfeed)
    duplicates = _duplicates(unread, account) if account.marks_hidden_read else []
    return [each.article_id for each in duplicates if each.is_hidden_only_here and not each.is_always_safe]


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
        _hidden_items(account)
        .where(~RemoteItemRow.read & ~RemoteItemRow.gone & (RemoteItemRow.marked_by == MarkedBy.NOBODY))
        .where(~fn.EXISTS(queued))
    )
    by_content = column(items.where(HiddenRow.original_id.is_null()), RemoteItemRow.id)
    return by_content + [duplicate.item_id for duplicate in _duplicates(items, account) if duplicate.is_safe]


def _hidden_items(account: Account) -> Select:
    return (
        RemoteItemRow.select()
        .join(HiddenRow, on=HiddenRow.article_id == RemoteItemRow.article_id)
        .where(unindexed(RemoteItemRow.remote_feed_id).in_(_feeds(account)))
    )


def _duplicates(items: Select, account: Account) -> list[_Duplicate]:
    """Those of the hidden items whose shown article is in the same account."""
    shown, shown_link, shown_feed = RemoteItemRow.alias(), RemoteFeedRow.alias(), FeedRow.alias()
    shown_article, queued = ArticleRow.alias(), OutboxRow.alias()
    rows = (
        items.select(
            RemoteItemRow.id,
            RemoteItemRow.article_id,
            RemoteItemRow.remote_id,
            FeedRow.rank,
            HiddenRow.filter_id.is_null() | shown_article.chosen | shown_article.starred,
            shown.remote_id,
            shown_feed.rank,
            (fn.coalesce(queued.value, shown.read) == 0) & ~shown.gone,
            shown.marked_by,
            shown.newest_when_read,
        )
        .join(RemoteFeedRow, on=RemoteFeedRow.id == RemoteItemRow.remote_feed_id)
        .join(FeedRow, on=FeedRow.id == RemoteFeedRow.feed_id)
        .join(shown, on=shown.article_id == HiddenRow.original_id)
        .join(shown_article, on=shown_article.id == shown.article_id)
        .join(shown_link, on=shown_link.id == shown.remote_feed_id)
        .join(shown_feed, on=shown_feed.id == shown_link.feed_id)
        .join(queued, JOIN.LEFT_OUTER, on=(queued.item_id == shown.id) & (queued.mark == Mark.READ))
        .where(shown_link.account_id == account.id)
    )
    return list(map(_Duplicate._make, tuples(rows)))


def _feeds(account: Account) -> Select:
    return RemoteFeedRow.select(RemoteFeedRow.id).where(RemoteFeedRow.account_id == account.id)
