"""Gathers all that is labelled for fitting, around the sets of labelled days by which it is cross-validated."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from reader.automation.matching.same_story.word_index import WEIGHT_WINDOW
from tests.benchmarks.streams import load
from tools.story_model.articles import Articles
from tools.story_model.days import LabelledDays, labelled_days, near_test_days, rows_before
from tools.story_model.examples import Batch, Library, batches_of_pairs, libraries_of, library_of_stream, parts_of
from tools.story_model.pairs import labelled_pairs, stream_names
from tools.story_model.streams import labelled_stream


class Stretch(NamedTuple):
    """A set of labelled days, and its stream from their start to the start of the next set."""

    days: LabelledDays
    of_days: list[Library]  # the first is the days as they were labelled
    stream: Library

    def libraries(self) -> list[Library]:
        return [*self.of_days, self.stream, *parts_of(self.stream)]


def gather(streams: Path) -> tuple[list[Stretch], list[Batch]]:
    """The stretches, and the pairs that were labelled alone. Neither has anything near the test days."""
    all_days, stretches, of_pairs = labelled_days(streams, "fit"), [], list[Batch]()
    for name in sorted({*stream_names(), *(days.stream for days in all_days)}):
        articles = Articles.of(load(streams / f"{name}.jsonl.gz"))
        is_usable = ~np.array(list(map(near_test_days(streams, name), articles.times.tolist())))
        own_days = [days for days in all_days if days.stream == name]
        if own_days:
            labels = labelled_stream(name, len(is_usable))
            owners = np.searchsorted([days.rows[0].time for days in own_days[1:]], articles.times, "right")
            for number, days in enumerate(own_days):
                stream = library_of_stream(labels, articles, np.flatnonzero(is_usable & (owners == number)))
                stretches.append(Stretch(days, libraries_of(days, rows_before(streams, days, WEIGHT_WINDOW)), stream))
        if name in stream_names():
            for days in own_days:  # these pairs are in every fold
                is_usable &= ~days.spans(articles.times)
            of_pairs += batches_of_pairs(articles, [pair for pair in labelled_pairs(name) if is_usable[pair.later]])
    return stretches, of_pairs
