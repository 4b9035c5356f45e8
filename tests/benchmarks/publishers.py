"""Feeds of full articles on many loopback hosts, with validators."""

import asyncio
import gzip
import re
import socket
import threading
import time
import zlib
from collections import deque
from contextlib import ExitStack, contextmanager, suppress
from html import escape
from itertools import count

from reader.model.subscriptions import Outline, Subscription
from tests.support.server import item, rss

HOSTS = 150
ITEMS = 50
ITEM_CHARACTERS = 2000


def address_of(host):
    return f"127.0.0.{host + 1}"


def name_of(host):
    return f"www.site{host}.example"


class Publishers:
    def __init__(self, corpus, feeds, origins):
        self._corpus = corpus
        self._numbers = count()
        self._items = [deque(maxlen=ITEMS) for _ in range(feeds)]
        self._bodies = [{}] * feeds  # plain and compressed
        self.latency = 0  # of one round trip
        self.stalled = set()  # hosts that accept a connection and then say nothing
        self.first_contact = None  # when a reader first connected, since this was last cleared
        self.urls = [f"{origins[n % HOSTS]}/{n}" for n in range(feeds)]
        self.outline = Outline(
            tuple(Subscription(url, folder=(f"Folder {n % 20}",)) for n, url in enumerate(self.urls))
        )
        self.publish(0)

    def publish(self, each, feeds=None):
        """New items at the top of every feed, or of these."""
        for feed in range(len(self.urls)) if feeds is None else feeds:
            self._items[feed].extendleft(self._item(feed, age) for age in range(each, 0, -1))
            body = rss(*self._items[feed], title=f"Feed {feed}", link=f"https://site{feed}.example/")
            self._bodies[feed] = {"identity": body, "gzip": gzip.compress(body, 1)}

    def _item(self, feed, age):
        number = next(self._numbers)
        row = self._corpus.rows[number % len(self._corpus.rows)]
        link = f"https://site{feed}.example/{time.time_ns()}/{number}"
        first, *rest = (escape(text) for text in self._corpus.paragraphs(number, ITEM_CHARACTERS))
        html = f'<p><strong>{first}</strong> <a href="{link}">More</a></p><p>{"</p><p>".join(rest)}</p>'
        return item(row.title, link, link, int(time.time()) - 600 * age, html, "<author>News Desk</author>")

    async def listen(self, host, listener, tls):
        async with asyncio.TaskGroup() as connections:
            while True:
                connection, _ = await asyncio.get_running_loop().sock_accept(listener)
                self.first_contact = self.first_contact or time.perf_counter()
                connections.create_task(self._serve(host, connection, tls))

    async def _serve(self, host, connection, tls):
        """Loopback has no delay, so the server waits out each round trip: TCP's, TLS's, and one for each request."""
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
        with connection, suppress(OSError, EOFError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await asyncio.sleep(3600 if host in self.stalled else self.latency * (2 if tls else 1))
            protocol = asyncio.StreamReaderProtocol(reader)
            transport, _ = await loop.connect_accepted_socket(lambda: protocol, connection, ssl=tls)
            try:
                while request := await reader.readuntil(b"\r\n\r\n"):
                    await asyncio.sleep(self.latency)
                    transport.write(self._answer(request.decode()))
            finally:
                transport.abort()

    def _answer(self, request):
        if not (feed := re.match(r"GET /(\d+) ", request)):
            return b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
        encoding = "gzip" if "gzip" in request else "identity"
        body = self._bodies[int(feed[1])][encoding]
        etag = f'"{zlib.crc32(self._bodies[int(feed[1])]["gzip"][-8:])}"'
        if etag in request:
            return f"HTTP/1.1 304 Not Modified\r\nETag: {etag}\r\n\r\n".encode()
        headers = f"Content-Type: application/xml\r\nContent-Encoding: {encoding}\r\nContent-Length: {len(body)}"
        return f"HTTP/1.1 200 OK\r\nETag: {etag}\r\n{headers}\r\n\r\n".encode() + body


@contextmanager
def publishing(corpus, feeds, tls=None):
    """With a server's TLS context, the hosts go by their names, on port 443."""
    with ExitStack() as stack:
        places = [(address_of(host), 443 if tls else 0) for host in range(HOSTS)]
        listeners = [stack.enter_context(socket.create_server(place)) for place in places]
        plain = ["http://{}:{}".format(*listener.getsockname()) for listener in listeners]
        publishers = Publishers(corpus, feeds, [f"https://{name_of(host)}" for host in range(HOSTS)] if tls else plain)
        loop = asyncio.new_event_loop()
        for listener in listeners:
            listener.setblocking(False)
        tasks = [loop.create_task(publishers.listen(host, listener, tls)) for host, listener in enumerate(listeners)]
        thread = threading.Thread(target=loop.run_until_complete, args=(asyncio.wait(tasks),))
        thread.start()
        try:
            yield publishers
        finally:
            for task in tasks:
                loop.call_soon_threadsafe(task.cancel)
            thread.join()
            loop.close()
