"""Our drivers override feedparser's private handlers, so they are compared with `feedparser.parse` itself."""

from xml.sax.saxutils import escape, quoteattr

import feedparser
from hypothesis import given
from hypothesis import strategies as st

from reader.content.formats.drivers import read_ill_formed, read_well_formed

URL = "https://site.example/feed"
NAMESPACES = {
    "content": "http://purl.org/rss/1.0/modules/content/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "itunes": "http://www.itunes.com/dtds/podcast-1.0.dtd",
    "m": "http://search.yahoo.com/mrss/",
}
DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
RSS = f'<rss version="2.0" {DECLARED}><channel><title>Site</title><link>{URL}/..</link>{{}}</channel></rss>'
ATOM = f'<feed xmlns="http://www.w3.org/2005/Atom" {DECLARED}><title>Site</title><link href="/"/>{{}}</feed>'
RSS_PARTS = [
    "<title>{text}</title>",
    "<link>/post?a=1&amp;b=2</link>",
    '<guid isPermaLink="false">{text}</guid>',
    "<pubDate>Sun, 02 Jan 2000 00:00:00 GMT</pubDate>",
    "<dc:title>Another title</dc:title>",
    "<dc:creator>Ann Lee</dc:creator>",
    "<category>{text}</category>",
    "<comments>/talk</comments>",
    "<description>{text}</description>",
    "<content:encoded>&lt;p>{text}&lt;/p></content:encoded>",
    '<enclosure url="https://site.example/1.mp3" type="audio/mpeg" length="1"/>',
    '<m:content url="https://site.example/1.jpg"/>',
    "<itunes:duration>1:02</itunes:duration>",
]
ATOM_PARTS = [
    '<title type="html">{text}</title>',
    '<link xml:base="/a/" href="post"/><link rel="enclosure" href="/1.mp3"/>',
    "<id>tag:site.example,2000:1</id>",
    "<published>2000-01-02T00:00:00Z</published><updated>2000-01-03T00:00:00Z</updated>",
    "<author><name>Ann</name></author><author><name>Bob</name></author>",
    "<category term={attribute}/>",
    "<summary>{text}</summary>",
    '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p class="x">{text}</p></div></content>',
    '<m:thumbnail url="https://site.example/1.jpg"/>',
]
texts = st.lists(st.sampled_from(["word", "žluť", "cafÃ©", "it\x92s", "<b>", "&", "新闻", "long " * 60]), min_size=1)


def feeds(frame, name, parts):
    def entry(chosen, words):
        text = " ".join(words)
        return f"<{name}>{''.join(chosen).format(text=escape(text), attribute=quoteattr(text))}</{name}>"

    entries = st.builds(entry, st.lists(st.sampled_from(parts), unique=True), texts)
    return st.lists(entries, max_size=3).map(lambda written: frame.format("".join(written)).encode())


def what_winnow_reads(entry):
    names = ("title", "id", "published", "updated", "comments", "itunes_duration", "media_thumbnail")
    bodies = [*entry.get("content", []), *filter(None, [entry.get("summary_detail")])]
    return {
        **{name: dict.get(entry, name) for name in names},
        "bodies": {body["value"] for body in bodies},
        "links": [(link["rel"], link["href"]) for link in entry.get("links", [])],
        "authors": [author["name"] for author in entry.get("authors", [])],
        "tags": [tag["term"] for tag in entry.get("tags", [])],
        "media": [media["url"] for media in entry.get("media_content", [])],
    }


def assert_read_alike(read, body):
    options = {"sanitize_html": False, "resolve_relative_uris": False}
    headers = {"content-location": URL, "content-type": "application/xml"}
    theirs, ours = feedparser.parse(body, response_headers=headers, **options), read(body, URL)
    assert ours.feed["title"] == theirs.feed["title"]
    assert list(map(what_winnow_reads, ours.entries)) == list(map(what_winnow_reads, theirs.entries))


@given(feeds(RSS, "item", RSS_PARTS) | feeds(ATOM, "entry", ATOM_PARTS))
def test_well_formed_feeds(body):
    assert_read_alike(read_well_formed, body)


@given(feeds(RSS, "item", RSS_PARTS))
def test_ill_formed_feeds(body):
    body = body.replace(b"<channel>", b"<channel><flaw a=b/>")
    assert read_well_formed(body, URL) is None
    assert_read_alike(read_ill_formed, body)
