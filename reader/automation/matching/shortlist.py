"""Which of very many articles could match one of a few by title or address, so that only those need be compared."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import cast

import numpy as np

from reader.automation.matching.pairs import Ints
from reader.automation.matching.title_search import TitleSearch
from reader.automation.packed_texts import split
from reader.model.automation import DuplicateFilter, Method, Pool, TextBatch


class _ExactSearch:
    """Looks for texts that equal one of a few. Where tracking is ignored, an address counts up to its parameters."""

    def __init__(self, few: bytes, ignores_tracking: bool) -> None:
        self._ignores_tracking = ignores_tracking
        self._wanted = set(self._keys(list(filter(None, split(few)))))

    def rows(self, packed: bytes, start: int, end: int) -> Ints:
        return np.flatnonzero([key in self._wanted for key in self._keys(split(packed))])

    def _keys(self, texts: list[bytes]) -> list[bytes]:
        return [text.partition(b"?")[0].partition(b"#")[0] for text in texts] if self._ignores_tracking else texts


def shortlist(filter: DuplicateFilter, few: Pool, ids: Ints, times: Ints, texts: Iterable[TextBatch]) -> set[int]:
    """Those of these ascending ids that may match one of the few. Each batch is searched while the next is read."""
    search = (
        TitleSearch(cast(bytes, few.keys), np.asarray(few.times), filter.period, filter.precision)
        if filter.method is Method.SIMILAR
        else _ExactSearch(cast(bytes, few.keys), filter.method is Method.URL and filter.ignore_tracking)
    )

    def listed(batch: TextBatch) -> Ints:
        (packed,), its_ids = batch.texts.values(), np.asarray(batch.ids)
        its_times = times[ids.searchsorted(its_ids.min()) : ids.searchsorted(its_ids.max(), "right")]
        return its_ids[search.rows(packed, its_times.min(), its_times.max())]

    with ThreadPoolExecutor(2) as threads:  # NumPy and SQLite let go of the interpreter's lock
        found = np.concatenate(list(threads.map(listed, texts)))
    return set(found[ids.take(ids.searchsorted(found), mode="clip") == found].tolist())  # a batch may hold others too
