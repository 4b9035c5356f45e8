"""What matching needs of one article, as bytes that can be stored.

A sketch is the 64-bit Fields, then 32-bit tokens: the title's in order, and those that only the text has.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from hashlib import blake2b
from itertools import chain, pairwise

import numpy as np

from reader.automation.matching.pairs import Ints, spread
from reader.automation.matching.same_story.headline import read_headline, terms
from reader.automation.matching.same_story.lexicon import FLAG_BITS, IN_TEXT, STEM_BITS, marks_of_form, token_of
from reader.automation.matching.urls import page_address, site_of

SKETCH_VERSION = 5
MOST_TITLE_TOKENS = 48
_MOST_TEXT_TERMS = 70
_MOST_TEXT_CHARACTERS = 500
# Feeds cut their summaries at different lengths, so a text is known by how it opens.
_OPENING_TERMS = 14
_SAMPLED_TERMS = 28
_PHRASE_TERMS = 4
_BATCH = 1000

_ADDRESS = re.compile(r"https?://\S+")
# Products wrap around at 64 bits, which makes them hashes.
_MULTIPLIERS = np.cumprod(np.full(_OPENING_TERMS, 0x5851F42D4C957F2D, np.int64))


class Field(IntEnum):
    """A hash is 0 where there is nothing to hash."""

    TITLE_LENGTH = 0
    MARKS = 1
    PAGE = 2
    HEADLINE = 3  # the title without a closing part that may name a publisher
    CORE = 4  # the headline without an opening part
    OPENING = 5
    SAMPLE = 6  # two phrases of the text, chosen so that a copy with a dateline picks them too
    OTHER_SAMPLE = 7


def sketches(rows: Sequence[tuple[str, str, str, str]]) -> list[bytes]:
    """A sketch for each (title, url, link, text). `url` is empty when the link names no one article."""
    return [sketch for start in range(0, len(rows), _BATCH) for sketch in _sketches(rows[start : start + _BATCH])]


def _sketches(rows: Sequence[tuple[str, str, str, str]]) -> Iterable[bytes]:
    titles, urls, links, texts = zip(*rows, strict=True)
    addresses = [page_address(url or link) for url, link in zip(urls, links, strict=True)]
    headlines = list(map(read_headline, titles, map(site_of, addresses)))
    worded = [terms(_ADDRESS.sub("", text[:_MOST_TEXT_CHARACTERS]))[:_MOST_TEXT_TERMS] for text in texts]
    text_lengths = np.array(list(map(len, worded)))
    text_tokens = np.fromiter(map(token_of, chain.from_iterable(worded)), np.int64)
    titled = [headline.tokens[:MOST_TITLE_TOKENS] for headline in headlines]

    title_keys, of_titles = _distinct(
        np.fromiter(chain.from_iterable(titled), np.int64), np.array(list(map(len, titled)))
    )
    text_keys, of_texts = _distinct(text_tokens | IN_TEXT, text_lengths)
    _, in_text, in_title = np.intersect1d(title_keys, text_keys, assume_unique=True, return_indices=True)
    of_titles[in_text] |= IN_TEXT

    fields = np.empty((len(Field), len(rows)), np.int64)
    fields[Field.TITLE_LENGTH] = np.bincount(title_keys >> STEM_BITS, minlength=len(rows))
    fields[Field.MARKS] = [headline.marks for headline in headlines]
    fields[Field.MARKS] |= list(map(marks_of_form, titles, addresses))
    fields[Field.PAGE] = _hashes(url and address for url, address in zip(urls, addresses, strict=True))
    fields[Field.HEADLINE] = _hashes(headline.wording for headline in headlines)
    fields[Field.CORE] = _hashes(headline.core for headline in headlines)
    fields[Field.OPENING :] = _text_hashes(text_tokens >> FLAG_BITS, text_lengths)
    return map(
        b"".join,
        zip(
            map(np.ndarray.tobytes, fields.T.astype("<i8")),
            _by_row(of_titles, title_keys, len(rows)),
            _by_row(np.delete(of_texts, in_title), np.delete(text_keys, in_title), len(rows)),
            strict=True,
        ),
    )


def _distinct(tokens: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Each row's first token of each stem, in order, as row << STEM_BITS | stem and as it is."""
    keys = np.repeat(np.arange(len(lengths)), lengths) << STEM_BITS | tokens >> FLAG_BITS
    firsts = np.sort(np.unique(keys, return_index=True)[1])
    return keys[firsts], tokens[firsts]


def _by_row(tokens: Ints, keys: Ints, count: int) -> list[bytes]:
    packed = tokens.astype("<u4").tobytes()
    bounds = 4 * np.searchsorted(keys >> STEM_BITS, np.arange(count + 1))
    return [packed[start:end] for start, end in pairwise(bounds.tolist())]


def _hashes(texts: Iterable[str]) -> Ints:
    digests = (blake2b(text.encode(), digest_size=8).digest() if text else bytes(8) for text in texts)
    return np.frombuffer(b"".join(digests), "<i8")


def _text_hashes(stems: Ints, lengths: Ints) -> Ints:
    """For each text that is long enough, the hash of its opening and the two least hashes of its phrases."""
    table = np.zeros((len(lengths), _MOST_TEXT_TERMS), np.int64)
    table.flat[spread(np.arange(len(lengths)) * _MOST_TEXT_TERMS, lengths)] = stems
    phrases = np.lib.stride_tricks.sliding_window_view(table[:, :_SAMPLED_TERMS], _PHRASE_TERMS, axis=1)
    hashes = np.where(phrases[..., -1], phrases @ _MULTIPLIERS[:_PHRASE_TERMS], np.iinfo(np.int64).max)
    found: Ints = np.vstack([table[:, :_OPENING_TERMS] @ _MULTIPLIERS, np.sort(hashes)[:, :2].T])
    return found * (lengths >= _OPENING_TERMS)
