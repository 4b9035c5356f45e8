"""The search index: what counts as the same word, and articles that it has not reached yet."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from reader.library import Library
from reader.model.articles import Query
from reader.pipeline import refresh
from reader.storage import details, search
from reader.storage.models.articles import ArticleRow
from reader.storage.search_terms import EVERY_ARTICLE, plain_form
from tests.support.server import item

TITLES = [
    "서울에서 생물학자가 말했다",
    "새 iPhone을 공개",
    "ارتفاع أسعار النفط في الأسواق",
    "کتاب فارسی ۱۴۰۲",
    "גשם בירושלים",
    "C++20 modules explained",
    "Vitamin C myths",
    "C# records in ASP.NET",
    "The net of Disney+ prices",
    "Le cœur du Donau\xaddampfer",
    "ΟΔΟΣ ΠΑΤΗΣΙΩΝ",
]
SEARCHES = {
    "서울": [0],
    '"서울 생물학자"': [0],
    "iphone": [1],
    "اسعار": [2],
    "اسواق": [2],
    "title:نفط": [2],
    "كتاب فارسي 1402": [3],
    "ירושלים": [4],
    "C++": [5],
    "c++*": [5],
    "c -c++ -C#": [6],
    "C#": [7],
    ".net": [7],
    "asp.net": [7],
    "disney": [8],
    "Disney+": [8],
    "coeur donaudampfer": [9],
    "οδός": [10],
}


def test_a_word_is_found_however_it_is_joined_or_spelled(stand):
    stand.publish("one", *(item(title, guid=title) for title in TITLES))
    stand.refresh()
    assert {query: [TITLES.index(title) for title in stand.titles(search=query)] for query in SEARCHES} == SEARCHES


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("<p><ruby>東京<rt>とうきょう</rt></ruby>で</p>", "東京で"),
        ('<img src="/1.png" title="The second punchline.">', "punchline"),
    ],
)
def test_readings_do_not_split_words_and_titles_of_pictures_count(stand, text, query):
    stand.publish("one", item("Post", "https://site.example/1", text=text))
    stand.refresh()
    assert stand.titles(search=query) == ["Post"]


def test_a_search_finds_each_article_once_whether_or_not_it_is_indexed(stand, library, monkeypatch):
    def arrive(title):
        stand.publish(title.replace(" ", ""), item(title))
        stand.refresh()
        return stand.id_of(title)

    def found(query):
        with library._db.reading():
            return sorted(row.id for row in ArticleRow.select().where(ArticleRow.id.in_(search.matches(query))))

    arrive("Ferry news")
    monkeypatch.setattr(refresh, "index_waiting", lambda *_: None)  # as if each refresh were killed before indexing
    second = arrive("Ferry fares")
    assert found("ferry") == [1, second]
    third = arrive("Ferry strike")
    assert (found("ferry"), found("-fares")) == ([1, second, third], [1, third])
    with library._db.writing():
        details.set_full_text(second, "<p>Harbour</p>", "Harbour")
    assert (found("ferry"), found("harbour fares")) == ([1, second, third], [second])
    with library._db.writing():
        details.set_full_text(second, "<p>Quay</p>", "Quay")
        assert search.backlog() == 1
        search.add_batch(search.next_batch())
        assert search.backlog() == 0
    assert (found("ferry"), found("harbour"), found("quay")) == ([1, second, third], [], [second])


def test_a_library_of_format_1_gets_the_new_words(tmp_path):
    (tmp_path / "library.db").write_bytes(gzip.decompress((Path(__file__).parent / "formats/1.db.gz").read_bytes()))
    with closing(sqlite3.connect(tmp_path / "library.db")) as old, old:
        [(feed_id,)] = old.execute("SELECT min(id) FROM feed WHERE removed IS NULL")
        for id, title in enumerate(TITLES, 1000):
            old.execute("INSERT INTO article VALUES (?, ?, 0, 1, 0, 0, 0, 0, 0, ?, '', '', '')", (id, feed_id, title))
            full_html = "<p>Scurvy</p>" if "Vitamin" in title else ""
            picture = f'<img src="https://site.example/{id}.png">'
            old.execute("INSERT INTO body VALUES (?, '', '[]', '', ?, ?)", (id, picture, full_html))
            sql = "INSERT INTO search (rowid, title, author, text) VALUES (?, ?, ?, '')"
            old.execute(sql, (id, plain_form(title), f" {EVERY_ARTICLE}"))
    with Library(tmp_path) as library:
        for query, expected in (SEARCHES | {"scurvy": [6]}).items():
            assert [a.id - 1000 for a in library.articles.page(Query(None, query))] == expected, query
        assert library.articles.by_ids([1000])[1000].image == "https://site.example/1000.png"
