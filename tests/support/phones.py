"""The other side of an account: its server as a phone sees and changes it, and the sites that the server fetches.

Articles go by their links' last part, and feeds by their addresses'. Both phones have the same methods.
"""

from tests.support import freshrss
from tests.support.library import NOW
from tests.support.miniflux import PASSWORD
from tests.support.server import item, rss


def post(name, title=None, minutes_ago=60, text="Some text", link=None):
    link = link or f"https://site.example/{name}"
    return item(title or name, link, name, None if minutes_ago is None else NOW - 60 * minutes_ago, text)


def name_in(address):
    return address.rpartition("/")[2].partition("?")[0]


class Phone:
    def __init__(self, sites):
        self._sites = sites
        self._posts = {}

    def serve(self, feed, *posts, replace=False):
        """Put posts, or plain ones of these names, at the top of a feed. Returns its address."""
        new = [each if each.startswith("<") else post(each) for each in reversed(posts)]
        self._posts[feed] = new if replace else new + self._posts.get(feed, [])
        # The site is on loopback too, because the server asks it for an icon.
        return self._sites.put(f"/{feed}", rss(*self._posts[feed], title=feed, link=self._sites.url("/")))

    def publish(self, feed, *posts, folder="News", replace=False):
        """Serve posts and let the server fetch them, subscribing if it has not."""
        url = self.serve(feed, *posts, replace=replace)
        if feed in self.feeds():
            self.fetch(feed)
        else:
            self.subscribe(url, folder)

    def unread(self):
        return {name for name, (read, _) in self.state().items() if not read}

    def starred(self):
        return {name for name, (_, starred) in self.state().items() if starred}


class MinifluxPhone(Phone):
    """Uses Miniflux's own REST API."""

    path = ""
    default_folder = "All"

    def __init__(self, sites, miniflux):
        super().__init__(sites)
        self.user = miniflux.add_user()
        self.kind, self.port, self.username = miniflux.version, miniflux.port, self.user.name
        self.subscribe = self.user.subscribe
        self._call = self.user.call

    def feeds(self):
        return {name: (feed["title"], feed["category"]["title"]) for name, feed in self._feeds().items()}

    def folders(self):
        return self._folders().keys()

    def state(self):
        return {name: (each["status"] == "read", each["starred"]) for name, each in self._entries().items()}

    def fetch(self, feed):
        self._call("PUT", f"feeds/{self._feeds()[feed]['id']}/refresh")

    def set_read(self, *names, read=True):
        entries = self._entries()
        self._call(
            "PUT", "entries", {"entry_ids": [entries[n]["id"] for n in names], "status": "read" if read else "unread"}
        )

    def set_starred(self, name, starred=True):
        if (entry := self._entries()[name])["starred"] != starred:
            self._call("PUT", f"entries/{entry['id']}/bookmark")

    def purge(self, *names):
        """As its own clean-up does: 2.2 keeps the rows as "removed", and 2.3 deletes them."""
        entries = self._entries()
        action = "UPDATE entries SET status = 'removed'" if self.kind == "2.2" else "DELETE FROM entries"
        self.user.server.sql(f"{action} WHERE id IN ({','.join(str(entries[name]['id']) for name in names)})")

    def unsubscribe(self, feed):
        self._call("DELETE", f"feeds/{self._feeds()[feed]['id']}")

    def rename(self, feed, title):
        self._call("PUT", f"feeds/{self._feeds()[feed]['id']}", {"title": title})

    def move(self, feed, folder):
        id = self._folders().get(folder) or self._call("POST", "categories", {"title": folder})["id"]
        self._call("PUT", f"feeds/{self._feeds()[feed]['id']}", {"category_id": id})

    def rename_folder(self, old, new):
        self._call("PUT", f"categories/{self._folders()[old]}", {"title": new})

    def delete_empty_folder(self, name):
        self._call("DELETE", f"categories/{self._folders()[name]}")

    def set_password(self, password=PASSWORD):
        self._set_integration(f"googlereader_password = crypt('{password}', gen_salt('bf', 4))")

    def switch_api_off(self):
        self._set_integration("googlereader_enabled = false")

    def _set_integration(self, assignment):
        self.user.server.sql(f"UPDATE integrations SET {assignment} WHERE user_id = {self.user.id}")

    def _feeds(self):
        return {name_in(feed["feed_url"]): feed for feed in self._call("GET", "feeds")}

    def _folders(self):
        return {each["title"]: each["id"] for each in self._call("GET", "categories")}

    def _entries(self):
        entries = []
        while True:
            page = self._call("GET", f"entries?status=read&status=unread&order=id&limit=1000&offset={len(entries)}")
            entries += page["entries"]
            if len(entries) >= page["total"]:
                return {name_in(entry["url"]): entry for entry in entries}


class FreshRssPhone(Phone):
    """Changes the stand-in directly."""

    kind = "freshrss"
    path = "/p/i/"
    username = "reader"
    default_folder = freshrss.DEFAULT_FOLDER

    def __init__(self, sites, server):
        super().__init__(sites)
        self._server = server
        self.port = server.server_address[1]
        self.subscribe = server.subscribe
        self.rename_folder = server.move_folder

    def feeds(self):
        return {name_in(feed.url): (feed.title, feed.folder) for feed in self._server.feeds.values()}

    def folders(self):
        return self._server.folders

    def state(self):
        return {name: (each.read, each.starred) for name, each in self._items().items()}

    def fetch(self, feed):
        with self._server.lock:
            self._server.fetch(self._feed_id(feed))

    def set_read(self, *names, read=True):
        items = self._items()
        for name in names:
            items[name].read = read

    def set_starred(self, name, starred=True):
        self._items()[name].starred = starred

    def purge(self, *names):
        self._server.items = {id: each for id, each in self._server.items.items() if name_in(each.link) not in names}

    def unsubscribe(self, feed):
        self._server.unsubscribe(self._feed_id(feed))

    def rename(self, feed, title):
        self._server.feeds[self._feed_id(feed)].title = title

    def move(self, feed, folder):
        self._server.feeds[self._feed_id(feed)].folder = folder
        self._server.folders.add(folder)

    def delete_empty_folder(self, name):
        self._server.folders.remove(name)

    def set_password(self, password=PASSWORD):
        self._server.password = password
        self._server.token += "0"

    def switch_api_off(self):
        self._server.is_api_on = False

    def _feed_id(self, name):
        return next(id for id, feed in self._server.feeds.items() if name_in(feed.url) == name)

    def _items(self):
        with self._server.lock:
            return {name_in(each.link): each for each in self._server.items.values()}
