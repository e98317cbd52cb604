"""A number or a time of day between − and +. Both also take typing and the arrow keys."""

from contextlib import suppress
from datetime import time

from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QPushButton, QSizePolicy, QWidget

from ....models.errors import InputError
from ....models.spelling import clock_24, parse_time
from .. import wording
from .basics import button, row, set_style

# In steps, small and large.
_KEYS: dict[int, tuple[int, bool]] = {
    Qt.Key.Key_Up: (1, False),
    Qt.Key.Key_Down: (-1, False),
    Qt.Key.Key_PageUp: (1, True),
    Qt.Key.Key_PageDown: (-1, True),
}
_MINUTES_A_DAY = 24 * 60
_QUARTER_HOURS = (*range(0, _MINUTES_A_DAY, 15), _MINUTES_A_DAY - 1)


class _Entry(QLineEdit):
    """The click that enters it selects everything, so that typing replaces the value."""

    stepped = Signal(int, bool)
    _just_entered = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._just_entered = event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._just_entered and not self.hasSelectedText():
            self.selectAll()
        self._just_entered = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS:
            self.stepped.emit(*_KEYS[event.key()])
            self.selectAll()
        else:
            super().keyPressEvent(event)


class _Stepper(QWidget):
    edited = Signal()  # By the user.

    def __init__(self, name: str, widest: str) -> None:
        super().__init__()
        self.entry = _Entry()
        self.entry.setAccessibleName(name)
        self.entry.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.entry.setStyleSheet("QLineEdit { border-radius: 0; padding: 5px 0; }")
        self.entry.setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 24)
        self.entry.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Minimum)
        self.entry.textEdited.connect(self._typed)
        self.entry.editingFinished.connect(self._tidy)
        self.entry.stepped.connect(self._stepped)
        self.less = self._button("−", f"Decrease {name}", -1, "first", "right")
        self.more = self._button("+", f"Increase {name}", 1, "last", "left")
        self.setLayout(row(self.less, self.entry, self.more, spacing=0))
        self.setFocusProxy(self.entry)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def _button(self, sign: str, name: str, step: int, place: str, joined: str) -> QPushButton:
        made = button(sign, lambda: self._stepped(step, False))
        made.setAccessibleName(name)
        made.setProperty("segment", place)
        made.setStyleSheet(f"QPushButton {{ padding: 6px 10px; border-{joined}: none; }}")
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The arrow keys do the same.
        made.setAutoRepeat(True)
        made.setAutoRepeatDelay(400)
        made.setAutoRepeatInterval(70)
        return made

    def _typed(self) -> None:
        self.edited.emit()

    def _stepped(self, direction: int, large: bool) -> None:
        before = self.entry.text()
        self._step(direction, large)
        if self.entry.text() != before:
            self.edited.emit()

    def _step(self, direction: int, large: bool) -> None:
        raise NotImplementedError

    def _tidy(self) -> None:
        raise NotImplementedError


class NumberStepper(_Stepper):
    """A typed number that is out of range is kept and marked, for the caller's check to refuse."""

    def __init__(self, name: str, lowest: int, highest: int) -> None:
        super().__init__(name, "0" * max(len(str(highest)), 3))
        self.lowest, self.highest = lowest, highest
        self.entry.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,9}"), self))
        self.entry.setToolTip(f"{lowest:,} to {highest:,}")
        self.entry.textChanged.connect(self._mark)
        self.set_value(lowest)

    def value(self) -> int:
        return int(self.entry.text() or self.lowest)

    def set_value(self, value: int) -> None:
        if self.entry.text() != str(value):
            self.entry.setText(str(value))

    def _mark(self) -> None:
        set_style(self.entry, "invalid", not self.lowest <= self.value() <= self.highest)

    def _step(self, direction: int, large: bool) -> None:
        wanted = self.value() + direction * (10 if large else 1)
        self.set_value(min(max(wanted, self.lowest), self.highest))

    def _tidy(self) -> None:
        self.set_value(self.value())


class TimeStepper(_Stepper):
    """Steps to the next quarter of an hour, or by an hour, and round midnight."""

    def __init__(self, name: str) -> None:
        super().__init__(name, wording.system_clock()(time(10, 0)))
        self.entry.setMaxLength(20)
        self.set_value("00:00")

    def time(self) -> time | None:
        with suppress(InputError):
            return parse_time(self.entry.text())

    def value(self) -> str:
        """ "HH:MM", or what was typed when that is no time."""
        moment = self.time()
        return clock_24(moment) if moment else self.entry.text()

    def set_value(self, value: str) -> None:
        with suppress(InputError):
            value = wording.system_clock()(parse_time(value))
        if self.entry.text() != value:
            self.entry.setText(value)

    def _step(self, direction: int, large: bool) -> None:
        moment = self.time() or time()
        minutes = moment.hour * 60 + moment.minute
        if large:
            minutes = (minutes + 60 * direction) % _MINUTES_A_DAY
        else:
            stops = _QUARTER_HOURS[::direction]
            minutes = next((stop for stop in stops if (stop - minutes) * direction > 0), stops[0])
        self.set_value(clock_24(time(*divmod(minutes, 60))))

    def _tidy(self) -> None:
        self.set_value(self.value())
