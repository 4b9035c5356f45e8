"""Starred and tagged articles in Google Reader's JSON, of which Inoreader, Feedly and FreshRSS write dialects.

A file is one stream: an `id` that says which, and its `items`. An item's `categories` hold its states and labels, as
`user/1/state/com.google/starred` and `user/1/label/NAME`. Feedly has `tags` instead, and counts time in milliseconds.
"""

import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from reader.content.dates import read_date
from reader.content.formats.items import build_item, whole_number
from reader.content.formats.titles import one_line, title_from_text
from reader.content.sanitize import html_from_text, sanitize
from reader.messages import Message, WinnowError
from reader.model.fetching import Enclosure, Item
from reader.model.kept import KeptArticle, NoArticlesError
from reader.model.subscriptions import Subscription
from reader.web.addresses import absolute, split_credentials, without_login_of

Record = dict[str, Any]

_OWN_STREAM = "user/-/state/org.winnow/kept"
_UNKNOWN_FEED = "https://unknown.invalid/"
_STATE = "user/-/state/com.google/"
_USER_STREAM = re.compile(r"(?:user|enterprise)/[^/]*/(state/[^/]+|label|tag)/(.+)", re.S)
_ARTICLE_KEYS = {"origin", "originId", "alternate", "canonical", "canonicalUrl", "content", "categories"}
_DATE_KEYS = ("published", "updated", "crawled", "crawlTimeMsec", "timestampUsec")
_NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_SECONDS_UP_TO = 10**11  # a larger time counts milliseconds or microseconds


def read_kept(data: bytes) -> tuple[list[KeptArticle], list[Message]]:
    """The starred and tagged articles of a file, and what had to be skipped."""
    document = _parsed(data)
    stream = document if isinstance(document, dict) else {"items": document}
    if "winnow" in stream:
        raise NoArticlesError(Message("The file holds filters and rules; import it as those."))
    items = _list(stream, "items")
    kept, skipped = [], []
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict) or not item.keys() & _ARTICLE_KEYS:
            skipped.append(Message("Item {number} is not an article.", number=number))
        elif article := _kept_article(without_login_of(item.get("origin"), item), _string(stream, "id")):
            if article.item.title or article.item.url or article.item.html:
                kept.append(article)
            else:
                skipped.append(Message("Item {number} has no title, link or text.", number=number))
    if not kept and not (_string(stream, "id") == _OWN_STREAM and not items):
        raise NoArticlesError(Message("The file holds no starred or tagged articles."))
    return kept, skipped


def _parsed(data: bytes) -> object:
    try:
        return json.loads(data, strict=False, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        message = Message("Line {line} of the file is not valid JSON: {cause}.", line=error.lineno, cause=error.msg)
        raise WinnowError(message) from error
    except UnicodeError as error:
        raise WinnowError(Message("The file is not UTF-8 text; save it again as UTF-8.")) from error
    except RecursionError as error:
        raise WinnowError(Message("The file is nested too deeply to be a list of articles.")) from error


def _string(record: Record, *names: str) -> str:
    """The first of these fields that holds a text."""
    texts = (_NOT_TEXT.sub("", value).strip() for value in map(record.get, names) if isinstance(value, str))
    return next(filter(None, texts), "")


def _number(record: Record, name: str) -> int:
    return whole_number(_string(record, name).partition(".")[0])


def _list(record: Record, name: str) -> list[Any]:
    value = record.get(name)
    return value if isinstance(value, list) else [] if value is None else [value]


def _records(record: Record, name: str) -> list[Record]:
    return [member for member in _list(record, name) if isinstance(member, dict)]


def _inner(record: Record, name: str, *keys: str) -> str:
    """A text that is given as `{"name": {"key": text}}`, as a list of those, or as `{"name": text}`."""
    return next(filter(None, (_string(each, *keys) for each in _records(record, name))), _string(record, name))


def _states_and_labels(streams: Iterable[tuple[str, str]]) -> tuple[set[str], list[str]]:
    """The states and the labels that some streams stand for, each given by its id and perhaps a name."""
    states, labels = set(), []
    for id, name in streams:
        if named := _USER_STREAM.fullmatch(id):
            if named[1].startswith("state") or (named[1] == "tag" and named[2].startswith("global.")):
                states.add("starred" if named[2] == "global.saved" else named[2])
            else:
                labels.append(one_line(name or named[2]))
    return states, [label for label in dict.fromkeys(labels) if label]


def _kept_article(item: Record, stream_id: str) -> KeptArticle | None:
    """The article that an item stands for. None if it is neither starred nor tagged."""
    categories = [_NOT_TEXT.sub("", each).strip() for each in _list(item, "categories") if isinstance(each, str)]
    feedly_tags = [(_string(tag, "id"), _string(tag, "label")) for tag in _records(item, "tags")]
    states, labels = _states_and_labels([*((category, "") for category in categories), *feedly_tags])
    starred = _is_starred(states, labels, stream_id)
    tags, tags_or_folders = _tags(labels, stream_id)
    if not (starred or tags):
        return None
    content, full_html = _item(item, categories)
    feed, read, guid = _feed(item, content.url), _is_read(item, states), _guid(item, stream_id)
    return KeptArticle(feed, content, starred, read, tags, guid, full_html, tags_or_folders)


def _is_starred(states: set[str], labels: list[str], stream_id: str) -> bool:
    is_in_starred = "starred" in _states_and_labels([(stream_id, "")])[0]
    if not stream_id or (is_in_starred and "org.freshrss" in stream_id):
        # A bare list may hold articles that are only labelled, as does FreshRSS's file, which once had no states.
        return "starred" in states or not labels
    return is_in_starred or "starred" in states


def _tags(labels: list[str], stream_id: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The labels that are surely tags, and those that may only be the folders of the article's feed."""
    of_stream = tuple(_states_and_labels([(stream_id, "")])[1])
    if "/state/com.google/" in stream_id or "/label/" in stream_id or stream_id.startswith("feed/"):
        return of_stream, tuple(label for label in labels if label not in of_stream)
    return tuple(labels) or of_stream, ()


def _is_read(item: Record, states: set[str]) -> bool:
    if item.get("isReadStateLocked") is True:  # how Google Reader marked what was older than a month
        return True
    return not (item.get("unread") is True or "unread" in states or ("reading-list" in states and "read" not in states))


def _guid(item: Record, stream_id: str) -> str:
    """The publisher's id, which older versions of FreshRSS gave as the item's own."""
    own_id = _string(item, "id")
    is_publishers = "org.freshrss" in stream_id and not own_id.startswith("tag:google.com")
    return _string(item, "guid", "originId") or (own_id if is_publishers else "")


def _address(written: str, base: str = "") -> str:
    return split_credentials(absolute(written, base))[0]


def _feed(item: Record, link: str) -> Subscription:
    origin = next(iter(_records(item, "origin")), {})
    url = _address(_string(origin, "feedUrl")) or _address(_string(origin, "streamId").removeprefix("feed/"))
    site_url = _address(_string(origin, "htmlUrl"))
    url = url or site_url or _address("/", link) or _UNKNOWN_FEED
    return Subscription(url, title_from_text(_string(origin, "title")), site_url)


def _link(item: Record) -> str:
    """The link as the feed gives it, by which a refresh recognises the article, unless that is a closed redirector."""
    written = (
        _inner(item, "alternate", "href"),
        _inner(item, "canonical", "href"),
        _string(item, "canonicalUrl", "url"),
    )
    links = [link for link in map(absolute, written) if link] or [absolute(_string(item, "originId"))]
    return next((link for link in links if "//feedproxy.google.com/" not in link), links[0])


def _time(written: str) -> int | None:
    number = written.partition(".")[0]
    if not (number.isascii() and number.removeprefix("-").isdecimal() and len(number) < 20):
        return read_date(written)
    time = int(number)
    while abs(time) > _SECONDS_UP_TO:
        time //= 1000
    return time if time > 0 else None


def _item(item: Record, categories: list[str]) -> tuple[Item, str]:
    """An article's content, and the text of its web page if the file has both."""
    url, full_html = _link(item), _string(item, "fullContent")
    markup = _inner(item, "content", "content") or _inner(item, "summary", "content")
    keywords = [each for each in _list(item, "keywords") if isinstance(each, str)]
    content = build_item(
        title=title_from_text(_string(item, "title")),
        url=url,
        dates=(),
        authors=[_string(item, "author")],
        html=_with_notes(markup or full_html, item),
        base=url,
        categories=[_NOT_TEXT.sub("", each) for each in categories + keywords if not _USER_STREAM.fullmatch(each)],
        enclosures=_enclosures(item, url),
    )
    content = content._replace(
        published=next(filter(None, (_time(_string(item, key)) for key in _DATE_KEYS)), None),
        comments=absolute(_inner(item, "replies", "href")),
        image=absolute(_inner(item, "visual", "url")) or content.image,
        duration=_number(item, "duration"),
    )
    return content, sanitize(full_html, url).html if markup and full_html else ""


def _with_notes(markup: str, item: Record) -> str:
    """The text, and after it the passages that the user highlighted and the notes that they wrote."""
    notes = ""
    for annotation in _records(item, "annotations"):
        passage = _string(annotation, "text") or _inner(annotation, "highlight", "text")
        note = _string(annotation, "note", "comment", "content")
        notes += f"<blockquote>{html_from_text(passage)}</blockquote>" if passage else ""
        notes += html_from_text(f"✎ {note}") if note else ""
    return f"<div>{sanitize(markup, _link(item)).html}</div><hr>{notes}" if notes else markup


def _enclosures(item: Record, base: str) -> Iterator[Enclosure]:
    for each in _records(item, "enclosure"):
        url, thumbnail = (absolute(_string(each, key), base) for key in ("href", "thumbnail"))
        yield Enclosure(url, _string(each, "type"), _number(each, "length"), _string(each, "title"), thumbnail)


def write_kept(articles: Iterable[KeptArticle]) -> bytes:
    """A file that `read_kept` reads back, with an article on each line."""
    lines = b",\n".join(json.dumps(_record(article), ensure_ascii=False).encode() for article in articles)
    return b'{"id": "%s", "title": "Winnow", "items": [\n%s\n]}\n' % (_OWN_STREAM.encode(), lines)


def _record(article: KeptArticle) -> Record:
    item, feed = article.item, article.feed
    states = ["read" if article.read else "unread", *(["starred"] if article.starred else [])]
    record = {
        "title": _escaped(item.title),
        "author": _escaped(item.author),
        "published": item.published,
        "alternate": item.url and [{"href": item.url, "type": "text/html"}],
        "categories": [
            *(_STATE + state for state in states),
            *(f"user/-/label/{tag}" for tag in article.tags),
            *(_escaped(category) for category in item.categories if not _USER_STREAM.fullmatch(category)),
        ],
        "content": {"content": item.html},
        "fullContent": article.full_html,
        "enclosure": [
            _given(href=each.url, type=each.type, length=each.size, title=each.title, thumbnail=each.thumbnail)
            for each in item.enclosures
        ],
        "replies": item.comments and [{"href": item.comments, "type": "text/html"}],
        "visual": item.image and {"url": item.image},
        "duration": item.duration,
        "origin": _given(
            streamId=f"feed/{feed.url}",
            feedUrl=feed.url,
            title=_escaped(feed.title),
            htmlUrl=_address(feed.site_url),
        ),
    }
    return _given(**record)


def _escaped(text: str) -> str:
    """A title or name as HTML, which they are in this format."""
    return html.escape(text, quote=False)


def _given(**values: object) -> Record:
    return {name: value for name, value in values.items() if value}
