"""One article must not become many, and many must not become one: from the server to the library."""

import pytest

from reader.model.automation import DuplicateFilter
from reader.model.subscriptions import DAY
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


def new_after_each(stand, *files):
    """How many articles each of a feed's successive files adds."""
    counts = []
    for items in files:
        stand.publish("a", *items)
        counts.append(stand.refresh().new)
    return counts


@pytest.mark.parametrize("text", ['<a href="{link}">Rail line closed</a>', "Read it at {link} today", None])
@pytest.mark.parametrize("neighbours", [0, 2])
def test_one_item_with_a_new_guid_and_link_each_time(stand, text, neighbours):
    def file(key):
        link = f"https://news.example/articles/{key}"
        return [post(9, guid=key, link=link, text=text and text.format(link=link)), *map(post, range(neighbours))]

    assert new_after_each(stand, file("aa"), file("bb"), file("cc")) == [1 + neighbours, 0, 0]


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize(
    ("form", "stem"),
    [
        ("t.php?p={n}&sid={token}#p{n}", "aa"),
        ("t/{n};jsessionid={token}", "aa"),
        ("t?x={token}&p={n}", "aa"),
        ("t/{n}?t={token}", "170000000"),
        ("{token}/t/{n}", "0123456789abcdef"),
    ],
)
def test_a_session_token_in_every_address(stand, form, stem, dated):
    def reply(n, token):
        link = HOME + form.format(n=n, token=token)
        text = f'Reply {n} by <a href="/user?x={token}">Ann</a> <img src="/smile.png?x={token}">'
        return item("Re: Macros", link, link, NOW - 900 + n if dated else None, text)

    files = [[reply(n, f"{stem}{fetch}") for n in range(size)] for fetch, size in enumerate((3, 3, 4))]
    assert new_after_each(stand, *files) == [3, 0, 1]


@pytest.mark.parametrize("title", ["Shop", "The {slug} opens"])
def test_a_corrected_slug_gives_the_article_its_new_link(stand, title):
    def file(slug):
        return [post(1, title=title.format(slug=slug), guid=HOME + slug, link=HOME + slug), post(2)]

    files = [file("a-shop"), file("shop")]
    assert new_after_each(stand, *files) == [2, 0]
    assert stand.articles()[0].url == HOME + "shop"


def test_an_item_that_stands_twice_under_two_guids(stand):
    first = [post(1, guid="a#0"), post(2), post(1, guid="a#3")]
    assert new_after_each(stand, first, [post(3), post(1, guid="a#1"), post(2), post(1, guid="a#4")]) == [2, 1]


@pytest.mark.parametrize("dated", [True, False])
def test_a_new_domain_that_guids_links_and_texts_all_name(stand, dated):
    def file(site):
        text = f'Text {{n}}, first on {site.title()}: <a href="https://{site}/{{n}}">https://{site}/{{n}}</a>'
        link = f"https://www.{site}/{{n}}"
        return [
            item(f"Post {n}", link.format(n=n), link.format(n=n), NOW - n if dated else None, text.format(n=n))
            for n in range(3)
        ]

    assert new_after_each(stand, file("old.example"), file("new.example")) == [3, 0]


@pytest.mark.parametrize("between", [0, 1])
def test_an_empty_or_short_answer_between_two_with_rewritten_dates(stand, between):
    def file(size, time):
        return [post(n, guid=None, time=time) for n in range(size)]

    assert new_after_each(stand, file(3, NOW - 90), file(between, NOW - 60), file(3, NOW - 30)) == [3, 0, 0]


@pytest.mark.parametrize("leaves", [True, False])
def test_a_guid_and_link_that_return_years_later_are_a_new_article(stand, leaves):
    old, anew = post(1, time=NOW - 900 * DAY), {"title": "Post 1, tested anew", "text": "Other text"}
    files = [old, post(2)], [post(2)] if leaves else [old, post(2)], [post(1, **anew), post(2)]
    assert new_after_each(stand, *files, [post(1, title="Corrected", text="Again"), post(2)]) == [2, 0, 1, 0]
    assert stand.titles() == ["Post 1", "Corrected", "Post 2"]


@pytest.mark.parametrize("text", [None, "Today's is up."])
@pytest.mark.parametrize("titles", [["Puzzle"], ["Puzzle", "Chess", "Bridge"]])
def test_recurring_titles_without_dates_are_new_each_time(stand, titles, text):
    files = [
        [item(title, f"{HOME}{title}?day={day}", f"{title}{day}", text=text) for title in titles] for day in (1, 2)
    ]
    assert new_after_each(stand, *files) == [len(titles)] * 2


@pytest.mark.parametrize("titles", [["Puzzle"], ["Puzzle", "Chess"]])
def test_an_undated_instalment_whose_id_looks_like_a_session_token_is_new(stand, titles):
    def file(day):
        links = {title: f"{HOME}watch?v={title}{day}x" for title in titles}
        return [*(item(title, link, link, text="Today's is up.") for title, link in links.items()), post(1), post(2)]

    assert new_after_each(stand, file(1), file(2)) == [len(titles) + 2, len(titles)]


def test_a_guid_that_returns_years_later_in_a_feed_without_texts(stand):
    files = [post(1, time=NOW - 900 * DAY, text=None), post(2)], [post(1, title="Anew", text=None), post(2)]
    assert new_after_each(stand, *files) == [2, 1]


def test_variants_that_share_title_date_and_text_are_all_kept(stand):
    variants = [post(1, link=f"{HOME}mug?colour={colour}", guid=colour) for colour in ("red", "blue", "green")]
    assert new_after_each(stand, variants[:1], variants[:2], variants) == [1, 1, 1]
