import os
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.automation.matching.same_story import retellings
from reader.automation.matching.same_story.sketch import sketches
from reader.model.automation import Precision
from reader.model.subscriptions import DAY
from tests.automation.same_story.shelf import Article, hidden, matcher

HEADLINE = "Harbour bridge closes after inspectors find cracked cables"


def made_up_word(rng):
    return "".join(rng.choice("bdfgklmprtvz") + rng.choice("aiou") for _ in range(3))


def retold_stories(count):
    """Each article takes most of the words of one of a few stories."""
    rng = random.Random(1)
    stories = [[made_up_word(rng) for _ in range(10)] for _ in range(count // 6)]
    return [
        Article(" ".join(rng.sample(rng.choice(stories), rng.randint(4, 10))), feed=rng.randrange(12), hours=row / 4)
        for row in range(count)
    ]


def matches(matcher, probes, targets):
    return {
        (max(pair), min(pair))
        for these, those in matcher.propose(probes, targets)
        for pair in np.column_stack([these, those])[matcher.confirm(these, those)].tolist()
    }


@pytest.mark.parametrize("precision", Precision)
@pytest.mark.parametrize("few_rows", [0, 1000])
def test_verdicts_do_not_depend_on_how_they_are_asked_for(precision, few_rows, monkeypatch):
    monkeypatch.setattr(retellings, "_FEW_ROWS", few_rows)
    articles, rows = retold_stories(180), np.arange(180)
    at_once = matches(matcher(articles, precision), rows, None)
    assert len(at_once) > 5

    in_parts = set()
    for part in np.array_split(np.random.default_rng(1).permutation(rows), 9):
        fresh, probes = matcher(articles, precision), np.sort(part)
        found = matches(fresh, probes, np.setdiff1d(rows, probes)) | matches(fresh, probes, None)
        assert found == {pair for pair in at_once if set(pair) & set(part.tolist())}
        in_parts |= found
    assert in_parts == at_once

    later, earlier = np.tril_indices(len(rows), -1)
    within_period = later - earlier <= 96
    later, earlier = later[within_period], earlier[within_period]
    confirmed = matcher(articles, precision).confirm(earlier, later)
    assert set(zip(later[confirmed].tolist(), earlier[confirmed].tolist(), strict=True)) == at_once


def test_a_stricter_precision_finds_fewer_copies():
    loose, moderate, strict = (
        {copy for copy, _ in matches(matcher(retold_stories(180), p), np.arange(180), None)} for p in Precision
    )
    assert strict < moderate < loose


def test_reports_of_one_event_end_in_one_group():
    titles = [
        "Harbour bridge closes after inspectors find cracked cables",
        "Harbour bridge closes over cracked cables, stranding commuters",
        "Bridge closure leaves commuters stranded",
    ]
    assert hidden([titles[0], titles[2]], Precision.LOOSE) == {}
    assert hidden(titles, Precision.LOOSE) == {1: 0, 2: 0}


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
    assert hidden(articles, Precision.STRICT) == {}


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
