"""Each test that takes `phone` runs on real Miniflux 2.2.6 and 2.3, and on a stand-in for FreshRSS."""

import os
from contextlib import ExitStack
from functools import cache

import pytest

from reader.library import Library
from tests.support import miniflux
from tests.support.freshrss import FreshRss
from tests.support.laptop import Laptop
from tests.support.phones import FreshRssPhone, MinifluxPhone
from tests.support.relay import Relay


def pytest_runtest_setup(item):
    """Skipping here, not in the fixture, gives one line in the summary for each missing server."""
    version = item.callspec.params.get("phone") if hasattr(item, "callspec") else None
    if version in miniflux.VERSIONS and (lacking := miniflux.missing(version)):
        (pytest.fail if os.environ.get("WINNOW_REQUIRE_SERVERS") else pytest.skip)(lacking)


@pytest.fixture(scope="session")
def started_miniflux():
    """Starts a version when it is first asked for."""
    with ExitStack() as running:
        postgres = cache(lambda: running.enter_context(miniflux.Postgres()))
        yield cache(lambda version: running.enter_context(miniflux.Miniflux(postgres(), version)))


@pytest.fixture(params=[*miniflux.VERSIONS, "freshrss"])
def phone(request, server, started_miniflux):
    if request.param == "freshrss":
        with FreshRss() as stand_in:
            yield FreshRssPhone(server, stand_in)
        return
    yield MinifluxPhone(server, started_miniflux(request.param))


@pytest.fixture
def relay(phone):
    with Relay(phone.port) as relay:
        yield relay


@pytest.fixture
def laptop(library, phone, relay):
    return Laptop(library, phone, relay).add_account()


@pytest.fixture
def second_laptop(tmp_path, clock, phone):
    """Another library on the same account, which the first one's relay does not disturb."""
    with Library(tmp_path / "second", clock) as library, Relay(phone.port) as relay:
        yield Laptop(library, phone, relay).add_account()
