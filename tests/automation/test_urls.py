import base64

import pytest

from reader.automation.matching.urls import page_address, site_of, without_tracking

PAGE = "https://post.example/news/bridge-closes-again"
ESCAPED = "https%3A%2F%2Fpost.example%2Fnews%2Fbridge-closes-again"
ENCODED = base64.urlsafe_b64encode(b'\x08\x13"-' + PAGE.encode() + b"\xd2\x01\x00").decode().rstrip("=")


@pytest.mark.parametrize(
    ("tail", "kept"),
    [
        ("?utm_source=rss&utm_medium=feed", ""),
        ("?id=7&fbclid=abc&Page=%2F", "?id=7&Page=%2F"),
        ("?ns_mchannel=rss&ito=1490&at_medium=RSS", ""),
        ("?source=rss#comments", "#comments"),
        ("?v=1#utm_source=rss&utm_medium=feed", "?v=1"),
        ("#ftag=RSS1", ""),
        ("?utm_source=a&amp;utm_medium=b", ""),
    ],
)
def test_tracking_parameters_are_dropped(tail, kept):
    assert without_tracking(PAGE + tail) == PAGE + kept


@pytest.mark.parametrize("tail", ["", "/", "?", "#", "?b=2&a=1", "?p=12&v=x#part", "?source=main.c", "?site=1&ito2=3"])
def test_all_else_stays_byte_for_byte(tail):
    url = "HTTP://WWW.Post.example/%7Ea" + tail
    assert without_tracking(url) == url


@pytest.mark.parametrize(
    "variant",
    [
        "http://www.post.example/news/bridge-closes-again/",
        "https://POST.example:443/news/bridge-closes-again?utm_campaign=x&ref=home#comments",
        "https://m.post.example/news/bridge-closes-again",
        "https://amp.post.example/news/bridge-closes-again",
        "https://post.example/amp/news/bridge-closes-again",
        f"{PAGE}/amp/",
        f"{PAGE}.amp",
        f"{PAGE}?amp=1",
        f"{PAGE}?outputType=amp",
        "https://post-example.cdn.ampproject.org/c/s/post.example/news/bridge-closes-again/amp",
        "https://www.google.com/amp/s/post.example/news/bridge-closes-again",
        f"https://www.google.com/url?rct=j&url={ESCAPED}%3Futm_source%3Dalert&ct=ga",
        f"https://l.facebook.com/l.php?u={ESCAPED}&h=x",
        f"https://out.example/redirect?to={PAGE}",
        f"https://out.example/t3_abc?url={ESCAPED}&token=1",
        f"https://href.example/?{PAGE}",
        f"https://click.example/CL0/{ESCAPED}",
        f"https://news.google.com/rss/articles/{ENCODED}?oc=5",
    ],
)
def test_variants_of_one_page(variant):
    assert page_address(variant) == page_address(PAGE)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("https://video.example/watch?v=abc", "https://video.example/watch?v=abd"),
        ("https://post.example/?p=1", "https://post.example/?p=2"),
        ("https://post.example/view?ref=1", "https://post.example/view?ref=2"),
        ("https://post.example/a", "https://post.example/A"),
        ("https://post.example/changes#v1", "https://post.example/changes#v2"),
        ("https://one.blog.example/a", "https://two.blog.example/a"),
        ("http://127.0.0.1:8001/a", "http://127.0.0.1:8002/a"),
        ("https://amp.example/a", "https://m.example/a"),
        (f"https://forum.example/submit?url={ESCAPED}", PAGE),
        ("https://news.google.com/rss/articles/A", "https://news.google.com/rss/articles/B"),
        ("urn:item:1", "urn:item:2"),
    ],
)
def test_different_pages(first, second):
    assert page_address(first) != page_address(second)


def test_the_order_of_parameters_and_short_video_links():
    assert page_address("https://post.example/?a=1&b=2") == page_address("https://post.example?b=2&a=1")
    assert page_address("https://youtu.be/abc?si=1") == page_address("https://m.youtube.com/watch?v=abc")


def test_a_site_is_its_domain():
    assert site_of(page_address("https://sport.post.example/a")) == "post.example"
    assert site_of(page_address("https://news.post.co.uk/a")) == "post.co.uk"
