"""The whole article from its web page, for feeds that give only a teaser."""

import re
import warnings

from reader.content.sanitize import sanitize
from reader.messages import Message, WinnowError
from reader.web import limits
from reader.web.client import PAGE_TYPES, Request, Web

with warnings.catch_warnings(action="ignore"):  # about an option of its downloader, which we do not use
    import trafilatura

_HEADLINE = re.compile("<h1>.*?</h1>", re.S)  # the article pane has its own
# trafilatura writes code within a sentence as a block, and a block of code as two.
_INLINE_CODE = re.compile(r"(?<!\n)(?<!  )<pre>([^<\n]*)</pre>")
_DOUBLED_BLOCK = re.compile(r"(</?pre>)\s*\1")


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
    markup = _INLINE_CODE.sub(r"<code>\1</code>", _HEADLINE.sub("", extracted or "", count=1))
    article = sanitize(_DOUBLED_BLOCK.sub(r"\1", markup), answer.url)
    if not article.text:
        raise WinnowError(Message("No article text was found on the page."))
    return article.html, article.text
