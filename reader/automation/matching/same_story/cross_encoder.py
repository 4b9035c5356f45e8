"""A small language model that reads two English or Polish articles together, and says whether they tell the same news.

It sees what counts of shared words cannot: that "expel" says what "oust" does, and that "to rule" is not "rules".
A pair takes it milliseconds, so it gets only close calls, and its opinions are stored.
"""

import os
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import Any

import numpy as np

from reader.automation.matching.pairs import Ints
from reader.automation.matching.same_story.glossary import glossed, is_polish
from reader.automation.matching.same_story.word_pieces import pieces_of, vocabulary
from reader.memory import return_free_pages
from reader.model.features import Content, ContentPair, PairFeature
from reader.model.subscriptions import HOUR

INPUTS = ("pieces", "is_later")
_TITLE_PIECES, _TEXT_PIECES, _MOST_CHARACTERS = 26, 30, 240
_HOURS = (0, 1, 2, 4, 8, 16)  # the time between the two is rounded down to one of these
_ADDRESS = re.compile(r"(?:\w+ URL: )?https?://\S+")
_FILLER = re.compile(r"\b(?:the|an?) |, ", re.IGNORECASE)  # left out of texts, since every piece takes time
_MOST_THREADS = 8
_DECIMALS = 3


def opinions(pairs: Sequence[ContentPair]) -> list[float]:
    """For each pair, log-odds that speak for the same news."""
    session, encoded = _session(), list(map(encode, pairs))

    # One pair at a time: the model rounds to 8 bits by the range of all that it is given, so a batch would sway each.
    def opinion(inputs: Ints) -> float:
        return round(float(session.run(None, dict(zip(INPUTS, inputs[:, None], strict=True)))[0][0]), _DECIMALS)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        return list(threads.map(opinion, encoded))


OPINION = PairFeature("opinion", 2, opinions)


def encode(pair: ContentPair) -> Ints:
    """A row for each of the model's INPUTS."""
    known, hours = vocabulary(), _HOURS[bisect_right(_HOURS, pair.seconds / HOUR) - 1]
    sides = _title_and_text(pair.earlier), _title_and_text(pair.later)
    in_polish = is_polish(" ".join(chain.from_iterable(sides)))
    earlier = [known["[CLS]"], *_pieces(*sides[0], in_polish), known["[SEP]"]]
    later = [known[str(hours)], *_pieces(*sides[1], in_polish), known["[SEP]"]]
    return np.array([earlier + later, [0] * len(earlier) + [1] * len(later)], np.int64)


def _title_and_text(article: Content) -> tuple[str, str]:
    text = _ADDRESS.sub("", article.text).strip().removeprefix(article.title.strip())
    title, text = (unicodedata.normalize("NFC", each[:_MOST_CHARACTERS]) for each in (article.title, text))
    return title, text


def _pieces(title: str, text: str, in_polish: bool) -> list[int]:
    separator = "~" if in_polish else "|"  # tells the model whether the English is word by word
    if in_polish:
        title, text = glossed(title), glossed(text)
    of_text = pieces_of(_FILLER.sub(" ", text))
    return [*pieces_of(title)[:_TITLE_PIECES], vocabulary()[separator], *of_text[:_TEXT_PIECES]]


def runtime() -> Any:
    """The onnxruntime module. Import it only through this, since by default it reports its use to its maker."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # older releases for Windows know only this
    return onnxruntime


@cache
def _session() -> Any:
    return_free_pages()  # a large save gets here at its peak
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
    model = str(files("resources").joinpath("same_story", "cross_encoder.onnx"))
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
