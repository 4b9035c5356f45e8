"""A site on the internet must not make Winnow reach the local network. Every connection here is to loopback."""

import pytest

from reader.messages import WinnowError
from reader.web.client import Request, Web
from reader.web.private import is_private_address, is_private_name
from tests.feeds.servers import PUBLIC

FORMS = ["{}", "::ffff:{}", "64:ff9b::{}", "::ffff:0:{}", "::{}", "2002:{hex}::1", "2a00:1450::5efe:{}"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("ipv4", "hex", "private"),
    [
        ("10.0.0.1", "a00:1", True),
        ("127.0.0.1", "7f00:1", True),
        ("100.64.0.1", "6440:1", True),
        ("8.8.4.4", "808:404", False),
    ],
)
def test_an_ipv4_address_counts_in_every_form_that_carries_it(form, ipv4, hex, private):
    assert is_private_address(form.format(ipv4, hex=hex)) == private


def test_names_and_addresses_that_are_private_by_their_spelling():
    private = (
        "localhost a.localhost NAS printer.local. 127.1 0x7f.0.0.1 2130706433 0 224.0.0.1 :: ::1 fe80::1%lo fec0::1"
    )
    assert all(map(is_private_name, [*private.split(), "64:ff9b:1::a00:1", "2001::1", "ff0e::1"]))
    assert not any(map(is_private_name, ["site.example", "local.example", "8.8.4.4", "2a00:1450::1"]))


def test_a_public_site_cannot_lead_to_a_private_address(web, server, public_server):
    private = server.put("/private", b"ok")
    redirect = public_server.put("/away", b"", 302, {"Location": private})
    for request in (Request(private, named_by=public_server.url("/feed")), Request(redirect)):
        with pytest.raises(WinnowError, match="private address"):
            web.get(request)
    assert server.connections == []
    assert web.get(Request(redirect, named_by=server.url("/feed")))[1] == b"ok"


def test_the_name_is_looked_up_once_and_its_private_addresses_are_skipped(web, server, public_server, resolver):
    public_server.put("/picture", b"public")
    resolver.answers["site.example"] = [[server.server_address, public_server.server_address], [server.server_address]]
    assert web.get(Request("http://site.example/picture", named_by="http://feed.example/"))[1] == b"public"
    assert (resolver.asked, server.connections) == (["site.example"], [])


def test_a_site_cannot_turn_its_own_name_private(web, server, public_server, resolver):
    public_server.put("/feed", b"", 302, {"Location": "/admin", "Connection": "close"})
    resolver.answers["site.example"] = [[public_server.server_address], [server.server_address]]
    feed = "http://site.example/feed"
    for request in (Request(feed), Request("http://site.example/admin", named_by=feed)):
        with pytest.raises(WinnowError, match="private address"):
            web.get(request)
    assert server.connections == []


def test_a_kept_connection_is_guarded_too(web, server):
    url = server.put("/a", b"ok")
    assert web.get(Request(url))[0].is_local
    with pytest.raises(WinnowError, match="private address"):
        web.get(Request(url, named_by=f"http://{PUBLIC}.example/"))
    assert len(server.requests) == 1


def test_a_feed_that_was_read_from_the_local_network_may_point_to_it(server):
    with Web(is_local_feed=lambda url: url == "http://home.example/feed") as web:
        assert web.get(Request(server.put("/a", b"ok"), named_by="http://home.example/feed"))[1] == b"ok"


def test_behind_a_proxy_no_name_is_looked_up(web, server, resolver, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url(""))
    server.put("http://site.example/a", b"", 302, {"Location": "http://other.example/b"})
    server.put("http://other.example/b", b"ok")
    server.put("http://site.example/in", b"", 302, {"Location": "http://127.1/"})
    assert web.get(Request("http://site.example/a", named_by="http://feed.example/"))[1] == b"ok"
    with pytest.raises(WinnowError, match="private address"):
        web.get(Request("http://site.example/in"))
    assert (set(resolver.asked), len(server.requests)) == ({"127.0.0.1"}, 3)
