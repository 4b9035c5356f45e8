"""What a list shows and remembers: arrivals, hidden articles, searches, layouts, pictures and tags."""

import io
import random
from functools import partial

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from reader.model.articles import Query
from reader.model.automation import DuplicateFilter, Method
from reader.model.subscriptions import NEWSFEED, Rank, Source, SourceKind
from tests.support.user import post
from ui.article_list.cards import Cards
from ui.article_list.layouts import Compact, Roomy
from ui.state.preferences import Preferences

DAY = 24 * 60  # minutes


def unread(stand):
    return sorted(article.title for article in stand.articles() if not article.read)


def spoken(user, number):
    return user.list.articles.index(number).data(Qt.ItemDataRole.AccessibleTextRole)


@pytest.fixture
def user(launch, stand):
    stand.publish("one", post("Apples", 1), post("Bridges", 2 * DAY))
    stand.publish("two", post("Canals", 3), post("Dunes", 8 * DAY))
    stand.refresh()
    return launch()


@pytest.fixture
def overtaken(launch, stand):
    """Reading a list of 400, more than is loaded, when 180 articles arrive."""
    stand.publish("one", *(post(f"old{n}", 300 + n) for n in range(400)))
    stand.refresh()
    user = launch()
    user.press("J")
    for feed, minutes in (("two", range(0, 180, 2)), ("three", range(1, 180, 2))):
        stand.publish(feed, *(post(f"new{n}", n) for n in minutes))
        stand.refresh()
        user.settle()
    return user


def test_mark_all_read_spares_what_arrived_unseen(overtaken, stand):
    user, marker = overtaken, overtaken.list.arrivals.marker
    assert (marker.isVisible(), marker.text().strip()) == (True, "180 new")
    user.press("Shift+A")
    assert (unread(stand), user.state.counts[NEWSFEED]) == (sorted(f"new{n}" for n in range(180)), 180)
    user.click(marker)
    user.press("J")
    assert (user.list.position, marker.isVisible(), user.reading()) == (0, False, "new0")
    user.list.articles.fetchMore()
    user.wait(lambda: not user.list.articles.is_loading)
    assert user.titles()[:50] == [f"new{n}" for n in range(50)]
    user.press("Shift+A")
    assert unread(stand) == []


def test_with_the_oldest_first_the_marker_leads_to_the_end_that_is_not_loaded(launch, stand):
    stand.publish("one", *(post(f"old{n}", 300 + n) for n in range(400)))
    stand.refresh()
    user = launch()
    user.menu("View", "Oldest first")
    user.settle()
    user.press("J")
    stand.publish("two", *(post(f"new{n}", n) for n in range(20)))
    stand.refresh()
    user.settle()
    user.press("Shift+A")
    marker = user.list.arrivals.marker
    assert (len(unread(stand)), marker.isVisible(), marker.text().strip()) == (20, True, "20 new")
    user.click(marker)
    user.settle()
    assert (user.titles()[user.list.rows_in_view().start], marker.isVisible()) == ("new19", False)


def test_the_marker_counts_arrivals_dated_beyond_the_loaded_rows(overtaken, stand):
    stand.publish("four", *(post(f"late{n}", 5 * DAY + n) for n in range(7)))
    stand.refresh()
    overtaken.settle()
    overtaken.press("Shift+A")
    assert (len(unread(stand)), overtaken.list.arrivals.marker.text().strip()) == (187, "187 new")


def test_mark_above_spares_them_too_and_scrolling_up_counts_them_down(overtaken, stand):
    user = overtaken
    user.press("J", "J", "M")
    user.menu("Article", "Mark above as read")
    user.settle()
    assert len(unread(stand)) == 578
    user.list.verticalScrollBar().setValue(user.list.rect_of(100).top())
    assert user.list.arrivals.marker.text().strip() == "100 new"


@pytest.mark.parametrize("layout", ["List", "Compact list", "Cards"])
def test_no_row_moves_however_many_arrive(user, stand, layout):
    def places():
        numbers = {row.title: number for number, row in enumerate(user.list.articles.rows)}
        return [user.list.visualRect(user.list.articles.index(numbers[title])) for title in titles]

    user.menu("View", layout)
    user.press("J")
    titles = user.titles()
    before = places()
    for count in (1, 2, 3):
        stand.publish(f"later{count}", *(post(f"new{count}{n}", n) for n in range(count)))
        stand.refresh()
        user.settle()
        assert places() == before
    assert user.list.arrivals.marker.text().strip() == "6 new"


def test_an_untouched_list_shows_arrivals_at_once(user, stand):
    stand.publish("one", post("Eels", 0))
    user.press("R")
    assert (user.titles()[0], user.list.rows_in_view().start) == ("Eels", 0)
    assert not user.list.arrivals.marker.isVisible()


@pytest.mark.parametrize("oldest_first", [False, True])
@pytest.mark.parametrize(("age", "left"), [("day", ["Apples", "Canals"]), ("week", ["Apples", "Bridges", "Canals"])])
def test_older_than_a_day_or_week_is_marked(user, stand, oldest_first, age, left):
    if oldest_first:
        user.menu("View", "Oldest first")
        user.settle()
    user.menu("Article", f"Mark older than a {age} as read")
    user.settle()
    assert unread(stand) == sorted(user.unread()) == left
    user.press("Ctrl+Z")
    assert len(unread(stand)) == len(user.unread()) == 4


def test_each_source_remembers_its_layout_order_and_unread_switch(user, stand, launch):
    user.click_source(stand.source("one"))
    user.press("J", "U")
    user.menu("View", "Cards")
    user.click_source(stand.source("two"))
    user.menu("View", "Oldest first")
    user.menu("View", "Compact list")
    user.leave()
    again = launch()
    for source, titles, layout in (
        (stand.source("one"), ["Bridges"], Cards),
        (stand.source("two"), ["Dunes", "Canals"], Compact),
        (NEWSFEED, ["Apples", "Canals", "Bridges", "Dunes"], Roomy),
    ):
        again.click_source(source)
        assert (again.titles(), type(again.list.row_layout)) == (titles, layout)


def test_recently_read_lists_what_was_opened_and_holds_still(user):
    for number in (3, 0, 2):
        user.click_row(user.list, number)
    user.press("Shift+A")
    user.click_source(Source(SourceKind.RECENT))
    assert user.titles() == ["Bridges", "Apples", "Dunes"]
    user.press("J", "J")
    assert (user.titles(), user.reading()) == (["Bridges", "Apples", "Dunes"], "Apples")


def test_a_search_of_everything_ignores_the_unread_switch(user):
    middle = user.window.middle
    user.press("J", "U")
    user.type(middle.search, "apples")
    user.wait(lambda: user.list.articles.query.search and middle.empty.title.text() == "Nothing found")
    user.click(middle.everywhere.buttons[True])
    user.wait(lambda: user.titles() == ["Apples"])
    assert not middle.unread_only.isVisible()


def test_a_search_covers_fetched_full_text(launch, stand, server, library):
    page = "<article><h1>Teaser</h1>" + "<p>The keeper fed the pangolin early, as on every other day.</p>" * 20
    link = server.put("/page", lambda handler: handler.answer(page.encode(), headers={"Content-Type": "text/html"}))
    stand.publish("one", post("Teaser", link=link), post("Other"))
    stand.refresh()
    library.media.full_text(stand.id_of("Teaser"))
    user = launch()
    user.type(user.window.middle.search, "pangolin")
    user.wait(lambda: user.titles() == ["Teaser"])


@pytest.fixture
def with_copy(launch, stand, library):
    library.automation.save_filter(DuplicateFilter(method=Method.URL))
    stand.publish("one", post("Protest in London", 20, link="https://news.example/1"))
    stand.publish("two", post("Activist arrested", 10, link="https://news.example/1"))
    stand.refresh()
    return launch()


def test_a_search_says_which_copy_matched(with_copy):
    user = with_copy
    user.type(user.window.middle.search, "arrested")
    user.wait(lambda: user.list.articles.query.search == "arrested*" and not user.list.articles.is_switching)
    assert user.titles() == ["Protest in London"]
    assert "Matched its copy in two: Activist arrested" in spoken(user, 0)


def test_a_list_counts_and_shows_what_it_hides(with_copy, stand, library):
    user, middle = with_copy, with_copy.window.middle
    user.click_source(stand.source("two"))
    user.wait(lambda: middle.hidden_bar.text.text() == "1 article hidden")
    assert middle.empty.title.text() == "Its only article is hidden"
    user.click(middle.hidden_bar.switch)
    user.settle()
    user.press("J")
    assert (user.titles(), user.reading()) == (["Activist arrested"], "Activist arrested")
    assert not library.articles.page(Query(hidden=True))[0].read
    assert "Repeats “Protest in London” in one" in spoken(user, 0)
    user.menu("Article", "Show this one instead")
    user.settle()
    assert stand.titles() == ["Activist arrested"]
    user.press("Ctrl+Z", "K")
    user.click_row(user.list, 0)
    user.menu("Article", "Not a duplicate")
    user.settle()
    user.press("H")
    assert user.titles() == ["Activist arrested"]
    user.wait(middle.hidden_bar.isHidden)


def test_top_stories_shows_what_it_hides_of_the_last_day(with_copy, stand):
    user, bar = with_copy, with_copy.window.middle.hidden_bar
    stand.publish("old", post("First", 2 * DAY, link="https://news.example/2"))
    stand.publish("copy", post("Second", 2 * DAY - 1, link="https://news.example/2"))
    stand.refresh()
    user.wait(lambda: bar.text.text() == "2 articles hidden")
    user.click_source(Source(SourceKind.TOP))
    user.wait(lambda: bar.text.text() == "1 article hidden")
    user.press("H")
    assert (user.titles(), user.list.is_front_page) == (["Activist arrested"], False)
    user.press("H")
    assert user.list.is_front_page


def test_duplicate_of_suggests_the_original_and_can_be_undone(launch, stand):
    stand.publish("one", post("Harbour bridge closes for repairs", 50), post("Cheese prices rise", 30))
    stand.publish("two", post("Repairs shut the harbour", 10))
    stand.refresh()
    user = launch()
    user.press("G", "J")
    user.menu("Article", "Duplicate of…")
    dialog = user.dialog()
    user.wait(dialog.confirm.isEnabled)
    user.confirm(dialog)
    assert stand.hidden() == {"Repairs shut the harbour": "Harbour bridge closes for repairs"}
    assert len(user.titles()) == 2
    user.press("Ctrl+Z")
    assert (stand.hidden(), user.titles()[0]) == ({}, "Repairs shut the harbour")


def test_a_few_letters_find_create_and_remove_a_tag(user, stand):
    def tag(typed):
        user.press("T")
        field = QApplication.activePopupWidget().field
        user.qtbot.keyClicks(field, typed)
        user.qtbot.keyClick(field, Qt.Key.Key_Return)
        user.settle()
        assert QApplication.activePopupWidget() is None
        return user.list.current_row().tags

    user.press("J")
    assert [tag("Recipes"), tag("To  read")] == [["Recipes"], ["Recipes", "To read"]]
    user.press("J")
    assert [tag("re"), tag("READ"), tag("recipes")] == [["Recipes"], ["Recipes", "To read"], ["To read"]]
    assert [article.tags for article in stand.articles()][-2:] == [("To read",), ("Recipes", "To read")]
    user.state.library.articles.set_tagged([user.list.current_row().article.id], "Čtení", True)
    user.press("K")
    assert "Čtení" in tag("cten")


@pytest.fixture
def gallery(stand, server):
    picture = io.BytesIO()
    Image.new("RGB", (640, 360), "#ff0000").save(picture, "PNG")

    def photograph(n):
        return post(f"p{n}", n, f'<img src="{server.put(f"/picture/{n}.png", picture.getvalue())}">')

    stand.publish("photos", *map(photograph, range(200)))
    stand.refresh()
    return lambda: {int(path[9:-4]) for path, _ in server.requests if path.startswith("/picture/")}


def is_red(user, number):
    rect = user.list.visualRect(user.list.articles.index(number))
    image = user.list.viewport().grab(rect).toImage()
    return any(image.pixelColor(x, image.height() // 2).name() == "#ff0000" for x in range(image.width()))


def test_only_the_pictures_in_view_are_loaded(gallery, launch, stand):
    user = launch()
    user.wait(lambda: is_red(user, 0) and gallery() == set(user.list.rows_in_view()))
    user.click_source(stand.source("photos"))
    assert isinstance(user.list.row_layout, Cards)
    user.wait(lambda: is_red(user, 0))
    assert max(gallery()) < 20
    user.menu("View", "List")
    user.click_source(NEWSFEED)
    user.click_source(stand.source("photos"))
    assert isinstance(user.list.row_layout, Roomy)


def test_no_picture_is_loaded_or_given_room_without_remote_images(gallery, launch, library):
    Preferences(library.directory).remote_images = False
    user = launch()
    height = user.list.rect_of(0).height()
    assert not is_red(user, 0)
    user.settle()
    assert gallery() == set()
    user.state.preferences.remote_images = True
    user.wait(lambda: is_red(user, 0))
    assert user.list.rect_of(0).height() > height


def test_a_story_passes_over_a_missing_or_tiny_picture(launch, stand, server, library):
    def pictured(title, minutes_ago, size, colour):
        picture = io.BytesIO()
        Image.new("RGB", size, colour).save(picture, "PNG")
        return post(title, minutes_ago, f'<img src="{server.put(f"/{title}.png", picture.getvalue())}">')

    stand.publish("one", pictured("Sharp", 1, (900, 500), "#ff0000"))
    stand.publish("two", pictured("Tiny", 2, (140, 80), "#0000ff"))
    preferred = stand.publish("three", post("Missing", 3, f'<img src="{server.url("/missing.png")}">'))
    stand.refresh()
    library.subscriptions.configure([preferred.id], {"rank": Rank.PREFER})
    library.stories.merge([article.id for article in stand.articles()])
    user = launch()
    user.click_source(Source(SourceKind.TOP))
    assert user.titles() == ["Missing"]
    user.wait(lambda: is_red(user, 0))


def test_a_row_without_a_snippet_is_shorter(launch, stand):
    stand.publish("one", post("Bare", 1, ""), post("Full", 2, "Plenty of words. " * 20))
    stand.refresh()
    user = launch()
    assert user.list.rect_of(0).height() < 0.7 * user.list.rect_of(1).height()


def test_a_row_tells_how_long_its_episode_is(launch, stand):
    stand.publish("one", post("Episode", extra="<itunes:duration>3723</itunes:duration>"))
    stand.refresh()
    assert "1:02:03" in spoken(launch(), 0)


@pytest.mark.parametrize("layout", ["roomy", "compact", "cards"])
def test_painting_only_what_changed_leaves_what_a_whole_frame_would_show(launch, stand, layout):
    stand.publish("one", *(post(f"Article {n}", 300 + 60 * n, f"The text of number {n}") for n in range(30)))
    stand.refresh()
    user, rng = launch(), random.Random(layout)
    user.window.commands[layout].trigger()
    view, bar = user.list.viewport(), user.list.verticalScrollBar()

    def somewhere():
        return QPoint(rng.randrange(view.width()), rng.randrange(view.height()))

    actions = [
        *(partial(user.press, key) for key in ("J", "J", "K", "M", "S", "Down", "Shift+Down")),
        lambda: bar.setValue(bar.value() + rng.randrange(-60, 90)),
        lambda: user.qtbot.mouseMove(view, somewhere()),
        lambda: user.click(view, somewhere()),
    ]

    def check_screen():
        on_screen = user.window.screen().grabWindow(user.window.winId()).toImage()
        whole = user.window.grab().toImage().convertToFormat(on_screen.format())
        for part in (view, user.window.tree.viewport()):
            place = part.rect().translated(part.mapTo(user.window, QPoint()))
            assert on_screen.copy(place) == whole.copy(place)

    for action in rng.choices(actions, k=30):
        action()
        user.wait(lambda: not user.state.tasks.expected)
        user.qtbot.waitUntil(check_screen, timeout=10_000)


def test_the_first_rows_fill_a_tall_view_of_compact_rows(launch, stand):
    stand.publish("one", *(post(f"Item{n}", n) for n in range(120)))
    stand.refresh()
    user = launch()
    user.window.resize(1200, 1600)
    user.window.commands["compact"].trigger()
    user.click_source(Source(SourceKind.STARRED))
    first_pages = []
    user.list.articles.switched.connect(first_pages.append)
    user.click_source(NEWSFEED)
    assert 40 < len(user.list.rows_in_view()) < len(first_pages[0]) < 120
