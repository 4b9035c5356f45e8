"""Writes resources/stories/vocabulary.npz from unlabelled streams.

python -m tools.story_model.folding.vocabulary STREAMS_FOLDER
"""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import resources
from reader.automation.stories.terms import STEM_BITS, STEM_SHIFT, Header, term_of
from reader.automation.stories.vocabulary import USUAL_REPEAT_CHANCE, rarity
from reader.model.subscriptions import DAY
from tests.benchmarks.streams import Row, load
from tools.story_model.days import near_test_days
from tools.story_model.folding.texts import plain, terms_of_rows

STEMS = 1 << STEM_BITS
LARGE_STREAMS, SMALL_STREAMS = ("en", "pl"), ("cs", "de", "zh")
FEWEST_ARTICLES = 5
PRIOR_DAYS = 3
_WORD_WITHIN_SENTENCE = re.compile(r"(?<=[a-zà-ž,] )[^\W\d]+")

Column = NDArray[np.float64]


def word_matrix(rows: list[Row]) -> sparse.csr_array:
    """A row for each article, with 1 in the column of each of its stems."""
    stems = [np.frombuffer(terms, "<u4")[len(Header) :] >> STEM_SHIFT for terms in terms_of_rows(rows)]
    bounds = np.cumsum([0, *map(len, stems)])
    return sparse.csr_array((np.ones(bounds[-1], np.float32), np.concatenate(stems), bounds), (len(rows), STEMS))


def usual_shares(words: sparse.csr_array, stretches: int) -> Column:
    """The median over stretches of time leaves out what only one month's news was about."""
    parts = np.array_split(np.arange(words.shape[0]), stretches)
    shares: Column = np.median([words[part].sum(axis=0) / len(part) for part in parts], axis=0)
    return np.where(shares * words.shape[0] >= FEWEST_ARTICLES, shares, 0)


def repeat_chances(rows: list[Row], words: sparse.csr_array, shares: Column) -> Column:
    """How often a close, but not identical, article of another feed has a word too. A day has one vote on each word."""
    stems = np.flatnonzero(shares)
    words, weights = words[:, stems], rarity(shares[stems]) * (shares[stems] < 0.03)
    days, feeds = np.array([row.time // DAY for row in rows]), np.array([hash(row.source) for row in rows])
    votes, voters = np.zeros((2, len(stems)))
    for day in np.unique(days):
        has, sources = words[days == day], feeds[days == day]
        vectors = has.multiply(weights).tocsr()
        vectors = vectors.multiply(1 / (np.sqrt(vectors.power(2).sum(axis=1))[:, None] + 1e-6)).tocsr()
        cosines = (vectors @ vectors.T).tocoo()
        close = (cosines.data > 0.3) & (cosines.data < 0.7) & (sources[cosines.row] != sources[cosines.col])
        these, those = has[cosines.row[close]], has[cosines.col[close]]
        uses = these.sum(axis=0)
        votes += these.multiply(those).sum(axis=0) / np.maximum(uses, 1)
        voters += uses > 0
    chances = np.full(STEMS, USUAL_REPEAT_CHANCE)
    chances[stems] = (votes + PRIOR_DAYS * USUAL_REPEAT_CHANCE) / (voters + PRIOR_DAYS)
    return chances


def names(rows: list[Row]) -> NDArray[np.bool_]:
    """The stems that are not usually in lower case within a sentence."""
    balance = np.zeros(STEMS)
    text = " ".join(plain(row.summary[:400]) for row in rows)
    for word, count in Counter(_WORD_WITHIN_SENTENCE.findall(text)).items():
        balance[term_of(word.casefold()) >> STEM_SHIFT] += count if word[0].isupper() else -count
    return balance >= 0


def main(streams: Path) -> None:
    shares, chances, is_name = np.zeros(STEMS), np.full(STEMS, USUAL_REPEAT_CHANCE), np.ones(STEMS, np.bool_)
    for language in (*LARGE_STREAMS, *SMALL_STREAMS):
        is_set_aside = near_test_days(streams, language)
        rows = [row for row in load(streams / f"{language}.jsonl.gz") if not is_set_aside(row.time)]
        words, is_large = word_matrix(rows), language in LARGE_STREAMS
        found = usual_shares(words, 5 if is_large else 1)
        # A word takes its figures from where it is commonest, but German "war" must not silence the English one.
        taken = (found > shares) & (is_large | (shares < 0.0005))
        shares[taken], is_name[taken] = found[taken], names(rows)[taken]
        if is_large:
            chances[taken] = repeat_chances(rows, words, found)[taken]
    stems = np.flatnonzero(shares)
    np.savez_compressed(
        Path(resources.__file__).parent / "stories" / "vocabulary.npz",
        stems=stems.astype("u4"),
        shares=shares[stems].astype("f2"),
        repeat_chances=chances[stems].astype("f2"),
        is_name=is_name[stems],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
