"""Refits Same story's model in resources/same_story, and prints cross-validated figures for choosing its thresholds.

python -m tools.story_model.fit STREAMS [--count-words] [--fine-tune]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reader.automation.matching.same_story.model import Model, PairModel
from reader.automation.matching.same_story.neighbours import Neighbours
from reader.automation.matching.same_story.scoring import examine
from tests.benchmarks.streams import load
from tools.story_model.articles import Articles
from tools.story_model.cross_validation import cross_validate
from tools.story_model.days import near_test_days
from tools.story_model.examples import UNLABELLED, Batch, Library
from tools.story_model.fine_tuning.examples import examples_of_days, examples_of_streams, is_held_out
from tools.story_model.fine_tuning.export import export
from tools.story_model.fine_tuning.training import FineTuning
from tools.story_model.material import Stretch, gather
from tools.story_model.networks import fit_alone, fit_in_context
from tools.story_model.pairs import stream_names
from tools.story_model.word_counts import write_background

RESOURCES = Path(__file__).parents[2] / "resources" / "same_story"
FOLDS = 4


def fit(stretches: Sequence[Stretch], of_pairs: list[Batch]) -> tuple[Model, list[Model]]:
    """The model of all labels and, for each stretch, one that has not seen it."""
    folds = [[library for each in stretches[fold::FOLDS] for library in each.libraries()] for fold in range(FOLDS)]
    alone = [[batch for library in fold for batch in library.batches()] for fold in folds]
    pair_models = [fit_alone(of_pairs + _without(alone, fold)) for fold in range(FOLDS)]
    # The second step must learn how good the first is on days that it has not seen.
    in_context = [
        [_in_context(library, model) for library in fold] for fold, model in zip(folds, pair_models, strict=True)
    ]
    held_out = [Model(pair_models[fold], fit_in_context(_without(in_context, fold))) for fold in range(FOLDS)]
    model = Model(fit_alone(of_pairs + _without(alone, None)), fit_in_context(_without(in_context, None)))
    return model, [held_out[number % FOLDS] for number in range(len(stretches))]


def _without(folds: Sequence[list[Batch]], left_out: int | None) -> list[Batch]:
    return [batch for fold, batches in enumerate(folds) if fold != left_out for batch in batches]


def _in_context(library: Library, model: PairModel) -> Batch:
    neighbours = Neighbours(library.articles.corpus())
    for pairs in library.candidates():
        features, is_copy, barred = examine(pairs)
        neighbours.add(pairs, model.scores(pairs, features), is_copy, barred)
    later, columns = neighbours.promising(np.flatnonzero(library.news != UNLABELLED))
    earlier = neighbours.partners(later, columns)
    weights = library.kind.weight * ((library.news[earlier] != UNLABELLED) & ~neighbours.is_copy(later, columns))
    return Batch.of(neighbours.features(later, columns), None, library.labels(earlier, later), weights)


def _count_words(streams: Path) -> None:
    corpora = []
    # The wire stream is a few stories told many times, which says nothing about words in general.
    for name in (name for name in stream_names() if name != "en-wire"):
        is_set_aside, rows = near_test_days(streams, name), load(streams / f"{name}.jsonl.gz")
        corpora.append(Articles.of([row for row in rows if not is_set_aside(row.time)]).corpus())
    write_background(RESOURCES / "background.npz", corpora)


def _fine_tune(stretches: Sequence[Stretch], models: Sequence[Model]) -> None:
    """Measure a cross-encoder on the days that it has not seen, then write one that has seen all."""
    tuning = FineTuning(examples_of_streams(stretches, models))
    sets = list(zip(stretches, models, strict=True))
    of_days = [(stretch.days, examples_of_days(stretch, model)) for stretch, model in sets]
    export(tuning.finished_on([each for days, some in of_days if not is_held_out(days) for each in some]), RESOURCES)
    cross_validate([(stretch, model) for stretch, model in sets if is_held_out(stretch.days)], with_opinions=True)
    export(tuning.finished_on([each for _, some in of_days for each in some]), RESOURCES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path, help="the folder that holds the streams, as NAME.jsonl.gz")
    parser.add_argument("--count-words", action="store_true", help="first count words anew, as after a new stemmer")
    parser.add_argument("--fine-tune", action="store_true", help="then refit the cross-encoder, in about 100 minutes")
    arguments = parser.parse_args()

    if arguments.count_words:
        _count_words(arguments.streams)
    stretches, of_pairs = gather(arguments.streams)
    model, held_out = fit(stretches, of_pairs)
    np.savez_compressed(RESOURCES / "model.npz", allow_pickle=False, **model.arrays())
    if arguments.fine_tune:
        _fine_tune(stretches, held_out)
    else:  # the shipped cross-encoder has seen all these days
        cross_validate(zip(stretches, held_out, strict=True), with_opinions=False)


if __name__ == "__main__":
    main()
