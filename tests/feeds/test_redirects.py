"""A redirect neither doubles a feed's articles nor replaces a subscription by accident."""

import pytest

from reader.model.subscriptions import DAY, HOUR, Subscription
from tests.support.server import item, rss


def posts(name, count=2):
    return [item(f"{name} {n}", f"https://{name}.example/{n}") for n in range(count)]


def redirect(server, names, target, status=301):
    for name in names:
        server.put(f"/{name}", b"", status, {"Location": target})


def feeds(stand):
    return list(stand.library.catalog().feeds.values())


def paths(stand):
    return [feed.url.rpartition("/")[2] for feed in feeds(stand)]


@pytest.mark.parametrize("status", [301, 302])
@pytest.mark.parametrize("together", [True, False])
def test_a_feed_that_leads_to_a_followed_one_gives_its_articles_only_when_that_is_left(stand, server, status, together):
    followed = stand.publish("a", *posts("a"))
    stand.publish("b")
    redirect(server, "b", "/a", status)
    if not together:
        stand.library.fetching.refresh([stand.feeds["b"]])
    stand.refresh()
    assert sorted(stand.titles()) == ["a 0", "a 1"]
    assert "which you also follow" in str(feeds(stand)[1].error)
    stand.library.removal.remove([followed])
    assert stand.refresh().new == 2
    assert feeds(stand)[0].error is None


def test_two_feeds_that_move_to_one_address(stand, server):
    for name in "ab":
        stand.publish(name, *posts("site", 1))
    stand.refresh()
    redirect(server, "ab", server.put("/new", rss(*posts("site", 3))))
    assert [stand.refresh().new for _ in range(2)] == [2, 0]
    assert paths(stand).count("new") == 1


@pytest.mark.parametrize("status", [301, 302])
@pytest.mark.parametrize(("names", "were_read"), [("a", True), ("ab", True), ("abc", False)])
def test_one_refresh_in_which_everything_leads_to_one_feed(stand, server, status, names, were_read):
    for name in names:
        stand.publish(name, *posts(name))
    if were_read:
        stand.refresh()
    site = "https://site.example/" if len(names) > 1 else "https://hotel.example/"
    redirect(server, names, server.put("/hotel", rss(*posts("hotel"), title="Hotel", link=site)), status)
    result = stand.library.fetching.refresh()
    assert (result.new, len(result.failures)) == (0, len(names))
    for name in names:
        stand.publish(name, *posts(name, 3))
    stand.refresh()
    assert paths(stand) == [feed.title for feed in feeds(stand)] == list(names)
    assert len(stand.titles()) == 3 * len(names)


def test_a_strange_redirect_is_believed_once_it_has_lasted_a_day(stand, server):
    for name in "ab":
        stand.publish(name, *posts(name))
    stand.refresh()
    redirect(server, "ab", server.put("/all", rss(*posts("all"))))
    added = []
    for wait in (0, DAY - HOUR, HOUR):
        stand.library.clock.now += wait
        added.append(stand.library.fetching.refresh().new)
    assert (added, paths(stand)) == ([0, 0, 2], ["all", "b"])


def test_a_feed_that_moves_alone_and_keeps_its_name_needs_no_old_article(stand, server):
    stand.publish("a", *posts("a"))
    stand.refresh()
    redirect(server, "a", server.put("/new", rss(*posts("other"), title="a", link="https://new.example/")))
    assert (stand.refresh().new, paths(stand)) == (2, ["new"])


def test_a_feed_with_a_password_is_not_moved_to_another_origin(stand, server, other_server):
    url = server.put("/a", b"", 301, {"Location": other_server.put("/a", rss(*posts("a")))})
    stand.library.subscriptions.add(Subscription(url), "me", "secret")
    assert stand.refresh().new == 2
    assert feeds(stand)[0].url == url
