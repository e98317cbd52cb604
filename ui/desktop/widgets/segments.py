"""A row of joined buttons, of which one is chosen."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from .basics import button, row


class Segments(QWidget):
    chosen = Signal(str)  # By the user.

    def __init__(self, name: str, captions: Mapping[str, str]) -> None:
        """`captions` are keyed by value. The first is chosen."""
        super().__init__()
        self.setAccessibleName(name)
        self.buttons: dict[str, QPushButton] = {}
        for index, (value, caption) in enumerate(captions.items()):
            segment = self.buttons[value] = button(caption)
            place = {0: "first", len(captions) - 1: "last"}.get(index, "middle")
            segment.setProperty("segment", place)
            segment.setCheckable(True)
            segment.setAutoExclusive(True)
            segment.setChecked(index == 0)
            segment.clicked.connect(lambda _=False, value=value: self.chosen.emit(value))
        self.setLayout(row(*self.buttons.values(), spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def value(self) -> str:
        return next(value for value, segment in self.buttons.items() if segment.isChecked())

    def set_value(self, value: str) -> None:
        self.buttons[value].setChecked(True)
