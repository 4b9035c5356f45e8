"""Libraries as each released format wrote them. A new format adds a file; none of these ever changes."""

import pytest

from reader.library import Library
from reader.model.articles import Query
from reader.model.automation import ContentFilter, DuplicateFilter, Method
from reader.model.subscriptions import Rank, Source, SourceKind
from reader.storage import schema
from tests.support.formats import rows, stored_library
from tests.support.library import NOW, Newsstand
from tests.support.server import item, rss

VERSIONS = range(1, len(schema.migrations()) + 1)
ITEMS = [
    item("Bridge opens", "https://one.example/copy", "4", NOW - 100, "A copy"),
    item("Cup final", "https://one.example/cup", "3", NOW - 200, "Sport"),
    item("Bridge opens", "https://one.example/bridge", "2", NOW - 300, "Žlutý <b>most</b>"),
    item("Purged long ago", "https://one.example/old", "1", NOW - 9_000_000),
]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_library_ends_with_the_tables_of_a_new_one(version, tmp_path):
    """Fails if the tables change without a new format."""
    directories = [stored_library(tmp_path / "stored", version), tmp_path / "new"]
    for directory in directories:
        Library(directory).close()
    stored, new = (rows(directory, "SELECT name, sql FROM sqlite_master ORDER BY name") for directory in directories)
    assert stored == new


def test_format_2_holds_ranks_recently_read_and_newer_versions(tmp_path, clock):
    with Library(stored_library(tmp_path, 2), clock) as library:
        [article] = library.articles.page(Query(Source(SourceKind.RECENT)))
        assert library.details.of(article.id).newer_html == "<p>Corrected</p>"
        assert library.catalog().feeds[1].rank is Rank.PREFER


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_library_opens_whole(version, tmp_path, clock, server):
    with Library(stored_library(tmp_path, version), clock) as library:
        catalog, stand = library.catalog(), Newsstand(library, server)
        duplicates, content = catalog.filters.values()
        assert (catalog.path(catalog.feeds[1].folder_id), catalog.settings.retention_days) == (("News", "Local"), 30)
        assert duplicates == DuplicateFilter(1, "Copies", stand.folder("News"), method=Method.TITLE)
        assert isinstance(content, ContentFilter) and catalog.rules[1].tag == "civic"
        [article] = stand.articles(Source(SourceKind.MONITOR, 1), "zluty")
        assert (article.read, article.starred, article.tags, article.copies) == (True, True, ("civic",), 1)
        assert library.details.of(article.id).content.html == "Žlutý <b>most</b>"
        assert stand.hidden() == {"Bridge opens": "Bridge opens", "Cup final": None}

        library.subscriptions.set_address(1, server.put("/feed", rss(*ITEMS)), "")
        result = stand.refresh()
        assert (result.done, result.new, result.duplicates, result.filtered) == (1, 0, 0, 0)
