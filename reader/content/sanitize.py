"""Reducing an article's untrusted HTML to what can be shown safely, without losing what it says.

nh3 decides what survives. The steps before it put content into a form that it keeps; those after it rewrite its output,
in which every tag has one spelling. Most articles need few steps, so each first checks cheaply whether it applies.
"""

import html
import re
from collections.abc import Set
from functools import cache
from typing import NamedTuple

import nh3

from reader.content.cleaning import footnotes, formulas, pictures, plain_text, repairs
from reader.content.embeds import PLAYERS, attributes_of, find_embeds
from reader.model.details import APPLICATION_SCHEMES
from reader.model.fetching import Enclosure
from reader.web import limits
from reader.web.addresses import absolute

_INLINE = "a b strong i em u s strike del ins mark sub sup small code kbd samp tt var cite span ruby rt"
_BLOCKS = (
    "p div br hr h1 h2 h3 h4 h5 h6 blockquote pre ul ol li dl dt dd img figure figcaption details summary "
    "table caption thead tbody tfoot tr th td"
)
# Each of these becomes a div.
_PLAIN_BLOCKS = "section article header footer aside address center main nav hgroup fieldset legend form menu"
_STRUCTURE = {*_BLOCKS.split(), *_PLAIN_BLOCKS.split()} - {"img", "br"}
_WITHOUT_CONTENT = "script style title iframe video audio noscript noembed svg select rp"

_TO_REWRITE = re.compile(
    rf'<(?:a href="(?!https?://\w|(?:{"|".join(APPLICATION_SCHEMES)}):)(?P<link>[^"]*)">'
    r'|img(?P<image>(?: [\w-]+="[^"]*")*+)>'
    rf"|(?P<slash>/?)(?P<renamed>{'|'.join(_PLAIN_BLOCKS.split())}|strike)\b)"
)
# HTML ignores the slash, and would take the rest of the article for the element's content.
_SELF_CLOSED = re.compile(r"<(iframe|script|video|audio)\b([^<>]*)/>", re.I)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;|nbsp)")  # HTML would find © in "?a=1&copy=2"
_CHECK_BOX = re.compile(r"""<input\b(?=[^<>]*\btype=["']?checkbox)[^<>]*>""", re.I)  # as in a list of tasks
# Elements that never close, or close by themselves, do not add depth.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:p|br|hr|img|li|source|input|meta|link|wbr|col|option)\b)([a-z][^\s/<>]*+)[^<>]*>", re.I
)
_INNERMOST = re.compile(r"<(?:(?:br|img)\b[^<>]*+|([a-z0-9]++)(?: [^<>]*+)?>[^<]*+</\1)>")
_STRIPPING_ROUNDS = 4
_TABLE_PARTS = {"thead", "tbody", "tfoot", "tr", "th", "td"}  # these only share their table's fate
_TABLE_DEPTH = 8  # Qt lays out a table several times for each table around it
_RAW_DEPTH = 200  # an HTML parser's time grows with the square of the depth
_INLINE_TAG = re.compile(rf"</?(?:{'|'.join(_INLINE.split())})(?: [^>]*)?>")
_TAG = re.compile("<[^>]*>")
_SPACES = re.compile("  +")
_READING = re.compile("<rt>.*?</rt>", re.S)
_FORMULA = re.compile(r'<math\b([^>]*?) alttext="([^"]*)".*?</math>', re.S)


class Sanitized(NamedTuple):
    """An article's safe HTML, its words on one line, and the players that were taken out of it."""

    html: str
    text: str
    embeds: tuple[Enclosure, ...] = ()


def html_from_text(text: str) -> str:
    """Markup for a text that its format calls plain. `sanitize` then links its addresses."""
    return plain_text.lines_as_html(html.escape(text, quote=False)) if text.strip() else ""


def sanitize(markup: str, base: str) -> Sanitized:
    """An article's safe HTML, its words and its players. `base` is what relative addresses start from."""
    markup = markup[: limits.BODY_LENGTH]
    if "<" in markup and plain_text.is_markup(markup):
        names = plain_text.tag_names(markup)
        markup = _prepared(markup, names)
    else:
        markup, names = _from_plain_text(markup), set()
    cleaned = _flattened(_cleaned(markup, base), limits.HTML_DEPTH).strip()
    if names and names.isdisjoint(_STRUCTURE) and plain_text.relies_on_line_ends(cleaned):
        cleaned = plain_text.separate_paragraphs(cleaned)
    cleaned = formulas.typeset_tex(cleaned)
    text = text_of(cleaned)
    if plain_text.has_addresses(text):
        cleaned = plain_text.link_addresses(cleaned)
    embeds = () if names.isdisjoint(PLAYERS) else tuple(find_embeds(markup, base))
    return Sanitized(cleaned if text or "<img" in cleaned else "", text, embeds)


def text_of(cleaned: str) -> str:
    """The words of sanitised HTML on one line, and after them the titles of its pictures."""
    titles = pictures.picture_titles(cleaned)
    if "<" in cleaned:
        if "<math" in cleaned:
            cleaned = _FORMULA.sub(lambda math: f" {math[2]} " if "block" in math[1] else math[2], cleaned)
        if "<rt>" in cleaned:
            cleaned = _READING.sub("", cleaned)
        cleaned = " ".join(filter(None, map(str.strip, _TAG.split(_INLINE_TAG.sub("", cleaned)))))
    text = html.unescape(cleaned.replace("&nbsp;", " ")).replace("\xa0", " ").replace("\n", " ").strip()
    if "  " in text:
        text = _SPACES.sub(" ", text)
    if not text.isprintable():  # no white space but the space is printable
        text = " ".join(text.split())
    return " ".join([text, *(title for title in titles if title not in text)]).strip() if titles else text


def _from_plain_text(text: str) -> str:
    """A text without tags as HTML. Whole character references count, since it may have been meant as HTML."""
    text = _BARE_AMPERSAND.sub("&amp;", text).replace("<", "&lt;")
    return plain_text.lines_as_html(text) if "\n" in text else text


def _prepared(markup: str, names: Set[str]) -> str:
    """The markup, with the content that cleaning would drop put into a form that it keeps."""
    markup = plain_text.escape_false_tags(markup, names)
    if "script" in names or not names.isdisjoint(PLAYERS):
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    if "input" in names:
        markup = _CHECK_BOX.sub(lambda box: "☑" if "checked" in box[0].lower() else "☐", markup)
    if "svg" in names:
        markup = pictures.embed_drawings(markup)
    if "rtc" in names:  # a second reading
        markup = re.sub(r"(?i)<(/?)rtc\b", r"<\1rt", markup)
    if "img" in names and " data-" in markup:
        markup = pictures.name_lazy_sources(markup)
    markup = _flattened(markup, _RAW_DEPTH)
    if repairs.needs_repair(markup, names):
        markup = repairs.repaired(markup)
    return markup


@cache
def _cleaner(with_places: bool) -> nh3.Cleaner:
    blocks = (*_BLOCKS.split(), *_PLAIN_BLOCKS.split())
    of_cells: dict[str, set[str]] = {span: set(map(str, range(2, 31))) for span in ("colspan", "rowspan")}
    of_cells["align"] = {"right", "center"}
    return nh3.Cleaner(
        tags={*_INLINE.split(), *blocks, *formulas.ELEMENTS},
        clean_content_tags=set(_WITHOUT_CONTENT.split()),
        attributes={
            "*": {"id"} if with_places else set(),
            "a": {"href", "name"} if with_places else {"href"},
            "img": pictures.ATTRIBUTES,
            "ol": {"start", "type"},
            **dict.fromkeys(formulas.ELEMENTS, formulas.ATTRIBUTES),
        },
        tag_attribute_values={
            tag: {"dir": {"ltr", "rtl", "auto", "LTR", "RTL"}, **(of_cells if tag in ("td", "th") else {})}
            for tag in (*blocks, "span")
        },
        url_schemes={"http", "https", "data", *APPLICATION_SCHEMES},
        link_rel=None,
    )


def _cleaned(markup: str, base: str) -> str:
    cleaned = _cleaner(False).clean(markup)
    if "<" not in cleaned:
        return cleaned
    if places := footnotes.linked_places(cleaned, markup, base):
        cleaned = footnotes.connect(_cleaner(True).clean(markup), places, base)

    def rewritten(tag: re.Match[str]) -> str:
        if tag["renamed"]:
            return "<" + tag["slash"] + ("s" if tag["renamed"] == "strike" else "div")
        if tag["image"] is not None:
            return pictures.picture_tag(attributes_of(tag["image"]), base)
        link = html.unescape(tag["link"])
        url = link if link.startswith("#") and link[1:] in places else absolute(link, base)
        return f'<a href="{html.escape(url)}">' if url else "<a>"

    return _TO_REWRITE.sub(rewritten, cleaned)


def _is_shallow(markup: str, deepest: int) -> bool:
    """A quick proof that nothing nests too deep: with the innermost elements taken out, few are left."""
    room = deepest - markup.count("<table") * _TABLE_DEPTH
    for rounds in range(_STRIPPING_ROUNDS):
        if rounds:
            markup = _INNERMOST.sub("", markup)
        excess = markup.count("<") + rounds - room
        if excess <= 0 or excess <= markup.count("</"):
            return True
    return False


def _flattened(markup: str, deepest: int) -> str:
    """Drop the tags, but not the text, of elements nested too deep."""
    if _is_shallow(markup, deepest):
        return markup
    open_elements = [("", 0)]  # (name, depth)

    def kept(tag: re.Match[str]) -> str:
        name, (innermost, depth) = tag[2].lower(), open_elements[-1]
        if not tag[1] and name not in _TABLE_PARTS:
            depth += _TABLE_DEPTH if name == "table" else 1
            open_elements.append((name, depth))
        elif tag[1] and name == innermost:
            open_elements.pop()
        return tag[0] if depth <= deepest else " "

    return _NESTING_TAG.sub(kept, markup)
