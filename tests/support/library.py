"""A library with a clock that tests set, and feeds that they publish on the loopback server."""

from reader.library import Library
from reader.library.log import LogQuery
from reader.model.articles import Query
from reader.model.subscriptions import Source, SourceKind, Subscription
from tests.support.server import rss

NOW = 1_700_000_000


class Clock:
    def __init__(self, now=NOW):
        self.now = now

    def __call__(self):
        return self.now


class Newsstand:
    """Feeds by name: `publish` serves one, and subscribes to it the first time."""

    def __init__(self, library: Library, server):
        self.library = library
        self.server = server
        self.feeds = {}

    def publish(self, name, *items, folder=()):
        url = self.server.put(f"/{name}", rss(*items, title=name))
        if name not in self.feeds:
            self.feeds[name] = self.library.subscriptions.add(Subscription(url, folder=folder)).id
        return self.source(name)

    def source(self, name):
        return Source(SourceKind.FEED, self.feeds[name])

    def folder(self, name):
        return next(folder.source for folder in self.library.catalog().folders.values() if folder.name == name)

    def refresh(self):
        result = self.library.fetching.refresh()
        assert result.failures == ()
        return result

    def articles(self, source=None, search=""):
        """The visible ones, oldest first."""
        return self.library.articles.page(Query(source, search, oldest_first=True))

    def titles(self, source=None, search=""):
        return [article.title for article in self.articles(source, search)]

    def hidden(self):
        """Each hidden article's title, with its original's."""
        groups = self.library.log.groups(LogQuery())
        return {e.article.title: group.original and group.original.title for group in groups for e in group.entries}

    def id_of(self, title):
        hidden = [entry.article for group in self.library.log.groups(LogQuery()) for entry in group.entries]
        return next(article.id for article in [*self.articles(), *hidden] if article.title == title)
