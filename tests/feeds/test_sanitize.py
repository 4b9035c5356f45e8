import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reader.content.sanitize import sanitize
from reader.model.fetching import Enclosure
from reader.web import limits

BASE = "https://site.example/a/"


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ('<p dir="rtl" style="color:red" onclick="x()">a<script>b</script></p>', '<p dir="rtl">a</p>'),
        ('<font color="red">a</font><table bgcolor="red" background="file:///x"></table>', "a<table></table>"),
        ('<a href="javascript:x()">a</a><a href="file:///x">b</a>', "<a>a</a><a>b</a>"),
        ('<a href="../b?x=1&copy=2">a</a>', '<a href="https://site.example/b?x=1&amp;copy=2">a</a>'),
        ('<a href="mailto:a@site.example">a</a>', '<a href="mailto:a@site.example">a</a>'),
        ('a<img src="file:///x"><img src="qrc:/x"><img src="data:image/png,x"><img src="mailto:x">', "a"),
        ('<img src="blank.gif" data-src="//cdn.example/1.png">', '<img src="https://cdn.example/1.png">'),
        ('<img srcset="1.png 1x, 2.png 2x" width="50%">', f'<img src="{BASE}1.png">'),
        ('a<img src="1" width="1" height="1"><img src="2" style="display: none"><img src="//pixel.wp.com/g">', "a"),
        ('<section dir="rtl"><figure>a</figure></section>', '<div dir="rtl"><figure>a</figure></div>'),
        ('<iframe src="x"/><p>after</p>', "<p>after</p>"),
        ("one\ntwo\n\nthree", "<p>one<br>two</p><p>three</p>"),
    ],
)
def test_what_is_kept(written, kept):
    assert sanitize(written, BASE).html == kept


def test_text_breaks_at_blocks_only():
    assert (
        sanitize('<p>un<b>bro</b>ken</p><p>a&nbsp;&lt;b&gt;<img src="x" alt="a > b"></p>', BASE).text
        == "unbroken a <b>"
    )


def test_players_become_enclosures():
    article = sanitize(
        """<iframe src="//www.youtube.com/embed/abcdefghijk?rel=0" title="Talk"></iframe>
        <video poster="p.jpg"><source src="v.webm"><source src="v.mp4">No player</video><audio src="s.mp3"></audio>
        <iframe src="counter" width="0"></iframe><iframe src="file:///x"></iframe>""",
        BASE,
    )
    assert article.html == ""
    assert article.embeds == (
        Enclosure(
            "https://www.youtube.com/watch?v=abcdefghijk",
            "video",
            0,
            "Talk",
            "https://i.ytimg.com/vi/abcdefghijk/hqdefault.jpg",
        ),
        Enclosure(f"{BASE}v.webm", "video", thumbnail=f"{BASE}p.jpg"),
        Enclosure(f"{BASE}s.mp3", "audio"),
    )


@pytest.mark.parametrize(("opening", "most"), [("<div>", limits.HTML_DEPTH), ("<table><tr><td>", 5)])
def test_deep_nesting_is_flattened_and_its_text_kept(opening, most):
    article = sanitize(opening * 20_000 + "deep", BASE)
    assert article.text == "deep"
    assert article.html.count(opening[:4]) == most


PIECES = ["<img ", "<a ", "<svg>", "<iframe>", "</iframe>", "<math>", "<del>", "<td ", "<!--", ">", '"', "'", " ", "x"]
PIECES += [
    "src=",
    "href=",
    "alt=",
    "srcset=",
    "start=",
    "<ol ",
    "file:///x",
    "/x",
    "\\\\x",
    "<script>",
    "&quot;",
    "&#10;",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_every_address_that_survives_is_on_the_web(pieces):
    html = sanitize("".join(pieces), BASE).html
    for tag in re.findall("<[^>]*>", html):
        assert re.match(r"</?(a|img|del|ol|p|br)\b", tag)
        assert all(url.startswith("https://") for url in re.findall(r' (?:src|href)="([^"]*)', tag))
