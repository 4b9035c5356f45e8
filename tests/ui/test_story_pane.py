"""The article pane of an open story, and the user's word on an article's copies and newer version."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from reader.model.automation import DuplicateFilter, Method
from tests.support.pane import click_words
from tests.support.user import post
from ui.article_view.timeline_rows import Kind

REPORT, REACTION, COST = "Ferry sinks off Harwick", "Mayor promises an inquiry", "What the wreck will cost"


@pytest.fixture
def open_story(launch, stand, library):
    def open_story(*others):
        library.automation.save_filter(DuplicateFilter(name="Once", method=Method.TITLE))
        stand.publish("one", post(REPORT, 50), post(COST, 10), *others)
        stand.publish("two", post(REPORT, 40, link="https://two.example/1"), post(REACTION, 30))
        stand.refresh()
        library.stories.merge([article.id for article in stand.articles()])
        user = launch()
        user.press("J")
        return user

    return open_story


def timeline(user):
    rows = user.window.article.reader.timeline.list.entries.rows
    return [(row.kind, row.text) for row in rows if row.kind is not Kind.DAY]


def rect_of(user, kind, title):
    view = user.window.article.reader.timeline.list
    [number] = [n for n, row in enumerate(view.entries.rows) if (row.kind, row.text) == (kind, title)]
    return view.visualRect(view.entries.index(number))


def test_the_headlines_are_in_view_newest_first_with_copies_under_their_article(open_story):
    user = open_story()
    view = user.window.article.reader.timeline.list
    assert timeline(user) == [
        (Kind.ARTICLE, COST),
        (Kind.ARTICLE, REACTION),
        (Kind.ARTICLE, REPORT),
        (Kind.COPY, REPORT),
    ]
    assert view.isVisible() and view.verticalScrollBar().maximum() == 0
    assert user.window.article.reader.timeline.summary.text().startswith("4 articles")
    for kind, title in timeline(user):
        user.click(view.viewport(), rect_of(user, kind, title).center())
        user.settle()
        assert (user.reading(), user.window.article.detail.article.hidden) == (title, kind is Kind.COPY)


def test_a_long_story_scrolls_on_its_own(open_story):
    pane = open_story(*(post(f"Update {n}", 11 + n) for n in range(150))).window.article
    assert (
        pane.reader.timeline.list.verticalScrollBar().maximum()
        > 0
        == pane.reader.timeline.list.verticalScrollBar().value()
    )
    assert pane.reader.browser.height() > pane.reader.timeline.height() > 200


def test_an_entry_leaves_the_story_until_that_is_undone(open_story):
    user = open_story()
    view = user.window.article.reader.timeline.list
    leaving = next(title for title in (COST, REACTION) if title != user.reading())
    user.click(view.viewport(), view.delegate.button_in(rect_of(user, Kind.ARTICLE, leaving)).center())
    user.settle()
    assert (Kind.ARTICLE, leaving) not in timeline(user) and leaving in user.titles()
    user.press("Ctrl+Z")
    assert (Kind.ARTICLE, leaving) in timeline(user) and len(user.titles()) == 1


def test_a_copy_is_corrected_from_the_timeline(open_story, stand):
    user = open_story()
    view, point = user.window.article.reader.timeline.list.viewport(), rect_of(user, Kind.COPY, REPORT).center()
    QApplication.sendEvent(view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.mapToGlobal(point)))
    user.choose(QApplication.activePopupWidget(), "Not a duplicate")
    user.settle()
    assert stand.hidden() == {} and (Kind.COPY, REPORT) not in timeline(user)


def test_only_what_arrived_since_the_story_was_read_is_new(launch, stand, library):
    stand.publish("one", post(REPORT, 50), post(REACTION, 30), post(COST, 10))
    stand.refresh()
    library.stories.merge([1, 2, 3])
    library.articles.set_read([stand.id_of(REPORT), stand.id_of(REACTION)], True)
    user = launch()
    user.press("J")
    assert [row.text for row in user.window.article.reader.timeline.list.entries.rows if row.is_new] == [COST]


@pytest.fixture
def with_copy(launch, stand, library):
    library.automation.save_filter(DuplicateFilter(name="Once", method=Method.TITLE))
    stand.publish("stub", post(REPORT, 50, "Subscribe to read"))
    stand.publish("blog", post(REPORT, 40, "The whole report", "https://blog.example/1"))
    stand.refresh()
    user = launch()
    user.press("J")
    return user


@pytest.mark.parametrize(
    ("choice", "feeds", "text"),
    [("Not a duplicate", ["stub", "blog"], "Subscribe"), ("Show this one instead", ["blog"], "The whole report")],
)
def test_the_list_of_copies_takes_corrections_that_can_be_undone(with_copy, stand, choice, feeds, text):
    user = with_copy
    assert "1 copy filtered" in user.page() and not user.window.article.reader.timeline.isVisible()
    click_words(user, choice)
    assert [article.feed_title for article in stand.articles()] == feeds and text in user.page()
    assert [(article.id, article.read) for article in user.list.selected()][-1] == (user.list.articles.open_id, True)
    user.press("Ctrl+Z")
    user.settle()
    assert [article.feed_title for article in stand.articles()] == ["stub"] and "Subscribe" in user.page()
    assert [article.feed_title for article in user.list.selected()] == ["stub"]


def test_the_copy_that_a_search_found_is_listed_first_and_marked(launch, stand, library):
    library.automation.save_filter(DuplicateFilter(name="Once", method=Method.TITLE))
    for age, feed in enumerate("zedcba", 10):
        stand.publish(feed, post(REPORT, age, "Captain arrested" if feed == "z" else "", f"https://{feed}.example/1"))
    stand.refresh()
    user = launch()
    user.type(user.window.middle.search, "captain arrested")
    user.wait(lambda: user.list.articles.rows and user.list.articles.rows[0].article.matched_copy)
    user.click_row(user.list, 0)
    user.settle()
    assert f"Matches the search  {REPORT}\nz · Not a duplicate" in user.page()


def test_the_newer_version_of_a_kept_article_is_offered(launch, stand):
    def publish(text):
        stand.publish("one", post(REPORT, 10, text, "https://one.example/1").replace(f"{REPORT} {text}", "1"))
        stand.refresh()

    publish("Three are missing.")
    user = launch()
    user.press("J", "S")
    publish("All were rescued.")
    user.settle()
    assert "Three are missing" in user.page()
    click_words(user, "Show the newer version")
    assert "All were rescued" in user.page() and stand.titles(search="rescued") == []
    click_words(user, "Keep this version instead")
    assert "All were rescued" in user.page() and "version" not in user.page()
    assert stand.titles(search="rescued") == [REPORT]
    user.press("Ctrl+Z")
    assert "Three are missing" in user.page() and "Show the newer version" in user.page()
    assert (stand.titles(search="missing"), stand.titles(search="rescued")) == ([REPORT], [])


def test_a_tag_is_typed_in_the_pane(with_copy, stand):
    user, pane = with_copy, with_copy.window.article
    user.click(pane.reader.tags)
    user.type(pane.reader.tag_popup.field, "Ships")
    user.qtbot.keyClick(pane.reader.tag_popup.field, Qt.Key.Key_Return)
    user.settle()
    assert stand.articles()[0].tags == ("Ships",) and "#Ships" in user.page()
