"""What lists hold: searches that find hidden copies, what filters hide, and Recently read."""

import random
from dataclasses import replace

import pytest

from reader.model.articles import Query
from reader.model.automation import DuplicateFilter, Method
from reader.model.subscriptions import NEWSFEED, Monitor, Source, SourceKind
from reader.storage import lists, opened, search
from tests.support.library import NOW
from tests.support.server import item

RECENT = Source(SourceKind.RECENT)


def post(feed, title, minutes_ago, text):
    return item(title, None, f"{feed} {title} {minutes_ago}", NOW - 60 * minutes_ago, text)


@pytest.fixture
def copied(library, stand):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    stand.publish("first", post("first", "Protest", 30, "a march"), post("first", "Weather", 20, "rain"))
    stand.publish("second", post("second", "Protest", 10, "a march, and an arrest"))
    stand.refresh()


@pytest.mark.parametrize("limit", [None, 10])
def test_a_search_lists_the_shown_article_of_a_matching_copy(library, stand, copied, limit):
    for source in (None, NEWSFEED, stand.source("second")):
        [found] = library.articles.page(Query(source, "arrest"), limit=limit)
        assert (found.feed_title, found.matched_copy[1:]) == ("first", ("Protest", "second"))
    [found] = library.articles.page(Query(None, "march"), limit=limit)
    assert found.matched_copy is None


def test_a_monitoring_feed_counts_and_marks_it_too(library, stand, copied):
    monitor = Source(SourceKind.MONITOR, library.monitors.save(Monitor(0, "Arrests", "arrest")).id)
    assert (stand.titles(monitor), library.articles.counts(library.catalog())[monitor]) == (["Protest"], 1)
    library.articles.mark_all_read(Query(monitor))
    assert [article.title for article in stand.articles() if article.read] == ["Protest"]


def test_a_list_has_what_filters_hide_from_it(library, stand, copied):
    sources = NEWSFEED, stand.source("first"), stand.source("second")
    assert [library.articles.count(Query(source, hidden=True)) for source in sources] == [1, 0, 1]
    [hidden] = library.articles.page(Query(NEWSFEED, unread_only=True, hidden=True))
    assert (hidden.feed_title, hidden.hidden) == ("second", True)


def test_recently_read_has_the_last_opened_first_and_forgets_the_oldest(library, stand, copied, monkeypatch):
    for title in ("Weather", "Protest", "Weather"):
        library.articles.note_opened(stand.id_of(title))
    assert [article.title for article in library.articles.page(Query(RECENT))] == ["Weather", "Protest"]
    monkeypatch.setattr(opened, "REMEMBERED", 1)
    library.articles.note_opened(stand.id_of("Protest"))
    assert stand.titles(RECENT) == ["Protest"]


def test_a_search_read_page_by_page_equals_the_whole(library, stand, monkeypatch):
    rng, words = random.Random(3), ["ant", "bee", "cat", "dog"]
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    for feed in "abc":
        posts = (post(feed, f"Title {rng.randrange(50)}", n + 1, " ".join(rng.sample(words, 2))) for n in range(30))
        stand.publish(feed, *posts, folder=() if feed == "a" else ("Folder",))
    stand.refresh()
    library.articles.set_read([article.id for article in stand.articles() if rng.random() < 0.3], True)
    for _ in range(60):
        monkeypatch.setattr(lists, "_SEARCHED_FIRST", rng.choice([5, 12, 100]))
        source = rng.choice([None, NEWSFEED, stand.source("b"), stand.folder("Folder")])
        monkeypatch.setattr(search, "_FEW_CHARACTERS", rng.choice([20, 10_000]))
        query = Query(
            source, rng.choice([*words, "ant -bee", "an*", "c* -dog", "title*"]), rng.random() < 0.5, rng.random() < 0.5
        )
        paged = []
        while page := library.articles.page(query, paged[-1].place if paged else None, 3):
            paged += page
        assert paged == library.articles.page(query) != []
        assert len(paged) == library.articles.count(replace(query, oldest_first=False))
        folded = {article.id for story in library.stories.page(query) for article in story.articles}
        with_read = {article.id for article in library.articles.page(replace(query, unread_only=False))}
        assert {article.id for article in paged} <= folded <= with_read
