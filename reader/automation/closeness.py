"""Which of two articles a third resembles more, for when it matches both."""

from collections.abc import Mapping

from reader.automation.archive import Archive
from reader.model.features import TEXT_LENGTH
from reader.text import words


def closer_to_other(archive: Archive, pairs: Mapping[int, tuple[int, int]]) -> list[int]:
    """The articles whose title and opening share more words with the second of their pair than with the first."""
    ids = {*pairs, *(id for pair in pairs.values() for id in pair)}
    worded = {
        article.id: (set(words(article.title)), set(words(article.content[:TEXT_LENGTH])))
        for article in archive.article_texts(ids, with_body=True)
    }

    def closeness(id: int, other_id: int) -> float:
        return sum(len(a & b) / (len(a | b) or 1) for a, b in zip(worded[id], worded[other_id], strict=True))

    return [id for id, (first, second) in pairs.items() if closeness(id, second) > closeness(id, first)]
