"""Importing the starred articles of other readers, and exporting ours."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.content import exports
from reader.library import Library
from reader.library.imports import import_export
from reader.messages import WinnowError
from reader.model.articles import Query
from reader.model.automation import Condition, ContentFilter, Group, Rule
from reader.model.changes import Imported
from reader.model.subscriptions import DAY, Subscription
from tests.support import program
from tests.support.library import NOW, Clock
from tests.support.server import item, rss

FEED, LINK, TIME = "https://tides.example/rss", "https://tides.example/1?a=1&b=2", NOW - DAY
STATE = "user/17/state/com.google/"
TEXT = "<p>The water rose.</p><script>alert(1)</script>"


def inoreader(feed=FEED, **changes):
    """Google Reader's own files have this shape too."""
    article = {
        "id": "tag:google.com,2005:reader/item/00000003ba05f2fa",
        "crawlTimeMsec": f"{NOW}000",
        "categories": [STATE + "reading-list", STATE + "read", STATE + "starred", "user/17/label/Sea & sky"],
        "title": "Ebb &amp; flow",
        "published": TIME,
        "updated": 0,
        "canonical": [{"href": LINK}],
        "alternate": [{"href": LINK, "type": "text/html"}],
        "summary": {"direction": "ltr", "content": TEXT},
        "author": "Ann",
        "annotations": [],
        "origin": {"streamId": f"feed/{feed}", "title": "Tides", "htmlUrl": "https://tides.example/"},
    }
    return {"id": "user/-/state/com.google/starred", "items": [article | changes]}


def freshrss(**changes):
    origin = {"streamId": "feed/6", "title": "Tides", "htmlUrl": "https://tides.example/", "feedUrl": FEED}
    [article] = inoreader(origin=origin, summary=None, content={"content": TEXT}, guid="t1")["items"]
    return {"id": "user/ann/state/org.freshrss/starred", "items": [article | changes]}


def old_freshrss():
    [article] = freshrss(id="t1", guid=None)["items"]
    return freshrss(**article | {"origin": article["origin"] | {"streamId": 6}})


def feedly():
    article = {
        "id": "Xne8uW/IUiZhV1EuO2ZMzIrc2Ak6NlhGjboZ+Yk0rJ8=_1523699cbb3:2aa0463:e47a7aef",
        "originId": "t1",
        "title": "Ebb & flow",
        "author": "Ann",
        "published": TIME * 1000,
        "crawled": NOW * 1000,
        "unread": False,
        "alternate": [{"href": LINK, "type": "text/html"}],
        "summary": {"content": "The water…"},
        "content": {"content": TEXT},
        "categories": [{"id": "user/c8/category/Coast", "label": "Coast"}],
        "tags": [
            {"id": "user/c8/tag/global.saved", "label": "Saved For Later"},
            {"id": "user/c8/tag/global.read", "label": ""},
            {"id": "user/c8/tag/5f1c", "label": "Sea & sky"},
        ],
        "origin": {"streamId": f"feed/{FEED}", "title": "Tides", "htmlUrl": "https://tides.example/"},
    }
    return {"id": "user/c8/tag/global.saved", "items": [article]}


def encoded(document):
    return document if isinstance(document, bytes) else json.dumps(document).encode()


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), encoded(content))
    return data.getvalue()


def opml(url=FEED, folder="Coast"):
    return f'<opml><body><outline text="{folder}"><outline xmlUrl="{url}"/></outline></body></opml>'.encode()


def bring(library, document):
    return import_export(library, encoded(document))


def articles(library, search=""):
    return library.articles.page(Query(None, search))


def whole(library):
    details = (library.details.of(article.id) for article in articles(library))
    return [(each.article._replace(id=0, feed_id=0), each.content, each.full_html) for each in details]


@pytest.mark.parametrize(
    "document",
    [inoreader(), freshrss(), old_freshrss(), feedly(), feedly()["items"], json.dumps(feedly()).encode("utf-16")],
    ids=["Inoreader", "FreshRSS", "older FreshRSS", "Feedly", "Feedly's bare list", "UTF-16"],
)
def test_each_dialect_brings_the_article_once_with_its_text_and_tags(library, document):
    assert bring(library, document).articles == Imported(1, 0)
    assert bring(library, document).articles == Imported(0, 1)
    [article] = articles(library, "water")
    assert (article.title, article.url, article.time, article.author) == ("Ebb & flow", LINK, TIME, "Ann")
    assert (article.starred, article.read, article.tags) == (True, True, ("Sea & sky",))
    assert (article.feed_title, article.feed_url, library.catalog().feeds) == ("Tides", FEED, {})
    assert library.details.of(article.id).content.html == "<p>The water rose.</p>"


def test_imported_articles_stay_for_good_and_pass_no_filter_or_rule(library, clock):
    conditions = Group((Condition(value="water"),))
    library.automation.save_filter(ContentFilter(conditions=conditions))
    library.automation.save_rule(Rule(conditions=conditions, tag="ruled"))
    bring(library, inoreader())
    for _ in range(3):
        library.fetching.refresh()
        library.upkeep.tidy()
        clock.now += 30 * DAY
    assert [article.tags for article in articles(library)] == [("Sea & sky",)]


@pytest.mark.parametrize("order", ["import, refresh", "refresh, import", "import, subscribe"])
@pytest.mark.parametrize(
    "change", [{}, {"published": NOW - 60}, {"title": "Ebb and flow"}, {"alternate": [], "canonical": []}], ids=str
)
def test_an_article_that_the_feed_still_lists_is_not_doubled(library, server, order, change):
    listed = (item("Ebb & flow", LINK, "t1", TIME, "The water…"), item("Other", LINK + "3", "t2", TIME - DAY, "Other"))
    url = server.put("/rss", rss(*listed))
    if order == "import, subscribe":
        bring(library, inoreader(url, **change))
    library.subscriptions.add(Subscription(url))
    if order == "refresh, import":
        library.fetching.refresh()
    for _ in range(2):
        bring(library, inoreader(url, **change))
        library.fetching.refresh()
    assert [(article.starred, article.tags) for article in articles(library)] == [(True, ("Sea & sky",)), (False, ())]
    assert [article.starred for article in articles(library, "rose")] == [True]


def test_articles_that_share_a_link_and_title_stay_apart(library):
    days = [inoreader(published=TIME - n * DAY, summary={"content": f"Day {n}"})["items"][0] for n in range(3)]
    assert bring(library, inoreader() | {"items": days[:2]}).articles == Imported(2, 0)
    assert bring(library, inoreader() | {"items": days * 2}).articles == Imported(1, 2)


def test_an_import_brings_back_an_article_that_left_with_its_feed(library, stand):
    feed = stand.publish("a", item("Ebb & flow", LINK, "t1", TIME))
    stand.refresh()
    library.removal.remove([feed])
    assert bring(library, inoreader(stand.server.url("/a"))).articles == Imported(0, 1)
    assert stand.titles() == ["Ebb & flow"]


def test_a_zip_brings_feeds_and_articles_and_folders_do_not_become_tags(library):
    starred = inoreader(categories=[STATE + "starred", "user/17/label/Coast", "user/17/label/Sea"])
    labelled = inoreader(categories=[]) | {"id": "user/17/label/Later"}
    archive = zipped(subscriptions_xml=opml(), starred_json=starred, Later_json=labelled, followers_json=[{"a": 1}])
    assert bring(library, archive) == (Imported(1, 0), Imported(1, 0))
    assert bring(library, archive) == (Imported(0, 1), Imported(0, 1))
    [article], [feed] = articles(library), library.catalog().feeds.values()
    assert (article.feed_id, article.tags) == (feed.id, ("Later", "Sea"))


def test_a_labelled_article_in_freshrss_is_not_starred(library):
    bring(library, freshrss(categories=[STATE + "unread", "user/-/label/Later", "a publisher's category"]))
    assert [(each.starred, each.read, each.tags) for each in articles(library)] == [(False, False, ("Later",))]


@pytest.mark.parametrize(
    "annotations",
    [[{"text": "water", "note": "How <high>?"}], [{"highlight": {"text": "water"}}, {"comment": "How <high>?"}]],
    ids=["Inoreader", "Feedly"],
)
def test_highlights_and_notes_follow_the_text(library, annotations):
    bring(library, inoreader(annotations=annotations))
    assert library.details.of(1).content.text == "The water rose. water ✎ How <high>?"


def test_what_google_reader_had_locked_as_read_is_read(library):
    bring(library, inoreader(categories=[STATE + "reading-list"], isReadStateLocked=True))
    assert [(each.starred, each.read) for each in articles(library)] == [(True, True)]


def test_what_cannot_be_read_is_named_and_the_rest_is_imported(library):
    good = inoreader(origin=None)
    good["items"] += [7, {"categories": [STATE + "starred"]}]
    result = bring(library, zipped(starred_json=good, more_json=b'{"items": [{'))
    assert result.articles.added == 1 and [str(message)[:26] for message in result.skipped] == [
        "starred.json: Item 2 is no",
        "starred.json: Item 3 has n",
        "more.json: Line 1 of the f",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (encoded(inoreader())[:-9], "Line 1 of the file is not valid JSON"),
        (b'{"items": [{"title": "\xe9"}]}', "not UTF-8"),
        (b'{"items": []}', "no starred"),
        (b'{"winnow": 1}', "filters and rules"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\x89PNG", "not an OPML"),
        (zipped(starred_json=inoreader())[:-30], "damaged or cut off"),
        (zipped(photo_png=b""), "holds no OPML"),
        (zipped(starred_json=b" " * (2 << 20)), "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_sentence_and_changes_nothing(library, monkeypatch, data, cause):
    monkeypatch.setattr(exports, "EXPORT_BYTES", 1 << 20)
    with pytest.raises(WinnowError, match=cause):
        bring(library, data)
    assert articles(library) == []


def test_kept_articles_go_round_through_the_command_line(library, stand, tmp_path):
    extra = '<enclosure url="https://a.example/1.mp3" type="audio/mpeg" length="9"/><comments>https://a.example/c</comments>'
    stand.publish(
        "a",
        item("Use <b> & <script>", LINK, "1", TIME, '<p>Žluť <img src="https://a.example/p.png"></p>', extra),
        item(None, None, "2", TIME - 1, "No title, no link"),
        item("Not kept", None, "3", TIME - 2),
    )
    stand.refresh()
    first, second, _ = (article.id for article in articles(library))
    library.articles.set_starred([first], True)
    library.articles.set_tagged([second], "a/b & c", True)
    library.articles.set_read([second], True)
    file = tmp_path / "kept.json"
    assert program.run(library.directory, "export", "--kept", file).returncode == 0
    assert program.run(library.directory, "import", file).stdout == "Articles: 0 added, 2 already there.\n"
    assert program.run(tmp_path / "other", "import", file).stdout == "Articles: 2 added.\n"
    with Library(tmp_path / "other") as other:
        assert whole(other) == whole(library)[:2]
        assert other.kept.export() == file.read_bytes()


def test_an_export_of_nothing_imports_as_nothing(library):
    assert bring(library, library.kept.export()).articles == Imported(0, 0)


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=8) | st.sampled_from([LINK, TEXT, "user/1/label/x", "\ud800", "&#0;"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["href", "content", "title"]), inner),
    max_leaves=4,
)


@settings(max_examples=40)
@given(st.lists(st.dictionaries(st.sampled_from([*inoreader()["items"][0], "enclosure"]), VALUES), max_size=4))
def test_whatever_the_fields_hold_a_second_import_adds_nothing_and_the_export_is_whole(tmp_path_factory, changes):
    document = inoreader()
    document["items"] += [document["items"][0] | change for change in changes]
    with Library(tmp_path_factory.mktemp("a"), Clock()) as one, Library(tmp_path_factory.mktemp("b"), Clock()) as two:
        added = bring(one, document).articles.added
        assert bring(one, document).articles.added == 0
        assert bring(two, one.kept.export()).articles.added == added == len(articles(one))


def test_a_feeds_password_is_taken_out_of_the_links_that_another_reader_resolved_with_it(library):
    site = "https://ann:s%2Fcret@tides.example"
    links = {"alternate": [{"href": f"{site}/1"}], "enclosure": [{"href": f"{site}/1.mp3"}]}
    file = inoreader(f"{site}/rss", summary={"content": f'<p>A <img src="{site}/1.png"></p>'}, **links)
    file["items"][0]["origin"]["title"] = f"{site}/rss"
    import_export(library, json.dumps(file).encode())
    exported = library.kept.export()
    assert b"cret" not in exported and b"https://tides.example/1.mp3" in exported
