"""A table of whole rows, painted by hand."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QTableView

from ..theme import colour

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
MARGIN = 8


def paint_text(painter: QPainter, cell: QRect, text: str, ink: str = "text") -> None:
    box = cell.adjusted(MARGIN, 0, -MARGIN, 0)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.setPen(colour(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)


class Rows(QTableView):
    moved = Signal(int)  # The user went to another row.

    def __init__(self, name: str, padding: int) -> None:
        super().__init__()
        self._is_quiet = False
        self.row_height = self.fontMetrics().height() + padding
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        heights = self.verticalHeader()
        heights.hide()
        heights.setMinimumSectionSize(1)
        heights.setDefaultSectionSize(self.row_height)

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Whatever becomes of the current row meanwhile is not the user's doing."""
        self._is_quiet, before = True, self._is_quiet
        try:
            yield
        finally:
            self._is_quiet = before

    def mark(self, row: int) -> None:
        """Make a row the current one, or none if it is -1, without scrolling."""
        with self.quietly():
            self.setAutoScroll(False)
            self.setCurrentIndex(self.model().index(row, 0))
            self.setAutoScroll(True)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.viewport().update()
        if current.isValid() and current.row() != previous.row() and not self._is_quiet:
            self.moved.emit(current.row())

    def focusInEvent(self, event: QFocusEvent) -> None:
        with self.quietly():
            super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends = {Qt.Key.Key_Home: 0, Qt.Key.Key_End: self.model().rowCount() - 1}
        if (row := ends.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
        else:
            self.setCurrentIndex(self.model().index(row, 0))

    def paint_background(self, painter: QPainter, cell: QRect, index: Index) -> None:
        if self.selectionModel().isRowSelected(index.row()):
            painter.fillRect(cell, colour("accent_soft"))
            if self.hasFocus() and index.column() == 0:
                painter.fillRect(cell.adjusted(0, 0, 2 - cell.width(), 0), colour("accent"))


class RuledRows(Rows):
    """With headings, a line under each row, and `nothing` to say when there is no row."""

    def __init__(self, name: str, padding: int) -> None:
        super().__init__(name, padding)
        self.nothing = ""
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(header.ResizeMode.Fixed)

    def is_empty(self) -> bool:
        return not self.model().rowCount()

    def paint_background(self, painter: QPainter, cell: QRect, index: Index) -> None:
        super().paint_background(painter, cell, index)
        painter.fillRect(cell.adjusted(0, cell.height() - 1, 0, 0), colour("line"))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.is_empty():
            painter = QPainter(self.viewport())
            painter.setPen(colour("muted"))
            painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self.nothing)
