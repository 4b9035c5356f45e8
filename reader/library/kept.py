"""Importing and exporting starred and tagged articles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from reader.library.adding import by_address
from reader.library.recognising import recognise
from reader.library.service import MAX_NAME_LENGTH, Service
from reader.model.causes import Cause
from reader.model.changes import Imported
from reader.model.fetching import Item
from reader.model.kept import KeptArticle
from reader.model.subscriptions import Feed, Outline, Subscription
from reader.storage import article_state, catalog, details, intake, kept, search, tags
from reader.storage.kept import Headline
from reader.storage.models.catalog import PAST_UNDO
from reader.web.addresses import address_key


@dataclass
class _Counted:
    """Articles by id, since several files of a ZIP may list one."""

    added: set[int] = field(default_factory=set)
    found: set[int] = field(default_factory=set)


class Kept(Service):
    def export(self) -> bytes:
        from reader.content.kept_articles import write_kept

        with self._db.reading():
            return write_kept(kept.articles())

    def import_lists(self, lists: Iterable[Sequence[KeptArticle]], outlines: Sequence[Outline] = ()) -> Imported:
        """Each feed's articles are one transaction. No filter or rule sees them, and no feed is subscribed to.

        `outlines` came with them, and tell which of their labels are only folders.
        """
        counted, folders = _Counted(), self._folder_names(outlines)
        for articles in lists:
            with self._db.writing():
                by_feed = _by_feed(articles)
            for feed, theirs in by_feed.items():
                with self._db.writing():
                    merged = _merged(theirs, folders.get(address_key(theirs[0].feed.url), set()))
                    _store(feed, merged, self._clock(), counted)
        is_behind = True
        while is_behind:
            with self._db.writing():
                is_behind = search.catch_up()
        return Imported(len(counted.added), len(counted.found - counted.added))

    def _folder_names(self, outlines: Sequence[Outline]) -> dict[str, set[str]]:
        """The names of the folders that hold each feed, by the key of its address."""
        known = self._catalog()
        names = {key: set(known.path(feed.folder_id)) for key, feed in by_address(known.feeds.values()).items()}
        for outline in outlines:
            for subscription in outline.subscriptions:
                names.setdefault(address_key(subscription.url), set()).update(subscription.folder)
        return names


def _by_feed(articles: Sequence[KeptArticle]) -> dict[Feed, list[KeptArticle]]:
    """A feed that the library has never had is added as one that was left, to be its articles' label."""
    followed = catalog.feeds().values()
    feeds = _by_site(followed) | by_address(catalog.feeds(removed=True).values()) | by_address(followed)
    grouped: dict[Feed, list[KeptArticle]] = {}
    for article in articles:
        key = address_key(article.feed.url)
        if key not in feeds:
            feeds[key] = _add_unfollowed(article.feed)
        grouped.setdefault(feeds[key], []).append(article)
    return grouped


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


def _merged(articles: Sequence[KeptArticle], folders: set[str]) -> list[KeptArticle]:
    """Each article once, with all its marks, and oldest first as ids rise."""
    merged: dict[Item, KeptArticle] = {}
    for article in reversed(articles):
        first = merged.get(article.item, article._replace(tags=()))
        labels = [label for label in article.tags_or_folders if label not in folders]
        merged[article.item] = first._replace(
            starred=first.starred or article.starred, tags=(*first.tags, *article.tags, *labels)
        )
    return list(merged.values())


def _store(feed: Feed, articles: Sequence[KeptArticle], now: int, counted: _Counted) -> None:
    items = [article.item for article in articles]
    imported = [Headline(i.url, i.title, i.published, i.text[: intake.SNIPPET_LENGTH]) for i in items]
    found = recognise(imported, kept.resembling(feed.id, items), feed.site_url)
    new = [position for position in range(len(articles)) if position not in found]
    added = _add(feed, [articles[position] for position in new], now)
    stored = {id: articles[position] for position, id in (found | dict(zip(new, added, strict=True))).items()}
    _mark(stored, now)
    _add_longer_texts(stored)
    counted.added.update(added)
    counted.found.update(found.values())


def _add(feed: Feed, articles: Sequence[KeptArticle], now: int) -> list[int]:
    from reader.content.fingerprints import entries_of, link_mark, marks_of

    homes = {link_mark(feed.url), link_mark(feed.site_url)}
    entries = entries_of([(marks_of(each.guid, each.item, homes), each.item) for each in articles], homes)
    ids = intake.add([(feed.id, entry) for entry in entries], now)
    article_state.write_verdicts(dict.fromkeys(ids), now)
    article_state.set_read([id for id, each in zip(ids, articles, strict=True) if each.read], True, Cause.USER, now)
    kept.expect_in_next_fetch(feed.id, ids)
    return ids


def _mark(articles: dict[int, KeptArticle], now: int) -> None:
    article_state.set_starred([id for id, article in articles.items() if article.starred], True, Cause.USER, now)
    tagged: dict[str, set[int]] = {}
    for id, article in articles.items():
        for name in article.tags:
            tagged.setdefault(" ".join(name.split())[:MAX_NAME_LENGTH].strip(), set()).add(id)
    for name, ids in tagged.items():
        tags.add(ids, name)


def _add_longer_texts(articles: dict[int, KeptArticle]) -> None:
    """What the file holds beyond the feed's text becomes the article's full text, unless it has one."""
    from reader.content.sanitize import text_of

    for id, length in kept.text_lengths(articles).items():
        article = articles[id]
        if article.full_html:
            details.set_full_text(id, article.full_html, text_of(article.full_html))
        elif len(article.item.text) > length:
            details.set_full_text(id, article.item.html, article.item.text)
