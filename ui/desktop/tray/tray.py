"""The tray icon, and the desktop's notifications."""

import sys

from PySide6.QtWidgets import QSystemTrayIcon

from ..backend import Backend
from ..page import Shell
from .icon import State, icon_for
from .menu import TrayMenu, next_words


class Tray(QSystemTrayIcon):
    def __init__(self, backend: Backend, shell: Shell) -> None:
        super().__init__()
        self.backend, self.shell = backend, shell
        self.state: State | None = None
        self.menu = TrayMenu(backend, shell, self.status_words)
        self.setContextMenu(self.menu)
        self.activated.connect(self._clicked)
        self.messageClicked.connect(lambda: shell.show_runs(None, "all"))
        backend.changed.connect(self.refresh)
        backend.alerted.connect(self.notify)
        self.refresh()

    @property
    def _is_scheduling(self) -> bool:
        return self.backend.scheduler_state in ("running", "elsewhere")

    def status_words(self) -> str:
        if not self._is_scheduling:
            return "The scheduler is not running"
        store = self.backend.store
        return (
            "Paused: nothing starts by itself" if store.settings.get().paused else next_words(store)
        )

    def _state(self) -> State:
        store = self.backend.store
        if not self._is_scheduling:
            return "needs attention"
        if store.settings.get().paused:
            return "paused"
        if store.history.attention_count() or store.alerts.undelivered(1):
            return "needs attention"
        return "running" if store.history.going_count() else "idle"

    def refresh(self) -> None:
        if (state := self._state()) != self.state:
            self.state = state
            self.setIcon(icon_for(state))
        # Qt reads a tooltip as markup only where its first line looks like it.
        self.setToolTip(f"Tickwell: {state}\n{self.status_words()}")

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == self.ActivationReason.Trigger and sys.platform != "darwin":
            self.shell.bring_forward()  # On macOS, a click opens the menu.

    def notify(self, title: str, body: str) -> None:
        def through_qt(_: object = None) -> None:
            if self.isSystemTrayAvailable():
                self.showMessage(title, body, icon_for("idle"), 15_000)
            else:
                self.shell.say(title)

        if sys.platform == "linux":
            from ....app.system.linux_notifications import notify

            self.backend.in_background(
                lambda _: notify(title, body) or self.backend.post(through_qt)
            )
        else:
            through_qt()
