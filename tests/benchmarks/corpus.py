"""A month of articles to measure with: generated, or taken from a stream file."""

import itertools
import random
import time
from functools import cached_property

from reader.model.subscriptions import DAY
from tests.benchmarks import streams
from tests.benchmarks.streams import Row

MONTH = 30 * DAY - 3600  # an hour short, so that a one-month filter covers all of it during the run
GENERATED = 60_000
SHARE_OF_COPIES = 0.05


class Corpus:
    def __init__(self, stream, month, seed=1):
        self._stream, self._month, self._seed = stream, month, seed
        self.name = f"{stream.name.partition('.')[0]}-{month}" if stream else "generated"

    def following(self):
        """Other articles of the same kind: those of the next month."""
        year, month = map(int, self._month.split("-"))
        return Corpus(self._stream, f"{year + month // 12}-{month % 12 + 1:02}", self._seed + 1)

    @cached_property
    def rows(self):
        """Oldest first, as they were published."""
        return (
            streams.load(self._stream, self._month, self._month + "~") if self._stream else list(_generated(self._seed))
        )

    @cached_property
    def recent(self):
        """The same, squeezed into the month that ends now."""
        first, last, now = self.rows[0].time, self.rows[-1].time, int(time.time())
        return [row._replace(time=now - MONTH * (last - row.time) // (last - first)) for row in self.rows]

    @cached_property
    def sentences(self):
        return [row.title + "." for row in self.rows]

    def paragraphs(self, number, length):
        """At least this many characters of text, the same for the same number."""
        rng, paragraphs = random.Random(number), []
        while sum(map(len, paragraphs)) < length:
            paragraphs.append(" ".join(rng.choices(self.sentences, k=4)))
        return paragraphs


def _generated(seed):
    """Words as frequent as Zipf's law says, and some titles that repeat a recent one with a word changed."""
    rng = random.Random(seed)
    syllables = [c + v for c in "bcdfghklmnprstvz" for v in "aeiou"]
    vocabulary = ["".join(rng.choices(syllables, k=1 + len(str(rank)) // 2 + rank % 2)) for rank in range(40_000)]
    weights = list(itertools.accumulate(1 / (rank + 3) for rank in range(len(vocabulary))))
    titles = []
    for number in range(GENERATED):
        title = rng.choices(vocabulary, cum_weights=weights, k=rng.randint(6, 16))
        if titles and rng.random() < SHARE_OF_COPIES:
            title = [*rng.choice(titles[-1000:])[1:], title[0]]
        titles.append(title)
        summary = " ".join([*title[:5], *rng.choices(vocabulary, cum_weights=weights, k=35)])
        site = f"https://site{rng.randrange(300)}.example"
        yield Row(number, " ".join(title).capitalize(), f"{site}/{number}", site, number * MONTH // GENERATED, summary)
