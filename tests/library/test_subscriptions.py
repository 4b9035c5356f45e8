"""The tree, unsubscribing and undo."""

import pytest

from reader.messages import WinnowError
from reader.model.articles import Query
from reader.model.automation import DuplicateFilter, Method
from reader.model.subscriptions import DAY, NEWSFEED, Outline, Source, SourceKind, Subscription
from tests.support.library import NOW
from tests.support.server import item, rss


def post(title, days_ago=0):
    return item(title, None, title, NOW - days_ago * DAY - 60)


def order(library):
    return [getattr(node, "name", None) or node.url.rpartition("/")[2] for node in library.catalog().below(None)]


def test_subscribing_twice_is_noticed(library):
    library.subscriptions.add(Subscription("https://a.example/feed"))
    with pytest.raises(WinnowError, match="already follow"):
        library.subscriptions.add(Subscription("http://A.example/feed#top"))


def test_the_tree_keeps_a_manual_order_through_undo_and_opml(library, stand):
    a, b, c = stand.publish("a"), stand.publish("b", folder=("F",)), stand.publish("c")
    library.tree.move([c], None, before=a)
    assert order(library) == ["c", "a", "F", "b"]
    change = library.tree.move([a, c], stand.folder("F").id, before=b)
    assert order(library) == ["F", "a", "c", "b"]
    exported = library.subscriptions.export_opml()
    assert exported.index(b'/a"') < exported.index(b'/c"') < exported.index(b'/b"')
    library.undo.apply(change.undo)
    assert order(library) == ["c", "a", "F", "b"]


def test_sorting_by_name_puts_folders_first_and_can_be_undone(library, stand):
    for name, folder in (("zebra", ()), ("b", ("Zoo",)), ("a", ("Zoo",)), ("c", ("Čas",)), ("Apple", ())):
        stand.publish(name, folder=folder)
    before, change = order(library), library.tree.sort_by_name()
    assert order(library) == ["Čas", "c", "Zoo", "a", "b", "Apple", "zebra"]
    library.undo.apply(change.undo)
    assert order(library) == before


def test_a_move_out_of_a_folder_that_has_gone_is_not_called_undone(library, stand):
    change = library.tree.move([stand.publish("a", folder=("F",))], None)
    library.removal.remove([stand.folder("F")])
    with pytest.raises(WinnowError, match="no longer"):
        library.undo.apply(change.undo)


def test_articles_that_await_the_filters_leave_with_their_feed(library, stand, server):
    feed = stand.publish("a", post("waiting"))
    stand.refresh()
    library.removal.remove([feed])
    library.subscriptions.add(Subscription(server.url("/a")))  # its articles wait until the next refresh
    library.removal.remove([feed])
    assert not library.fetching.has_work(library.catalog())
    library.fetching.refresh()
    assert stand.titles() == []


def test_a_folder_cannot_enter_itself_or_share_a_name(library, stand):
    stand.publish("a", folder=("F", "G"))
    with pytest.raises(WinnowError, match="into itself"):
        library.tree.move([stand.folder("F")], stand.folder("G").id)
    with pytest.raises(WinnowError, match="already there"):
        library.tree.add_folder(" F ")


def test_a_feed_kept_out_of_the_newsfeed_is_still_filtered(library, stand):
    quiet, _ = stand.publish("quiet", post("Only here"), post("Both")), stand.publish("loud", post("Both", 1))
    library.subscriptions.configure([quiet.id], {"in_newsfeed": False})
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    stand.refresh()
    assert (stand.titles(NEWSFEED), stand.titles(quiet)) == (["Both"], ["Only here"])
    assert library.articles.counts(library.catalog())[NEWSFEED] == 1


def test_marking_older_as_read_is_undone_exactly(library, stand):
    stand.publish("a", *(post(str(n), n) for n in range(4)))
    stand.refresh()
    library.articles.set_read([stand.id_of("3")], True)
    before = stand.articles()
    change = library.articles.mark_all_read(Query(), beyond=before[2].place)
    assert stand.titles(Source(SourceKind.UNREAD)) == ["1", "0"]
    library.undo.apply(change.undo)
    assert stand.articles() == before


def test_unsubscribing_keeps_starred_and_tagged_articles_for_good(library, stand, clock, server):
    feed = stand.publish("a", post("starred", 2), post("tagged", 1), post("plain"))
    stand.refresh()
    library.articles.set_starred([stand.id_of("starred")], True)
    library.articles.set_tagged([stand.id_of("tagged")], "t", True)
    change = library.removal.remove([feed])
    clock.now += 8 * DAY
    library.upkeep.tidy()
    assert stand.titles() == ["starred", "tagged"]
    with pytest.raises(WinnowError, match="no longer"):
        library.undo.apply(change.undo)
    library.subscriptions.add(Subscription(server.url("/a")))
    stand.refresh()
    assert stand.titles() == stand.titles(search="starred OR tagged OR plain") == ["starred", "tagged", "plain"]


def test_subscribing_again_brings_back_what_was_read(library, stand, server):
    feed = stand.publish("a", post("read", 1), post("unread"))
    stand.refresh()
    library.articles.set_read([stand.id_of("read")], True)
    before = stand.articles()
    library.removal.remove([feed])
    library.subscriptions.add(Subscription(server.url("/a")))
    stand.refresh()
    assert stand.articles() == before


@pytest.mark.parametrize("again", ["/old", "/new", "/older"])
def test_a_feed_that_moved_comes_back_as_it_was_by_any_of_its_addresses(library, stand, server, again):
    new = server.put("/new", rss(post("starred", 1), post("read")))
    server.put("/older", b"", 301, {"Location": new})
    feed_id = library.subscriptions.add(Subscription(server.put("/old", b"", 301, {"Location": new}))).id
    stand.refresh()
    library.articles.set_starred([stand.id_of("starred")], True)
    library.articles.set_read([stand.id_of("read")], True)
    before = stand.articles()
    library.removal.remove([Source(SourceKind.FEED, feed_id)])
    library.subscriptions.add(*library.discovery.discover(server.url(again)))
    stand.refresh()
    assert stand.articles() == before


def test_a_feed_in_several_folders_is_followed_once_and_the_others_are_named(library):
    feed = '<outline text="Tides" xmlUrl="https://a.example/"/>'
    folders = "".join(f'<outline text="{name}">{feed}</outline>' for name in "ABC")
    flat = '<outline text="Flat" xmlUrl="https://b.example/" category="/News/Local,/Best"/>'
    opml = f"<opml><body>{folders}{flat}</body></opml>".encode()
    imported, known = library.subscriptions.import_opml(opml), library.catalog()
    assert [known.path(feed.folder_id) for feed in known.feeds.values()] == [("A",), ("News", "Local")]
    assert (imported.added, imported.already_there) == (2, 0)
    assert [str(message) for message in imported.skipped] == [
        "“Tides” is followed once, so it was left out of B, C.",
        "“Flat” is followed once, so it was left out of Best.",
    ]
    assert library.subscriptions.import_opml(opml).added == 0 and library.catalog() == known


def test_a_feed_that_moved_is_still_known_by_its_first_address(library, stand, server):
    old = server.put("/old", b"", 301, {"Location": server.put("/new", rss(post("A")))})
    library.subscriptions.add(Subscription(old))
    stand.refresh()
    assert library.subscriptions.import_outline(Outline((Subscription(old),))).added == 0
    other = server.put("/other", b"", 308, {"Location": "/new"})
    with pytest.raises(WinnowError, match="already follow"):
        library.subscriptions.add(*library.discovery.discover(other))
    library.subscriptions.add(Subscription(other))
    stand.refresh()
    assert [(feed.url, bool(feed.error)) for feed in library.catalog().feeds.values()] == [
        (server.url("/new"), False),
        (other, True),
    ]


def test_looking_for_a_feed_respects_a_paused_host(library, server):
    library.subscriptions.add(Subscription(server.put("/busy", b"", 429, {"Retry-After": 600})))
    library.fetching.refresh()
    with pytest.raises(WinnowError, match="asked for a pause"):
        library.discovery.discover(server.url("/another"))
    assert len(server.requests) == 1


def test_a_folder_that_comes_back_does_not_share_its_name(library, stand):
    stand.publish("a", folder=("F",))
    change = library.removal.remove([stand.folder("F")])
    library.tree.add_folder("F")
    library.undo.apply(change.undo)
    assert sorted(order(library)) == ["F", "F (2)", "a"]
