"""Untrusted HTML, reduced to what QTextBrowser shows well and safely.

nh3 decides what survives. The patterns here rewrite only its output, in which every tag has one spelling.
"""

import html
import re
from typing import NamedTuple

import nh3

from reader.content.embeds import attributes_of, find_embeds, is_speck
from reader.model.fetching import Enclosure
from reader.web import limits
from reader.web.addresses import absolute

_INLINE = "a b strong i em u s del ins mark sub sup small code kbd samp tt var cite span"
_BLOCKS = (
    "p div br hr h1 h2 h3 h4 h5 h6 blockquote pre ul ol li dl dt dd img figure figcaption details summary "
    "table caption thead tbody tfoot tr th td"
)
_PLAIN_BLOCKS = ("section", "article", "header", "footer", "aside", "address", "center")  # each becomes a div
_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")
_CLEANER = nh3.Cleaner(
    tags={*_INLINE.split(), *_BLOCKS.split(), *_PLAIN_BLOCKS},
    clean_content_tags={"script", "style", "title", "iframe", "video", "audio", "noscript", "noembed", "svg", "select"},
    attributes={
        "*": set(),
        "a": {"href"},
        "img": {*_IMAGE_SOURCES, "alt", "width", "height", "style"},
        "ol": {"start"},
    },
    tag_attribute_values={
        tag: {"dir": {"ltr", "rtl", "auto", "LTR", "RTL"}}
        | ({span: set(map(str, range(2, 31))) for span in ("colspan", "rowspan")} if tag in ("td", "th") else {})
        for tag in (*_BLOCKS.split(), *_PLAIN_BLOCKS, "span")
    },
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
)

_TO_REWRITE = re.compile(
    r'<(?:a href="(?!https?://\w|mailto:)(?P<link>[^"]*)">|img(?P<image>(?: [\w-]+="[^"]*")*+)>'
    rf"|(?P<slash>/?)(?P<block>{'|'.join(_PLAIN_BLOCKS)})\b)"
)
_TRACKER = re.compile(
    r"feeds\.feedburner\.com/~|feedproxy\.google\.com/~|feedsportal\.com/|(?:pixel|stats)\.(?:wp|wordpress)\.com/"
    r"|google-analytics\.com/|doubleclick\.net/|medium\.com/_/stat|/(?:1x1|spacer|pixel)\.(?:gif|png)"
)
_HIDDEN = re.compile(r"display: *none|visibility: *hidden|(?<![\w-])(?:width|height): *[01]px", re.I)
_PIXELS = re.compile("[0-9]{1,4}")
# HTML ignores the slash, and would take the rest of the article for the element's content.
_SELF_CLOSED = re.compile(r"<(iframe|script|video|audio)\b([^<>]*)/>", re.I)
# Elements that never close, or close by themselves, do not add depth.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:p|br|hr|img|li|source|input|meta|link|wbr|col|option)\b)([a-z][^\s/<>]*+)[^<>]*>", re.I
)
_TABLE_PARTS = {"thead", "tbody", "tfoot", "tr", "th", "td"}  # these only share their table's fate
_TABLE_DEPTH = 8  # Qt lays out a table several times for each table around it
_RAW_DEPTH = 200  # an HTML parser's time grows with the square of the depth
_INLINE_TAG = re.compile(rf"</?(?:{'|'.join(_INLINE.split())})(?: [^>]*)?>")
_TAG = re.compile("<[^>]*>")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*")


class Sanitized(NamedTuple):
    html: str
    text: str
    embeds: tuple[Enclosure, ...] = ()


def html_from_text(text: str) -> str:
    return _paragraphs(html.escape(text, quote=False)) if text else ""


def _paragraphs(markup: str) -> str:
    return "".join("<p>" + paragraph.replace("\n", "<br>") + "</p>" for paragraph in _BLANK_LINE.split(markup))


def sanitize(markup: str, base: str) -> Sanitized:
    """`base` is what relative addresses start from."""
    markup = markup[: limits.BODY_LENGTH]
    if "<" not in markup and "\n" in markup:
        markup = _paragraphs(markup)
    if "/>" in markup:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    markup = _flattened(markup, _RAW_DEPTH)
    cleaned = _TO_REWRITE.sub(lambda tag: _rewritten(tag, base), _CLEANER.clean(markup))
    cleaned = _flattened(cleaned, limits.HTML_DEPTH).strip()
    text = " ".join(html.unescape(_TAG.sub(" ", _INLINE_TAG.sub("", cleaned))).split())
    return Sanitized(cleaned if text or "<img" in cleaned else "", text, tuple(find_embeds(markup, base)))


def _rewritten(tag: re.Match[str], base: str) -> str:
    if tag["block"]:
        return "<" + tag["slash"] + "div"
    if tag["image"] is not None:
        return _image(attributes_of(tag["image"]), base)
    url = absolute(html.unescape(tag["link"]), base)
    return f'<a href="{html.escape(url)}">' if url else "<a>"


def _image(attributes: dict[str, str], base: str) -> str:
    sources = (
        attributes[name].strip().partition(" ")[0].rstrip(",") if name.endswith("srcset") else attributes[name]
        for name in _IMAGE_SOURCES
        if name in attributes
    )
    url = next(filter(None, (absolute(source, base) for source in sources)), "")
    if not url or is_speck(attributes) or _TRACKER.search(url) or _HIDDEN.search(attributes.get("style", "")):
        return ""
    kept = {"src": url, "alt": attributes.get("alt", "")}
    kept |= {side: attributes[side] for side in ("width", "height") if _PIXELS.fullmatch(attributes.get(side, ""))}
    return "<img" + "".join(f' {name}="{html.escape(value)}"' for name, value in kept.items() if value) + ">"


def _flattened(markup: str, deepest: int) -> str:
    """Drop the tags, but not the text, of elements nested too deep."""
    tags = markup.count("<")
    if tags <= deepest and ("<table" not in markup or tags + markup.count("<table") * _TABLE_DEPTH <= deepest):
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
