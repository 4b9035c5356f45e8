"""Storing what accounts bring: new articles as pending, and publishers' edits in place."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from peewee import SQL, Field, fn

from reader.content import edits
from reader.model.articles import SNIPPET_LENGTH
from reader.model.features import TEXT_LENGTH, Content
from reader.model.fetching import Enclosure, Entry, Fingerprint, Item
from reader.model.subscriptions import DAY
from reader.storage import features, search
from reader.storage.models.articles import KEPT, PENDING, ArticleRow, BodyRow, HeadlineRow, NewerVersionRow
from reader.storage.models.automation import EditedRow, HiddenRow, RuleMatchRow
from reader.storage.models.polling import FingerprintRow
from reader.storage.queries import among, column, execute, insert_rows, next_id, tuples, unindexed, update_rows

_ARTICLE = [ArticleRow.id, ArticleRow.feed_id, ArticleRow.time, ArticleRow.content_hash]
_HEADLINE: "list[Field[Any]]" = [
    HeadlineRow.article_id,
    HeadlineRow.own_link,
    HeadlineRow.title,
    HeadlineRow.url,
    HeadlineRow.author,
    HeadlineRow.snippet,
    HeadlineRow.image,
    HeadlineRow.duration,
]
_BODY: "list[Field[Any]]" = [
    BodyRow.article_id,
    BodyRow.categories,
    BodyRow.enclosures,
    BodyRow.text,
    BodyRow.html,
    BodyRow.comments,
]
_HASHES = [getattr(FingerprintRow, name) for name in Fingerprint._fields]
_COMPARED = ("guid", "link", "title", "content")
# It runs for every feed, and building it would take twice as long as running it.
_HELD = "SELECT article_id, {} FROM fingerprint WHERE feed_id = ? AND ({})".format(
    ", ".join(Fingerprint._fields),
    " OR ".join(f"{name} IN (SELECT value FROM json_each(?))" for name in ("+article_id", *_COMPARED)),
)


class _Version(NamedTuple):
    """All of an article that its publisher can change."""

    item: Item  # without its date, which is fixed at the first fetch
    own_link: bool

    def headline_row(self, id: int) -> tuple[object, ...]:
        item = self.item
        snippet = item.text[:SNIPPET_LENGTH]
        return id, self.own_link, item.title, item.url, item.author, snippet, item.image, item.duration

    def body_row(self, id: int) -> tuple[object, ...]:
        item = self.item
        enclosures = json.dumps(item.enclosures) if item.enclosures else "[]"
        return id, "\n".join(item.categories), enclosures, item.text, item.html, item.comments

    def content_hash(self) -> int:
        item = self.item
        url = item.url if self.own_link else ""
        return features.content_hash(Content(item.title, url, item.url, item.text[:TEXT_LENGTH]))


def held(feed_id: int, fetched: Sequence[Fingerprint], listed: Collection[int] = ()) -> dict[int, Fingerprint]:
    """A feed's articles and tombstones that share a hash with a fetch, or are among the `listed` ids."""
    wanted = [listed, *({getattr(hashes, name) for hashes in fetched} - {0} for name in _COMPARED)]
    rows = execute(_HELD, [feed_id, *(json.dumps(list(values)) for values in wanted)])
    return {id: Fingerprint(*hashes) for id, *hashes in rows}


def feeds_with_fingerprints(feed_ids: Collection[int]) -> set[int]:
    """Those of these feeds that have ever had an article."""
    one = FingerprintRow.select(SQL("1")).where(FingerprintRow.feed_id == SQL("feed.value"))
    feeds = SQL("json_each(?) AS feed", [json.dumps(list(feed_ids))])
    return set(column(FingerprintRow.select().from_(feeds).where(fn.EXISTS(one)), SQL("feed.value")))


def set_fingerprints(fingerprints: Iterable[tuple[int, int, Fingerprint]]) -> None:
    """Store each (feed id, article id, fingerprint)."""
    rows = ((feed_id, id, *hashes) for feed_id, id, hashes in fingerprints)
    insert_rows([FingerprintRow.feed_id, FingerprintRow.article_id, *_HASHES], rows, "REPLACE")


def add(entries: Sequence[tuple[int, Entry]], now: int) -> list[int]:
    """Store each (feed id, parsed entry) as a pending article, and return their ids.

    Ids rise in the order given, which is how a feed's articles of the same time are ordered.
    """
    ids = list(range(first := next_id(ArticleRow), first + len(entries)))
    versions = {id: _Version(_item_of(entry), entry.own_link) for id, (_, entry) in zip(ids, entries, strict=True)}
    insert_rows(
        _ARTICLE,
        (
            (id, feed_id, _time_of(version.item, now), version.content_hash())
            for (id, version), (feed_id, _) in zip(versions.items(), entries, strict=True)
        ),
    )
    insert_rows(_HEADLINE, (version.headline_row(id) for id, version in versions.items()))
    insert_rows(_BODY, (version.body_row(id) for id, version in versions.items()))
    set_fingerprints((feed_id, id, entry.fingerprint) for id, (feed_id, entry) in zip(ids, entries, strict=True))
    return ids


def update(entries: Mapping[int, Entry]) -> None:
    """Apply publishers' edits, by article id. The time and all that the user set stay, and a tombstone stays one.

    No edit empties an article, and a starred or tagged one keeps its text.
    """
    _note_shared_links([id for id, entry in entries.items() if not entry.item and not entry.own_link])
    fetched = {id: _Version(e.item._replace(published=None), e.own_link) for id, e in entries.items() if e.item}
    stored = {id: version for id, version in _stored_versions(fetched).items() if version != fetched[id]}
    edited = {id: _without_losses(version, fetched[id]) for id, version in stored.items()}
    edited |= _with_kept_texts(stored, edited)
    _replace({id: version for id, version in edited.items() if version != stored[id]})
    _drop_offers_of_present_text(fetched)


def accept_newer_version(article_id: int) -> None:
    """Replace the text that a starred or tagged article kept with its publisher's latest."""
    if newer := NewerVersionRow.get_or_none(NewerVersionRow.article_id == article_id):
        stored = _stored_versions([article_id])[article_id]
        _replace({article_id: stored._replace(item=stored.item._replace(text=newer.text, html=newer.html))})
        newer.delete_instance()


def pending(feed_ids: Collection[int] | None = None) -> list[int]:
    rows = ArticleRow.select().where(PENDING)
    if feed_ids is not None:
        rows = rows.where(among(unindexed(ArticleRow.feed_id), feed_ids))
    return column(rows, ArticleRow.id)


def feeds_with_pending() -> set[int]:
    return set(column(ArticleRow.select().where(PENDING), ArticleRow.feed_id))


def edited() -> dict[int, int]:
    """The articles whose groups the judge must look at again, each with the hash of its present content."""
    rows = ArticleRow.select(ArticleRow.id, ArticleRow.content_hash)
    return dict(tuples(rows.where(ArticleRow.id.in_(EditedRow.select(EditedRow.article_id)))))


def clear_edited(judged: Mapping[int, int]) -> None:
    """Note that the articles from `edited` have been judged. One that has been edited again since then stays."""
    unchanged = [id for id, content_hash in edited().items() if judged.get(id) == content_hash]
    EditedRow.delete().where(among(EditedRow.article_id, unchanged)).execute()


def awaits_judge() -> bool:
    return bool(ArticleRow.select().where(PENDING).exists() or EditedRow.select().exists())


def dated_by_a_fast_clock(now: int) -> list[int]:
    """The articles that lie in the future because the clock was ahead when they were fetched.

    If most of those in the future carry their publisher's own date, it is the present clock that is behind.
    """
    ahead = ArticleRow.select().where(ArticleRow.time > now + DAY)
    ids = column(ahead, ArticleRow.id)
    its_own = (FingerprintRow.feed_id == ArticleRow.feed_id) & (FingerprintRow.article_id == ArticleRow.id)
    dated = FingerprintRow.select().where(its_own & (FingerprintRow.date == ArticleRow.time))
    return ids if ids and 2 * ahead.where(fn.EXISTS(dated)).count() < len(ids) else []


def set_time(ids: Collection[int], time: int) -> None:
    ArticleRow.update(time=time).where(among(ArticleRow.id, ids)).execute()
    for model in (HiddenRow, RuleMatchRow):
        model.update(time=time).where(among(model.article_id, ids)).execute()


def _item_of(entry: Entry) -> Item:
    assert entry.item, "only a parsed entry can become an article"
    return entry.item


def _time_of(item: Item, now: int) -> int:
    return now if item.published is None else min(item.published, now)


def _note_shared_links(ids: Collection[int]) -> None:
    """Record that these articles' links are no longer their own, because newer entries share them."""
    rows = HeadlineRow.select().where(among(HeadlineRow.article_id, ids) & HeadlineRow.own_link)
    if changed := ids and column(rows, HeadlineRow.article_id):
        HeadlineRow.update(own_link=False).where(among(HeadlineRow.article_id, changed)).execute()
        _note_edited(changed)


def _stored_versions(ids: Collection[int]) -> dict[int, _Version]:
    if not ids:
        return {}
    rows: Iterable[Any] = (
        HeadlineRow.select(*_HEADLINE, *_BODY[1:])
        .join(BodyRow, on=BodyRow.article_id == HeadlineRow.article_id)
        .where(among(HeadlineRow.article_id, ids))
        .namedtuples()
    )
    return {
        row.article_id: _Version(
            Item(
                title=row.title,
                url=row.url,
                published=None,
                author=row.author,
                html=row.html,
                text=row.text,
                categories=tuple(row.categories.split("\n")) if row.categories else (),
                enclosures=tuple(Enclosure(*fields) for fields in json.loads(row.enclosures)),
                comments=row.comments,
                image=row.image,
                duration=row.duration,
            ),
            row.own_link,
        )
        for row in rows
    }


def _without_losses(stored: _Version, fetched: _Version) -> _Version:
    own_link = fetched.own_link if fetched.item.url else stored.own_link
    return _Version(edits.without_losses(stored.item, fetched.item), own_link)


def _with_kept_texts(stored: Mapping[int, _Version], edited: Mapping[int, _Version]) -> dict[int, _Version]:
    """Give starred and tagged articles their texts back, and store the newer ones for the pane to offer."""
    rewritten = [id for id, new in edited.items() if new.item.html != stored[id].item.html]
    if not rewritten:
        return {}
    NewerVersionRow.delete().where(among(NewerVersionRow.article_id, rewritten)).execute()
    kept = column(ArticleRow.select().where(among(ArticleRow.id, rewritten) & KEPT), ArticleRow.id)
    versions = {}
    for id in kept:
        old, new = stored[id].item, edited[id].item
        if edits.has_body(old):
            versions[id] = edited[id]._replace(item=edits.with_body_of(old, new))
            if (new.text, new.image) != (old.text, old.image):  # other markup alone is not worth offering
                NewerVersionRow.create(article_id=id, text=new.text, html=new.html)
    return versions


def _drop_offers_of_present_text(fetched: Mapping[int, _Version]) -> None:
    """Withdraw the newer version of an article whose publisher has gone back to the text that it kept."""
    if fetched:
        offers = NewerVersionRow.select(NewerVersionRow.article_id, BodyRow.html)
        offers = offers.join(BodyRow, on=BodyRow.article_id == NewerVersionRow.article_id)
        for id, html in list(tuples(offers.where(among(NewerVersionRow.article_id, fetched)))):
            if html == fetched[id].item.html:
                NewerVersionRow.delete_by_id(id)


def _replace(versions: Mapping[int, _Version]) -> None:
    if versions:
        with search.changing(versions):
            update_rows(_HEADLINE, (version.headline_row(id) for id, version in versions.items()))
            update_rows(_BODY, (version.body_row(id) for id, version in versions.items()))
        _note_edited(versions)


def _note_edited(ids: Collection[int]) -> None:
    features.note_edited(ids)
    insert_rows([EditedRow.article_id], ([id] for id in ids), "IGNORE")
