"""The marks that wait for an account's server. A row is written with its change, and stays until the server has it."""

from collections.abc import Collection
from typing import NamedTuple

from peewee import JOIN, Select, Value

from reader.model.accounts import Mark
from reader.storage.models.accounts import MarkedBy, OutboxRow, RemoteFeedRow, RemoteItemRow
from reader.storage.queries import among, column, columns

ON_SERVER = {Mark.READ: RemoteItemRow.read, Mark.STARRED: RemoteItemRow.starred}


class QueuedMark(NamedTuple):
    item_id: int
    remote_id: str
    mark: Mark
    value: bool
    on_server: bool  # as last known


def queue(article_ids: Collection[int], mark: Mark, value: bool) -> None:
    """Queue a change that the user or a rule made. Articles of local feeds are passed over."""
    if not article_ids or not RemoteItemRow.select().exists():
        return
    theirs = RemoteItemRow.select().where(among(RemoteItemRow.article_id, article_ids))
    marked_by = MarkedBy.USER if value else MarkedBy.NOBODY
    queue_items(column(theirs, RemoteItemRow.id), mark, value, marked_by)


def queue_items(item_ids: Collection[int], mark: Mark, value: bool, marked_by: MarkedBy) -> None:
    """Queue a mark by the ids of remote items. `marked_by` is recorded for the read state only."""
    if not item_ids:
        return
    chosen = among(RemoteItemRow.id, item_ids)
    rows = RemoteItemRow.select(RemoteItemRow.id, Value(int(mark)), Value(value)).where(chosen)
    OutboxRow.insert_from(rows, [OutboxRow.item_id, OutboxRow.mark, OutboxRow.value]).on_conflict_replace().execute()
    if mark is Mark.READ:
        RemoteItemRow.update(marked_by=marked_by, newest_when_read="").where(chosen).execute()


def _of_account(account_id: int) -> Select:
    """A cross join, so that SQLite starts from the outbox, which is nearly always small."""
    return (
        OutboxRow.select()
        .join(RemoteItemRow, JOIN.CROSS)
        .join(RemoteFeedRow, JOIN.CROSS)
        .where((RemoteItemRow.id == OutboxRow.item_id) & (RemoteFeedRow.id == RemoteItemRow.remote_feed_id))
        .where(RemoteFeedRow.account_id == account_id)
    )


def waiting(account_id: int) -> list[QueuedMark]:
    rows = _of_account(account_id)
    return [
        QueuedMark(item_id, remote_id, mark, bool(value), bool(known))
        for mark, on_server in ON_SERVER.items()
        for item_id, remote_id, value, known in zip(
            *columns(
                rows.where(OutboxRow.mark == mark),
                OutboxRow.item_id,
                RemoteItemRow.remote_id,
                OutboxRow.value,
                on_server,
            ),
            strict=True,
        )
    ]


def count(account_id: int) -> int:
    return int(_of_account(account_id).count())


def confirm(item_ids: Collection[int], mark: Mark, value: bool) -> None:
    """The server has these marks. One that the user has taken back meanwhile stays queued."""
    RemoteItemRow.update({ON_SERVER[mark]: value}).where(among(RemoteItemRow.id, item_ids)).execute()
    sent = among(OutboxRow.item_id, item_ids) & (OutboxRow.mark == mark) & (OutboxRow.value == value)
    OutboxRow.delete().where(sent).execute()


def forget_all() -> None:
    """Take every queued mark for sent, so that the next sync follows the server. For a restored backup."""
    for mark, on_server in ON_SERVER.items():
        for value in (False, True):
            queued = OutboxRow.select(OutboxRow.item_id).where((OutboxRow.mark == mark) & (OutboxRow.value == value))
            RemoteItemRow.update({on_server: value}).where(RemoteItemRow.id.in_(queued)).execute()
    OutboxRow.delete().execute()
