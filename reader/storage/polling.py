"""What polling remembers: each feed's state and last listing, and the hosts that asked for a pause."""

import json
from collections.abc import Collection, Mapping
from dataclasses import fields

from peewee import fn

from reader.model.fetching import ParsedFeed, Polled, PollState
from reader.model.subscriptions import Feed
from reader.storage.models.articles import ArticleRow
from reader.storage.models.catalog import FeedRow
from reader.storage.models.polling import HostPauseRow, ListingRow, PollRow
from reader.storage.queries import Fields, among, insert_rows, tuples, update_rows

_STATE = [field.name for field in fields(PollState) if field.name != "memo"]
_IS_FOLLOWED = FeedRow.removed.is_null()
_CLOCK_DRIFT = 300  # seconds


def poll_states(feed_ids: Collection[int], with_memo: bool) -> dict[int, PollState]:
    listings = ListingRow.select(ListingRow.feed_id, ListingRow.memo).where(among(ListingRow.feed_id, feed_ids))
    memos = {row.feed_id: row.memo for row in listings} if with_memo else {}
    stored = {
        row.feed_id: PollState(memo=memos.get(row.feed_id, b""), **{name: getattr(row, name) for name in _STATE})
        for row in PollRow.select().where(among(PollRow.feed_id, feed_ids))
    }
    return {id: stored.get(id, PollState()) for id in feed_ids}


def reset_poll(feed_id: int) -> None:
    """Make a feed due, and its next fetch a whole one."""
    PollRow.delete().where(PollRow.feed_id == feed_id).execute()
    FeedRow.update(error=None).where(FeedRow.id == feed_id).execute()


def paused_hosts(now: int) -> dict[str, int]:
    """Until when each host is to be left alone. A pause that has yet to begin was stored by a wrong clock."""
    rows = HostPauseRow.select().where((HostPauseRow.until > now) & (HostPauseRow.since <= now + _CLOCK_DRIFT))
    return {row.host: row.until for row in rows}


def is_local(feed_url: str) -> bool:
    """Whether a feed was last read from this computer or its network."""
    feeds = FeedRow.select(FeedRow.id).where(FeedRow.url == feed_url)
    return PollRow.select().where(PollRow.is_local & PollRow.feed_id.in_(feeds)).exists()


def retry_unreachable() -> None:
    """Make the feeds due whose servers could not be reached."""
    PollRow.update(last_poll=0, not_before=0).where(PollRow.unreachable).execute()


def still_followed(feeds: Collection[Feed]) -> set[int]:
    """The feeds that the user has neither left nor given another address since they were polled."""
    urls = {feed.id: feed.url for feed in feeds}
    rows = FeedRow.select(FeedRow.id, FeedRow.url).where(among(FeedRow.id, urls) & _IS_FOLLOWED)
    return {row.id for row in rows if row.url == urls[row.id]}


def record_polls(outcomes: Collection[Polled], now: int) -> None:
    states = ((polled.feed_id, *(getattr(polled.state, name) for name in _STATE)) for polled in outcomes)
    insert_rows([PollRow.feed_id, *(getattr(PollRow, name) for name in _STATE)], states, "REPLACE")
    succeeded = [polled.feed_id for polled in outcomes if not polled.error]
    FeedRow.update(error=None, last_success=now).where(among(FeedRow.id, succeeded)).execute()
    for polled in outcomes:
        if message := polled.error or polled.notice:
            FeedRow.update(error=message.to_json()).where(FeedRow.id == polled.feed_id).execute()
        if polled.paused_host:
            host, until = polled.paused_host
            HostPauseRow.replace(host=host, until=until, since=now).execute()
        if polled.moved_to:
            _move(polled.feed_id, polled.moved_to)


def _move(feed_id: int, url: str) -> None:
    if not FeedRow.select().where((FeedRow.url == url) & _IS_FOLLOWED & FeedRow.account_id.is_null()).exists():
        first_url = fn.coalesce(fn.nullif(FeedRow.former_url, ""), FeedRow.url)
        FeedRow.update(url=url, former_url=first_url).where(FeedRow.id == feed_id).execute()


def listed(feed_ids: Collection[int]) -> dict[int, set[int]]:
    """For each feed, the articles that its last parsed fetch held."""
    rows = ListingRow.select(ListingRow.feed_id, ListingRow.article_ids).where(among(ListingRow.feed_id, feed_ids))
    return {feed_id: set(json.loads(article_ids)) for feed_id, article_ids in tuples(rows)}


def record_listings(feeds: Mapping[int, ParsedFeed], article_ids: Mapping[int, list[int]]) -> None:
    """Store which articles each feed lists, and what it says about itself."""
    # An empty answer says nothing about which articles are current.
    listings = ((id, json.dumps(article_ids[id]), parsed.memo) for id, parsed in feeds.items() if parsed.entries)
    insert_rows([ListingRow.feed_id, ListingRow.article_ids, ListingRow.memo], listings, "REPLACE")
    about: Fields = [FeedRow.id, FeedRow.own_title, FeedRow.site_url, FeedRow.icon_url]
    rows = [
        (id, feeds[id].title or title, feeds[id].site_url or site_url, feeds[id].icon_url)
        for id, title, site_url, _ in tuples(FeedRow.select(*about).where(among(FeedRow.id, feeds)))
    ]
    update_rows(about, rows)
    newest = ArticleRow.select(fn.max(ArticleRow.time)).where(ArticleRow.feed_id == FeedRow.id)
    FeedRow.update(last_article=fn.coalesce(newest, FeedRow.last_article)).where(among(FeedRow.id, feeds)).execute()
