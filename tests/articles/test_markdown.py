"""Whatever an article's text holds, a Markdown renderer shows it as that text."""

from html import escape
from types import SimpleNamespace

import lxml.html
import pytest
from markdown_it import MarkdownIt

from reader.content.markdown import as_markdown
from reader.content.sanitize import sanitize

SITE = "https://site.example/"
TAG = "<script>x</script>"
TEXTS = [
    *(start + TAG for start in ("", "```\n", "a\n````\n", "a | b`|", "a\n\n", "a\r", "    ", "\\", '") ', "](")),
    *("# a", "- a", "1. a", "a\n===", "![a](/b)", "a\\", "&lt;", "~~a~~", "a #", "___", "*a*", "`a`"),
]
CELL = "<table><tr><th>h</th></tr><tr><td>{}</td></tr></table>"
LINK = f'<a href="{SITE}">{{}}</a>'
AROUND = ["{}", CELL, "<h2>{}</h2>", "<ul><li>{}</li></ul>", "<dl><dt>a</dt><dd>{}</dd></dl>", "<b>{}</b>", LINK]


def rendered(html):
    """The kinds of element, and the characters."""
    article = SimpleNamespace(title="Title", time=0, feed_title="Feed", author="", tags=(), url="")
    markdown = as_markdown(article, sanitize(f"<div>{html}</div>", SITE).html, [])
    page = lxml.html.fromstring(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
    return {element.tag for element in page.iter()}, "".join(page.text_content().split())


@pytest.mark.parametrize("around", AROUND)
@pytest.mark.parametrize("inner", ["{}", "<code>{}</code>", "<kbd>{}</kbd>", "<pre><code>{}</code></pre>"])
def test_text_and_code_stay_text(around, inner):
    usual = rendered(around.format(inner.format("word")))[0]
    for text in TEXTS:
        kinds, characters = rendered(around.format(inner.format(escape(text))))
        assert kinds <= usual and "".join(text.split()) in characters, text


@pytest.mark.parametrize("element", ['<a href="/{}">t</a>', '<img src="/{}">', '<img src="/p" alt="{}">'])
def test_an_attribute_adds_no_element(element):
    for text in TEXTS:
        assert rendered(element.format(escape(text)))[0] <= rendered(element.format("word"))[0], text


def test_an_exclamation_mark_does_not_turn_a_link_into_a_picture():
    assert "img" not in rendered("Look!" + LINK.format("here"))[0]
