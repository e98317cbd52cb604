"""Dialogs in the window's own style."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QPushButton, QVBoxLayout, QWidget

from ..backend import error_words
from ..theme import style_window
from .basics import ButtonRole, Label, button, column, row


class Dialog(QDialog):
    """A heading, a `body` to fill, a line for errors, and buttons. Show it with `open()`."""

    def __init__(self, parent: QWidget | None, title: str, width: int = 460) -> None:
        super().__init__(parent.window() if parent else None)
        if parent is None:
            style_window(self)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Tickwell")
        self.setAccessibleName(title)
        self.setMinimumWidth(width)
        self.heading = Label(title, "heading", wrap=True)
        self.body = column(spacing=10)
        self.error = Label("", "error", wrap=True)
        self.error.hide()
        self.buttons = row(None)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 18, 20, 16)
        layout.setSpacing(12)
        layout.addWidget(self.heading)
        layout.addLayout(self.body, 1)
        layout.addWidget(self.error)
        layout.addLayout(self.buttons)

    def add_button(
        self, text: str, on_click: Callable[[], object], role: ButtonRole = ""
    ) -> QPushButton:
        """Left to right. Enter presses the primary one."""
        made = button(text, on_click, role)
        self.buttons.addWidget(made)
        made.setDefault(role == "primary")
        return made

    def show_error(self, error: Exception) -> None:
        self.error.show_text(error_words(error))


class FormLayout(QFormLayout):
    """Captions on the left, and controls that take the rest of the width."""

    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setHorizontalSpacing(14)
        self.setVerticalSpacing(8)
        self.setFieldGrowthPolicy(self.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, caption: str, control: QWidget | QLayout) -> None:
        self.addRow(Label(caption, "muted"), control)


def ask(
    parent: QWidget | None, title: str, text: str, *choices: str, cancel: str = "Cancel"
) -> str:
    """Wait for one of the choices, of which the last is the default. Empty for Cancel."""
    dialog = Dialog(parent, title)
    if text:
        dialog.body.addWidget(Label(text, wrap=True))
    if cancel:
        dialog.add_button(cancel, dialog.reject)
    for number, choice in enumerate(choices, 1):
        role = "primary" if number == len(choices) else ""
        dialog.add_button(choice, partial(dialog.done, number), role).setFocus()
    return ("", *choices)[dialog.exec()]


def tell(parent: QWidget | None, title: str, text: str = "") -> None:
    dialog = Dialog(parent, title)
    dialog.body.addWidget(Label(text, wrap=True))
    dialog.add_button("OK", dialog.accept, "primary")
    dialog.open()
