"""A library with one account, in the words that the phones use."""

from reader.library.accounts import ServerLogin
from reader.library.log import LogQuery
from reader.model.articles import Query
from reader.model.automation import DuplicateFilter, Method
from reader.model.subscriptions import Rank
from tests.support.miniflux import PASSWORD
from tests.support.phones import name_in


class Laptop:
    def __init__(self, library, phone, relay):
        self.library = library
        self.login = ServerLogin(relay.url(phone.path), phone.username, PASSWORD)

    def add_account(self):
        self.library.accounts.add("Home", self.login)
        return self

    @property
    def account(self):
        return next(iter(self.library.catalog().accounts.values()))

    def try_sync(self):
        return self.library.fetching.refresh()

    def sync(self):
        result = self.try_sync()
        assert result.failures == (), result.failures
        assert self.account.error is None
        return result

    def send(self):
        self.library.accounts.send_marks([self.account.id])

    def queued(self):
        return self.library.accounts.unsent(self.library.catalog())[self.account.id].marks

    def listed(self):
        """The visible articles, with any that is there twice."""
        return self.library.articles.page(Query(), limit=100_000)

    def visible(self):
        return {name_in(article.url): article for article in self.listed()}

    def hidden(self):
        groups = self.library.log.groups(LogQuery(), limit=100_000)
        return {name_in(entry.article.url): entry.article for group in groups for entry in group.entries}

    def state(self):
        return {name: (article.read, article.starred) for name, article in self.visible().items()}

    def unread(self):
        return {name for name, article in self.visible().items() if not article.read}

    def ids(self, *names):
        articles = self.hidden() | self.visible()
        return [articles[name].id for name in names]

    def set_read(self, *names, read=True):
        self.library.articles.set_read(self.ids(*names), read)

    def set_starred(self, name, starred=True):
        self.library.articles.set_starred(self.ids(name), starred)

    def feed(self, name):
        return next(feed for feed in self.library.catalog().feeds.values() if name_in(feed.url) == name)

    def folder(self, name):
        return next(folder for folder in self.library.catalog().folders.values() if folder.name == name)

    def feeds(self):
        """The account's, each with its title and folder."""
        known = self.library.catalog()
        feeds = known.feeds_in(self.account.source)
        return {name_in(feed.url): (feed.title, "/".join(known.path(feed.folder_id)[1:])) for feed in feeds}

    def prefer(self, feed):
        self.library.subscriptions.configure([self.feed(feed).id], {"rank": Rank.PREFER})

    def add_filter(self):
        return self.library.automation.save_filter(DuplicateFilter(method=Method.TITLE), True).id
