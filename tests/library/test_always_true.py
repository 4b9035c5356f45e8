"""What holds after any sequence of refreshes, edits, deletions and overlapping filters, rules and monitoring feeds."""

import random
from dataclasses import replace

import pytest

from reader.content.parse import parse_feed
from reader.library.log import LogQuery
from reader.model.articles import Query
from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Field, Group, Method, Precision, Rule
from reader.model.subscriptions import DAY, HOUR, NEWSFEED, Monitor, Source, SourceKind, Subscription
from tests.support import reference
from tests.support.server import item, rss

WORDS = ["red", "green", "blue", "grey"]
FOLDERS = [(), ("A",), ("A", "B"), ("C",)]


class World:
    """A user and some publishers acting at random. Downloads are skipped; parsing and all after it are real."""

    def __init__(self, library, clock, rng):
        self.library, self.clock, self.rng = library, clock, rng
        self.published = {f"https://{n}.example/": {} for n in range(4)}
        for url, folder in zip(self.published, FOLDERS, strict=True):
            library.subscriptions.add(Subscription(url, folder=folder))
        library.monitors.save(Monitor(0, "M", "red"))
        self.exempt = set()
        self.undoable = []

    def refresh(self):
        feeds = list(self.library.catalog().feeds.values())
        self.rng.shuffle(feeds)
        bodies = {f: rss(*(item(*fields) for fields in reversed(self.published[f.url].values()))) for f in feeds}
        self.library.fetching.ingest({f.id: parse_feed(body, f.url, "", b"").entries for f, body in bodies.items()})

    def hidden(self):
        return {
            e.article.id: (g.filter_id, g.original, e) for g in self.library.log.groups(LogQuery()) for e in g.entries
        }

    def visible(self):
        return {article.id: article for article in self.library.articles.page(Query(None))}

    def everything(self):
        return self.visible() | {id: entry.article for id, (_, _, entry) in self.hidden().items()}

    def marks(self):
        return {id: (article.read, article.starred, article.tags) for id, article in self.everything().items()}

    def covers(self, automation, article):
        catalog, source = self.catalog, automation.source
        if article.feed in getattr(automation, "except_feeds", ()):
            return False
        if source.kind is SourceKind.MONITOR:
            return catalog.monitors[source.id].query in article.title.split()
        return source == NEWSFEED or article.feed in [feed.id for feed in catalog.feeds_in(source)]

    def removes(self, filter, article):
        found = filter.conditions.members[0].value in article.title
        return self.covers(filter, article) and found != filter.keep

    def title(self):
        return " ".join(["one two three", *self.rng.choices(WORDS, k=self.rng.choice([2, 3, 3]))])

    def link(self):
        return f"https://news.example/{self.rng.randrange(14)}" if self.rng.random() < 0.8 else None

    def source(self):
        catalog = self.library.catalog()
        monitors = [Source(SourceKind.MONITOR, id) for id in catalog.monitors]
        return self.rng.choice(
            [NEWSFEED, NEWSFEED, *monitors, self.rng.choice([NEWSFEED, *(n.source for n in catalog.below(None))])]
        )

    def conditions(self):
        return Group((Condition(Field.TITLE, value=" ".join(self.rng.choices(WORDS, k=self.rng.choice([1, 2, 2])))),))

    def duplicate_filter(self, id=0):
        choose = self.rng.choice
        method, period = choose([Method.URL, Method.TITLE, Method.SIMILAR]), choose([6 * HOUR, DAY, 7 * DAY])
        excepted = frozenset(self.rng.sample(range(1, 5), choose([0, 0, 1])))
        return DuplicateFilter(
            id,
            "",
            self.source(),
            choose([True] * 5 + [False]),
            method,
            choose(list(Precision)),
            period,
            False,
            excepted,
        )

    def content_filter(self, id=0):
        return ContentFilter(id, "", self.source(), self.rng.random() < 0.9, self.conditions(), self.rng.random() < 0.1)

    def do_refresh(self):
        self.clock.now += self.rng.randrange(8) * HOUR
        for items in self.published.values():
            for _ in range(self.rng.randrange(3)):
                guid, link = f"g{len(items)}", self.link()
                is_rare = sum(fields[1] == link for fields in items.values()) < 3  # five would make it no one's link
                items[guid] = [
                    self.title(),
                    link if is_rare else None,
                    guid,
                    self.clock.now - self.rng.randrange(30) * HOUR,
                    f"{id(items)} {guid}",
                ]
        shown, held, filters = self.visible(), self.everything(), self.library.catalog().filters.values()
        self.refresh()
        arrived = [plain(article) for id, article in self.everything().items() if id not in held]
        self.catalog, expected = self.library.catalog(), {}
        for filter in (f for f in filters if f.enabled and isinstance(f, ContentFilter)):
            expected = {a.id: (filter.id, None) for a in arrived if self.removes(filter, a)} | expected
        comparing = [f for f in filters if f.enabled and isinstance(f, DuplicateFilter)]
        left = [article for article in arrived if article.id not in expected]
        expected |= reference.judged(comparing, self.covers, map(plain, shown.values()), left)
        actual = {
            id: (by, original and original.id) for id, (by, original, _) in self.hidden().items() if id not in held
        }
        assert actual == expected
        assert all(self.marks()[id] == (False, False, ()) for id in actual), "rules skip hidden articles"
        assert shown.keys() <= self.visible().keys()

        before = self.visible(), self.hidden()
        self.refresh()
        assert (self.visible(), self.hidden()) == before, "a second refresh changes nothing"

    def do_edit(self):
        shown, marks = self.visible(), self.marks()
        for items in self.published.values():
            for fields in self.rng.sample(list(items.values()), min(2, len(items))):
                fields[0] = self.title()
        self.refresh()
        assert shown.keys() <= self.visible().keys()
        assert marks.items() <= self.marks().items()

    def do_add_filter(self):
        self.save(self.rng.choice([self.duplicate_filter, self.duplicate_filter, self.content_filter])())

    def do_edit_filter(self):
        for filter in self.some(self.library.catalog().filters.values()):
            other = self.duplicate_filter if isinstance(filter, DuplicateFilter) else self.content_filter
            self.save(self.rng.choice([other(filter.id), replace(filter, enabled=not filter.enabled)]))

    def save(self, filter):
        whole, marks, before = self.rng.random() < 0.3, self.marks(), self.hidden()
        preview = self.library.automation.preview_filter(filter, whole)
        assert self.hidden() == before
        self.library.automation.save_filter(filter, whole)
        after = self.hidden()
        assert self.marks() == marks
        if filter.enabled:
            assert (preview.hide_count, preview.release_count) == (
                len(after.keys() - before),
                len(before.keys() - after),
            )

    def do_delete_filter(self):
        for id in self.some(self.library.catalog().filters):
            marks = self.marks()
            self.maybe_undone(lambda id=id: self.library.removal.remove(filters=[id]))
            assert self.marks() == marks

    def do_unsubscribe(self):
        catalog = self.library.catalog()
        for node in self.some(catalog.below(None) if len(catalog.feeds) > 2 else []):
            kept = {id for id, article in self.visible().items() if article.starred or article.tags}
            self.maybe_undone(lambda node=node: self.library.removal.remove([node.source]))
            assert kept <= self.visible().keys()

    def do_move(self):
        catalog = self.library.catalog()
        for feed in self.some(catalog.feeds.values()):
            self.maybe_undone(
                lambda f=feed: self.library.tree.move([f.source], self.rng.choice([None, *catalog.folders]))
            )

    def maybe_undone(self, command):
        before = self.visible(), self.hidden(), self.library.catalog()
        undo = command().undo
        self.check()
        if self.rng.random() < 0.5:
            self.library.undo.apply(undo)
            assert (self.visible(), self.hidden(), self.library.catalog()) == before
        else:
            self.undoable.append(undo)

    def do_undo_later(self):
        if self.undoable:
            self.library.undo.apply(self.undoable.pop())
            self.refresh()

    def do_edit_monitor(self):
        self.library.monitors.save(Monitor(1, "M", self.rng.choice(WORDS)))

    def do_add_rule(self):
        action = self.rng.choice([{"star": True}, {"mark_read": True}, {"tag": "t"}])
        self.library.automation.save_rule(Rule(source=self.source(), conditions=self.conditions(), **action))

    def do_mark(self):
        for id in self.some(self.everything()):
            self.rng.choice([self.library.articles.set_read, self.library.articles.set_starred])(
                [id], self.rng.random() < 0.7
            )

    def do_release(self):
        for id, (_, original, _) in self.some(self.hidden().items()):
            self.library.duplicates.not_duplicate(id)
            self.exempt.add((id, original is not None))

    def some(self, things):
        things = list(things)
        return self.rng.sample(things, min(1, len(things)))

    def check(self):
        self.catalog, visible = self.library.catalog(), self.visible()
        for id, (filter_id, original, entry) in self.hidden().items():
            filter, article = self.catalog.filters[filter_id], plain(entry.article)
            assert not (id in visible or entry.article.starred or entry.article.tags)
            assert (id, isinstance(filter, DuplicateFilter)) not in self.exempt
            if isinstance(filter, ContentFilter):
                assert self.removes(filter, article)
            else:
                assert original.id in visible
                assert self.covers(filter, article) and self.covers(filter, plain(original))
                assert reference.matches(filter, article, plain(original))


def plain(article):
    return reference.Plain(article.time, article.feed_id, article.id, article.title, article.url)


@pytest.fixture
def world(library, clock, seed):
    return World(library, clock, random.Random(seed))


@pytest.mark.parametrize("seed", range(25))
def test_after_any_sequence_of_actions(world):
    actions = [name for name in dir(world) if name.startswith("do_")] + ["do_refresh", "do_add_filter"] * 2
    for name in world.rng.choices(actions, k=30):
        getattr(world, name)()
        world.check()


@pytest.mark.parametrize("seed", range(8))
def test_adding_and_deleting_the_only_filter_restores_the_library(world, library):
    for step in (world.do_refresh, world.do_mark, world.do_refresh, world.do_mark):
        step()
    before, hid = world.visible(), 0
    for filter in (
        world.duplicate_filter(),
        DuplicateFilter(method=Method.SIMILAR),
        ContentFilter(conditions=Group((Condition(value="red"),))),
    ):
        change = library.automation.save_filter(filter, whole_history=True)
        hid += change.hidden
        library.removal.remove(filters=[change.id])
        assert world.visible() == before
    assert hid
