"""An article as a Markdown document."""

import re
from collections.abc import Sequence
from datetime import datetime
from html import escape

from markdownify import markdownify

from reader.model.articles import Article
from reader.model.fetching import Enclosure

_FORMULA = re.compile(r'<math\b([^>]*?) alttext="([^"]*)".*?</math>', re.S)
_READING = re.compile("<rt>(.*?)</rt>", re.S)
_ADDRESS = re.compile(r'(<(?:a href|img src)=")([^"]*)')
_INNER_LINK = re.compile(r'<a href="#[^"]*">(.*?)</a>', re.S)  # Markdown has no places for them to lead to
_ALT = re.compile(r'(<img src="[^"]*" alt=")([^"]*)')
# What would end an address in Markdown.
_ENCODED = str.maketrans({" ": "%20", "(": "%28", ")": "%29"})


def as_markdown(article: Article, html: str, enclosures: Sequence[Enclosure]) -> str:
    """An article with this sanitised text as Markdown. Pictures stay at their addresses."""
    date = datetime.fromtimestamp(article.time).strftime("%Y-%m-%d %H:%M")
    facts = " · ".join(filter(None, [article.feed_title, article.author, date, *(f"#{tag}" for tag in article.tags)]))
    head = f"<h1>{escape(article.title)}</h1><p>{escape(facts)}</p><p>{_link(article.url, article.url)}</p>"
    attached = "".join(f"<li>{_link(each.url, each.title or each.url)}</li>" for each in enclosures)
    html = _FORMULA.sub(_formula, html)
    html = _INNER_LINK.sub(r"[\1]", _READING.sub(r"(\1)", html))
    html = _ALT.sub(lambda alt: alt[1] + re.sub(r"[][\\]|&lt;", r"\\\g<0>", alt[2]), html)
    document = re.sub(r"<(/?)(?:summary|figure)\b", r"<\1div", f"{head}<div>{html}</div><ul>{attached}</ul>")
    document = _ADDRESS.sub(lambda address: address[1] + address[2].translate(_ENCODED), document)
    text: str = markdownify(
        document,
        heading_style="ATX",
        bullets="-",
        escape_misc=True,
        sub_symbol="<sub>",
        sup_symbol="<sup>",
        keep_inline_images_in=["a", "p", "div", "td", "th", "h1", "h2", "h3", "h4"],
    )
    return text.strip() + "\n"


def _formula(math: re.Match[str]) -> str:
    """A formula's line of text, as code if Markdown would escape its signs."""
    text = f"<code>{math[2]}</code>" if re.search(r"[_=+*|\[&]", math[2]) else math[2]
    return f"<p>{text}</p>" if "block" in math[1] else text


def _link(url: str, text: str) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if url else ""
