"""Notifications through the desktop's own service, which needs no tray."""

import os
from html import escape

_SERVICE = "org.freedesktop.Notifications"
_SECONDS_TO_ANSWER = 5


def notify(title: str, body: str) -> bool:
    """False where there is no such service."""
    from jeepney import DBusAddress, DBusErrorResponse, new_method_call
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

    if "DBUS_SESSION_BUS_ADDRESS" not in os.environ:
        return False
    address = DBusAddress("/org/freedesktop/Notifications", _SERVICE, _SERVICE)
    # The body is read as markup; the title is not.
    arguments = "Tickwell", 0, "tickwell", title, escape(body, quote=False), [], {}, -1
    message = new_method_call(address, "Notify", "susssasa{sv}i", arguments)
    try:
        with open_dbus_connection() as bus:
            unwrap_msg(bus.send_and_get_reply(message, timeout=_SECONDS_TO_ANSWER))
    except (OSError, DBusErrorResponse):
        return False
    return True
