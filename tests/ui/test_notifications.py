"""Notifications, on a session bus of the test's own."""

import shutil
import subprocess
import threading

import pytest

pytest.importorskip("jeepney")
pytestmark = pytest.mark.skipif(not shutil.which("dbus-daemon"), reason="needs dbus-daemon")


@pytest.fixture
def bus(monkeypatch):
    from jeepney.bus_messages import message_bus
    from jeepney.io.blocking import open_dbus_connection

    command = ["dbus-daemon", "--session", "--nofork", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
            with open_dbus_connection() as connection:
                connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))
                yield connection
        finally:
            daemon.kill()


@pytest.mark.parametrize(("abilities", "body"), [(["body-markup"], "Use &lt;b&gt; &amp;"), (["body"], "Use <b> &")])
def test_a_title_stays_text_whether_or_not_the_desktop_reads_markup(bus, abilities, body):
    from jeepney import MessageType, new_method_return

    from ui.desktop.notifications import send

    sender = threading.Thread(target=send, args=("1 article", "Use <b> &"))
    sender.start()
    for reply in (("as", (abilities,)), ("u", (1,))):
        while (call := bus.receive(timeout=30)).header.message_type != MessageType.method_call:
            pass
        bus.send(new_method_return(call, *reply))
    sender.join()
    assert call.body[3:5] == ("1 article", body)


def test_without_a_bus_nothing_breaks(caplog):
    from ui.desktop.notifications import send

    send("1 article", "Text")
    assert "No desktop notification" in caplog.text
