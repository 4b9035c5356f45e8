"""Feed Properties, the main way to a duplicate filter."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollArea

from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Group, Method, Precision
from reader.model.subscriptions import NEWSFEED, Rank, Source, SourceKind
from tests.support.user import post
from ui.automation.log_window import LogWindow
from ui.text.language import apply_language

WEEK = 7 * 24 * 60  # minutes
BRIDGE = "Harbour bridge opens to traffic after four years of work"
BUDGET = "Parliament passes the budget after a night of debate"


@pytest.fixture
def feeds(stand):
    """The second repeats a story from last week, and the third one from a minute ago."""
    stand.publish(
        "wire", post(BRIDGE, WEEK + 9, link="https://a.example/1"), post(BUDGET, 2, link="https://a.example/2")
    )
    stand.publish("paper", post(BRIDGE, WEEK, link="https://a.example/1?utm_source=paper"))
    stand.publish("blog", post(BUDGET, 1, link="https://a.example/2?utm_source=blog"))
    stand.refresh()


def automation_of(user, source):
    user.click_source(source)
    user.press("Ctrl+I")
    dialog = user.dialog()
    dialog.tabs.setCurrentIndex(dialog.tabs.count() - 1)
    return dialog, dialog.automation


def test_the_switch_alone_hides_the_copies_of_a_fresh_import(launch, feeds, library):
    user = launch()
    dialog, tab = automation_of(user, NEWSFEED)
    user.wait(lambda: tab.editor.preview.summary.text() == "Switched on, it would hide 2 articles.")
    user.click(tab.switch)
    assert tab.editor.preview.summary.text() == "Saving will hide 2 articles."
    user.confirm(dialog)
    [saved] = library.catalog().filters.values()
    assert (saved.method, saved.precision, user.state.counts[NEWSFEED]) == (Method.STORY, Precision.STRICT, 2)

    _, tab = automation_of(user, NEWSFEED)
    user.wait(lambda: tab.editor.preview.summary.text() == "This filter already hides 2 articles.")
    assert not tab.editor.older.isChecked()


@pytest.mark.parametrize(("deletes", "unread"), [(False, 2), (True, 4)])
def test_switching_off_says_what_stays_hidden_and_offers_to_show_it(launch, feeds, library, deletes, unread):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE), True)
    user = launch()
    dialog, tab = automation_of(user, NEWSFEED)
    assert not tab.delete.isVisible()
    user.click(tab.switch)
    user.wait(lambda: tab.editor.preview.summary.text().endswith("2 articles stay hidden."))
    if deletes:
        user.click(tab.delete)
    user.confirm(dialog)
    assert (user.state.counts[NEWSFEED], user.window.status.undo.isVisible()) == (unread, deletes)
    assert [each.enabled for each in library.catalog().filters.values()] == ([] if deletes else [False])


def test_the_menu_leads_straight_to_the_switch(launch, feeds, library):
    user = launch()
    user.click_source(Source(SourceKind.TODAY))
    user.menu("Automate", "Remove duplicates…")
    user.click(user.dialog().automation.switch)
    user.confirm(user.dialog())
    assert [each.source for each in library.catalog().filters.values()] == [NEWSFEED]


def test_saving_untouched_makes_no_filter(launch, feeds, stand, library):
    user = launch()
    user.confirm(automation_of(user, stand.source("blog"))[0])
    assert library.catalog().filters == {}


def test_a_feed_counts_and_logs_its_own_articles_that_another_filter_hides(launch, feeds, stand, library):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE), True)
    user = launch()
    dialog, tab = automation_of(user, stand.source("blog"))
    user.wait(lambda: tab.hidden.total.text() == "1 article is hidden from blog")
    assert (tab.hidden.today.text(), tab.hidden.view_log.text().strip()) == ("Removed today: 1", "View log")
    assert (tab.scope.text().split(" already")[0], tab.edit_covering.isVisible()) == ("“Duplicates in Newsfeed”", True)
    user.wait(lambda: tab.editor.preview.summary.text() == "This filter finds nothing more to hide.")
    assert [line.article.feed_title for line in tab.editor.preview.list.log.lines] == ["wire", "blog"]
    assert tab.others.counts[0].text() == "1"  # of the filter's two
    user.click(tab.hidden.view_log)
    log = dialog.findChild(LogWindow)
    user.wait(lambda: [line.article.feed_title for line in log.list.log.lines] == ["wire", "blog"])
    assert log.which.currentText() == "Hidden from blog"
    user.click_row(log.list, 1)
    user.click(log.release)
    user.wait(lambda: tab.hidden.total.text() == "Nothing is hidden from blog")
    log.close()


def test_a_feed_that_no_filter_covers_offers_one_for_all_feeds(launch, feeds, stand):
    user = launch()
    _, tab = automation_of(user, stand.source("blog"))
    user.click(tab.across)
    user.confirm(user.dialog())
    assert (tab.hidden.total.text(), tab.across.isVisible()) == ("1 article is hidden from blog", False)


def test_the_preview_follows_a_change_to_another_filter(launch, feeds, library):
    library.automation.save_filter(ContentFilter(conditions=Group((Condition(value="budget"),))))
    user = launch()
    _, tab = automation_of(user, NEWSFEED)
    user.wait(lambda: tab.editor.methods[Method.STORY].count == "hides 1")
    user.click(tab.others.menus[0])
    user.choose(QApplication.activePopupWidget(), "Delete")
    user.wait(lambda: tab.editor.methods[Method.STORY].count == "hides 2")


@pytest.mark.parametrize("language", ["en", "cs"])
def test_nothing_moves_or_is_cut_off_whatever_is_chosen(launch, feeds, request, language):
    request.addfinalizer(lambda: apply_language("en"))
    apply_language(language)
    user = launch()
    dialog, tab = automation_of(user, NEWSFEED)
    dialog.resize(1000, 700)  # the test's screen is smaller
    parts, places = (dialog, tab.editor.period, tab.editor.older, tab.editor.preview.list, tab.others), set()
    for control in (tab.switch, *tab.editor.methods.values(), tab.switch):
        user.click(control)
        user.settle()
        places.add(tuple((part.mapToGlobal(part.rect().topLeft()).toTuple(), part.size().toTuple()) for part in parts))
    area = dialog.findChild(QScrollArea)
    assert (len(places), tab.size()) == (1, area.viewport().size())


def test_scrolling_over_a_setting_leaves_it_alone(launch, feeds, stand):
    user = launch()
    user.click_source(stand.source("blog"))
    user.press("Ctrl+I")
    retention, place = user.dialog().settings.choices["retention_days"], QPointF(5, 5)
    no_keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    turn = QWheelEvent(place, place, QPoint(), QPoint(0, -240), *no_keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(retention, turn)
    assert retention.value() is None


def test_preferring_a_feed_shows_its_copy(launch, feeds, stand, library):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE), True)
    user = launch()
    user.click_source(stand.source("blog"))
    user.press("Ctrl+I")
    user.click(user.dialog().settings.rank.buttons[Rank.PREFER])
    user.confirm(user.dialog())
    assert (library.catalog().feeds[stand.feeds["blog"]].rank, user.titles()) == (Rank.PREFER, [BUDGET])
