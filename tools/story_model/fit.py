"""Refits Same story's model in resources/same_story, and prints cross-validated figures for choosing its thresholds.

python -m tools.story_model.fit STREAMS [--count-words] [--distil]
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from reader.automation.matching.same_story.attention import fitted_attention
from reader.automation.matching.same_story.model import Model, PairModel
from reader.automation.matching.same_story.neighbours import Neighbours
from reader.automation.matching.same_story.scoring import Doubt, examine
from reader.automation.matching.same_story.word_index import WEIGHT_WINDOW
from tests.benchmarks.streams import load
from tools.story_model.articles import Articles
from tools.story_model.cross_validation import cross_validate
from tools.story_model.days import labelled_days, near_test_days, rows_before
from tools.story_model.examples import UNLABELLED, Batch, Library, batches_of_pairs, libraries_of
from tools.story_model.networks import fit_alone, fit_in_context
from tools.story_model.pairs import labelled_pairs, stream_names
from tools.story_model.word_counts import write_background

RESOURCES = Path(__file__).parents[2] / "resources" / "same_story"
FOLDS = 4
_LEAST_CORRECTED, _MOST_CORRECTED = -2.5, 4.5  # enough for every threshold


def fit(libraries: Sequence[list[Library]], of_pairs: list[Batch]) -> tuple[Model, list[Model]]:
    """The model of all labels and, for each fold of the days, one that has not seen that fold."""
    folds = [[library for some in libraries[fold::FOLDS] for library in some] for fold in range(FOLDS)]
    alone = [[batch for library in fold for batch in library.batches()] for fold in folds]
    pair_models = [fit_alone(of_pairs + _without(alone, fold)) for fold in range(FOLDS)]
    # The second step must learn how good the first is on days that it has not seen.
    in_context = [
        [_in_context(library, model) for library in fold] for fold, model in zip(folds, pair_models, strict=True)
    ]
    held_out = [Model(pair_models[fold], fit_in_context(_without(in_context, fold))) for fold in range(FOLDS)]
    return Model(fit_alone(of_pairs + _without(alone, None)), fit_in_context(_without(in_context, None))), held_out


def _without(folds: Sequence[list[Batch]], left_out: int | None) -> list[Batch]:
    return [batch for fold, batches in enumerate(folds) if fold != left_out for batch in batches]


def _in_context(library: Library, model: PairModel) -> Batch:
    neighbours = Neighbours(library.articles.corpus())
    for pairs in library.candidates():
        features, is_copy, is_barred = examine(pairs)
        neighbours.add(pairs, model.scores(pairs, features), is_copy, is_barred)
    later, columns = neighbours.promising(np.flatnonzero(library.news != UNLABELLED))
    earlier_news = library.news[neighbours.partners(later, columns)]
    weights = library.kind.weight * (earlier_news != UNLABELLED)
    return Batch(neighbours.features(later, columns), None, library.news[later] == earlier_news, weights)


def _refit_attention(
    streams: Path,
    model: Model,
    libraries: Sequence[list[Library]],
    held_out: Sequence[Model],
    is_near_test_days: Callable[[int], bool],
) -> None:
    from tools.story_model.distilling.fit import LabelledPairs, distil  # it needs PyTorch

    english = {
        day: LabelledPairs.of_days(some[0], held_out[day])
        for day, some in enumerate(libraries)
        if some[0].language == "en"
    }
    taught, checked = (
        [english[day] for day in english if day % FOLDS],
        [english[day] for day in english if not day % FOLDS],
    )
    spans = [days.pairs.articles.times[[0, -1]].tolist() for days in checked]

    def is_set_aside(time: int) -> bool:
        return is_near_test_days(time) or any(start <= time <= end for start, end in spans)

    articles = {name: Articles.of(load(streams / f"{name}.jsonl.gz")) for name in ("en", "en-june")}
    attention = distil(articles, model, taught, checked, is_set_aside)
    np.savez_compressed(RESOURCES / "attention.npz", allow_pickle=False, **attention.arrays())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path, help="the folder that holds the streams, as NAME.jsonl.gz")
    parser.add_argument("--count-words", action="store_true", help="first count words anew, as after a new stemmer")
    parser.add_argument("--distil", action="store_true", help="then refit the attention network, in about an hour")
    arguments = parser.parse_args()

    rows = {name: load(arguments.streams / f"{name}.jsonl.gz") for name in stream_names()}
    is_set_aside = {name: near_test_days(arguments.streams, name) for name in rows}
    if arguments.count_words:
        # The wire stream is a few stories told many times, which says nothing about words in general.
        general = [
            Articles.of([row for row in rows[name] if not is_set_aside[name](row.time)]).corpus()
            for name in rows
            if name != "en-wire"
        ]
        write_background(RESOURCES / "background.npz", general)
    of_pairs: list[Batch] = []
    for name, some in rows.items():
        usable = [pair for pair in labelled_pairs(name) if not is_set_aside[name](some[pair.later].time)]
        of_pairs += batches_of_pairs(Articles.of(some), usable)
    all_days = labelled_days(arguments.streams, "fit")
    libraries = [libraries_of(days, rows_before(arguments.streams, days, WEIGHT_WINDOW)) for days in all_days]

    model, held_out = fit(libraries, of_pairs)
    np.savez_compressed(RESOURCES / "model.npz", allow_pickle=False, **model.arrays())
    models = [held_out[day % FOLDS] for day in range(len(libraries))]
    print("Without the attention network:")
    cross_validate(libraries, models)
    if arguments.distil:
        _refit_attention(arguments.streams, model, libraries, models, is_set_aside["en"])
    print("With it, on the first fold, which it has not learnt from:")
    cross_validate(libraries[::FOLDS], models[::FOLDS], Doubt(fitted_attention(), _LEAST_CORRECTED, _MOST_CORRECTED))


if __name__ == "__main__":
    main()
