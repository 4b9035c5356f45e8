"""What holds after any sequence of refreshes, edits, deletions and overlapping filters, rules and monitoring feeds."""

import os
import random
from contextlib import closing, suppress
from dataclasses import replace

import pytest

from reader.automation import filtering
from reader.content.parse import parse_feed
from reader.library.log import LogQuery
from reader.messages import WinnowError
from reader.model.articles import Query
from reader.model.automation import (
    BY_USER,
    Condition,
    ContentFilter,
    DuplicateFilter,
    Field,
    Group,
    Method,
    Precision,
    Rule,
)
from reader.model.subscriptions import DAY, HOUR, NEWSFEED, Monitor, Rank, Source, SourceKind, Subscription
from reader.storage import catalog as stored_catalog
from reader.storage import hidings
from reader.storage.database import Database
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
        self.settled = set()  # articles that the user has chosen or released, which no rank displaces
        self.has_swaps = False
        self.undoable = []
        self.db = Database(library.directory / "library.db")

    def refresh(self):
        feeds = list(self.library.catalog().feeds.values())
        self.rng.shuffle(feeds)
        bodies = {f: rss(*(item(*fields) for fields in reversed(self.published[f.url].values()))) for f in feeds}
        self.library.fetching.ingest({f.id: parse_feed(body, f.url, "", b"").entries for f, body in bodies.items()})

    def hidden(self):
        return {
            e.article.id: (g.filter_id, g.original, e) for g in self.library.log.groups(LogQuery()) for e in g.entries
        }

    def links(self):
        """What the log does not show: whom each duplicate matched, and the anchors."""
        ids = self.hidden()
        with self.db.reading():
            return {hiding.article_id: hiding for hiding in hidings.of(ids)}

    def outside_newsfeed(self):
        with self.db.reading():
            feeds = stored_catalog.feeds() | stored_catalog.feeds(removed=True)
        return {id for id, feed in feeds.items() if not feed.in_newsfeed}

    def rank(self, article):
        feed = self.catalog.feeds.get(article.feed_id)
        return (feed.rank if feed else Rank.NORMAL).order

    def check_none_gave_way(self, shown):
        """An article on show is hidden only by an unread copy from a better-ranked feed, or by its anchor."""
        self.catalog, hidden = self.library.catalog(), self.hidden()
        for id in shown.keys() - self.visible().keys():
            successor = hidden[id][1]
            assert not (shown[id].read or shown[id].starred or shown[id].tags)
            assert self.rank(successor) <= self.rank(shown[id]) and self.has_swaps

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
        anchors = {h.original_id: plain(held[id]) for id, h in self.links().items() if h.is_anchor}
        self.refresh()
        arrived = [plain(article) for id, article in self.everything().items() if id not in held]
        self.catalog, expected = self.library.catalog(), {}
        for filter in (f for f in filters if f.enabled and isinstance(f, ContentFilter)):
            expected = {a.id: (filter.id, None) for a in arrived if self.removes(filter, a)} | expected
        comparing = [f for f in filters if f.enabled and isinstance(f, DuplicateFilter)]
        left = [article for article in arrived if article.id not in expected]
        on_show, outside = map(plain, shown.values()), self.outside_newsfeed()
        expected |= reference.judged(comparing, self.covers, on_show, left, (), outside, anchors)
        # A swap turns links round, so they are compared without their direction.
        links, new = self.links(), {article.id for article in arrived}
        actual = {(h.filter_id, frozenset([id, h.partner_id])) for id, h in links.items() if new & {id, h.partner_id}}
        assert actual == {(filter_id, frozenset([id, other])) for id, (filter_id, other) in expected.items()}
        marks = self.marks()
        assert all(marks[id] == (False, False, ()) for id in new & links.keys()), "rules skip hidden articles"
        self.check_none_gave_way(shown)
        self.check_arrivals_took_their_places(new)

        before = self.visible(), self.hidden()
        self.refresh()
        assert (self.visible(), self.hidden()) == before, "a second refresh changes nothing"

    def check_arrivals_took_their_places(self, new):
        links, outside = self.links(), self.outside_newsfeed()
        for id, (_, original, entry) in self.hidden().items():
            if id in new and original and not (original.read or original.starred or original.tags):
                is_users = original.id in self.settled or links[id].matched_id
                may_show = entry.article.feed_id not in outside or original.feed_id in outside
                assert is_users or not may_show or self.rank(entry.article) >= self.rank(original)

    def do_edit(self):
        shown, marks = self.visible(), self.marks()
        for items in self.published.values():
            for fields in self.rng.sample(list(items.values()), min(2, len(items))):
                fields[0] = self.title()
        self.refresh()
        self.check_none_gave_way(shown)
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
        if undo is None:
            assert (self.visible(), self.hidden(), self.library.catalog()) == before
        elif self.rng.random() < 0.5:
            self.library.undo.apply(undo)
            assert (self.visible(), self.hidden(), self.library.catalog()) == before
        else:
            self.undoable.append(undo)

    def do_undo_later(self):
        if self.undoable:
            before = self.visible(), self.hidden()
            try:
                self.library.undo.apply(self.undoable.pop())
            except WinnowError:
                assert (self.visible(), self.hidden()) == before
            self.exempt.clear()  # the step may have been a release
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
            self.settled.add(id)
            if self.rng.random() < 0.5:
                self.maybe_undone(lambda id=id: self.library.duplicates.not_duplicate(id))
            else:
                shown = self.visible()
                self.library.duplicates.not_duplicate(id)
                self.exempt.add((id, original is not None))
                assert shown.keys() <= self.visible().keys()

    def do_show_instead(self):
        for id, (_, original, _) in self.some(self.hidden().items()):
            self.exempt.discard((original and original.id, True))
            self.settled.add(id)
            self.has_swaps = True
            self.unless_refused(lambda id=id: self.library.duplicates.show_instead(id), visible=id)

    def do_duplicate_of(self):
        if len(articles := self.everything()) > 1:
            id, other = self.rng.sample(list(articles), 2)
            self.exempt.discard((id, True))
            self.settled.add(other)
            self.has_swaps = True
            self.unless_refused(lambda: self.library.duplicates.duplicate_of(id, other), hidden=id)

    def unless_refused(self, command, visible=None, hidden=None):
        def checked():
            change = command()
            assert visible is None or visible in self.visible()
            assert hidden is None or hidden in self.hidden()
            return change

        marks = self.marks()
        with suppress(RefusedError):
            self.maybe_undone(lambda: refusing(checked))
        assert self.marks() == marks

    def do_rank(self):
        for id in self.some(self.library.catalog().feeds):
            shown, marks, self.has_swaps = self.visible(), self.marks(), True
            self.library.subscriptions.configure([id], {"rank": self.rng.choice(list(Rank))})
            self.check_none_gave_way(shown)
            assert self.marks() == marks and len(self.visible()) == len(shown)

    def do_leave_newsfeed_or_return(self):
        for feed in self.some(self.library.catalog().feeds.values()):
            self.library.subscriptions.configure([feed.id], {"in_newsfeed": not feed.in_newsfeed})

    def some(self, things):
        things = list(things)
        return self.rng.sample(things, min(1, len(things)))

    def check(self):
        self.catalog, visible, articles = self.library.catalog(), self.visible(), self.everything()
        links, outside = self.links(), self.outside_newsfeed()
        for id, (filter_id, original, entry) in self.hidden().items():
            filter, article = filter_id != BY_USER and self.catalog.filters[filter_id], plain(entry.article)
            assert not (id in visible or entry.article.starred or entry.article.tags)
            assert (id, isinstance(filter, DuplicateFilter)) not in self.exempt or not filter
            if isinstance(filter, ContentFilter):
                assert self.removes(filter, article)
                continue
            assert original.id in visible
            assert article.feed in outside or original.feed_id not in outside
            partner_id = links[id].partner_id
            assert partner_id == original.id or links[partner_id].original_id == original.id
            if filter:
                assert self.covers(filter, article) and self.covers(filter, plain(articles[partner_id]))
                assert reference.matches(filter, article, plain(articles[partner_id]))
        anchored = [hiding.original_id for hiding in links.values() if hiding.is_anchor]
        assert len(anchored) == len(set(anchored))


class RefusedError(Exception):
    pass


def refusing(command):
    """Tells a command's own refusal from a failure of its undo."""
    try:
        return command()
    except WinnowError as error:
        raise RefusedError from error


def plain(article):
    return reference.Plain(article.time, article.feed_id, article.id, article.title, article.url)


@pytest.fixture
def world(library, clock, seed, monkeypatch):
    if seed % 2:  # as in a large library
        monkeypatch.setattr(filtering, "_SMALL_POOL", 0)
        monkeypatch.setattr(filtering, "_FEW", 0)
    world = World(library, clock, random.Random(seed))
    with closing(world.db):
        yield world


@pytest.mark.parametrize("seed", range(int(os.environ.get("WINNOW_TEST_SEEDS", 25))))
def test_after_any_sequence_of_actions(world):
    actions = [name for name in dir(world) if name.startswith("do_")] + ["do_refresh", "do_add_filter"] * 2
    world.save(DuplicateFilter(method=world.rng.choice([Method.URL, Method.TITLE, Method.SIMILAR])))
    world.do_refresh()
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
