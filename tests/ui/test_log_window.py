"""Reading the log, and correcting filters from it."""

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from reader.model.automation import DuplicateFilter, Method
from tests.support.user import post
from ui.automation.log_window import MUTED_STORIES


def lines(log):
    return [(line.article.feed_title, line.is_original) for line in log.list.log.lines]


@pytest.fixture
def user(launch, stand, library):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    stand.publish("stub", post("Bridge opens", 20, "Subscribe to read"))
    stand.publish("blog", post("Bridge opens", 10, "The whole report"))
    stand.refresh()
    user = launch()
    user.press("Ctrl+L")
    return user


def test_show_this_one_instead_swaps_a_group_and_can_be_undone(user, stand):
    log = user.window.log
    user.click_row(log.list, 0)
    assert not log.show_instead.isEnabled()
    user.click_row(log.list, 1)
    user.click(log.show_instead)
    user.settle()
    assert (lines(log), [a.feed_title for a in stand.articles()]) == ([("blog", True), ("stub", False)], ["blog"])
    user.click(log.undo)
    user.settle()
    assert (lines(log), log.undo.isVisible()) == ([("stub", True), ("blog", False)], False)


def test_not_a_duplicate_from_the_context_menu_can_be_undone(user, stand):
    log = user.window.log
    user.click_row(log.list, 1)
    log.list.customContextMenuRequested.emit(log.list.visualRect(log.list.currentIndex()).center())
    user.choose(QApplication.activePopupWidget(), "Not a duplicate")
    user.settle()
    assert (lines(log), len(stand.articles())) == ([], 2)
    user.click(log.undo)
    user.settle()
    assert len(stand.articles()) == 1


def test_preferring_a_feed_from_the_log_shows_its_copy(user, stand):
    log = user.window.log
    user.click_row(log.list, 1)
    user.choose(log.ranks, "Prefer blog")
    user.settle()
    assert (lines(log), [a.feed_title for a in stand.articles()]) == ([("blog", True), ("stub", False)], ["blog"])
    log.ranks.popup(log.geometry().center())
    assert [action.text() for action in log.ranks.actions() if action.isChecked()] == ["Prefer blog"]
    log.ranks.close()


def test_the_highlighting_is_explained_and_a_group_takes_two_lines(user):
    log = user.window.log
    assert "Words that the other title lacks" in [each.text() for each in log.findChildren(QLabel) if each.isVisible()]
    assert log.list.rowHeight(0) + log.list.rowHeight(1) < 4 * log.fontMetrics().height()


def test_articles_that_arrived_read_in_a_muted_story_are_listed(launch, stand, library):
    text = "Rescuers searched the wreck of the ferry Aurelia, which sank off Port Calder on Monday with 40 aboard."
    stand.publish("one", post("Ferry Aurelia sinks off Port Calder", 30, text, "https://one.example/1"))
    stand.refresh()
    library.stories.set_muted([stand.articles()[0].id], True)
    stand.publish("two", post("Ferry Aurelia sinks off Port Calder, 40 aboard", 9, text, "https://two.example/1"))
    stand.refresh()
    user = launch()
    user.press("Ctrl+L")
    log = user.window.log
    log.which.choose(MUTED_STORIES)
    user.wait(lambda: lines(log) == [("one", True), ("two", False)])
    user.click_row(log.list, 1)
    assert not log.release.isVisible()
    user.click(log.unmute)
    user.settle()
    assert not library.stories.of_article(stand.articles()[0].id).muted
