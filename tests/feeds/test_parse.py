import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reader.content.parse import parse_feed
from reader.messages import WinnowError
from reader.model.fetching import Enclosure, Item
from reader.web import limits
from tests.support.server import item, rss

URL = "https://site.example/feed"
MEDIA = 'xmlns:media="http://search.yahoo.com/mrss/"'


def items(body, charset=""):
    return [
        entry.item for entry in parse_feed(body if isinstance(body, bytes) else body.encode(), URL, charset).entries
    ]


def atom(entry):
    author = "<author><name>Desk</name></author>"
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {MEDIA}>{author}<entry>{entry}</entry></feed>'


FORMATS = {
    "rss 0.91": """<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "rss-0.91.dtd">
        <rss version="0.91"><channel><title>Site</title><link>https://site.example/</link><item><title>Caf&eacute;</title>
        <link>/1</link><pubDate>Sun, 02 Jan 2000 00:00:00 GMT</pubDate><author>desk@site.example (Desk)</author>
        <category>News</category><description><p>Text</p></description></item></channel></rss>""",
    "rss 1.0": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:d="http://purl.org/dc/elements/1.1/"><channel><title>Site</title><link>https://site.example/</link></channel>
        <item rdf:about="x"><title>Café</title><link>/1</link><d:date>2000-01-02</d:date><d:creator>Desk</d:creator>
        <d:subject>News</d:subject><description>…</description>
        <encoded xmlns="http://purl.org/rss/1.0/modules/content/">&lt;p>Text&lt;/p></encoded></item></rdf:RDF>""",
    "atom with a prefix": """<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:title>Site</a:title><a:link href="/"/>
        <a:entry><a:title type="html">&lt;b>Caf&amp;eacute;&lt;/b></a:title>
        <a:link rel="edit" href="/e"/><a:link href="/1"/>
        <a:updated>2000-01-02T01:00:00+01:00</a:updated><a:author><a:name>Desk</a:name></a:author>
        <a:category term="News"/>
        <a:content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Text</p></div></a:content>
        </a:entry></a:feed>""",
    "json": """{"version": "https://jsonfeed.org/version/1.1", "title": "Site", "home_page_url": "/",
        "authors": [{"name": "Desk"}], "items": [{"id": 1, "title": "Cafe\\u0301\\u0000\\ud800", "url": "/1",
        "date_published": "2000-01-02T00:00:00Z", "tags": ["News", null], "content_text": "Text"}, 7]}""",
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_item(name):
    feed = parse_feed(FORMATS[name].encode(), URL)
    assert (feed.title, feed.site_url) == ("Site", "https://site.example/")
    expected = Item("Café", "https://site.example/1", 946771200, "Desk", "<p>Text</p>", "Text", ("News",))
    assert [entry.item for entry in feed.entries] == [expected]


def test_a_podcast_episode_has_its_file_once():
    extra = """<enclosure url="/1.mp3" type="audio/mpeg" length="12"/><media:content url="/1.mp3"/>
        <itunes:image href="/1.jpg"/><itunes:summary>Notes</itunes:summary>"""
    (episode,) = items(rss(item("One", extra=extra)))
    assert episode.enclosures == (
        Enclosure("https://site.example/1.mp3", "audio/mpeg", 12, "", "https://site.example/1.jpg"),
    )
    assert episode.text == "Notes"


def test_a_picture_without_a_type_is_known_by_its_address():
    (article,) = items(rss(item(extra='<media:content url="/2.jpg"/>')))
    assert article.enclosures == (Enclosure("https://site.example/2.jpg", "image"),)


def test_a_video_channel_gives_its_page_thumbnail_and_description():
    (video,) = items(
        atom("""<link href="/watch"/><media:group><media:title>Clip</media:title>
        <media:content url="/v" type="application/x-shockwave-flash"/><media:thumbnail url="/t.jpg"/>
        <media:description>a &lt; b\nnext</media:description></media:group><title>Own title</title>""")
    )
    assert (video.title, video.author, video.html) == ("Own title", "Desk", "<p>a &lt; b<br>next</p>")
    assert video.enclosures == (
        Enclosure("https://site.example/watch", "video", thumbnail="https://site.example/t.jpg"),
    )


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Tom &amp; Jerry&#8217;s", "Tom & Jerry’s"),
        (" An <em>important</em>\n point ", "An important point"),
        ("From <b> to </b>", "From <b> to </b>"),
        ("x" * 5000, "x" * limits.TITLE_LENGTH),
    ],
    ids=["escaped twice", "emphasis", "about tags", "endless"],
)
def test_titles_are_as_displayed(written, shown):
    assert items(rss(item(written)))[0].title == shown


@pytest.mark.parametrize(
    ("label", "codec", "title"),
    [("Shift_JIS", "cp932", "①番"), ("utf-16", "utf-16", "Žluť"), ("utf-16", "utf-8", "Plain")],
)
def test_declared_encodings(label, codec, title):
    for padding in ("", " "):
        assert items((rss(item(title)).decode().replace("utf-8", label) + padding).encode(codec))[0].title == title


@pytest.mark.parametrize("repeats", [1, 100])
@pytest.mark.parametrize(("written", "shown"), [("it\x92s", "it’s"), ("cafÃ©", "café"), ("žluť", "žluť")])
def test_short_and_long_texts_are_corrected_alike(written, shown, repeats):
    assert items(rss(item(text=written * repeats)))[0].html == shown * repeats


def test_broken_items_do_not_harm_their_neighbours():
    broken = [
        "<item><title>Unbalanced</title><description>a<br>b &amp; c</description></item>",
        "<item><title>Unclosed</title>",
        "<item><title>Unquoted</title><enclosure url=https://site.example/1.mp3 /></item>",
    ]
    found = items(b"<b>Warning</b>: x" + rss(*broken, item("Sound", text="<item>")) + b"<script>x</script>")
    assert [(i.title, i.text) for i in found] == [
        ("Unbalanced", "a b & c"),
        ("Unclosed", ""),
        ("Unquoted", ""),
        ("Sound", "<item>"),
    ]


def test_links_that_name_no_one_article():
    def own(*links):
        feed = parse_feed(rss(*(item(f"Title {n}", link) for n, link in enumerate(links))), URL)
        return [entry.own_link for entry in feed.entries]

    assert own("https://site.example", URL, None, "/#post") == [False, False, False, True]
    assert own(*["/show"] * 4) == [True] * 4
    assert own(*["/show"] * 5, "/other") == [False] * 5 + [True]


def test_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("secret")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{laughs}<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    assert (
        items(f"{doctype}<rss><channel><item><title>&e9; &file;</title></item></channel></rss>")[0].title
        == "&e9; &file;"
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<!doctype html><p>Sign in", "web page"),
        (b"<html><textarea>" + rss(item("Sample")), "web page"),
        (b"\x89PNG\r\n", "not a feed"),
        (b'{"error": "no"}', "not a feed"),
        (b'{"title": "x", "items": [{"id"', "cut off"),
        (rss(item("A"))[:-10], "cut off"),
        (rss(item("A", extra="<a>" * 2000 + "</a>" * 2000)), "nested"),
        (b'{"items": ' + b"[" * 200_000, "nested"),
        (rss("<item></item>" * (limits.ENTRIES + 1)), "items"),
    ],
    ids=range(9),
)
def test_what_is_no_whole_feed_is_refused_with_its_cause(body, cause):
    with pytest.raises(WinnowError) as refusal:
        parse_feed(body, URL)
    assert cause in str(refusal.value)


def test_a_feed_may_have_no_items():
    feed = parse_feed(rss(extra="<ttl>90</ttl>"), URL)
    assert (feed.entries, feed.ttl) == ((), 5400)


POOL = [
    *(item(f"Title {n}", "/shared", text=f"<a href='{n}'>x</a>") for n in range(5)),
    item("Home", "https://site.example/"),
    "<item><title>AT&T</title></item>",
    "<item><title>Loose</title><description>a<br>b</description></item>",
    "<item><description><![CDATA[</item><item>]]></description><guid>/g</guid><title>Data</title></item>",
    "<!-- <item><title>Comment</title></item> -->",
    "<item/>",
    "<item><title>Unclosed</title>",
]
files = st.builds(
    lambda chosen, link: rss(*chosen, link=link),
    st.lists(st.sampled_from(POOL), max_size=10),
    st.sampled_from(["https://site.example/", "https://site.example/shared"]),
)


@given(files, files)
def test_the_memo_changes_nothing_but_the_work(earlier, later):
    before = parse_feed(earlier, URL)
    plain, quick = parse_feed(later, URL), parse_feed(later, URL, memo=before.memo)
    seen = {entry.fingerprint: entry.item for entry in before.entries}
    assert tuple(entry._replace(item=entry.item or seen[entry.fingerprint]) for entry in quick.entries) == plain.entries


def test_only_unseen_items_are_parsed():
    memo = parse_feed(rss(item("Old")), URL).memo
    later = rss(item("New"), item("Old"))
    assert [entry.item and entry.item.title for entry in parse_feed(later, URL, memo=memo).entries] == ["New", None]
    assert all(entry.item for entry in parse_feed(later, "https://moved.example/", memo=memo).entries)


NAMES = (
    "item title link links author authors name description content summary source image category tags guid url width"
)
PIECES = [
    *(f"<{slash}{name}{end}>" for name in NAMES.split() for slash, end in [("", ""), ("/", ""), ("", ' a="b"/')]),
    *("<![CDATA[", "]]>", "<!--", "<![x", "&#0;", "&#xD800;", "&#99999999;", "&", "<", "\0", "text", "http://["),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_no_item_spoils_the_feed(pieces):
    found = items(rss(item("Sound"), f"<item>{''.join(pieces)}</item>"))
    assert found[0].title == "Sound"
    assert not re.search(r"\\u0000|\\ud[89a-f]", json.dumps(found))
