"""What an item's title, link, text and attachments become, as publishers really write them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reader.content.formats import items as building
from reader.content.pages import page_text
from reader.content.parse import parse_feed
from tests.support.server import item, rss

URL = "https://site.example/feed"


def only_item(body, charset=""):
    (entry,) = parse_feed(body, URL, charset).entries
    return entry.item


def atom(entry):
    head = '<feed xmlns="http://www.w3.org/2005/Atom"><author><name>Desk</name></author>'
    return only_item(f"{head}<entry>{entry}</entry></feed>".encode())


@pytest.mark.parametrize(
    "written",
    [
        "<div>One Two</div>",
        "<div><div>One</div><div>Two</div></div>",
        '<img src="https://site.example/new.png"> One Two',
        '<div class="x">\n <p><b><i>One</i></b> Two</p> </div>',
        "<p>One</p><p>Two</p>",
        "&lt;h2&gt;One Two&lt;/h2&gt;",
        *(f"One{tag}Two" for tag in ("<br/>", "<BR>", " <br /> ", "<br><br>", "</br>", " <br>")),
        "One Two<br>",
    ],
)
def test_layout_tags_are_not_shown_in_a_title(written):
    assert only_item(rss(item(written))).title == "One Two"


@pytest.mark.parametrize(
    "title",
    [
        "Use <b> & <script> tags",
        "Use <br/> for poems",
        "The <br> Element",
        "<br>, <hr> or <p>?",
        "Stop using <br>",
        "<div> and </div>",
        "Why <div>soup</div> is bad",
        "<script>alert(1)</script>",
    ],
)
def test_a_title_about_tags_keeps_them(title):
    assert only_item(rss(item(title))).title == title


@pytest.mark.parametrize(
    "link",
    [
        '<link uri="at://did:plc:abc/post/1">https://site.example/post</link>',
        '<link href="at://did:plc:abc/post/1">/post</link>',
        '<link url="https://other.example/">https://site.example/post</link>',
        '<link href="https://site.example/post">Read on</link>',
    ],
)
@pytest.mark.parametrize("flaw", ["", "<b x=1>"])
def test_a_link_with_other_names_for_its_post(link, flaw):
    assert only_item(rss(item("A", extra=link + flaw))).url == "https://site.example/post"


@pytest.mark.parametrize(
    ("label", "codec", "title"),
    [
        ("windows-874", "cp874", "ข่าววันนี้"),
        ("big5", "cp950", "今日新聞€"),
        ("Big5-HKSCS", "big5hkscs", "今日嘅新聞"),
        ("Windows-31J", "cp932", "今日の①ニュース"),
        ("x-sjis", "cp932", "今日の①ニュース"),
        ("ISO-2022-JP", "iso2022_jp", "今日のニュース"),
        ("x-gbk", "gbk", "今日新闻镕"),
        ("gb2312", "gbk", "今日新闻镕"),
        ("ks_c_5601-1987", "cp949", "오늘의 똠 뉴스"),
        ("x-mac-cyrillic", "mac_cyrillic", "Новости дня"),
        ("iso-8859-8-i", "iso8859_8", "חדשות"),
        ("cp852", "cp852", "Příliš žluťoučký"),
        ("iso-8859-1", "cp1252", "“Déjà” €"),
        ("iso-8859-1", "utf-8", "Příliš"),
        ("utf-8", "cp1252", "Déjà mangé"),
        ("zlib", "cp1252", "Déjà mangé"),
    ],
)
def test_labels_that_browsers_know(label, codec, title):
    plain = f"<rss><channel>{item(title)}</channel></rss>"
    assert only_item(plain.encode(codec), label).title == title
    for header in ("", "utf-8", "iso-8859-1"):
        assert only_item(f'<?xml version="1.0" encoding="{label}"?>{plain}'.encode(codec), header).title == title
    for declaration in (f'<meta charset="{label}">', f'<META content="text/html; charset={label}">'):
        assert page_text(f"{declaration}{title}".encode(codec), "") == declaration + title


@pytest.mark.parametrize(
    ("codec", "title", "bad"),
    [("gbk", "今日新闻", b"\xff"), ("gbk", "今日新闻", b"\xd0"), ("cp1251", "Новости", b"\x98")],
)
def test_one_bad_byte_costs_one_character(codec, title, bad):
    body = rss(item(title + "#", text=title)).decode().replace("utf-8", codec).encode(codec).replace(b"#", bad)
    assert (only_item(body).title, only_item(body).text) == (title + "\ufffd", title)


@pytest.mark.parametrize("name", ["content", "summary"])
@pytest.mark.parametrize(
    ("markup", "html"),
    [
        ("<details><summary>More</summary>Text</details>", "<details><summary>More</summary>Text</details>"),
        ("a<br/>b &lt; c", "a<br>b &lt; c"),
        ('<h:p xmlns:h="http://www.w3.org/1999/xhtml">a<h:br/>b</h:p>', "<p>a<br>b</p>"),
        ('<p>a<source/><link href="y"/> b</p>', "<p>a b</p>"),
    ],
)
def test_xhtml_is_never_taken_for_the_feeds_own_elements(name, markup, html):
    wrapped = f'<{name} type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{markup}</div></{name}>'
    found = atom(f'{wrapped}<title>Own</title><link href="/own"/>')
    assert (found.title, found.url, found.html) == ("Own", "https://site.example/own", html)


@pytest.mark.parametrize("label", [' type="text"', ""])
@pytest.mark.parametrize("text", ["End it with </div> or a<b", "Write <b>bold</b> like this", "I </3 you"])
def test_plain_text_may_mention_end_tags(label, text):
    assert atom(f"<content{label}>{text.replace('<', '&lt;')}</content>").text == text


def test_html_that_is_called_text_is_still_html():
    assert atom('<content type="text">&lt;p>One&lt;/p></content>').html == "<p>One</p>"


def test_a_copied_entry_has_the_author_of_its_source():
    source = '<source><title>Other</title><link href="/other"/><author><name>Ann</name></author></source>'
    found = atom(f"{source}<title>Own</title>")
    assert (found.title, found.url, found.author) == ("Own", "", "Ann")
    assert atom(f"{source}<title>Own</title><author><name>Bob</name></author>").author == "Bob"


TEASER = "A much longer teaser than anything that follows it in this item"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("better", "worse", "text"),
    [
        ("<content:encoded>Short</content:encoded>", f"<description>{TEASER}</description>", "Short"),
        ("<content:encoded>Short</content:encoded>", f"<itunes:summary>{TEASER}</itunes:summary>", "Short"),
        ('<content:encoded>&lt;img src="/1.png"></content:encoded>', f"<description>{TEASER}</description>", ""),
        ("<description>Short</description>", f"<itunes:summary>{TEASER}</itunes:summary>", "Short"),
        (f"<itunes:summary>{TEASER}</itunes:summary>", "<description>A much longer…</description>", TEASER),
        ("<description>Short</description>", "<content:encoded>&lt;p> &lt;/p></content:encoded>", "Short"),
    ],
)
def test_the_content_comes_before_any_summary(better, worse, text, order):
    assert only_item(rss(item("A", extra="".join([better, worse][::order])))).text == text


def test_the_page_of_comments():
    counted = "<slash:comments>4</slash:comments><comments>/talk</comments>"
    assert only_item(rss(item("A", extra=counted))).comments == "https://site.example/talk"
    replies = '<link rel="replies" type="application/atom+xml" href="/talk.xml"/><link rel="replies" href="/talk"/>'
    assert atom(f"<title>A</title>{replies}").comments == "https://site.example/talk"


@pytest.mark.parametrize(
    "form",
    [
        '<media:group><media:content url="/s.jpg" width="75"/><media:content url="{}" width="1024"/></media:group>',
        '<media:content url="{}" width="1024"/><media:content url="/a.jpg?w=75" width="75"/>',
    ],
)
def test_a_picture_in_several_sizes_is_one_picture(form):
    found = only_item(rss(item("A", extra=form.format("/a.jpg?w=1024") + '<media:content url="/other.jpg"/>')))
    assert [file.url.rpartition("/")[2] for file in found.enclosures] == ["a.jpg?w=1024", "other.jpg"]


@pytest.mark.parametrize(("written", "seconds"), [("3723", 3723), ("62:03", 3723), ("1:02:03.5", 3723), ("long", 0)])
def test_durations(written, seconds):
    assert only_item(rss(item("A", extra=f"<itunes:duration>{written}</itunes:duration>"))).duration == seconds


def test_a_very_large_feed_gives_the_same_entries_in_portions(monkeypatch):
    old = [item(f"Old {n}", text="x" * 50) for n in range(3)]
    body = rss(*(item(f"New {n % 8}", text="x" * 50) for n in range(10)), *old)
    memo = parse_feed(rss(*old), URL).memo
    whole = parse_feed(body, URL, memo=memo)
    monkeypatch.setattr(building, "_PORTION_CHARACTERS", 250)
    portions = list(parse_feed(body, URL, memo=memo).portions())
    assert max(map(len, portions)) <= 4
    assert sorted(pair for portion in portions for pair in portion.items()) == list(enumerate(whole.entries))


@pytest.mark.parametrize(
    "element", ['<i:duration xmlns:i="{}">1:02</i:duration>', '<duration xmlns="{}">62</duration>']
)
def test_a_namespace_may_be_declared_on_the_element_that_uses_it(element):
    assert only_item(rss(item("A", extra=element.format("http://www.itunes.com/dtds/podcast-1.0.dtd")))).duration == 62


@given(st.lists(st.text('[]{}",:\\žitems', min_size=1), max_size=3), st.sampled_from([None, 2]))
def test_brackets_in_a_json_feeds_texts_end_no_item(titles, indent):
    entries = [{"id": n, "title": title, "tags": [{"items": []}]} for n, title in enumerate(titles)]
    feed = {"_extension": {"items": [{"title": "No"}]}, "items": [*entries, None, [{"title": "No"}]], "title": "Last"}
    parsed = parse_feed(json.dumps(feed, indent=indent).encode(), "https://site.example/feed")
    assert (parsed.title, [entry.item.title for entry in parsed.entries]) == ("Last", titles)
