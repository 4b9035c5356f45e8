import gzip
import socket
import zlib

import pytest

from reader.messages import WinnowError
from reader.web import limits
from reader.web.client import LoginRequiredError, Request, StatusError, UnreachableError
from reader.web.compression import unpacked
from tests.feeds.servers import drip, locked


def test_requests_name_winnow_and_carry_no_cookie_or_referrer(web, server):
    url = server.put("/a", b"", 302, {"Location": server.put("/b", b"ok", headers={"Set-Cookie": "id=1"})})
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


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((b"", 302, {"Location": "/a"}), "redirects more than"),
        ((b"", 302, {"Location": "file:///x"}), "not a web address"),
        ((gzip.compress(bytes(2 * limits.MEGABYTE)), 200, {"Content-Encoding": "gzip"}), "larger than"),
        ((b"\x1f\x8bnot really gzip", 200, {"Content-Encoding": "gzip"}), "damaged"),
        ((gzip.compress(b"half")[:-9], 200), "broke off"),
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


def test_a_closed_port(web):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(UnreachableError, match=r"connect to 127\.0\.0\.1"):
            web.get(Request(f"http://127.0.0.1:{unused.getsockname()[1]}/"))


@pytest.mark.parametrize("cookie", ["seen=1", "seen=déjà"])
def test_a_cookie_lasts_for_one_download(web, server, cookie):
    def gate(handler):
        if handler.headers["Cookie"] == cookie:
            handler.answer(b"ok")
        else:
            handler.answer(b"", 302, {"Location": "/check"})

    server.put("/check", b"", 302, {"Location": "/a", "Set-Cookie": f"{cookie}; Path=/"})
    for _ in range(2):
        assert web.get(Request(server.put("/a", gate)))[1] == b"ok"
    assert [headers["Cookie"] for _, headers in server.requests] == [None, None, cookie] * 2


TEXT = b"".join(b"<line>%d</line>" % (number**5) for number in range(200))


@pytest.mark.parametrize("text", [TEXT, b"<rss/>", "<p>žluť</p>".encode("cp1250") * 40], ids=len)
@pytest.mark.parametrize("declared", ["", "gzip", "x-gzip", "deflate", "GZIP, gzip", "UTF-8", "none"])
@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        gzip.compress,
        zlib.compress,
        lambda text: gzip.compress(text) + b"\n<!-- cached -->",
        lambda text: gzip.compress(gzip.compress(text)),
        lambda text: gzip.compress(text[:3]) + gzip.compress(text[3:]),
    ],
)
def test_compression_is_told_from_the_body(text, declared, pack):
    packed = pack(text)
    for size in (1, 7, len(packed)):
        chunks = (packed[start : start + size] for start in range(0, len(packed), size))
        assert b"".join(unpacked(chunks, declared.lower(), layers=2)) == text


def test_raw_deflate(web, server):
    url = server.put("/a", zlib.compress(TEXT, wbits=-15), headers={"Content-Encoding": "deflate"})
    assert web.get(Request(url))[1] == TEXT


def test_a_file_is_saved_as_it_is_with_progress(web, server):
    archive, reports = gzip.compress(TEXT), []
    request = Request(server.put("/a.gz", archive), is_file=True, on_progress=lambda *report: reports.append(report))
    assert web.get(request)[1] == archive
    assert reports[-1] == (len(archive), len(archive))


def test_a_post_goes_to_its_origin_only(web, server, other_server):
    def post(url, **more):
        return web.get(Request(url, method="POST", body=b"a=1", headers={"Authorization": "token"}, **more))[1]

    echo = server.put("/echo", lambda handler: handler.answer(handler.body + handler.headers["Authorization"].encode()))
    assert post(echo) == post(server.put("/in", b"", 307, {"Location": echo})) == b"a=1token"
    away = server.put("/away", b"why", 307, {"Location": other_server.url("/")})
    for send in (post, lambda url: web.get(Request(url, same_origin=True))):
        with pytest.raises(WinnowError, match="must not go"):
            send(away)
    with pytest.raises(StatusError) as refusal:
        post(away, follow_redirects=False)
    assert (refusal.value.headers["location"], refusal.value.body) == (other_server.url("/"), b"why")
    assert other_server.requests == []
