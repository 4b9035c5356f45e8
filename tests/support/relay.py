"""A loopback relay between Winnow and a sync server, which records requests and can disturb them."""

from collections import defaultdict
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

from tests.support.server import Server


class Call:
    """One request. A hook may act first, call `forward`, and then `answer` or not: without an answer it is dropped."""

    def __init__(self, handler, port):
        self._handler = handler
        self._port = port
        address = urlsplit(handler.path)
        self.name = address.path.rpartition("/api/0/")[2]
        self.fields = defaultdict(list, parse_qs(address.query) | parse_qs(handler.body.decode()))

    @property
    def listing(self):
        """Which ids it asks for: "all", "unread", "starred", or none."""
        if self.name != "stream/items/ids":
            return None
        return "unread" if self.fields["xt"] else "starred" if self.fields["s"][0].endswith("starred") else "all"

    def forward(self):
        """The server's body, status and headers."""
        handler, connection = self._handler, HTTPConnection("127.0.0.1", self._port, timeout=120)
        headers = {name: value for name, value in handler.headers.items() if name != "Accept-Encoding"}
        try:
            connection.request(handler.command, handler.path, handler.body or None, headers)
            response = connection.getresponse()
            kept = {name: value for name, value in response.getheaders() if name in ("Content-Type", "Location")}
            return response.read(), response.status, kept
        finally:
            connection.close()

    def answer(self, body, status=200, headers=None):
        self._handler.answer(body, status, {"Connection": "close"} | (headers or {}))

    def pass_on(self):
        self.answer(*self.forward())


class _EveryPath:
    def __init__(self, serve):
        self._serve = serve

    def get(self, path, default):
        return self._serve


class Relay(Server):
    def __init__(self, port):
        super().__init__()
        self.calls = []
        self.hook = Call.pass_on
        self._port = port
        self.routes = _EveryPath(self._serve)

    def _serve(self, handler):
        handler.close_connection = True
        self.calls.append(call := Call(handler, self._port))
        self.hook(call)

    def on(self, is_meant, hook, times=1):
        """Give the next calls that `is_meant` picks, or that have that name, to a hook. `times=None` gives it all."""
        left = [times]

        def choose(call):
            if left[0] == 0 or not (is_meant(call) if callable(is_meant) else call.name == is_meant):
                return call.pass_on()
            left[0] = left[0] and left[0] - 1
            return hook(call)

        self.hook = choose

    def go_offline(self):
        self.hook = lambda call: None

    def mend(self):
        self.hook = Call.pass_on
