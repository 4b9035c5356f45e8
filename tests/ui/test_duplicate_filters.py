"""The main job, clicked through."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QListWidget, QPushButton

from reader.model.automation import DuplicateFilter, Method, Precision
from reader.model.subscriptions import NEWSFEED
from tests.support.pane import click_words
from tests.support.server import rss
from tests.support.user import post
from ui.automation.log_list import differing
from ui.automation.log_window import LogWindow

ORIGINAL = "Harbour bridge opens to traffic after four years of work"
COPY = "Harbour bridge opens to traffic after four years of delays"


def logged(log):
    return [(line.is_original, line.article.title, line.reason) for line in log.list.log.lines]


LOG = [(True, ORIGINAL, ""), (False, COPY, "9 of 10 words shared")]


@pytest.fixture
def copies(stand):
    stand.publish("one", post(ORIGINAL, 30, link="https://one.example/bridge"), folder=("News",))
    stand.publish("two", post(COPY, 20, "Other words", "https://two.example/bridge"), folder=("News",))
    stand.refresh()


@pytest.fixture
def filtered(copies, library):
    library.automation.save_filter(DuplicateFilter(method=Method.SIMILAR))


def test_import_refresh_filter_in_feed_properties_and_open_the_log(launch, server, chosen_file):
    url = server.put("/feed", rss(post(COPY, 20), post(ORIGINAL, 30), title="Wire"))
    chosen_file.write_text(f'<opml><body><outline text="News"><outline xmlUrl="{url}"/></outline></body></opml>')
    user = launch()
    window = user.window
    user.click(next(b for b in window.welcome.findChildren(QPushButton) if b.text() == "Import OPML"))
    user.wait(lambda: user.titles() == [COPY, ORIGINAL] and window.status.summary.text() == "2 new")

    user.click_source(user.state.catalog.feeds[1].source)
    user.menu("Feeds", "Properties…")
    dialog = user.dialog()
    user.click(dialog.tabs.tabBar(), dialog.tabs.tabBar().tabRect(1).center())
    tab = dialog.automation
    user.click(tab.switch)
    user.click(tab.editor.methods[Method.SIMILAR])
    user.wait(lambda: tab.editor.preview.summary.text() == "Saving will hide 1 article.")
    user.wait(lambda: tab.editor.methods[Method.URL].count == "hides 0")
    assert (tab.editor.methods[Method.SIMILAR].count, user.titles()) == ("hides 1", [COPY, ORIGINAL])
    user.confirm(dialog)
    assert [(row.title, row.article.copies) for row in user.list.articles.rows] == [(ORIGINAL, 1)]

    user.press("Ctrl+I")
    dialog = user.dialog()
    dialog.tabs.setCurrentIndex(1)
    user.wait(lambda: dialog.automation.hidden.today.text() == "Removed today: 1")
    user.click(dialog.automation.hidden.view_log)
    log = dialog.findChild(LogWindow)
    user.wait(lambda: logged(log) == LOG)
    log.close()
    dialog.reject()

    user.press("Ctrl+L")
    server.put("/feed", rss(post(ORIGINAL + "!", 5), post("Something else", 1), title="Wire"))
    user.press("R")
    assert window.status.summary.text() == "1 new, 1 duplicate removed"
    assert len(logged(window.log)) == 3
    window.log.close()
    user.click(window.status.summary)
    assert window.log.isVisible() and window.log.today.value()


def test_the_filters_page_creates_edits_switches_and_deletes(launch, copies):
    user = launch()
    user.menu("Automate", "Filters")
    page = user.window.automate
    user.choose(page.new_filter.menu(), "Duplicate filter…")
    dialog = user.dialog()
    user.type(dialog.name, "Copies")
    user.click(dialog.editor.methods[Method.SIMILAR])
    user.confirm(dialog)
    table = page.filters
    assert [table.table.item(0, n).text() for n in range(4)] == [
        "Copies",
        "Newsfeed",
        "Near-identical titles, strict",
        "1 day",
    ]
    assert table.counts[0].text() == "1"
    user.click(table.counts[0])
    user.wait(lambda: logged(user.window.log) == LOG)
    user.window.log.close()

    user.click(table.switches[0])
    user.settle()
    assert not user.state.catalog.filters[1].enabled
    user.click(table.menus[0])
    user.choose(QApplication.activePopupWidget(), "Edit filter")
    dialog = user.dialog()
    user.click(dialog.editor.precision.buttons[Precision.LOOSE])
    user.click(dialog.editor.exceptions)
    listing = user.dialog().findChild(QListWidget)
    user.click(listing.viewport(), listing.visualItemRect(listing.item(1)).adjusted(12, 10, 0, 0).topLeft())
    user.confirm(user.dialog())
    user.wait(lambda: dialog.editor.preview.summary.text() == "1 hidden article will come back.")
    dialog.reject()

    user.click(table.menus[0])
    user.choose(QApplication.activePopupWidget(), "Delete")
    user.settle()
    assert (table.empty.isVisible(), user.state.counts[NEWSFEED]) == (True, 2)
    user.press("Ctrl+Z")
    assert (len(table.rows), user.state.counts[NEWSFEED]) == (1, 1)


def test_the_log_opens_from_the_tree_searches_and_releases(launch, filtered, qtmodeltester, chosen_file, opened_links):
    user = launch()
    tree = user.window.tree
    item = tree.item_of(NEWSFEED)
    user.click(tree.viewport(), tree.delegate.rects(tree.visualItemRect(item), tree.row_of(item)).filter.center())
    log = user.window.log
    user.wait(lambda: logged(log) == LOG)
    qtmodeltester.check(log.list.log)
    user.type(log.search, "tunnel")
    user.wait(log.empty.isVisible)
    user.type(log.search, "dela")
    user.wait(lambda: logged(log) == LOG)
    user.click(log.export)
    user.wait(lambda: chosen_file.exists() and COPY in chosen_file.read_text(encoding="utf-8"))
    for number, title in enumerate([ORIGINAL, COPY]):
        user.click_row(log.list, number)
        user.wait(lambda title=title: log.article.detail and log.article.detail.article.title == title)
        user.click(log.article.reader.open)
        assert log.release.isEnabled() == (title == COPY)
    assert opened_links == ["https://one.example/bridge", "https://two.example/bridge"]
    user.click(log.release)
    user.settle()
    assert (logged(log), user.state.counts[NEWSFEED]) == ([], 2)


def test_the_reading_keys_work_in_the_log(launch, filtered):
    user = launch()
    user.press("Ctrl+L")
    log = user.window.log
    user.wait(log.isActiveWindow)
    for key in "jjs":
        user.qtbot.keyClick(log.list, key)
        user.settle()
    assert [article.title for article in user.list.articles.rows if article.starred] == [COPY]


def test_an_original_lists_its_copies_and_opens_them(launch, filtered, stand):
    user = launch()
    user.click_row(user.list, 0)
    user.wait(lambda: "1 copy filtered" in user.page())
    click_words(user, "years of delays")
    user.wait(lambda: user.reading() == COPY)
    assert "Back to the original" in user.page()
    user.press("S")
    assert [(article.title, article.starred) for article in stand.articles()] == [(ORIGINAL, False), (COPY, True)]


def test_properties_list_the_filters_that_cover_a_feed(launch, filtered, library, stand):
    for source in (stand.folder("News"), stand.source("two")):
        library.automation.save_filter(DuplicateFilter(source=source))
    user = launch()
    user.click_source(stand.source("one"))
    user.press("Ctrl+I")
    tab = user.dialog().automation
    assert ([each.source for each in tab.others.rows], tab.switch.isChecked()) == (
        [NEWSFEED, stand.folder("News")],
        False,
    )
    properties = user.dialog()
    tab.others.table.setCurrentCell(0, 0)
    user.qtbot.keyClick(tab.others.table, Qt.Key.Key_Return)
    user.settle()
    assert user.dialog().windowTitle() == "Edit filter"
    user.dialog().reject()
    user.confirm(properties)
    assert len(library.catalog().filters) == 3


def test_a_banner_offers_a_first_filter_until_dismissed(launch, stand):
    stand.publish("one", post(ORIGINAL, 30, link="https://one.example/bridge"))
    stand.publish("two", post(ORIGINAL, 20, link="https://one.example/bridge?utm_source=two"))
    user = launch()
    banner = user.window.middle.banner
    user.press("R")
    assert banner.isVisible() and banner.text.text() == "1 recent article repeats another."
    user.click(banner.preview)
    user.wait(lambda: user.dialog().editor.preview.summary.text() == "Saving will hide 1 article.")
    user.dialog().reject()
    user.click(banner.dismiss)
    stand.publish("one", post("More news"))
    user.press("R")
    assert not banner.isVisible() and "More news" in user.titles()


def test_statistics_name_the_feed_that_repeats_another(launch, filtered):
    user = launch()
    user.press("Ctrl+3")
    tab = user.window.automate.statistics
    assert [tab.table.item(0, n).text() for n in range(5)] == ["two", "1", "1", "100%", "one (1)"]
    assert tab.chart.days[-1][1] == 1
    user.click_row(tab.table, 0)
    user.click(tab.unsubscribe)
    user.settle()
    assert [feed.title for feed in user.state.catalog.feeds.values()] == ["one"]


@pytest.mark.parametrize(
    ("title", "other", "marked"),
    [
        ("Big red BUS, now", "big bus", ["red", "now"]),
        ("a a ‘b’ c", "a", ["a ‘b’ c"]),
        ("央行降息", "央行加息", ["降"]),
    ],
)
def test_differing_words(title, other, marked):
    assert [title[start:end] for start, end in differing(title, (other,))] == marked
