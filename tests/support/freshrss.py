"""A stand-in for FreshRSS's Google Reader API, with the ways in which it differs from Miniflux's."""

import json
import threading
import time
from calendar import timegm
from dataclasses import dataclass
from itertools import count
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import feedparser

from tests.support.miniflux import PASSWORD
from tests.support.server import Server

API = "/p/api/greader.php"
DEFAULT_FOLDER = "Uncategorized"
LABEL = "user/-/label/"
STATE = "user/-/state/com.google/"
MOST_FIELDS = 1000  # PHP's max_input_vars; only the ids are read past it
SIGNS = str.maketrans("&<>", "＆＜＞")


@dataclass
class Feed:
    url: str
    title: str
    site: str
    folder: str


@dataclass
class Item:
    feed: int
    guid: str
    title: str
    link: str
    published: int
    html: str
    read: bool = False
    starred: bool = False
    labels: frozenset = frozenset()


class FreshRss(Server):
    def __init__(self):
        super().__init__()
        self.routes = self
        self.lock = threading.RLock()
        self.password = PASSWORD
        self.token = "reader/1"
        self.is_api_on = True
        self.feeds, self.items, self.folders = {}, {}, {DEFAULT_FOLDER}
        self._feed_ids, self._item_ids = count(1), count(1_700_000_000_000_000)

    def subscribe(self, url, folder=DEFAULT_FOLDER):
        channel = self._read(url).feed
        self.feeds[id := next(self._feed_ids)] = Feed(url, channel.title, channel.link, folder)
        self.folders.add(folder)
        self.fetch(id)
        return id

    def fetch(self, feed_id):
        """An item that was purged returns, under a new id."""
        held = {item.guid: item for item in self.items.values() if item.feed == feed_id}
        for entry in reversed(self._read(self.feeds[feed_id].url).entries):
            published = timegm(entry.published_parsed) if "published" in entry else int(time.time())
            if entry.id in held:
                held[entry.id].title, held[entry.id].html = entry.title, entry.summary
            else:
                new = Item(feed_id, entry.id, entry.title, entry.get("link", ""), published, entry.summary)
                self.items[next(self._item_ids)] = new

    def unsubscribe(self, feed_id):
        del self.feeds[feed_id]
        self.items = {id: item for id, item in self.items.items() if item.feed != feed_id}

    def move_folder(self, old, new):
        self.folders = self.folders - {old} | {new, DEFAULT_FOLDER}
        for feed in self.feeds.values():
            feed.folder = new if feed.folder == old else feed.folder

    @staticmethod
    def _read(url):
        with urlopen(url) as answer:
            return feedparser.parse(answer.read())

    def get(self, path, not_found):
        """The handler of a path, in place of a table of routes."""
        if path.startswith(API):
            return self._serve
        return (lambda handler: handler.answer(b"<html>Log in</html>")) if path.startswith("/p/i/") else not_found

    def _serve(self, handler):
        address = urlsplit(handler.path)
        name = address.path.removeprefix(API).removeprefix("/reader/api/0/")
        posted = parse_qsl(handler.body.decode())
        fields = dict(parse_qsl(address.query) + posted[:MOST_FIELDS])  # of a repeated field, the last counts
        if not self.is_api_on:
            return handler.answer(b"Service Unavailable!", 503)
        if name == "/accounts/ClientLogin" and (fields["Email"], fields["Passwd"]) == ("reader", self.password):
            return handler.answer(f"SID={self.token}\nLSID=null\nAuth={self.token}\n".encode())
        has_edit_token = handler.command == "GET" or fields.get("T") == "Z" * 57
        if handler.headers["Authorization"] != f"GoogleLogin auth={self.token}" or not has_edit_token:
            return handler.answer(b"Unauthorized!", 401)
        ids = [int(value.rpartition("/")[2], 16) for field, value in posted if field == "i"]
        try:
            with self.lock:
                answer = self._answer(name, fields, {id: self.items[id] for id in ids if id in self.items})
        except KeyError:
            return handler.answer(b"Bad Request!", 400)
        return handler.answer((answer if isinstance(answer, str) else json.dumps(answer)).encode())

    def _answer(self, name, fields, items):
        match name:
            case "token":
                return "Z" * 57 + "\n"
            case "subscription/list":
                return {"subscriptions": [_feed_record(id, feed) for id, feed in self.feeds.items()]}
            case "tag/list":
                labels = {label for item in self.items.values() for label in item.labels}
                kinds = {LABEL + folder: "folder" for folder in self.folders} | dict.fromkeys(labels, "tag")
                return {"tags": [{"id": f"{STATE}starred"}, *({"id": id, "type": kind} for id, kind in kinds.items())]}
            case "stream/items/ids":
                return self._ids(fields)
            case "stream/items/contents":
                return {"items": [_item_record(id, item, self.feeds[item.feed]) for id, item in items.items()]}
            case "subscription/quickadd":
                return self._quickadd(fields["quickadd"])
            case "edit-tag" if fields.get("a", "").startswith(LABEL):
                for item in items.values():
                    item.labels |= {fields["a"]}
            case "edit-tag":
                for action in {"a", "r"} & fields.keys():
                    for item in items.values():
                        setattr(item, fields[action].removeprefix(STATE), action == "a")
            case "subscription/edit":
                self._edit(int(fields["s"].removeprefix("feed/")), fields)
            case "rename-tag" | "disable-tag":
                self.move_folder(
                    fields["s"].removeprefix(LABEL), fields.get("dest", DEFAULT_FOLDER).removeprefix(LABEL)
                )
            case _:
                raise KeyError(name)
        return "OK"

    def _ids(self, fields):
        """Asked for the read items, it lists all."""
        ids = [
            id
            for id, item in reversed(self.items.items())
            if (item.starred or fields["s"] != f"{STATE}starred") and not (item.read and "xt" in fields)
            if id < int(fields.get("c", 2**63))
        ]
        page = ids[: int(fields.get("n", 20))]
        more = {"continuation": str(page[-1])} if len(page) < len(ids) else {}
        return {"itemRefs": [{"id": str(id)} for id in page]} | more

    def _quickadd(self, url):
        try:
            if all(feed.url != url for feed in self.feeds.values()):
                return {"numResults": 1, "streamId": f"feed/{self.subscribe(url)}"}
        except OSError as error:
            error.close()
        return {"numResults": 0, "error": f"The feed {url} could not be added"}

    def _edit(self, feed_id, fields):
        feed = self.feeds[feed_id]
        if fields["ac"] == "unsubscribe":
            self.unsubscribe(feed_id)
        elif "a" in fields or "r" in fields:
            feed.folder = fields.get("a", DEFAULT_FOLDER).removeprefix(LABEL)
            self.folders.add(feed.folder)
        feed.title = fields.get("t", feed.title)


def _feed_record(id, feed):
    return {
        "id": f"feed/{id}",
        "title": feed.title.translate(SIGNS),
        "categories": [{"id": LABEL + feed.folder, "label": feed.folder}],
        "url": feed.url,
        "htmlUrl": feed.site,
    }


def _item_record(id, item, feed):
    states = ["reading-list", *["read"] * item.read, *["starred"] * item.starred]
    return {
        "id": f"tag:google.com,2005:reader/item/{id:016x}",
        "published": item.published,
        "title": item.title.translate(SIGNS),
        "canonical": [{"href": item.link}],
        "summary": {"content": item.html},
        "categories": [*(STATE + state for state in states), LABEL + feed.folder, *item.labels],
        "origin": {"streamId": f"feed/{item.feed}", "htmlUrl": feed.site},
    }
