"""Importing and exporting starred and tagged articles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from threading import Event

from reader.library.adding import by_address
from reader.library.recognising import recognise
from reader.library.service import MAX_NAME_LENGTH, Service
from reader.model.articles import SNIPPET_LENGTH
from reader.model.causes import Cause
from reader.model.changes import Imported
from reader.model.fetching import Entry, Item
from reader.model.kept import KeptArticle
from reader.model.subscriptions import Feed, Outline, Subscription
from reader.pipeline.indexing import index_waiting
from reader.storage import article_state, catalog, details, intake, kept, tags
from reader.storage.kept import Headline
from reader.storage.models.catalog import PAST_UNDO
from reader.web.addresses import address_key

BATCH = 2000  # about this many articles are stored in one transaction, so that other writers get their turn

ByFeed = dict[Feed, list[KeptArticle]]


@dataclass
class _Counted:
    """Articles by id, since several files of a ZIP may list one."""

    added: set[int] = field(default_factory=set)
    found: set[int] = field(default_factory=set)


class Kept(Service):
    """Importing and exporting starred and tagged articles."""

    def export(self) -> bytes:
        from reader.content.kept_articles import write_kept

        with self._db.reading():
            return write_kept(kept.articles())

    def import_lists(self, lists: Iterable[Sequence[KeptArticle]], outlines: Sequence[Outline] = ()) -> Imported:
        """Import starred and tagged articles. No filter or rule sees these articles, and no feed is subscribed to.

        `outlines` came with them, and tell which of their labels are only folders.
        """
        counted, folders = _Counted(), self._folder_names(outlines)
        for articles in lists:
            with self._db.writing():
                by_feed = _by_feed(articles, folders)
            for batch in _batches(by_feed):
                with self._db.writing():
                    _store(batch, self._clock(), counted)
        index_waiting(self._db, Event())
        return Imported(len(counted.added), len(counted.found - counted.added))

    def _folder_names(self, outlines: Sequence[Outline]) -> dict[str, set[str]]:
        """The names of the folders that hold each feed, by the key of its address."""
        known = self._catalog()
        names = {key: set(known.path(feed.folder_id)) for key, feed in by_address(known.feeds.values()).items()}
        for outline in outlines:
            for subscription in outline.subscriptions:
                names.setdefault(address_key(subscription.url), set()).update(subscription.folder)
        return names


def _by_feed(articles: Sequence[KeptArticle], folders: dict[str, set[str]]) -> ByFeed:
    """The articles by their feeds. One that the library has never had is added as a feed that was left."""
    followed = catalog.feeds().values()
    feeds = _by_site(followed) | by_address(catalog.feeds(removed=True).values()) | by_address(followed)
    grouped: ByFeed = {}
    for article in articles:
        key = address_key(article.feed.url)
        if key not in feeds:
            feeds[key] = _add_unfollowed(article.feed)
        labels = (label for label in article.tags_or_folders if label not in folders.get(key, ()))
        grouped.setdefault(feeds[key], []).append(article._replace(tags=(*article.tags, *labels)))
    return {feed: _merged(theirs) for feed, theirs in grouped.items()}


def _batches(by_feed: ByFeed) -> Iterator[ByFeed]:
    batch: ByFeed = {}
    size = 0
    for feed, articles in by_feed.items():
        batch[feed] = articles
        size += len(articles)
        if size >= BATCH:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _by_site(feeds: Iterable[Feed]) -> dict[str, Feed]:
    """The feeds that have a site to themselves, for exports that name only the site."""
    sites: dict[str, list[Feed]] = {}
    for feed in feeds:
        if feed.site_url:
            sites.setdefault(address_key(feed.site_url), []).append(feed)
    return {key: feed for key, (feed, *others) in sites.items() if not others}


def _add_unfollowed(origin: Subscription) -> Feed:
    title = "" if origin.title == origin.url else origin.title
    id = catalog.add_feed(url=origin.url, own_title=title, site_url=origin.site_url, position=0, removed=PAST_UNDO)
    return Feed(id, origin.url, site_url=origin.site_url)


def _merged(articles: Sequence[KeptArticle]) -> list[KeptArticle]:
    """Each article once, with all its marks, and oldest first as ids rise."""
    merged: dict[Item, KeptArticle] = {}
    for article in reversed(articles):
        if first := merged.get(article.item):
            article = first._replace(starred=first.starred or article.starred, tags=first.tags + article.tags)
        merged[article.item] = article
    return list(merged.values())


def _store(batch: ByFeed, now: int, counted: _Counted) -> None:
    held = kept.resembling([feed.id for feed in batch], [each.item for theirs in batch.values() for each in theirs])
    found: dict[int, KeptArticle] = {}
    new: ByFeed = {}
    for feed, articles in batch.items():
        ids = recognise([_headline(article.item) for article in articles], held.get(feed.id, {}), feed.site_url)
        found |= {id: articles[position] for position, id in ids.items()}
        new[feed] = [article for position, article in enumerate(articles) if position not in ids]
    added = _add(new, now)
    _mark(found | added, now)
    _add_longer_texts(found | added)
    counted.added.update(added)
    counted.found.update(found)


def _headline(item: Item) -> Headline:
    return Headline(item.url, item.title, item.published, item.text[:SNIPPET_LENGTH])


def _add(new: ByFeed, now: int) -> dict[int, KeptArticle]:
    """Store articles as visible, and return them by their new ids."""
    entries = [(feed.id, entry) for feed, articles in new.items() for entry in _entries(feed, articles)]
    ids = intake.add(entries, now)
    added = dict(zip(ids, chain.from_iterable(new.values()), strict=True))
    article_state.write_verdicts(dict.fromkeys(ids), now)
    article_state.set_read([id for id, article in added.items() if article.read], True, Cause.USER, now)
    kept.expect_in_next_fetch(ids)
    return added


def _entries(feed: Feed, articles: Sequence[KeptArticle]) -> tuple[Entry, ...]:
    from reader.content.fingerprints import entries_of, fingerprint_of, link_hash

    homes = {link_hash(feed.url), link_hash(feed.site_url)}
    return entries_of(
        [(fingerprint_of(article.guid, article.item, homes), article.item) for article in articles], homes
    )


def _mark(articles: dict[int, KeptArticle], now: int) -> None:
    article_state.set_starred([id for id, article in articles.items() if article.starred], True, Cause.USER, now)
    tagged: dict[str, set[int]] = {}
    for id, article in articles.items():
        for name in article.tags:
            tagged.setdefault(" ".join(name.split())[:MAX_NAME_LENGTH].strip(), set()).add(id)
    for name, ids in tagged.items():
        tags.add(ids, name)


def _add_longer_texts(articles: dict[int, KeptArticle]) -> None:
    """Store what the file holds beyond the feed's text as the article's full text, unless it has one."""
    from reader.content.sanitize import text_of

    for id, length in kept.text_lengths(articles).items():
        article = articles[id]
        if article.full_html:
            details.set_full_text(id, article.full_html, text_of(article.full_html))
        elif len(article.item.text) > length:
            details.set_full_text(id, article.item.html, article.item.text)
