"""Threads, series and product variants, which look like copies and are none."""

import pytest

from reader.model.automation import Precision
from tests.automation.same_story.judged import Article, hidden

pytestmark = pytest.mark.parametrize("precision", Precision)

POSTS = [
    "My macro expands to nothing when I assemble the second file. What am I doing wrong?",
    "Did you try putting the macro before the include? The assembler reads the file once, top to bottom.",
    "Thanks, that fixed it.",
    "+1",
    "Did you try putting the macro before the include? The assembler reads the file once, top to bottom. "
    "That only holds for old versions, since newer releases resolve forward references in a separate pass.",
]
THREAD = "Assembler macros expand to nothing in included files"
SERIES = "Building a forum with Go and Nuxt"
DESCRIPTION = (
    "Knitted from soft merino wool in a small mill, this crew neck sweater keeps its shape, resists odours and "
    "can be washed in a machine at thirty degrees."
)


def in_one_feed(titles, text=""):
    return [Article(title, text, feed=1) for title in titles]


@pytest.mark.parametrize(
    "reply", ["Re: {}", "{}", "Hardware • Re: {}", "AW: {}", "Comment on {} by Ilse", "Reply To: {}"]
)
@pytest.mark.parametrize("url", ["https://forum.example/topic?p={}", "https://forum.example/topic/7"])
def test_the_posts_of_a_thread(reply, url, precision):
    titles = [THREAD, *[reply.format(THREAD)] * 4]
    posts = [Article(title, POSTS[n], feed=1, url=url.format(n)) for n, title in enumerate(titles)]
    assert hidden(posts, precision) == {}


def test_a_news_site_that_revises_its_report_has_a_copy(precision):
    title = "Harbour bridge closes after inspectors find cracked cables"
    texts = "Engineers shut the harbour bridge on Monday.", "Engineers shut the harbour bridge, and ferries are full."
    reports = [Article(title, text, feed=1, url=f"https://post.example/news/{n}") for n, text in enumerate(texts)]
    assert hidden(reports, precision) == {1: 0}


@pytest.mark.parametrize(
    "renamed",
    [
        "Habour bridge closes after inspectors find cracked cables",
        "Harbour bridge closes after inspectors find cracked cables, stranding commuters",
        "Harbour bridge closes after engineers find cracked cables",
    ],
)
@pytest.mark.parametrize(
    ("numbers", "found"), [((3998526, 3998526), {1: 0}), ((3998526, 3998527), {}), ((202309, 202309), {})]
)
def test_a_numbered_article_under_a_revised_headline_is_a_copy(renamed, numbers, found, precision):
    titles = "Harbour bridge closes after inspectors find cracked cables", renamed
    urls = [
        f"https://post.example/city/{slug}-{number}" for slug, number in zip(("bridge", "cables"), numbers, strict=True)
    ]
    assert (
        hidden([Article(title, feed=1, url=url) for title, url in zip(titles, urls, strict=True)], precision) == found
    )


def test_a_numbered_article_that_reports_a_development_stays(precision):
    titles = "Senate to vote on offshore wind subsidy bill", "Senate passes offshore wind subsidy bill"
    articles = [
        Article(title, feed=1, hours=5 * n, url=f"https://post.example/{n}-3998526") for n, title in enumerate(titles)
    ]
    assert hidden(articles, precision) == {}


def test_one_reply_in_two_feeds_of_a_forum_is_a_copy(precision):
    reply = Article(f"Re: {THREAD}", POSTS[1], url="https://forum.example/topic?p=2#p2")
    assert hidden([reply, reply], precision) == {1: 0}


@pytest.mark.parametrize(
    "text", ["", "In this series we build a forum from scratch, with Go behind it and Nuxt in front."]
)
@pytest.mark.parametrize(
    ("form", "numbers"),
    [
        ("{name}, part {n}: {subject}", "1 2 3"),
        ("{name}, Part {n}", "One Two Three"),
        ("{name} {n}", "I II III"),
        ("{name} #{n}", "1 2 3"),
        ("{name} ({n}/3)", "1 2 3"),
        ("{name} [{n}] {subject}", "01 02 03"),
        ("{n}. {name}: {subject}", "1 2 3"),
        ("Chapter {n} - {name}", "1 2 3"),
        ("{subject} ({name}, {n} of 3)", "1 2 3"),
        ("{name}: the {n} instalment", "first second third"),
        ("{name} - appendix {n}", "A B C"),
        ("{name}, {n}. díl", "1 2 3"),
        ("{name}（{n}）", "一 二 三"),
        ("{name}: {subject}", "- - -"),
    ],
)
@pytest.mark.parametrize("introduction", [SERIES, f"{SERIES}: an introduction"])
def test_an_introduction_and_its_parts(introduction, form, numbers, text, precision):
    subjects = "Setting up the tools", "Managing dependencies", "Serving HTTP"
    parts = [form.format(name=SERIES, n=n, subject=s) for n, s in zip(numbers.split(), subjects, strict=True)]
    assert hidden(in_one_feed([introduction, *parts], text), precision) == {}


def test_parts_in_two_feeds_of_one_site(precision):
    titles = SERIES, f"{SERIES} #1: Setting up the tools", f"{SERIES} #2: Serving HTTP"
    parts = [Article(title, url=f"https://blog.example/{n}") for n, title in enumerate(titles)]
    assert hidden(parts, precision) == {}


@pytest.mark.parametrize("text", ["", DESCRIPTION])
@pytest.mark.parametrize(
    ("form", "variants"),
    [
        ("Fernleaf Merino Crew Neck Sweater - {}", "Oatmeal Charcoal Moss"),
        ("Fernleaf merino crew neck sweater in {}", "oatmeal charcoal moss"),
        ("Fernleaf Merino Crew Neck Sweater ({})", "S M XL"),
        ("{} Fernleaf Merino Crew Neck Sweater", "Men's Women's Kids'"),
        ("Fernleaf Merino {} Crew Neck Sweater", "Oatmeal Charcoal Moss"),
        ("Fernleaf merino crew neck sweater, {}, machine washable", "red blue green"),
        ("Sonaro Phone 15 Pro {} Unlocked", "128GB 256GB 1TB"),
        ("Sonaro Wireless Noise Cancelling Headphones {}", "Pro Max Mini"),
    ],
)
def test_the_variants_of_a_product(form, variants, text, precision):
    assert hidden(in_one_feed([form.format(variant) for variant in variants.split()], text), precision) == {}


def test_variants_in_two_feeds_of_one_shop(precision):
    titles = [f"Fernleaf Merino Crew Neck Sweater - {colour}" for colour in ("Oatmeal", "Charcoal")]
    articles = [Article(title, DESCRIPTION, url=f"https://shop.example/{n}") for n, title in enumerate(titles)]
    assert hidden(articles, precision) == {}


@pytest.mark.parametrize("url", ["https://news.google.com/rss/articles/{}", "https://paper{}.example/bridge"])
def test_one_feed_of_many_publishers_has_copies(url, precision):
    titles = [f"Harbour bridge closes after inspectors find cracked cables - {name}" for name in ("Halden", "Varga")]
    assert hidden([Article(title, feed=1, url=url.format(n)) for n, title in enumerate(titles)], precision) == {1: 0}


def test_the_daily_episodes_of_a_show_with_a_standard_text(precision):
    text = (
        "Dawnwords: your morning dose of courage and gratitude from Brother Ambrose of Halden Abbey, every single day."
    )
    titles = "Dawnwords [#1402] Gratitude", "Dawnwords [#1403] Courage"
    assert hidden([Article(title, text, feed=1, hours=23.9 * day) for day, title in enumerate(titles)], precision) == {}


def test_a_daily_round_up_in_two_feeds_of_one_site(precision):
    title = "Halden floods: the most important events of the last hours"
    texts = "Day 14. Engineers shut the harbour bridge.", "Day 15. Schools reopen as the river falls."
    urls = "https://post.example/world/1", "https://post.example/world/2"
    assert hidden([Article(title, texts[day], hours=22 * day, url=urls[day]) for day in (0, 1)], precision) == {}
