"""Controls made of other controls: a record's keys, and lists that grow."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ....models.errors import InputError
from .basics import boxed, column, link, row
from .inputs import Control, Text, Trimmed
from .tabbing import focus_first

_ROWS_AT_A_TIME = 20


class Record(QWidget):
    """A control for each of a definition's keys. The caller lays them out."""

    edited = Signal()

    def __init__(self, **controls: Control) -> None:
        super().__init__()
        self.controls = controls
        self._given: Any = None
        self._touched: set[str] = set()
        for key, control in controls.items():
            control.edited.connect(partial(self._touch, key))

    def _touch(self, key: str) -> None:
        self._touched.add(key)
        self.edited.emit()

    def value(self) -> Any:
        return replace(self._given, **{key: self.controls[key].value() for key in self._touched})

    def set_value(self, value: Any) -> None:
        self._given, self._touched = value, set()
        for key, control in self.controls.items():
            control.set_value(getattr(value, key))


class Rows(QWidget):
    """A control for each item. One whose value is empty is left out, until it is filled in."""

    edited = Signal()

    def __init__(
        self, noun: str, make: Callable[[], Control], blank: Callable[[], Any], spacing: int = 6
    ) -> None:
        super().__init__()
        self._noun, self._make, self._blank = noun, make, blank
        self._values: dict[Control, Any] = {}  # As given until edited; then perhaps an InputError.
        self._unseen: list[Any] = []
        self._list = column(spacing=spacing)
        self._more = link("", self._show_more)
        self.adder = link(f"Add {'an' if noun[0] in 'aeiou' else 'a'} {noun}", self.add)
        self.links = row(self._more, self.adder, None, spacing=14)
        self.links.setContentsMargins(0, 6, 0, 0)
        self.setLayout(column(self._list, self.links, spacing=0))

    @property
    def controls(self) -> list[Control]:
        return list(self._values)

    def value(self) -> Any:
        for value in self._values.values():
            if isinstance(value, InputError):
                raise value
        return (*filter(None, self._values.values()), *self._unseen)

    def set_value(self, value: Iterable[Any]) -> None:
        for control in self.controls:
            self._drop(control)
        self._unseen = list(value)
        self._show_more()

    def _show_more(self) -> None:
        shown, self._unseen = self._unseen[:_ROWS_AT_A_TIME], self._unseen[_ROWS_AT_A_TIME:]
        for item in shown:
            self._append(item)
        self._more.setText(f"Show more ({len(self._unseen):,} left)")
        self._more.setVisible(bool(self._unseen))

    def _append(self, item: Any) -> Control:
        control = self._make()
        control.set_value(item)
        control.edited.connect(partial(self._read, control))
        remove = link("✕", partial(self._remove, control))
        remove.setAccessibleName(f"Remove this {self._noun}")
        remove.setToolTip(remove.accessibleName())
        remove.setStyleSheet("padding: 6px 3px")
        line = row(control, remove, spacing=4)
        line.setStretch(0, 1)
        line.setAlignment(remove, Qt.AlignmentFlag.AlignTop)
        self._list.addWidget(holder := boxed(line))
        holder.show()
        self._values[control] = item
        return control

    def add(self) -> None:
        control = self._append(self._blank())
        focus_first(control)
        self._read(control)

    def _read(self, control: Control) -> None:
        try:
            self._values[control] = control.value()
        except InputError as error:
            self._values[control] = error
        self.edited.emit()

    def _drop(self, control: Control) -> None:
        del self._values[control]
        control.parentWidget().hide()
        control.parentWidget().deleteLater()

    def _remove(self, control: Control) -> None:
        self.adder.setFocus()
        self._drop(control)
        self.edited.emit()


class Table(Rows):
    """Rows of (name, value), as a dict."""

    def value(self) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for name, value in super().value():
            if name in table:
                raise InputError(f'"{name}" is there twice')
            table[name] = value
        return table

    def set_value(self, value: Any) -> None:
        super().set_value(value.items())


class Pair(QWidget):
    """A name and its text."""

    edited = Signal()

    def __init__(self, noun: str) -> None:
        super().__init__()
        self.noun, self._had_name = noun, False
        self.name = Trimmed(f"{noun.title()} name", "Name", 14)
        self.text = Text(f"{noun.title()} value", "Value")
        self.name.edited.connect(self.edited)
        self.text.edited.connect(self.edited)
        self.line = row(self.name, self.text, spacing=6)
        self.setLayout(self.line)

    def value(self) -> tuple[str, Any] | None:
        if name := self.name.value():
            self._had_name = True
            return name, self.content()
        if self._had_name or self.text.value():  # On its way to another name, it is not removed.
            raise InputError(f"give the {self.noun} a name")
        return None

    def set_value(self, value: tuple[str, Any]) -> None:
        self._had_name = bool(value[0])
        self.name.set_value(value[0])
        self.set_content(value[1])

    def content(self) -> Any:
        return self.text.value()

    def set_content(self, content: Any) -> None:
        self.text.set_value(content)
