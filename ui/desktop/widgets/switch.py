"""An on/off switch, as a widget and as something that a delegate paints."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from ..theme import colour

SWITCH_SIZE = QSize(34, 19)


def paint_switch(painter: QPainter, box: QRectF, on: bool, *, enabled: bool = True) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setOpacity(1 if enabled else 0.45)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("accent_fill" if on else "faint"))
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    knob = box.height() - 4
    painter.setBrush(QColor("white"))
    left = box.right() - knob - 2 if on else box.left() + 2
    painter.drawEllipse(QRectF(left, box.top() + 2, knob, knob))
    painter.restore()


class Switch(QAbstractButton):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.setText(text)
        self.setAccessibleName(text)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().size(0, self.text())
        return QSize(SWITCH_SIZE.width() + 13 + text.width(), max(text.height(), 25))

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        top = (self.height() - SWITCH_SIZE.height()) / 2
        box = QRectF(2, top, SWITCH_SIZE.width(), SWITCH_SIZE.height())
        paint_switch(painter, box, self.isChecked(), enabled=self.isEnabled())
        painter.setPen(colour("text" if self.isEnabled() else "muted"))
        words = self.rect().adjusted(SWITCH_SIZE.width() + 11, 0, 0, 0)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.text())
        if self.hasFocus():
            painter.setPen(QPen(colour("text"), 1))
            painter.drawRoundedRect(box.adjusted(-1.5, -1.5, 1.5, 1.5), 11, 11)
