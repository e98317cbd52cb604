"""A few words at the foot of the window, for a few seconds."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QWidget

from .basics import ElidedLabel, link, row


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self.label, self.link = ElidedLabel(), link("", self._act)
        self._on_action: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        layout = row(self.label, self.link, spacing=16)
        layout.setContentsMargins(16, 10, 16, 10)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, action: str, on_action: Callable[[], object] | None) -> None:
        self.label.setText(text)
        self.link.setText(action)
        self.link.setHidden(not action)
        self._on_action = on_action
        self.show()
        self.place()
        self._timer.start(12_000 if action else 4000 + 40 * len(text))

    def place(self) -> None:
        room = self.parentWidget()
        assert room
        self.resize(min(self.sizeHint().width(), room.width() - 44), self.sizeHint().height())
        self.move((room.width() - self.width()) // 2, room.height() - self.height() - 24)
        self.raise_()

    def _act(self) -> None:
        self.hide()
        if self._on_action:
            self._on_action()
