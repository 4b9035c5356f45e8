"""What holds for stories after any mix of arrivals and choices."""

from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from hypothesis import given, settings
from hypothesis import strategies as st

from reader.content.parse import parse_feed
from reader.library import Library
from reader.model.articles import Query
from reader.model.automation import DuplicateFilter, Method
from reader.model.subscriptions import HOUR
from tests.stories.news import CHIP, FERRY, LONE
from tests.support.library import Clock, Newsstand
from tests.support.server import Server, item, rss

ARRIVAL = st.tuples(st.just("arrive"), st.sampled_from("abcd"), st.sampled_from(FERRY + CHIP + LONE[:2]))
CHOICE = st.tuples(st.sampled_from(["separate", "merge", "mute", "read"]), st.integers(0, 99), st.integers(0, 99))


def partition(library):
    return {frozenset(article.id for article in story.articles) for story in library.stories.page(Query())}


def together(stories):
    return {pair for story in stories for pair in combinations(sorted(story), 2)}


def in_pages(library, query):
    rows = library.stories.page(query, None, 2)
    while more := rows and library.stories.page(query, rows[-1].place, 2):
        rows += more
    return rows


def arrive(stand, feed, title, text):
    """Enters the pipeline past the download, which would take most of the test's time."""
    url, now = f"https://{feed}.example/{crc32(title.encode())}", stand.library.clock()
    entries = parse_feed(rss(item(title, url, url, now, text)), url).entries
    stand.library.fetching.ingest({stand.publish(feed).id: entries})


def choose(library, kind, one, other):
    match kind:
        case "separate":
            return library.stories.separate([one])
        case "merge":
            return library.stories.merge([one, other])
        case "mute":
            return library.stories.set_muted([one], True)
    return library.articles.set_read([one], True)


@settings(max_examples=20)
@given(st.lists(st.one_of(ARRIVAL, ARRIVAL, CHOICE), min_size=8, max_size=16), st.booleans())
def test_stories_partition_the_list_only_grow_and_keep_the_users_word(steps, has_filter):
    clock = Clock()
    with TemporaryDirectory() as folder, Library(Path(folder), clock) as library, Server() as server:
        stand, apart = Newsstand(library, server), set()
        if has_filter:
            library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
        for kind, first, second in steps:
            before, ids = partition(library), [article.id for article in stand.articles()]
            if kind == "arrive":
                clock.now += HOUR
                arrive(stand, first, *second)
                assert together(before) <= together(partition(library))
                assert not apart & together(partition(library))
            elif ids:
                choice = kind, ids[first % len(ids)], ids[second % len(ids)]
                rows = library.stories.page(Query())
                if undo := choose(library, *choice).undo:
                    library.undo.apply(undo)
                assert (partition(library), stand.articles()) == (before, sorted_articles(rows))
                choose(library, *choice)
                apart = (apart | together(before)) - together(partition(library))
            for query in (Query(), Query(oldest_first=True), Query(unread_only=True)):
                rows = library.stories.page(query)
                assert in_pages(library, query) == rows
                listed = [article for article in sorted_articles(rows) if not (query.unread_only and article.read)]
                assert listed == sorted(library.articles.page(query), key=lambda article: article.place)
                assert all(row.lead in row.articles for row in rows)


def sorted_articles(rows):
    return sorted((article for row in rows for article in row.articles), key=lambda article: article.place)
