"""Counts what Same story knows of each word from news in general, for resources/same_story/background.npz."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from reader.automation.matching.pairs import Flags
from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.background import USUAL_KEEP_RATE, background
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.lexicon import CAPITAL, PROPER, STEM_BITS
from reader.automation.matching.same_story.model import fitted_model
from reader.automation.matching.same_story.overlap import Overlap
from reader.automation.matching.same_story.scoring import Scores
from reader.automation.matching.same_story.sketch import Field
from reader.model.subscriptions import DAY

STEMS = 1 << STEM_BITS
LEAST_REWORDING_SCORE = 1
# The usual keep rate counts as this many days of evidence.
PRIOR_DAYS = 4


def write_background(path: Path, corpora: Sequence[Corpus]) -> None:
    """Count the words of these streams and save the result. The shipped model finds the rewordings for keep rates."""
    shares, is_ordinary = _count_words(corpora)
    keep_rates = _keep_rates(corpora)
    stems = np.flatnonzero(shares > 1e-4)
    np.savez_compressed(
        path,
        stems=stems.astype("u4"),
        shares=shares[stems].astype("f2"),
        keep_rates=keep_rates[stems].astype("f2"),
        ordinary=np.flatnonzero(is_ordinary).astype("u4"),
    )
    background.cache_clear()


def _count_words(corpora: Sequence[Corpus]) -> tuple[Floats, Flags]:
    """How common each stem is in the language where it is commonest, and which are written in lower case."""
    shares, lower, proper = np.zeros((3, STEMS))
    for corpus in corpora:
        rows = np.arange(len(corpus))
        # The median over stretches of time leaves out what only one month's news was about.
        stretches = np.array_split(rows, 5 if len(rows) > 30_000 else 1)
        all_counts = [np.bincount(corpus.stems(some[0], some[-1]), minlength=STEMS) for some in stretches]
        share = np.median([counts / len(some) for counts, some in zip(all_counts, stretches, strict=True)], axis=0)
        shares = np.maximum(shares, share * (share * len(rows) >= 5))
        titles = corpus.title_tokens(rows)
        lower += np.bincount(titles.stems, titles.flags & CAPITAL == 0, STEMS)
        proper += np.bincount(titles.stems, titles.flags & PROPER > 0, STEMS)
    return shares, (lower > proper) & (lower >= 3)


def _keep_rates(corpora: Sequence[Corpus]) -> Floats:
    """How often a rewording keeps each stem of a title. A day has one vote on each, so that no big story decides."""
    days, votes = np.zeros((2, STEMS))
    for corpus in corpora:
        for pairs in _rewordings(corpus):
            stems, inverse = np.unique(np.concatenate([side.stems for side in pairs.sides]), return_inverse=True)
            is_kept = np.concatenate([side.in_other for side in pairs.sides])
            days[stems] += 1
            votes[stems] += np.bincount(inverse, is_kept) / np.bincount(inverse)
    return (votes + PRIOR_DAYS * USUAL_KEEP_RATE) / (days + PRIOR_DAYS)


def _rewordings(corpus: Corpus) -> Iterator[Overlap]:
    """For each day, the articles that tell another feed's news in other words, beside the closest such report."""
    thresholds = np.full(len(corpus), LEAST_REWORDING_SCORE)
    pairs = Scores(corpus, DAY, fitted_model()).at_least(thresholds, np.arange(len(corpus)))
    later, earlier, scores, *_ = pairs.only(~pairs.is_barred)
    best = np.flatnonzero((corpus.feeds[later] != corpus.feeds[earlier]) & ~corpus.share(Field.CORE, later, earlier))
    best = best[np.argsort(-scores[best], kind="stable")]
    best = best[np.unique(later[best], return_index=True)[1]]
    days = corpus.times[later[best]] // DAY
    for day in np.unique(days):
        yield Overlap(corpus, earlier[best[days == day]], later[best[days == day]])
