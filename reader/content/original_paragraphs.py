"""Putting a page's own paragraphs in place of trafilatura's, which lose spaces, links and code within a sentence."""

import html
import re

from lxml.html import HtmlElement, tostring

_PARAGRAPHS = "//p | //li | //dd | //td | //div | //blockquote"
_NOT_IN_A_SENTENCE = ("img", "p", "div", "ul", "ol", "pre", "table", "blockquote", "script", "style", "svg")
_EXTRACTED = re.compile(r"<(p|li)>((?:[^<]|<(?!/?(?:p|li|ul|ol|img|graphic)\b))*+)</\1>")
_TAG = re.compile("<[^>]*>")


class OriginalParagraphs:
    """The markup of a page's paragraphs, by their text."""

    def __init__(self, page: HtmlElement) -> None:
        self._by_text: dict[str, str] = {}
        for block in page.xpath(_PARAGRAPHS):
            if len(block) and next(block.iterdescendants(*_NOT_IN_A_SENTENCE), None) is None:
                inner = (str(tostring(child, encoding="unicode")) for child in block)
                self._by_text[_unspaced(block.text_content())] = html.escape(block.text or "") + "".join(inner)

    def restore(self, extracted: str) -> str:
        def original(block: re.Match[str]) -> str:
            text = _unspaced(html.unescape(_TAG.sub("", block[2])))
            return f"<{block[1]}>{self._by_text[text]}</{block[1]}>" if text and text in self._by_text else block[0]

        return _EXTRACTED.sub(original, extracted)


def _unspaced(text: str) -> str:
    return "".join(filter(str.isprintable, "".join(text.split())))
