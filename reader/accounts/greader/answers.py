"""Reading the JSON that a server answers with. Whatever is not in the expected form raises ValueError."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from reader.content.fingerprints import fingerprint_of, link_hash
from reader.content.formats.items import build_item, whole_number
from reader.content.formats.titles import one_line, title_from_text
from reader.model.accounts import RemoteFeed
from reader.model.fetching import Enclosure, Entry
from reader.web.addresses import absolute, split_credentials, without_login_of

Record = dict[str, Any]

LONG_ID = "tag:google.com,2005:reader/item/"
CLAIM_LABEL = "user/-/label/Kept by Winnow"

_HEX_ID = re.compile("[0-9a-f]{16,32}")
_DECIMAL_DIGITS = 20  # of 64 bits, with a sign
_CONTROLS = bytes(code for code in range(32) if chr(code) not in "\t\n\r")
_STATE = re.compile(r"user/[^/]+/state/com\.google/(.*)")
_FRESHRSS_STAND_INS = str.maketrans("＆＜＞", "&<>")


class RemoteItem(NamedTuple):
    """An article as the server has it."""

    remote_id: str
    remote_feed_id: str
    read: bool
    starred: bool
    entry: Entry | None  # None if only its state was asked for
    changed_at: int = 0  # on Miniflux, the second in which a mark last changed, if that was after its arrival
    has_claim_label: bool = False


def item_id(given: str) -> str:
    """The hex digits of an id in any form: long, decimal, negative, or 24 hex digits as The Old Reader has them."""
    if len(given) <= _DECIMAL_DIGITS:
        return f"{int(given) & 0xFFFF_FFFF_FFFF_FFFF:016x}"
    digits = given.removeprefix(LONG_ID).lower().zfill(16)
    if not _HEX_ID.fullmatch(digits):
        raise ValueError("not an item id")
    return digits


def read_ids(answer: bytes) -> tuple[list[str], str]:
    """One page of a listing, and the continuation that asks for the next."""
    page, references = _listed(answer, "itemRefs")
    return [item_id(str(reference.get("id"))) for reference in references], _string(page, "continuation")


def read_feeds(answer: bytes, restore_signs: bool) -> list[RemoteFeed]:
    feeds = []
    for record in _listed(answer, "subscriptions")[1]:
        if not (remote_id := _string(record, "id")):
            raise ValueError("a subscription without an id")
        url = _address(_string(record, "url") or remote_id.removeprefix("feed/"))
        folders = [_folder_name(category) for category in _records(record, "categories")]
        title = _title(without_login_of(record, record), restore_signs)
        feeds.append(RemoteFeed(remote_id, url, title, _address(_string(record, "htmlUrl")), next(iter(folders), "")))
    return feeds


def read_folders(answer: bytes) -> list[str]:
    tags = _listed(answer, "tags")[1]
    return [_folder_name(tag) for tag in tags if "/label/" in _string(tag, "id") and tag.get("type") != "tag"]


def read_added_feed(answer: bytes) -> str:
    """The id of the feed that quickadd subscribed to, or an empty string."""
    result = _object(answer)
    remote_id = _string(result, "streamId") if result.get("numResults") else ""
    return f"feed/{remote_id}" if remote_id.isdecimal() else remote_id  # older FreshRSS gives the bare number


def read_refusal(answer: bytes) -> str:
    """The server's own words for why it refused, if it gave any."""
    try:
        refusal = _object(answer)
    except ValueError:
        return ""
    return one_line(_string(refusal, "error_message") or _string(refusal, "error"))[:200]


def read_items(answer: bytes, with_text: Collection[str], restore_signs: bool) -> list[RemoteItem]:
    """The items of a contents answer. Cleaning their text is most of the work, so it is done only where wanted."""
    items = []
    for record in _listed(answer, "items")[1]:
        remote_id, origin = item_id(_string(record, "id")), _first(record, "origin")
        categories = record.get("categories")
        if not isinstance(categories, list):
            raise ValueError("an item without its state")
        states = {match[1] for category in categories if (match := _STATE.fullmatch(str(category)))}
        entry = _entry(without_login_of(origin, record), restore_signs) if remote_id in with_text else None
        item = RemoteItem(
            remote_id,
            _string(origin, "streamId"),
            read="read" in states,
            starred="starred" in states,
            entry=entry,
            changed_at=_changed_at(record),
            has_claim_label=CLAIM_LABEL in categories,
        )
        items.append(item)
    return items


def _changed_at(record: Record) -> int:
    changed, arrived_ms = (whole_number(_string(record, name)) for name in ("updated", "crawlTimeMsec"))
    return changed if changed > arrived_ms // 1000 else 0


def _entry(record: Record, restore_signs: bool) -> Entry:
    site_url = _string(_first(record, "origin"), "htmlUrl")
    url = absolute(_string(_first(record, "canonical"), "href") or _string(_first(record, "alternate"), "href"))
    author = _string(record, "author")
    item = build_item(
        title=_title(record, restore_signs),
        url=url,
        dates=(),
        authors=[author.translate(_FRESHRSS_STAND_INS) if restore_signs else author],
        html=_string(_first(record, "content"), "content") or _string(_first(record, "summary"), "content"),
        base=url or absolute(site_url),
        categories=(_text(name) for name in record["categories"] if not str(name).startswith("user/")),
        enclosures=_enclosures(record),
    )._replace(published=whole_number(_string(record, "published")) or None)
    home = link_hash(site_url)
    fingerprint = fingerprint_of("", item, {home})
    return Entry(fingerprint, item, fingerprint.link not in (0, home))


def _enclosures(record: Record) -> Iterator[Enclosure]:
    for enclosure in _records(record, "enclosure"):
        url = absolute(_string(enclosure, "href") or _string(enclosure, "url"))
        yield Enclosure(url, _string(enclosure, "type"), whole_number(_string(enclosure, "length")))


def _title(record: Record, restore_signs: bool) -> str:
    title = _string(record, "title")
    return title_from_text(title.translate(_FRESHRSS_STAND_INS) if restore_signs else title)


def _address(given: str) -> str:
    """A server may list a feed with its password, which must not reach the library."""
    return split_credentials(absolute(given))[0]


def _folder_name(category: Record) -> str:
    return _string(category, "id").partition("/label/")[2] or _string(category, "label")


def _object(answer: bytes) -> Record:
    try:
        parsed = json.loads(answer.decode(errors="replace"), strict=False)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    if not isinstance(parsed, dict):  # Miniflux answers an endpoint that it lacks with []
        raise ValueError("not an object")
    return parsed


def _listed(answer: bytes, name: str) -> tuple[Record, list[Record]]:
    """An answer and the list in it. Without that list it is no answer, which is not the same as an empty one."""
    parsed = _object(answer)
    members = parsed.get(name, "missing")
    if members is None:
        return parsed, []
    if not isinstance(members, list) or not all(isinstance(member, dict) for member in members):
        raise ValueError(f"no list of {name}")
    return parsed, members


def _text(value: object) -> str:
    """Without control characters and halves of surrogate pairs. On bytes this is far quicker than a pattern."""
    if not isinstance(value, (str, int)):
        return ""
    return str(value).encode(errors="ignore").translate(None, _CONTROLS).decode()


def _string(record: Record, name: str) -> str:
    return _text(record.get(name))


def _records(record: Record, name: str) -> list[Record]:
    value = record.get(name)
    return [member for member in (value if isinstance(value, list) else [value]) if isinstance(member, dict)]


def _first(record: Record, name: str) -> Record:
    return next(iter(_records(record, name)), {})
