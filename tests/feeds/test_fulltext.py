import pytest

from reader.content.fulltext import full_text
from reader.messages import WinnowError

PROSE = "<p>" + "The ferry crosses the estuary twice a day, whatever the weather may be. " * 5 + "</p>"
PAGE = f"""<html><body><nav><a href="/">Menu</a></nav><article><h1>Headline</h1>{PROSE}<img src="ferry.jpg">
    <p>Call <code>sail()</code> to begin the crossing.</p><pre><code>one\n  two</code></pre></article></body></html>"""


def test_the_article_comes_without_the_page_around_it(web, server):
    url = server.put("/ferry", PAGE.encode())
    html, text = full_text(web, url, url)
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
