"""Storing a server's items as articles: new ones as pending, edits in place, and held ones under their new ids."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from reader.accounts.greader.answers import RemoteItem
from reader.accounts.greader.recognition import recognise
from reader.content.fingerprints import TITLES_OF_A_SHARED_LINK
from reader.model.accounts import Account, Mark
from reader.model.causes import Cause
from reader.model.fetching import Entry
from reader.storage import article_state, intake, outbox, remote_feeds, remote_items
from reader.storage.remote_feeds import FeedLink
from reader.storage.remote_items import HeldArticle, NewItem


class _Arrival(NamedTuple):
    link: FeedLink
    item: RemoteItem
    entry: Entry


def store_items(
    account: Account, items: Iterable[RemoteItem], just_linked: Collection[int], newest: str, now: int
) -> set[int]:
    """Store items inside a write transaction, and return the feeds that have something for the judge.

    `just_linked` are the ids of links that had no items before this sync; `newest` is the server's latest arrival.
    """
    links = remote_feeds.followed_links(account.id)
    arrivals = [
        _Arrival(links[item.remote_feed_id], item, item.entry)
        for item in sorted(items, key=lambda item: item.remote_id)
        if item.entry and item.remote_feed_id in links
    ]
    if not arrivals:
        return set()
    held = remote_items.held_like(
        {each.link.feed_id for each in arrivals}, [each.entry.fingerprint for each in arrivals]
    )
    arrivals = _without_shared_links(arrivals, held)
    stored = {each.remote_id: each for each in held if each.remote_id}
    edited = _apply_edits(arrivals, stored)
    known = remote_items.among_known(account.id, [each.item.remote_id for each in arrivals])
    unknown = [each for each in arrivals if each.item.remote_id not in known]
    recognised = _recognise(unknown, held, just_linked)
    new = [each for each in unknown if each.item.remote_id not in recognised]
    ids = intake.add([(each.link.feed_id, each.entry) for each in new], now)
    article_ids = {each.item.remote_id: id for each, id in zip(new, ids, strict=True)}
    article_ids |= {remote_id: article.article_id for remote_id, article in recognised.items()}
    remote_items.add(
        NewItem(link.id, item.remote_id, article_ids[item.remote_id], item.read, item.starred, newest * item.read)
        for link, item, _ in unknown
    )
    _merge_marks([each.item for each in unknown], article_ids, recognised, now)
    for each in unknown:
        if article := recognised.get(each.item.remote_id):  # so that the server's cleaning passes for no edit
            _set_fingerprint(article, each.entry)
    return {each.link.feed_id for each in (*new, *edited)}


def _without_shared_links(arrivals: list[_Arrival], held: Sequence[HeldArticle]) -> list[_Arrival]:
    """A link that a feed gives to many titles names no one article, though a sync brings them one at a time."""
    titles = defaultdict(set)
    for feed_id, hashes in [
        *((a.link.feed_id, a.entry.fingerprint) for a in arrivals),
        *((h.feed_id, h.fingerprint) for h in held),
    ]:
        titles[feed_id, hashes.link].add(hashes.title)
    shared = {key for key, found in titles.items() if key[1] and len(found) >= TITLES_OF_A_SHARED_LINK}
    if not shared:
        return arrivals
    intake.update(
        {h.article_id: Entry(h.fingerprint, None, False) for h in held if (h.feed_id, h.fingerprint.link) in shared}
    )
    return [
        each._replace(entry=each.entry._replace(own_link=False))
        if (each.link.feed_id, each.entry.fingerprint.link) in shared
        else each
        for each in arrivals
    ]


def _apply_edits(arrivals: list[_Arrival], stored: Mapping[str, HeldArticle]) -> list[_Arrival]:
    edited = {}
    for each in arrivals:
        article = stored.get(each.item.remote_id)
        if article and article.fingerprint._replace(guid=0, date=0) != each.entry.fingerprint._replace(date=0):
            edited[article] = each
            _set_fingerprint(article, each.entry)
    intake.update({article.article_id: each.entry for article, each in edited.items()})
    return list(edited.values())


def _set_fingerprint(article: HeldArticle, entry: Entry) -> None:
    intake.set_fingerprints(
        [(article.feed_id, article.article_id, entry.fingerprint._replace(guid=article.fingerprint.guid))]
    )


def _recognise(
    arrivals: list[_Arrival], held: Sequence[HeldArticle], just_linked: Collection[int]
) -> dict[str, HeldArticle]:
    """The articles that are here already, by their new ids on the server."""
    candidates: dict[int, dict[int, HeldArticle]] = defaultdict(dict)
    for article in held:
        if not article.remote_id:
            candidates[article.feed_id][article.article_id] = article
    by_link: dict[FeedLink, list[_Arrival]] = defaultdict(list)
    for each in arrivals:
        if each.link.feed_id in candidates:
            by_link[each.link].append(each)
    found: dict[str, HeldArticle] = {}
    for link, members in by_link.items():
        theirs, ours = {each.item.remote_id: each.entry.fingerprint for each in members}, candidates[link.feed_id]
        pairs = recognise(theirs, {id: article.fingerprint for id, article in ours.items()}, link.id in just_linked)
        found |= {remote_id: ours[id] for remote_id, id in pairs.items()}
    starred = {each.item.remote_id for each in arrivals if each.item.starred}
    return {id: article for id, article in found.items() if not (article.is_purged and id in starred)}


def _merge_marks(
    items: list[RemoteItem], article_ids: Mapping[str, int], recognised: Mapping[str, HeldArticle], now: int
) -> None:
    """An article is read or starred if it is so on either side."""
    article_state.set_read([article_ids[item.remote_id] for item in items if item.read], True, Cause.SERVER, now)
    article_state.set_starred([article_ids[item.remote_id] for item in items if item.starred], True, Cause.SERVER, now)
    pairs = [(item, recognised[item.remote_id]) for item in items if item.remote_id in recognised]
    outbox.queue([a.article_id for item, a in pairs if (a.read or a.is_purged) and not item.read], Mark.READ, True)
    outbox.queue([a.article_id for item, a in pairs if a.starred and not item.starred], Mark.STARRED, True)
