"""Dates, text and subscription lists: from the server or the file to the library."""

import pytest

from reader.model.subscriptions import DAY, Subscription
from tests.support.library import NOW
from tests.support.server import item, rss

CZECH = "Příliš žluťoučký"


@pytest.fixture
def fetch(stand, server):
    def fetch(body, content_type="application/xml"):
        url = server.put("/blog/feed", body, headers={"Content-Type": content_type})
        stand.library.subscriptions.add(Subscription(url))
        stand.refresh()
        return stand.articles()

    return fetch


@pytest.mark.parametrize("date", ["Fri, 31 Dec 9999 23:59:59 -1200", NOW + 7 * DAY, "the other day"])
def test_a_future_or_unreadable_date_gives_the_time_of_the_fetch(fetch, date):
    assert fetch(rss(item("A", time=date)))[0].time == NOW


def test_a_zone_name_is_honoured(fetch):
    assert fetch(rss(item("A", time="Thu, 02 Nov 2023 19:58:02 CET")))[0].time % DAY == (18 * 60 + 58) * 60 + 2


@pytest.mark.parametrize(
    ("declaration", "content_type"),
    [('\n\n<?xml version="1.0" encoding="windows-1250"?>', "text/xml"), ("", "text/xml; charset=windows-1250")],
)
def test_an_encoding_named_in_only_one_place(fetch, declaration, content_type):
    body = f"{declaration}<rss><channel>{item(CZECH)}</channel></rss>".encode("windows-1250")
    assert fetch(body, content_type)[0].title == CZECH


def test_half_a_character_garbles_no_other(fetch):
    body = rss(item(CZECH, text="Teaser ř")).replace("Teaser ř".encode(), "Teaser ř".encode()[:-1])
    assert [article.title for article in fetch(body)] == [CZECH]


def test_html_entities_control_bytes_and_leading_blank_lines(fetch):
    body = b"\n \n" + rss("<item><title>It&rsquo;s\x0b here</title></item>", item("Second"))
    assert {a.title for a in fetch(body)} == {"It’s here", "Second"}


def test_a_bare_ampersand_stays_as_it_is(fetch):
    url = "https://site.example/?a=1&utm_medium=x&copy=2"
    (article,) = fetch(rss(f"<item><title>AT&T wins</title><link>{url}</link></item>"))
    assert (article.title, article.url) == ("AT&T wins", url)


def test_relative_addresses_become_absolute(fetch, stand, server):
    based, plain = fetch(
        b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="../plain"/></entry>
        <entry xml:base="https://site.example/a/"><link href="post"/>
        <content type="html" xml:base="pictures/">&lt;img src="1.png"></content></entry></feed>"""
    )
    assert (based.url, plain.url) == ("https://site.example/a/post", server.url("/plain"))
    assert stand.library.details.of(based.id).content.html == '<img src="https://site.example/a/pictures/1.png">'


TAGS = "Use <b> & <script> tags"


@pytest.mark.parametrize(
    "written", [item(TAGS), f"<item><title><![CDATA[{TAGS}]]></title></item>", f"<item><title>{TAGS}</title></item>"]
)
def test_a_title_about_tags_is_text(fetch, written):
    assert [a.title for a in fetch(rss(item("Next"), written))] == [TAGS, "Next"]


def test_an_atom_title_that_names_a_script_tag_loses_no_words(fetch):
    entry = '<entry><id>1</id><title type="html"><![CDATA[Use <b> & <script> tags]]></title></entry>'
    assert [a.title for a in fetch(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'.encode())] == [
        "Use <b> & <script> tags"
    ]


def test_folders_of_one_name_import_once_and_round_trip(stand):
    opml = b"""<opml><body>
        <outline text="A" type="rss"><outline text="News"><outline xmlUrl="https://a.example/?x=1&y=2"/></outline></outline>
        <outline title="B"><outline text="News"><outline text="The "B" list" xmlUrl="https://b.example/"/></outline></outline>
        </body></opml>"""
    subscriptions = stand.library.subscriptions
    assert subscriptions.import_opml(opml).added == 2
    assert subscriptions.import_opml(opml).added == 0
    assert subscriptions.import_opml(subscriptions.export_opml()).already_there == 2
    catalog = stand.library.catalog()
    assert len(catalog.folders) == 4
    assert {feed.url: catalog.path(feed.folder_id) for feed in catalog.feeds.values()} == {
        "https://a.example/?x=1&y=2": ("A", "News"),
        "https://b.example/": ("B", "News"),
    }
