import re

import pytest

from reader.content.fulltext import full_text
from reader.messages import WinnowError

PROSE = "<p>" + "The ferry crosses the estuary twice a day, whatever the weather may be. " * 5 + "</p>"
PAGE = f"""<html><body><nav><a href="/">Menu</a></nav><article><h1>Headline</h1>{PROSE}<img src="ferry.jpg">
    <p>Call <code>sail()</code> to begin the crossing.</p><pre><code>one\n  two</code></pre></article></body></html>"""


def test_the_article_comes_without_the_page_around_it(web, server):
    url = server.put("/ferry", PAGE.encode())
    html, text = full_text(web, url, url)
    html = re.sub("(?<=<pre>)<code>|</code>(?=</pre>)", "", html)
    assert text.startswith("The ferry crosses")
    for piece in (f'<img src="{server.url("/ferry.jpg")}">', "Call <code>sail()</code> to", "<pre>one\n  two</pre>"):
        assert piece in html


def test_a_page_without_text(web, server):
    url = server.put("/empty", b"<html><body><script>app()</script></body></html>")
    with pytest.raises(WinnowError, match="No article text"):
        full_text(web, url, url)


def test_a_public_feed_cannot_name_a_private_page(web, server, public_server):
    with pytest.raises(WinnowError, match="private address"):
        full_text(web, server.put("/ferry", PAGE.encode()), public_server.url("/feed"))


def test_pictures_without_an_extension_and_formulas_are_kept(web, server):
    extras = '<figure><img data-src="/photo/77?w=900" alt="Ferry"></figure><p>It carries <math><msup><mn>10</mn><mn>3</mn></msup></math> cars.</p>'  # noqa: E501
    url = server.put("/ferry", PAGE.replace('<img src="ferry.jpg">', extras).encode())
    html, text = full_text(web, url, url, "Other/1")
    assert f'<img src="{server.url("/photo/77?w=900")}" alt="Ferry">' in html and "It carries 10^3 cars." in text
    assert server.requests[0][1]["User-Agent"] == "Other/1"


def test_a_page_is_read_in_the_encoding_that_it_declares(web, server):
    page = PAGE.replace("<body>", '<head><meta charset="windows-1252"></head><body>')
    url = server.put("/ferry", page.replace("Call", "Le garçon a déjà mangé").encode("cp1252"))
    assert "Le garçon a déjà mangé" in full_text(web, url, url)[1]


@pytest.mark.parametrize(
    "code",
    [
        "<pre>if a:\n    b()\n\n    c()</pre>",
        "<div><pre><code><span>if</span> a:\n    <span>b</span>()\n\n<span>    </span>c()</code></pre></div>",
        "<ul><li>Then run this:<pre><code>if a:\n    b()\n\n    c()</code></pre></li></ul>",
        "<table><tr><td><pre><span>if a:</span>\n    b()\n\n    c()</pre></td></tr></table>",
        "<blockquote><pre>if a:\n    b()\n\n    c()</pre></blockquote>",
    ],
)
def test_code_keeps_its_lines_and_indentation(web, server, code):
    url = server.put("/ferry", f"<html><body><article>{PROSE}{code}{PROSE}</article></body></html>".encode())
    assert "<pre>if a:\n    b()\n\n    c()</pre>" in re.sub("</?(span|code)>", "", full_text(web, url, url)[0])


def test_tables_sections_readings_footnotes_captions_and_videos_are_kept(web, server):
    parts = (
        "<table><tr><th>Day</th><th>Fare</th></tr><tr><td>Monday</td><td>3</td></tr></table>"
        "<details><summary>Spoiler</summary><p>The captain did it, as everyone on board knew.</p></details>"
        '<p>It sails to <ruby>東京<rt>とうきょう</rt></ruby>.<sup><a href="#n1">1</a></sup></p>'
        '<ol><li id="n1">According to the timetable of last spring.</li></ol>'
        '<figure><img src="a.jpg"><figcaption>At the quay</figcaption></figure>'
        '<iframe src="https://www.youtube.com/embed/abcdefghijk"></iframe><iframe src="/advert"></iframe>'
    )
    url = server.put("/ferry", f"<html><body><article>{PROSE}{parts}{PROSE}</article></body></html>".encode())
    html = full_text(web, url, url)[0]
    for piece in ("<td>Monday</td>", "<details><summary>Spoiler", "<rt>とうきょう</rt>", 'href="#n1"', 'id="n1"'):
        assert piece in html
    assert html.count("At the quay") == 1 and "watch?v=abcdefghijk" in html and "advert" not in html


def test_a_sentence_keeps_its_spaces_and_its_markup(web, server):
    sentence = (
        '<i><span>It is in our </span><a href="https://a.example/"><span>series</span></a></i> on H<sub>2</sub>O.'
    )
    url = server.put("/ferry", f"<html><body><article>{PROSE}<p>{sentence}</p>{PROSE}</article></body></html>".encode())
    html, text = full_text(web, url, url)
    assert sentence in html and "It is in our series on H2O." in text


def test_a_post_of_few_words_keeps_its_picture(web, server):
    post = '<figure><img src="/strip/41"></figure><p>A new strip about meetings.</p>'
    url = server.put("/41", f"<html><body><nav>Menu</nav><article>{post}</article></body></html>".encode())
    html, text = full_text(web, url, url)
    assert server.url("/strip/41") in html and text == "A new strip about meetings."
