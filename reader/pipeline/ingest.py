"""The first step: a feed's entries become pending articles, or edits of those that it already has."""

from collections.abc import Mapping

from reader.accounts.local.identity import Identified, identify
from reader.model.fetching import Entry, ParsedFeed
from reader.storage import intake, polling


def store_entries(feeds: Mapping[int, ParsedFeed], now: int) -> None:
    """Store what was fetched of each feed, by its id, in the open write transaction."""
    fetched_before = intake.feeds_with_fingerprints(feeds)
    listed = polling.listed(feeds)
    batch = _Batch(now)
    for feed_id, parsed in feeds.items():
        identified = _identified(feed_id, parsed, listed.get(feed_id, set()), feed_id in fetched_before)
        for portion in parsed.portions():
            batch.take(feed_id, portion, identified)
            if parsed.packed:  # too large to hold unpacked
                batch.store()
    batch.store()
    polling.record_listings(feeds, batch.article_ids)


def _identified(feed_id: int, parsed: ParsedFeed, listed: set[int], was_fetched_before: bool) -> Identified:
    hashes = [entry.fingerprint for entry in parsed.entries]
    if not was_fetched_before:
        return identify(hashes, {}, set())
    held = intake.held(feed_id, hashes, listed)
    identified = identify(hashes, held, listed)
    changed = {id: hashes[position] for position, id in identified.known.items() if hashes[position] != held[id]}
    intake.set_fingerprints((feed_id, id, new) for id, new in changed.items())
    return identified


class _Batch:
    """The entries of many feeds, since storing them together is far cheaper."""

    def __init__(self, now: int) -> None:
        self._now = now
        self._new: list[tuple[int, Entry]] = []
        self._known: dict[int, Entry] = {}
        self.article_ids: dict[int, list[int]] = {}  # of each feed's stored entries, new or not

    def take(self, feed_id: int, entries: Mapping[int, Entry], identified: Identified) -> None:
        known = {id: entries[position] for position, id in identified.known.items() if position in entries}
        self._known |= known
        self.article_ids.setdefault(feed_id, []).extend(known)
        # From the bottom of the file, where its oldest entries usually are.
        new = (entries[position] for position in sorted(entries.keys() & identified.new, reverse=True))
        self._new += [(feed_id, entry) for entry in new if entry.item]

    def store(self) -> None:
        intake.update(self._known)
        for (feed_id, _), id in zip(self._new, intake.add(self._new, self._now), strict=True):
            self.article_ids[feed_id].append(id)
        self._new, self._known = [], {}
