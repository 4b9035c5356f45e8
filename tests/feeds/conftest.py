import socket

import pytest

from reader.web import client as web_module
from reader.web import private
from tests.feeds.servers import PUBLIC, Resolver
from tests.support.server import Server


@pytest.fixture
def web():
    with web_module.Web() as web:
        yield web


@pytest.fixture
def other_server():
    with Server() as server:
        yield server


@pytest.fixture
def public_server(monkeypatch):
    """A loopback server that passes for a site on the internet."""
    is_private = private.is_private_address
    monkeypatch.setattr(private, "is_private_address", lambda address: address != PUBLIC and is_private(address))
    try:
        server = Server(PUBLIC)
    except OSError:
        pytest.skip("needs a second loopback address")
    with server:
        yield server


@pytest.fixture
def resolver(monkeypatch):
    """Replaces the system's name look-up."""
    fake = Resolver()
    monkeypatch.setattr(socket, "getaddrinfo", fake)
    return fake
