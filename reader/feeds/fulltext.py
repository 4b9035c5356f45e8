"""The whole article from its web page, for feeds that give only a teaser."""

import trafilatura

from reader.feeds import limits
from reader.feeds.sanitize import sanitize
from reader.feeds.web import PAGE_TYPES, Request, Web
from reader.messages import Message, WinnowError


def full_text(web: Web, url: str, feed_url: str) -> tuple[str, str]:
    """The article as sanitised HTML and as plain text."""
    answer, page = web.get(Request(url, PAGE_TYPES, limits.PAGE_BYTES, named_by=feed_url))
    extracted = trafilatura.extract(
        page,
        url=answer.url,
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_images=True,
        include_links=True,
    )
    article = sanitize(extracted or "", answer.url)
    if not article.text:
        raise WinnowError(Message("No article text was found on the page."))
    return article.html, article.text
