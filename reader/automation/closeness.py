"""Which of two articles a third resembles more, for when it matches both."""

from collections.abc import Mapping

import numpy as np

from reader.automation.archive import Archive
from reader.automation.packed_texts import split
from reader.model.automation import Field
from reader.model.features import TEXT_LENGTH
from reader.text import words


def closer_to_other(archive: Archive, pairs: Mapping[int, tuple[int, int]]) -> list[int]:
    """The articles whose title and opening share more words with the second of their pair than with the first."""
    ids = {*pairs, *(id for pair in pairs.values() for id in pair)}
    worded = {
        id: (set(words(title.decode())), set(words(text.decode()[:TEXT_LENGTH])))
        for batch in archive.texts(ids, [Field.TITLE, Field.CONTENT])
        for id, title, text in zip(
            np.asarray(batch.ids).tolist(),
            split(batch.texts[Field.TITLE]),
            split(batch.texts[Field.CONTENT]),
            strict=True,
        )
    }

    def closeness(id: int, other_id: int) -> float:
        return sum(len(a & b) / (len(a | b) or 1) for a, b in zip(worded[id], worded[other_id], strict=True))

    return [id for id, (first, second) in pairs.items() if closeness(id, second) > closeness(id, first)]
