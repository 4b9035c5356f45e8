import gzip
import shutil
import socket
import ssl
import subprocess

import pytest

from reader.messages import WinnowError
from reader.web import limits
from reader.web.client import LoginRequiredError, Request, UnreachableError
from tests.feeds.servers import drip, locked


def test_requests_name_winnow_and_carry_no_cookie_or_referrer(web, server):
    url = server.put("/a", b"", 302, {"Location": server.put("/b", b"ok"), "Set-Cookie": "id=1"})
    web.get(Request(url))
    web.get(Request(url, user_agent="Mine"))
    assert [headers["User-Agent"][:6] for _, headers in server.requests] == ["Winnow", "Winnow", "Mine", "Mine"]
    assert not any(headers["Cookie"] or headers["Referer"] for _, headers in server.requests)


def test_a_password_stays_with_its_origin(web, server, other_server):
    inside = server.put("/in", b"", 302, {"Location": server.put("/locked", locked(b"ok", "me:žluť"))})
    assert web.get(Request(inside, username="me", password="žluť"))[1] == b"ok"
    outside = server.put("/out", b"", 302, {"Location": other_server.put("/locked", locked(b"ok", "me:žluť"))})
    with pytest.raises(LoginRequiredError):
        web.get(Request(outside, username="me", password="žluť"))
    assert other_server.requests[0][1]["Authorization"] is None


def test_the_system_proxy_is_used(web, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url(""))
    server.put("http://site.example/feed", b"by proxy")
    assert web.get(Request("http://site.example/feed"))[1] == b"by proxy"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((b"", 302, {"Location": "/a"}), "redirects more than"),
        ((b"", 302, {"Location": "file:///x"}), "not a web address"),
        ((gzip.compress(bytes(2 * limits.MEGABYTE)), 200, {"Content-Encoding": "gzip"}), "larger than"),
        ((b"plain", 200, {"Content-Encoding": "gzip"}), "damaged"),
        ((b"half", 200, {"Content-Length": 8, "Connection": "close"}), "broke off"),
        ((b"", 404), "nothing at this address"),
        ((b"", 304), "unexpected"),
    ],
)
def test_failures_name_their_cause(web, server, answer, cause):
    with pytest.raises(WinnowError, match=cause):
        web.get(Request(server.put("/a", *answer), max_bytes=limits.MEGABYTE))


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_the_deadline_ends_dripping_headers_and_bodies(web, server, monkeypatch, opening):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.2)
    with pytest.raises(WinnowError, match="took longer"):
        web.get(Request(server.put("/a", drip(opening))))


def test_a_self_signed_certificate_is_refused(web, server, tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = ["-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", "req", *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with pytest.raises(WinnowError, match="cannot be trusted"):
        web.get(Request(server.put("/a", b"ok").replace("http", "https")))


def test_a_closed_port(web):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(UnreachableError, match=r"connect to 127\.0\.0\.1"):
            web.get(Request(f"http://127.0.0.1:{unused.getsockname()[1]}/"))


def test_a_public_site_cannot_lead_to_a_private_address(web, server, public_server):
    private = server.put("/private", b"ok")
    redirect = public_server.put("/away", b"", 302, {"Location": private})
    for request in (Request(private, named_by=public_server.url("/feed")), Request(redirect)):
        with pytest.raises(WinnowError, match="private address"):
            web.get(request)
    assert server.requests == []
    assert web.get(Request(redirect, named_by=server.url("/feed")))[1] == b"ok"
