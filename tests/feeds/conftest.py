import pytest

from reader.web import client as web_module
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
def public_server(other_server, monkeypatch):
    """A loopback server that passes for a site on the internet."""
    is_private = web_module.is_private
    monkeypatch.setattr(
        web_module, "is_private", lambda url: not url.startswith(other_server.url("/")) and is_private(url)
    )
    return other_server
