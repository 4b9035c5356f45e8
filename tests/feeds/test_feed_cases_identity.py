"""One article must not become many, and many must not become one: from the server to the library."""

from reader.model.automation import DuplicateFilter
from tests.support.library import NOW
from tests.support.server import item, rss

HOME = "https://site.example/"


def post(n, **changes):
    fields = {"title": f"Post {n}", "link": f"{HOME}{n}", "guid": f"id-{n}", "time": NOW - 900 + n, "text": f"Text {n}"}
    return item(**fields | changes)


def test_fresh_guids_on_each_fetch_keep_the_articles_and_their_state(stand):
    stand.publish("a", post(1, guid="x"), post(2, guid="y"))
    stand.refresh()
    stand.library.articles.set_read([stand.id_of("Post 1")], True)
    stand.publish("a", post(1, guid="z"), post(2, guid="w"))
    assert stand.refresh().new == 0
    assert [(a.title, a.read) for a in stand.articles()] == [("Post 1", True), ("Post 2", False)]


def test_an_undated_item_keeps_the_time_of_its_first_fetch(stand):
    stand.publish("a", item("Undated"))
    stand.refresh()
    stand.library.clock.now += 5000
    stand.publish("a", item("Later"), item("Undated"))
    stand.refresh()
    assert [(a.title, a.time) for a in stand.articles()] == [("Undated", NOW), ("Later", NOW + 5000)]


def test_an_edit_under_the_same_guid_updates_in_place(stand):
    stand.publish("a", post(1))
    stand.refresh()
    (before,) = stand.articles()
    stand.library.articles.set_read([before.id], True)
    stand.publish("a", post(1, title="Corrected", time=NOW - 1))
    stand.refresh()
    assert stand.articles() == [before._replace(own_title="Corrected", read=True)]


def test_an_untitled_item_is_stored_once_and_labelled_from_its_text(stand):
    stand.publish("a", item(text="<p>Just a thought</p>"))
    stand.refresh()
    stand.publish("a", item(text="Another"), item(text="<p>Just a thought</p>"))
    stand.refresh()
    assert stand.titles() == ["Just a thought", "Another"]


def test_bare_guids_survive_a_move_of_the_feed(stand, server):
    stand.publish("a", item("Before", extra="<guid>17</guid>"))
    stand.refresh()
    moved = server.put("/new/home", rss(item("After", extra="<guid>17</guid>")))
    server.put("/a", b"", 301, {"Location": moved})
    stand.refresh()
    assert [(a.title, a.url, a.feed_url) for a in stand.articles()] == [("After", "", moved)]


def test_one_guid_for_every_item_overwrites_nothing(stand):
    for guid in ("N/A", "constant"):
        source = stand.publish(guid[0], post(2, guid=guid), post(1, guid=guid))
        stand.refresh()
        stand.publish(guid[0], post(3, guid=guid), post(2, guid=guid))
        stand.refresh()
        assert stand.titles(source) == ["Post 1", "Post 2", "Post 3"]


def test_items_that_all_link_home_pass_a_same_url_filter(stand):
    stand.library.automation.save_filter(DuplicateFilter())
    stand.publish("a", item("Two", HOME, time=NOW), item("One", HOME, time=NOW))
    stand.refresh()
    stand.publish("a", item("Three", HOME, time=NOW), item("Two", HOME, time=NOW))
    stand.refresh()
    assert stand.titles() == ["One", "Two", "Three"]


def test_the_same_guid_in_two_feeds_is_in_both(stand):
    stand.publish("a", post(1))
    stand.publish("b", post(1))
    stand.refresh()
    assert sorted(a.feed_title for a in stand.articles()) == ["a", "b"]


def test_a_site_that_moves_to_a_new_domain_brings_nothing_twice(stand):
    stand.publish("a", post(1), post(2))
    stand.refresh()
    stand.publish("a", *(post(n, link=f"https://new.example/{n}", guid=f"new-{n}") for n in (1, 2, 3)))
    assert stand.refresh().new == 1
    assert [a.url for a in stand.articles()] == [f"https://new.example/{n}" for n in (1, 2, 3)]
