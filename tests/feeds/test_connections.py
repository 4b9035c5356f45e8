"""Opening, keeping and ending connections: TLS, proxies and hosts with several addresses."""

import contextlib
import socket
import ssl
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import httpcore2
import httpx2
import pytest
import trustme
import truststore

from reader.accounts.local.discover import discover
from reader.messages import WinnowError
from reader.web import limits
from reader.web.cancellation import Cancellation
from reader.web.client import Request
from reader.web.proxies import Proxies
from tests.feeds.servers import dead_address


@pytest.fixture
def secure(server):
    """Turns the server to TLS. Returns the authority that signed its certificate."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    return authority


def https(url):
    return url.replace("http", "https", 1)


def trust(authority, monkeypatch, kind=ssl.SSLContext):
    context = kind(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=authority.cert_pem.bytes().decode())
    monkeypatch.setattr(httpcore2, "default_ssl_context", lambda: context)


def test_an_unknown_certificate_is_refused(web, server, secure):
    with pytest.raises(WinnowError, match="cannot be trusted") as failure:
        web.get(Request(https(server.put("/a", b"ok"))))
    assert isinstance(failure.value.__cause__, httpcore2.ConnectError)


def test_one_connection_serves_bodies_redirects_refusals_and_304(web, server, secure, monkeypatch):
    trust(secure, monkeypatch)
    large = bytes(range(256)) * 4000
    redirect = https(server.put("/old", b"moved", 302, {"Location": https(server.put("/a", large))}))
    assert web.get(Request(https(server.put("/same", b"", 304)), validators={"If-None-Match": "1"}))[0].not_modified
    with pytest.raises(WinnowError, match="404"):
        web.get(Request(https(server.url("/missing"))))
    assert web.get(Request(redirect))[1] == large
    assert len(server.connections) == 1


def test_a_stalled_handshake_holds_no_other_and_can_be_cancelled(web, server, secure, monkeypatch):
    trust(secure, monkeypatch, truststore.SSLContext)  # as on Windows and macOS
    cancellation = Cancellation()
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor() as pool:
        stalled = pool.submit(web.get, Request(f"https://127.0.0.1:{silent.getsockname()[1]}/"), cancellation)
        with silent.accept()[0] as connection:
            connection.recv(1)  # the handshake has begun
            assert web.get(Request(https(server.put("/a", b"ok"))))[1] == b"ok"
            assert not stalled.done()
            cancellation.cancel()
            assert "cancelled" in str(stalled.exception())


@pytest.mark.parametrize(("method", "requests"), [("GET", 3), ("POST", 2)])
def test_only_a_get_is_repeated_when_a_kept_connection_dies(web, server, method, requests):
    def second_dies(handler):
        if len(server.requests) == 2:
            handler.close_connection = True
        else:
            handler.answer(b"ok")

    request = Request(server.put("/a", second_dies), method=method)
    web.get(request)
    with pytest.raises(WinnowError, match="broke off") if method == "POST" else contextlib.nullcontext():
        web.get(request)
    assert len(server.requests) == requests


def test_dead_and_refusing_addresses_do_not_keep_a_live_one_waiting(web, server, resolver, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", limits.SILENCE_SECONDS)  # no time to wait for even one
    server.put("/a", b"ok")
    with dead_address() as dead, socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        resolver.answers["site.example"] = [[dead, refusing.getsockname(), dead, server.server_address]]
        assert web.get(Request("http://site.example/a"))[1] == b"ok"


def test_a_look_up_that_hangs_is_given_up(web, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: release.wait(30) and [])
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.05)
    with pytest.raises(WinnowError, match="Could not connect"):
        web.get(Request("http://site.example/"))
    release.set()


@pytest.mark.parametrize("name", ["हिन्दी.example", "ที่นี่.example"])
def test_names_in_scripts_with_vowel_signs(web, server, resolver, name):
    server.put("/a", b"ok")
    resolver.answers[name.encode("idna").decode()] = [[server.server_address]]
    assert web.get(Request(f"http://{name}/a"))[1] == b"ok"


@pytest.mark.parametrize("scheme", ["socks", "socks4", "socks5", "socks5h"])
def test_a_socks_proxy_is_given_the_name(web, monkeypatch, scheme):
    def serve(listener):
        with listener.accept()[0] as client:
            heard = []
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6), b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"):
                heard.append(client.recv(1000))
                client.sendall(reply)
        return heard[1]

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(10)
        monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{listener.getsockname()[1]}/")
        asked = pool.submit(serve, listener)
        assert web.get(Request("http://site.example/feed"))[1] == b"ok"
        assert b"site.example" in asked.result()


@pytest.mark.parametrize(
    ("no_proxy", "host"),
    [("a.example", "www.a.example"), ("x, *.a.example", "b.a.example"), ("10.0.0.0/8", "10.1.2.3"), ("::1", "[::1]")],
)
def test_no_proxy(monkeypatch, no_proxy, host):
    monkeypatch.setenv("https_proxy", "127.0.0.1:1")
    monkeypatch.setenv("no_proxy", no_proxy)
    chosen = [Proxies().choose(httpx2.URL(f"https://{name}/")) for name in (host, "beta.example")]
    assert chosen == ["", "127.0.0.1:1"]


def test_the_proxy_and_bypass_list_of_windows_and_macos(monkeypatch):
    monkeypatch.setattr(urllib.request, "getproxies", lambda: {"socks": "http://127.0.0.1:1"})
    monkeypatch.setattr(urllib.request, "proxy_bypass", lambda host: host == "intranet.example")
    chosen = [Proxies().choose(httpx2.URL(f"https://{name}/")) for name in ("intranet.example", "site.example")]
    assert chosen == ["", "socks://127.0.0.1:1"]


def test_a_page_read_with_a_password_over_https_gives_no_http_feed(web, server, secure, monkeypatch):
    trust(secure, monkeypatch)
    page = f'<link rel="alternate" type="application/rss+xml" href="{server.url("/feed")}">'
    (found,) = discover(web, https(server.put("/", page.encode())), "me", "secret")
    assert found.url == https(server.url("/feed"))
