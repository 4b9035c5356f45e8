"""The full-text index of titles, authors, feed texts and fetched full texts.

New articles are shown first and indexed later, in batches and in the order of their ids. Until then a search looks at
them through a temporary index of its own connection, so it never misses one.

The index keeps no text, so removing an entry takes the words that were put in.
"""

import re
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from peewee import SQL, ColumnBase, Node, fn

from reader.storage.models.articles import BodyRow, HeadlineRow
from reader.storage.models.search import SearchProgressRow
from reader.storage.queries import among, execute, execute_many, tuples
from reader.storage.search_terms import EVERY_ARTICLE, has_terms, indexed_form, match_expression

__all__ = ["has_terms", "match_expression"]

IdRange = tuple[int, int]  # the lowest and the highest
_BATCH = 5000  # articles indexed in one transaction, which other writers wait for
_BATCH_CHARACTERS = 3_000_000

_FEW_ARTICLES, _FEW_CHARACTERS = 500, 500_000  # more are found sooner through the whole index
_FEW_FOR_LONG_PREFIX = 50
_SHORT_PREFIX = re.compile(r'"\w{1,3}" ?\*')

_TEMPORARY_INDEX = """CREATE VIRTUAL TABLE IF NOT EXISTS temp.{} USING fts5(
    title, author, text, content = '', columnsize = 0,
    tokenize = "unicode61 remove_diacritics 0 categories 'L* N* Mn Mc'")"""


class _Row(NamedTuple):
    id: int
    title: str
    author: str
    text: str


class Batch(NamedTuple):
    after: int  # the last id that was indexed when it was read
    rows: list[_Row]


def matches(query: str, ids: IdRange | None = None) -> Node:
    """The ids that a search finds, as a subquery for the open transaction. A known range of ids makes it quicker."""
    expression = match_expression(query)
    between = " AND rowid BETWEEN ? AND ?" if ids else ""
    sql, parameters = f"SELECT rowid FROM search WHERE search MATCH ?{between}", [expression, *(ids or ())]
    indexed, newest = _indexed_through(), _newest_id()
    if newest > indexed and not (ids and ids[1] <= indexed):
        _index_temporarily(indexed, newest)
        sql += f" UNION ALL SELECT rowid FROM recent_search WHERE recent_search MATCH ?{between} AND rowid > ?"
        parameters += [*parameters, indexed]
    return SQL(f"({sql})", parameters)


def has_short_prefix(query: str) -> bool:
    """For "the*", the index merges the entries of every such word in every article, whatever the range of ids."""
    return bool(_SHORT_PREFIX.search(match_expression(query)))


def matches_among_few(query: str, ids: Collection[int]) -> list[int] | None:
    """Which of these articles a search finds, by indexing them alone. None where the whole index is quicker."""
    expression = match_expression(query)
    if "*" not in expression or len(ids) > (
        _FEW_ARTICLES if _SHORT_PREFIX.search(expression) else _FEW_FOR_LONG_PREFIX
    ):
        return None
    few, size = [], 0
    with closing(_rows(among(BodyRow.article_id, ids))) as rows:
        for row in rows:
            few.append(row)
            if (size := size + len(row.text)) > _FEW_CHARACTERS:
                return None
    execute(_TEMPORARY_INDEX.format("few_search"))
    execute("INSERT INTO few_search (few_search) VALUES ('delete-all')")
    _insert("few_search", few)
    return [id for (id,) in execute("SELECT rowid FROM few_search WHERE few_search MATCH ?", [expression])]


def backlog() -> int:
    """About how many articles wait to be indexed."""
    return max(_newest_id() - _indexed_through(), 0)


def next_batch() -> Batch:
    """The first of the articles that wait, in the form in which they are indexed. It needs no write lock."""
    batch, size = Batch(_indexed_through(), []), 0
    with closing(_rows(BodyRow.article_id > batch.after)) as rows:
        for row in rows:
            batch.rows.append(row)
            size += len(row.text)
            if len(batch.rows) == _BATCH or size > _BATCH_CHARACTERS:
                break
    return batch


def add_batch(batch: Batch) -> None:
    """Put a prepared batch in the index.

    Does nothing if the index has moved on meanwhile, as it does before any of these articles is changed.
    """
    if batch.rows and batch.after == _indexed_through():
        _insert("search", batch.rows)
        SearchProgressRow.update(indexed_through=batch.rows[-1].id).execute()


@contextmanager
def changing(ids: Collection[int]) -> Iterator[None]:
    """Keep the index true while the block changes the titles, authors or texts of these articles."""
    remove(ids)
    yield
    if ids:
        _write("search", among(BodyRow.article_id, ids))


def remove(ids: Collection[int]) -> None:
    """Take articles out of the index, before they are deleted."""
    if ids:
        _index_through(max(ids))  # a temporary index may hold their present words, and counts only beyond this id
        _write("search", among(BodyRow.article_id, ids), command="delete")


def rebuild() -> None:
    """Index every article anew. After most were deleted, that is quicker than removing each of those."""
    execute("INSERT INTO search (search) VALUES ('delete-all')")
    _write("search", BodyRow.article_id <= _indexed_through())


def _indexed_through() -> int:
    return int(SearchProgressRow.select(SearchProgressRow.indexed_through).scalar())


def _newest_id() -> int:
    return int(BodyRow.select(fn.max(BodyRow.article_id)).scalar() or 0)


def _index_through(last: int) -> None:
    indexed = _indexed_through()
    if last > indexed:
        _write("search", BodyRow.article_id.between(indexed + 1, last))
        SearchProgressRow.update(indexed_through=last).execute()


def _index_temporarily(indexed: int, newest: int) -> None:
    """Bring this connection's temporary index up to the newest article. That needs no write lock on the library."""
    execute(_TEMPORARY_INDEX.format("recent_search"))
    execute("CREATE TEMP TABLE IF NOT EXISTS recent_progress (indexed_through INTEGER)")
    [(held,)] = execute("SELECT coalesce(max(indexed_through), 0) FROM recent_progress")
    if held <= indexed:
        execute("INSERT INTO recent_search (recent_search) VALUES ('delete-all')")
    if held < newest:
        _write("recent_search", BodyRow.article_id.between(max(held, indexed) + 1, newest))
        execute("REPLACE INTO recent_progress (rowid, indexed_through) VALUES (1, ?)", [newest])


def _write(table: str, which: ColumnBase, command: str | None = None) -> None:
    _insert(table, _rows(which), command)


def _rows(which: ColumnBase) -> Generator[_Row, None, None]:
    articles = (
        BodyRow.select(BodyRow.article_id, HeadlineRow.title, HeadlineRow.author, BodyRow.text, BodyRow.full_text)
        .join(HeadlineRow, on=HeadlineRow.article_id == BodyRow.article_id)
        .where(which)
        .order_by(BodyRow.article_id)
    )
    with closing(tuples(articles)) as found:
        for id, title, author, text, full_text in found:
            whole_text = f"{text} {full_text}" if full_text else text
            yield _Row(id, indexed_form(title), f"{indexed_form(author)} {EVERY_ARTICLE}", indexed_form(whole_text))


def _insert(table: str, rows: Iterable[_Row], command: str | None = None) -> None:
    sql = f"INSERT INTO {table} ({table}, rowid, title, author, text) VALUES (?, ?, ?, ?, ?)"
    execute_many(sql, ((command, *row) for row in rows))
