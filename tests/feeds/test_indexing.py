"""Indexing beside the judge, and beside other writers."""

from threading import Event

from reader.model.articles import Query
from reader.pipeline import indexing, refresh
from reader.storage import backups, details, search
from tests.support.server import item


def test_a_worker_indexes_a_large_refresh(stand, library, monkeypatch):
    monkeypatch.setattr(indexing, "FEWEST_FOR_A_WORKER", 3)
    monkeypatch.setattr(refresh, "index_waiting", lambda *_: None)
    stand.publish("one", item("Ferry news"), item("Ferry fares"), item("Tides"))
    stand.refresh()
    with library._db.reading():
        assert search.backlog() == 0
    assert sorted(stand.titles(search="ferry")) == ["Ferry fares", "Ferry news"]


def test_the_backup_that_follows_indexing_has_the_articles_on_show(stand, library, monkeypatch):
    monkeypatch.setattr(indexing, "FEWEST_FOR_A_WORKER", 3)
    stand.publish("one", item("Ferry news"), item("Ferry fares"), item("Tides"))
    library.fetching.refresh(chore=library.upkeep.back_up)
    [backup] = backups.listed(library._db.path, library.clock())
    library.articles.mark_all_read(Query())
    library.backups.restore(backup.path)
    assert sorted(article.title for article in stand.articles() if not article.read) == [
        "Ferry fares",
        "Ferry news",
        "Tides",
    ]
    assert len(stand.titles(search="ferry")) == 2


def test_a_batch_that_an_edit_overtakes_is_not_indexed(stand, library, monkeypatch):
    monkeypatch.setattr(refresh, "index_waiting", lambda *_: None)
    monkeypatch.setattr(search, "_BATCH", 2)
    stand.publish("one", *(item(f"Ferry {word}") for word in ("strike", "fares", "times", "news")))
    stand.refresh()
    with library._db.reading():
        stale = search.next_batch()
    for text in ("Harbour", "Quay"):
        with library._db.writing():
            details.set_full_text(stand.id_of("Ferry news"), f"<p>{text}</p>", text)
            search.add_batch(stale)
            assert search.backlog() == 3
    indexing.index_waiting(library._db, Event())
    assert (len(stand.titles(search="ferry")), stand.titles(search="quay")) == (4, ["Ferry news"])
    assert stand.titles(search="harbour") == []
