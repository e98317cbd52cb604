"""The tray's picture. Each state has a shape of its own, as well as a colour."""

from functools import cache
from typing import Literal

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen

from ..theme import LIGHT, RESOURCES

State = Literal["idle", "running", "needs attention", "paused"]

_FILLS = {"running": LIGHT.good_fill, "needs attention": LIGHT.bad_fill, "paused": LIGHT.warn}


@cache
def icon_for(state: State) -> QIcon:
    plain = QIcon(str(RESOURCES / "icons" / "tickwell.svg"))
    if state == "idle":
        return plain
    picture = plain.pixmap(64, 64).scaled(64, 64)
    picture.setDevicePixelRatio(1)
    painter, white = QPainter(picture), QColor("white")
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(white, 3))
    painter.setBrush(QColor(_FILLS[state]))
    painter.drawEllipse(QRect(26, 26, 36, 36))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(white)
    if state == "running":
        painter.drawPolygon([QPoint(38, 34), QPoint(55, 44), QPoint(38, 54)])
    elif state == "paused":
        painter.drawRects([QRect(36, 35, 6, 18), QRect(46, 35, 6, 18)])
    else:
        painter.drawRects([QRect(41, 32, 6, 15), QRect(41, 50, 6, 6)])
    painter.end()
    return QIcon(picture)
