"""The indexed engine against comparing all pairs."""

import random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.automation import originals
from reader.automation.matching import pairs, shortlist, title_search
from reader.automation.matching.similar import SimilarMatcher
from reader.automation.originals import Comparison, find_duplicates
from reader.automation.packed_texts import converted, split
from reader.model.automation import DuplicateFilter, Field, Method, Pool, Precision, TextBatch
from reader.text import TEXT_END, spaced, without_accents, words, words_of_many
from tests.support import reference
from tests.support.reference import Plain

VOCABULARY = [*"abcdefghijklmn", "Čau", "čau", "cau", "ﬁn", "fin", "日", "本", "x_y", "2½", "—", "!"]


def covers(filter, article):
    return article.feed not in filter.except_feeds


def pool_of(filter, articles, shown=()):
    rows = [(a.id, a.time, a.feed, a in shown, a.url if filter.method is Method.URL else a.title) for a in articles]
    *columns, texts = zip(*rows, strict=True) if rows else [()] * 5
    return Pool(*columns, b"".join(text.encode() + b"\xff" for text in texts))


def engine(filters, shown, arriving, immune=(), outside=()):
    comparisons = [Comparison(f, pool_of(f, [a for a in [*arriving, *shown] if covers(f, a)], shown)) for f in filters]
    numbers = (np.array(list(each), np.int64) for each in ([a.id for a in arriving], immune, outside))
    found = find_duplicates(comparisons, *numbers)
    return {each.article_id: (each.filter_id, each.original_id) for each in found}


def variants(rng, count, longest):
    """Titles that are a few edits from each other, so that many pairs lie near the thresholds."""
    seeds = [rng.choices(VOCABULARY, k=rng.randint(0, longest)) for _ in range(3)]
    for _ in range(count):
        title = list(rng.choice(seeds))
        for _ in range(rng.randint(0, 1 + len(title) // 3)):
            position = rng.randint(0, len(title))
            title[position : position + rng.randint(0, 1)] = [f"w{rng.randrange(30)}"] * rng.randint(0, 1)
        yield " ".join(title)


filters = st.builds(
    DuplicateFilter,
    method=st.sampled_from([Method.SIMILAR, Method.SIMILAR, Method.TITLE, Method.URL]),
    precision=st.sampled_from(Precision),
    period=st.sampled_from([0, 3, 100]),
    except_feeds=st.frozensets(st.integers(1, 3), max_size=1),
)


@settings(max_examples=250)
@given(st.lists(filters, min_size=1, max_size=3), st.integers(), st.sampled_from([3, 9, 16, 70]), st.booleans())
def test_the_engine_equals_all_pairs(filters, seed, longest, tiny_chunks):
    rng = random.Random(seed)
    filters = [
        DuplicateFilter(n, method=f.method, precision=f.precision, period=f.period, except_feeds=f.except_feeds)
        for n, f in enumerate(filters, 1)
    ]
    articles = [
        Plain(rng.randrange(12), rng.randint(1, 3), id, title, rng.choice(["", "u1", "u2", "U1"]))
        for id, title in enumerate(variants(rng, rng.randint(1, 26), longest), 1)
    ]
    shown = [article for article in articles if rng.random() < 0.25]
    arriving = [article for article in articles if article not in shown]
    immune = {article.id for article in arriving if rng.random() < 0.1}
    outside = rng.sample([1, 2, 3], rng.choice([0, 0, 1, 2]))
    # A negative allowance makes every search "too large", which exercises the halving.
    with (
        patch.object(pairs, "CHUNK", 5 if tiny_chunks else 1000),
        patch.object(originals, "CHUNK", -200 if tiny_chunks else 1000),
    ):
        found = engine(filters, shown, arriving, immune, outside)
    assert found == reference.judged(filters, covers, shown, arriving, immune, outside)


def shortlisted(filter, few, articles):
    stretches = [pool_of(filter, articles[start : start + 7]) for start in range(0, len(articles), 7)]
    batches, pool = [TextBatch(each.ids, {Field.TITLE: each.keys}) for each in stretches], pool_of(filter, articles)
    return shortlist.shortlist(filter, pool_of(filter, few), np.array(pool.ids), np.array(pool.times), batches)


@settings(max_examples=250)
@given(filters, st.integers(), st.sampled_from([3, 9, 16, 45, 70]))
def test_the_shortlist_holds_every_match(filter, seed, longest):
    rng = random.Random(seed)
    titles = enumerate(variants(rng, 26, longest), 1)
    articles = [Plain(id // 3, 4, id, title, rng.choice(["", "u1", "u2", "U1"])) for id, title in titles]
    few = rng.sample(articles, rng.randint(1, 5))
    with patch.object(title_search, "_MOST_COMPARISONS", rng.choice([1, 1000])):
        listed = shortlisted(filter, few, articles)
    matching = {
        a.id for a in articles for one in few if a != one and reference.judged([filter], covers, [one], [a], (), ())
    }
    assert matching <= listed


def test_the_shortlist_holds_addresses_that_differ_only_in_tracking():
    urls = ["http://a/1?utm_source=x", "http://a/1", "http://a/1#utm_medium=y", "http://a/2?utm_source=x", ""]
    articles = [Plain(0, 1, id, "", url) for id, url in enumerate(urls, 1)]
    for ignore, listed in ((True, {1, 2, 3}), (False, {1})):
        assert (
            shortlisted(DuplicateFilter(1, method=Method.URL, ignore_tracking=ignore), articles[::4], articles)
            == listed
        )


def test_the_shortlist_leaves_out_unlike_titles_of_any_length():
    sizes = [1, 8, 35, 60] * 10
    articles = [Plain(0, 1, id, " ".join(f"w{id}x{n}" for n in range(size)), "") for id, size in enumerate(sizes, 1)]
    assert shortlisted(DuplicateFilter(1, method=Method.SIMILAR), articles[:4], articles) == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("earlier", "later", "matching"),
    [
        ("a b c d e f g h i j", "a b c d e f g x y z", "loose"),
        ("a b c d e f g h i j", "a b c d e f g h y z", "loose moderate"),
        ("a b c d e f g h i j", "J, I, H, G, F, E, D, C, B: z!", "loose moderate strict"),
        ("a b c d e f g", "a b c d e f g h i j", "loose moderate"),
        ("a b c d e f g", "a b c d e f g h i j k", ""),
        ("a b c d e", "a b c d e f", ""),
        ("a b c d e", "a b c d x", "loose moderate"),
        ("a a a a b", "a b b b b", ""),
        ("žluť kůň", "zlut kun", ""),
        ("Hello", "HELLO!", "loose moderate strict"),
        ("央行宣布下调存款准备金率", "央行宣布下调存款准备金", "loose moderate strict"),
        ("?!", "?!", ""),
    ],
)
def test_near_identical_titles(earlier, later, matching):
    articles = [Plain(0, 1, 1, earlier, ""), Plain(1, 1, 2, later, "")]
    found = [p for p in Precision if engine([DuplicateFilter(1, method=Method.SIMILAR, precision=p)], [], articles)]
    assert found == matching.split()


@given(st.lists(st.text()))
def test_words_of_many_texts_are_those_of_each(texts):
    assert words_of_many(texts) == [word for text in texts for word in [*words(text), TEXT_END]]


@settings(max_examples=300)
@given(st.lists(st.text() | st.text("aE é\u0301\u0323ßﬁ½…’\xa0İΣς日ｶﾞ\u1100\u1161ㅏ가\u11a8😀\ufe0f\0\u0b92\u0bd7")))
def test_packed_texts_are_converted_as_each_would_be(texts):
    packed = b"".join(text.encode() + b"\xff" for text in texts)
    assert [text.decode() for text in split(converted(packed, without_accents))] == list(map(without_accents, texts))
    by_bytes = converted(packed, spaced).translate(title_search._SPACED_ASCII)
    assert [text.decode().split() for text in split(by_bytes)] == list(map(words, texts))


@pytest.mark.parametrize(
    ("template", "hidden"),
    [
        ("Daily weather report for the whole region number {0}", 5999),
        ("Get {0}a {0}b {0}c for less in our sale today", 0),
    ],
)
def test_titles_from_one_template_are_not_all_compared(template, hidden, monkeypatch):
    compared, confirm = [], SimilarMatcher.confirm
    monkeypatch.setattr(SimilarMatcher, "confirm", lambda self, a, b: compared.append(len(a)) or confirm(self, a, b))
    articles = [Plain(n, 1, n + 1, template.format(n), "") for n in range(6000)]
    assert len(engine([DuplicateFilter(1, method=Method.SIMILAR)], [], articles)) == hidden
    assert sum(compared) < 6000**2 / 2 / 10
