"""Gives the values of features: those that are stored, and new ones for the articles that have none."""

import math
import struct
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from peewee import Cast, fn

from reader.model.features import Content, ContentPair, Feature, PairFeature
from reader.model.packed_values import PackedValues
from reader.storage.features import contents_of, current_values, store
from reader.storage.models.articles import ArticleRow
from reader.storage.models.automation import FeatureRow
from reader.storage.packing import numbers_in
from reader.storage.queries import among, columns, tuples

_Ints = NDArray[np.int64]

_BATCH = 1000  # contents held in memory at once
_FEWEST_FOR_A_WORKER = 20_000  # for fewer, starting a process costs about what it saves
# A PairFeature is stored as a list of these: the earlier article's id, the hash of its content, and the number.
_PAIR_ENTRY = struct.Struct("<qqd")


class _Made(NamedTuple):
    """The new values of some articles, with the hashes of the contents that they were made from."""

    ids: _Ints
    hashes: _Ints
    values: PackedValues


class Features:
    """Reads features in one transaction, making those that are missing, and saves the new ones in a later one."""

    def __init__(self) -> None:
        self._made: dict[Feature, list[_Made]] = {}
        # By later article: its content's hash, and its entries.
        self._of_pairs: dict[PairFeature, dict[int, tuple[int, bytes]]] = {}

    def get(self, feature: Feature, ids: ArrayLike) -> PackedValues:
        """The values for these articles, in their order. Making them is slow, so call it in `Database.reading`."""
        ids, made = np.asarray(ids, np.int64), self._made.setdefault(feature, [])
        parts = [*_stored(feature, ids), *((each.ids, each.values) for each in made)]
        held = np.concatenate([ids[:0], *(some for some, _ in parts)])
        missing = ids[~np.isin(ids, held)]
        if len(missing):
            made.append(_make(feature, missing))
            parts.append((missing, made[-1].values))
        held = np.append(held, missing)
        order = np.argsort(held, kind="stable")
        return PackedValues.joined(values for _, values in parts).take(order[np.searchsorted(held[order], ids)])

    def of_pairs(self, feature: PairFeature, pairs: Sequence[tuple[int, int]], since: int) -> list[float]:
        """The value of each (earlier, later) pair. A missing one is NaN if the later article is older than `since`."""
        made = self._of_pairs.setdefault(feature, {})
        stored = dict(chain.from_iterable(map(tuples, current_values(feature, {later for _, later in pairs}))))
        stored |= {id: data for id, (_, data) in made.items()}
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
            contents = {id: content for id, _, content in contents_of(set(chain.from_iterable(batch)))}
            asked = [ContentPair(contents[a], contents[b], times[b] - times[a]) for a, b in batch]
            for (earlier, later), value in zip(batch, feature.make(asked), strict=True):
                stored[later] = stored.get(later, b"") + _PAIR_ENTRY.pack(earlier, hashes[earlier], value)
                values[earlier, later], made[later] = value, (hashes[later], stored[later])
        return [values.get(pair, math.nan) for pair in pairs]

    @property
    def unsaved(self) -> bool:
        return any(self._made.values()) or any(self._of_pairs.values())

    def save(self) -> None:
        """Store what was made, except for articles that have been edited or purged since."""
        for feature, batches in self._made.items():
            for ids, hashes, values in batches:
                store(feature, dict(zip(ids.tolist(), hashes.tolist(), strict=True)), values)
        for of_pairs, made in self._of_pairs.items():
            store(of_pairs, {id: its_hash for id, (its_hash, _) in made.items()}, (data for _, data in made.values()))
        self._made.clear()
        self._of_pairs.clear()


def _stored(feature: Feature, ids: _Ints) -> Iterator[tuple[_Ints, PackedValues]]:
    """A month of articles is read at every refresh, so SQLite joins the values that it has."""
    wanted = (
        fn.group_concat(FeatureRow.article_id),
        fn.group_concat(fn.length(FeatureRow.data)),
        Cast(fn.group_concat(FeatureRow.data, ""), "BLOB"),
    )
    for rows in current_values(feature, np.sort(ids).tolist()):
        found, sizes, buffer = tuples(rows.select(*wanted)).fetchone()
        if found:
            yield numbers_in(found), PackedValues.end_to_end(buffer, numbers_in(sizes))


def _make(feature: Feature, ids: _Ints) -> _Made:
    hashes = np.empty_like(ids)

    def batches() -> Iterator[Sequence[Content]]:
        for start in range(0, len(ids), _BATCH):
            some = ids[start : start + _BATCH].tolist()
            found = {id: (its_hash, content) for id, its_hash, content in contents_of(some)}
            hashes[start : start + _BATCH] = [found[id][0] for id in some]
            yield [found[id][1] for id in some]

    make = partial(_packed, feature)
    if len(ids) < _FEWEST_FOR_A_WORKER:
        return _Made(ids, hashes, PackedValues.joined(map(make, batches())))
    from reader.workers import map_on_two_cores  # quick commands start sooner without it

    return _Made(ids, hashes, PackedValues.joined(map_on_two_cores(make, batches())))


def _packed(feature: Feature, contents: Sequence[Content]) -> PackedValues:
    return PackedValues.of(feature.make(contents))
