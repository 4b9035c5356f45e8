"""An article as the HTML that QTextBrowser understands. Only the sanitised body is markup; the rest is escaped."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html import escape

from PySide6.QtCore import QLocale, QUrl

from reader.messages import tr, trn
from reader.model.articles import Article
from reader.model.details import ArticleDetail, Content
from reader.model.fetching import Enclosure
from ui.article_view.links import Action, action_link, link
from ui.article_view.markup import Body, for_qt
from ui.text import dates

FEW_COPIES = 3  # listed without being asked
MOST_COPIES = 100
LARGE_ALLOWANCE = 10  # for a printout, which is laid out off the GUI thread, and for a user who chooses to wait
_DOT = " <span class=muted>·</span> "


@dataclass(frozen=True, slots=True)
class ViewOptions:
    """What the user has chosen to see of one article."""

    full_text: bool = False
    newer: bool = False  # the publisher's newer version, in place of the kept one
    open_sections: frozenset[int] = frozenset()
    copies_listed: int = FEW_COPIES
    matched_copy: int = 0  # the id of the copy that a search found
    allowance: int = 1  # multiplies the limits of size

    def with_section_toggled(self, number: int) -> "ViewOptions":
        return replace(self, open_sections=self.open_sections ^ {number})

    def with_sections_open(self, detail: ArticleDetail) -> "ViewOptions":
        return replace(self, open_sections=frozenset(range(self.html(detail).count("<details"))))

    def html(self, detail: ArticleDetail) -> str:
        return (self.newer and detail.newer_html) or (self.full_text and detail.full_html) or detail.content.html


@dataclass(frozen=True, slots=True)
class Page:
    """An article with its heading and notices, ready to be laid out."""

    html: str = ""
    feed_url: str = ""
    sources: dict[str, str] = field(default_factory=dict)  # as in Body
    has_table: bool = False


def page(detail: ArticleDetail, view: ViewOptions, with_images: bool) -> Page:
    """The page for the pane, with the links that act on the article."""
    body = for_qt(view.html(detail), detail.article.title, view.open_sections, view.allowance)
    notices = _newer_version(detail, view) + (_hidden(detail) if detail.article.hidden else _copies(detail, view))
    enclosures = list(_enclosures(detail.content, body, with_images, True))
    return _page(detail, body, notices, enclosures, offers_rest=view.allowance < LARGE_ALLOWANCE)


def printed_page(detail: ArticleDetail, view: ViewOptions, with_images: bool) -> Page:
    """The page for paper: every section open, and the article's address written out."""
    body = for_qt(
        view.html(detail), detail.article.title, view.with_sections_open(detail).open_sections, LARGE_ALLOWANCE
    )
    address = f"<p class=note>{link(detail.article.url, detail.article.url)}</p>" if detail.article.url else ""
    return _page(detail, body, address, list(_enclosures(detail.content, body, with_images, False)))


def _page(detail: ArticleDetail, body: Body, notices: str, enclosures: list[str], offers_rest: bool = False) -> Page:
    article, comments = detail.article, detail.content.comments
    date = f"\u202a{dates.long(article.time)}\u202c"  # left to right, in an article of any direction
    tags = (escape(f"#{tag}") for tag in article.tags)
    facts = [escape(article.author), date, comments and link(comments, tr("Comments")), *tags]
    nothing = "" if enclosures else f"<p class=muted>{tr('The feed sends no text for this article.')}</p>"
    parts = [
        f"<body dir={_direction(article.title)}>",
        f"<p class=feed>{escape(article.feed_title)}</p>",
        f"<p class=title>{link(article.url, article.title)}</p>",
        f"<p class=note>{' · '.join(filter(None, facts))}</p>",
        notices,
        *enclosures[:1],
        f"<div>{body.html or nothing}</div>",
        "" if body.is_whole else _cut_off(offers_rest),
        *enclosures[1:],
    ]
    return Page("".join(parts), article.feed_url, body.sources, body.has_table)


def _box(*lines: str) -> str:
    paragraphs = "".join(line if line.startswith("<p ") else f"<p>{line}</p>" for line in lines)
    return f"<table width=100%><tr><td class=box>{paragraphs}</td></tr></table>"


def _cut_off(offers_rest: bool) -> str:
    if offers_rest:
        return _box(action_link(Action.SHOW_REST, 0, tr("Show the rest of this long article")))
    return _box(tr("This article is very long; open it in the browser for the rest."))


def _newer_version(detail: ArticleDetail, view: ViewOptions) -> str:
    if not detail.newer_html:
        return ""
    if not view.newer:
        offer = action_link(Action.SWITCH_VERSION, 0, tr("Show the newer version"))
        return _box(tr("The publisher has changed this article since you kept it."), offer)
    back = action_link(Action.SWITCH_VERSION, 0, tr("Back to the kept version"))
    take = action_link(Action.TAKE_NEWER, detail.article.id, tr("Keep this version instead"))
    return _box(tr("This is the publisher’s newer version."), back + _DOT + take)


def _corrections(copy: Article) -> str:
    choices = {Action.NOT_DUPLICATE: tr("Not a duplicate"), Action.SHOW_INSTEAD: tr("Show this one instead")}
    return _DOT.join(action_link(action, copy.id, text.replace(" ", "\xa0")) for action, text in choices.items())


def _hidden(detail: ArticleDetail) -> str:
    if not detail.original_id:
        return _box(tr("A filter hides this article."))
    back = action_link(Action.SHOW_ARTICLE, detail.original_id, tr("Back to the original"))
    return _box(tr("This article is hidden as a duplicate."), back + _DOT + _corrections(detail.article))


def _copies(detail: ArticleDetail, view: ViewOptions) -> str:
    copies = sorted(detail.copies, key=lambda copy: (copy.id != view.matched_copy, copy.feed_title.casefold()))
    if not copies:
        return ""
    heading = f"<b>{trn('{n} copy filtered', '{n} copies filtered', len(copies))}</b>"
    if len(copies) > view.copies_listed < MOST_COPIES:
        heading += _DOT + action_link(Action.LIST_COPIES, MOST_COPIES, tr("Show all"))
    lines = [_copy(copy, copy.id == view.matched_copy) for copy in copies[: view.copies_listed]]
    if len(copies) > view.copies_listed == MOST_COPIES:
        lines.append(trn("and {n} more in the log", "and {n} more in the log", len(copies) - MOST_COPIES))
    return _box(heading, *lines)


def _copy(copy: Article, is_match: bool) -> str:
    match = f"<span class=mark>\xa0{tr('Matches the search')}\xa0</span> " if is_match else ""
    return (
        f"<p class=copy>{match}{action_link(Action.SHOW_ARTICLE, copy.id, copy.title)}</p>"
        f"<p class=corrections><span class=muted>{escape(copy.feed_title)}</span>{_DOT}{_corrections(copy)}</p>"
    )


def _enclosures(content: Content, body: Body, with_images: bool, with_downloads: bool) -> Iterator[str]:
    has_pictures = '<img src="http' in body.html
    for number, enclosure in enumerate(content.enclosures):
        if enclosure.type.startswith("image") and with_images:
            is_repeat = escape(enclosure.url) in body.html or (has_pictures and _is_only_picture(enclosure, content))
            if not is_repeat:
                yield f'<p><img src="{escape(enclosure.url)}" alt="{escape(enclosure.title)}"></p>'
            continue
        thumbnail = f'<p><a href="{escape(enclosure.url)}"><img src="{escape(enclosure.thumbnail)}"></a></p>'
        download = _DOT + action_link(Action.DOWNLOAD, number, tr("Download"))
        box = _box(_attachment(enclosure) + (download if with_downloads and is_file(enclosure) else ""))
        yield thumbnail + box if enclosure.thumbnail and with_images else box


def _is_only_picture(enclosure: Enclosure, content: Content) -> bool:
    """Whether no other picture is attached. A single one is usually the text's own at another address."""
    return all(each == enclosure for each in content.enclosures if each.type.startswith("image"))


def _attachment(enclosure: Enclosure) -> str:
    verbs = {"audio": tr("Play audio"), "video": tr("Play video"), "image": tr("Open image")}
    verb = verbs.get(enclosure.type.partition("/")[0], tr("Open attachment"))
    size = QLocale().formattedDataSize(min(enclosure.size, 1 << 50), 1, QLocale.DataSizeFormat.DataSizeSIFormat)
    facts = ["", enclosure.title or QUrl(enclosure.url).host(), *([size] if enclosure.size > 0 else [])]
    return f"<b>{link(enclosure.url, verb)}</b><span class=muted>{escape(' · '.join(facts))}</span>"


def is_file(enclosure: Enclosure) -> bool:
    """Whether it can be downloaded, unlike the page of an embedded player."""
    url = QUrl(enclosure.url)
    is_page = enclosure.type in ("text/html", "application/x-shockwave-flash")
    return url.scheme() in ("http", "https") and not is_page and ("/" in enclosure.type or "." in url.fileName())


def _direction(text: str) -> str:
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return "ltr" if next(strong, "L") == "L" else "rtl"
