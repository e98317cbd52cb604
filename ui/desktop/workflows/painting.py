"""Drawing a card that has been laid out."""

from datetime import datetime

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from ..theme import colour, sized
from ..widgets.status import paint_pill
from ..widgets.switch import paint_switch
from .cards import GroupHeading, WorkflowCard
from .layout import BAR_WIDTH, GAP, Layout, Piece

_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
_HALF = 0.5  # A line one pixel wide is sharp when it runs through the pixels' middles.


def paint_item(
    painter: QPainter,
    item: WorkflowCard | GroupHeading,
    layout: Layout,
    width: int,
    now: datetime,
    *,
    focused: bool,
    hovered: Piece | None,
) -> None:
    is_card = isinstance(item, WorkflowCard)
    if is_card or focused:
        painter.setPen(QPen(colour("accent" if focused else "line"), 1))
        painter.setBrush(colour("card") if is_card else Qt.BrushStyle.NoBrush)
        height = layout.height - (GAP if is_card else 3)
        painter.drawRoundedRect(QRectF(_HALF, _HALF, width - 1, height - 1), 9, 9)
    for piece in layout.pieces:
        if piece.kind == "status" and isinstance(item, WorkflowCard):
            paint_pill(painter, _left_middle(piece.box), *item.pill(now))
        else:
            _paint_piece(painter, piece, hovered is not None and piece.box == hovered.box)


def _left_middle(box: QRectF) -> QPointF:
    return QPointF(box.left(), box.center().y())


def _paint_piece(painter: QPainter, piece: Piece, hovered: bool) -> None:
    box, enabled = piece.box, piece.offer is None or piece.offer.enabled
    match piece.kind:
        case "switch":
            paint_switch(painter, box, piece.text == "On", enabled=enabled)
        case "pill":
            paint_pill(painter, _left_middle(box), piece.text, piece.tone)
        case "bar":
            _paint_bar(painter, piece, hovered)
        case "button":
            painter.setPen(colour("control" if enabled else "line"))
            painter.setBrush(colour("hover" if hovered else "card"))
            painter.drawRoundedRect(box.adjusted(_HALF, _HALF, -_HALF, -_HALF), 6, 6)
            painter.setPen(colour("text" if enabled else "faint"))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, piece.text)
        case "text":
            painter.setPen(colour(piece.colour))
            painter.drawText(box, _LEFT, piece.text)
        case _:
            font = sized(painter.font(), bold=piece.kind == "bold")
            font.setUnderline(hovered)
            painter.save()
            painter.setFont(font)
            link = "accent" if enabled else "faint"
            painter.setPen(colour(link if piece.kind == "link" else "text"))
            painter.drawText(box, _LEFT, piece.text)
            painter.restore()


def _paint_bar(painter: QPainter, piece: Piece, hovered: bool) -> None:
    """Only a success is solid, so that colour is not all that tells the others apart."""
    fill = colour(piece.colour).darker(125 if hovered else 100)
    bar = QRectF(piece.box.left(), piece.box.bottom() - piece.size, BAR_WIDTH, piece.size)
    if piece.text == "succeeded":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
    else:
        painter.setPen(QPen(fill, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        bar.adjust(1, 1, -1, -1)
    painter.drawRoundedRect(bar, 1.5, 1.5)
