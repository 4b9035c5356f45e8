"""The store of features. Each is kept with a hash of the content that it was made from, and counts only for that."""

import math
import struct
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from zlib import crc32

from peewee import JOIN, Case, Select, fn

from reader.model.features import TEXT_LENGTH, Content, ContentPair, Feature, PairFeature
from reader.storage.models.articles import ArticleRow, BodyRow, HeadlineRow
from reader.storage.models.automation import FeatureRow
from reader.storage.queries import Fields, among, column, columns, in_batches, insert_rows, tuples

OWN_URL = Case(None, [(HeadlineRow.own_link, HeadlineRow.url)], "")
_FIELDS: Fields = [FeatureRow.article_id, FeatureRow.name, FeatureRow.version, FeatureRow.content_hash, FeatureRow.data]
_BATCH = 1000  # contents held in memory at once
_FEWEST_FOR_A_WORKER = 20_000  # for fewer, starting a process costs about what it saves
_VALUES_AT_ONCE = 10_000
# A PairFeature is stored as a list of these: the earlier article's id, the hash of its content, and the number.
_PAIR_ENTRY = struct.Struct("<qqd")


class Features:
    """Reads features in one transaction, making those that are missing, and saves the new ones in a later one."""

    def __init__(self) -> None:
        # By article: the content's hash, and the value.
        self._made: dict[Feature | PairFeature, dict[int, tuple[int, bytes]]] = {}

    def get(self, feature: Feature, ids: Sequence[int]) -> list[bytes]:
        """The values for these articles, in their order. Making them is slow, so call it in `Database.reading`."""
        made = self._made.setdefault(feature, {})
        stored = _stored(feature, ids)
        missing = [id for id in ids if id not in stored and id not in made]
        found: list[int] = []
        hashes: list[int] = []

        def batches() -> Iterator[Sequence[Content]]:
            for start in range(0, len(missing), _BATCH):
                some_ids, some_hashes, contents = zip(*_contents(missing[start : start + _BATCH]), strict=True)
                found.extend(some_ids)
                hashes.extend(some_hashes)
                yield contents

        values = _make(feature, batches(), len(missing))
        made.update(zip(found, zip(hashes, values, strict=True), strict=True))
        return [stored.get(id) or made[id][1] for id in ids]

    def of_pairs(self, feature: PairFeature, pairs: Sequence[tuple[int, int]], since: int) -> list[float]:
        """The value of each (earlier, later) pair. A missing one is NaN if the later article is older than `since`."""
        made = self._made.setdefault(feature, {})
        stored = _stored(feature, {later for _, later in pairs}) | {id: data for id, (_, data) in made.items()}
        articles = ArticleRow.select().where(among(ArticleRow.id, set(chain.from_iterable(pairs))))
        ids, *properties = columns(articles, ArticleRow.id, ArticleRow.time, ArticleRow.content_hash)
        times, hashes = (dict(zip(ids, each, strict=True)) for each in properties)
        values = {
            (earlier, later): value
            for later, data in stored.items()
            for earlier, its_hash, value in _PAIR_ENTRY.iter_unpack(data)
            if its_hash == hashes.get(earlier)
        }
        missing = [pair for pair in pairs if pair not in values and times[pair[1]] >= since]
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            contents = {id: content for id, _, content in _contents(set(chain.from_iterable(batch)))}
            asked = [ContentPair(contents[a], contents[b], times[b] - times[a]) for a, b in batch]
            for (earlier, later), value in zip(batch, feature.make(asked), strict=True):
                stored[later] = stored.get(later, b"") + _PAIR_ENTRY.pack(earlier, hashes[earlier], value)
                values[earlier, later], made[later] = value, (hashes[later], stored[later])
        return [values.get(pair, math.nan) for pair in pairs]

    @property
    def unsaved(self) -> bool:
        return any(self._made.values())

    def save(self) -> None:
        """Store what was made, except for articles that have been edited or purged since."""
        for feature, made in self._made.items():
            present = ArticleRow.select(ArticleRow.id, ArticleRow.content_hash).where(among(ArticleRow.id, made))
            current = [id for id, content_hash in tuples(present) if made[id][0] == content_hash]
            insert_rows(_FIELDS, ((id, feature.name, feature.version, *made[id]) for id in current), "REPLACE")
        self._made.clear()


def content_hash(content: Content) -> int:
    return crc32("\n".join(content).encode(errors="surrogatepass"))


def note_edited(ids: Collection[int]) -> None:
    """Bring the hashes of changed articles up to date, which retires the features of their former content."""
    for id, former, content in list(_contents(ids)):
        if (current := content_hash(content)) != former:
            ArticleRow.update(content_hash=current).where(ArticleRow.id == id).execute()


def discard(feature_name: str, before: int) -> None:
    """Free the space of a feature that articles older than a time no longer need."""
    old = FeatureRow.select().join(ArticleRow, JOIN.CROSS).where(ArticleRow.id == FeatureRow.article_id)
    ids = column(old.where((FeatureRow.name == feature_name) & (ArticleRow.time < before)), FeatureRow.article_id)
    FeatureRow.delete().where(among(FeatureRow.article_id, ids) & (FeatureRow.name == feature_name)).execute()


def _make(feature: Feature, batches: Iterator[Sequence[Content]], count: int) -> list[bytes]:
    if count < _FEWEST_FOR_A_WORKER:
        return list(chain.from_iterable(map(feature.make, batches)))
    from reader.workers import map_on_two_cores  # quick commands start sooner without it

    return list(chain.from_iterable(map_on_two_cores(feature.make, batches)))


def _stored(feature: Feature | PairFeature, ids: Collection[int]) -> dict[int, bytes]:
    return dict(chain.from_iterable(map(tuples, current_values(feature, ids))))


def current_values(feature: Feature | PairFeature, ids: Collection[int]) -> list[Select]:
    """Queries for the stored (article, value) rows of these articles, and perhaps of a few others."""
    is_current = (ArticleRow.id == FeatureRow.article_id) & (ArticleRow.content_hash == FeatureRow.content_hash)
    rows = FeatureRow.select(FeatureRow.article_id, FeatureRow.data).join(ArticleRow, JOIN.CROSS)
    wanted = (FeatureRow.name == feature.name) & (FeatureRow.version == feature.version)
    batches = in_batches(FeatureRow.article_id, ids, _VALUES_AT_ONCE)
    return [rows.where(which & wanted & is_current) for which in batches]


def _contents(ids: Collection[int]) -> Iterator[tuple[int, int, Content]]:
    """Each article's id, stored hash and content."""
    text = fn.substr(BodyRow.text, 1, TEXT_LENGTH)
    rows = (
        ArticleRow.select(ArticleRow.id, ArticleRow.content_hash, HeadlineRow.title, OWN_URL, HeadlineRow.url, text)
        .join(HeadlineRow, on=HeadlineRow.article_id == ArticleRow.id)
        .join(BodyRow, on=BodyRow.article_id == ArticleRow.id)
        .where(among(ArticleRow.id, ids))
    )
    return ((id, stored_hash, Content(*content)) for id, stored_hash, *content in tuples(rows))
