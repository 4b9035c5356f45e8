"""An article as the HTML that QTextBrowser understands. Only the sanitised body is markup; the rest is escaped."""

import re
import unicodedata
from html import escape

from PySide6.QtCore import QLocale
from PySide6.QtGui import QFontDatabase

from reader.messages import tr, trn
from reader.model.articles import Article, Story
from reader.model.fetching import Enclosure
from ui import dates
from ui.style.theme import style_sheet

ARTICLE_SCHEME = "article"
# Parsing and layout run on the GUI thread.
MAX_SHOWN_CHARACTERS = 300_000
COPIES_SHOWN = 30
# Qt draws borders and padding on table cells only, and nested tables lay out slowly.
_BOXED_DEPTH = 2
_BOXED = {"blockquote": "quote", "pre": "code"}
_RENAMED = {
    "figure": "div",
    "figcaption": "p",
    "summary": "p",
    "details": "div",
    "del": "s",
    "ins": "u",
    "mark": "span",
}
_TAG = re.compile(rf"<(/?)({'|'.join([*_BOXED, *_RENAMED])})(?=[\s>])([^>]*)>")


def article_style(size: int) -> str:
    lengths = {
        "leading": 1.6,
        "gap": 0.9,
        "small_gap": 0.4,
        "small": 0.86,
        "small_leading": 1.4,
        "title": 1.7,
        "title_leading": 2.1,
    }
    monospace = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    return style_sheet("article.css", monospace=monospace, **{name: round(size * em) for name, em in lengths.items()})


def _for_qt(html: str) -> str:
    depth = 0

    def translate(tag: re.Match[str]) -> str:
        nonlocal depth
        closing, name, attributes = tag.groups()
        if name in _RENAMED:
            style = " class=note" if name == "figcaption" and not closing else ""
            return f"<{closing}{_RENAMED[name]}{style}{attributes}>"
        depth += -1 if closing else 1
        if depth + bool(closing) > _BOXED_DEPTH:
            return tag[0]
        inner = tag[0] if name == "pre" else ""
        return f"{inner}</td></tr></table>" if closing else f"<table width=100%><tr><td class={_BOXED[name]}>{inner}"

    # A quote's last paragraph needs no gap below it.
    html = re.sub(r"<p>((?:[^<]|<(?!/?p>|/?blockquote))*+)</p>\s*(?=</blockquote>)", r"<div>\1</div>", html)
    return _TAG.sub(translate, html)


def _link(url: str, text: str) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if url else escape(text)


def _box(*lines: str) -> str:
    return f"<table width=100%><tr><td class=box>{''.join(f'<p>{line}</p>' for line in lines)}</td></tr></table>"


def _copies(copies: tuple[Article, ...]) -> str:
    lines = [
        f"{_link(f'{ARTICLE_SCHEME}:{copy.id}', copy.feed_title)} <span class=muted>· {escape(copy.title)}</span>"
        for copy in sorted(copies, key=lambda copy: copy.feed_title.casefold())[:COPIES_SHOWN]
    ]
    if len(copies) > COPIES_SHOWN:
        lines.append(trn("and {n} more in the log", "and {n} more in the log", len(copies) - COPIES_SHOWN))
    return _box(f"<b>{trn('{n} copy filtered', '{n} copies filtered', len(copies))}</b>", *lines) if copies else ""


def _enclosure(enclosure: Enclosure, body: str, with_images: bool) -> str:
    kind = enclosure.type.partition("/")[0]
    if kind == "image" and with_images:
        shown = "<img" in body  # usually the same picture at another address
        return "" if shown else f'<p><img src="{escape(enclosure.url)}"></p>'
    action = {"audio": tr("Play audio"), "video": tr("Play video"), "image": tr("Open image")}.get(
        kind, tr("Open attachment")
    )
    size = QLocale().formattedDataSize(min(enclosure.size, 1 << 50), 1, QLocale.DataSizeFormat.DataSizeSIFormat)
    name = enclosure.title or enclosure.url.split("/")[2]
    details = " · ".join(["", name, *([size] if enclosure.size > 0 else [])])
    picture = f'<p><a href="{escape(enclosure.url)}"><img src="{escape(enclosure.thumbnail)}"></a></p>'
    link = f"<b>{_link(enclosure.url, action)}</b><span class=muted>{escape(details)}</span>"
    return (picture if enclosure.thumbnail and with_images else "") + _box(link)


def _direction(text: str) -> str:
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return "ltr" if next(strong, "L") == "L" else "rtl"


def page(story: Story, full_text: bool, with_images: bool, way_back: int | None) -> str:
    """`way_back` is the original from which the user opened this copy."""
    article = story.article
    body = (full_text and story.full_html) or story.html
    if len(body) > MAX_SHOWN_CHARACTERS:
        rest = tr("This article is very long; open it in the browser for the rest.")
        whole_tags = re.sub(r"<[^>]*$", "", body[:MAX_SHOWN_CHARACTERS])
        body = f"{whole_tags}…<p class=note>{rest}</p>"
    enclosures = [shown for each in story.enclosures if (shown := _enclosure(each, body, with_images))]
    if not body and not enclosures:
        body = f"<p class=muted>{tr('The feed sends no text for this article.')}</p>"
    if not with_images:
        body = re.sub(r"<img\b[^>]*>", "", body)
    date = f"\u202a{dates.long(article.time)}\u202c"  # left to right, in an article of any direction
    facts = [escape(article.author), date, *(escape(f"#{tag}") for tag in article.tags)]
    back = _link(f"{ARTICLE_SCHEME}:{way_back}", tr("Back to the original")) if way_back else ""
    return "".join(
        [
            f"<body dir={_direction(article.title)}>",
            f"<p class=feed>{escape(article.feed_title)}</p>",
            f"<p class=title>{_link(article.url, article.title)}</p>",
            f"<p class=note>{' · '.join(filter(None, facts))}</p>",
            _box(f"{tr('A filter hides this article.')} {back}") if article.hidden else _copies(story.copies),
            *enclosures[:1],
            f"<div>{_for_qt(body)}</div>",
            *enclosures[1:],
        ]
    )
