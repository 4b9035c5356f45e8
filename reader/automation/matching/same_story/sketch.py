"""Reduces an article to what Same story compares, as bytes that can be stored.

A sketch is the 64-bit Fields, then 32-bit tokens: the title's in order, and those that only the text has.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from hashlib import blake2b
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Ints, spread
from reader.automation.matching.same_story.arrays import ranks_within
from reader.automation.matching.same_story.background import general_weights
from reader.automation.matching.same_story.headline import Headline, read_headline, terms
from reader.automation.matching.same_story.lexicon import (
    AFFIX,
    ENGLISH,
    ENGLISH_WORDS,
    FLAG_BITS,
    IN_TEXT,
    POLISH,
    POLISH_SIGN,
    STEM_BITS,
    WORD_TOKENS,
    cues_of_form,
)
from reader.automation.matching.urls import article_number, page_address, site_of

SKETCH_VERSION = 12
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
_MULTIPLIERS = np.cumprod(np.full(_MOST_TEXT_TERMS, 0x5851F42D4C957F2D, np.int64))


class Field(IntEnum):
    """The numbers that open a sketch. A hash is 0 where there is nothing to hash."""

    TITLE_LENGTH = 0
    CUES = 1  # bits for the kind of piece and the outcomes that its title names
    PAGE = 2
    ARTICLE_NUMBER = 3
    SITE = 4
    TITLE = 5
    HEADLINE = 6  # the title without a closing part that may name a publisher
    CORE = 7  # the headline without an opening part
    RAREST_WORDS = 8  # two of the headline, which a light edit is likely to keep
    TEXT = 9
    OPENING = 10  # of the text
    SAMPLE = 11  # two phrases of the text, chosen so that a copy with a dateline picks them too
    OTHER_SAMPLE = 12


def sketches(rows: Sequence[tuple[str, str, str, str]]) -> list[bytes]:
    """A sketch for each (title, url, link, text). `url` is empty when the link names no one article."""
    return [sketch for start in range(0, len(rows), _BATCH) for sketch in _sketches(rows[start : start + _BATCH])]


class _Tokens(NamedTuple):
    """The tokens of some articles, laid end to end."""

    keys: Ints  # row << STEM_BITS | stem
    tokens: Ints

    @property
    def rows(self) -> Ints:
        return self.keys >> STEM_BITS


def _sketches(rows: Sequence[tuple[str, str, str, str]]) -> Iterable[bytes]:
    titles, urls, links, texts = zip(*rows, strict=True)
    addresses = [page_address(url or link) for url, link in zip(urls, links, strict=True)]
    sites = list(map(site_of, addresses))
    headlines = list(map(read_headline, titles, sites))
    text_terms = [terms(_ADDRESS.sub("", text[:_MOST_TEXT_CHARACTERS]))[:_MOST_TEXT_TERMS] for text in texts]
    text_lengths = np.array(list(map(len, text_terms)))
    text_tokens = np.fromiter(map(WORD_TOKENS.__getitem__, chain.from_iterable(text_terms)), np.int64)
    of_titles, only_of_texts = _merged(_title_tokens(headlines), _distinct(text_tokens | IN_TEXT, text_lengths))

    fields = np.empty((len(Field), len(rows)), np.int64)
    fields[Field.TITLE_LENGTH] = np.bincount(of_titles.rows, minlength=len(rows))
    fields[Field.CUES] = list(map(_cues, titles, addresses, headlines, text_terms))
    pages = [url and address for url, address in zip(urls, addresses, strict=True)]
    fields[Field.PAGE], fields[Field.ARTICLE_NUMBER] = _hashes(pages), _hashes(map(article_number, pages))
    fields[Field.SITE] = _hashes(sites)
    fields[Field.TITLE] = _hashes(headline.whole for headline in headlines)
    fields[Field.HEADLINE] = _hashes(headline.without_suffix for headline in headlines)
    fields[Field.CORE] = _hashes(headline.core for headline in headlines)
    fields[Field.RAREST_WORDS] = _rarest_words(of_titles, len(rows))
    fields[Field.TEXT :] = _text_hashes(text_tokens >> FLAG_BITS, text_lengths)

    headers = map(np.ndarray.tobytes, fields.T.astype("<i8"))
    return map(b"".join, zip(headers, _by_row(of_titles, len(rows)), _by_row(only_of_texts, len(rows)), strict=True))


def _cues(title: str, address: str, headline: Headline, text_terms: list[str]) -> int:
    is_english = not (ENGLISH_WORDS.isdisjoint(text_terms) and ENGLISH_WORDS.isdisjoint(headline.whole.split()))
    is_polish = not is_english and POLISH_SIGN.search(" ".join([headline.whole, *text_terms]))
    return headline.cues | cues_of_form(title, address) | (ENGLISH if is_english else POLISH if is_polish else 0)


def _title_tokens(headlines: list[Headline]) -> _Tokens:
    titles = [headline.tokens[:MOST_TITLE_TOKENS] for headline in headlines]
    return _distinct(np.fromiter(chain.from_iterable(titles), np.int64), np.array(list(map(len, titles))))


def _distinct(tokens: Ints, lengths: Ints) -> _Tokens:
    """Each row's first token of each stem, in order."""
    keys = np.repeat(np.arange(len(lengths)), lengths) << STEM_BITS | tokens >> FLAG_BITS
    firsts = np.sort(np.unique(keys, return_index=True)[1])
    return _Tokens(keys[firsts], tokens[firsts])


def _merged(titles: _Tokens, texts: _Tokens) -> tuple[_Tokens, _Tokens]:
    """The titles' tokens, flagged where the text has them too, and the rest of the texts' tokens."""
    _, in_titles, in_texts = np.intersect1d(titles.keys, texts.keys, assume_unique=True, return_indices=True)
    titles.tokens[in_titles] |= IN_TEXT
    return titles, _Tokens(np.delete(texts.keys, in_texts), np.delete(texts.tokens, in_texts))


def _by_row(tokens: _Tokens, count: int) -> list[bytes]:
    packed = tokens.tokens.astype("<u4").tobytes()
    bounds = 4 * np.searchsorted(tokens.rows, np.arange(count + 1))
    return [packed[start:end] for start, end in pairwise(bounds.tolist())]


def _hashes(texts: Iterable[str]) -> Ints:
    return np.frombuffer(b"".join(map(_digest, texts)), "<i8")


@lru_cache(4 * _BATCH)  # most titles are their own headline and core
def _digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=8).digest() if text else bytes(8)


def _rarest_words(titles: _Tokens, count: int) -> Ints:
    """A hash of the two rarest stems of each title, outside the parts that a publisher may have added."""
    kept = titles.tokens & AFFIX == 0
    rows, stems = titles.rows[kept], titles.tokens[kept] >> FLAG_BITS
    order = np.lexsort((stems, -general_weights(stems), rows))
    rarest = order[ranks_within(rows[order]) < 2]
    hashes = np.zeros(count, np.int64)
    np.add.at(hashes, rows[rarest], stems[rarest] ** 2 * _MULTIPLIERS[0])
    return hashes


def _text_hashes(stems: Ints, lengths: Ints) -> Ints:
    """The hash of each text and, if it is long enough, that of its opening and the two least hashes of its phrases."""
    table = np.zeros((len(lengths), _MOST_TEXT_TERMS), np.int64)
    table.flat[spread(np.arange(len(lengths)) * _MOST_TEXT_TERMS, lengths)] = stems
    phrases = np.lib.stride_tricks.sliding_window_view(table[:, :_SAMPLED_TERMS], _PHRASE_TERMS, axis=1)
    hashes = np.where(phrases[..., -1], phrases @ _MULTIPLIERS[:_PHRASE_TERMS], np.iinfo(np.int64).max)
    found: Ints = np.vstack([table[:, :_OPENING_TERMS] @ _MULTIPLIERS[:_OPENING_TERMS], np.sort(hashes)[:, :2].T])
    return np.vstack([table @ _MULTIPLIERS, found * (lengths >= _OPENING_TERMS)])
