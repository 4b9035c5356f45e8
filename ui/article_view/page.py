"""An article as the HTML that QTextBrowser understands. Only the sanitised body is markup; the rest is escaped."""

import re
import unicodedata
from html import escape

from PySide6.QtCore import QLocale
from PySide6.QtGui import QFontDatabase

from reader.messages import tr, trn
from reader.model.articles import Article, ArticleDetail
from reader.model.fetching import Enclosure
from ui.article_view.markup import affordable, for_qt
from ui.style.theme import style_sheet
from ui.text import dates

ARTICLE_SCHEME = "article"
COPIES_SHOWN = 30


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


def page(detail: ArticleDetail, full_text: bool, with_images: bool, way_back: int | None) -> str:
    """`way_back` is the original from which the user opened this copy."""
    article = detail.article
    body, is_whole = affordable((full_text and detail.full_html) or detail.html)
    rest = "" if is_whole else tr("This article is very long; open it in the browser for the rest.")
    enclosures = [shown for each in detail.enclosures if (shown := _enclosure(each, body, with_images))]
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
            _box(f"{tr('A filter hides this article.')} {back}") if article.hidden else _copies(detail.copies),
            rest and _box(rest),
            *enclosures[:1],
            f"<div>{for_qt(body)}</div>",
            *enclosures[1:],
        ]
    )
