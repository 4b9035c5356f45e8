"""Choosing the duplicates to mark read on a server, so that two libraries never mark every copy of a story.

A library sees only that an item is read, not who marked it. So each leaves the server's first arrival unread, unless
it shows a later copy and has *claimed* that one on the server. A claimed copy is marked only while another is unread.
"""

import time
from collections.abc import Collection

from reader.accounts.greader.answers import RemoteItem
from reader.accounts.greader.api import Api
from reader.model.accounts import Account, ServerKind
from reader.pipeline.sync.mark_sending import send_marks
from reader.storage import hidden_marks
from reader.storage.database import Database
from reader.storage.hidden_marks import Duplicate


class DuplicateMarks:
    def __init__(self, db: Database, api: Api, account: Account) -> None:
        self._db = db
        self._api = api
        self._account = account

    def queue(self) -> set[int]:
        """Queue the marks, just after the server's state was read. Returns the items that need no check once sent."""
        with self._db.reading():
            duplicates = hidden_marks.unmarked_duplicates(self._account)
        earlier = [each for each in duplicates if each.needs_claim]
        claimed = self._claim({each.shown_remote_id for each in earlier})
        behind_read = [each for each in duplicates if not each.shown_is_unread and not each.shown_was_read_here]
        unsafe = self._claimed_by_others(behind_read)
        unsafe |= {each.item_id for each in earlier if each.shown_remote_id not in claimed}
        unsafe |= self._beside_a_kept_copy(behind_read, {each.item_id for each in duplicates} - unsafe)
        with self._db.writing():
            hidden_marks.decline(unsafe)
            hidden_marks.queue_duplicates(self._account, [each.item_id for each in duplicates])
        return {each.item_id for each in behind_read}

    def _claimed_by_others(self, duplicates: list[Duplicate]) -> set[int]:
        """Those in whose favour another library may have marked the shown copy."""
        items = self._api.look_up({id for each in duplicates for id in (each.remote_id, each.shown_remote_id)})

        def is_claimed(duplicate: Duplicate) -> bool:
            item, shown = items.get(duplicate.remote_id), items.get(duplicate.shown_remote_id)
            if not item or not self._is_claimed(item):
                return False
            return not (duplicate.was_released_here and shown and shown.changed_at < item.changed_at)

        return {each.item_id for each in duplicates if is_claimed(each)}

    def _beside_a_kept_copy(self, duplicates: list[Duplicate], markable: set[int]) -> set[int]:
        """Those with another copy that stays unread. The library that keeps it may swap it for these at any moment."""
        with self._db.reading():
            unread = hidden_marks.unread_duplicates(self._account) if duplicates else []
        groups = {each.shown_remote_id for each in unread if each.item_id not in markable}
        return {each.item_id for each in duplicates if each.shown_remote_id in groups}

    def _is_claimed(self, item: RemoteItem) -> bool:
        """Miniflux has no labels for items, but tells of an unread one that it was read before."""
        return not item.read and (
            item.changed_at > 0 if self._api.kind is ServerKind.MINIFLUX else item.has_claim_label
        )

    def _claim(self, remote_ids: Collection[str]) -> set[str]:
        """Returns those that are seen to be claimed and unread."""
        if not remote_ids:
            return set()
        send_marks(self._db, self._api, self._account)  # a copy that was hidden until now becomes unread first
        items = self._api.look_up(remote_ids)
        for is_retry in (False, True):
            if not self._unclaimed(items):
                break
            if is_retry:
                time.sleep(1)  # Miniflux does not show a change made in the second of the item's arrival
                items = self._api.look_up(remote_ids)
            self._add_claims(self._unclaimed(items))
            items = self._api.look_up(remote_ids)
        return {id for id, item in items.items() if self._is_claimed(item)}

    def _unclaimed(self, items: dict[str, RemoteItem]) -> list[str]:
        return [id for id, item in items.items() if not item.read and not self._is_claimed(item)]

    def _add_claims(self, remote_ids: list[str]) -> None:
        if self._api.kind is not ServerKind.MINIFLUX:
            self._api.add_claim_label(remote_ids)
            return
        with self._db.writing():  # as a filter's mark on a shown article, which is released even after a kill
            hidden_marks.queue_shown(self._account, remote_ids)
        send_marks(self._db, self._api, self._account, just_compared=True)
        with self._db.writing():
            hidden_marks.queue_released(self._account)
        send_marks(self._db, self._api, self._account)
