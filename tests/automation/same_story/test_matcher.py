import os
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.automation.matching.same_story import scoring, word_index
from reader.automation.matching.same_story.sketch import sketches
from reader.model.automation import Precision
from reader.model.subscriptions import DAY
from tests.automation.same_story.judged import Article, hidden, made_up_word, matcher, reasons, score_of_last_with_first

HEADLINE = "Harbour bridge closes after inspectors find cracked cables"


def retold_stories(count):
    """Each article takes most of the words of one of a few stories. Half of those are in English."""
    rng = random.Random(1)
    stories = [[made_up_word(rng) for _ in range(10)] for _ in range(count // 6)]
    for words in stories[::2]:
        words[0] = "after"
    return [
        Article(" ".join(rng.sample(rng.choice(stories), rng.randint(4, 10))), feed=rng.randrange(12), hours=row / 4)
        for row in range(count)
    ]


def matches(matcher, probes, targets):
    """Each (copy, original) that is proposed, could match and is confirmed."""
    found = set()
    for these, those in matcher.propose(probes, targets):
        is_match = matcher.could_match(these, those) & matcher.confirm(these, those)
        found |= set(zip(these[is_match].tolist(), those[is_match].tolist(), strict=True))
    return found


@pytest.mark.parametrize("precision", Precision)
@pytest.mark.parametrize("block_rows", [25, 1000])
def test_verdicts_do_not_depend_on_how_they_are_asked_for(precision, block_rows, monkeypatch):
    articles, rows = retold_stories(180), np.arange(180)
    copies, originals = np.nonzero((abs(rows[:, None] - rows) <= 96) & (rows[:, None] != rows))
    confirmed = matcher(articles, precision).confirm(copies, originals)
    every_match = set(zip(copies[confirmed].tolist(), originals[confirmed].tolist(), strict=True))
    assert len(every_match) > 5

    monkeypatch.setattr(scoring, "_BLOCK_ROWS", block_rows)
    assert matches(matcher(articles, precision), rows, None) == {(a, b) for a, b in every_match if a > b}
    for part in np.array_split(np.random.default_rng(1).permutation(rows), 9):
        fresh, probes = matcher(articles, precision), np.sort(part)
        found = matches(fresh, probes, np.setdiff1d(rows, probes)) | matches(fresh, probes, None)
        assert found == {(a, b) for a, b in every_match if a in part and (a > b or b not in part)}


@pytest.mark.parametrize("precision", Precision)
def test_each_copy_is_hidden_behind_its_oldest_visible_match(precision):
    articles, expected = retold_stories(180), {}
    for copy, original in sorted(matches(matcher(articles, precision), np.arange(180), None)):
        if original not in expected:
            expected.setdefault(copy, original)
    assert hidden(articles, precision) == expected != {}


def test_two_threads_find_what_one_does(monkeypatch):
    articles, rows = retold_stories(180), np.arange(180)
    on_one = matches(matcher(articles), rows, None)
    monkeypatch.setattr(scoring, "_MANY_ROWS", 10)
    monkeypatch.setattr(word_index, "_TOKENS_AT_ONCE", 70)
    monkeypatch.setattr(word_index, "_SEARCHES_AT_ONCE", 30)
    assert matches(matcher(articles), rows, None) == on_one != set()


def test_later_articles_change_no_verdict():
    articles = retold_stories(180)
    of_all = matches(matcher(articles), np.arange(180), None)
    for count in (60, 120):
        assert matches(matcher(articles[:count]), np.arange(count), None) == {p for p in of_all if p[0] < count}


def test_a_copy_of_a_hidden_article_joins_its_group():
    page, retitled = "https://post.example/bridge", "Commuters take to the ferries in their thousands"
    articles = [Article(HEADLINE, url=page), Article(retitled, url=page), Article(retitled)]
    assert hidden([articles[0], articles[2]], Precision.LOOSE) == {}
    assert hidden(articles, Precision.STRICT) == {1: 0, 2: 0}
    assert reasons(articles) == ["The same page", "The same news as one of its copies"]


def test_copies_do_not_carry_a_group_past_the_period():
    articles = [Article(HEADLINE, hours=hours) for hours in (0, 20, 40, 50)]
    assert hidden(articles) == {1: 0, 3: 2}


def test_a_stricter_precision_finds_fewer_copies():
    loose, moderate, strict = (
        {copy for copy, _ in matches(matcher(retold_stories(180), p), np.arange(180), None)} for p in Precision
    )
    assert strict < moderate < loose


def test_a_report_that_resembles_both_speaks_for_a_pair():
    titles = [
        "Harbour bridge closes after inspectors find cracked cables",
        "Harbour bridge closes over cracked cables, stranding commuters",
        "Bridge closure leaves commuters stranded",
    ]
    assert score_of_last_with_first(titles) > score_of_last_with_first([titles[0], titles[2]]) + 0.5


def test_an_article_unlike_the_original_stays():
    titles = [HEADLINE, f"{HEADLINE} as ferry crews strike over pensions", "Ferry crews strike over pensions"]
    assert 2 not in hidden(titles, Precision.LOOSE)


def test_a_short_text_inside_a_longer_one_needs_a_shared_phrase():
    short = (
        "Varga, Northgate mayor since 2011, quit amid harbour bribery allegations involving Halden Shipping executives "
        "and dredging contracts."
    )
    longer = (
        "Dredging contracts won by Halden Shipping face review. Its executives deny allegations of bribery, which made "
        "the harbour city's mayor quit. Varga led Northgate since 2011, amid rows involving the port."
    )
    articles = [Article("Varga, Halden, dredging", short), Article("Halden dredging contracts under review", longer)]
    assert "The same text under another headline" not in reasons(articles, Precision.STRICT)
    quoting = articles[1]._replace(text=f"{short} The dredging is under review.")
    assert reasons([articles[0], quoting], Precision.STRICT) == ["The same text under another headline"]


def test_a_crowd_of_copies_ends_behind_the_first():
    articles = [Article(HEADLINE, hours=row / 100) for row in range(1500)]
    assert hidden(articles) == dict.fromkeys(range(1, 1500), 0)


def test_one_template_hides_nothing_and_a_story_among_it_is_found():
    rng = random.Random(2)
    articles = [
        Article(f"Best plumbers in {made_up_word(rng).title()} rated for job {row}", feed=row % 7, hours=row / 100)
        for row in range(2000)
    ]
    articles += [Article(HEADLINE, hours=21), Article("Cracked cables force closure of harbour bridge", hours=22)]
    assert hidden(articles, period=30 * DAY) == {2001: 2000}


@settings(max_examples=40)
@given(
    st.lists(st.builds(Article, st.text(), st.text(), st.integers(0, 2), st.none(), st.text()), min_size=1, max_size=4)
)
def test_any_text_can_be_judged(articles):
    assert all(original < copy for copy, original in hidden(articles, Precision.LOOSE).items())


def test_sketches_are_the_same_in_every_process():
    rows = [(HEADLINE, "https://post.example/a", "https://post.example/a", f"{HEADLINE}. " * 3)]
    script = f"from {sketches.__module__} import sketches; print(sketches({rows!r}))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True
    )
    assert printed.stdout.strip() == str(sketches(rows))
