"""A loopback HTTP server, and feeds to put on it."""

import contextlib
import threading
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape


def item(title=None, link=None, guid=None, time=None, text=None, extra=""):
    """One RSS item. `time` is seconds since 1970, or the date as written."""
    date = formatdate(time, usegmt=True) if isinstance(time, int | float) else time
    fields = {"title": title, "link": link, "pubDate": date, "description": text}
    body = "".join(f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value is not None)
    if guid is not None:
        body += f'<guid isPermaLink="false">{escape(guid)}</guid>'
    return f"<item>{body}{extra}</item>"


def rss(*items, title="A feed", link="https://site.example/", extra=""):
    head = f"<title>{escape(title)}</title><link>{escape(link)}</link>{extra}"
    channel = f"<channel>{head}{''.join(items)}</channel>"
    return f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0">{channel}</rss>'.encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.append(self.client_address)
        with contextlib.suppress(OSError):  # clients hang up on purpose
            super().handle()

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.requests.append((self.path, self.headers))
        self.server.routes.get(self.path, lambda handler: handler.answer(b"", 404))(self)

    do_POST = do_GET

    def answer(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/xml", "Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        self.routes = {}
        self.requests = []  # (path, headers)
        self.connections = []
        threading.Thread(
            target=self.serve_forever, args=(0.02 if host in ("127.0.0.1", "127.0.0.2") else 0.2,), daemon=True
        ).start()

    def url(self, path):
        return f"http://{self.server_address[0]}:{self.server_address[1]}{path}"

    def put(self, path, body, status=200, headers=None):
        """Serve bytes, or call body(handler), at a path. Returns the address."""
        self.routes[path] = body if callable(body) else lambda handler: handler.answer(body, status, headers)
        return self.url(path)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
