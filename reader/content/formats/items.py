"""Making a clean Item from what any format gives."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, islice

from reader.content.dates import read_date
from reader.content.embeds import kind_of_file
from reader.content.entities import decode_entities
from reader.content.lead_picture import lead_picture
from reader.content.sanitize import sanitize
from reader.model.fetching import Enclosure, Item
from reader.web import limits

_EMPHASIS = re.compile(r"<(a|b|i|u|em|strong|span|cite|code|sub|sup|font)(?: [^<>]*)?>(?! )([^<>]+)(?<! )</\1>", re.I)
_WHITE_SPACE = re.compile("[ \t\n\r\x85\u2028\u2029]+")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufeff]")
_NUMBER = re.compile("[0-9]{1,15}")


def whole_number(text: str) -> int:
    return int(text) if _NUMBER.fullmatch(text) else 0


def one_line(text: str) -> str:
    if not text.isprintable() or "  " in text:
        text = _WHITE_SPACE.sub(" ", _CONTROLS.sub("", text))
    return unicodedata.normalize("NFC", text).strip()[: limits.TITLE_LENGTH].rstrip()


def title_from_text(text: str) -> str:
    """A title that is text by its format's rules. Publishers still escape it twice and emphasise words in it."""
    text = text[: 10 * limits.TITLE_LENGTH]
    if "</" in text:
        text = _EMPHASIS.sub(r"\2", text)
    return one_line(decode_entities(text))


def build_item(
    *,
    title: str,
    url: str,
    dates: Iterable[str],
    authors: Iterable[str],
    html: str,
    base: str,
    categories: Iterable[str],
    enclosures: Iterable[Enclosure],
) -> Item:
    """`dates` are in order of preference, and `base` is what relative addresses in `html` start from."""
    body = sanitize(html, base)
    attached: dict[str, Enclosure] = {}
    for enclosure in islice(chain(enclosures, body.embeds), limits.ATTACHMENTS):
        if enclosure.url and enclosure.url not in attached:
            kind = one_line(enclosure.type).lower() or kind_of_file(enclosure.url)
            attached[enclosure.url] = enclosure._replace(type=kind, title=one_line(enclosure.title))
    return Item(
        title=title,
        url=url,
        published=next(filter(None, map(read_date, dates)), None),
        author=", ".join(_distinct_lines(authors))[: limits.TITLE_LENGTH],
        html=body.html,
        text=body.text,
        categories=_distinct_lines(categories)[: limits.CATEGORIES],
        enclosures=tuple(attached.values()),
        image=lead_picture(body.html, tuple(attached.values())),
    )


def _distinct_lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(title_from_text, texts))))
