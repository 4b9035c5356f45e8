"""An article's img tags: finding the real picture behind a lazy one, and leaving out those that count readers."""

import base64
import html
import re
from collections.abc import Mapping

from reader.content.cleaning import mathjax_drawings
from reader.content.embeds import is_tracking_pixel
from reader.web.addresses import absolute

# Where scripts that load pictures late keep the address, while `src` holds a placeholder.
LAZY_SOURCES = (
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-lazy",
    "data-lazyload",
    "data-original-src",
    "data-actualsrc",
    "data-hi-res-src",
    "data-echo",
    "data-cfsrc",
    "data-ezsrc",
    "data-pagespeed-lazy-src",
    "data-orig-src",
    "data-delayed-url",
    "nitro-lazy-src",
    "lazy-src",
)
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "data-original-set", "srcset")
_LAST_RESORTS = ("data-url", "data-image", "data-img-url", "data-orig-file", "data-full-url")
ATTRIBUTES = {*LAZY_SOURCES, *SOURCE_SETS, *_LAST_RESORTS, "src", "alt", "title", "width", "height", "style"}

_USUAL = frozenset({"src", "alt", "title", "width", "height", "style"})
_WANTED_WIDTH = 1000  # fills the pane, and nearly so on a dense screen
_WIDE_ENOUGH = 600
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,(?:\s|$)|\s+(?:([\d.]{1,8})([wx]))?[^,]*|$)")
_TRACKER = re.compile(
    r"feeds\.feedburner\.com/~|feedproxy\.google\.com/~|feedsportal\.com/|(?:pixel|stats)\.(?:wp|wordpress)\.com/"
    r"|google-analytics\.com/|doubleclick\.net/|medium\.com/_/stat|/(?:1x1|spacer|pixel)\.(?:gif|png)"
)
_IMG = re.compile(r"<img\b[^<>]*>", re.I)
_OTHER_LAZY_SOURCE = re.compile(r""" (data-[\w-]*+)(?==["'][^"'\s,]*\.(?:jpe?g|png|gif|webp|avif)[?"'])""", re.I)
_PLACEHOLDER = re.compile(r"(?:blank|placeholder|lazy|loading|transparent|spacer|grey)[\w-]*\.(?:gif|png|svg)$", re.I)
_PHOTOGRAPH = re.compile(r"\.(?:jpe?g|png|webp|avif)(?:\?|$)", re.I)
_HIDDEN = re.compile(r"display: *none|visibility: *hidden|(?<![\w-])(?:width|height): *[01]px", re.I)
_PIXELS = re.compile("[0-9]{1,4}")
_EMBEDDED = re.compile(r"data:image/(?:png|jpe?g|gif|webp|avif|bmp|svg\+xml)[;,]", re.I)
# A GIF or PNG of one pixel, and a drawing with nothing in it.
_EMBEDDED_BLANK = re.compile(
    r"[^,]*,(?:R0lGOD[dl]hAQABA|iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB|.{0,20}$|(?:<|%3C)svg(?:(?!<|%3C).)*(?:(?:<|%3C)(?:/|%2F)svg.*)?$)"
)
_TITLE = re.compile(r'<img [^>]*?title="([^"]*)"')
_FILE_NAME = re.compile(
    r"\S*_\S*|[a-z]{2,4}-?\d{4,}|.*\.(?:jpe?g|png|gif|webp)|screen ?shot.*|(?:image|photo) ?\d*", re.I
)
_DRAWING = re.compile(r"<svg\b[^<>]*>(?:(?!<svg\b).)*?</svg>", re.I | re.S)
_LARGE_DRAWING = re.compile(r"""<svg[^>]*\swidth=["']?[1-9]\d\d|.*<text\b""", re.I | re.S)


def picture_tag(attributes: Mapping[str, str], base: str) -> str:
    """The sanitised form of an img: a tag, the text that stands in for it, or nothing."""
    url = _address(attributes, base)
    is_lazy = not attributes.keys().isdisjoint(LAZY_SOURCES)
    if is_lazy and is_tracking_pixel(attributes) and _PHOTOGRAPH.search(url):  # the size is its placeholder's
        attributes = {name: value for name, value in attributes.items() if name not in ("width", "height")}
    is_hidden = "style" in attributes and not is_lazy and _HIDDEN.search(attributes["style"])
    if is_tracking_pixel(attributes) or is_hidden or (url.startswith("http") and _TRACKER.search(url)):
        return ""
    alt = " ".join(attributes.get("alt", "").split())
    if not url or _is_emoji(alt, url):
        return html.escape(alt, quote=False)
    kept = {"src": url, "alt": alt}
    if "title" in attributes and not _is_file_name(title := " ".join(attributes["title"].split()), url):
        kept["title"] = title
    kept |= {side: attributes[side] for side in ("width", "height") if _PIXELS.fullmatch(attributes.get(side, ""))}
    return "<img" + "".join(f' {name}="{html.escape(value)}"' for name, value in kept.items() if value) + ">"


def picture_titles(cleaned: str) -> list[str]:
    """What the pictures of sanitised HTML say when pointed at, which in comics is part of the joke."""
    return [html.unescape(title) for title in dict.fromkeys(_TITLE.findall(cleaned))] if ' title="' in cleaned else []


def embed_drawings(markup: str) -> str:
    """Turn each inline SVG diagram into a picture. Icons, which have no text or size of their own, are left out."""

    def embedded(drawing: re.Match[str]) -> str:
        if not _LARGE_DRAWING.match(drawing[0]) or mathjax_drawings.NODE in drawing[0]:
            return drawing[0]
        return f'<img src="data:image/svg+xml;base64,{base64.b64encode(drawing[0].encode(errors="replace")).decode()}">'

    return _DRAWING.sub(embedded, markup)


def name_lazy_sources(markup: str) -> str:
    """Give a known name to the attribute in which some other script keeps a picture's address."""
    return _IMG.sub(lambda tag: _OTHER_LAZY_SOURCE.sub(_renamed, tag[0]), markup)


def _renamed(attribute: re.Match[str]) -> str:
    return attribute[0] if attribute[1].lower() in ATTRIBUTES else f" {_LAST_RESORTS[-1]}"


def _is_file_name(title: str, url: str) -> bool:
    """Whether a title is only the name under which the picture was uploaded."""
    is_slug = " " not in title and not title.isalpha() and len(title) > 4
    return bool(_FILE_NAME.fullmatch(title)) or (is_slug and title.lower() in url.lower())


def _is_emoji(alt: str, url: str) -> bool:
    return 0 < len(alt) <= 8 and "emoji" in url and not alt.isascii() and not any(map(str.isalpha, alt))


def _address(attributes: Mapping[str, str], base: str) -> str:
    source = attributes.get("src", "").strip()
    if attributes.keys() <= _USUAL:
        return absolute(source, base) or _embedded(source)
    lazy = _first_address(attributes, LAZY_SOURCES, base)
    plain = lazy or ("" if _PLACEHOLDER.search(source) else absolute(source, base))
    stated = attributes.get("width", "")
    if plain and not lazy and "srcset" in attributes and _PIXELS.fullmatch(stated) and int(stated) >= _WIDE_ENOUGH:
        return plain
    sets = (_best_candidate(attributes[name], base) for name in SOURCE_SETS if name in attributes)
    offered, width = next((candidate for candidate in sets if candidate[0]), ("", 0))
    is_among = "srcset" in attributes and width and f"{source} " in attributes["srcset"] and not lazy
    if offered and (width >= _WIDE_ENOUGH or is_among or not plain or (not lazy and "srcset" not in attributes)):
        return offered
    return plain or _first_address(attributes, (*_LAST_RESORTS, "src"), base) or _embedded(source)


def _first_address(attributes: Mapping[str, str], names: tuple[str, ...], base: str) -> str:
    written = (attributes[name].replace("{width}", str(_WANTED_WIDTH)) for name in names if name in attributes)
    return next(filter(None, (absolute(address, base) for address in written)), "")


def _best_candidate(source_set: str, base: str) -> tuple[str, int]:
    """The narrowest picture that fills the pane, else the widest, with its width. Without widths, the first."""
    candidates = [
        (url, int(size) if unit == "w" and size.isdigit() else 0)
        for url, size, unit in _CANDIDATE.findall(source_set)
        if not url.startswith("data:")
    ]
    url, width = min(candidates, key=lambda c: (c[1] < _WANTED_WIDTH, abs(c[1] - _WANTED_WIDTH)), default=("", 0))
    return absolute(url, base), width


def _embedded(source: str) -> str:
    if not _EMBEDDED.match(source) or _EMBEDDED_BLANK.match(source):
        return ""
    return "data:" + ("" if ";base64," in source[:60] else " ").join(source[5:].split())
