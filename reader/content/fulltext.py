"""The whole article from its web page, for feeds that give only a teaser."""

import re
import warnings

from lxml.html import HtmlElement

from reader.content.pages import page_text
from reader.content.sanitize import sanitize
from reader.content.stand_ins import StandIns
from reader.messages import Message, WinnowError
from reader.web import limits
from reader.web.client import PAGE_TYPES, Request, Web

with warnings.catch_warnings(action="ignore"):  # about an option of its downloader, which we do not use
    import trafilatura

_HEADLINE = re.compile("<h1>.*?</h1>", re.S)  # the article pane has its own
# trafilatura writes code within a sentence as a block, and a block of code as two.
_INLINE_CODE = re.compile(r"(?<!\n)(?<!  )<pre>([^<\n]*)</pre>")
_DOUBLED_BLOCK = re.compile(r"(</?pre>)\s*\1")


def full_text(web: Web, url: str, feed_url: str, user_agent: str = "") -> tuple[str, str]:
    """The article as sanitised HTML and as plain text."""
    answer, body = web.get(Request(url, PAGE_TYPES, limits.PAGE_BYTES, named_by=feed_url, user_agent=user_agent))
    page = trafilatura.load_html(page_text(body, answer.charset))
    article = sanitize("" if page is None else _extracted(page, answer.url), answer.url)
    if not article.text:
        raise WinnowError(Message("No article text was found on the page."))
    return article.html, article.text


def _extracted(page: HtmlElement, url: str) -> str:
    stand_ins = StandIns(page, url)
    extracted = trafilatura.extract(
        page,
        url=url,
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_images=True,
        include_links=True,
    )
    markup = _INLINE_CODE.sub(r"<code>\1</code>", _HEADLINE.sub("", extracted or "", count=1))
    return stand_ins.restore(_DOUBLED_BLOCK.sub(r"\1", markup))
