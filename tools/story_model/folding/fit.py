"""Fits resources/stories/model.json on the labelled "fit" days, and prints its cross-validated quality.

python -m tools.story_model.folding.fit STREAMS_FOLDER

The model learns from the pairs that folding really meets: a first pass folds by cosine alone, and each later pass
with the model so far. Passes differ in how often they refresh and in what the library holds.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

import resources
from reader.automation.matching.pairs import Flags, Ints
from reader.automation.stories.corpus import Corpus
from reader.automation.stories.features import Features
from reader.automation.stories.folding import Folding, Scorer, Standing
from reader.automation.stories.model import Model
from reader.automation.stories.terms import STEM_SHIFT, Header
from reader.automation.stories.vocabulary import Floats, look_up
from reader.model.stories import REACH
from reader.model.subscriptions import HOUR
from tools.story_model.days import LabelledDays, labelled_days
from tools.story_model.folding.quality import Quality, quality
from tools.story_model.folding.texts import terms_of_rows

FOLDS = 3
PASSES = 2  # after the first
NETWORKS, HIDDEN_UNITS = 4, 24  # averaged into one wider network
EASY_COSINE, EASY_KEPT = 0.1, 4  # of pairs less alike than this, one in four is kept, and weighs as four


class Articles(NamedTuple):
    """Labelled articles, oldest first."""

    terms: list[bytes]
    times: Ints
    feeds: Ints
    events: Ints

    @classmethod
    def of(cls, days: LabelledDays) -> "Articles":
        feeds, events = [row.source for row in days.rows], [days.events[row.number] for row in days.rows]
        numbered = (np.unique(column, return_inverse=True)[1] for column in (feeds, events))
        return cls(terms_of_rows(days.rows), np.array([row.time for row in days.rows]), *numbered)

    def of_few_feeds(self, seed: int) -> "Articles":
        kept = np.flatnonzero(np.isin(self.feeds, np.random.default_rng(seed).permutation(self.feeds.max() + 1)[:6]))
        return Articles([self.terms[row] for row in kept], self.times[kept], self.feeds[kept], self.events[kept])

    def in_unknown_language(self, commonest: float = 1) -> "Articles":
        """With every word disguised that is rarer than this share, as in a language that the vocabulary lacks."""

        def disguised(stored: bytes) -> bytes:
            numbers = np.frombuffer(stored, "<u4").copy()
            terms = numbers[len(Header) :]
            terms[look_up(terms.astype(np.int64) >> STEM_SHIFT).shares < commonest] ^= 0x5A5A5 << STEM_SHIFT
            return numbers.tobytes()

        return self._replace(terms=list(map(disguised, self.terms)))


Examples = list[tuple[Features, Flags]]


class _RecordedFolding(Folding):
    """Keeps each pair that it scores, with whether the two stories' main events are the same."""

    def __init__(self, corpus: Corpus, standing: Standing, scorer: Scorer, events: Ints, examples: Examples) -> None:
        super().__init__(corpus, standing, self._record)
        self._real_scorer, self._events, self._examples = scorer, events, examples

    def score(self, small: Ints, large: Ints, likeness: Floats) -> Floats:
        keys, counts = np.unique(self.stories << 32 | self._events, return_counts=True)
        keys = keys[np.argsort(counts, kind="stable")]
        main_events = np.zeros(len(self.stories), np.int64)
        main_events[keys >> 32] = keys & 0xFFFFFFFF  # the last assignment wins
        self._answers = main_events[small] == main_events[large]
        return super().score(small, large, likeness)

    def _record(self, features: Features) -> Floats:
        self._examples.append((features, self._answers))
        return self._real_scorer(features)


def replay(articles: Articles, scorer: Scorer, hours: float, examples: Examples) -> Ints:
    """Each article's story after a refresh every so many hours."""
    terms, times, feeds, events = articles
    stories, done = np.arange(len(times)), 0
    refreshes = np.arange(times[0] // HOUR * HOUR, times[-1] + hours * HOUR + 1, hours * HOUR)
    for end in np.setdiff1d(np.searchsorted(times, refreshes), [0]).tolist():
        near = slice(int(np.searchsorted(times, times[done] - REACH)), end)
        names, first_rows, numbers = np.unique(stories[near], return_index=True, return_inverse=True)
        standing = Standing(
            first_rows[numbers],
            np.arange(near.start, end) >= done,
            np.zeros(len(numbers), np.bool_),
            times[near][first_rows][numbers],
        )
        corpus = Corpus(terms[near], times[near], feeds[near])
        folded = _RecordedFolding(corpus, standing, scorer, events[near], examples).run()
        renamed = np.arange(len(times))
        renamed[names] = stories[near][folded[first_rows]]
        stories, done = renamed[stories], end
    return stories


def by_cosine(features: Features) -> Floats:
    return np.asarray(20 * (features["cosine"].astype(np.float32) - 0.2))


def fit(examples: Examples) -> dict[str, Any]:
    """The arguments of a Model."""
    names = list(examples[0][0])
    table = np.hstack([np.array([features[name] for name in names], np.float32) for features, _ in examples]).T
    answers = np.concatenate([answers for _, answers in examples])
    is_easy = table[:, names.index("cosine")] < EASY_COSINE
    kept = np.flatnonzero(~is_easy | (np.arange(len(table)) % EASY_KEPT == 0))
    mean, spread = table[kept].mean(axis=0), table[kept].std(axis=0) + 1e-3
    networks = [
        _trained((table[kept] - mean) / spread, answers[kept], np.where(is_easy[kept], EASY_KEPT, 1), seed)
        for seed in range(NETWORKS)
    ]
    inputs = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
    return {
        "inputs": dict(zip(names, _rounded(inputs), strict=True)),
        "biases": _rounded(np.hstack([network.intercepts_[0] for network in networks]) - mean @ inputs),
        "outputs": _rounded(np.vstack([network.coefs_[1] for network in networks])[:, 0] / NETWORKS),
        "bias": _rounded(np.mean([network.intercepts_[1] for network in networks])),
    }


def _trained(table: Floats, answers: Flags, weights: Ints, seed: int) -> MLPClassifier:
    """scikit-learn's Adam keeps one learning rate, so the batches grow instead, which settles the weights as well."""
    network = MLPClassifier((HIDDEN_UNITS,), learning_rate_init=0.006, random_state=seed)
    random = np.random.default_rng(seed)
    for batch, steps in ((256, 1500), (1024, 600), (8192, 120)):
        rows = random.integers(len(table), size=batch * steps)
        network.set_params(batch_size=batch, alpha=3e-4 * batch, shuffle=False)
        network.partial_fit(table[rows], answers[rows], sample_weight=weights[rows], classes=[False, True])
    return network


def _rounded(numbers: Any) -> Any:
    return np.round(np.asarray(numbers, np.float64), 4).tolist()


def libraries(articles: Articles, seed: int) -> Iterator[tuple[Articles, float]]:
    """Ways to meet the same days, each with the hours between its refreshes."""
    yield articles, 2
    yield articles, 1000
    yield articles.of_few_feeds(seed), 4
    yield articles.in_unknown_language(0.004), 12
    yield articles.in_unknown_language(), 4


def held_out_models(examples: Sequence[Examples]) -> list[Model]:
    """For each set of days, a model that has not seen it."""
    models = [
        Model(**fit([example for index, some in enumerate(examples) if index % FOLDS != fold for example in some]))
        for fold in range(FOLDS)
    ]
    return [models[index % FOLDS] for index in range(len(examples))]


def gathered_examples(labelled: Sequence[Articles]) -> list[Examples]:
    """For each set of days, the pairs that folding meets with a model that has not seen them."""
    examples: list[Examples] = [[] for _ in labelled]
    for articles, found in zip(labelled, examples, strict=True):
        replay(articles, by_cosine, 6, found)
    for _ in range(PASSES):
        models, examples = held_out_models(examples), [[] for _ in labelled]
        for seed, (articles, model, found) in enumerate(zip(labelled, models, examples, strict=True)):
            for library, hours in libraries(articles, seed):
                replay(library, model, hours, found)
    return examples


def main(streams: Path) -> None:
    days = labelled_days(streams, "fit")
    labelled = list(map(Articles.of, days))
    examples = gathered_examples(labelled)
    results: defaultdict[str, Quality] = defaultdict(Quality)
    for day, articles, model in zip(days, labelled, held_out_models(examples), strict=True):
        for name, library in ((day.language, articles), (f"{day.language}, unknown", articles.in_unknown_language())):
            results[name] += quality(replay(library, model, 1, []).tolist(), library.events.tolist())
    for name, result in results.items():
        print(f"{name}: {result}")
    fitted = fit([example for some in examples for example in some])
    (Path(resources.__file__).parent / "stories" / "model.json").write_text(json.dumps(fitted) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
