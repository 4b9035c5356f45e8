"""Refit resources/story/background.npz and model.json. Needs the `fit` extra.

    python -m tests.benchmarks.story.fit DATA

DATA holds streams/NAME.jsonl.gz for each labels/fit-NAME.tsv.
"""

import html
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from reader.automation.matching.story.corpus import Corpus, background
from reader.automation.matching.story.features import features
from reader.automation.matching.story.lexicon import CAPITAL, PROPER, STEM_BITS
from reader.automation.matching.story.model import MODIFIERS
from reader.automation.matching.story.overlap import Overlap
from reader.automation.matching.story.sketch import sketches
from reader.feeds.sanitize import sanitize
from reader.model.subscriptions import DAY
from tests.benchmarks.story.labelled import LABELS, labelled
from tests.benchmarks.streams import load

RESOURCES = Path(__file__).parents[3] / "resources" / "story"
STEMS = 1 << STEM_BITS
# The weeks of the evaluation, which not even the word counts may see.
HELD_OUT = {
    "en": [("2023-10-15", "2023-10-21"), ("2023-11-12", "2023-11-19")],
    "pl": [("2023-10-01", "2023-10-12"), ("2023-11-12", "2023-11-23")],
}
# Each pair is seen in several libraries: (days of articles around it, whether they have texts, its weight).
LIBRARIES = [(1, True, 0.5), (15, True, 0.15), (0, True, 0.15), (1, False, 0.1), (0, False, 0.1)]
REGULARISATION = 0.02
WORD_SCALE = 1.5
LEAST_WORD_PAIRS = 6


class Stream:
    def __init__(self, data, name):
        rows = load(data / "streams" / f"{name}.jsonl.gz")
        times = np.array([row.time for row in rows])
        is_open = np.ones(len(rows), bool)
        for span in HELD_OUT.get(name, ()):
            start, end = np.array(span, "datetime64[s]").astype(int)
            is_open &= (times < start) | (times >= end)
        self.open_rows, self.times = np.flatnonzero(is_open), times
        self.feeds = np.unique([row.source for row in rows], return_inverse=True)[1]
        self.pairs = labelled(LABELS / f"fit-{name}.tsv")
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


def fit_background(streams):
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
    stems, ordinary = np.flatnonzero(shares > 1e-4), np.flatnonzero((lower > proper) & (lower >= 3))
    arrays = {"stems": stems.astype("u4"), "shares": shares[stems].astype("f2"), "ordinary": ordinary.astype("u4")}
    np.savez_compressed(RESOURCES / "background.npz", **arrays)


def title_words(pairs):
    """For each pair, its ordinary title words: column 2 * stem if one title has it, and the next if both do."""
    parts = []
    for side in pairs.sides:
        cells = side.pairs, 2 * side.stems + side.in_other_title
        parts.append(sparse.csr_array((background().is_ordinary[side.stems] * 1.0, cells), (len(side.rows), 2 * STEMS)))
    return parts[0] + parts[1]


def fit_model(streams):
    examples = [
        (features(pairs), title_words(pairs), is_same, np.full(len(is_same), weight))
        for days, with_texts, weight in LIBRARIES
        for stream in streams
        for pairs, is_same in stream.overlaps(days, with_texts)
    ]
    found, words, is_same, weights = zip(*examples, strict=True)
    columns = {name: np.concatenate([part[name] for part in found]) for name in found[0]}
    values = np.column_stack(list(columns.values()))
    values = np.hstack([values, *(values * columns[name][:, None] for name in MODIFIERS)])
    words, weights = sparse.vstack(words).tocsc(), np.concatenate(weights)
    used = np.flatnonzero((words > 0).T @ weights >= LEAST_WORD_PAIRS)

    scaler = StandardScaler().fit(values)
    inputs = sparse.hstack([sparse.csr_array(scaler.transform(values)), words[:, used] * WORD_SCALE])
    regression = LogisticRegression(C=REGULARISATION, max_iter=2000).fit(inputs, np.concatenate(is_same), weights)
    of_features, of_words = np.split(regression.coef_[0], [values.shape[1]])
    of_features = of_features / scaler.scale_
    by_stem = defaultdict(lambda: [0.0, 0.0])
    for column, weight in zip(used.tolist(), of_words * WORD_SCALE, strict=True):
        by_stem[column // 2][column % 2] = round(weight, 3)
    by_feature = dict(zip(columns, of_features.reshape(-1, len(columns)).T.round(4).tolist(), strict=True))
    intercept = round(regression.intercept_[0] - of_features @ scaler.mean_, 4)
    model = json.dumps({"intercept": intercept, "features": by_feature, "words": by_stem})
    (RESOURCES / "model.json").write_text(model.replace("], ", "],\n") + "\n", encoding="utf-8")


if __name__ == "__main__":
    names = sorted(path.stem.removeprefix("fit-") for path in LABELS.glob("fit-*.tsv"))
    streams = {name: Stream(Path(sys.argv[1]), name) for name in names}
    # The wire stream is a few stories told many times, which says nothing about words in general.
    fit_background([stream for name, stream in streams.items() if name != "en-wire"])
    fit_model(streams.values())
