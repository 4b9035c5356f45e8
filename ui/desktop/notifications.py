"""Desktop notifications on Linux, which work without a tray."""

import html
import logging

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

_NAME = "org.freedesktop.Notifications"
_SERVICE = DBusAddress("/org/freedesktop/Notifications", bus_name=_NAME, interface=_NAME)
_TIMEOUT = 5


def send(title: str, body: str) -> None:
    try:
        with open_dbus_connection() as bus:
            (abilities,) = unwrap_msg(
                bus.send_and_get_reply(new_method_call(_SERVICE, "GetCapabilities"), timeout=_TIMEOUT)
            )
            body = html.escape(body, quote=False) if "body-markup" in abilities else body
            fields = ("Winnow", 0, "winnow", title, body, [], {"desktop-entry": ("s", "winnow")}, -1)  # type: ignore[var-annotated]
            bus.send_and_get_reply(new_method_call(_SERVICE, "Notify", "susssasa{sv}i", fields), timeout=_TIMEOUT)
    except (KeyError, OSError, RuntimeError, DBusErrorResponse) as error:  # no bus, or nobody listens on it
        logging.getLogger(__name__).warning("No desktop notification: %r", error)
