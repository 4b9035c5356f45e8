"""Queuing what filters have hidden as read on an account's server, and as unread again once it is released."""

from collections.abc import Collection
from typing import NamedTuple

from peewee import JOIN, SQL, Expression, Select, Value, fn

from reader.model.accounts import Account, Behaviour, Mark
from reader.model.subscriptions import Rank
from reader.storage import outbox
from reader.storage.models.accounts import MarkedBy, OutboxRow, RemoteFeedRow, RemoteItemRow
from reader.storage.models.articles import HIDDEN, VISIBLE, ArticleRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import among, column, tuples, unindexed

_WAS_HIDDEN = RemoteItemRow.marked_by >= SQL(f"{MarkedBy.FILTER:d}")  # a literal, for the partial index
_MARKED_BY_FILTER = _WAS_HIDDEN & (RemoteItemRow.marked_by == MarkedBy.FILTER)
_IS_UNMARKED = RemoteItemRow.marked_by.in_((MarkedBy.NOBODY, MarkedBy.RELEASED))


class Duplicate(NamedTuple):
    """A hidden item, and its group's shown item in the same account."""

    item_id: int
    article_id: int
    remote_id: str
    rank: str
    was_released_here: bool
    is_users_choice: bool
    shown_remote_id: str
    shown_rank: str
    shown_is_unread: bool  # on the server, once the outbox is sent
    shown_was_read_here: bool
    newest_when_shown_was_read: str

    @property
    def needs_claim(self) -> bool:
        """Whether it came before the shown copy, which another library may therefore hide behind it."""
        return self.remote_id < self.shown_remote_id and not self.shown_was_read_here

    @property
    def is_hidden_only_here(self) -> bool:
        """Whether another library with the same ranks would show it in place of the copy that is shown here."""
        if self.is_users_choice or self.shown_was_read_here or "" < self.newest_when_shown_was_read < self.remote_id:
            return False
        return (Rank(self.rank).order, self.remote_id) < (Rank(self.shown_rank).order, self.shown_remote_id)


def queue_released(account: Account) -> None:
    """Make unread again exactly what was marked for being hidden, and is hidden no longer."""
    outbox.queue_items(released(account), Mark.READ, False, MarkedBy.RELEASED)


def queue_filtered(account: Account) -> None:
    """Queue what content filters hide. Like all the filters' marks, only when the server's state has just been read."""
    is_hidden = fn.EXISTS(HiddenRow.select().where(HiddenRow.article_id == RemoteItemRow.article_id))
    declined = _WAS_HIDDEN & (RemoteItemRow.marked_by == MarkedBy.DECLINED)
    RemoteItemRow.update(marked_by=MarkedBy.NOBODY).where(declined & ~is_hidden).execute()
    _queue_marks(_unmarked_by_content(account))


def queue_duplicates(account: Account, item_ids: Collection[int]) -> None:
    """Queue those of the items that are still hidden, unmarked and not declined."""
    if item_ids:
        _queue_marks(_unmarked(account).where(among(RemoteItemRow.id, item_ids)))


def queue_shown(account: Account, remote_ids: Collection[str]) -> None:
    """Mark shown items as a filter would, so that the next release makes them unread again."""
    _queue_marks(_items(account).where(among(RemoteItemRow.remote_id, remote_ids) & _is_markable()))


def decline(item_ids: Collection[int]) -> None:
    """Leave these unread for as long as they are hidden."""
    RemoteItemRow.update(marked_by=MarkedBy.DECLINED).where(among(RemoteItemRow.id, item_ids) & _IS_UNMARKED).execute()


def withdraw(item_ids: Collection[int]) -> None:
    """Take back the filter's marks on these items, for as long as they are hidden."""
    still_the_filters = RemoteItemRow.select().where(among(RemoteItemRow.id, item_ids) & _MARKED_BY_FILTER)
    outbox.queue_items(column(still_the_filters, RemoteItemRow.id), Mark.READ, False, MarkedBy.DECLINED)


def relying_on_unread(account: Account) -> dict[int, str]:
    """The queued duplicates whose marks hold only if their shown copies are still unread, with those copies' ids."""
    queued = OutboxRow.select(OutboxRow.item_id).where((OutboxRow.mark == Mark.READ) & OutboxRow.value)
    items = _hidden_items(account).where(RemoteItemRow.id.in_(queued) & (RemoteItemRow.marked_by == MarkedBy.FILTER))
    return {each.item_id: each.shown_remote_id for each in _duplicates(items, account) if not each.shown_was_read_here}


def hidden_only_here(account: Account) -> list[int]:
    """The unread articles that cannot be marked because other libraries show them, as after Move to account."""
    unread = _hidden_unread(account).where(FeedRow.in_newsfeed)
    duplicates = _duplicates(unread, account) if account.marks_hidden_read else []
    return [each.article_id for each in duplicates if each.is_hidden_only_here]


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


def has_changes(account: Account) -> bool:
    """Whether a sync would mark or release anything."""
    return bool(released(account) or _unmarked_by_content(account).exists() or unmarked_duplicates(account))


def unmarked_duplicates(account: Account) -> list[Duplicate]:
    """The duplicates that are unread on the server, less those that cannot be marked whatever other libraries do."""
    can_claim = account.has(Behaviour.TAKES_CLAIMS)
    return [
        each
        for each in _duplicates(_unmarked(account), account)
        if not each.is_hidden_only_here and (not each.needs_claim or (can_claim and each.shown_is_unread))
    ]


def unread_duplicates(account: Account) -> list[Duplicate]:
    """All that are unread on the server, whether or not they may be marked."""
    return _duplicates(_hidden_unread(account), account)


def _hidden_unread(account: Account) -> Select:
    return _hidden_items(account).where(~RemoteItemRow.read & ~RemoteItemRow.gone)


def _queue_marks(items: Select) -> None:
    outbox.queue_items(column(items, RemoteItemRow.id), Mark.READ, True, MarkedBy.FILTER)


def _is_markable() -> Expression:
    queued = OutboxRow.select().where((OutboxRow.item_id == RemoteItemRow.id) & (OutboxRow.mark == Mark.READ))
    markable: Expression = ~RemoteItemRow.read & ~RemoteItemRow.gone & _IS_UNMARKED & ~fn.EXISTS(queued)
    return markable


def _unmarked(account: Account) -> Select:
    return _hidden_items(account).where(Value(account.marks_hidden_read) & _is_markable())


def _unmarked_by_content(account: Account) -> Select:
    return _unmarked(account).where(HiddenRow.original_id.is_null())


def _hidden_items(account: Account) -> Select:
    return _items(account).join(HiddenRow, on=HiddenRow.article_id == RemoteItemRow.article_id)


def _items(account: Account) -> Select:
    return RemoteItemRow.select().where(unindexed(RemoteItemRow.remote_feed_id).in_(_feeds(account)))


def _duplicates(items: Select, account: Account) -> list[Duplicate]:
    """Those of the hidden items whose shown article is in the same account."""
    shown, shown_link, shown_feed = RemoteItemRow.alias(), RemoteFeedRow.alias(), FeedRow.alias()
    shown_article, queued = ArticleRow.alias(), OutboxRow.alias()
    rows = (
        items.select(
            RemoteItemRow.id,
            RemoteItemRow.article_id,
            RemoteItemRow.remote_id,
            FeedRow.rank,
            RemoteItemRow.marked_by == MarkedBy.RELEASED,
            HiddenRow.filter_id.is_null() | shown_article.chosen | shown_article.starred,
            shown.remote_id,
            shown_feed.rank,
            (fn.coalesce(queued.value, shown.read) == 0) & ~shown.gone,
            shown.marked_by == MarkedBy.USER,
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
    return list(map(Duplicate._make, tuples(rows)))


def _feeds(account: Account) -> Select:
    return RemoteFeedRow.select(RemoteFeedRow.id).where(RemoteFeedRow.account_id == account.id)
