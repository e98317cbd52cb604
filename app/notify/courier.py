"""Emptying the outbox, on a thread of its own so that no run waits for a mail server."""

import logging
from collections.abc import Callable
from datetime import timedelta
from threading import Event, Thread
from typing import Self

from ...models.alert import Alert
from ...models.workflow import DESKTOP
from ..home import Home
from ..store.store import Store

log = logging.getLogger(__name__)

# Takes a title and a body, from any thread. The window supplies it, through its tray icon.
ShowOnDesktop = Callable[[str, str], None]


class Courier:
    def __init__(self, home: Home, show_on_desktop: ShowOnDesktop | None) -> None:
        self.home, self.show_on_desktop = home, show_on_desktop
        self._wake, self._stopping = Event(), Event()

    def __enter__(self) -> Self:
        Thread(target=self._run, name="courier", daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        self.wake()

    def wake(self) -> None:
        self._wake.set()

    def _run(self) -> None:
        with Store(self.home) as store:
            while not self._stopping.wait(0.5):
                self._wake.clear()
                try:
                    for alert in store.alerts.due(store.clock()):
                        self._deliver(store, alert)
                except Exception:
                    log.exception("Alerts could not be delivered")
                self._wake.wait(10)

    def _deliver(self, store: Store, alert: Alert) -> None:
        if alert.to == DESKTOP:
            (self.show_on_desktop or _show_in_log)(alert.title, alert.body)
            delivered = True
        else:
            import apprise

            delivered = apprise.Apprise(alert.to).notify(alert.body, alert.title)
        with store.write() as now:
            if delivered:
                store.alerts.remove(alert.id)
            else:
                alert.tries, alert.error = alert.tries + 1, "it could not be sent"
                store.alerts.postpone(alert, now + timedelta(minutes=1))


def _show_in_log(title: str, body: str) -> None:
    log.warning("%s: %s", title, body)
