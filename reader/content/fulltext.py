"""The whole article from its web page, for feeds that give only a teaser."""

import re
import warnings
from copy import deepcopy

from lxml.html import HtmlElement

from reader.content.original_paragraphs import OriginalParagraphs
from reader.content.pages import page_text
from reader.content.placeholders import Placeholders
from reader.content.sanitize import sanitize
from reader.messages import Message, WinnowError
from reader.web import limits
from reader.web.client import PAGE_TYPES, Request, Web

with warnings.catch_warnings(action="ignore"):  # about an option of its downloader, which we do not use
    import trafilatura
    from trafilatura.settings import Extractor

_SHORTEST_ARTICLE = 250  # characters; trafilatura's own default
_HEADLINE = re.compile("<h1>.*?</h1>", re.S)  # the article pane has its own
# trafilatura writes code within a sentence as a block, and a block of code as two.
_INLINE_CODE = re.compile(r"(?<!\n)(?<!  )<pre>([^<\n]*)</pre>")
_DOUBLED_BLOCK = re.compile(r"(</?pre>)\s*\1")


def full_text(web: Web, url: str, feed_url: str, user_agent: str = "") -> tuple[str, str]:
    """The article as sanitised HTML and as plain text."""
    answer, body = web.get(Request(url, PAGE_TYPES, limits.PAGE_BYTES, named_by=feed_url, user_agent=user_agent))
    page = trafilatura.load_html(page_text(body, answer.charset))
    article = sanitize("" if page is None else _extracted(page, answer.url), answer.url)
    if not article.html:
        raise WinnowError(Message("No article text was found on the page."))
    return article.html, article.text


def _extracted(page: HtmlElement, url: str) -> str:
    placeholders = Placeholders(page, url)
    paragraphs = OriginalParagraphs(page)
    extracted = _main_content(page, url, _SHORTEST_ARTICLE)
    if len(extracted) < 2 * _SHORTEST_ARTICLE and "<img" in (with_pictures := _main_content(page, url, 1)):
        extracted = with_pictures
    markup = _INLINE_CODE.sub(r"<code>\1</code>", _HEADLINE.sub("", extracted, count=1))
    return placeholders.restore(paragraphs.restore(_DOUBLED_BLOCK.sub(r"\1", markup)))


def _main_content(page: HtmlElement, url: str, shortest: int) -> str:
    """The article as trafilatura finds it. Below `shortest` characters, it gives the page's bare words."""
    options = Extractor(output_format="html", url=url, comments=False, formatting=True, images=True, links=True)
    options.min_extracted_size = shortest
    return trafilatura.extract(deepcopy(page), options=options) or ""
