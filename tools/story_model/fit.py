"""Refit resources/same_story/background.npz and model.json. Needs the `fit` extra.

    python -m tools.story_model.fit DATA

DATA holds streams/NAME.jsonl.gz for each labels/fit-NAME.tsv, and more labelled pairs in pairs/stream-NAME.tsv.
"""

import html
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from reader.automation.matching.pairs import Timeline
from reader.automation.matching.same_story.candidates import Candidates
from reader.automation.matching.same_story.corpus import USUAL_PERSISTENCE, Corpus, background
from reader.automation.matching.same_story.features import features
from reader.automation.matching.same_story.lexicon import CAPITAL, PROPER, STEM_BITS
from reader.automation.matching.same_story.model import MODIFIERS, Use, fitted_model, word_uses
from reader.automation.matching.same_story.overlap import Overlap
from reader.automation.matching.same_story.retellings import scores
from reader.automation.matching.same_story.sketch import Field, sketches
from reader.content.sanitize import sanitize
from reader.model.automation import Precision
from reader.model.subscriptions import DAY
from tests.benchmarks.streams import load
from tools.story_model.labelled import LABELS, labelled

RESOURCES = Path(__file__).parents[3] / "resources" / "same_story"
STEMS = 1 << STEM_BITS
# The weeks of the evaluation, which not even the word counts may see.
HELD_OUT = {"en": ("2023-11-26", "2023-12-03"), "pl": ("2023-12-10", "2023-12-22")}
# Each pair is seen in several libraries: (days of articles around it, whether they have texts, its weight).
LIBRARIES = [(1, True, 0.5), (15, True, 0.15), (0, True, 0.15), (1, False, 0.1), (0, False, 0.1)]
REGULARISATION = 0.012
# An input with a greater scale is regularised less.
MODIFIED_SCALE = 0.5
# A word's inputs, by Use: in one title, in the later rather than the earlier, in both, first, and in a text.
WORD_SCALES = np.array(
    [[2.1, -1.2, 0, 0, 0], [2.1, 1.2, 0, 0, 0], [0, 0, 1.5, 0, 0], [0, 0, 0, 1.5, 0], [0, 0, 0, 0, 0.7]]
)
LEAST_WORD_USES = 5
LEAST_RETELLING_SCORE = 1
# The usual persistence counts as this many days of evidence.
PRIOR_DAYS = 4


class Stream:
    def __init__(self, data, name):
        rows = load(data / "streams" / f"{name}.jsonl.gz")
        self.times = np.array([row.time for row in rows])
        start, end = np.array(HELD_OUT.get(name, (0, 0)), "datetime64[s]").astype(int)
        self.open_rows = np.flatnonzero((self.times < start) | (self.times >= end))
        self.feeds = np.unique([row.source for row in rows], return_inverse=True)[1]
        paths = LABELS / f"fit-{name}.tsv", *(data / "pairs").glob(f"stream-{name}.tsv")
        self.pairs = [pair for path in paths for pair in labelled(path)]
        articles = [(html.unescape(row.title), row.url, row.url) for row in rows]
        texts = [sanitize(row.summary, row.url).text for row in rows]
        self.sketches = {
            True: sketches([(*article, text) for article, text in zip(articles, texts, strict=True)]),
            False: sketches([(*article, "") for article in articles]),
        }

    def corpus(self, rows, with_texts=True):
        return Corpus([self.sketches[with_texts][row] for row in rows], self.times[rows], self.feeds[rows])

    def overlaps(self, days, with_texts):
        """The labelled pairs, a few at a time, each among the articles of this many days around it."""
        groups = defaultdict(list)
        for pair in self.pairs:
            groups[self.times[pair.later] // (days * DAY) if days else pair].append(pair)
        for group in groups.values():
            earlier, later, is_same = np.array(group).T
            distance = abs(self.times[self.open_rows] - self.times[later[0]])
            rows = np.unique(np.concatenate([self.open_rows[distance < days * DAY], earlier, later]))
            yield Overlap(self.corpus(rows, with_texts), *np.searchsorted(rows, [earlier, later])), is_same

    def retellings(self):
        """For each day, the articles that the model takes for rewordings, beside their closest reports."""
        corpus = self.corpus(self.open_rows)
        later, earlier = Candidates(corpus, Timeline(corpus.times, DAY), Precision.LOOSE).before(np.arange(len(corpus)))
        found = scores(corpus, later, earlier)
        is_reworded = (corpus.feeds[later] != corpus.feeds[earlier]) & ~corpus.share(Field.CORE, later, earlier)
        best = np.flatnonzero(is_reworded & (found >= LEAST_RETELLING_SCORE))
        best = best[np.argsort(-found[best], kind="stable")]
        best = best[np.unique(later[best], return_index=True)[1]]
        days = corpus.times[later[best]] // DAY
        for day in np.unique(days):
            yield Overlap(corpus, earlier[best[days == day]], later[best[days == day]])


def count_words(streams):
    """How common each stem is in the language where it is commonest, and which are written in lower case."""
    shares, lower, proper = np.zeros((3, STEMS))
    for stream in streams:
        corpus = stream.corpus(stream.open_rows)
        rows = np.arange(len(corpus))
        # The median over stretches of time leaves out what only one month's news was about.
        stretches = np.array_split(rows, 5 if len(rows) > 30_000 else 1)
        share = np.median([np.bincount(corpus.tokens(s).stems, minlength=STEMS) / len(s) for s in stretches], axis=0)
        shares = np.maximum(shares, share * (share * len(rows) >= 5))
        titles = corpus.title_tokens(rows)
        lower += np.bincount(titles.stems, titles.flags & CAPITAL == 0, STEMS)
        proper += np.bincount(titles.stems, titles.flags & PROPER > 0, STEMS)
    return shares, (lower > proper) & (lower >= 3)


def measure_persistence(streams):
    """A day has one vote on each stem, so that no big story decides."""
    days, votes = np.zeros((2, STEMS))
    for stream in streams:
        for pairs in stream.retellings():
            stems, inverse = np.unique(np.concatenate([side.stems for side in pairs.sides]), return_inverse=True)
            is_kept = np.concatenate([side.in_other for side in pairs.sides])
            days[stems] += 1
            votes[stems] += np.bincount(inverse, is_kept) / np.bincount(inverse)
    return (votes + PRIOR_DAYS * USUAL_PERSISTENCE) / (days + PRIOR_DAYS)


def save_background(shares, is_ordinary, persistence):
    stems = np.flatnonzero(shares > 1e-4)
    np.savez_compressed(
        RESOURCES / "background.npz",
        stems=stems.astype("u4"),
        shares=shares[stems].astype("f2"),
        persistence=persistence[stems].astype("f2"),
        ordinary=np.flatnonzero(is_ordinary).astype("u4"),
    )
    background.cache_clear()


def ordinary_words(pairs):
    """A row for each pair, and a column for each Use of each stem. Names would only recall the fitted weeks' news."""
    shape = len(pairs.hours), len(Use) * STEMS
    return sum(
        sparse.csr_array((background().is_ordinary[stems] * 1.0, (owners, len(Use) * stems + uses)), shape)
        for owners, stems, uses in word_uses(pairs)
    )


def fit_model(streams):
    examples = [
        (features(pairs), ordinary_words(pairs), is_same, np.full(len(is_same), weight))
        for days, with_texts, weight in LIBRARIES
        for stream in streams
        for pairs, is_same in stream.overlaps(days, with_texts)
    ]
    found, words, is_same, weights = zip(*examples, strict=True)
    columns = {name: np.concatenate([part[name] for part in found]) for name in found[0]}
    values = np.column_stack(list(columns.values()))
    values = np.hstack([values, *(values * columns[name][:, None] for name in MODIFIERS)])
    means, scales = values.mean(axis=0), 1 / (values.std(axis=0) + 0.05)
    scales[len(columns) :] *= MODIFIED_SCALE

    words, weights = sparse.vstack(words).tocsc(), np.concatenate(weights)
    stems = np.flatnonzero(((words > 0).T @ weights).reshape(STEMS, -1).sum(axis=1) >= LEAST_WORD_USES)
    words = words[:, (len(Use) * stems[:, None] + np.arange(len(Use))).ravel()]
    words = words @ sparse.kron(sparse.eye(len(stems)), WORD_SCALES)

    inputs = sparse.hstack([sparse.csr_array((values - means) * scales), words])
    regression = LogisticRegression(C=REGULARISATION, max_iter=2000).fit(inputs, np.concatenate(is_same), weights)
    of_features, of_words = np.split(regression.coef_[0], [len(scales)])
    of_features, of_words = of_features * scales, of_words.reshape(len(stems), -1) @ WORD_SCALES.T
    model = {
        "intercept": round(regression.intercept_[0] - of_features @ means, 4),
        "features": dict(zip(columns, of_features.reshape(-1, len(columns)).T.round(4).tolist(), strict=True)),
        "words": dict(zip(stems.tolist(), of_words.round(3).tolist(), strict=True)),
    }
    (RESOURCES / "model.json").write_text(json.dumps(model).replace("], ", "],\n") + "\n", encoding="utf-8")
    fitted_model.cache_clear()


def main(data):
    names = sorted(path.stem.removeprefix("fit-") for path in LABELS.glob("fit-*.tsv"))
    streams = {name: Stream(data, name) for name in names}
    # The wire stream is a few stories told many times, which says nothing about words in general.
    general = [stream for name, stream in streams.items() if name != "en-wire"]
    counted = count_words(general)
    # A first model finds the retellings from which the second learns each word's persistence.
    save_background(*counted, np.full(STEMS, USUAL_PERSISTENCE))
    fit_model(streams.values())
    save_background(*counted, measure_persistence(general))
    fit_model(streams.values())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
