"""What the window does about sites that refuse it, and networks that come and go."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QNetworkInformation

from reader.library.discovery import BROWSER_USER_AGENT
from reader.model.subscriptions import Subscription
from tests.feeds.servers import Resolver
from tests.support.server import rss
from tests.support.user import post
from ui.state import refreshing


def test_a_site_that_refuses_us_is_offered_another_user_agent(launch, server):
    def for_browsers(body):
        return lambda handler: handler.answer(*((b"", 403) if "Winnow" in handler.headers["User-Agent"] else (body,)))

    server.put("/feed", for_browsers(rss(post("Let in"))))
    user = launch()
    user.press("Ctrl+N")
    dialog = user.dialog()
    user.type(dialog.address, server.put("/", for_browsers(b"<html>Home</html>")))
    user.click(dialog.confirm)
    user.wait(dialog.user_agent.isVisible)
    server.requests.clear()
    user.confirm(dialog)
    assert user.titles() == ["Let in"]
    assert {headers["User-Agent"] for _, headers in server.requests} == {BROWSER_USER_AGENT}


class Network(QObject):
    reachabilityChanged = Signal(QNetworkInformation.Reachability)


def test_the_networks_return_starts_a_refresh(launch, library, server, monkeypatch):
    library.subscriptions.add(Subscription(server.put("/feed", rss(post("Arrived")))))
    with monkeypatch.context() as offline:
        offline.setattr("socket.getaddrinfo", lambda _, port, **__: Resolver()("nowhere.example", port))
        assert len(library.fetching.refresh().failures) == 1
    network = Network()
    monkeypatch.setattr(refreshing, "_network", lambda: network)
    user = launch()
    user.window.refresher.start()
    user.settle()
    assert server.requests == []
    network.reachabilityChanged.emit(QNetworkInformation.Reachability.Online)
    user.wait(lambda: server.requests)
    user.settle()
    assert library.catalog().feeds[1].error is None
