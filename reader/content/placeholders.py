"""Carrying the parts of a page through trafilatura that it would drop or flatten.

Each is replaced by something that it keeps, a numbered picture or word, and is put back afterwards. So trafilatura
still decides what belongs to the article.
"""

import contextlib
import html
import re

from lxml.html import HtmlElement, tostring

from reader.content.cleaning import repairs
from reader.content.cleaning.elements import replace_with_text
from reader.content.cleaning.pictures import picture_tag
from reader.content.embeds import find_embeds

# Code, and tables of data: those with headings and little in links, unlike a calendar or a menu.
_VERBATIM_BLOCKS = "//pre[not(ancestor::pre)] | //table[.//th][not(.//table or .//pre)][count(.//a) <= count(.//tr)]"
_BLOCK_IN_PARAGRAPH = re.compile(r"<p>\s*(<(pre|table)\b(?:(?!</\2>).)*</\2>)\s*</p>", re.S)
_PLACEHOLDER = re.compile(r'<\w+ [^<>]*?src="https://placeholder\.invalid/(\d+)\.jpg"[^<>]*>|⟦(\d{1,6})⟧')


class Placeholders:
    """The parts of one page that were replaced, until they are put back."""

    def __init__(self, page: HtmlElement, url: str) -> None:
        """Replace them in the page."""
        self._originals: dict[str, str] = {}
        with contextlib.suppress(ValueError):  # a character that XML forbids
            repairs.repair(page)
        with contextlib.suppress(ValueError):
            self._set_aside(page, url)

    def restore(self, markup: str) -> str:
        restored = _PLACEHOLDER.sub(lambda found: self._originals.get(found[1] or found[2], found[0]), markup)
        return _BLOCK_IN_PARAGRAPH.sub(r"\1", restored)

    def _set_aside(self, page: HtmlElement, url: str) -> None:
        marks = page.xpath("//sup[.//a[contains(@href, '#')]] | //a[contains(@href, '#')][sup]")
        notes = {link.get("href", "").partition("#")[2] for mark in marks for link in mark.iter("a")}
        for note in [each for each in page.iter("li", "p") if each.get("id") in notes]:
            first = note[0] if len(note) and note[0].tag == "p" and not (note.text or "").strip() else note
            first.text = self._word(f'<a id="{html.escape(note.get("id"))}"></a>') + (first.text or "")
        half_of_page = len(page.text_content()) // 2
        for section in page.xpath("//details[not(ancestor::details)]"):
            length, linked = len(section.text_content()), sum(len(a.text_content()) for a in section.iter("a"))
            if 2 * linked < length < half_of_page:  # neither a menu nor the article itself
                self._make_picture(section, _markup(section))
        for block in page.xpath(_VERBATIM_BLOCKS):
            if len(block.text_content()) < half_of_page:
                replace_with_text(block, self._word(_markup(block)))
                block.tag = "p"
        for element in [*page.iter("math", "ruby"), *marks]:
            replace_with_text(element, self._word(_markup(element)))
        for picture in [
            each for each in page.iter("img") if not each.get("src", "").startswith("https://placeholder.")
        ]:
            self._make_picture(picture, _with_caption(picture, picture_tag(dict(picture.attrib), url)))
        for player in list(page.iter("iframe", "video", "audio")):
            if links := _links_to_player(player, url):
                self._make_picture(player, links)

    def _number(self, original: str) -> str:
        number = str(len(self._originals))
        self._originals[number] = self.restore(original)
        return number

    def _word(self, original: str) -> str:
        return f"⟦{self._number(original)}⟧"

    def _make_picture(self, element: HtmlElement, original: str) -> None:
        """Turn an element into a placeholder. Its class and id stay, and tell trafilatura what is decoration."""
        names = {name: element.get(name) for name in ("class", "id") if element.get(name)}
        element.clear(keep_tail=True)
        element.tag = "img"
        element.attrib.update(names | {"src": f"https://placeholder.invalid/{self._number(original)}.jpg"})


def _markup(element: HtmlElement) -> str:
    return str(tostring(element, encoding="unicode", with_tail=False))


def _with_caption(picture: HtmlElement, tag: str) -> str:
    """A picture's tag with its figure's caption, which is taken out of the page."""
    if not tag.startswith("<img"):
        return ""
    figure = next(picture.iterancestors("figure"), None)
    caption = None if figure is None else figure.find(".//figcaption")
    if caption is None:
        return tag
    captioned = f"<figure>{tag}{_markup(caption)}</figure>"
    replace_with_text(caption, "")
    return captioned


def _links_to_player(player: HtmlElement, url: str) -> str:
    """A video or recording as a link. Empty for other frames, which are mostly advertisements."""
    for embed in find_embeds(_markup(player), url):
        if embed.type in ("video", "audio"):
            thumbnail = f'<img src="{html.escape(embed.thumbnail)}"><br>' if embed.thumbnail else ""
            return f'<p><a href="{html.escape(embed.url)}">{thumbnail}▶ {html.escape(embed.title or embed.url)}</a></p>'
    return ""
