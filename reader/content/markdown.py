"""An article as a Markdown document."""

import re
from collections.abc import Sequence
from datetime import datetime
from html import escape
from typing import Any
from urllib.parse import quote

from markdownify import MarkdownConverter

from reader.model.articles import Article
from reader.model.fetching import Enclosure

_FORMULA = re.compile(r'<math\b([^>]*?) alttext="([^"]*)".*?</math>', re.S)
_READING = re.compile("<rt>(.*?)</rt>", re.S)
_INNER_LINK = re.compile(r'<a href="#[^"]*">(.*?)</a>', re.S)  # Markdown has no places for them to lead to
_ALT = re.compile(r'(<img src="[^"]*" alt=")([^"]*)')
_ENDS_ADDRESS = re.compile(r"[\s()<>`|\\]")
# A fenced block cannot stand within these.
_WITHIN_A_LINE = {"_inline", "a", "b", "strong", "i", "em", "del", "s", "sub", "sup", "q", "dt", "dd"}


_Base: Any = MarkdownConverter  # its stub lacks the methods that it documents for overriding


class _Converter(_Base):  # type: ignore[misc]
    """Closes the ways in which markdownify lets code, addresses and a last "!" turn into markup."""

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return re.sub("!$", r"\\!", super().escape(text, parent_tags))  # before a link, it would make a picture

    def convert_code(self, el: Any, text: str, parent_tags: set[str]) -> str:
        if "_noformat" not in parent_tags:
            text = re.sub("[\r\n]+", " ", text)
            text = text.replace("|", r"\|") if parent_tags & {"td", "th"} else text
        return str(super().convert_code(el, text, parent_tags))

    convert_kbd = convert_samp = convert_code

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        if parent_tags & _WITHIN_A_LINE or "_noformat" in parent_tags:
            return f" {self.convert_code(el, text, parent_tags)} "
        fence, code = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))]), text.strip("\r\n")
        return f"\n\n{fence}\n{code}\n{fence}\n\n" if code else ""

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return str(super().convert_a(_with_safe_address(el, "href"), text, parent_tags))

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return str(super().convert_img(_with_safe_address(el, "src"), text, parent_tags))


def _with_safe_address(element: Any, attribute: str) -> Any:
    element[attribute] = _ENDS_ADDRESS.sub(lambda sign: quote(sign[0]), element.get(attribute, ""))
    return element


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
    converter = _Converter(
        heading_style="ATX",
        bullets="-",
        escape_misc=True,
        sub_symbol="<sub>",
        sup_symbol="<sup>",
        keep_inline_images_in=["a", "p", "div", "td", "th", "h1", "h2", "h3", "h4"],
    )
    return str(converter.convert(document)).strip() + "\n"


def _formula(math: re.Match[str]) -> str:
    """A formula's line of text, as code if Markdown would escape its signs."""
    text = f"<code>{math[2]}</code>" if re.search(r"[_=+*|\[&]", math[2]) else math[2]
    return f"<p>{text}</p>" if "block" in math[1] else text


def _link(url: str, text: str) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if url else ""
