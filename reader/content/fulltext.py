"""The whole article from its web page, for feeds that give only a teaser."""

import contextlib
import re
import warnings

from lxml.html import HtmlElement, tostring

from reader.content.cleaning import repairs
from reader.content.cleaning.pictures import picture_tag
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
_STAND_IN = re.compile(r'<\w+ [^<>]*?src="https://stand-in\.invalid/(\d+)\.jpg"[^<>]*>|⟦(\d{1,6})⟧')


def full_text(web: Web, url: str, feed_url: str, user_agent: str = "") -> tuple[str, str]:
    """The article as sanitised HTML and as plain text."""
    answer, body = web.get(Request(url, PAGE_TYPES, limits.PAGE_BYTES, named_by=feed_url, user_agent=user_agent))
    page = trafilatura.load_html(body)
    article = sanitize("" if page is None else _extracted(page, answer.url), answer.url)
    if not article.text:
        raise WinnowError(Message("No article text was found on the page."))
    return article.html, article.text


def _extracted(page: HtmlElement, url: str) -> str:
    originals = _set_aside(page, url)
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
    return _STAND_IN.sub(lambda found: originals.get(found[1] or found[2], found[0]), _DOUBLED_BLOCK.sub(r"\1", markup))


def _set_aside(page: HtmlElement, url: str) -> dict[str, str]:
    """Put numbered stand-ins for what trafilatura would drop: formulas, and pictures without a file extension."""
    with contextlib.suppress(ValueError):  # a character that XML forbids
        repairs.repair(page)
    originals: dict[str, str] = {}
    for number, element in enumerate(list(page.iter("img", "math"))):
        if element.tag == "math":
            originals[str(number)] = tostring(element, encoding="unicode", with_tail=False)
            repairs.replace_with_text(element, f"⟦{number}⟧")
        else:
            tag = picture_tag(dict(element.attrib), url)
            originals[str(number)] = tag if tag.startswith("<img") else ""
            for name in set(element.attrib) - {"class", "id"}:
                del element.attrib[name]
            element.set("src", f"https://stand-in.invalid/{number}.jpg")
    return originals
